/* What the pattern probes share: their lengths, their findings, the check of a result, and the
 * buffers of reduction and scan. */
#pragma once

#include "bench/workloads/common/call_timing.h"
#include "bench/workloads/global/stream.h"
#include "kernels/sums.h"

#define LENGTH_PARAMETER                                                                           \
    {                                                                                              \
        "length", "elements", "4-byte elements",                                                   \
            .scale = SCALE_LOG, .values = "1001,65537,1000003,16M,128M", .quick = "128M",          \
            .thorough = "1,1001,4K..256M", .cpu = "1001,65537,1000003", .min = 1, .max = INT32_MAX \
    }

/* The `adjust` hook for that parameter: the findings' length grows with L2. */
uint64_t adjust_length(struct trial *trial, uint64_t length);

#define PATTERN_SAMPLING                                                  \
    {                                                                     \
        .sample_seconds = 50e-6, .precision = 0.01, .point_seconds = 4e-3 \
    }

/* A share of a finding of global.dram, which the probe must need. */
#define SHARE_FINDING(...)                                            \
    {                                                                 \
        __VA_ARGS__, .tolerance = TOLERANCE_LOOSE, .unit = "fraction" \
    }
struct finding_value share_of_read(const struct analysis *analysis, const char *at);
struct finding_value share_of_copy(const struct analysis *analysis, const char *at);
struct finding_value share_of_triad(const struct analysis *analysis, const char *at);

/* Compares device words with what `expected` computes on the CPU: all of a short array, and
 * windows spread over a long one, with both its ends. */
bool verify_words(struct trial *trial, struct buffer words, size_t count,
                  uint32_t (*expected)(struct trial *trial, size_t index));

/* In the order of enum sums_method. */
#define SUMS_METHOD_PARAMETER                                                                \
    {                                                                                        \
        "method", .help = "how it is done", .choices = CHOICES("simple", "efficient", "cub") \
    }

/* Reads the "method" and "length" parameters, takes the buffers and fills the input. */
bool sums_prepare(struct trial *trial, struct sums *sums, size_t result_words);
/* The sum of the input's first `count` words, on the CPU. */
uint32_t sums_prefix(struct trial *trial, size_t count);
