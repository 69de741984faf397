/* From a file to its JSON document, with messages that name what is wrong with the file. */
#pragma once

#include "reports/base/failure.h"
#include "reports/base/pool.h"

/* Curves are most of a file and of the time to parse it, so a reader of thousands leaves them out.
 */
enum result_parts { RESULT_WHOLE, RESULT_WITHOUT_CURVES };

/* The pool owns the document. NULL on failure. May overwrite `text`. */
json_t *result_parse_text(struct pool *pool, char *text, size_t bytes, enum result_parts parts,
                          struct failure *failure);
json_t *result_parse_file(struct pool *pool, const char *path, enum result_parts parts,
                          struct failure *failure);
