#include "harness/measure/arena.h"

#include "harness/device/clock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

/* Gives fresh memory its pages, so that no measurement pays for the faults. It uses several
 * threads, since one takes 0.4 ms for each MiB. The pages keep the size that the system gives any
 * program: huge ones would make pageable copies look too fast. */
static void first_touch(void *memory, size_t bytes)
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

#define MIB ((size_t)1 << 20)

enum { PAGE_BYTES = 4096 };

static const double wiped_bytes_per_s = 50e9;
/* A piece that the driver refuses is lost to the caller, so none is larger than this. */
static const size_t most_piece_bytes = 8192 * MIB;

static size_t whole_pages(size_t bytes)
{
    return (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
}

void arena_start(struct arena *arena, struct gpu *gpu, const struct device *device,
                 size_t max_device_bytes, size_t pinned_bytes)
{
    /* The driver still needs room for code and for every thread's local memory. */
    size_t local_bytes = (size_t)device->sm_count * device->threads_per_sm * 1024;
    size_t reserve = smaller(local_bytes + 64 * MIB, device->free_bytes / 2);
    size_t device_bytes = device->free_bytes - reserve;
    if (max_device_bytes)
        device_bytes = smaller(device_bytes, max_device_bytes);
    size_t host_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / 3;

    *arena = (struct arena){.gpu = gpu, .separate = getenv("MEMSTRATA_SEPARATE_BUFFERS") != NULL};
    arena->free_device_bytes =
        (device->free_bytes_in_pieces ? device->free_bytes_in_pieces : device->free_bytes) -
        reserve;
    arena->allowed_device_bytes = max_device_bytes     ? max_device_bytes
                                  : device->integrated ? host_bytes
                                                       : SIZE_MAX;
    size_t ceilings[] = {device_bytes, host_bytes, host_bytes};
    /* A sixteenth stays free for what probes allocate by themselves. */
    size_t wishes[] = {smaller(6144 * MIB, device_bytes / 16 * 15), pinned_bytes, 256 * MIB};
    for (size_t kind = 0; kind < MEMORY_KINDS; kind++) {
        size_t capacity = smaller(wishes[kind], ceilings[kind]) / PAGE_BYTES * PAGE_BYTES;
        arena->regions[kind] = (struct region){.capacity = capacity, .ceiling = ceilings[kind]};
    }
}

static struct buffer allocate(struct gpu *gpu, enum memory kind, size_t bytes)
{
    if (kind != MEMORY_PAGEABLE)
        return gpu->backend->allocate(gpu, kind, bytes);
    void *memory = aligned_alloc(PAGE_BYTES, bytes);
    if (memory)
        first_touch(memory, bytes);
    return buffer_of_host(memory);
}

static void release(struct gpu *gpu, enum memory kind, struct buffer memory)
{
    if (kind == MEMORY_PAGEABLE)
        free(memory.host);
    else if (buffer_exists(memory))
        gpu->backend->free(gpu, kind, memory);
}

static void *allocate_pageable(void *context)
{
    struct region *region = context;
    region->base = allocate(NULL, MEMORY_PAGEABLE, region->capacity);
    return NULL;
}

void arena_touch_ahead(struct arena *arena)
{
    arena->is_touching = pthread_create(&arena->toucher, NULL, allocate_pageable,
                                        &arena->regions[MEMORY_PAGEABLE]) == 0;
}

/* A copy that uses the host's memory must not be timed while other threads write to it. */
static void finish_touching(struct arena *arena, enum memory kind)
{
    if (arena->is_touching && kind != MEMORY_DEVICE) {
        pthread_join(arena->toucher, NULL);
        arena->is_touching = false;
    }
}

size_t arena_room(struct arena *arena, enum memory kind)
{
    finish_touching(arena, kind);
    struct region *region = &arena->regions[kind];
    while (!buffer_exists(region->base) && region->capacity) {
        region->base = allocate(arena->gpu, kind, region->capacity);
        if (!buffer_exists(region->base))
            region->capacity = region->capacity / 2 / MIB * MIB;
    }
    return region->capacity - region->used;
}

static size_t extra_bytes(const struct arena *arena, enum memory kind)
{
    size_t bytes = 0;
    for (size_t i = 0; i < arena->extra_count; i++)
        bytes += arena->extras[i].kind == kind ? arena->extras[i].bytes : 0;
    return bytes;
}

/* What is left under the ceiling beside the extras and `region_bytes`. */
static size_t left_beside(const struct arena *arena, enum memory kind, size_t region_bytes)
{
    size_t taken = region_bytes + extra_bytes(arena, kind);
    return arena->regions[kind].ceiling - smaller(taken, arena->regions[kind].ceiling);
}

size_t arena_largest(const struct arena *arena, enum memory kind)
{
    const struct region *region = &arena->regions[kind];
    size_t extra = left_beside(arena, kind, region->used ? region->capacity : 0);
    size_t within = region->capacity - region->used;
    return (extra > within ? extra : within) / PAGE_BYTES * PAGE_BYTES;
}

/* The driver wipes freed device memory in the background, which would slow the next point. That
 * point does the waiting, so a run's last one costs none. */
static void release_to_be_wiped(struct arena *arena, enum memory kind, struct buffer memory,
                                size_t bytes)
{
    release(arena->gpu, kind, memory);
    if (buffer_exists(memory) && kind == MEMORY_DEVICE)
        arena->wiped_at =
            fmax(arena->wiped_at, clock_seconds()) + (double)bytes / wiped_bytes_per_s;
}

static void wait_until_wiped(struct arena *arena)
{
    double seconds = arena->wiped_at - clock_seconds();
    if (seconds > 0)
        usleep((useconds_t)(1e6 * seconds));
}

static struct buffer add_extra(struct arena *arena, enum memory kind, size_t bytes)
{
    if (arena->extra_count == ARENA_MAX_EXTRAS)
        return (struct buffer){0};
    struct buffer memory = allocate(arena->gpu, kind, bytes);
    if (buffer_exists(memory))
        arena->extras[arena->extra_count++] = (struct extra){kind, memory, bytes};
    return memory;
}

static struct buffer take_extra(struct arena *arena, enum memory kind, size_t bytes)
{
    struct region *region = &arena->regions[kind];
    if (bytes > left_beside(arena, kind, region->used ? region->capacity : 0))
        return (struct buffer){0};
    /* An unused region is freed to make room, and is allocated again at its next use. */
    if (bytes > left_beside(arena, kind, region->capacity)) {
        release_to_be_wiped(arena, kind, region->base, region->capacity);
        region->base = (struct buffer){0};
        wait_until_wiped(arena);
    }
    return add_extra(arena, kind, bytes);
}

struct buffer arena_take(struct arena *arena, enum memory kind, size_t bytes)
{
    finish_touching(arena, kind);
    wait_until_wiped(arena);
    if (arena->separate && kind == MEMORY_DEVICE)
        return take_extra(arena, kind, bytes ? bytes : 1);
    bytes = whole_pages(bytes ? bytes : 1);
    struct region *region = &arena->regions[kind];
    bool region_made_way =
        !buffer_exists(region->base) && left_beside(arena, kind, 0) < region->capacity;
    if (region_made_way || bytes > region->capacity || bytes > arena_room(arena, kind))
        return take_extra(arena, kind, bytes);
    region->used += bytes;
    return buffer_at(region->base, region->used - bytes);
}

struct buffer arena_take_piece(struct arena *arena, size_t *bytes, size_t spared_bytes)
{
    struct region *region = &arena->regions[MEMORY_DEVICE];
    size_t region_bytes = buffer_exists(region->base) ? region->capacity : 0;
    if (region->used < region_bytes) {
        *bytes = smaller(*bytes, region_bytes - region->used);
        return arena_take(arena, MEMORY_DEVICE, *bytes);
    }
    wait_until_wiped(arena);
    size_t most = arena->free_device_bytes - smaller(spared_bytes, arena->free_device_bytes);
    most = smaller(most, arena->allowed_device_bytes);
    size_t taken = region_bytes + extra_bytes(arena, MEMORY_DEVICE);
    /* Powers of two, but for the last piece, so that a caller can cut them evenly. */
    size_t largest = most_piece_bytes;
    while (largest > region->ceiling)
        largest /= 2;
    *bytes = smaller(smaller(*bytes, largest), most - smaller(taken, most)) / MIB * MIB;
    return *bytes ? add_extra(arena, MEMORY_DEVICE, *bytes) : (struct buffer){0};
}

void arena_reset(struct arena *arena)
{
    for (size_t i = 0; i < arena->extra_count; i++)
        release_to_be_wiped(arena, arena->extras[i].kind, arena->extras[i].memory,
                            arena->extras[i].bytes);
    arena->extra_count = 0;
    for (size_t kind = 0; kind < MEMORY_KINDS; kind++)
        arena->regions[kind].used = 0;
}

void arena_free_pageable(struct arena *arena)
{
    finish_touching(arena, MEMORY_PAGEABLE);
    struct region *region = &arena->regions[MEMORY_PAGEABLE];
    if (region->used == 0) {
        release(arena->gpu, MEMORY_PAGEABLE, region->base);
        region->base = (struct buffer){0};
    }
}

void arena_abandon_extras(struct arena *arena)
{
    for (size_t i = 0; i < arena->extra_count; i++)
        if (arena->extras[i].kind == MEMORY_DEVICE)
            arena->extras[i].memory = (struct buffer){0};
}

void arena_stop(struct arena *arena)
{
    finish_touching(arena, MEMORY_PAGEABLE);
    arena_reset(arena);
    for (enum memory kind = 0; kind < MEMORY_KINDS; kind++)
        release(arena->gpu, kind, arena->regions[kind].base);
}
