#include "bench/cli/progress.h"
#include "bench/cli/run_options.h"
#include "bench/cli/run_output.h"
#include "bench/cli/version.h"
#include "harness/interrupt.h"
#include "harness/supervisor.h"
#include "plots/report.h"
#include "reports/summary.h"

#include <signal.h>
#include <string.h>
#include <time.h>

struct gpu_run {
    const struct run_request *request;
    struct result result;
    struct destination destination;
    struct failure save_failure;
    unsigned gpu_count;
};

static struct result new_result(const struct run_request *request, struct pool *pool)
{
    char started[32];
    struct tm utc;
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &utc));
    return (struct result){
        .tool = pool_keep(pool, json_pack("{ss ss ss?}", "version", version.number, "commit",
                                          version.commit, "nvcc", version.nvcc)),
        .run = {.started = pool_printf(pool, "%s", started),
                .preset = preset_names[request->options.preset],
                .seed = request->options.seed,
                .label = request->label}};
}

static bool on_progress(void *context, const struct result *result)
{
    struct gpu_run *run = context;
    const struct plan *plan = &run->request->plan;
    if (result->probe_count == plan->job_count)
        return true;
    if (!run->request->quiet)
        progress_show(result->probe_count, plan->job_count,
                      plan->jobs[result->probe_count].probe->name);
    return destination_save(&run->destination, result, false, &run->save_failure);
}

static void print_outcome(const struct gpu_run *run)
{
    const struct result *result = &run->result;
    const char *path = run->destination.path;
    bool json_on_stdout = path && strcmp(path, "-") == 0;
    if (!run->request->quiet) {
        FILE *out = json_on_stdout ? stderr : stdout;
        summary_print(out, result, false, summary_wants_colour(out));
        fflush(out);
        if (run->destination.saved && !json_on_stdout)
            fprintf(stderr, "memstrata: wrote %s\n", path);
    }
    for (size_t i = 0; i < result->run.warning_count; i++)
        fprintf(stderr, "memstrata: warning: %s\n", result->run.warnings[i]);
}

static int measure_gpu(struct gpu_run *run, const char *device, struct pool *pool,
                       struct failure *failure)
{
    const struct run_request *request = run->request;
    struct run_options options = request->options;
    options.device = device;
    run->result = new_result(request, pool);
    run->destination = (struct destination){.pool = pool};
    *(request->all_gpus ? &run->destination.folder : &run->destination.path) = request->output;

    struct supervision supervision = {&request->plan, &options, pool,
                                      on_progress,    run,      .result = &run->result};
    struct failure cause = {0};
    enum run_end end = supervisor_run(&supervision, &cause);
    run->gpu_count = supervision.gpu_count;
    if (!request->quiet)
        progress_clear();
    if (run->result.device) {
        destination_save(&run->destination, &run->result, true, &run->save_failure);
        print_outcome(run);
    }

    for (size_t i = 0; i < run->result.probe_count; i++)
        if (run->result.probes[i].status == STATUS_FAILED)
            fprintf(stderr, "memstrata: %s failed: %s\n", run->result.probes[i].name,
                    run->result.probes[i].reason);
    *failure = failure_is_set(&run->save_failure) ? run->save_failure : cause;
    if (end == RUN_BAD_INPUT)
        return EXIT_BAD_INPUT;
    return run->result.run.complete && !failure_is_set(failure) ? EXIT_DONE : EXIT_NOT_MEASURED;
}

static int run(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    struct run_request request;
    if (!run_request_parse(arguments, pool, &request, failure))
        return EXIT_BAD_INPUT;
    interrupt_catch();
    /* A closed pipe or a file size limit must not end the run before it has cleaned up. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    int code = EXIT_DONE;
    struct result *results = NULL;
    size_t result_count = 0;
    for (unsigned gpu = 0, gpus = 1; gpu < gpus && !interrupt_signal(); gpu++) {
        struct gpu_run one = {.request = &request};
        struct failure cause = {0};
        const char *device =
            request.all_gpus ? pool_printf(pool, "%u", gpu) : request.options.device;
        int outcome = measure_gpu(&one, device, pool, &cause);
        code = outcome == EXIT_DONE ? code : outcome;
        if (request.all_gpus && one.gpu_count)
            gpus = one.gpu_count;
        if (failure_is_set(&cause))
            fprintf(stderr, "memstrata: %s%s\n", gpus > 1 ? pool_printf(pool, "GPU %u: ", gpu) : "",
                    cause.message);
        if (one.destination.saved)
            *POOL_APPEND(pool, results, result_count) = one.result;
    }
    if (interrupt_signal())
        return EXIT_BY_SIGNAL + interrupt_signal();
    if (request.report_folder && result_count &&
        !report_write(results, result_count, request.report_folder, failure))
        return code == EXIT_DONE ? EXIT_BAD_INPUT : code;
    return code;
}

const struct command run_command = {
    .name = "run",
    .operands = "[PATTERN...]",
    .max_operands = ANY_NUMBER,
    .summary = "Measure a GPU: every probe, or those that a name, a family or a glob selects",
    .options = run_options_table,
    .run = run,
};
