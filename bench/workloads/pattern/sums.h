/* What reduction and scan share.  */
#pragma once

#include "bench/workloads/pattern/verify_words.h"
#include "kernels/sums.h"

/* In the order of enum sums_method. */
#define SUMS_METHOD_PARAMETER                                                                \
    {                                                                                        \
        "method", .help = "how it is done", .choices = CHOICES("simple", "efficient", "cub") \
    }

/* Reads the "method" and "length" parameters, takes the buffers and fills the input. */
bool sums_prepare(struct trial *trial, struct sums *sums, size_t result_words);
/* The sum of the input's first `count` words, on the CPU. */
uint32_t sums_prefix(const struct trial *trial, size_t count);
