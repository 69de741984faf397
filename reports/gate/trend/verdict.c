#include "reports/base/map.h"
#include "reports/gate/trend/events.h"
#include "reports/result/identity.h"
#include "reports/result/write.h"

#include <string.h>

enum {
    /* As for a step, one bad night decides nothing: it takes this many runs in a row. */
    RUNS_TO_BE_LOST = 2,
    /* A history that ended this long ago says nothing of the card today. */
    DAYS_TO_BE_STALE = 90,
    /* What people get to read. The JSON form has everything. */
    MOST_LEVEL_ROWS = 60,
    MOST_SPIKE_ROWS = 10,
    MOST_FOLDED_ROWS = 100,
    MOST_NOTES_OF_A_KIND = 10,
};

struct writer {
    const struct trend *trend;
    struct pool *pool;
    struct verdict verdict;
    struct text_list troubled_gpu_notes, gpu_notes, method_notes, left_out_notes, warnings, doubts;
    size_t trouble_count; /* of cases that are a warning or worse */
    json_t *gpus, *left_out;
    double last_s;                     /* the time of the latest run that counts, of any GPU */
    size_t run_count;                  /* of those that count */
    size_t judged_count, failed_count; /* of findings, over all GPUs */
};

static void add_case(struct writer *writer, const struct trend_gpu *gpu, const char *name,
                     enum outcome outcome, const char *message)
{
    struct pool *pool = writer->pool;
    name = pool_printf(pool, "%s%s", gpu ? trend_gpu_prefix(writer->trend, gpu) : "", name);
    verdict_add_case(&writer->verdict, pool,
                     (struct verdict_case){name,
                                           outcome == OUTCOME_WARNING
                                               ? selection_warning(&writer->trend->selection)
                                               : outcome,
                                           message, NULL});
    writer->trouble_count += outcome >= OUTCOME_WARNING;
    if (outcome == OUTCOME_UNDECIDED)
        text_list_add(&writer->doubts, pool, "%s: %s", name, message);
    if (outcome == OUTCOME_WARNING)
        text_list_add(&writer->warnings, pool, "%s: %s", name, message);
}

/* The loss at the last run that is so far a single odd night, or NULL. */
static const struct trend_change *odd_last_run(const struct trend_series *series)
{
    const struct trend_change *last =
        series->change_count ? &series->changes[series->change_count - 1] : NULL;
    bool odd = last && last->point.kind == CHANGE_SPIKE && last->worse &&
               last->point.first == series->sample_count - 1;
    return odd ? last : NULL;
}

/* One case for a finding, from its series: one for each method, the latest last. */
static void judge_finding(struct writer *writer, const struct trend_gpu *gpu,
                          const struct trend_series *first, const struct trend_series *latest)
{
    struct pool *pool = writer->pool;
    struct text_list losses = {0};
    const struct trend_series *longest = NULL;
    bool ends_failing = false;
    for (const struct trend_series *series = first; series <= latest; series++) {
        if (!series->chosen || series->closed)
            continue;
        if (!longest || series->sample_count >= longest->sample_count)
            longest = series;
        ends_failing |= series->ends_failing;
        for (size_t i = 0; i < series->change_count; i++) {
            struct trend_event event = {gpu, series, &series->changes[i]};
            if (trend_weight(series, event.change) == TREND_HOLDS)
                text_list_add(&losses, pool, "%s", trend_event_text(pool, &event));
        }
    }
    if (!longest)
        return;
    const char *id = longest->finding.id;
    const char *runs = verdict_count(pool, longest->sample_count, "run");
    if (!longest->judged || longest->sample_count < CHANGE_POINTS_MIN_VALUES) {
        add_case(writer, gpu, id, OUTCOME_UNJUDGED,
                 longest->judged ? pool_printf(pool, "has a value in only %s", runs)
                                 : "informative: it has no tolerance");
        return;
    }
    writer->judged_count++;
    writer->failed_count += losses.count > 0;
    if (losses.count)
        add_case(writer, gpu, id, OUTCOME_FAILED, text_list_join(&losses, pool, "; "));
    else if (ends_failing)
        add_case(writer, gpu, id, OUTCOME_UNDECIDED,
                 "half or more of the latest runs are beyond the tolerance from the first, which "
                 "may be a loss or scatter (--since accepts a loss, and --tolerance scatter)");
    else if (latest->lost_count)
        add_case(writer, gpu, id,
                 latest->lost_count < RUNS_TO_BE_LOST ? OUTCOME_WARNING : OUTCOME_UNDECIDED,
                 pool_printf(pool, "no value in the last %s",
                             verdict_count(pool, latest->lost_count, "run")));
    else if (odd_last_run(longest))
        add_case(writer, gpu, id, OUTCOME_WARNING,
                 pool_printf(pool, "%s in the last run, which may be a spike or a step",
                             verdict_change(pool, odd_last_run(longest)->change)));
    else
        add_case(
            writer, gpu, id, OUTCOME_PASSED,
            pool_printf(pool, "no loss above %.3g%% holds after %s", 100 * longest->least, runs));
}

/* Each probe's change of method is noted once, however many findings it has. */
static void note_method(struct writer *writer, const struct trend_gpu *gpu,
                        const struct trend_series *series, json_t *noted)
{
    const char *key = pool_printf(writer->pool, "%s %p", series->finding.probe,
                                  (const void *)series->samples[0].run);
    if (json_object_get(noted, key))
        return;
    json_object_set_new(noted, key, json_true());
    text_list_add(&writer->method_notes, writer->pool,
                  "%sJudged apart from runs of another method: %s, first used at %s",
                  trend_gpu_prefix(writer->trend, gpu), series->method,
                  series->samples[0].run->facts.run.started);
}

static void judge_findings(struct writer *writer, const struct trend_gpu *gpu)
{
    json_t *noted = pool_keep(writer->pool, json_object());
    for (size_t first = 0, end = 0; first < gpu->series_count; first = end) {
        for (; end < gpu->series_count &&
               strcmp(gpu->series[end].finding.id, gpu->series[first].finding.id) == 0;
             end++)
            if (end > first && gpu->series[end].chosen)
                note_method(writer, gpu, &gpu->series[end], noted);
        judge_finding(writer, gpu, &gpu->series[first], &gpu->series[end - 1]);
    }
}

static void note_left_out(struct writer *writer, const struct trend_run *run)
{
    text_list_add(&writer->left_out_notes, writer->pool, "Left out: %s: %s", run->facts.path,
                  run->left_out);
    json_array_append_new(writer->left_out,
                          json_pack("{so ss}", "file", text_to_json(writer->pool, run->facts.path),
                                    "why", run->left_out));
}

/* Old runs must not pass a GPU whose latest runs measured nothing. A GPU that did not open may have
 * no UUID, and so no history of its own: its runs are held against the latest of all. */
static void judge_latest_runs(struct writer *writer, const struct trend_gpu *gpu)
{
    double last_s = gpu->last ? gpu->last->time_s : writer->last_s;
    size_t count = 0;
    const char *why = NULL;
    for (size_t i = 0; i < gpu->run_count; i++)
        if (gpu->runs[i]->unsound && gpu->runs[i]->time_s >= last_s) {
            count++;
            why = gpu->runs[i]->left_out;
        }
    if (count)
        add_case(writer, gpu, "latest runs",
                 count < RUNS_TO_BE_LOST ? OUTCOME_WARNING : OUTCOME_UNDECIDED,
                 pool_printf(writer->pool, "%s at the end cannot be judged: %s",
                             verdict_count(writer->pool, count, "run"), why));
    if (gpu->last && gpu->last->trouble) {
        add_case(writer, gpu, "health of the last run", OUTCOME_WARNING, gpu->last->trouble);
        verdict_advise(&writer->verdict, writer->pool, gpu->last->remedy);
    }
}

/* Checks the history's age, or it would pass for ever once the nightly job has stopped. */
static void judge_age(struct writer *writer, const struct trend_gpu *gpu)
{
    double age_s = writer->trend->now_s - gpu->last->time_s;
    double days = floor(age_s / TREND_DAY_S);
    if (age_s <= TREND_PAUSE_S || selection_waives(&writer->trend->selection, TREND_CHECK_AGE))
        return;
    add_case(writer, gpu, TREND_CHECK_AGE,
             days < DAYS_TO_BE_STALE ? OUTCOME_WARNING : OUTCOME_UNDECIDED,
             pool_printf(writer->pool, "the last run is %.0f days old", days));
    verdict_advise(&writer->verdict, writer->pool,
                   "age: see why the device is no longer measured. To judge a past history, give "
                   "--ignore " TREND_CHECK_AGE ".");
}

/* A UUID that keeps alternating among hosts, or is on two at once, belongs to several cards. */
static bool is_shared_among_hosts(struct pool *pool, const struct trend_gpu *gpu)
{
    json_t *stays = pool_keep(pool, json_object());
    const char *before = NULL;
    double ended_s = NAN;
    for (size_t i = 0; i < gpu->run_count; i++) {
        if (gpu->runs[i]->left_out)
            continue;
        const char *host = text_or(fact_text(gpu->runs[i]->facts.host, "name"), "");
        if ((!before || strcmp(host, before) != 0) &&
            (gpu->runs[i]->time_s < ended_s || map_count(stays, host) > 2))
            return true;
        before = host;
        ended_s = gpu->runs[i]->time_s + gpu->runs[i]->facts.run.seconds;
    }
    return false;
}

/* A history of several cards is undecided, since a slow card's runs would look like spikes. */
static void judge_identity(struct writer *writer, const struct trend_gpu *gpu)
{
    struct pool scratch = {0};
    const char *doubt = !identity_card_is_certain(&scratch, &gpu->last->facts)
                            ? "the files do not say which card it was"
                        : is_shared_among_hosts(&scratch, gpu) ? "several hosts use its UUID"
                                                               : NULL;
    pool_free(&scratch);
    if (!doubt || selection_waives(&writer->trend->selection, TREND_CHECK_IDENTITY))
        return;
    add_case(writer, gpu, TREND_CHECK_IDENTITY, OUTCOME_UNDECIDED,
             pool_printf(writer->pool, "the runs may be of several cards: %s", doubt));
    verdict_advise(&writer->verdict, writer->pool,
                   "identity: give the files of one card, with --ignore " TREND_CHECK_IDENTITY ".");
}

/* A card that was replaced, or has no run since --since, is listed and not judged. */
static void judge_gpu(struct writer *writer, const struct trend_gpu *gpu)
{
    const struct trend *trend = writer->trend;
    if (gpu->replaced || gpu->runs[gpu->run_count - 1]->time_s < trend->since_s)
        return;
    if (gpu->last && gpu->counted_runs >= CHANGE_POINTS_MIN_VALUES) {
        judge_age(writer, gpu);
        judge_identity(writer, gpu);
    } else if (gpu->last && trend->gpu_count > 1) {
        add_case(writer, gpu, "runs", OUTCOME_WARNING, "too few to judge");
    }
    judge_latest_runs(writer, gpu);
    judge_findings(writer, gpu);
}

static void add_gpu(struct writer *writer, const struct trend_gpu *gpu)
{
    struct pool *pool = writer->pool;
    size_t earlier_troubles = writer->trouble_count;
    judge_gpu(writer, gpu);
    const struct result *facts = trend_gpu_facts(gpu);
    text_list_add(writer->trouble_count > earlier_troubles ? &writer->troubled_gpu_notes
                                                           : &writer->gpu_notes,
                  pool, "%s%s; the latest is %s", trend_gpu_prefix(writer->trend, gpu),
                  trend_span(pool, gpu), identity_describe(pool, facts));
    json_t *described = identity_json(pool, facts);
    json_object_update_new(
        described, json_pack("{sI sI sb}", "gpu", (json_int_t)(gpu - writer->trend->gpus) + 1,
                             "runs", (json_int_t)gpu->counted_runs, "replaced", gpu->replaced));
    json_array_append_new(writer->gpus, described);
    writer->run_count += gpu->counted_runs;
    for (size_t i = 0; i < gpu->run_count; i++)
        if (gpu->runs[i]->left_out)
            note_left_out(writer, gpu->runs[i]);
}

static void add_notes(struct writer *writer, const char *prefix, const struct text_list *notes,
                      size_t most)
{
    for (size_t i = 0; i < smaller(notes->count, most); i++)
        text_list_add(&writer->verdict.notes, writer->pool, "%s%s", prefix, notes->items[i]);
    if (notes->count > most)
        text_list_add(&writer->verdict.notes, writer->pool, "... and %zu more; --all lists them",
                      notes->count - most);
}

static void add_tables(struct writer *writer, const struct trend_event *events, size_t count,
                       bool all)
{
    size_t counts[TREND_INFORMATIVE + 1] = {0};
    for (size_t i = 0; i < count; i++)
        counts[events[i].weight]++;
    size_t levels = counts[TREND_HOLDS] + counts[TREND_LEVEL];
    size_t shown =
        all ? count
            : smaller(MOST_LEVEL_ROWS, levels + smaller(counts[TREND_SPIKE], MOST_SPIKE_ROWS));
    writer->verdict.table = trend_events_table(writer->trend, events, shown);
    if (shown == count)
        return;
    writer->verdict.folded =
        trend_events_table(writer->trend, events + shown, smaller(count - shown, MOST_FOLDED_ROWS));
    text_list_add(&writer->verdict.notes, writer->pool, "The table leaves out %s; --all lists all",
                  verdict_count(writer->pool, count - shown, "lesser change"));
}

static const char *summary(const struct writer *writer, const struct trend_event *events,
                           size_t count)
{
    struct pool *pool = writer->pool;
    const char *runs = verdict_count(pool, writer->run_count, "run");
    if (writer->trend->gpu_count > 1)
        runs =
            pool_printf(pool, "%s of %zu %ss", runs, writer->trend->gpu_count, writer->trend->noun);
    if (count && events[0].weight == TREND_HOLDS)
        return pool_printf(pool, "%zu of %s got worse in %s; the first is %s%s, with a %s",
                           writer->failed_count,
                           verdict_count(pool, writer->judged_count, "finding"), runs,
                           trend_gpu_prefix(writer->trend, events[0].gpu),
                           events[0].series->finding.id, trend_event_text(pool, &events[0]));
    if (writer->judged_count == 0)
        return pool_printf(pool,
                           "nothing to judge in %s: that takes a finding with a tolerance, "
                           "measured in %d runs of one %s%s",
                           runs, CHANGE_POINTS_MIN_VALUES, writer->trend->noun,
                           writer->trend->since_s > 0 ? ", the last of them after --since" : "");
    return pool_printf(pool, "no step or drift for the worse holds among %s in %s%s",
                       verdict_count(pool, writer->judged_count, "finding"), runs,
                       writer->doubts.count     ? ", but the history leaves doubts"
                       : writer->warnings.count ? ", but there are warnings"
                                                : "");
}

static void advise(struct writer *writer, const struct trend_event *events, size_t count)
{
    struct verdict *verdict = &writer->verdict;
    struct pool *pool = writer->pool;
    if (count && events[0].weight == TREND_HOLDS) {
        const struct result *after =
            &events[0].series->samples[events[0].change->point.last].run->facts;
        verdict_advise(verdict, pool,
                       pool_printf(pool, "To see all that differs, compare %s with %s.",
                                   trend_event_run_before(&events[0])->facts.path, after->path));
        verdict_advise(
            verdict, pool,
            pool_printf(pool, "To accept that level, give --since %s.", after->run.started));
    }
    if (writer->judged_count == 0)
        verdict_advise(verdict, pool,
                       "Give more runs or a wider selection. 'memstrata compare' judges two runs.");
    if (writer->doubts.count || writer->warnings.count)
        verdict_advise(verdict, pool, "Try 'memstrata check' on the last run, and run again.");
}

struct verdict trend_verdict(const struct trend *trend, bool all)
{
    struct pool *pool = trend->pool;
    struct writer writer = {
        trend, pool, {.command = "trend"}, .gpus = json_array(), .left_out = json_array()};
    for (size_t i = 0; i < trend->unreadable.count; i++)
        add_case(&writer, NULL, "unreadable file", OUTCOME_UNDECIDED, trend->unreadable.items[i]);
    for (size_t i = 0; i < trend->gpu_count; i++)
        if (trend->gpus[i].last)
            writer.last_s = fmax(writer.last_s, trend->gpus[i].last->time_s);
    for (size_t i = 0; i < trend->gpu_count; i++)
        add_gpu(&writer, &trend->gpus[i]);
    /* Warnings alone would make a pass of it. */
    if (writer.judged_count == 0)
        verdict_add_case(&writer.verdict, pool,
                         (struct verdict_case){"findings", OUTCOME_UNDECIDED, "none was judged"});

    size_t count;
    const struct trend_event *events = trend_events(trend, &count);
    json_t *changes = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(changes, trend_event_json(trend, &events[i]));
    writer.verdict.subject =
        pool_keep(pool, json_pack("{so so so}", "gpus", writer.gpus, "left_out", writer.left_out,
                                  "changes", changes));
    writer.verdict.summary = summary(&writer, events, count);

    size_t most = all ? SIZE_MAX : MOST_NOTES_OF_A_KIND;
    add_notes(&writer, "", &writer.troubled_gpu_notes, most);
    add_notes(&writer, "", &writer.gpu_notes, most);
    add_notes(&writer, "", &writer.left_out_notes, most);
    add_notes(&writer, "", &writer.method_notes, most);
    add_notes(&writer, "Cannot decide: ", &writer.doubts, most);
    add_notes(&writer, "Warning: ", &writer.warnings, most);
    add_tables(&writer, events, count, all);
    advise(&writer, events, count);
    return writer.verdict;
}
