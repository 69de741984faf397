#include "bench/cli/command.h"
#include "bench/probes/registry.h"
#include "harness/probe/analysis.h"
#include "harness/probe/plan.h"
#include "reports/result/write.h"

#include <stdio.h>

static const char *role_name(const struct probe *probe, const struct parameter *parameter)
{
    static const char *const names[] = {"series", "tuned", "list"};
    return parameter == probe->parameters ? "x" : names[parameter->role];
}

static json_t *limit_to_json(uint64_t limit)
{
    return limit ? json_integer((json_int_t)limit) : NULL;
}

static json_t *parameter_to_json(const struct probe *probe, const struct parameter *parameter,
                                 struct pool *pool)
{
    json_t *choices = parameter->choices ? json_array() : NULL;
    for (size_t i = 0; choices && parameter->choices[i]; i++)
        json_array_append_new(choices, json_string(parameter->choices[i]));
    json_t *object = json_pack(
        "{ss ss ss ss* so* so* so* so* so* so*}", "name", parameter->name, "role",
        role_name(probe, parameter), "help", parameter->help, "unit", parameter->unit, "choices",
        choices, "min", limit_to_json(parameter->min), "max", limit_to_json(parameter->max),
        "multiple_of", limit_to_json(parameter->grain), "length", limit_to_json(parameter->length),
        "power_of_two", parameter->power_of_two ? json_true() : NULL);
    for (enum preset preset = 0; preset_names[preset]; preset++)
        json_object_set_new(object, preset_names[preset],
                            json_string(parameter_default(parameter, preset, pool)));
    return object;
}

static json_t *probe_to_json(const struct probe *probe, struct pool *pool)
{
    json_t *parameters = json_array();
    for (const struct parameter *parameter = probe->parameters; parameter->name; parameter++)
        json_array_append_new(parameters, parameter_to_json(probe, parameter, pool));
    json_t *findings = json_array();
    for (const struct finding_spec *spec = probe->findings; spec->id; spec++)
        json_array_append_new(
            findings,
            json_pack("{ss ss ss ss* so so}", "id", spec->id, "title", spec->title, "unit",
                      analysis_metric(probe, spec, pool).unit, "point", spec->at, "tolerance",
                      number_to_json(spec->tolerance.same_card), "tolerance_other_card",
                      number_to_json(spec->tolerance.other_card)));
    return json_pack("{ss si ss ss ss* so so}", "name", probe->name, "version", probe->version,
                     "summary", probe->summary, "method", probe->method, "needs",
                     probe->needs ? probe->needs->name : NULL, "parameters", parameters, "findings",
                     findings);
}

static void print_probe(const struct probe *probe, enum preset preset, struct pool *pool)
{
    printf("%s: %s\n", probe->name, probe->summary);
    for (const struct parameter *parameter = probe->parameters; parameter->name; parameter++) {
        const char *values = parameter_default(parameter, preset, pool);
        printf("    %-38s %s%s\n", pool_printf(pool, "%s=%s", parameter->name, values),
               parameter->help, parameter->role == ROLE_TUNED ? " (the best is chosen)" : "");
    }
    for (const struct finding_spec *spec = probe->findings; spec->id; spec++)
        printf("    gives %-32s %s\n", spec->id, spec->title);
}

static int list(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    enum preset preset = arguments_choice(arguments, "preset");
    struct plan plan;
    if (!plan_list(&plan, registry_probes(pool), arguments->operands, arguments->operand_count,
                   preset, pool, failure))
        return EXIT_BAD_INPUT;
    json_t *document = arguments_has(arguments, "json") ? pool_keep(pool, json_array()) : NULL;
    for (size_t i = 0; i < plan.job_count; i++) {
        if (document)
            json_array_append_new(document, probe_to_json(plan.jobs[i].probe, pool));
        else
            print_probe(plan.jobs[i].probe, preset, pool);
    }
    if (document)
        fputs(document_text(pool, document), stdout);
    return EXIT_DONE;
}

const struct command list_command = {
    .name = "list",
    .operands = "[PATTERN...]",
    .max_operands = ANY_NUMBER,
    .summary = "list the probes, with their parameters, defaults and findings",
    .options =
        (const struct command_option[]){
            {"json", .help = "print JSON, with each probe's method, limits and findings"},
            {"preset", .choices = preset_names, .help = "show this preset's values"},
            {0},
        },
    .run = list,
};
