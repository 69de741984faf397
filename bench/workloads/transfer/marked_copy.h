/* The buffers of a copy, with marks that prove that it arrived. Marks are written and read by 2D
 * copies, so a probe that uses these needs CAPABILITY_ROW_COPIES. */
#pragma once

#include "bench/workloads/common/call_timing.h"
#include "bench/workloads/common/copies.h"

enum { MAX_MARKS = 64, MARK_BYTES = sizeof(uint32_t) };

enum direction { H2D, D2H, D2D };

#define DIRECTION_PARAMETER(...)                                                              \
    {                                                                                         \
        "direction", .help = "host to device (h2d), or back", .choices = CHOICES(__VA_ARGS__) \
    }

/* A copy, with marked words spread over its source, the last word among them. */
struct marked_copy {
    struct buffer to, from;
    size_t bytes;
    struct rows marks_to, marks_from;
    size_t mark_count;
};

/* Takes both buffers, and marks them. A copy over the link gets the link's limit. */
bool marked_copy_prepare(struct trial *trial, struct marked_copy *copy, enum direction direction,
                         enum memory host, size_t bytes);
/* For buffers that the caller has set: spreads the marks over `bytes`, and writes them. */
bool marked_copy_mark(struct trial *trial, struct marked_copy *copy);
/* For marks that the caller has placed too: writes them to the source, and spoils the target's. */
bool marked_copy_write_marks(struct trial *trial, const struct marked_copy *copy);
bool marked_copy_verify(struct trial *trial, const struct marked_copy *copy);

/* Queues the copy. A NULL queue is the default one. */
void marked_copy_queue(struct trial *trial, void *queue, const struct marked_copy *copy);

/* The sampling of a transfer. It is loose, since other work on the host makes these times wander,
 * and more samples would not settle them. */
#define HOST_SAMPLING                            \
    {                                            \
        .precision = 0.03, .point_seconds = 2e-3 \
    }

/* Copies to and from an object that has no address: pinned data goes in, and comes out again. One
 * leg is timed, and the other is done once, so that the marks show whether both arrived. A probe
 * that uses these has a "direction" parameter. */
struct round_trip {
    struct marked_copy copy;
    void (*copy_in)(struct trial *trial);
    void (*copy_out)(struct trial *trial);
};

/* Set the two legs first. */
bool round_trip_prepare(struct trial *trial, struct round_trip *trip, size_t bytes);
bool round_trip_sample(struct trial *trial, const struct round_trip *trip, struct sample *sample);
bool round_trip_verify(struct trial *trial, const struct round_trip *trip);
