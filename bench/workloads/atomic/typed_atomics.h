/* Uncontended atomics of each kind, from one block on each SM. */
#pragma once

#include "bench/workloads/common/common.h"
#include "kernels/atomic.h"

/* In the order of enum atomic_op. */
#define ATOMIC_OP_PARAMETER(...)                                                          \
    {                                                                                     \
        .name = "atomic", .help = "the operation and its type",                           \
        .choices = CHOICES("add_int", "add_float", "add_double", "add_half2", "exchange", \
                           "compare_swap"),                                               \
        __VA_ARGS__                                                                       \
    }
#define ATOMIC_SPACE_PARAMETER(...)                                                             \
    {                                                                                           \
        .name = "space", .help = "where the words lie", .choices = CHOICES("shared", "global"), \
        __VA_ARGS__                                                                             \
    }

struct typed_atomics {
    struct atomic_work work;
    uint32_t threads;
    size_t bytes; /* of all sets in global memory */
};

bool typed_atomics_prepare(struct trial *trial, struct typed_atomics *atomics, uint32_t threads,
                           enum atomic_result result);
bool typed_atomics_sample(struct trial *trial, const struct typed_atomics *atomics,
                          struct sample *sample);
/* Checks that every word of every sample ended with the right count. */
bool typed_atomics_verify(struct trial *trial, const struct typed_atomics *atomics);
