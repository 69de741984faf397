#include "plots/figures/fleet.h"
#include "bench/cli/gate.h"
#include "plots/gnuplot/gnuplot.h"
#include "reports/result/read.h"

/* One bad file among thousands does not hold back the verdict on the rest. */
static void add_file(struct fleet *fleet, const char *path, struct failure *first_unreadable)
{
    struct pool scratch = {0};
    struct failure failure = {0};
    struct result result;
    if (result_load(&scratch, path, &result, &failure)) {
        fleet_add(fleet, &result);
    } else {
        fleet_add_unreadable(fleet, path, failure.message);
        failure_set(first_unreadable, "%s", failure.message);
    }
    pool_free(&scratch);
}

static int survey(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    struct fleet fleet = {.pool = pool};
    const char *folder = arguments_value(arguments, "output");
    if (!gate_read_selection(arguments, pool, &fleet.selection, failure) ||
        (folder && !gnuplot_check(FORMAT_SVG, failure)))
        return EXIT_BAD_INPUT;
    for (size_t i = 0; i < arguments->operand_count; i++)
        add_file(&fleet, arguments->operands[i], failure);
    if (fleet.model_count == 0 || !selection_verify(&fleet.selection, failure))
        return EXIT_BAD_INPUT;
    fleet_judge(&fleet);
    struct verdict verdict = fleet_verdict(&fleet);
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
    .summary = "find the outliers among many GPUs",
    .options =
        (const struct command_option[]){
            {"output", 'o', "DIR", .help = "also plot each model's distributions into this folder"},
            GATE_FORMAT_OPTION,
            GATE_SELECTION_OPTIONS,
            {0},
        },
    .run = survey,
};
