/* From a file to its JSON document, with messages that name what is wrong with the file. */
#pragma once

#include "reports/base/failure.h"
#include "reports/base/pool.h"

/* The pool owns the document. NULL on failure. */
json_t *result_parse_text(struct pool *pool, const char *text, size_t bytes,
                          struct failure *failure);
json_t *result_parse_file(struct pool *pool, const char *path, struct failure *failure);

/* If a file's first bytes show gzip or UTF-16, a message that says so; otherwise NULL. */
const char *result_foreign_encoding(const char *text, size_t bytes);
