/* The double's probes. Their values are plain formulas, which the tests know. */
#include "bench/probes/registry.h"
#include "harness/measure/power.h"
#include "harness/probe/analysis.h"
#include "tests/double/double.h"

#include <math.h>
#include <unistd.h>

struct state {
    struct buffer last_word, pinned;
    unsigned samples;
    bool disturbed;
    struct power_watch power;
};

PROBE_STATE(struct state)

static bool prepare_buffers(struct trial *trial)
{
    struct state *state = state_of(trial);
    size_t bytes = trial_value(trial, "size");
    trial_set_limit(trial, device_dram_limit(trial->device));
    trial_note(trial, "seed", trial->seed);
    struct buffer device = trial_memory(trial, MEMORY_DEVICE, bytes);
    if (!buffer_exists(device))
        return false;
    state->last_word = buffer_at(device, bytes - sizeof(uint32_t));
    state->pinned = trial_memory(trial, MEMORY_PINNED, sizeof(uint32_t));
    return buffer_exists(state->pinned) &&
           trial_copy(trial, state->last_word, buffer_of_host(&trial->seed), sizeof trial->seed);
}

static bool sample_timed(struct trial *trial, struct sample *sample)
{
    sample->bytes = 1e6 * (double)trial_value(trial, "rate");
    trial_timer_start(trial, 1);
    return trial_timer_stop(trial, sample);
}

static bool verify_last_word(struct trial *trial)
{
    const struct state *state = state_of(trial);
    const uint32_t *word = state->pinned.host;
    return trial_copy(trial, state->pinned, state->last_word, sizeof *word) &&
           trial_expect(trial, "the last word", *word, trial->seed);
}

static bool prepare_faulty(struct trial *trial)
{
    if (trial_value(trial, "size") > 1024)
        double_meet_fault();
    return prepare_buffers(trial);
}

#define TEXTS .version = 1, .summary = "A test", .method = "A formula.", .reading = "As is."

/* `rate` GB/s, under a limit of 100. */
#define BASIC_PROBE(id, sizes, prepare_hook)                                                \
    {                                                                                       \
        .name = "basic." id, TEXTS,                                                         \
        .parameters = {{"size", "B", "bytes", .scale = SCALE_LOG, .values = (sizes),        \
                        .quick = "1K", .min = 4, .grain = 4},                               \
                       {"rate", .help = "GB/s", .values = "50"}},                           \
        .metrics = {&metric_bandwidth},                                                     \
        .findings = {{"basic." id "_bandwidth", "A bandwidth", .tolerance = {0.01, 0.02}}}, \
        .prepare = (prepare_hook), .sample = sample_timed, .verify = verify_last_word       \
    }

static const struct probe first = BASIC_PROBE("first", "1K", prepare_buffers);
static const struct probe faulty = BASIC_PROBE("faulty", "1K,2K", prepare_faulty);
static const struct probe last = BASIC_PROBE("last", "1K", prepare_buffers);

static bool take_cycles(struct sample *sample, double cycles)
{
    *sample = (struct sample){.operations = 1, .cycles = cycles, .seconds = 1e-9 * cycles};
    return true;
}

#define LATENCY_PROBE(id, ...)                                                             \
    {                                                                                      \
        .name = "special." id, TEXTS, .metrics = {&metric_latency},                        \
        .findings = {{"special." id, "A latency", .tolerance = {0.01, 0.02}}}, __VA_ARGS__ \
    }

#define ONE_POINT .parameters = {{"x", .help = "unused", .values = "1"}}

static bool sample_noisy(struct trial *trial, struct sample *sample)
{
    struct state *state = state_of(trial);
    return take_cycles(sample, state->samples++ % 2 ? 100 : 200);
}

static const struct probe noisy = LATENCY_PROBE("noisy", ONE_POINT, .sample = sample_noisy);

/* Best at shape 3. The first samples after each preparation are too fast. */
static bool sample_tuned(struct trial *trial, struct sample *sample)
{
    struct state *state = state_of(trial);
    double distance = fabs((double)trial_value(trial, "shape") - 3);
    /* The best shape's kernel is slow to load. */
    static bool is_loaded;
    bool loads = distance == 0 && !is_loaded;
    is_loaded |= loads;
    return take_cycles(sample, loads ? 100 : state->samples++ ? 10 + distance : 1);
}

static const struct probe tuned =
    LATENCY_PROBE("tuned", .sample = sample_tuned,
                  .parameters = {{"x", .help = "unused", .values = "1"},
                                 {"shape", .help = "any", .role = ROLE_TUNED, .values = "1..5"}});

static bool sample_step(struct trial *trial, struct sample *sample)
{
    return take_cycles(sample, trial_value(trial, "span") <= 40000 ? 30 : 200);
}

static const struct probe step = LATENCY_PROBE(
    "step", .sample = sample_step, .refine = BISECT_STEPS,
    .parameters = {{"span", "B", "bytes", .scale = SCALE_LOG, .values = "1K..1M", .grain = 128}});

enum { FROM_OUTSIDE, BY_ITSELF, BY_DIFFERENCE };

/* A round takes 1 us. */
static bool sample_rounds(struct trial *trial, struct sample *sample)
{
    trial_note(trial, "iterations", trial->iterations);
    trial_note(trial, "launches", ++state_of(trial)->samples);
    take_cycles(sample, 1e3 * trial->iterations);
    sample->clock_hz = trial_value(trial, "timing") == BY_ITSELF ? 1e9 : 0;
    sample->subtracted_seconds = trial_value(trial, "timing") == BY_DIFFERENCE ? 1e-6 : 0;
    return true;
}

static const struct probe calibrated =
    LATENCY_PROBE("calibrated", .sample = sample_rounds, .sampling = {.sample_seconds = 1e-3},
                  .parameters = {{"timing", .help = "how it is timed", .values = "outside",
                                  .choices = CHOICES("outside", "itself", "difference")}});

/* The GPU's own work takes 1 ms. */
static bool sample_queued(struct trial *trial, struct sample *sample)
{
    trial_timer_start(trial, 10);
    double_queue_slowly(10 * 1e-6 * (double)trial_value(trial, "call_us"));
    return trial_timer_stop(trial, sample) && take_cycles(sample, 1e6 * sample->seconds);
}

static const struct probe queued =
    LATENCY_PROBE("queued", .sample = sample_queued,
                  .parameters = {{"call_us", .help = "to queue each of ten calls", .values = "1"}});

static bool sample_dependent(struct trial *trial, struct sample *sample)
{
    double bandwidth;
    return trial_finding(trial, "basic.first_bandwidth", &bandwidth) &&
           take_cycles(sample, bandwidth / 1e9);
}

static const struct probe dependent =
    LATENCY_PROBE("dependent", ONE_POINT, .sample = sample_dependent, .needs = &first);

static const struct probe newer =
    LATENCY_PROBE("newer", ONE_POINT, .sample = sample_noisy, .capabilities = CAPABILITY_CLUSTERS);

static bool sample_pinned(struct trial *trial, struct sample *sample)
{
    return take_cycles(sample, (double)trial_value(trial, "pinned"));
}

static bool prepare_pinned(struct trial *trial)
{
    return buffer_exists(trial_memory(trial, MEMORY_PINNED, trial_value(trial, "pinned")));
}

static const struct probe pinned = LATENCY_PROBE(
    "pinned", .prepare = prepare_pinned, .sample = sample_pinned,
    .parameters = {{"pinned", "B", "bytes", .scale = SCALE_LOG, .values = "1M,128M"}});

static bool sample_checked(struct trial *trial, struct sample *sample)
{
    return trial_expect(trial, "the answer", trial_value(trial, "answer"), 42) &&
           take_cycles(sample, 1);
}

static const struct probe checked =
    LATENCY_PROBE("checked", .sample = sample_checked,
                  .parameters = {{"answer", .help = "only 42 is right", .values = "42"}});

/* The host is busy while the probe has its turn, and from when `quiet` probes have run. */
static bool sample_spread(struct trial *trial, struct sample *sample)
{
    size_t done = trial->session->result.probe_count;
    bool busy = done == trial_value(trial, "turn") || done > trial_value(trial, "quiet");
    return take_cycles(sample, busy ? 1000 : 100);
}

static const struct probe spread = LATENCY_PROBE(
    "spread", .sample = sample_spread, .sampling = {.spread = true},
    .parameters = {{"turn", .help = "the probes that come first", .values = "99"},
                   {"quiet", .help = "the probes that run on a quiet host", .values = "99"}});

static const struct probe fresh = LATENCY_PROBE(
    "fresh", .sample = sample_spread, .sampling = {.spread = true, .points_at_start = 2},
    .parameters = {{"turn", .help = "unused", .values = "99"},
                   {"quiet", .help = "the probes after which it is slow for good", .values = "0"}});

/* Only its first try is disturbed. */
static bool prepare_disturbed(struct trial *trial)
{
    static unsigned tries;
    state_of(trial)->disturbed = tries++ == 0;
    return true;
}

static bool sample_disturbed(struct trial *trial, struct sample *sample)
{
    return state_of(trial)->disturbed ? sample_noisy(trial, sample) : take_cycles(sample, 100);
}

static const struct probe disturbed =
    LATENCY_PROBE("disturbed", ONE_POINT, .prepare = prepare_disturbed, .sample = sample_disturbed);

/* Each sweep is 100 cycles faster than the last, and only one at 100 is undisturbed. */
static bool sample_settling(struct trial *trial, struct sample *sample)
{
    static unsigned sweeps;
    sweeps += state_of(trial)->samples++ == 0;
    return take_cycles(sample, (double)trial_value(trial, "first") - 100 * (sweeps - 1));
}

static bool is_unsettled(const struct analysis *analysis)
{
    return analysis_point(analysis, NULL).estimate.value > 100;
}

static const struct probe settling =
    LATENCY_PROBE("settling", .sample = sample_settling, .is_disturbed = is_unsettled,
                  .parameters = {{"first", .help = "the first sweep's cycles", .values = "100"}});

/* 96 B in each cycle, of a limit of 128, at a clock of `mhz`. */
static bool sample_clocked(struct trial *trial, struct sample *sample)
{
    trial_set_limit_per_cycle(trial, 128);
    *sample = (struct sample){
        .bytes = 96e3, .cycles = 1e3, .seconds = 1e-3 / (double)trial_value(trial, "mhz")};
    return true;
}

/* The preset's points stop at 1500 MHz. */
static uint64_t adjust_clock(struct trial *trial, uint64_t mhz)
{
    (void)trial;
    return smaller(mhz, 1500);
}

static const struct probe clocked = {
    .name = "special.clocked",
    TEXTS,
    .parameters = {{"mhz", .help = "the clock", .values = "600,1600,1700"}},
    .metrics = {&metric_bandwidth},
    .findings = {{"special.clocked", "A bandwidth", .tolerance = {0.01, 0.02}, .at = "mhz=600"}},
    .adjust = adjust_clock,
    .sample = sample_clocked};

enum { NEEDS_NOTHING, NEEDS_SHUFFLES, NEEDS_ASYNC_COPIES, NEEDS_IMAGES, NEEDS_KERNEL };

/* One operation is one warp, so the most warps are the fastest. */
static bool sample_launched(struct trial *trial, struct sample *sample)
{
    static const unsigned capabilities[NEEDS_KERNEL + 1] = {[NEEDS_SHUFFLES] = CAPABILITY_SHUFFLES,
                                                            [NEEDS_ASYNC_COPIES] =
                                                                CAPABILITY_ASYNC_COPIES,
                                                            [NEEDS_IMAGES] = CAPABILITY_IMAGES};
    uint32_t warps = trial_u32(trial, "warps") * trial_u32(trial, "factor");
    if (!trial_needs(trial, capabilities[trial_value(trial, "need")]))
        return false;
    struct grid grid = trial_grid(trial, 1, warps * trial->device->warp_lanes);
    if (trial_value(trial, "need") == NEEDS_KERNEL)
        LAUNCH(trial, unwritten, grid);
    LAUNCH(trial, count_warps, grid);
    sample->operations = warps;
    return trial_collect(trial, grid, warps, sample);
}

static const struct probe launched = LATENCY_PROBE(
    "launched", .sample = sample_launched,
    .parameters = {
        {"warps", .help = "in the block", .values = "1,8,32", .min = 1, .max = 32},
        {"factor", .help = "of the warps", .role = ROLE_TUNED, .values = "1", .min = 1, .max = 32},
        {"need", .help = "what the point needs", .values = "nothing",
         .choices = CHOICES("nothing", "shuffles", "async_copies", "images", "kernel")}});

static bool load_nothing(struct trial *trial, struct sample *sample)
{
    (void)sample;
    usleep(1000);
    return trial_wait(trial);
}

static bool prepare_hot(struct trial *trial)
{
    struct power_watch *power = &state_of(trial)->power;
    return power_start(trial, power) && power_settle(trial, power, load_nothing);
}

/* Its cycles are the watts that were read. */
static bool sample_hot(struct trial *trial, struct sample *sample)
{
    struct power_reading reading;
    return power_read(trial, &state_of(trial)->power, load_nothing, 0.015, &reading) &&
           take_cycles(sample, reading.watts);
}

static const struct probe hot = {.name = "special.hot",
                                 TEXTS,
                                 ONE_POINT,
                                 .metrics = {&metric_latency},
                                 .findings = {{"special.hot", "A power", .tolerance = {NAN, NAN}}},
                                 .draws_full_power = true,
                                 .prepare = prepare_hot,
                                 .sample = sample_hot};

extern const struct probe global_scan_probe;

const struct probe *const *registry_probes(struct pool *pool)
{
    static const struct probe *const probes[] = {
        &first,     &faulty, &last,   &noisy,   &tuned,     &step,     &calibrated,
        &dependent, &newer,  &pinned, &checked, &disturbed, &settling, &clocked,
        &launched,  &spread, &fresh,  &queued,  &hot,       NULL};
    static const struct probe *const with_scan[] = {&first, &global_scan_probe, NULL};
    (void)pool;
    return double_number("DOUBLE_SCAN", 0) ? with_scan : probes;
}
