#include "harness/measure/clock_watch.h"

#include "reports/result/write.h"

#include <math.h>

/* A card ramps up in steps, and can rest on one for over 150 ms. Below its peak, its clock counts
 * as up once it has not risen for 300 ms, even if it still wanders, as under a power cap. */
enum { WATCHES_WITHOUT_A_RISE = 60, MOST_RAMP_WATCHES = 200 };
/* Two readings of one clock differ by less, and the smallest step of a clock is more. */
static const double clock_precision = 0.002;

static double clock_hz_of(struct watch watch)
{
    return watch.ns ? 1e9 * (double)watch.cycles / (double)watch.ns : 0;
}

static void add_to_total(struct clock_log *log, struct watch watch)
{
    log->total.ns += watch.ns;
    log->total.gaps += watch.gaps;
    log->total.gap_ns += watch.gap_ns;
}

static void add_watch(struct clock_log *log, struct watch watch, struct pool *pool)
{
    add_to_total(log, watch);
    if (watch.ns)
        *POOL_APPEND(pool, log->clocks_hz, log->clock_count) = clock_hz_of(watch);
}

bool clock_ramp_up(struct clock_log *log, struct gpu *gpu, struct device *device, struct pool *pool,
                   struct failure *failure)
{
    if (!gpu->backend->watch)
        return true;
    struct watch previous = {0};
    struct watch latest = {0};
    double highest_hz = 0;
    for (int i = 0, last_rise = 0; i < MOST_RAMP_WATCHES; i++) {
        previous = latest;
        if (!gpu->backend->watch(gpu, CLOCK_WATCH_SECONDS, &latest, failure))
            return false;
        double hz = clock_hz_of(latest);
        if (hz > highest_hz * (1 + clock_precision)) {
            highest_hz = hz;
            last_rise = i;
        }
        /* Many cards boost beyond the peak that the driver reports, so it must be steady too. */
        bool at_peak = device->sm_clock_peak_hz > 0 &&
                       hz >= device->sm_clock_peak_hz * (1 - clock_precision) &&
                       fabs(hz - clock_hz_of(previous)) < clock_precision * hz;
        if (at_peak || i - last_rise >= WATCHES_WITHOUT_A_RISE)
            break;
    }
    /* Gaps in earlier watches are left out, since a change of clocks may pause the GPU. */
    add_to_total(log, previous);
    add_watch(log, latest, pool);
    device->sm_clock_hz = latest.ns ? clock_hz_of(latest) : highest_hz;
    return true;
}

void clock_watch(struct clock_log *log, struct gpu *gpu, double seconds, struct pool *pool)
{
    struct watch watch;
    if (gpu->backend->watch && gpu->backend->watch(gpu, seconds, &watch, &(struct failure){0}))
        add_watch(log, watch, pool);
}

double clock_lost_share(const struct clock_log *log)
{
    uint64_t watched_ns = log->total.ns + log->total.gap_ns;
    return watched_ns ? (double)log->total.gap_ns / (double)watched_ns : 0;
}

static void add_clock(json_t *facts, const char *name, double hz)
{
    json_object_set_new(facts, name, number_to_json(1e5 * round(hz / 1e5)));
}

void clock_add_facts(const struct clock_log *log, json_t *facts)
{
    if (log->clock_count == 0)
        return;
    double low_hz = INFINITY;
    double high_hz = 0;
    for (size_t i = 0; i < log->clock_count; i++) {
        low_hz = fmin(low_hz, log->clocks_hz[i]);
        high_hz = fmax(high_hz, log->clocks_hz[i]);
    }
    add_clock(facts, "sm_clock_hz", statistics_median(log->clocks_hz, log->clock_count));
    add_clock(facts, "sm_clock_low_hz", low_hz);
    add_clock(facts, "sm_clock_high_hz", high_hz);
    json_object_set_new(facts, "time_slices_lost", json_integer((json_int_t)log->total.gaps));
    json_object_set_new(facts, "time_lost_share", number_to_json(clock_lost_share(log)));
}
