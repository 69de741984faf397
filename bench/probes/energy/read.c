#include "bench/probes/probes.h"
#include "bench/workloads/global/resident_loop.h"
#include "bench/workloads/shared/bank_pattern.h"
#include "harness/measure/power.h"
#include "kernels/nap.h"

enum { FROM_SHARED, FROM_L2, FROM_DRAM };
enum { MOST_ITERATIONS = 1 << 20, IDLE_READINGS = 3 };

/* A launch is short enough for a display's watchdog, and long against the gap to the next. */
static const double launch_seconds = 2e-3;
/* A sample spans one tick of an energy counter that ticks every 100 ms. */
static const double sample_seconds = 0.08;

struct state {
    struct power_watch watch;
    struct shared_pattern pattern;
    struct resident_loop loop;
    double idle_watts;
};

PROBE_STATE(struct state)

static bool nap(struct trial *trial, struct sample *sample)
{
    struct grid grid = trial_grid(trial, trial->device->sm_count, 1);
    LAUNCH(trial, nap, grid);
    return trial_collect(trial, grid, grid.blocks * grid_rounds(grid), sample);
}

static bool read_level(struct trial *trial, struct sample *sample)
{
    struct state *state = state_of(trial);
    bool read =
        trial_value(trial, "level") == FROM_SHARED
            ? bank_pattern_sample_loads(trial, &state->pattern, trial->device->sm_count, sample)
            : resident_loop_sample(trial, &state->loop, sample);
    /* The untimed round takes energy too. */
    sample->bytes *= 1 + 1.0 / trial->iterations;
    return read;
}

/* Sizes the launches of `load`, and runs them until the power is steady. */
static bool change_to(struct trial *trial, power_load *load)
{
    for (trial->iterations = 1;; trial->iterations *= 2) {
        struct sample sample = {0};
        if (!load(trial, &sample))
            return false;
        if (sample.seconds >= launch_seconds || trial->iterations == MOST_ITERATIONS)
            return power_settle(trial, &state_of(trial)->watch, load);
    }
}

static bool prepare_level(struct trial *trial, struct state *state)
{
    uint64_t from = trial_value(trial, "level");
    if (from == FROM_SHARED)
        return bank_pattern_prepare_strided(trial, &state->pattern, 16, 1);
    enum level level = from == FROM_L2 ? LEVEL_L2 : LEVEL_DRAM;
    state->loop = resident_loop_for(trial, level);
    /* The chip would merge the loads of SMs that drift onto the same lines. */
    state->loop.own_chunks = true;
    return resident_loop_prepare(trial, &state->loop, level_footprint(trial, level));
}

static bool measure_idle(struct trial *trial, struct state *state)
{
    double watts[IDLE_READINGS];
    for (size_t i = 0; i < IDLE_READINGS; i++) {
        struct power_reading idle;
        if (!power_read(trial, &state->watch, nap, sample_seconds, &idle))
            return false;
        watts[i] = idle.watts;
    }
    state->idle_watts = statistics_median(watts, IDLE_READINGS);
    trial_note(trial, "idle_watts", state->idle_watts);
    return true;
}

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    return power_start(trial, &state->watch) && prepare_level(trial, state) &&
           change_to(trial, nap) && measure_idle(trial, state) && change_to(trial, read_level);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct state *state = state_of(trial);
    struct power_reading busy;
    if (!power_read(trial, &state->watch, read_level, sample_seconds, &busy))
        return false;
    trial_note(trial, "busy_watts", busy.watts);
    sample->seconds = busy.seconds;
    sample->bytes = busy.bytes_per_second * busy.seconds;
    sample->joules = (busy.watts - state->idle_watts) * busy.seconds;
    return true;
}

static double joules_per_byte(const struct sample *sample)
{
    return sample->joules / sample->bytes;
}

static const struct sample_metric metric_energy = {{"energy", "J/B", BETTER_LOWER},
                                                   joules_per_byte};

const struct probe energy_read_probe = {
    .name = "energy.read",
    .version = 1,
    .section = SECTION_ENERGY,
    .order = 99010,
    .leads = true,
    .summary = "The energy of reading a byte",
    .method = "Every SM reads pseudo-random data at full speed, in launches of a few milliseconds. "
              "A sample is the board's power from one tick of NVML's energy counter to a later "
              "one, less its power under a kernel that sleeps, over the bytes read in a second. It "
              "draws near full power for seconds, so it runs only by name and in the thorough "
              "preset.",
    .reading = "Each bar holds the byte's whole way into a register, and the add that consumes it. "
               "A card at its power cap lowers its voltage, and then shows less.",
    .figure = FIGURE_BARS,
    .parameters = {{"level", .help = "where the data lies",
                    .choices = CHOICES("shared", "l2", "dram")}},
    .metrics = {&metric_energy, &metric_bandwidth},
    /* Chips of one model differ in voltage, and leakage follows the temperature. */
    .findings =
        {{"energy.shared", "Energy of reading shared memory", .tolerance = TOLERANCE_SAME_CARD(0.1),
          .at = "level=shared"},
         {"energy.l2", "Energy of reading L2", .tolerance = TOLERANCE_SAME_CARD(0.1),
          .at = "level=l2"},
         {"energy.dram", "Energy of reading DRAM",
          "Reading from DRAM costs {}, so reusing data on the chip saves energy as well as time.",
          TOLERANCE_SAME_CARD(0.1), .at = "level=dram"}},
    .capabilities = CAPABILITY_CYCLE_COUNTER | CAPABILITY_CACHE_OPERATORS,
    .draws_full_power = true,
    /* A tick that is seen late lengthens one sample and shortens the next, so the median is much
     * steadier than its interval. */
    .sampling = {.precision = 0.1, .point_seconds = 1.5},
    .prepare = prepare,
    .sample = sample,
};
