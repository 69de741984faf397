#include "bench/workloads/uncached_copy.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>

/* The hardware prefetches only within a page, so several pages are copied side by side. */
enum { LINE = 64, PAGE = 4096, GROUP = 4 * PAGE };

static void copy_group(char *to, const char *from, size_t prefetch_bytes)
{
    for (size_t first = 0; first < PAGE; first += LINE) {
        for (size_t line = first; line < GROUP; line += PAGE) {
            __builtin_prefetch(from + line + prefetch_bytes, 0, 2);
            for (size_t i = line; i < line + LINE; i += sizeof(__m128i))
                _mm_stream_si128((__m128i *)(to + i), _mm_load_si128((const __m128i *)(from + i)));
        }
    }
}
#endif

void uncached_copy(char *to, const char *from, size_t bytes)
{
    size_t done = 0;
#ifdef __SSE2__
    for (; done + GROUP <= bytes; done += GROUP)
        copy_group(to + done, from + done, done + 2 * GROUP <= bytes ? GROUP : 0);
    _mm_sfence();
#endif
    memcpy(to + done, from + done, bytes - done);
}
