/* The loads and stores whose layout can be judged. */
#pragma once

#include "reports/layout/mnemonic.h"

enum { REQUEST_LANES = 32, WIDEST_VECTOR_BYTES = 16, MATRIX_ROWS = 8, MATRIX_ROW_BYTES = 16 };

struct instruction {
    const char *name;
    unsigned width_bytes; /* at each lane's address */
    bool is_store;
    unsigned matrices; /* of ldmatrix or stmatrix; 0 for a plain load or store */
    bool transposed;
    enum memory_space space; /* to which its name confines it */
    const char *priced_as;   /* for cp.async, which was never timed: the ld or st in its place */
};

#define PLAIN_INSTRUCTION_NAMES \
    "ld1", "ld2", "ld4", "ld8", "ld16", "st1", "st2", "st4", "st8", "st16"
#define INSTRUCTION_NAMES                                                                      \
    PLAIN_INSTRUCTION_NAMES, "ldmatrix.x1", "ldmatrix.x2", "ldmatrix.x4", "ldmatrix.x1.trans", \
        "ldmatrix.x2.trans", "ldmatrix.x4.trans", "stmatrix.x1", "stmatrix.x2", "stmatrix.x4", \
        "stmatrix.x1.trans", "stmatrix.x2.trans", "stmatrix.x4.trans"

/* INSTRUCTION_NAMES, and then NULL. */
extern const char *const instruction_names[];

/* The instruction that has this index in instruction_names. */
struct instruction instruction_at(size_t index);

/* Takes a name in any case, or its spelling in PTX or SASS. Of a copy, `global` chooses the load
 * rather than the store. */
bool instruction_parse(const char *text, bool global, struct pool *pool,
                       struct instruction *instruction, struct failure *failure);

/* How many lanes give an address. A matrix instruction ignores the addresses of the others. */
static inline unsigned instruction_lanes(const struct instruction *instruction)
{
    return instruction->matrices ? instruction->matrices * MATRIX_ROWS : REQUEST_LANES;
}
