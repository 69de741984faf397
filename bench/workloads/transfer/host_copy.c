#include "bench/workloads/transfer/host_copy.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* The hardware prefetches only within a page, so several pages are copied side by side. */
enum { LINE = 64, PAGE = 4096, GROUP = 4 * PAGE, STORES_AHEAD = 8 * LINE };

static inline void copy_line(char *to, const char *from, enum host_stores stores)
{
#ifdef __SSE2__
    if (stores == STORES_UNCACHED) {
        for (size_t i = 0; i < LINE; i += sizeof(__m128i))
            _mm_stream_si128((__m128i *)(to + i), _mm_load_si128((const __m128i *)(from + i)));
        return;
    }
#endif
    (void)stores;
    memcpy(to, from, LINE);
}

void host_copy(char *to, const char *from, size_t bytes, enum host_stores stores)
{
    size_t done = 0;
    for (; done + GROUP <= bytes; done += GROUP) {
        size_t loads_ahead = done + 2 * GROUP <= bytes ? GROUP : 0;
        for (size_t first = done; first < done + PAGE; first += LINE) {
            for (size_t line = first; line < done + GROUP; line += PAGE) {
                __builtin_prefetch(from + line + loads_ahead, 0, 2);
                if (stores == STORES_CACHED && line + STORES_AHEAD < bytes)
                    __builtin_prefetch(to + line + STORES_AHEAD, 1);
                copy_line(to + line, from + line, stores);
            }
        }
    }
#ifdef __SSE2__
    _mm_sfence();
#endif
    memcpy(to + done, from + done, bytes - done);
}
