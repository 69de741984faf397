/* The buffers of a run. Each kind of memory is allocated once, at its first use, and handed out
 * afresh for every point, so that no point pays for an allocation and none can leak. */
#pragma once

#include "harness/backend/backend.h"

#include <pthread.h>

enum { ARENA_MAX_EXTRAS = 8 };

struct arena {
    struct gpu *gpu;
    struct region {
        struct buffer base;
        size_t capacity, used;
        size_t ceiling; /* the most that the region and its kind's extras may take together */
    } regions[MEMORY_KINDS];
    /* Buffers that did not fit their region, as --set can ask for. They last for one point. */
    struct extra {
        enum memory kind;
        struct buffer memory;
        size_t bytes;
    } extras[ARENA_MAX_EXTRAS];
    size_t extra_count;
    /* Device buffers are all extras, of their exact size, so that a sanitizer sees their bounds. */
    bool separate;
    pthread_t toucher; /* see arena_touch_ahead */
    bool is_touching;
};

/* `max_device_bytes` is the user's limit, or 0. */
void arena_start(struct arena *arena, struct gpu *gpu, const struct device *device,
                 size_t max_device_bytes, size_t pinned_bytes);
/* Starts to allocate and touch the pageable memory on other threads. */
void arena_touch_ahead(struct arena *arena);
void arena_stop(struct arena *arena);

/* A page-aligned buffer with unknown contents. Pageable memory has been touched. The buffer does
 * not exist if there is no room. */
struct buffer arena_take(struct arena *arena, enum memory kind, size_t bytes);
/* How much arena_take can give without a new allocation. */
size_t arena_room(struct arena *arena, enum memory kind);
/* The most that one arena_take can give, with a new allocation if need be. */
size_t arena_largest(const struct arena *arena, enum memory kind);
/* Takes back everything that was handed out. */
void arena_reset(struct arena *arena);
