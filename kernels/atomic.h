/* Atomics of each kind, with no two threads on one address. */
#pragma once

#include "kernels/api.h"

/* Half precision counts exactly up to 2048, which a word must not pass. */
enum { ATOMIC_ROUND_STEPS = 4, ATOMIC_MAX_ITERATIONS = 256 };

enum atomic_op {
    ATOMIC_ADD_INT,
    ATOMIC_ADD_FLOAT,
    ATOMIC_ADD_DOUBLE,
    ATOMIC_ADD_HALF2,
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE_SWAP,
};

enum atomic_result {
    ATOMIC_RESULT_UNUSED,
    ATOMIC_RESULT_USED,
    ATOMIC_RESULT_AWAITED, /* the thread's next atomic depends on it */
};

/* Every word starts at 0, and each atomic raises it by 1, whatever its kind. A thread has one word
 * in shared memory, or else one in each of the `sets` of `words`, which it takes in turn. */
struct atomic_work {
    enum atomic_op op;
    enum atomic_result result;
    struct buffer words;      /* none for shared memory */
    uint32_t sets;            /* 1 for shared memory */
    uint32_t warp_bytes;      /* the room for a warp's words in one set */
    struct buffer mismatches; /* counts the threads whose words end wrong */
};

/* `count` as a floating-point number with these fields, which must hold it exactly. */
HOST_AND_DEVICE uint32_t float_bits_of(uint32_t count, uint32_t fraction_bits, uint32_t bias)
{
    uint32_t exponent = 0;
    while (count >> (exponent + 1))
        exponent++;
    return count ? ((bias + exponent - 1) << fraction_bits) + (count << (fraction_bits - exponent))
                 : 0;
}

/* The bits of a word after `count` atomics; of a double, the upper 32. */
HOST_AND_DEVICE uint32_t atomic_bits(enum atomic_op op, uint32_t count)
{
    if (op == ATOMIC_ADD_FLOAT)
        return float_bits_of(count, 23, 127);
    if (op == ATOMIC_ADD_DOUBLE)
        return float_bits_of(count, 20, 1023);
    return op == ATOMIC_ADD_HALF2 ? float_bits_of(count, 10, 15) * 0x10001U : count;
}

/* A round has ATOMIC_ROUND_STEPS atomics. The checksum is the sum of the bits of their results, or
 * 0 if those are unused. */
typedef void typed_atomics_launcher(struct gpu *gpu, struct grid grid,
                                    const struct atomic_work *work);
