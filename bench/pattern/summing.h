/* What reduction and scan share. A probe that uses these has a struct sums as its state. */
#pragma once

#include "bench/pattern/checking.h"
#include "kernels/sums.h"

#define SUMS_METHOD_PARAMETER                                                                \
    {                                                                                        \
        "method", .help = "how it is done", .choices = CHOICES("simple", "efficient", "cub") \
    }

bool summing_prepare(struct trial *trial, size_t result_words);
/* The sum of the input's first `count` words, on the CPU. */
uint32_t summing_prefix(const struct trial *trial, size_t count);
