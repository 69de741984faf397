#include "reports/gate/verdict.h"

#include "reports/base/escape.h"
#include "reports/result/write.h"

#include <math.h>
#include <string.h>

const char *const verdict_format_names[] = {"text", "markdown", "json", "junit", NULL};

void verdict_add_case(struct verdict *verdict, struct pool *pool, struct verdict_case judged)
{
    *POOL_APPEND(pool, verdict->cases, verdict->case_count) = judged;
}

void verdict_advise(struct verdict *verdict, struct pool *pool, const char *step)
{
    for (size_t i = 0; i < verdict->next_steps.count; i++)
        if (strcmp(verdict->next_steps.items[i], step) == 0)
            return;
    text_list_add(&verdict->next_steps, pool, "%s", step);
}

static size_t count_cases(const struct verdict *verdict, enum outcome outcome)
{
    size_t count = 0;
    for (size_t i = 0; i < verdict->case_count; i++)
        count += verdict->cases[i].outcome == outcome;
    return count;
}

enum outcome verdict_outcome(const struct verdict *verdict)
{
    enum outcome worst = OUTCOME_UNJUDGED;
    for (size_t i = 0; i < verdict->case_count; i++)
        worst = outcome_worse(worst, verdict->cases[i].outcome);
    return worst == OUTCOME_UNJUDGED ? OUTCOME_UNDECIDED : worst;
}

struct text_list verdict_troubles(const struct verdict *verdict, struct pool *pool)
{
    struct text_list troubles = {0};
    struct text_list warnings = {0};
    for (size_t i = 0; i < verdict->case_count; i++) {
        const struct verdict_case *judged = &verdict->cases[i];
        if (judged->outcome >= OUTCOME_WARNING)
            text_list_add(judged->outcome == OUTCOME_WARNING ? &warnings : &troubles, pool, "%s",
                          judged->name);
    }
    struct text_list parts = {0};
    if (troubles.count)
        text_list_add(&parts, pool, "not passed: %s", text_list_join(&troubles, pool, ", "));
    if (warnings.count)
        text_list_add(&parts, pool, "%s: %s", verdict_count(pool, warnings.count, "warning"),
                      text_list_join(&warnings, pool, ", "));
    return parts;
}

const char *outcome_name(enum outcome outcome)
{
    static const char *const names[] = {"unjudged", "passed", "warning", "undecided", "failed"};
    return names[outcome];
}

const char *verdict_count(struct pool *pool, size_t count, const char *noun)
{
    return pool_printf(pool, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *verdict_tally(struct pool *pool, const size_t counts[OUTCOME_FAILED + 1])
{
    struct text_list parts = {0};
    for (enum outcome outcome = OUTCOME_FAILED; outcome >= OUTCOME_PASSED; outcome--)
        if (counts[outcome])
            text_list_add(&parts, pool, "%zu %s", counts[outcome],
                          outcome == OUTCOME_WARNING ? "passed with a warning"
                                                     : outcome_name(outcome));
    return text_list_join(&parts, pool, ", ");
}

const char *verdict_change(struct pool *pool, double change)
{
    if (isnan(change))
        return "";
    if (isinf(change))
        return "from zero";
    return change == 0 ? "0%" : pool_printf(pool, "%+.2f%%", 100 * change);
}

const char *verdict_headline(const struct verdict *verdict)
{
    enum outcome outcome = verdict_outcome(verdict);
    return outcome_passes(outcome) ? "PASS" : outcome == OUTCOME_FAILED ? "FAIL" : "CANNOT DECIDE";
}

static void print_text(FILE *out, const struct verdict *verdict, struct pool *pool)
{
    fprintf(out, "%s: %s\n", verdict_headline(verdict), escape_terminal(pool, verdict->summary));
    for (size_t i = 0; i < verdict->notes.count; i++)
        fprintf(out, "%s%s\n", i ? "" : "\n", escape_terminal(pool, verdict->notes.items[i]));
    if (verdict->table.row_count > 1) {
        fputc('\n', out);
        table_print_text(out, &verdict->table, false, pool);
    }
    for (size_t i = 0; i < verdict->next_steps.count; i++)
        fprintf(out, "%s- %s\n", i ? "" : "\nWhat to do next:\n",
                escape_terminal(pool, verdict->next_steps.items[i]));
}

static void print_markdown(FILE *out, const struct verdict *verdict, struct pool *pool)
{
    fprintf(out, "### memstrata %s: %s\n\n%s\n", verdict->command, verdict_headline(verdict),
            escape_markdown(pool, verdict->summary));
    for (size_t i = 0; i < verdict->notes.count; i++)
        fprintf(out, "%s- %s\n", i ? "" : "\n", escape_markdown(pool, verdict->notes.items[i]));
    if (verdict->table.row_count > 1) {
        fputc('\n', out);
        table_print_markdown(out, &verdict->table, pool);
    }
    for (size_t i = 0; i < verdict->next_steps.count; i++)
        fprintf(out, "%s- %s\n", i ? "" : "\n**What to do next**\n\n",
                escape_markdown(pool, verdict->next_steps.items[i]));
    if (verdict->folded.row_count > 1) {
        fprintf(out, "\n<details><summary>%zu more</summary>\n\n", verdict->folded.row_count - 1);
        table_print_markdown(out, &verdict->folded, pool);
        fputs("\n</details>\n", out);
    }
}

static void print_json(FILE *out, const struct verdict *verdict, struct pool *pool)
{
    json_t *steps = json_array();
    for (size_t i = 0; i < verdict->next_steps.count; i++)
        json_array_append_new(steps, text_to_json(pool, verdict->next_steps.items[i]));
    /* The outcome follows the exit code, so warnings are counted beside it. */
    enum outcome outcome = verdict_outcome(verdict);
    json_t *document =
        json_pack("{ss ss sI so so}", "command", verdict->command, "outcome",
                  outcome_name(outcome_passes(outcome) ? OUTCOME_PASSED : outcome), "warnings",
                  (json_int_t)count_cases(verdict, OUTCOME_WARNING), "summary",
                  text_to_json(pool, verdict->summary), "next_steps", steps);
    json_object_update(document, verdict->subject);
    json_t *cases = json_array();
    for (size_t i = 0; i < verdict->case_count; i++) {
        const struct verdict_case *judged = &verdict->cases[i];
        json_t *object = json_pack("{so ss so}", "name", text_to_json(pool, judged->name),
                                   "outcome", outcome_name(judged->outcome), "message",
                                   text_to_json(pool, judged->message));
        json_object_update(object, judged->details);
        json_array_append_new(cases, object);
    }
    json_object_set_new(document, "cases", cases);
    fputs(document_text(pool, pool_keep(pool, document)), out);
}

/* An undecided case is an error, not a skip: CI systems show a skip as green. */
static void print_junit(FILE *out, const struct verdict *verdict, struct pool *pool)
{
    static const char *const elements[] = {[OUTCOME_UNJUDGED] = "skipped",
                                           [OUTCOME_UNDECIDED] = "error",
                                           [OUTCOME_FAILED] = "failure"};
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            " <testsuite name=\"memstrata %s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
            "skipped=\"%zu\">\n",
            verdict->command, verdict->case_count, count_cases(verdict, OUTCOME_FAILED),
            count_cases(verdict, OUTCOME_UNDECIDED), count_cases(verdict, OUTCOME_UNJUDGED));
    for (size_t i = 0; i < verdict->case_count; i++) {
        const struct verdict_case *judged = &verdict->cases[i];
        const char *message = escape_html(pool, judged->message);
        fprintf(out, "  <testcase classname=\"memstrata.%s\" name=\"%s\">", verdict->command,
                escape_html(pool, judged->name));
        if (outcome_passes(judged->outcome))
            fprintf(out, "<system-out>%s%s</system-out>",
                    judged->outcome == OUTCOME_WARNING ? "warning: " : "", message);
        else
            fprintf(out, "<%s message=\"%s\"/>", elements[judged->outcome], message);
        fputs("</testcase>\n", out);
    }
    fprintf(out, "  <system-out>%s\n", escape_html(pool, verdict->summary));
    for (size_t i = 0; i < verdict->notes.count; i++)
        fprintf(out, "%s\n", escape_html(pool, verdict->notes.items[i]));
    for (size_t i = 0; i < verdict->next_steps.count; i++)
        fprintf(out, "Next: %s\n", escape_html(pool, verdict->next_steps.items[i]));
    fputs("</system-out>\n </testsuite>\n</testsuites>\n", out);
}

void verdict_print(FILE *out, const struct verdict *verdict, enum verdict_format format,
                   struct pool *pool)
{
    static void (*const printers[])(FILE *, const struct verdict *, struct pool *) = {
        print_text, print_markdown, print_json, print_junit};
    printers[format](out, verdict, pool);
}
