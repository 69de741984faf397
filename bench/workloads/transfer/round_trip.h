/* Copies to and from an object that has no address: pinned data goes in, and comes out again. One
 * leg is timed, and the other is done once, so that the marks show whether both arrived. */
#pragma once

#include "bench/workloads/transfer/marked_copy.h"

/* A probe that uses these has a "direction" parameter. */
struct round_trip {
    struct marked_copy copy;
    void (*copy_in)(struct trial *trial);
    void (*copy_out)(struct trial *trial);
};

/* Set the two legs first. */
bool round_trip_prepare(struct trial *trial, struct round_trip *trip, size_t bytes);
bool round_trip_sample(struct trial *trial, const struct round_trip *trip, struct sample *sample);
bool round_trip_verify(struct trial *trial, const struct round_trip *trip);
