/* The rows of a paper's table, from the findings' traits and titles. */
#include "reports/export/paper/paper.h"
#include "reports/result/device_words.h"
#include "reports/summary/levels.h"
#include "reports/summary/ratios.h"

/* The quantities of a level, in the order of their rows. */
static const struct quantity_row {
    enum finding_role role;
    const char *title;
    const char *direction; /* for host memory, which is copied to and from the device */
} quantities[] = {
    {FINDING_CAPACITY, "Size"},
    {FINDING_LATENCY, "Latency"},
    {FINDING_READ_BANDWIDTH, "Read", "To"},
    {FINDING_BROADCAST_BANDWIDTH, "Broadcast"},
    {FINDING_WRITE_BANDWIDTH, "Write", "From"},
    {FINDING_COPY_BANDWIDTH, "Copy"},
    {FINDING_TRIAD_BANDWIDTH, "Triad"},
};

static const struct finding *finding_with_role(const struct level *level, enum finding_role role)
{
    const struct finding *all[] = {level->size,  level->latency, level->read,
                                   level->write, level->copy,    level->triad};
    for (size_t i = 0; i < sizeof all / sizeof(const struct finding *); i++)
        if (all[i] && all[i]->traits.role == role)
            return all[i];
    return NULL;
}

static struct paper_row *add_row(struct paper *paper, const char *title, struct pool *pool)
{
    struct paper_row *row = POOL_APPEND(pool, paper->rows, paper->row_count);
    row->title = title;
    row->findings = pool_alloc(pool, paper->end_run, sizeof(const struct finding *));
    row->other_parts = pool_alloc(pool, paper->end_run, sizeof(const struct finding *));
    return row;
}

/* Where the levels' rows have put a finding. */
enum placing { NOT_PLACED, IN_A_CELL, IN_A_NOTE };

/* `placed` maps ids to placings for each run. A level's finding may be a copy, so only its id
 * counts. */
static enum placing placing_of(json_t **placed, size_t run, const struct finding *finding)
{
    return (enum placing)json_integer_value(json_object_get(placed[run], finding->id));
}

static void set_placing(json_t **placed, size_t run, const struct finding *finding,
                        enum placing placing)
{
    json_object_set_new(placed[run], finding->id, json_integer(placing));
}

/* One run may give a finding to a whole level, and another to a part, such as "L2, near". That part
 * joins the whole's row. Its other part goes into a note, since a row of its own would say that the
 * first run lacks it. `parts` are the levels that follow the whole. */
static void join_parts(struct paper_row *row, const struct level *parts, const struct level *end,
                       json_t **placed, struct pool *pool)
{
    const struct finding *whole = paper_first_finding(row);
    for (const struct level *part = parts;
         part < end && strcmp(levels_whole(part->name, pool), row->level->name) == 0; part++) {
        const struct finding *finding = finding_with_role(part, whole->traits.role);
        const struct finding *own = row->findings[part->run];
        if (!finding || row->other_parts[part->run])
            continue;
        if (!own && strcmp(finding->id, whole->id) == 0) {
            row->findings[part->run] = finding;
            set_placing(placed, part->run, finding, IN_A_CELL);
        } else if (own && *levels_part(own->traits.level.name) && !finding->reason) {
            row->other_parts[part->run] = finding;
            set_placing(placed, part->run, finding, IN_A_NOTE);
        }
    }
}

static const char *quantity_title(const struct paper *paper, const struct quantity_row *quantity,
                                  enum place place, struct pool *pool)
{
    if (place != PLACE_HOST || !quantity->direction)
        return quantity->title;
    bool gpus = strcmp(device_words(paper->results, paper->end_run).noun, "GPU") == 0;
    return pool_printf(pool, "%s %s", quantity->direction, gpus ? "GPU" : "device");
}

/* `runs` are what `count` runs say of one level, and later levels follow them up to `end`. */
static void add_level_rows(struct paper *paper, const struct level *runs, size_t count,
                           const struct level *end, json_t **placed, struct pool *pool)
{
    const struct finding_level *level = NULL;
    for (const struct quantity_row *quantity = quantities;
         quantity < quantities + COUNT_OF(quantities); quantity++) {
        struct paper_row *row = NULL;
        for (const struct level *own = runs; own < runs + count; own++) {
            const struct finding *finding = finding_with_role(own, quantity->role);
            if (!finding || placing_of(placed, own->run, finding) != NOT_PLACED)
                continue;
            if (!level)
                level = &finding->traits.level;
            if (!row)
                row = add_row(paper, quantity_title(paper, quantity, level->place, pool), pool);
            row->level = level;
            row->findings[own->run] = finding;
            set_placing(placed, own->run, finding, IN_A_CELL);
        }
        if (row && !*levels_part(level->name))
            join_parts(row, runs + count, end, placed, pool);
    }
}

/* Whether the levels' rows already hold every value of a finding. `places` is from ratios_index. */
static bool is_placed(const struct paper *paper, const json_t *places, json_t **placed)
{
    bool any = false;
    for (size_t run = 0; run < paper->end_run; run++) {
        const struct finding *finding = ratios_finding(places, paper->results, run);
        if (!finding || isnan(finding->estimate.value))
            continue;
        if (placing_of(placed, run, finding) != IN_A_CELL)
            return false;
        any = true;
    }
    return any;
}

static void add_other_rows(struct paper *paper, json_t **placed, struct pool *pool)
{
    const char *id;
    json_t *places;
    json_t *index = ratios_index(paper->results, paper->end_run, pool);
    json_object_foreach(index, id, places)
    {
        if (is_placed(paper, places, placed))
            continue;
        struct paper_row *row = add_row(paper, id, pool);
        for (size_t run = 0; run < paper->end_run; run++)
            row->findings[run] = ratios_finding(places, paper->results, run);
        row->title = text_or(paper_first_finding(row)->title, id);
    }
}

void paper_add_rows(struct paper *paper, struct pool *pool)
{
    json_t **placed = pool_alloc(pool, paper->end_run, sizeof(json_t *));
    for (size_t run = 0; run < paper->end_run; run++)
        placed[run] = pool_keep(pool, json_object());
    struct levels levels = levels_of_runs(paper->results, paper->end_run, pool);
    for (size_t first = 0, end = 0; first < levels.count; first = end) {
        while (end < levels.count && levels.items[end].order == levels.items[first].order)
            end++;
        add_level_rows(paper, &levels.items[first], end - first, levels.items + levels.count,
                       placed, pool);
    }
    add_other_rows(paper, placed, pool);
}
