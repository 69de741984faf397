#include "bench/cli/present/drawn_inputs.h"

#include "bench/cli/inputs.h"
#include "harness/probe/values.h"
#include "plots/html/report.h"
#include "reports/base/escape.h"
#include "reports/result/anonymous.h"
#include "reports/result/device_words.h"
#include "reports/result/identity.h"

#include <stdlib.h>
#include <string.h>

struct result *drawn_inputs_load(const struct arguments *arguments, struct pool *pool,
                                 struct failure *failure)
{
    struct text_list names;
    if (!inputs_within_limit(arguments, CHART_MAX_RUNS, failure) ||
        !inputs_read_names(arguments, &names, pool, failure))
        return NULL;
    struct result *results = inputs_load(arguments, pool, failure);
    for (size_t i = 1; results && i < arguments->operand_count; i++)
        if (identity_same_card(results, &results[i]))
            json_object_set_new(results[i].device, REPORT_SAME_CARD_FACT, json_true());
    if (results)
        device_unify_names(results, arguments->operand_count, pool);
    bool label_left_out = false;
    for (size_t i = 0; results && i < arguments->operand_count; i++) {
        if (results[i].run.shared_gpu)
            fprintf(stderr,
                    "memstrata: warning: %s: another process shared the %s, so its values may "
                    "be too slow\n",
                    escape_terminal(pool, results[i].path), device_words(&results[i], 1).noun);
        if (!arguments_has(arguments, "identify"))
            label_left_out |= result_anonymize(&results[i], pool);
        if (names.count)
            results[i].run.label = names.items[i];
    }
    if (label_left_out && !names.count)
        fputs("memstrata: " LABEL_LEFT_OUT_NOTE "\n", stderr);
    return results;
}

static const double LEAST_VALUE = 1e-6, MOST_VALUE = 1e9;

/* A number, or a fraction such as 1/12; NaN for anything else. */
static double number_in(const char *text)
{
    char *end;
    double value = strtod(text, &end);
    if (end == text)
        return NAN;
    end += strspn(end, " ");
    if (*end == '/')
        value /= strtod(end + 1, &end);
    return end[strspn(end, " ")] ? NAN : value;
}

/* Cuts off what follows the last comma, and returns it; NULL if there is no comma. */
static const char *cut_field(char *text)
{
    char *comma = strrchr(text, ',');
    if (!comma)
        return NULL;
    *comma = '\0';
    return comma + 1;
}

static bool read_value(const char *text, const char *what, double *value, struct failure *failure)
{
    *value = number_in(text);
    return (*value >= LEAST_VALUE && *value <= MOST_VALUE) ||
           FAIL(failure, "%s must be a number from %g to %g, with no unit, and not '%.40s'", what,
                LEAST_VALUE, MOST_VALUE, text);
}

/* The numbers are the last two fields, so that a name such as gemm<64,64> may have commas. */
static bool read_point(char *text, struct roofline_point *point, struct failure *failure)
{
    const char *gflops = cut_field(text);
    const char *intensity = cut_field(text);
    if (!gflops || !intensity)
        return FAIL(failure, "write NAME,FLOP_PER_BYTE,GFLOPS, such as saxpy,0.17,520");
    const char *comma = strrchr(text, ',');
    if (comma && !isnan(number_in(comma + 1)))
        return FAIL(failure, "it has more than two numbers: write decimals with a point, and no "
                             "comma between thousands");
    point->name = values_trim(text);
    if (!*point->name)
        return FAIL(failure, "the name is empty");
    return read_value(intensity, "FLOP_PER_BYTE", &point->flop_per_byte, failure) &&
           read_value(gflops, "GFLOPS", &point->gflops, failure);
}

bool drawn_points_read(const struct arguments *arguments, struct roofline_points *points,
                       struct pool *pool, struct failure *failure)
{
    *points = (struct roofline_points){0};
    for (const char *text; (text = arguments_nth(arguments, "point", points->count));) {
        if (points->count == ROOFLINE_MAX_POINTS)
            return FAIL(failure, "a roofline takes at most %d of --point", ROOFLINE_MAX_POINTS);
        text = escape_terminal(pool, text);
        if (!read_point(pool_printf(pool, "%s", text),
                        POOL_APPEND(pool, points->items, points->count), failure)) {
            failure_prefix(failure, pool_printf(pool, "--point '%.80s'", text));
            return false;
        }
    }
    return true;
}
