/* The double's probes. Their figures are plain formulas, which the tests know. */
#include "bench/probes/registry.h"
#include "harness/measure/trial.h"
#include "tests/double/double.h"

#include <math.h>

struct state {
    uint32_t *device, *pinned;
    unsigned samples;
    bool disturbed;
};

static bool prepare_buffers(struct trial *trial)
{
    struct state *state = trial->state;
    size_t bytes = trial_value(trial, "size");
    trial_set_limit(trial, device_dram_limit(trial->device));
    trial_note(trial, "seed", trial->seed);
    state->device = trial_memory(trial, MEMORY_DEVICE, bytes);
    state->pinned = state->device ? trial_memory(trial, MEMORY_PINNED, sizeof(uint32_t)) : NULL;
    return state->pinned &&
           trial_copy(trial, state->device + bytes / 4 - 1, &trial->seed, sizeof trial->seed);
}

static bool sample_timed(struct trial *trial, struct sample *sample)
{
    sample->bytes = 1e6 * (double)trial_value(trial, "rate");
    trial_timer_start(trial, 1);
    return trial_timer_stop(trial, sample);
}

static bool verify_last_word(struct trial *trial)
{
    const struct state *state = trial->state;
    const uint32_t *last = state->device + trial_value(trial, "size") / 4 - 1;
    return trial_copy(trial, state->pinned, last, sizeof *last) &&
           trial_expect(trial, "the last word", *state->pinned, trial->seed);
}

static bool prepare_faulty(struct trial *trial)
{
    if (trial_value(trial, "size") > 1024)
        double_meet_fault();
    return prepare_buffers(trial);
}

#define TEXTS .version = 1, .summary = "A test", .method = "A formula.", .reading = "As is."

/* `rate` GB/s, under a limit of 100. */
#define BASIC_PROBE(id, sizes, prepare_hook)                                                    \
    {                                                                                           \
        .name = "basic." id, TEXTS,                                                             \
        .parameters = {{"size", "B", "bytes", .scale = SCALE_LOG, .values = (sizes),            \
                        .quick = "1K", .min = 4, .grain = 4},                                   \
                       {"rate", .help = "GB/s", .values = "50"}},                               \
        .metrics = {&metric_bandwidth},                                                         \
        .findings = {{"basic." id "_bandwidth", "A bandwidth", .tolerance = {0.01, 0.02}}},     \
        .state_bytes = sizeof(struct state), .prepare = (prepare_hook), .sample = sample_timed, \
        .verify = verify_last_word                                                              \
    }

static const struct probe first = BASIC_PROBE("first", "1K", prepare_buffers);
static const struct probe faulty = BASIC_PROBE("faulty", "1K,2K", prepare_faulty);
static const struct probe last = BASIC_PROBE("last", "1K", prepare_buffers);

static bool take_cycles(struct sample *sample, double cycles)
{
    *sample = (struct sample){.operations = 1, .cycles = cycles, .seconds = 1e-9 * cycles};
    return true;
}

#define LATENCY_PROBE(id, ...)                                                 \
    {                                                                          \
        .name = "special." id, TEXTS, .metrics = {&metric_latency},            \
        .findings = {{"special." id, "A latency", .tolerance = {0.01, 0.02}}}, \
        .state_bytes = sizeof(struct state), __VA_ARGS__                       \
    }

#define ONE_POINT .parameters = {{"x", .help = "unused", .values = "1"}}

static bool sample_noisy(struct trial *trial, struct sample *sample)
{
    struct state *state = trial->state;
    return take_cycles(sample, state->samples++ % 2 ? 100 : 200);
}

static const struct probe noisy = LATENCY_PROBE("noisy", ONE_POINT, .sample = sample_noisy);

/* Best at shape 3. The first samples after each preparation flatter. */
static bool sample_tuned(struct trial *trial, struct sample *sample)
{
    struct state *state = trial->state;
    double distance = fabs((double)trial_value(trial, "shape") - 3);
    return take_cycles(sample, state->samples++ ? 10 + distance : 1);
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
    "step", .sample = sample_step, .refine = true,
    .parameters = {{"span", "B", "bytes", .scale = SCALE_LOG, .values = "1K..1M", .grain = 128}});

/* A round takes 1 us. */
static bool sample_rounds(struct trial *trial, struct sample *sample)
{
    trial_note(trial, "iterations", trial->iterations);
    return take_cycles(sample, 1e3 * trial->iterations);
}

static const struct probe calibrated = LATENCY_PROBE(
    "calibrated", ONE_POINT, .sample = sample_rounds, .sampling = {.sample_seconds = 1e-3});

static bool sample_dependent(struct trial *trial, struct sample *sample)
{
    double bandwidth;
    return trial_finding(trial, "basic.first_bandwidth", &bandwidth) &&
           take_cycles(sample, bandwidth / 1e9);
}

static const struct probe dependent =
    LATENCY_PROBE("dependent", ONE_POINT, .sample = sample_dependent, .needs = &first);

static const struct probe newer =
    LATENCY_PROBE("newer", ONE_POINT, .sample = sample_noisy, .architecture = 90);

static bool sample_pinned(struct trial *trial, struct sample *sample)
{
    return take_cycles(sample, (double)trial_value(trial, "pinned"));
}

static bool prepare_pinned(struct trial *trial)
{
    return trial_memory(trial, MEMORY_PINNED, trial_value(trial, "pinned"));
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

/* The host is busy while the probe has its turn, and only then. */
static bool sample_spread(struct trial *trial, struct sample *sample)
{
    bool its_turn = trial->session->result.probe_count == trial_value(trial, "turn");
    return take_cycles(sample, its_turn ? 1000 : 100);
}

static const struct probe spread =
    LATENCY_PROBE("spread", .sample = sample_spread, .sampling = {.spread = true},
                  .parameters = {{"turn", .help = "the probes that come first", .values = "99"}});

/* Only its first try is disturbed. */
static bool prepare_disturbed(struct trial *trial)
{
    static unsigned tries;
    ((struct state *)trial->state)->disturbed = tries++ == 0;
    return true;
}

static bool sample_disturbed(struct trial *trial, struct sample *sample)
{
    return ((struct state *)trial->state)->disturbed ? sample_noisy(trial, sample)
                                                     : take_cycles(sample, 100);
}

static const struct probe disturbed =
    LATENCY_PROBE("disturbed", ONE_POINT, .prepare = prepare_disturbed, .sample = sample_disturbed);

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

const struct probe *const probes[] = {&first,   &faulty,     &last,      &noisy,  &tuned,
                                      &step,    &calibrated, &dependent, &newer,  &pinned,
                                      &checked, &disturbed,  &clocked,   &spread, NULL};
