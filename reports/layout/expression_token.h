/* Reads the numbers, names and casts of an expression. Each reader moves `*cursor` past its token.
 */
#pragma once

#include "reports/layout/expression_step.h"

/* The column of the place `at` in `text`, counted in characters from 1. */
unsigned token_column(const char *text, const char *at);

/* `step` comes with its column set. */
bool token_read_number(const char **cursor, struct expression_step *step, struct failure *failure);
bool token_read_name(const struct expression_source *source, const char **cursor,
                     struct expression_step *step, struct pool *pool, struct failure *failure);
/* Returns false, and moves nothing, unless a cast stands at the cursor: "(int)", or the "int" or
 * "static_cast<int>" before a '('. */
bool token_read_cast(const char **cursor, struct expression_step *step);
