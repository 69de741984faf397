#include "bench/cli/gate/gate.h"

#include "reports/base/output.h"
#include "reports/gate/health/health.h"
#include "reports/gate/reference.h"
#include "reports/result/read.h"

#include <string.h>

static bool read_references(const struct arguments *arguments, struct pool *pool,
                            struct selection *selection, struct failure *failure)
{
    const char *path;
    for (size_t i = 0; (path = arguments_nth(arguments, "reference", i)); i++) {
        struct result run;
        if (!result_load(pool, path, &run, failure))
            return false;
        selection_meet(selection, pool, &run);
        /* A reference must have no fault of its own. Its warnings are not about today's GPU. */
        struct selection waivers = {selection->choices, selection->choice_count};
        if (!health_allows_as_base(&run, &waivers, failure)) {
            failure_prefix(failure, "--reference");
            return false;
        }
        reference_add_own(selection, pool, &run);
    }
    reference_use_built_in(selection, pool);
    return true;
}

bool gate_read_selection(const struct arguments *arguments, struct pool *pool,
                         struct selection *selection, struct failure *failure)
{
    *selection = (struct selection){.strict = arguments_has(arguments, "strict")};
    for (enum choice_kind kind = 0; choice_names[kind]; kind++) {
        const char *text;
        for (size_t i = 0; (text = arguments_nth(arguments, choice_names[kind], i)); i++)
            if (!selection_add(selection, pool, kind, text, failure))
                return false;
    }
    for (const char *const *name = health_check_names; *name; name++)
        selection_meet_check(selection, pool, *name);
    return read_references(arguments, pool, selection, failure);
}

bool gate_names_folder(const char *path)
{
    return (*path && path[strlen(path) - 1] == '/') || output_is_folder(path);
}

int gate_conclude(const struct arguments *arguments, const struct verdict *verdict,
                  struct pool *pool)
{
    verdict_print(stdout, verdict, arguments_choice(arguments, "format"), pool);
    enum outcome outcome = verdict_outcome(verdict);
    return outcome_passes(outcome)     ? EXIT_DONE
           : outcome == OUTCOME_FAILED ? EXIT_GATE_FAILED
                                       : EXIT_UNDECIDED;
}
