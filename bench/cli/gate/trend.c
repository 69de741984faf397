#include "reports/gate/trend/trend.h"
#include "bench/cli/gate/gate.h"
#include "bench/cli/inputs.h"
#include "plots/html/page.h"
#include "plots/html/trend.h"
#include "reports/base/escape.h"

#include <time.h>

/* Ten years of nights on each of five GPUs. */
enum { MOST_FILES = 20000 };

/* A nightly job that was killed may leave a broken file. It does not hold back the verdict. */
static bool add_file(void *context, const struct input *input, struct failure *failure)
{
    (void)failure;
    struct trend *trend = context;
    if (input->result)
        trend_add(trend, input->result);
    else
        text_list_add(&trend->unreadable, trend->pool, "%s", input->error);
    return true;
}

/* The seconds or the whole time of day may be left out. */
static bool read_since(const struct arguments *arguments, struct trend *trend,
                       struct failure *failure)
{
    static const char *const endings[] = {"", ":00", "T00:00:00"};
    const char *text = arguments_value(arguments, "since");
    if (!text)
        return true;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct result dated = {.run.started = pool_printf(trend->pool, "%s%s", text, endings[i])};
        trend->since_s = result_started_s(&dated);
        if (trend->since_s > 0)
            return true;
    }
    return FAIL(failure,
                "--since takes a date such as 2027-01-31 or 2027-01-31T02:00:00Z, and not '%.80s'",
                escape_terminal(trend->pool, text));
}

static int follow(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    struct trend trend = {.pool = pool, .now_s = (double)time(NULL)};
    const char *folder = arguments_value(arguments, "output");
    if (!inputs_within_limit(arguments, MOST_FILES, failure) ||
        !gate_read_selection(arguments, pool, &trend.selection, failure) ||
        !read_since(arguments, &trend, failure) || (folder && !page_check(folder, failure)) ||
        !inputs_visit(arguments, add_file, &trend, failure))
        return EXIT_BAD_INPUT;
    selection_meet_check(&trend.selection, pool, TREND_CHECK_AGE);
    selection_meet_check(&trend.selection, pool, TREND_CHECK_IDENTITY);
    if (trend.gpu_count && !selection_verify(&trend.selection, failure))
        return EXIT_BAD_INPUT;
    if (trend.unreadable.count)
        failure_set(failure, "%s", trend.unreadable.items[0]);
    if (trend.gpu_count == 0)
        return EXIT_BAD_INPUT;
    trend_judge(&trend);
    struct verdict verdict = trend_verdict(&trend, arguments_has(arguments, "all"));
    int code = gate_conclude(arguments, &verdict, pool);
    struct failure drawing = {0};
    if (folder &&
        !trend_page_write(&trend, &verdict, arguments_has(arguments, "identify"), folder, &drawing))
        failure_set(failure, "%s", drawing.message);
    return failure_is_set(failure) ? EXIT_BAD_INPUT : code;
}

const struct command trend_command = {
    .name = "trend",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "find when each finding changed in a GPU's history",
    .options =
        (const struct command_option[]){
            {"output", 'o', "DIR", .help = "also draw the history as index.html in this folder"},
            {"identify", .help = "show the host's name and the GPU's UUID on that page"},
            {"since", .value = "DATE",
             .help =
                 "accept the levels of this date, such as 2027-01-31, and fail only later losses"},
            GATE_FORMAT_OPTION,
            GATE_SELECTION_OPTIONS,
            GATE_HEALTH_OPTIONS,
            {"all", .help = "also list the changes that need no attention"},
            {0},
        },
    .run = follow,
};
