/* The words for a device and its parts. The project is written in CUDA's words, but a CPU is no
 * GPU, and OpenCL has no SMs, counts no cycles and means something else by "local". */
#pragma once

#include "reports/result/result.h"

struct device_words {
    const char *noun;         /* "GPU", "CPU", "accelerator" or "device" */
    const char *unit, *units; /* what `sm_count` counts: "SM" or "compute unit", and its plural */
    const char *backend;      /* "CUDA", "OpenCL" or, to be escaped, the file's own word */
    const char *copy_target;  /* where a copy from host memory goes, such as "the GPU" */
};

/* Words that suit all `count` runs, of which there is at least one. Where their kinds differ, the
 * noun is "device"; where their back ends differ, `backend` is NULL. */
struct device_words device_words(const struct result *results, size_t count);

/* A probe's text, and the name of a level, in the words of the device with these facts. NULL gives
 * NULL. */
const char *device_text(const json_t *device, const char *text, struct pool *pool);
const char *device_level(const json_t *device, const char *name);

#define CUDA_NAMES_LEGEND \
    "Memories have CUDA's names: Shared is OpenCL's __local, and Local its __private arrays."

/* Gives the memories in a run's levels and texts the names that CUDA and the ids have for them.
 * Call it at most once for a run. */
void device_give_cuda_names(struct result *result, struct pool *pool);
/* Whether some of the runs, but not all, were written with OpenCL's names. */
bool device_names_differ(const struct result *results, size_t count);
/* If so, gives all of them CUDA's, so that each memory has one name and each name one memory. */
void device_unify_names(struct result *results, size_t count, struct pool *pool);

/* Such as "CPU, through OpenCL". NULL for a GPU through CUDA, which goes without saying. */
const char *device_origin(const struct result *result, struct pool *pool);

/* Such as "132 SMs at 1980 MHz" or "2 compute units". NULL where the run has no count. */
const char *device_size(const struct result *result, struct pool *pool);

/* The name with those two, such as "Xeon (CPU, through OpenCL), 2 compute units". */
const char *device_description(const struct result *result, struct pool *pool);
