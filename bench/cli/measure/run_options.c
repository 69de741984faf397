#include "bench/cli/measure/run_options.h"

#include "bench/probes/registry.h"
#include "harness/backend/roster.h"
#include "plots/gnuplot/folder.h"
#include "plots/html/report.h"
#include "reports/base/output.h"
#include "reports/result/protect.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LABEL_BYTES = 1000 };

const struct command_option run_options_table[] = {
    {"output", 'o', "FILE",
     .help = "the result file, or - for standard output (default: a new file named after GPU and "
             "time)"},
    {"device", 'd', "N|UUID|opencl:N|all",
     .help = "the device, from `memstrata devices` (default: CUDA's GPU 0); with all or "
             "opencl:all, --output names a folder"},
    {"preset", .choices = preset_names,
     .help = "how dense the curves are; the findings are the same"},
    {"set", .value = "NAME=VALUES",
     .help = "a parameter's values, such as width=4,8 or global.latency.size=1K..1G; repeatable"},
    {"seed", .value = "N", .help = "seeds the data and the order of pointer chains (default: 1)"},
    {"label", .value = "TEXT", .help = "names this run in tables and figures"},
    {"max-memory", .value = "SIZE",
     .help = "the most GPU memory for buffers (default: 6 GiB, or what --set needs)"},
    {"timeout", .value = "SECONDS",
     .help = "stop after this long on a GPU, and keep what was measured"},
    {"hang-timeout", .value = "SECONDS",
     .help = "give up on a GPU that makes no progress for this long (default: 120, and more for "
             "huge sizes)"},
    {"report", .value = "DIR", .help = "also render DIR/index.html"},
    {"keep-samples", .help = "store each point's raw samples"},
    {"quiet", 'q', .help = "print no progress and no summary"},
    {0},
};

static bool parse_number(const struct arguments *arguments, const char *option, uint64_t min,
                         uint64_t max, uint64_t *number, struct pool *pool, struct failure *failure)
{
    const char *text = arguments_value(arguments, option);
    if (!text || (values_parse_number(text, number, failure) &&
                  values_check_range(*number, min, max, failure)))
        return true;
    failure_prefix(failure, pool_printf(pool, "--%s", option));
    return false;
}

static bool parse_seconds(const struct arguments *arguments, const char *option, double *seconds,
                          struct failure *failure)
{
    const char *text = arguments_value(arguments, option);
    if (!text)
        return true;
    char *rest;
    *seconds = strtod(text, &rest);
    rest += strspn(rest, " ");
    return (*seconds > 0 && isfinite(*seconds) && (!*rest || strcmp(rest, "s") == 0)) ||
           FAIL(failure, "--%s: '%s' is not a number of seconds, such as 60 or 2.5", option, text);
}

/* How long the worker may be silent. Its longest steps are starting the driver on a node of
 * many GPUs, compiling PTX, and pinning or filling a huge buffer that --set asks for. */
static double default_hang_seconds(const struct plan *plan)
{
    double most_bytes = 0;
    for (const struct job *job = plan->jobs; job < plan->jobs + plan->job_count; job++) {
        for (size_t i = 0; job->probe->parameters[i].name; i++) {
            const struct parameter *parameter = &job->probe->parameters[i];
            const struct values *values = &job->values[i];
            if (json_object_get(job->settings, parameter->name) && parameter->unit &&
                strcmp(parameter->unit, "B") == 0)
                most_bytes = fmax(most_bytes, (double)values->items[values->count - 1]);
        }
    }
    /* Sizes are capped at 1 TiB, since larger ones are skipped at once. */
    double gibibytes = floor(fmin(most_bytes, 0x1p40) / 0x1p30);
    return 120 + 2 * gibibytes;
}

/* What stands before "all" in a --device such as "opencl:all"; NULL if it names one device. */
static const char *prefix_of_all(const char *typed, struct pool *pool)
{
    const char *rest;
    backend_named_by(typed, &rest);
    return strcasecmp(rest, "all") == 0 ? pool_printf(pool, "%.*s", (int)(rest - typed), typed)
                                        : NULL;
}

static bool check_device(const char *typed, struct failure *failure)
{
    const char *text;
    if (!backend_named_by(typed, &text) && text != typed)
        return FAIL(failure,
                    "--device: '%s' names no back end of this build: see `memstrata devices`",
                    typed);
    const char *rest =
        strncasecmp(text, "GPU-", 4) == 0 || strncasecmp(text, "MIG-", 4) == 0 ? text + 4 : text;
    bool is_uuid = strlen(text) >= SHORTEST_UUID && !rest[strspn(rest, "0123456789abcdefABCDEF-")];
    bool is_index = *text && !text[strspn(text, "0123456789")];
    return is_uuid || is_index || strcasecmp(text, "all") == 0 ||
           FAIL(failure, "--device: '%s' is not an index, a UUID, opencl:N, all or opencl:all",
                typed);
}

static bool check_label(const char *label, struct pool *pool, struct failure *failure)
{
    if (label && strlen(label) > MAX_LABEL_BYTES)
        return FAIL(failure, "--label is longer than %d bytes", MAX_LABEL_BYTES);
    return !label || pool_keep(pool, json_string(label)) || FAIL(failure, "--label is not UTF-8");
}

static bool check_outputs(const struct run_request *request, struct failure *failure)
{
    const char *output = request->output;
    if (request->all_of && output && output_is_standard(output))
        return FAIL(failure, "with --device all, --output must name a folder");
    const char *folder = output ? output : ".";
    bool writable = output && !request->all_of
                        ? output_check(output, failure) && protect_baseline(output, failure)
                        : folder_check(folder, "memstrata-*.json", failure);
    return writable && (!request->report_folder || report_check(request->report_folder, failure));
}

static bool parse_plan(const struct arguments *arguments, struct pool *pool,
                       struct run_request *request, struct failure *failure)
{
    if (!plan_select(&request->plan, registry_probes(pool), arguments->operands,
                     arguments->operand_count, request->options.preset, pool, failure))
        return false;
    const char *setting;
    for (size_t i = 0; (setting = arguments_nth(arguments, "set", i)); i++)
        if (!plan_set(&request->plan, setting, pool, failure))
            return false;
    return true;
}

bool run_request_parse(const struct arguments *arguments, struct pool *pool,
                       struct run_request *request, struct failure *failure)
{
    const char *device = arguments_value(arguments, "device");
    *request = (struct run_request){
        .options = {.device = device ? device : "0",
                    .preset = arguments_choice(arguments, "preset"),
                    .keep_samples = arguments_has(arguments, "keep-samples")},
        .all_of = device ? prefix_of_all(device, pool) : NULL,
        .output = arguments_value(arguments, "output"),
        .report_folder = arguments_value(arguments, "report"),
        .label = arguments_value(arguments, "label"),
        .quiet = arguments_has(arguments, "quiet"),
    };
    uint64_t seed = 1;
    uint64_t max_bytes = 0;
    if (!parse_plan(arguments, pool, request, failure))
        return false;
    request->options.hang_seconds = default_hang_seconds(&request->plan);
    bool valid =
        parse_number(arguments, "seed", 0, UINT32_MAX, &seed, pool, failure) &&
        parse_number(arguments, "max-memory", 1 << 20, 0, &max_bytes, pool, failure) &&
        parse_seconds(arguments, "timeout", &request->options.timeout_seconds, failure) &&
        parse_seconds(arguments, "hang-timeout", &request->options.hang_seconds, failure) &&
        check_device(request->options.device, failure) &&
        check_label(request->label, pool, failure) && check_outputs(request, failure);
    request->options.seed = (uint32_t)seed;
    request->options.max_device_bytes = max_bytes;
    return valid;
}
