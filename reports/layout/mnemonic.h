/* Reads a load, a store or a copy as PTX or SASS spells it. */
#pragma once

#include "reports/base/failure.h"
#include "reports/base/pool.h"

enum memory_space { SPACE_ANY, SPACE_SHARED, SPACE_GLOBAL };

/* The stem and the size make a name such as ld16 or ldmatrix.x4, which may not exist. */
struct mnemonic {
    const char *stem;
    unsigned size; /* a lane's bytes, or a number of matrices */
    enum memory_space space;
    bool is_copy, transposed;
};

/* `text` is in lower case, and may have operands. A text that is no mnemonic at all fails without a
 * message. */
bool mnemonic_read(const char *text, struct pool *pool, struct mnemonic *mnemonic,
                   struct failure *failure);
