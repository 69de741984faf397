/* Any bytes are refused with a message, or give a result that every gate and export can print. */
#include "reports/export/export.h"
#include "reports/gate/baseline/baseline.h"
#include "reports/gate/compare/comparison.h"
#include "reports/gate/fleet/fleet.h"
#include "reports/gate/health/health.h"
#include "reports/result/parse.h"
#include "reports/result/read.h"
#include "reports/result/write.h"
#include "reports/summary/summary.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static bool parse(struct pool *pool, const void *data, size_t bytes, struct result *result)
{
    struct failure failure = {0};
    json_t *document = result_parse_text(pool, data, bytes, &failure);
    bool parsed = document && result_from_json(pool, document, result, &failure);
    REQUIRE(parsed != failure_is_set(&failure));
    result->path = "input";
    return parsed;
}

static struct result written_and_read(struct pool *pool, const struct result *result)
{
    const char *text = document_text(pool, pool_keep(pool, result_to_json(result)));
    struct result copy;
    REQUIRE(text && parse(pool, text, strlen(text), &copy));
    REQUIRE(copy.finding_count == result->finding_count && copy.probe_count == result->probe_count);
    return copy;
}

static void print_every_way(struct pool *pool, struct verdict verdict)
{
    for (enum verdict_format format = 0; verdict_format_names[format]; format++) {
        struct text text;
        verdict_print(text_open(&text), &verdict, format, pool);
        const char *printed = text_close(&text, pool);
        REQUIRE(!strchr(printed, '\033'));
        REQUIRE(format != VERDICT_JSON || pool_keep(pool, json_loads(printed, 0, NULL)));
    }
}

static void judge(struct pool *pool, const struct result *base, const struct result *fresh)
{
    struct comparison comparison = comparison_make(pool, base, fresh, &(struct selection){0});
    print_every_way(pool, comparison_verdict(pool, &comparison, false));
    struct health health = health_judge(pool, fresh, &(struct selection){0});
    print_every_way(pool, health_as_verdict(pool, fresh, &health));

    struct fleet fleet = {.pool = pool};
    fleet_add(&fleet, base);
    fleet_add(&fleet, fresh);
    fleet_judge(&fleet);
    print_every_way(pool, fleet_verdict(&fleet));

    struct baseline baseline = {.pool = pool, .selection = &(struct selection){0}};
    struct failure failure = {0};
    if (baseline_add(&baseline, base, &failure) && baseline_add(&baseline, fresh, &failure))
        written_and_read(pool, baseline_finish(&baseline));

    struct text text;
    summary_print(text_open(&text), fresh, true, false);
    text_close(&text, pool);
}

/* Last, since an export removes the identity from the results. */
static void export_every_way(struct pool *pool, struct result *base, struct result *fresh)
{
    for (size_t i = 0; export_format_names[i / 2]; i++) {
        struct export_job job = {pool, export_formats[i / 2], .findings = i % 2};
        struct failure failure = {0};
        if (export_open(&job, 2, &failure) && export_add(&job, base, pool, &failure) &&
            export_add(&job, fresh, pool, &failure) && export_finish(&job, &failure)) {
            struct text text;
            REQUIRE(export_print(text_open(&text), &job));
            const char *printed = text_close(&text, pool);
            REQUIRE(!strpbrk(printed, "\033" SPOOL_BLANK_1 SPOOL_BLANK_2 SPOOL_BLANK_3));
            REQUIRE(*printed != '{' || pool_keep(pool, json_loads(printed, 0, NULL)));
        }
        export_close(&job);
    }
}

/* A form feed, which JSON forbids, divides an input into a base and a new result. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    struct pool pool = {0};
    const uint8_t *divider = memchr(data, '\f', bytes);
    size_t base_bytes = divider ? (size_t)(divider - data) : bytes;
    struct result base;
    struct result fresh;
    if (parse(&pool, data, base_bytes, &base)) {
        if (!divider || !parse(&pool, divider + 1, bytes - base_bytes - 1, &fresh))
            fresh = written_and_read(&pool, &base);
        judge(&pool, &base, &fresh);
        export_every_way(&pool, &base, &fresh);
    }
    pool_free(&pool);
    return 0;
}
