/* The kernels for one tile of a reduction or a scan; sums.c puts the tiles together. OpenCL 1.2 has
 * no shuffles, so threads always combine through shared memory. */
#include "kernels/opencl/common.cl"
#include "kernels/sums.h"

#define REDUCE_PARAMETERS BUFFER(totals), BUFFER(from), uint count
/* Block b adds word b of `offsets` to its sums, unless it is the only block. */
#define SCAN_PARAMETERS BUFFER(to), BUFFER(from), uint count, BUFFER(offsets), uint inclusive

/* Adds up a word from each thread by a tree, and stores the block's total. */
INLINE void store_total(uint word, local uint *words, global uint *totals)
{
    uint thread = get_local_id(0);
    words[thread] = word;
    for (uint width = SUMS_THREADS / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (thread < width)
            words[thread] += words[thread + width];
    }
    if (thread == 0)
        totals[get_group_id(0)] = words[0];
}

/* The textbook's scan: one word for each thread, and n log n additions. */
INLINE uint inclusive_scan(uint word, local uint *words)
{
    uint thread = get_local_id(0);
    for (uint distance = 1; distance < SUMS_THREADS; distance *= 2) {
        words[thread] = word;
        barrier(CLK_LOCAL_MEM_FENCE);
        word += thread >= distance ? words[thread - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return word;
}

INLINE uint block_offset(global const uint *offsets)
{
    return get_num_groups(0) > 1 ? offsets[get_group_id(0)] : 0;
}

INLINE uint load_word(global const uint *from, uint index, uint count)
{
    return index < count ? from[index] : 0;
}

kernel void simple_reduce(REDUCE_PARAMETERS)
{
    local uint words[SUMS_THREADS];
    store_total(load_word(POINTER_TO(uint, from), get_global_id(0), count), words,
                POINTER_TO(uint, totals));
}

kernel void simple_scan(SCAN_PARAMETERS)
{
    local uint words[SUMS_THREADS];
    uint index = get_global_id(0);
    uint word = load_word(POINTER_TO(uint, from), index, count);
    uint sum = inclusive_scan(word, words) + block_offset(POINTER_TO(uint, offsets));
    if (index < count)
        POINTER_TO(uint, to)[index] = inclusive ? sum : sum - word;
}

/* Where this thread's vector `i` starts. Neighbouring threads have neighbouring vectors. */
INLINE uint first_word(uint i)
{
    return 4 * ((get_group_id(0) * SUMS_VECTORS + i) * SUMS_THREADS + get_local_id(0));
}

INLINE uint4 load_vector(global const uint *from, uint first, uint count)
{
    if (first + 4 <= count)
        return *(global const uint4 *)(from + first);
    return (uint4)(load_word(from, first, count), load_word(from, first + 1, count),
                   load_word(from, first + 2, count), 0);
}

INLINE void store_vector(global uint *to, uint first, uint count, uint4 vector)
{
    if (first + 4 <= count) {
        *(global uint4 *)(to + first) = vector;
        return;
    }
    UNROLLED for (uint i = 0; i < 3; i++, vector = vector.yzwx)
        if (first + i < count)
            to[first + i] = vector.x;
}

/* The sums before each component, from `start`. */
INLINE uint4 exclusive_sums(uint4 v, uint start)
{
    return start + (uint4)(0, v.x, v.x + v.y, v.x + v.y + v.z);
}

/* Work-efficient: 16 words for each thread are summed in registers before threads combine. */
kernel void efficient_reduce(REDUCE_PARAMETERS)
{
    local uint words[SUMS_THREADS];
    uint4 sums = 0;
    UNROLLED for (uint i = 0; i < SUMS_VECTORS; i++)
        sums += load_vector(POINTER_TO(uint, from), first_word(i), count);
    store_total(sum_of(sums), words, POINTER_TO(uint, totals));
}

/* The vectors' sums go to shared memory in the tile's order. There each thread takes four
 * neighbouring ones, so that the block scans only one word in 16. */
kernel void efficient_scan(SCAN_PARAMETERS)
{
    local uint words[SUMS_THREADS];
    local uint vector_sums[SUMS_VECTORS * SUMS_THREADS] __attribute__((aligned(16)));
    uint thread = get_local_id(0);
    uint4 vectors[SUMS_VECTORS];
    UNROLLED for (uint i = 0; i < SUMS_VECTORS; i++)
        vectors[i] = load_vector(POINTER_TO(uint, from), first_word(i), count);
    uint offset = block_offset(POINTER_TO(uint, offsets));
    UNROLLED for (uint i = 0; i < SUMS_VECTORS; i++)
        vector_sums[i * SUMS_THREADS + thread] = sum_of(vectors[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    local uint4 *own = (local uint4 *)vector_sums + thread;
    uint4 four = *own;
    *own = exclusive_sums(four, offset + inclusive_scan(sum_of(four), words) - sum_of(four));
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint i = 0; i < SUMS_VECTORS; i++) {
        uint4 sums = exclusive_sums(vectors[i], vector_sums[i * SUMS_THREADS + thread]);
        store_vector(POINTER_TO(uint, to), first_word(i), count,
                     inclusive ? sums + vectors[i] : sums);
    }
}
