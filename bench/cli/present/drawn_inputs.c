#include "bench/cli/present/drawn_inputs.h"

#include "bench/cli/inputs.h"
#include "plots/html/report.h"
#include "reports/base/escape.h"
#include "reports/result/anonymous.h"
#include "reports/result/device_words.h"
#include "reports/result/identity.h"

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
    bool label_left_out = false;
    for (size_t i = 0; results && i < arguments->operand_count; i++) {
        if (results[i].run.shared_gpu)
            fprintf(stderr,
                    "memstrata: warning: %s: another process shared the %s, so its figures may "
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
