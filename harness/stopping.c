#include "harness/stopping.h"

#include <math.h>

static const double default_precision = 0.005;
static const double default_point_seconds = 0.01;

enum verdict stopping_verdict(struct estimate so_far, double seconds_spent, struct pace pace,
                              enum preset preset)
{
    size_t effort = preset == PRESET_THOROUGH ? 3 : 1;
    double precision = pace.precision > 0 ? pace.precision : default_precision;
    double seconds = pace.point_seconds > 0 ? pace.point_seconds : default_point_seconds;
    if (so_far.samples < effort * STATISTICS_MIN_SAMPLES)
        return VERDICT_GO_ON;
    if ((so_far.high - so_far.low) / 2 <= precision * fabs(so_far.value))
        return VERDICT_PRECISE;
    bool spent =
        seconds_spent >= (double)effort * seconds || so_far.samples >= STOPPING_MAX_SAMPLES;
    return spent ? VERDICT_NOISY : VERDICT_GO_ON;
}
