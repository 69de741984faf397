/* The loads and stores whose layout can be judged. */
#pragma once

#include "reports/base/failure.h"
#include "reports/base/pool.h"

enum { REQUEST_LANES = 32, WIDEST_VECTOR_BYTES = 16, MATRIX_ROWS = 8, MATRIX_ROW_BYTES = 16 };

struct instruction {
    const char *name;
    unsigned width_bytes; /* at each lane's address */
    bool is_store;
    unsigned matrices; /* of ldmatrix or stmatrix; 0 for a plain load or store */
    bool transposed;
};

/* NULL ends the names. */
extern const char *const instruction_names[];

/* The instruction that has this index in instruction_names. */
struct instruction instruction_at(size_t index);

/* Takes a name in any case, and PTX's full spelling of ldmatrix and stmatrix. */
bool instruction_parse(const char *text, struct pool *pool, struct instruction *instruction,
                       struct failure *failure);

/* How many lanes give an address. A matrix instruction ignores the addresses of the others. */
static inline unsigned instruction_lanes(const struct instruction *instruction)
{
    return instruction->matrices ? instruction->matrices * MATRIX_ROWS : REQUEST_LANES;
}
