#include "harness/measure/arena.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)

enum { PAGE_BYTES = 4096, WIPED_BYTES_PER_US = 50000 };

static size_t whole_pages(size_t bytes)
{
    return (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
}

void arena_start(struct arena *arena, const struct device *device, size_t max_device_bytes,
                 size_t pinned_bytes)
{
    /* The driver still needs room for code and for every thread's local memory. */
    size_t local_bytes = (size_t)device->sm_count * device->threads_per_sm * 1024;
    size_t reserve = smaller(local_bytes + 64 * MIB, device->free_bytes / 2);
    size_t device_bytes = device->free_bytes - reserve;
    if (max_device_bytes)
        device_bytes = smaller(device_bytes, max_device_bytes);
    size_t host_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / 3;

    *arena = (struct arena){.separate = getenv("MEMSTRATA_SEPARATE_BUFFERS") != NULL};
    size_t ceilings[] = {device_bytes, host_bytes, host_bytes};
    /* A sixteenth stays free for what probes allocate by themselves. */
    size_t wishes[] = {smaller(6144 * MIB, device_bytes / 16 * 15), pinned_bytes, 256 * MIB};
    for (size_t kind = 0; kind < MEMORY_KINDS; kind++) {
        size_t capacity = smaller(wishes[kind], ceilings[kind]) / PAGE_BYTES * PAGE_BYTES;
        arena->regions[kind] = (struct region){.capacity = capacity, .ceiling = ceilings[kind]};
    }
}

static void *allocate(enum memory kind, size_t bytes)
{
    if (kind != MEMORY_PAGEABLE)
        return gpu_alloc(kind, bytes);
    void *memory = aligned_alloc(PAGE_BYTES, bytes);
    return memory ? memset(memory, 0xA5, bytes) : NULL;
}

static void release(enum memory kind, void *memory)
{
    if (kind == MEMORY_PAGEABLE)
        free(memory);
    else if (memory)
        gpu_free(kind, memory);
}

size_t arena_room(struct arena *arena, enum memory kind)
{
    struct region *region = &arena->regions[kind];
    while (!region->base && region->capacity) {
        region->base = allocate(kind, region->capacity);
        if (!region->base)
            region->capacity = region->capacity / 2 / MIB * MIB;
    }
    return region->capacity - region->used;
}

static void *take_extra(struct arena *arena, enum memory kind, size_t bytes)
{
    size_t total = arena->regions[kind].capacity + bytes;
    for (size_t i = 0; i < arena->extra_count; i++)
        total += arena->extras[i].kind == kind ? arena->extras[i].bytes : 0;
    if (total > arena->regions[kind].ceiling || arena->extra_count == ARENA_MAX_EXTRAS)
        return NULL;
    void *memory = allocate(kind, bytes);
    if (memory)
        arena->extras[arena->extra_count++] = (struct extra){kind, memory, bytes};
    return memory;
}

void *arena_take(struct arena *arena, enum memory kind, size_t bytes)
{
    if (arena->separate && kind == MEMORY_DEVICE)
        return take_extra(arena, kind, bytes ? bytes : 1);
    bytes = whole_pages(bytes ? bytes : 1);
    if (bytes > arena_room(arena, kind))
        return take_extra(arena, kind, bytes);
    struct region *region = &arena->regions[kind];
    region->used += bytes;
    return region->base + region->used - bytes;
}

void arena_reset(struct arena *arena)
{
    for (size_t i = 0; i < arena->extra_count; i++) {
        const struct extra *extra = &arena->extras[i];
        release(extra->kind, extra->memory);
        /* The driver wipes freed memory in the background, and would slow the next point. */
        if (extra->kind == MEMORY_DEVICE)
            usleep((useconds_t)(extra->bytes / WIPED_BYTES_PER_US));
    }
    arena->extra_count = 0;
    for (size_t kind = 0; kind < MEMORY_KINDS; kind++)
        arena->regions[kind].used = 0;
}

void arena_stop(struct arena *arena)
{
    arena_reset(arena);
    for (enum memory kind = 0; kind < MEMORY_KINDS; kind++)
        release(kind, arena->regions[kind].base);
}
