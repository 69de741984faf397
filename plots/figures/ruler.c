#include "plots/figures/ruler.h"

#include "plots/figures/lettering.h"
#include "reports/base/units.h"

#include <math.h>
#include <string.h>

struct span span_empty(void)
{
    return (struct span){INFINITY, -INFINITY};
}

void span_add(struct span *span, double value)
{
    *span = (struct span){fmin(span->least, value), fmax(span->most, value)};
}

double ruler_fraction(const struct ruler *ruler, double value)
{
    struct span range = ruler->range;
    return ruler->log ? log(value / range.least) / log(range.most / range.least)
                      : (value - range.least) / (range.most - range.least);
}

double ruler_label_width(const struct ruler *ruler)
{
    double widest = 0;
    for (size_t i = 0; i < ruler->tic_count; i++)
        widest = fmax(widest, lettering_width(text_or(ruler->tics[i].label, "")));
    return widest;
}

static void add_tic(struct ruler *ruler, double at, const char *label, struct pool *pool)
{
    double fraction = ruler_fraction(ruler, at);
    if (fraction > -1e-9 && fraction < 1 + 1e-9)
        *POOL_APPEND(pool, ruler->tics, ruler->tic_count) = (struct tic){at, label};
}

static size_t label_count(const struct ruler *ruler)
{
    size_t count = 0;
    for (size_t i = 0; i < ruler->tic_count; i++)
        count += ruler->tics[i].label != NULL;
    return count;
}

/* Takes away each label that would crowd the one before, and says whether there was any. */
static bool thin_labels(struct ruler *ruler, const struct ruler_request *request)
{
    double taken = -INFINITY;
    bool thinned = false;
    for (struct tic *tic = ruler->tics; tic < ruler->tics + ruler->tic_count; tic++) {
        if (!tic->label)
            continue;
        double centre = ruler_fraction(ruler, tic->at) * request->length;
        double half = request->upright ? 0.8 : fmax(lettering_width(tic->label) / 2 + 0.4, 1.0);
        if (centre - half < taken) {
            tic->label = NULL;
            thinned = true;
        } else {
            taken = centre + half;
        }
    }
    return thinned;
}

/* The `index`th step, from a tenth of the range up: 1, 2, 5, 10 or, for sizes, 1, 2, 4, 8. */
static double linear_step(double extent, bool binary, int index)
{
    static const double mantissas[] = {1, 2, 5};
    if (binary)
        return exp2(floor(log2(extent / 10)) + index);
    int decades = index / 3;
    return pow(10, floor(log10(extent / 10)) + decades) * mantissas[index % 3];
}

static struct ruler linear_ruler(const struct ruler_request *request, int coarseness,
                                 struct pool *pool)
{
    struct span values = request->values;
    struct multiple multiple =
        units_multiple(fmax(fabs(values.least), fabs(values.most)), request->unit);
    double extent = values.most - values.least;
    double step = multiple.size *
                  linear_step(extent / multiple.size, strcmp(request->unit, "B") == 0, coarseness);
    struct ruler ruler = {.divisor = multiple.size,
                          .title = lettering_title(pool, request->name, multiple.symbol),
                          .range = {values.least - extent / 50, values.most + extent / 50}};
    if (request->upright)
        ruler.range =
            (struct span){step * floor(values.least / step),
                          fmin(step * ceil(ruler.range.most / step), values.most + extent / 10)};
    int count = (int)((ruler.range.most - ruler.range.least) / step) + 2;
    bool whole = !request->upright && extent / multiple.size >= 2;
    for (int i = 0; i < count; i++) {
        double at = step * (floor(ruler.range.least / step) + i);
        double shown = at / multiple.size;
        if (!whole || fabs(shown - round(shown)) < 1e-6)
            add_tic(&ruler, at, pool_printf(pool, "%.9g", shown + 0.0), pool);
    }
    return ruler;
}

static const char *log_label(double at, const struct ruler_request *request, double divisor,
                             struct pool *pool)
{
    /* Large counts read like sizes, 32 Ki and 1 Mi, since their tics are powers of two. */
    if (divisor == 1 && at >= 1024 && request->values.most >= 0x1p17 && log2(at) == floor(log2(at)))
        return text_replace(pool, lettering_quantity(pool, at, "B"), "B", "");
    return divisor > 0 ? pool_printf(pool, "%.9g", at / divisor)
                       : lettering_quantity(pool, at, request->unit);
}

static struct ruler log_ruler(const struct ruler_request *request, int coarseness,
                              struct pool *pool)
{
    /* With every fifth power of two, sizes read 1 KiB, 32 KiB, 1 MiB. */
    static const int strides[] = {1, 1, 2, 5, 10, 20, 50, 100, 200, 1000};
    struct span values = request->values;
    bool bytes = strcmp(request->unit, "B") == 0;
    bool timed = strcmp(request->unit, "s") == 0;
    bool binary = bytes || (!timed && (request->upright ? values.most <= 64.5 && values.least > 0.9
                                                        : !units_has_multiples(request->unit)));
    /* Sizes and times carry their unit on each tic. */
    struct multiple multiple =
        bytes || timed ? (struct multiple){"", 0} : units_multiple(values.most, request->unit);
    double margin = pow(values.most / values.least, request->upright ? 0.06 : 0.02);
    struct ruler ruler = {.log = true,
                          .divisor = multiple.size > 0 ? multiple.size
                                     : timed           ? 1e-6
                                                       : 1,
                          .title = lettering_title(pool, request->name, multiple.symbol),
                          .range = {values.least / margin, values.most * margin}};
    double base = binary ? 2 : 10;
    for (int power = (int)floor(log(ruler.range.least) / log(base));
         pow(base, power) <= ruler.range.most * 1.001; power++)
        for (int times = 1; times < base; times++) {
            double at = times * pow(base, power);
            bool labelled = times == 1 ? power % strides[coarseness] == 0
                                       : coarseness == 0 && (times == 2 || times == 5);
            if (labelled || times == 1 || coarseness < 2)
                add_tic(&ruler, at, labelled ? log_label(at, request, multiple.size, pool) : NULL,
                        pool);
        }
    return ruler;
}

struct ruler ruler_make(struct ruler_request request, struct pool *pool)
{
    struct span *values = &request.values;
    if (values->least > values->most)
        *values = (struct span){0, 1};
    request.log &= values->least > 1e-100 && values->most >= 2 * values->least;
    double size = fmax(fabs(values->least), fabs(values->most));
    if (size < 1e-100)
        *values = (struct span){0, 1};
    else if (values->most - values->least < size / 1000)
        *values = (struct span){values->least - size / 100, values->most + size / 100};

    if (request.log) {
        struct ruler finest = log_ruler(&request, 0, pool);
        request.log = label_count(&finest) >= 2;
    }
    struct ruler ruler = {0};
    for (int coarseness = 0; coarseness < 10; coarseness++) {
        struct ruler coarser = (request.log ? log_ruler : linear_ruler)(&request, coarseness, pool);
        if (coarseness > 0 && label_count(&coarser) < 2)
            break;
        ruler = coarser;
        if (!thin_labels(&ruler, &request) && label_count(&ruler) <= (request.upright ? 8 : 12))
            break;
    }
    return ruler;
}

struct ruler ruler_of_slots(const struct chart *chart, size_t first, size_t count, double length,
                            struct pool *pool)
{
    const struct axis *axis = &chart->probe->x;
    const char *symbol =
        units_has_multiples(axis->unit) ? "" : units_multiple(1, axis->unit).symbol;
    struct ruler ruler = {.divisor = 1,
                          .title = lettering_title(pool, axis_title(axis), symbol),
                          .range = {(double)first - 0.5, (double)(first + count) - 0.5}};
    double widest = 0;
    for (size_t i = 0; i < chart->slot_count; i++)
        widest = fmax(widest, fmin(lettering_width(chart->slots[i].label), 10));
    size_t stride = 1;
    while ((double)stride * length / (double)count < widest + (stride > 1 ? 0.8 : 0.1))
        stride *= 2;
    for (size_t i = first; i < first + count && i < chart->slot_count; i += stride)
        add_tic(&ruler, (double)i, lettering_fit(pool, chart->slots[i].label, 10), pool);
    return ruler;
}

void ruler_write(const struct ruler *ruler, const char *axis, struct script *script)
{
    if (ruler->log)
        fprintf(script->out, "set logscale %s\n", axis);
    fprintf(script->out, "set %srange [%.9g:%.9g]\nset %stics (", axis,
            ruler->range.least / ruler->divisor, ruler->range.most / ruler->divisor, axis);
    for (size_t i = 0; i < ruler->tic_count; i++) {
        const struct tic *tic = &ruler->tics[i];
        fprintf(script->out, "%s%s %.12g%s",
                i == 0  ? ""
                : i % 4 ? ", "
                        : ", \\\n    ",
                script_quote(script, tic->label), tic->at / ruler->divisor, tic->label ? "" : " 1");
    }
    fputs(")\n", script->out);
}
