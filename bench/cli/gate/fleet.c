#include "plots/figures/fleet.h"
#include "bench/cli/gate/gate.h"
#include "bench/cli/inputs.h"
#include "plots/gnuplot/gnuplot.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_FILES = 100000, MOST_IN_OPTION = MOST_FILES, DAY_S = 86400 };

/* 0 where the option is not given. */
static bool read_count(const struct arguments *arguments, const char *option, size_t *count,
                       struct failure *failure)
{
    const char *text = arguments_value(arguments, option);
    char *end = NULL;
    long number = text ? strtol(text, &end, 10) : 0;
    *count = (size_t)number;
    return !text || (number >= 1 && number <= MOST_IN_OPTION && !end[strspn(end, " \r")]) ||
           FAIL(failure, "--%s '%s' is not a whole number from 1 to %d", option, text,
                MOST_IN_OPTION);
}

static bool read_options(const struct arguments *arguments, struct fleet *fleet,
                         struct failure *failure)
{
    size_t days;
    if (!read_count(arguments, "expect-gpus", &fleet->expected_gpus, failure) ||
        !read_count(arguments, "expect-hosts", &fleet->expected_hosts, failure) ||
        !read_count(arguments, "max-age", &days, failure) ||
        !gate_read_selection(arguments, fleet->pool, &fleet->selection, failure))
        return false;
    fleet->stale_before_s = days ? fleet->now_s - (double)days * DAY_S : 0;
    for (const char *const *name = fleet_check_names; *name; name++)
        selection_meet_check(&fleet->selection, fleet->pool, *name);
    return true;
}

static int by_path(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

/* The operands by name, so that the order in which they were given changes nothing. */
static struct arguments sorted_operands(struct arguments arguments, struct pool *pool)
{
    const char **paths = pool_alloc(pool, arguments.operand_count, sizeof *paths);
    memcpy(paths, arguments.operands, arguments.operand_count * sizeof *paths);
    qsort(paths, arguments.operand_count, sizeof *paths, by_path);
    arguments.operands = paths;
    return arguments;
}

/* One bad file among thousands does not hold back the verdict on the rest. */
static bool add_file(void *fleet, const struct input *input, struct failure *first_unreadable)
{
    if (input->result) {
        fleet_add(fleet, input->result);
    } else {
        fleet_add_unreadable(fleet, input->path, input->error);
        failure_set(first_unreadable, "%s", input->error);
    }
    return true;
}

static int survey(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    struct fleet fleet = {.pool = pool, .now_s = (double)time(NULL)};
    const char *folder = arguments_value(arguments, "output");
    if (!inputs_within_limit(arguments, MOST_FILES, failure) ||
        !read_options(arguments, &fleet, failure) ||
        (folder && !gnuplot_check(FORMAT_SVG, failure)))
        return EXIT_BAD_INPUT;
    struct arguments sorted = sorted_operands(*arguments, pool);
    inputs_visit(&sorted, add_file, &fleet, failure);
    if (fleet.model_count == 0 || !selection_verify(&fleet.selection, failure))
        return EXIT_BAD_INPUT;

    fleet_judge(&fleet);
    struct verdict verdict = fleet_verdict(&fleet);
    if (arguments_choice(arguments, "format") == VERDICT_MARKDOWN)
        fleet_fit_markdown(&verdict, pool);
    int code = gate_conclude(arguments, &verdict, pool);
    struct failure plotting = {0};
    if (folder && !fleet_plot(&fleet, folder, &plotting))
        failure_set(failure, "%s", plotting.message);
    return failure_is_set(failure) ? EXIT_BAD_INPUT : code;
}

const struct command fleet_command = {
    .name = "fleet",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "find the hosts to drain among many GPUs",
    .options =
        (const struct command_option[]){
            {"output", 'o', "DIR", .help = "also plot each model's distributions into this folder"},
            {"expect-gpus", .value = "N", .help = "fail a host that has fewer GPUs than this"},
            {"expect-hosts", .value = "N", .help = "fail if fewer hosts than this have a result"},
            {"max-age", .value = "DAYS", .help = "warn of a result that is older than this"},
            GATE_FORMAT_OPTION,
            GATE_SELECTION_OPTIONS,
            GATE_HEALTH_OPTIONS,
            {0},
        },
    .run = survey,
};
