/* The notes under a paper's table. They explain only what the table shows. */
#include "reports/base/map.h"
#include "reports/export/paper/paper.h"
#include "reports/result/device_words.h"
#include "reports/summary/cell.h"
#include "reports/summary/provenance.h"
#include "reports/summary/ratios.h"
#include "reports/summary/warnings.h"

#include <string.h>

/* Maps a sentence to the names of the runs that it is true of, so that it is printed once. */
static void note_of_run(json_t *sentences, const char *sentence, const char *name)
{
    json_object_set_new(map_inner(sentences, sentence), name, json_true());
}

static void add_sentences(struct text_list *notes, const char *prefix, json_t *sentences,
                          struct pool *pool)
{
    const char *sentence;
    json_t *runs;
    json_object_foreach(sentences, sentence, runs)
    {
        struct text_list names = {0};
        for (void *at = json_object_iter(runs); at; at = json_object_iter_next(runs, at))
            text_list_add(&names, pool, "%s", json_object_iter_key(at));
        const char *subject = pool_printf(pool, "%s%s", prefix, text_list_join(&names, pool, ", "));
        /* A device's description may begin with the run's name. */
        bool is_named = strstr(sentence, pool_printf(pool, "%s (", subject)) == sentence;
        text_list_add(notes, pool, "%s%s%s%s", is_named ? "" : subject, is_named ? "" : ": ",
                      sentence, name_matches("*.", sentence) ? "" : ".");
    }
}

static void add_devices(struct text_list *notes, const struct paper *paper, struct pool *pool)
{
    json_t *devices = pool_keep(pool, json_object());
    bool has_spread = false;
    for (size_t run = paper->first_run; run < paper->end_run; run++) {
        const struct result *result = &paper->results[run];
        const char *driver = text_or(fact_text(result->device, "driver"), "unknown");
        has_spread |= paper_has_spread(paper, run);
        note_of_run(devices,
                    pool_printf(pool, "%s, driver %s; %s%s", device_description(result, pool),
                                driver, paper_has_spread(paper, run) ? "median of " : "",
                                repeats_in_words(result, pool)),
                    paper->names[run]);
    }
    add_sentences(notes, "", devices, pool);
    text_list_add(notes, pool, "%s",
                  provenance_sentence(&paper->results[paper->first_run],
                                      paper->end_run - paper->first_run, pool));
    if (has_spread)
        text_list_add(notes, pool, "%s: how far the furthest run lies from the median.",
                      PAPER_SPREAD_TITLE);
}

/* What the rows show. */
struct shown {
    struct signs signs;
    struct text_list sizes_of_one_sm; /* the names of those levels */
    bool in_sm, of_host, bandwidth, read_and_write, no_value, other_method, nominal_limit;
};

static struct shown what_is_shown(const struct paper *paper, struct pool *pool)
{
    struct shown shown = {0};
    for (const struct paper_row *row = paper->rows; row < paper->rows + paper->row_count; row++) {
        shown.other_method |= row->other_method;
        shown.nominal_limit |= *row->last == '~';
        bool in_sm = row->level && row->level->place == PLACE_SM;
        shown.in_sm |= in_sm;
        if (in_sm && paper_first_finding(row)->traits.role == FINDING_CAPACITY)
            text_list_add(&shown.sizes_of_one_sm, pool, "%s", row->level->name);
        for (size_t run = paper->first_run; run < paper->end_run; run++) {
            const struct finding *finding = row->findings[run];
            if (!finding || isnan(finding->estimate.value)) {
                shown.no_value = true;
                continue;
            }
            enum finding_role role = row->level ? finding->traits.role : FINDING_OTHER;
            signs_add(&shown.signs, finding);
            shown.of_host |= finding->traits.clock == PACED_BY_HOST;
            shown.bandwidth |= role == FINDING_READ_BANDWIDTH || role == FINDING_WRITE_BANDWIDTH;
            shown.read_and_write |=
                role == FINDING_COPY_BANDWIDTH || role == FINDING_TRIAD_BANDWIDTH;
        }
    }
    return shown;
}

static void add_legend(struct text_list *notes, const struct paper *paper, struct pool *pool)
{
    size_t count = paper->end_run - paper->first_run;
    struct device_words words = device_words(&paper->results[paper->first_run], count);
    struct shown shown = what_is_shown(paper, pool);
    if (paper->last_title && count == 2)
        text_list_add(notes, pool, "%s: %s over %s.", paper->last_title, paper->names[1],
                      paper->names[0]);
    if (shown.in_sm && device_names_differ(paper->results, paper->end_run))
        text_list_add(notes, pool, CUDA_NAMES_LEGEND);
    if (shown.sizes_of_one_sm.count)
        text_list_add(notes, pool, "Sizes per %s: %s.", words.unit,
                      text_list_join(&shown.sizes_of_one_sm, pool, ", "));
    if (shown.bandwidth)
        text_list_add(notes, pool, "Bandwidths count requested bytes, over all %s.", words.units);
    if (shown.read_and_write)
        text_list_add(notes, pool, "Copy and STREAM triad count bytes read plus bytes written.");
    if (shown.of_host)
        text_list_add(notes, pool, "Values that involve host memory also depend on the host.");
    if (shown.signs.broadcast)
        text_list_add(notes, pool, "Broadcast: " BROADCAST_MEANING);
    shown.signs.broadcast = false;
    signs_explain(shown.signs, notes, pool);
    if (shown.nominal_limit)
        text_list_add(notes, pool, NOMINAL_LEGEND);
    if (shown.no_value)
        text_list_add(notes, pool, "A dash: no value.");
    if (shown.other_method)
        text_list_add(notes, pool,
                      PAPER_OTHER_METHOD "Measured by different methods, and not comparable.");
}

/* Such as "L2 latency is that of the near side (far: 209 ns)". */
static const char *remark_on_parts(const struct paper *paper, const struct paper_row *row,
                                   size_t run, struct pool *pool)
{
    const char *remark = pool_printf(pool, "%s %s is that of the %s side", row->level->name,
                                     text_in_lower_case(pool, row->title),
                                     levels_part(row->findings[run]->traits.level.name));
    const struct finding *other = row->other_parts[run];
    if (!other)
        return remark;
    if (row->in_ns)
        other = ratios_converted(&paper->results[run], other, pool);
    return pool_printf(pool, "%s (%s: %s)", remark, levels_part(other->traits.level.name),
                       cell_with_words(other, pool));
}

static void add_remarks_and_warnings(struct text_list *notes, const struct paper *paper,
                                     struct pool *pool)
{
    json_t *remarks = pool_keep(pool, json_object());
    json_t *warnings = pool_keep(pool, json_object());
    for (size_t run = paper->first_run; run < paper->end_run; run++) {
        const char *name = paper->names[run];
        struct text_list general = warnings_of_whole_run(&paper->results[run], pool);
        for (size_t i = 0; i < general.count; i++)
            note_of_run(warnings, general.items[i], name);
        for (const struct paper_row *row = paper->rows; row < paper->rows + paper->row_count;
             row++) {
            const struct finding *finding = row->findings[run];
            if (!finding || isnan(finding->estimate.value))
                continue;
            const char *title = text_or(finding->title, row->title);
            if (!row->level && strcmp(title, row->title) != 0)
                note_of_run(remarks, pool_printf(pool, "%s stands for: %s", row->title, title),
                            name);
            if (row->level && strcmp(finding->traits.level.name, row->level->name) != 0)
                note_of_run(remarks, remark_on_parts(paper, row, run, pool), name);
            if (text_or(finding->remark, NULL))
                note_of_run(remarks, pool_printf(pool, "%s: %s", title, finding->remark), name);
            if (finding->reason)
                note_of_run(warnings, pool_printf(pool, "%s failed: %s", title, finding->reason),
                            name);
        }
    }
    add_sentences(notes, "", remarks, pool);
    add_sentences(notes, "Warning for ", warnings, pool);
}

struct text_list paper_notes(const struct paper *paper, struct pool *pool)
{
    struct text_list notes = {0};
    add_devices(&notes, paper, pool);
    add_legend(&notes, paper, pool);
    add_remarks_and_warnings(&notes, paper, pool);
    return notes;
}
