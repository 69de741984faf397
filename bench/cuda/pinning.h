/* The ways to pin host memory. */
#pragma once

#include "harness/measure/trial.h"

enum pinning { PINNING_ALLOCATED, PINNING_REGISTERED, PINNING_WRITE_COMBINED };

#define PINNING_PARAMETER(...)                                                                  \
    {                                                                                           \
        "pinning", .help = "how the host memory is pinned",                                     \
                   .choices = CHOICES("allocated", "registered", "write_combined"), __VA_ARGS__ \
    }

struct pinned {
    enum pinning pinning;
    void *memory; /* to be registered: pageable memory, given by the caller */
    size_t bytes;
};

/* A refusal skips the point. */
CUDA_API bool pinned_acquire(struct trial *trial, struct pinned *pinned);
/* Takes a struct pinned, and so fits trial_defer. */
CUDA_API void pinned_release(void *pinned);
/* Whether CUDA knows the last byte as pinned. */
CUDA_API bool pinned_is_pinned(const struct pinned *pinned);
