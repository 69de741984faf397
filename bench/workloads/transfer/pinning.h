/* The ways to pin host memory. */
#pragma once

#include "harness/measure/trial.h"

/* In the order of enum pinning. */
#define PINNING_PARAMETER(...)                                                                  \
    {                                                                                           \
        "pinning", .help = "how the host memory is pinned",                                     \
                   .choices = CHOICES("allocated", "registered", "write_combined"), __VA_ARGS__ \
    }

/* A refusal skips the point. */
bool pinned_acquire(struct trial *trial, struct pinned *pinned);
/* Takes a struct pinned, and so fits trial_defer. */
void pinned_release(struct gpu *gpu, void *pinned);
/* Whether the driver knows the last byte of acquired memory as pinned. */
bool pinned_is_pinned(struct gpu *gpu, const struct pinned *pinned);
