/* CUDA's local memory is OpenCL's private memory. */
#include "kernels/local.h"
#include "kernels/opencl/common.cl"

/* No compiler may move the arrays to registers or merge their loads. Volatile prevents both, but
 * AMD's compiler also sends each such load past L1. So it gets a plain array, with indices that do
 * not look adjacent: `first` is a multiple of a round's loads, so the exclusive or adds. */
#ifdef __AMDGCN__
#define WORD uint
#define WORD_AT(array, first, i) array[first ^ i]
#else
#define WORD volatile uint
#define WORD_AT(array, first, i) (array + first)[i]
#endif

/* Isolates latency: each word holds the next one's index, so a hop is `i = array[i]`. */
kernel void local_chase(TIMED, uint words)
{
    WORD array[LOCAL_MAX_BYTES / 4];
    NOT_UNROLLED for (uint i = 0; i < words; i++)
        array[i] = i + 1 < words ? i + 1 : 0;
    /* One lap first, since stores need not leave their lines in L1. */
    uint index = 0;
    NOT_UNROLLED for (uint i = 0; i < words; i++)
        index = array[index];
    NOT_UNROLLED for (uint round = 0; round < rounds; round++)
        UNROLLED for (uint i = 0; i < LOCAL_ROUND_HOPS; i++)
            index = array[index];
    REPORT(index);
}

/* Isolates bandwidth. The index moves in every round, and is not known to be aligned, so no load is
 * hoisted or widened. A load counts 4 bytes for each thread. */
kernel void local_loads(TIMED, uint words, struct data data)
{
    WORD array[LOCAL_MAX_BYTES / 4];
    NOT_UNROLLED for (uint i = 0; i < words; i++)
        array[i] = data_word(data, i);
    uint first = 0;
    uint sum = 0;
    NOT_UNROLLED for (uint round = 0; round < rounds; round++) {
        UNROLLED for (uint i = 0; i < LOCAL_ROUND_LOADS; i++)
            sum += WORD_AT(array, first, i);
        first += LOCAL_ROUND_LOADS;
        first = min(first, first - words);
    }
    REPORT(sum);
}
