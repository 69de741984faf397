#include "harness/measure/stopping.h"

#include <math.h>

static const double default_precision = 0.005;
static const double default_point_seconds = 0.01;

enum sampling_state stopping_state(struct estimate so_far, double seconds_spent,
                                   struct sampling sampling, enum preset preset)
{
    size_t effort = preset == PRESET_THOROUGH ? 3 : 1;
    double precision = sampling.precision > 0 ? sampling.precision : default_precision;
    double seconds = sampling.point_seconds > 0 ? sampling.point_seconds : default_point_seconds;
    if (so_far.samples < effort * STATISTICS_MIN_SAMPLES)
        return SAMPLING_GO_ON;
    if ((so_far.high - so_far.low) / 2 <= precision * fabs(so_far.value))
        return SAMPLING_PRECISE;
    bool spent =
        seconds_spent >= (double)effort * seconds || so_far.samples >= STOPPING_MAX_SAMPLES;
    return spent ? SAMPLING_NOISY : SAMPLING_GO_ON;
}
