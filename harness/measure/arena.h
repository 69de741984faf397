/* The buffers of a run. Each kind of memory is allocated once, at its first use, and handed out
 * afresh for every point, so that no point pays for an allocation and none can leak. */
#pragma once

#include "harness/backend/backend.h"

#include <pthread.h>

enum { ARENA_MAX_EXTRAS = 128 };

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
    /* For arena_take_piece: what is free, and the user's limit or what the host can spare. */
    size_t free_device_bytes, allowed_device_bytes;
    double wiped_at; /* by clock_seconds: when the driver will have wiped what was freed */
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
/* Frees the pageable region, unless it is in use. Its next use allocates it again. */
void arena_free_pageable(struct arena *arena);
/* Before arena_stop, in a process that is about to exit: leaves it to the exit to free the extras
 * on the device, which takes half as long for a scan's. */
void arena_abandon_extras(struct arena *arena);

/* A page-aligned buffer with unknown contents. Pageable memory has been touched. The buffer does
 * not exist if there is no room. */
struct buffer arena_take(struct arena *arena, enum memory kind, size_t bytes);
/* The next piece of all the device memory: first the rest of the region, if that exists, and then
 * new allocations, which leave `spared_bytes` free. `bytes` is the most that is wanted, and becomes
 * the piece's size. New ones are whole MiB. The buffer does not exist once there is no more. */
struct buffer arena_take_piece(struct arena *arena, size_t *bytes, size_t spared_bytes);
/* How much arena_take can give without a new allocation. */
size_t arena_room(struct arena *arena, enum memory kind);
/* The most that one arena_take can give, with a new allocation if need be. */
size_t arena_largest(const struct arena *arena, enum memory kind);
/* Takes back everything that was handed out. */
void arena_reset(struct arena *arena);
