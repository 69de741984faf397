#include "bench/cli/layout/measure.h"
#include "bench/cli/layout/question.h"
#include "plots/figures/lanes.h"
#include "reports/base/escape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PRINT_TEXT, PRINT_JSON };

static bool read_max_conflict(const struct arguments *arguments, double *limit,
                              struct failure *failure)
{
    const char *text = arguments_value(arguments, "max-conflict");
    if (!text)
        return true;
    char *rest;
    *limit = strtod(text, &rest);
    return (*limit >= 1 && isfinite(*limit) && (!*rest || strcmp(rest, "x") == 0)) ||
           FAIL(failure,
                "--max-conflict takes a factor over the ideal, such as 2 or 1.5, not '%.40s'; "
                "1 allows no conflict",
                text);
}

static bool passes_gate(const struct layout_answer *answer, double max_conflict, struct pool *pool)
{
    const struct judged_access *worst = answer_worst(answer, LAYOUT_GIVEN);
    if (worst->conflict <= max_conflict)
        return true;
    fflush(stdout);
    fprintf(
        stderr, "memstrata: %s %s fails --max-conflict %g: %s\n", worst->access->instruction.name,
        escape_terminal(pool, worst->access->text), max_conflict,
        worst->broken_vector ? worst->broken_vector
                             : pool_printf(pool, "it takes %.3g times the ideal %s",
                                           worst->conflict, answer->global ? "sectors" : "cycles"));
    return false;
}

static bool check_options(const struct arguments *arguments, struct failure *failure)
{
    const char *figure_path = arguments_value(arguments, "output");
    if (arguments_has(arguments, "device") && !arguments_has(arguments, "measure"))
        return FAIL(failure, "--device chooses the GPU for --measure; the model needs none");
    return !figure_path || lanes_figure_check(figure_path, failure);
}

/* The model's answer is printed even if the measurement fails. */
static int layout(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    double max_conflict = INFINITY;
    struct layout_answer answer;
    if (!read_max_conflict(arguments, &max_conflict, failure) ||
        !layout_question_answer(arguments, pool, &answer, failure) ||
        !check_options(arguments, failure))
        return EXIT_BAD_INPUT;
    const char *figure_path = arguments_value(arguments, "output");
    if (figure_path && !lanes_figure_write(&answer, figure_path, pool, failure))
        return EXIT_BAD_INPUT;
    int code = EXIT_DONE;
    if (arguments_has(arguments, "measure"))
        code = layout_measure(&answer, arguments_value(arguments, "device"), pool, failure);
    if (code != EXIT_DONE && code != EXIT_NOT_MEASURED)
        return code;
    if (arguments_choice(arguments, "format") == PRINT_JSON)
        answer_print_json(stdout, &answer, pool);
    else
        answer_print_text(stdout, &answer, pool);
    return passes_gate(&answer, max_conflict, pool) ? code : EXIT_GATE_FAILED;
}

const struct command layout_command = {
    .name = "layout",
    .operands = "INSTRUCTION INDEX...",
    .min_operands = 2,
    .max_operands = ANY_NUMBER,
    .summary = "find the bank conflicts of accesses such as ld4 'lane*32', and a tile's fix",
    .options =
        (const struct command_option[]){
            {"block", .value = "X[,Y[,Z]]",
             .help = "judge every warp of a block of this shape (default: the first warp)"},
            {"set", .value = "NAME=VALUES",
             .help = "a constant, a loop or a definition, such as BK=64, k=0..48:16 or "
                     "tid=threadIdx.x; repeatable"},
            {"tile", .value = "ROWSxCOLUMNS",
             .help =
                 "search this tile's paddings and swizzles; each INDEX is then 'ROW, COLUMN' in "
                 "elements"},
            {"element", .value = "TYPE|BYTES",
             .help = "what indices count, such as half or 2 (default without a tile: the access's "
                     "width)"},
            {"offset", .value = "LAYOUT",
             .help = "the tile's present layout, such as 'row*72 + col' or CuTe's (default: no "
                     "padding)"},
            {"global", .help = "count sectors and lines of global memory, not banks"},
            {"measure", .help = "also time each access on the GPU"},
            {"device", 'd', "N|UUID", .help = "the GPU for --measure (default: 0)"},
            {"output", 'o', "FILE",
             .help = "draw the worst access's lanes against banks, as .svg, .png or .pdf"},
            {"max-conflict", .value = "N",
             .help = "exit 1 if an access takes more than N times its ideal; 1 allows no conflict"},
            {"format", .choices = (const char *const[]){"text", "json", NULL},
             .help = "how to print the answer"},
            {0},
        },
    .run = layout,
};
