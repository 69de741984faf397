/* A place in memory of any kind. It is a handle and an offset, since not every back end has device
 * pointers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A zeroed buffer is no memory. */
struct buffer {
    void *handle;  /* the back end's allocation; NULL for ordinary host memory */
    size_t offset; /* in bytes, from the start of that allocation */
    void *host;    /* the same place, offset included, where the CPU may touch it; else NULL */
};

static inline bool buffer_exists(struct buffer buffer)
{
    return buffer.handle || buffer.host;
}

/* The place `bytes` further on. */
static inline struct buffer buffer_at(struct buffer buffer, size_t bytes)
{
    buffer.offset += bytes;
    if (buffer.host)
        buffer.host = (char *)buffer.host + bytes;
    return buffer;
}

/* Wraps ordinary host memory, such as a variable. Copies can use it, but kernels cannot. */
static inline struct buffer buffer_of_host(void *memory)
{
    struct buffer buffer = {NULL, 0, memory};
    return buffer;
}
