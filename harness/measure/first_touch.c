#include "harness/measure/first_touch.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { MAX_THREADS = 8, SHARE_BYTES = 2 << 20 };

struct work {
    char *memory;
    size_t bytes;
    atomic_size_t next_offset;
};

static void *touch_shares(void *argument)
{
    struct work *work = argument;
    for (;;) {
        size_t offset = atomic_fetch_add(&work->next_offset, SHARE_BYTES);
        if (offset >= work->bytes)
            return NULL;
        size_t left = work->bytes - offset;
        memset(work->memory + offset, 0xA5, left < SHARE_BYTES ? left : SHARE_BYTES);
    }
}

void first_touch(void *memory, size_t bytes)
{
    struct work work = {memory, bytes};
    pthread_t helpers[MAX_THREADS - 1];
    size_t started = 0;
    while (started < MAX_THREADS - 1 && (started + 1) * SHARE_BYTES < bytes &&
           pthread_create(&helpers[started], NULL, touch_shares, &work) == 0)
        started++;
    touch_shares(&work);
    while (started)
        pthread_join(helpers[--started], NULL);
}
