/* C integer expressions, as a kernel's author would paste them: C's operators, precedence, literals
 * and types. What C leaves undefined, such as a division by zero or a signed overflow, is refused.
 * Every error message starts with the column of its cause. */
#pragma once

#include "reports/base/failure.h"
#include "reports/base/pool.h"

#include <stdint.h>

enum { EXPRESSION_MAX_BYTES = 4096, EXPRESSION_MAX_NESTING = 256, EXPRESSION_MAX_NAMES = 64 };

/* In the order of C's usual conversions: of two operands' types, the later one wins. */
enum integer_type { TYPE_INT, TYPE_UNSIGNED, TYPE_LONG, TYPE_UNSIGNED_LONG };

/* A name that an expression may use. Synonyms share a slot. */
struct expression_name {
    const char *name;
    unsigned slot; /* where expression_evaluate finds its value; below EXPRESSION_MAX_NAMES */
    enum integer_type type;
};

struct expression {
    struct expression_step *steps; /* in postfix order */
    size_t step_count;
    uint64_t used_slots; /* a bit for each slot that it reads */
    bool has_long;       /* whether any number, name or cast in it has 64 bits */
};

struct expression_source {
    const char *text; /* columns count from here */
    const struct expression_name *names;
    size_t name_count;
    const char *unknown_name_advice; /* ends the message about an unknown name; may be NULL */
};

/* Parses from `*cursor`, a place in the source's text, up to the end of the text or to the first of
 * the characters in `stops` that stands outside parentheses, and leaves `*cursor` there. */
bool expression_parse_part(const struct expression_source *source, const char **cursor,
                           const char *stops, struct pool *pool, struct expression *expression,
                           struct failure *failure);

/* Refuses anything but blanks and a semicolon from the place `at` in `text` on. */
bool expression_check_end(const char *text, const char *at, struct failure *failure);

/* Parses the whole text. */
bool expression_parse(const struct expression_source *source, struct pool *pool,
                      struct expression *expression, struct failure *failure);

bool expression_evaluate(const struct expression *expression, const int64_t *slots, int64_t *value,
                         struct failure *failure);

/* Passes over white space, and over the backslashes that continue a macro's line. */
const char *expression_skip_blanks(const char *at);

/* How many bytes the name at `at` has, or 0. A name may hold dots, as threadIdx.y does. */
size_t expression_name_bytes(const char *at);

/* Passes over "NAME[" or "[", and says whether it stood at the cursor. */
bool expression_open_subscript(const char **cursor);

/* Records "column N: expected EXPECTED, not ..." about the place `at` in `text`. Returns false. */
bool expression_refuse(const char *text, const char *at, const char *expected,
                       struct failure *failure);
