/* One point of one probe while it is measured: all that a probe's hooks may ask of the harness.
 * Whatever returns false or no buffer has recorded why, so the hook only needs to return false. */
#pragma once

#include "harness/measure/session.h"
#include "harness/probe/plan.h"

enum point_outcome { POINT_MEASURED, POINT_CLIPPED, POINT_SKIPPED, POINT_FAILED };

enum { TRIAL_MAX_CLEANUPS = 80 };

/* How long the first samples of a search are, against those of the point itself. */
#define TUNING_SAMPLE_SHARE 0.25

struct trial {
    const struct device *device;
    struct gpu *gpu;
    uint32_t seed;       /* differs from point to point, so that stale data never passes a check */
    uint32_t iterations; /* how often `sample` repeats its work */
    bool is_tuning;      /* its samples only rank the tuned values, and may be shorter */
    uint32_t slices_taken; /* see on_cpu.h */

    /* The harness's own. */
    void *state;
    struct pool pool; /* holds the state */
    struct session *session;
    const struct job *job;
    uint64_t chosen[PROBE_MAX_PARAMETERS];
    enum point_outcome outcome;
    struct failure reason;
    struct limit limit;
    double limit_per_cycle;
    json_t *facts;
    struct queueing {
        uint32_t calls;
        double start, seconds_per_call;
    } queueing; /* of the work that was last timed on the GPU */
    struct cleanup {
        void (*release)(struct gpu *gpu, void *handle);
        void *handle;
    } cleanups[TRIAL_MAX_CLEANUPS];
    size_t cleanup_count;
};

/* Declares what a probe keeps between its hooks, and defines `state_of(trial)`, which points at it.
 * The state starts zeroed for each `prepare`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type takes none. */
#define PROBE_STATE(type)                             \
    static inline type *state_of(struct trial *trial) \
    {                                                 \
        return trial_state(trial, sizeof(type));      \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
void *trial_state(struct trial *trial, size_t bytes);

/* A parameter's value here; for choices, the word's index. Tuned ones change after `prepare`. */
uint64_t trial_value(const struct trial *trial, const char *name);
uint32_t trial_u32(const struct trial *trial, const char *name);
const uint64_t *trial_list(const struct trial *trial, const char *name);
/* Whether the user chose the parameter's values. */
bool trial_is_set(const struct trial *trial, const char *name);
bool trial_is_quick(const struct trial *trial);
/* The value of a finding of the probe that this one needs. Skips the point if there is none. */
bool trial_finding(struct trial *trial, const char *id, double *value);
bool trial_has_finding(const struct trial *trial, const char *id);
/* The value of a finding that the point can do without. NaN if there is none. */
double trial_optional_finding(const struct trial *trial, const char *id);

/* These end the point, and return false. A clipped one lies beyond the device and is left out. */
bool trial_clip(struct trial *trial);
bool trial_skip(struct trial *trial, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool trial_fail(struct trial *trial, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Skips the point unless the back end, the GPU and the build have all these capabilities. */
bool trial_needs(struct trial *trial, unsigned capabilities);
/* The same question, which ends nothing. */
bool trial_has(const struct trial *trial, unsigned capabilities);
/* Clips the point unless a block can have that many threads. */
bool trial_needs_threads(struct trial *trial, uint64_t threads);
/* Skips the point unless that many bytes outgrow the caches. */
bool trial_needs_dram_footprint(struct trial *trial, size_t bytes);
/* Fails the point unless the kernel computed what it should have. */
bool trial_expect(struct trial *trial, const char *what, uint64_t found, uint64_t expected);

/* Memory and clean-ups last until the point ends, however it ends. */
struct buffer trial_memory(struct trial *trial, enum memory kind, size_t bytes);
/* The next piece of all the device memory that is left; see arena_take_piece. It ends no point. */
struct buffer trial_memory_piece(struct trial *trial, size_t *bytes, size_t spared_bytes);
/* How much device memory is at hand, and the most that one trial_memory can get. */
size_t trial_device_room(struct trial *trial);
size_t trial_device_free(struct trial *trial);
/* Whether --max-memory leaves room for device memory that the probe allocates by itself. */
bool trial_may_allocate(struct trial *trial, size_t bytes);
void trial_defer(struct trial *trial, void (*release)(struct gpu *gpu, void *handle), void *handle);

/* Facts that are stored with the point. */
void trial_note(struct trial *trial, const char *name, double value);
void trial_note_text(struct trial *trial, const char *name, const char *text);
/* A limit in B/s that follows from the device's facts. A point above it fails. */
void trial_set_limit(struct trial *trial, struct limit limit);
/* A nominal limit in bytes for each cycle and SM, for a kernel that times itself. It becomes B/s at
 * the clock of the point's own samples. 0 is no limit. */
void trial_set_limit_per_cycle(struct trial *trial, double bytes);

/* Calls the back end's launcher `name` (see kernels/launcher.h) with the GPU and the further
 * arguments. If it has none, the point is skipped. Once the point has ended, nothing is launched,
 * and the next wait, collect or timer returns false. */
#define LAUNCH(trial, name, ...)                                                     \
    do {                                                                             \
        name##_launcher *launcher = (name##_launcher *)trial_launcher(trial, #name); \
        if (launcher)                                                                \
            launcher((trial)->gpu, __VA_ARGS__);                                     \
    } while (0)
any_launcher *trial_launcher(struct trial *trial, const char *name);

bool trial_wait(struct trial *trial);
/* Copies, and waits for the copy. */
bool trial_copy(struct trial *trial, struct buffer to, struct buffer from, size_t bytes);

/* For a kernel that times itself: launch it with this grid, then collect its time and cycles.
 * `checksum` is what the blocks that report must add up to. Too many threads clip the point. */
struct grid trial_grid(struct trial *trial, uint32_t blocks, uint32_t threads);
bool trial_collect(struct trial *trial, struct grid grid, uint32_t checksum, struct sample *sample);

/* For other work: time it on the GPU. `calls` is how many like pieces of work will be queued; 0
 * if earlier work still keeps the GPU busy meanwhile. */
void trial_timer_start(struct trial *trial, uint32_t calls);
bool trial_timer_stop(struct trial *trial, struct sample *sample);
