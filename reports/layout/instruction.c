#include "reports/layout/instruction.h"

#include "reports/base/text.h"

#include <stdlib.h>
#include <string.h>

const char *const instruction_names[] = {INSTRUCTION_NAMES, NULL};

struct instruction instruction_at(size_t index)
{
    const char *name = instruction_names[index];
    unsigned number = (unsigned)strtoul(name + strcspn(name, "1248"), NULL, 10);
    bool is_matrix = strstr(name, "matrix") != NULL;
    return (struct instruction){.name = name,
                                .width_bytes = is_matrix ? MATRIX_ROW_BYTES : number,
                                .is_store = name[0] == 's',
                                .matrices = is_matrix ? number : 0,
                                .transposed = strstr(name, ".trans") != NULL,
                                .space = is_matrix ? SPACE_SHARED : SPACE_ANY};
}

static bool find_name(const char *name, struct instruction *instruction)
{
    for (size_t i = 0; instruction_names[i]; i++) {
        if (strcmp(name, instruction_names[i]) == 0) {
            *instruction = instruction_at(i);
            return true;
        }
    }
    return false;
}

bool instruction_parse(const char *text, bool global, struct pool *pool,
                       struct instruction *instruction, struct failure *failure)
{
    char *lower = text_in_lower_case(pool, pool_printf(pool, "%.400s", text));
    if (find_name(text_replace(pool, lower, " ", ""), instruction))
        return true;
    struct mnemonic mnemonic;
    if (mnemonic_read(lower, pool, &mnemonic, failure)) {
        const char *name =
            pool_printf(pool, "%s%u%s", mnemonic.is_copy && global ? "ld" : mnemonic.stem,
                        mnemonic.size, mnemonic.transposed ? ".trans" : "");
        if (find_name(name, instruction)) {
            instruction->space = mnemonic.space;
            if (mnemonic.is_copy) {
                instruction->priced_as = instruction->name;
                instruction->name = pool_printf(pool, "cp.async.%u", mnemonic.size);
            }
            return true;
        }
    }
    failure_set(failure,
                "give ld or st with a lane's bytes (1, 2, 4, 8 or 16), as in ld4; ldmatrix or "
                "stmatrix with .x1, .x2 or .x4 and perhaps .trans; cp.async; or their names in PTX "
                "or SASS");
    failure_prefix(failure, pool_printf(pool, "unknown instruction '%.60s'", text));
    return false;
}
