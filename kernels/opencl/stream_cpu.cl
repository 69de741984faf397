/* stream.cl for a CPU: one thread takes a whole tile, a cache line at a time. */
#include "kernels/opencl/common.cl"
#include "kernels/stream.h"

/* `first` is a multiple of 16. */
INLINE void write_words(global uint *words, ulong first, uint count, struct data data)
{
    uint8 pairs = (uint)(first / 2) + (uint8)(0, 1, 4, 5, 2, 3, 6, 7);
    uint8 mixed = DATA_MIXED(data, pairs);
    uint8 ramp = data.first + 2 * pairs * data.step;
    for (uint line = 0; line < count / 16; line++) {
        uint8 noise = DATA_NOISE(data, mixed);
        uint8 even = ramp + noise;
        uint8 odd = ramp + data.step - noise;
        /* The order of `pairs` lets these interleave within each half of a vector. */
        vstore8((uint8)(even.s0, odd.s0, even.s1, odd.s1, even.s4, odd.s4, even.s5, odd.s5),
                2 * line, words + first);
        vstore8((uint8)(even.s2, odd.s2, even.s3, odd.s3, even.s6, odd.s6, even.s7, odd.s7),
                2 * line + 1, words + first);
        mixed += DATA_MIXED(data, 8) - DATA_MIXED(data, 0);
        ramp += 16 * data.step;
    }
    for (ulong word = first + count / 16 * 16; word < first + count; word++)
        words[word] = data_word(data, word);
}

kernel void fill(BUFFER(memory), ulong count, struct data data, uint tile_words)
{
    ulong first = get_group_id(0) * (ulong)tile_words;
    write_words(POINTER_TO(uint, memory), first, min((ulong)tile_words, count - first), data);
}

kernel void stream(BUFFER(a), BUFFER(b), BUFFER(c), struct data data, BUFFER(mismatches),
                   uint tile_words, uint op)
{
    ulong first = get_group_id(0) * (ulong)tile_words;
    uint lines = tile_words / 16;
    global uint16 *a = POINTER_TO(uint16, a) + first / 16;
    global const uint16 *b = POINTER_TO(uint16, b) + first / 16;
    global const uint16 *c = POINTER_TO(uint16, c) + first / 16;
    if (op == STREAM_READ && sum_of_line(sum_of_lines(a, lines)) != data_sum(data, first, tile_words))
        atomic_inc(POINTER_TO(uint, mismatches));
    if (op == STREAM_WRITE)
        write_words(POINTER_TO(uint, a), first, tile_words, data);
    for (uint i = 0; op == STREAM_COPY && i < lines; i++)
        a[i] = b[i];
    for (uint i = 0; op == STREAM_TRIAD && i < lines; i++)
        a[i] = b[i] + (uint)STREAM_TRIAD_SCALE * c[i];
}
