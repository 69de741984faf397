/* Random rows of a table, which a kernel computes from the number of the draw. */
#pragma once

#include "kernels/data.h"

#include <float.h>
#include <math.h>

/* The GPU's own approximation is close enough, and several times as fast. */
#ifdef __CUDA_ARCH__
#define ROUGH_LOG2 __log2f
#else
#define ROUGH_LOG2 log2f
#endif

/* How rows are drawn, with replacement. Under Zipf's law with exponent s, the row of rank k, from
 * 1, is drawn in proportion to the integral of x^-s from k - 1/2 to k + 1/2. */
struct row_lottery {
    uint32_t rows; /* below 2^31 */
    uint32_t key;
    bool zipf; /* or else uniform, which needs no further fields */
    /* Rank r, from 0, is row r * m % rows, so that popular rows are no neighbours. This is m / rows
     * in units of 2^-64, rounded up. */
    uint64_t spread;
    /* The inverse of the distribution: for x drawn evenly from `low` to `low + range`, the rank's
     * logarithm is linear * x + power * log2(x). One of the two factors is 0. */
    float low, range, linear, power;
};

static inline uint32_t common_divisor(uint32_t a, uint32_t b)
{
    while (b) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* A step near the golden section of the rows, which visits each of them once. */
static inline uint64_t spread_of(uint32_t rows)
{
    uint64_t step = (uint64_t)(0.618034 * rows);
    while (common_divisor((uint32_t)step, rows) != 1)
        step++;
    uint64_t high = (step << 32) / rows;
    uint64_t rest = (step << 32) % rows;
    return (high << 32) + ((rest << 32) + rows - 1) / rows;
}

/* The integral of x^-skew, apart from a constant factor. */
static inline double zipf_integral(double x, double skew)
{
    return skew == 1 ? log2(x) : pow(x, 1 - skew);
}

/* A lottery over `rows`, with Zipf's exponent `skew`; 0 is uniform. */
static inline struct row_lottery row_lottery_of(uint32_t rows, double skew)
{
    double low = zipf_integral(0.5, skew);
    double range = zipf_integral(rows + 0.5, skew) - low;
    struct row_lottery lottery = {rows,         0, skew > 0, spread_of(rows), (float)low,
                                  (float)range, 0, 0};
    if (skew == 1)
        lottery.linear = 1;
    else
        lottery.power = (float)(1 / (1 - skew));
    return lottery;
}

/* The rank, from 0, of the row that draw number `draw` gives. Draw 0 gives rank 0, which is row 0,
 * so that a check can plant an error where it will be read. */
HOST_AND_DEVICE uint32_t row_lottery_rank(const struct row_lottery *lottery, uint32_t draw)
{
    uint32_t random = hash32(draw + lottery->key);
    if (draw == 0 || !lottery->zipf)
        return draw ? (uint32_t)((uint64_t)random * lottery->rows >> 32) : 0;
    float place = lottery->low + lottery->range * ((float)random * 0x1p-32F);
    float exponent = lottery->linear * place + lottery->power * ROUGH_LOG2(fmaxf(place, FLT_MIN));
    uint32_t rank = (uint32_t)fminf(fmaxf(exp2f(exponent) - 0.5F, 0), (float)lottery->rows);
    /* A float cannot name every row of a large table, so the lowest digits are drawn apart. */
    rank -= (uint32_t)((uint64_t)(random * 0x9E3779B1U) * (rank >> 12) >> 32);
    return rank < lottery->rows ? rank : lottery->rows - 1;
}

HOST_AND_DEVICE uint32_t row_lottery_row(const struct row_lottery *lottery, uint32_t rank)
{
    if (!lottery->zipf)
        return rank;
    uint64_t fraction = rank * lottery->spread;
    uint64_t carry = (uint64_t)(uint32_t)fraction * lottery->rows >> 32;
    return (uint32_t)(((fraction >> 32) * lottery->rows + carry) >> 32);
}
