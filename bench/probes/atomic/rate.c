#include "bench/probes/probes.h"
#include "bench/workloads/atomic/typed_atomics.h"

PROBE_STATE(struct typed_atomics)

static bool prepare(struct trial *trial)
{
    return typed_atomics_prepare(trial, state_of(trial), trial->device->block_threads,
                                 (enum atomic_result)trial_value(trial, "result"));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return typed_atomics_sample(trial, state_of(trial), sample);
}

static bool verify(struct trial *trial)
{
    return typed_atomics_verify(trial, state_of(trial));
}

const struct probe atomic_rate_probe = {
    .name = "atomic.rate",
    .version = 1,
    .section = SECTION_SYNC,
    .order = 8012,
    .summary = "The rate of each kind of atomic",
    .method = "Every thread of a full block on each SM runs atomics on words of its own, next to "
              "those of its warp. In global memory it goes round several, within a sixth of L2. "
              "Each thread's atomic is one operation, and every compare-and-swap succeeds.",
    .reading = "A short bar in shared memory is an add that the compiler builds from a "
               "compare-and-swap loop. A global add whose result is unused need not wait for L2.",
    .figure = FIGURE_BARS,
    .parameters = {ATOMIC_OP_PARAMETER(.quick = "add_float"),
                   ATOMIC_SPACE_PARAMETER(),
                   {"result", .help = "whether the thread reads the former value",
                    .choices = CHOICES("unused", "used")}},
    .metrics = {&metric_rate},
    .clock = PACED_BY_CHIP,
    .findings = {{"shared.float_atomic_rate", "Shared float adds, uncontended",
                  .tolerance = TOLERANCE_LOOSE, .at = "atomic=add_float space=shared result=unused",
                  .clock = PACED_BY_SM},
                 {"global.float_atomic_rate", "Global float adds, uncontended",
                  .tolerance = TOLERANCE_SAME_CARD(0.1),
                  .at = "atomic=add_float space=global result=unused"},
                 {"global.fetching_atomic_rate", "Global float adds whose result is used",
                  .tolerance = TOLERANCE_SAME_CARD(0.1),
                  .at = "atomic=add_float space=global result=used"}},
    .capabilities = CAPABILITY_DOUBLES,
    .sampling = {.sample_seconds = 30e-6, .precision = 0.03, .point_seconds = 1e-3},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
