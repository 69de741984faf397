/* What reduction and scan share. A probe that uses these has a struct sums as its state. */
#pragma once

#include "bench/workloads/verify_words.h"
#include "kernels/sums.h"

#define SUMS_METHOD_PARAMETER                                                                \
    {                                                                                        \
        "method", .help = "how it is done", .choices = CHOICES("simple", "efficient", "cub") \
    }

bool sums_prepare(struct trial *trial, size_t result_words);
/* The sum of the input's first `count` words, on the CPU. */
uint32_t sums_prefix(const struct trial *trial, size_t count);
