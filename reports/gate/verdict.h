/* What a gate decided and why, in a form that prints as text, Markdown, JSON or JUnit. */
#pragma once

#include "reports/base/table.h"

/* From the mildest to the worst. A verdict has the worst outcome of its cases. */
enum outcome {
    OUTCOME_UNJUDGED,  /* ignored, informative or not recorded: it counts for nothing */
    OUTCOME_PASSED,    /* ok */
    OUTCOME_WARNING,   /* worth a look, but it passes */
    OUTCOME_UNDECIDED, /* it should have been judged, and could not be */
    OUTCOME_FAILED,    /* a fault or a regression */
};

static inline bool outcome_passes(enum outcome outcome)
{
    return outcome == OUTCOME_PASSED || outcome == OUTCOME_WARNING;
}

static inline enum outcome outcome_worse(enum outcome a, enum outcome b)
{
    return a > b ? a : b;
}

enum verdict_format { VERDICT_TEXT, VERDICT_MARKDOWN, VERDICT_JSON, VERDICT_JUNIT };
extern const char *const verdict_format_names[];

/* One thing that was judged: a finding, a health check, a GPU. */
struct verdict_case {
    const char *name;
    enum outcome outcome;
    const char *message;
    json_t *details; /* more keys for the JSON form; the pool owns it */
};

/* All text is plain: printing escapes it. */
struct verdict {
    const char *command;
    const char *summary;
    json_t *subject;             /* more keys for the JSON form; the pool owns it */
    struct text_list notes;      /* above the table */
    struct table table;          /* what people should read */
    struct table folded;         /* the rest, which Markdown folds away and text leaves out */
    struct text_list next_steps; /* below the table; see verdict_advise */
    struct verdict_case *cases;  /* what programs read */
    size_t case_count;
};

void verdict_add_case(struct verdict *verdict, struct pool *pool, struct verdict_case judged);
/* Says what to do next, as every verdict but a clean pass must. Repeats are left out. */
void verdict_advise(struct verdict *verdict, struct pool *pool, const char *step);
/* Never OUTCOME_UNJUDGED: a verdict that judged nothing is undecided. */
enum outcome verdict_outcome(const struct verdict *verdict);
/* For a summary: the names of the cases that did not pass, and then those of the warnings. */
struct text_list verdict_troubles(const struct verdict *verdict, struct pool *pool);
const char *outcome_name(enum outcome outcome);
/* PASS, FAIL or CANNOT DECIDE. */
const char *verdict_headline(const struct verdict *verdict);
/* Counts by outcome, as "1 failed, 7 passed". The unjudged are left out. */
const char *verdict_tally(struct pool *pool, const size_t counts[OUTCOME_FAILED + 1]);

void verdict_print(FILE *out, const struct verdict *verdict, enum verdict_format format,
                   struct pool *pool);

/* "1 run", "2 runs". */
const char *verdict_count(struct pool *pool, size_t count, const char *noun);
/* A fraction as "+1.25%"; "" for NaN. */
const char *verdict_change(struct pool *pool, double change);
