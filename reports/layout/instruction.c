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
                                .transposed = strstr(name, ".trans") != NULL};
}

/* "ldmatrix.sync.aligned.m8n8.trans.x4.shared.b16" becomes "ldmatrix.x4.trans". */
static const char *short_name(const char *text, struct pool *pool)
{
    static const char *const dropped[] = {".sync",   ".aligned", ".m8n8", ".shared::cta",
                                          ".shared", ".b16",     ".trans"};
    const char *lower = text_in_lower_case(pool, pool_printf(pool, "%.100s", text));
    const char *name = text_replace(pool, lower, " ", "");
    if (!strstr(name, "matrix"))
        return name;
    for (size_t i = 0; i < COUNT_OF(dropped); i++)
        name = text_replace(pool, name, dropped[i], "");
    return pool_printf(pool, "%s%s", name, strstr(lower, ".trans") ? ".trans" : "");
}

bool instruction_parse(const char *text, struct pool *pool, struct instruction *instruction,
                       struct failure *failure)
{
    const char *name = short_name(text, pool);
    for (size_t i = 0; instruction_names[i]; i++) {
        if (strcmp(name, instruction_names[i]) == 0) {
            *instruction = instruction_at(i);
            return true;
        }
    }
    return FAIL(
        failure,
        "unknown instruction '%.60s'; give ld or st with a lane's bytes (1, 2, 4, 8 or 16), "
        "as in ld4, or ldmatrix or stmatrix with .x1, .x2 or .x4 and perhaps .trans",
        text);
}
