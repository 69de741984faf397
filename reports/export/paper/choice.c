/* --only and --ignore for a paper's table. */
#include "reports/base/escape.h"
#include "reports/base/nearest.h"
#include "reports/export/paper/paper.h"

#include <ctype.h>
#include <string.h>

typedef bool row_matcher(const struct paper *paper, const struct paper_row *row,
                         const char *pattern);

/* "l2" begins "L2" and "L2, near", and "read" begins "read_bandwidth". "l" begins neither. */
static bool begins_with_words(const char *text, const char *words)
{
    size_t bytes = strlen(words);
    return bytes && strncasecmp(text, words, bytes) == 0 && !isalnum((unsigned char)text[bytes]);
}

static bool matches_words(const struct paper *paper, const struct paper_row *row,
                          const char *pattern)
{
    (void)paper;
    if (!row->level)
        return false;
    const char *role = finding_role_names[paper_first_finding(row)->traits.role];
    const char *roles_last_word = strrchr(role, '_') ? strrchr(role, '_') + 1 : role;
    return begins_with_words(row->level->name, pattern) || begins_with_words(row->title, pattern) ||
           begins_with_words(role, pattern) || begins_with_words(roles_last_word, pattern);
}

static bool matches_id(const struct paper *paper, const struct paper_row *row, const char *pattern)
{
    for (size_t run = 0; run < paper->end_run; run++)
        if (row->findings[run] && name_matches(pattern, row->findings[run]->id))
            return true;
    return false;
}

static bool matches_probe(const struct paper *paper, const struct paper_row *row,
                          const char *pattern)
{
    for (size_t run = 0; run < paper->end_run; run++)
        if (row->findings[run] && name_matches(pattern, row->findings[run]->probe))
            return true;
    return false;
}

/* A pattern has the first of these meanings that marks any row. */
static bool mark_rows(const struct paper *paper, const char *pattern, bool *marks)
{
    static row_matcher *const meanings[] = {matches_words, matches_id, matches_probe};
    bool any = false;
    for (size_t meaning = 0; !any && meaning < COUNT_OF(meanings); meaning++)
        for (size_t i = 0; i < paper->row_count; i++)
            if (meanings[meaning](paper, &paper->rows[i], pattern))
                any = marks[i] = true;
    return any;
}

/* In lower case, as ids are, and without blanks at its ends. */
static char *tidied(const char *text, struct pool *pool)
{
    char *tidy = pool_printf(pool, "%s", text + strspn(text, " "));
    for (size_t end = strlen(tidy); end && tidy[end - 1] == ' '; end--)
        tidy[end - 1] = '\0';
    return text_in_lower_case(pool, tidy);
}

static void offer_first_word(struct nearest *nearest, struct text_list *valid, const char *text,
                             struct pool *pool)
{
    enum { MOST_LISTED = 40 };
    char *word = tidied(escape_terminal(pool, text), pool);
    word[strcspn(word, " ,_")] = '\0';
    nearest_offer(nearest, word);
    if (valid->count < MOST_LISTED)
        nearest_list_once(valid, word, pool);
}

static bool refuse(const struct paper *paper, const char *option, const char *pattern,
                   struct pool *pool, struct failure *failure)
{
    struct nearest nearest = {.typed = pattern};
    struct text_list valid = {0};
    const struct paper_row *end = paper->rows + paper->row_count;
    for (const struct paper_row *row = paper->rows; row < end && row->level; row++)
        offer_first_word(&nearest, &valid, row->level->name, pool);
    for (const struct paper_row *row = paper->rows; row < end; row++) {
        const struct finding *finding = paper_first_finding(row);
        nearest_offer(&nearest, escape_terminal(pool, finding->id));
        if (row->level)
            offer_first_word(&nearest, &valid, finding_role_names[finding->traits.role], pool);
    }
    text_list_add(&valid, pool, "%sthe findings that 'memstrata show --all' lists",
                  valid.count ? "or " : "");
    return FAIL(failure, "--%s '%.80s' matches no row; %s", option, escape_terminal(pool, pattern),
                nearest_advice(&nearest, &valid, pool));
}

/* Commas divide patterns, unless they are part of a level's name, as in "L2, near". */
static bool mark_patterns(const struct paper *paper, const char *option,
                          const struct text_list *values, bool *marks, struct pool *pool,
                          struct failure *failure)
{
    for (size_t i = 0; i < values->count; i++) {
        char *rest = tidied(values->items[i], pool);
        if (mark_rows(paper, rest, marks))
            continue;
        for (const char *part; (part = strsep(&rest, ","));) {
            const char *pattern = tidied(part, pool);
            if (!mark_rows(paper, pattern, marks))
                return refuse(paper, option, pattern, pool, failure);
        }
    }
    return true;
}

bool paper_choose_rows(struct paper *paper, const struct paper_request *request, struct pool *pool,
                       struct failure *failure)
{
    bool *wanted = pool_alloc(pool, paper->row_count, sizeof *wanted);
    bool *ignored = pool_alloc(pool, paper->row_count, sizeof *ignored);
    if (!mark_patterns(paper, "only", &request->only, wanted, pool, failure) ||
        !mark_patterns(paper, "ignore", &request->ignore, ignored, pool, failure))
        return false;
    /* Without --only, the table is the hierarchy. Runs that have none show what they do have. */
    for (size_t i = 0; !request->only.count && i < paper->row_count; i++)
        wanted[i] = paper->rows[i].level || !paper->rows[0].level;

    size_t kept = 0;
    for (size_t i = 0; i < paper->row_count; i++)
        if (wanted[i] && !ignored[i])
            paper->rows[kept++] = paper->rows[i];
    paper->row_count = kept;
    return kept || !request->ignore.count || FAIL(failure, "--ignore leaves no row of the table");
}
