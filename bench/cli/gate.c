#include "bench/cli/gate.h"

bool gate_read_selection(const struct arguments *arguments, struct pool *pool,
                         struct selection *selection, struct failure *failure)
{
    *selection = (struct selection){0};
    for (enum choice_kind kind = 0; choice_names[kind]; kind++) {
        const char *text;
        for (size_t i = 0; (text = arguments_nth(arguments, choice_names[kind], i)); i++)
            if (!selection_add(selection, pool, kind, text, failure))
                return false;
    }
    return true;
}

int gate_conclude(const struct arguments *arguments, const struct verdict *verdict,
                  struct pool *pool)
{
    verdict_print(stdout, verdict, arguments_choice(arguments, "format"), pool);
    enum outcome outcome = verdict_outcome(verdict);
    return outcome == OUTCOME_PASSED   ? EXIT_DONE
           : outcome == OUTCOME_FAILED ? EXIT_GATE_FAILED
                                       : EXIT_UNDECIDED;
}
