/* What the transfer probes share: buffers, and proof that a copy arrived. */
#pragma once

#include "bench/cuda/copies.h"
#include "bench/workloads/call_timing.h"

enum { MAX_MARKS = 64, MARK_BYTES = sizeof(uint32_t) };

enum direction { H2D, D2H, D2D };

#define DIRECTION_PARAMETER(...)                                                              \
    {                                                                                         \
        "direction", .help = "host to device (h2d), or back", .choices = CHOICES(__VA_ARGS__) \
    }

/* A copy, with marked words spread over its source, the last word among them. */
struct marked_copy {
    char *to, *from;
    size_t bytes;
    struct rows marks_to, marks_from;
    size_t mark_count;
};

/* Takes both buffers, and marks them. A copy over the link gets the link's limit. */
bool marked_copy_prepare(struct trial *trial, struct marked_copy *copying, enum direction direction,
                         enum memory host, size_t bytes);
/* For buffers that the caller has set: spreads the marks over `bytes`, and writes them. */
bool marked_copy_mark(struct trial *trial, struct marked_copy *copying);
/* For marks that the caller has placed too: writes them to the source, and spoils the target's. */
bool marked_copy_write_marks(struct trial *trial, const struct marked_copy *copying);
bool marked_copy_verify(struct trial *trial, const struct marked_copy *copying);

/* For a probe whose state starts with a struct marked_copy. */
void marked_copy_queue(struct trial *trial);
bool marked_copy_verify_state(struct trial *trial);

/* Other tenants of a host make its figures wander, so more samples would not settle them. */
#define HOST_PACE                                \
    {                                            \
        .precision = 0.03, .point_seconds = 2e-3 \
    }
