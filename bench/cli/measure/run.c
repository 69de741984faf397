#include "bench/cli/measure/run_options.h"
#include "bench/cli/measure/run_output.h"
#include "bench/cli/version.h"
#include "harness/device/clock.h"
#include "harness/measure/interrupt.h"
#include "harness/process/supervisor.h"
#include "plots/html/report.h"
#include "reports/base/escape.h"
#include "reports/base/output.h"
#include "reports/result/anonymous.h"
#include "reports/summary/summary.h"
#include "reports/summary/warnings.h"

#include <signal.h>
#include <string.h>
#include <time.h>

enum { BAR_WIDTH = 30, LINE_WIDTH = 72 };

/* A save writes the whole file. One after every probe would keep a core busy beside the probes. */
static const double seconds_between_saves = 0.5;

/* A progress bar on standard error, if that is a terminal. */
static void progress_show(size_t done, size_t total, const char *doing)
{
    if (!summary_wants_colour(stderr))
        return;
    char bar[BAR_WIDTH + 1] = {0};
    for (size_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = i * total < done * BAR_WIDTH ? '#' : '.';
    fprintf(stderr, "\r[%s] %3zu/%-3zu %-30.30s", bar, done, total, doing);
}

static void progress_clear(void)
{
    if (summary_wants_colour(stderr))
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
}

struct gpu_run {
    const struct run_request *request;
    struct result result;
    struct destination destination;
    struct failure failure, save_failure;
    size_t saved_probe_count;
    double next_save_time;
    unsigned gpu_count;
    struct worker *worker; /* that one GPU's run hands to the next, or NULL */
    const char *name;      /* with --device all: "GPU 1" or "opencl:1" */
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

static bool on_progress(void *context, const struct plan *plan, const struct result *result)
{
    struct gpu_run *run = context;
    if (result->probe_count == plan->job_count)
        return true;
    if (!run->request->quiet)
        progress_show(result->probe_count, plan->job_count,
                      plan->jobs[result->probe_count].probe->name);
    if (result->probe_count == run->saved_probe_count || clock_seconds() < run->next_save_time)
        return true;
    run->saved_probe_count = result->probe_count;
    bool goes_on = destination_save(&run->destination, result, SAVE_PROGRESS, &run->save_failure);
    if (run->destination.saved)
        run->next_save_time = clock_seconds() + seconds_between_saves;
    return goes_on;
}

/* A GPU that does not open leaves a result too, or a gate would never miss it. But a machine that
 * shows no GPU at all gets no file that the user did not ask for. */
static void save_last_result(struct gpu_run *run)
{
    bool opened = run->result.probe_count > 0;
    if (opened || (!interrupt_signal() && (run->gpu_count || run->request->output))) {
        bool fault = result_has_fault(&run->result) && !interrupt_signal();
        destination_save(&run->destination, &run->result, fault ? SAVE_AFTER_FAULT : SAVE_AT_END,
                         &run->save_failure);
    }
}

static int measure_gpu(struct gpu_run *run, const char *device, struct pool *pool)
{
    const struct run_request *request = run->request;
    struct run_options options = request->options;
    options.device = device;
    options.takes_all = request->all_of != NULL;
    run->result = new_result(request, pool);
    run->destination = request->all_of
                           ? (struct destination){.folder = request->output,
                                                  .device = text_replace(pool, run->name, " ", ""),
                                                  .pool = pool}
                           : (struct destination){.path = request->output, .pool = pool};

    struct supervision supervision = {
        &request->plan, &options, pool, on_progress, run, run->worker, .result = &run->result};
    if (!request->quiet)
        progress_show(0, request->plan.job_count, "opening the GPU");
    supervisor_run(&supervision, &run->failure);
    run->gpu_count = supervision.gpu_count;
    run->worker = supervision.worker;
    if (!request->quiet)
        progress_clear();
    /* With --device all, a missing GPU is a fault and not bad usage: it was listed. */
    if (supervision.bad_input && !request->all_of)
        return EXIT_BAD_INPUT;
    save_last_result(run);
    if (!result_has_fault(&run->result) && !result_has_values(&run->result)) {
        const struct probe_result *first = run->result.probes;
        failure_set(&run->failure, "nothing was measured: %s was skipped: %s", first->name,
                    text_or(first->reason, "it has no point"));
    }
    bool done = !result_has_fault(&run->result) && !failure_is_set(&run->failure) &&
                !failure_is_set(&run->save_failure);
    return done ? EXIT_DONE : EXIT_NOT_MEASURED;
}

static void tell(const char *subject, const char *news, struct pool *pool)
{
    fprintf(stderr, "memstrata: %s%s\n", subject, escape_terminal(pool, news));
}

/* Prints which GPU a summary is of, since those of one node look alike. */
static void print_card(FILE *out, const struct gpu_run *run, struct pool *pool)
{
    const char *uuid = fact_text(run->result.device, "uuid");
    const char *address = fact_text(run->result.device, "pci_address");
    const char *card =
        pool_printf(pool, "%s%s%s%s%s", run->name, uuid ? ", " : "", text_or(uuid, ""),
                    address ? ", PCI " : "", text_or(address, ""));
    fprintf(out, "== %s\n", escape_terminal(pool, card));
}

static void print_summary(const struct gpu_run *run, struct pool *pool)
{
    const char *path = run->destination.path;
    bool json_on_stdout = path && output_is_standard(path);
    FILE *out = json_on_stdout ? stderr : stdout;
    if (run->result.probe_count && run->name)
        print_card(out, run, pool);
    if (run->result.probe_count)
        summary_print(out, &run->result, false, summary_wants_colour(out));
    fflush(out);
    if (run->destination.saved && !json_on_stdout)
        tell("wrote ", path, pool);
}

/* `gpu` starts each line: it names the GPU where there are several. The summary has the warnings,
 * unless the run is quiet. */
static void print_troubles(const struct gpu_run *run, const char *gpu, struct pool *pool)
{
    const struct result *result = &run->result;
    struct text_list warnings = warnings_of_conditions(result, pool);
    for (size_t i = 0; run->request->quiet && i < warnings.count; i++)
        tell(gpu, pool_printf(pool, "warning: %s", warnings.items[i]), pool);
    for (size_t i = 0; i < result->probe_count; i++) {
        const struct probe_result *probe = &result->probes[i];
        if (probe->status == STATUS_FAILED)
            tell(gpu, pool_printf(pool, "%s failed: %s", probe->name, probe->reason), pool);
    }
    if (failure_is_set(&run->failure))
        tell(gpu, run->failure.message, pool);
    if (failure_is_set(&run->save_failure))
        tell(gpu, run->save_failure.message, pool);
    if (run->destination.kept_path)
        tell(gpu, pool_printf(pool, "the earlier file is kept as %s", run->destination.kept_path),
             pool);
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
    struct worker *worker = NULL;
    for (unsigned gpu = 0, gpus = 1; gpu < gpus && !interrupt_signal(); gpu++) {
        struct gpu_run one = {.request = &request, .worker = worker};
        const char *device = request.options.device;
        if (request.all_of) {
            device = pool_printf(pool, "%s%u", request.all_of, gpu);
            one.name = *request.all_of ? device : pool_printf(pool, "GPU %u", gpu);
        }
        int outcome = measure_gpu(&one, device, pool);
        worker = one.worker;
        code = outcome == EXIT_DONE ? code : outcome;
        if (request.all_of && one.gpu_count > gpus)
            gpus = one.gpu_count;
        if (!request.quiet)
            print_summary(&one, pool);
        print_troubles(&one, gpus > 1 ? pool_printf(pool, "%s: ", one.name) : "", pool);
        if (one.destination.saved && result_has_values(&one.result))
            *POOL_APPEND(pool, results, result_count) = one.result;
    }
    if (worker)
        supervisor_dismiss(worker);
    if (request.report_folder && result_count && !interrupt_signal()) {
        for (size_t i = 0; i < result_count; i++)
            if (result_anonymize(&results[i], pool) && i == 0 && !request.quiet)
                tell("", "the report leaves out the label, which names the host or a GPU", pool);
        if (!report_write(results, result_count, NULL, request.report_folder, failure))
            code = code == EXIT_DONE ? EXIT_BAD_INPUT : code;
        else if (!request.quiet)
            tell("wrote ", pool_printf(pool, "%s/index.html", request.report_folder), pool);
    }
    return interrupt_signal() ? EXIT_BY_SIGNAL + interrupt_signal() : code;
}

const struct command run_command = {
    .name = "run",
    .operands = "[PATTERN...]",
    .max_operands = ANY_NUMBER,
    .summary = "measure a GPU: every probe, or those that a name, a finding or a glob selects",
    .options = run_options_table,
    .run = run,
};
