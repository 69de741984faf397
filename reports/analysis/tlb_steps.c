#include "reports/analysis/tlb_steps.h"

#include "reports/base/units.h"

#include <math.h>

/* A sweep that starts above this may have passed the first TLB's reach already. */
static const double max_first_span = 8 << 20;
/* Points differ by up to this share of the latency even where the curve happens never to fall. */
static const double least_noise = 0.003;
/* More noise than this could hide a low step, and the next would then pass for the first. */
static const double most_noise = 0.02;
/* In multiples of the noise: a point this high has risen, a step this high is believed if several
 * points show it, and one this high needs no more than one. */
static const double risen = 2;
static const double believed = 4;
static const double unmistakable = 12;
/* A step is fitted up to this many times its first risen span, by when it is nearly complete. */
static const double fitted_width = 8;
/* A point may differ from the fitted step by this share of the miss latency, besides the noise. */
static const double max_misfit = 0.2;
/* A fitted reach within this factor of a measured span is taken to be that span. */
static const double snap_width = 1.25;
/* A reach is given only if the points rule out any that differs from it by this factor. */
static const double max_doubt = 1.75;
/* The cost of a miss is told only from a sweep that goes this far past the reach. */
static const double min_cost_width = 1.5;

struct model {
    double reach, miss;
};

static double added_by(struct model model, double span)
{
    return model.miss * fmax(0, 1 - model.reach / span);
}

/* A rise in the curve: the points from `first` up to `end` lie above the `base` of those before. */
struct rise {
    size_t first, end;
    double base, noise;
};

/* The curve should never fall, so its largest fall measures the noise. Points from `end` on count
 * only until they have climbed a high step, whose misses bring noise of their own. */
static double noise_of(struct curve curve, size_t end)
{
    double noise = least_noise * curve.y[0];
    double highest = 0;
    for (size_t i = 0; i < curve.count && (i < end || curve.y[i] < 1.25 * curve.y[0]); i++) {
        highest = fmax(highest, curve.y[i]);
        noise = fmax(noise, highest - curve.y[i]);
    }
    return noise;
}

/* The first point, after at least three flat ones, from which the curve stays risen. `first` is 0
 * for none. */
static struct rise find_rise(struct curve curve)
{
    double sum = curve.y[0];
    for (size_t first = 1; first < curve.count; sum += curve.y[first++]) {
        struct rise rise = {first, first, sum / (double)first, 0};
        if (first < 3 || curve.y[first] <= rise.base + risen * least_noise * curve.y[0])
            continue;
        while (rise.end < curve.count && curve.x[rise.end] <= fitted_width * curve.x[first])
            rise.end++;
        rise.noise = noise_of(curve, rise.end);
        if (curve_min(curve_slice(curve, first, curve.count)) > rise.base + risen * rise.noise) {
            /* The SM clock wanders, so only the last flat points give the height to rise from. */
            rise.base = curve_median(curve_slice(curve, first - 3, first)).value;
            return rise;
        }
    }
    return (struct rise){0};
}

/* Whether the points before the rise are steady and level enough to hold no lower step. */
static bool is_flat_before(struct curve curve, struct rise rise)
{
    size_t quarter = (rise.first + 3) / 4;
    double climb = curve_median(curve_slice(curve, rise.first - quarter, rise.first)).value -
                   curve_median(curve_slice(curve, 0, quarter)).value;
    return rise.noise <= most_noise * rise.base && climb <= fmax(rise.noise, 0.01 * rise.base);
}

/* The step with this reach that fits the points best, and the sum of its squared errors. */
struct fit {
    struct model model;
    double errors;
};

static struct fit fit_at(struct curve curve, struct rise rise, double reach)
{
    double products = 0;
    double shares = 0;
    double heights = 0;
    for (size_t i = 0; i < rise.end; i++) {
        double share = added_by((struct model){reach, 1}, curve.x[i]);
        double height = curve.y[i] - rise.base;
        products += share * height;
        shares += share * share;
        heights += height * height;
    }
    return (struct fit){{reach, products / shares}, heights - products * products / shares};
}

/* Reaches are tried in small steps, down from the first risen point. */
enum { TRIES_PER_DOUBLING = 16, TRIES = 8 * TRIES_PER_DOUBLING };

static struct fit fit_number(struct curve curve, struct rise rise, int try)
{
    return fit_at(curve, rise, curve.x[rise.first] * exp2(-(try + 1.0) / TRIES_PER_DOUBLING));
}

static double snapped_to_a_span(struct curve curve, size_t end, double reach)
{
    double nearest = curve.x[0];
    for (size_t i = 1; i < end; i++)
        if (fabs(log(curve.x[i] / reach)) < fabs(log(nearest / reach)))
            nearest = curve.x[i];
    return fabs(log(nearest / reach)) <= log(snap_width) ? nearest : round(reach);
}

static struct fit best_fit(struct curve curve, struct rise rise)
{
    struct fit best = fit_number(curve, rise, 0);
    for (int try = 1; try < TRIES; try++) {
        struct fit fit = fit_number(curve, rise, try);
        best = fit.errors < best.errors ? fit : best;
    }
    return best;
}

/* Whether a reach far from the model's fits the points as well, given their noise. */
static bool is_vague(struct curve curve, struct rise rise, struct model model)
{
    /* Among few points the largest fall can be small by luck, so their scatter counts too. */
    double errors = best_fit(curve, rise).errors;
    double noise = fmax(rise.noise, 4 * sqrt(fmax(errors, 0) / (double)(rise.end - 3)));
    double tolerated = errors + noise * noise;
    for (int try = 0; try < TRIES; try++) {
        struct fit fit = fit_number(curve, rise, try);
        if (fit.errors <= tolerated && fabs(log(fit.model.reach / model.reach)) > log(max_doubt))
            return true;
    }
    return false;
}

static struct model fit_model(struct curve curve, struct rise rise)
{
    double reach = snapped_to_a_span(curve, rise.end - 1, best_fit(curve, rise).model.reach);
    return fit_at(curve, rise, reach).model;
}

static bool follows_model(struct curve curve, struct rise rise, struct model model)
{
    for (size_t i = 0; i < rise.end; i++) {
        double added = added_by(model, curve.x[i]);
        double allowed = rise.noise + (i < rise.first ? rise.noise : max_misfit * model.miss);
        if (!(fabs(curve.y[i] - rise.base - added) <= allowed))
            return false;
    }
    return true;
}

static struct inference reach_of(struct curve curve, struct model model)
{
    size_t after = 1;
    while (after + 1 < curve.count && curve.x[after] <= model.reach)
        after++;
    return (struct inference){
        .estimate = {model.reach, curve.x[after - 1], curve.x[after], curve.count}};
}

static struct inference miss_latency_of(struct curve curve, struct rise rise, struct model model)
{
    if (curve.x[rise.end - 1] < min_cost_width * model.reach)
        return inference_none("the sweep ends too soon after the step to tell the cost of a miss");
    struct estimate miss = estimate_exact(model.miss, rise.end - rise.first);
    double most_added = 0;
    for (size_t i = rise.first; i < rise.end; i++) {
        double added = curve.y[i] - rise.base;
        most_added = fmax(most_added, added);
        if (curve.x[i] > model.reach)
            miss.high = fmax(miss.high, added / (1 - model.reach / curve.x[i]));
    }
    miss.low = fmin(miss.low, most_added);
    return (struct inference){.estimate = miss};
}

static struct tlb_step no_step(const char *reason)
{
    return (struct tlb_step){inference_none(reason), inference_none(reason)};
}

static struct tlb_step noisy_step(const char *reason)
{
    struct tlb_step step = no_step(reason);
    step.noisy = true;
    return step;
}

/* A rise of another shape still shows the reach if it begins with a jump, but not a miss's cost. */
static struct tlb_step step_of_another_shape(struct curve curve, struct rise rise)
{
    struct tlb_step step =
        noisy_step("the curve's rise does not have the shape of random TLB misses");
    double last_flat = curve.x[rise.first - 1];
    if (curve.y[rise.first] - rise.base >= unmistakable * rise.noise &&
        curve.x[rise.first] <= 2 * last_flat)
        return (struct tlb_step){reach_of(curve, (struct model){.reach = last_flat}),
                                 step.miss_latency};
    return step;
}

/* What the model leaves over within its own points is misfit, and no further step. */
static struct curve without_step(struct curve curve, struct rise rise, struct model model,
                                 struct pool *pool)
{
    double *y = pool_alloc(pool, curve.count, sizeof *y);
    for (size_t i = 0; i < curve.count; i++)
        y[i] = i < rise.end ? rise.base : curve.y[i] - added_by(model, curve.x[i]);
    return (struct curve){curve.x, y, curve.count};
}

/* Finds the first step of `curve`. If it follows the model, it is taken out of `curve`. */
static struct tlb_step take_step(struct curve *curve, struct pool *pool)
{
    struct rise rise = find_rise(*curve);
    if (rise.first == 0 && noise_of(*curve, curve->count) > 2 * least_noise * curve->y[0])
        return noisy_step("the curve is too noisy to show a step");
    if (rise.first == 0)
        return no_step(pool_printf(pool, "no step up to %s",
                                   units_format(curve->x[curve->count - 1], "B").text));
    if (!is_flat_before(*curve, rise))
        return noisy_step("the curve is too noisy to tell which step is the first");
    /* The next TLB's step may begin within the fitted points. */
    struct model model = fit_model(*curve, rise);
    while (!follows_model(*curve, rise, model) &&
           curve->x[rise.end - 1] > fitted_width / 2 * curve->x[rise.first]) {
        rise.end--;
        model = fit_model(*curve, rise);
    }
    /* With few points, only a much greater height tells a step from a fluke. */
    double least_height = (rise.end - rise.first < 3 ? unmistakable : believed) * rise.noise;
    if (curve->y[rise.end - 1] - rise.base < least_height)
        return noisy_step("the curve's rise is too slight to tell from its noise");
    if (!follows_model(*curve, rise, model))
        return step_of_another_shape(*curve, rise);
    if (is_vague(*curve, rise, model))
        return noisy_step("the points are too noisy, or lie too far apart, to place the step");
    struct tlb_step step = {reach_of(*curve, model), miss_latency_of(*curve, rise, model)};
    step.noisy = rise.noise > 1.5 * least_noise * rise.base;
    *curve = without_step(*curve, rise, model, pool);
    return step;
}

struct tlb_steps tlb_steps_find(struct curve curve, struct pool *pool)
{
    const char *reason = NULL;
    if (curve.count == 0 || curve.x[0] <= 0 || curve_min(curve) <= 0)
        reason = "the curve has no usable points";
    else if (curve.x[0] > max_first_span)
        reason = "the sweep starts too high to tell which step is the first";
    struct tlb_steps steps;
    for (size_t level = 0; level < TLB_LEVELS; level++) {
        steps.levels[level] = reason ? no_step(reason) : take_step(&curve, pool);
        /* A step whose height is unknown hides any that follows it. */
        reason = steps.levels[level].miss_latency.reason;
    }
    return steps;
}
