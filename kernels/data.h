/* Seeded test data whose sums have a closed form, so that gigabytes can be verified at no cost.
 * Word i is first + i * step, plus pseudo-random noise that cancels within each aligned pair. */
#pragma once

#include "kernels/api.h"

struct data {
    uint32_t first, step;
    uint32_t noise_mask; /* 0 for a bare ramp, where single words must add up too */
};

HOST_AND_DEVICE uint32_t hash32(uint32_t value)
{
    value = (value ^ (value >> 15)) * 0x9E3779B1U;
    value = (value ^ (value >> 13)) * 0x2C9277B5U;
    return value ^ (value >> 16);
}

HOST_AND_DEVICE struct data data_random(uint32_t seed)
{
    struct data data = {hash32(seed + 1), hash32(~seed) | 1, ~0U};
    return data;
}

HOST_AND_DEVICE struct data data_ramp(uint32_t seed)
{
    struct data data = data_random(seed);
    data.noise_mask = 0;
    return data;
}

/* What lies `words` further on, an even number. Its noise differs, so only its sums are the same.
 */
HOST_AND_DEVICE struct data data_from(struct data data, uint64_t words)
{
    data.first += (uint32_t)words * data.step;
    return data;
}

/* The noise of one pair of words, in two steps. It is so cheap that writing it is still bound by
 * memory. These are macros so that a CPU's kernel can apply them to vectors. */
#define DATA_MIXED(data, pair) ((pair)*0x9E3779B1U + (data).first)
#define DATA_NOISE(data, mixed) ((((mixed) ^ ((mixed) >> 15)) & (data).noise_mask) * 0x2C9277B5U)

HOST_AND_DEVICE uint32_t data_noise(struct data data, uint32_t pair)
{
    uint32_t mixed = DATA_MIXED(data, pair);
    return DATA_NOISE(data, mixed);
}

HOST_AND_DEVICE uint32_t data_word(struct data data, uint64_t index)
{
    uint32_t noise = data_noise(data, (uint32_t)(index / 2));
    return data.first + (uint32_t)index * data.step + (index % 2 ? 0 - noise : noise);
}

/* The sum of `count` words from word `start`; both are even. */
HOST_AND_DEVICE uint32_t data_sum(struct data data, uint64_t start, uint64_t count)
{
    uint32_t indices =
        (uint32_t)count * (uint32_t)start + (uint32_t)(count / 2) * (uint32_t)(count - 1);
    return (uint32_t)count * data.first + indices * data.step;
}

/* That sum over a ring of `ring` words that the range may lap many times. */
HOST_AND_DEVICE uint32_t data_ring_sum(struct data data, uint64_t ring, uint64_t start,
                                       uint64_t count)
{
    uint64_t end = start + count;
    return (uint32_t)(end / ring - start / ring) * data_sum(data, 0, ring) +
           data_sum(data, 0, end % ring) - data_sum(data, 0, start % ring);
}

/* A keyed one-to-one map of 0 .. count - 1 onto itself. */
HOST_AND_DEVICE uint32_t permute(uint32_t index, uint32_t count, uint32_t key)
{
    uint32_t mask = count - 1;
    for (uint32_t shift = 1; shift < 32; shift *= 2)
        mask |= mask >> shift;
    uint32_t fold = mask >> 20 ? 12 : mask >> 12 ? 8 : mask >> 6 ? 4 : 2;
    /* Each step is invertible within the mask. Values past the end go round again. */
    do {
        index = ((index + key) * 0x9E3779B1U) & mask;
        index = ((index ^ (index >> fold)) * 0x2C9277B5U + (key >> 16)) & mask;
        index ^= index >> fold;
    } while (index >= count);
    return index;
}

/* Writes `data`. `bytes` is a multiple of 4, and `memory` is aligned to 16. */
typedef void fill_launcher(struct gpu *gpu, struct buffer memory, size_t bytes, struct data data);
