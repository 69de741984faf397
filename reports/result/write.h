/* From a result to JSON. */
#pragma once

#include "reports/base/failure.h"
#include "reports/result/result.h"

/* Each returns a new reference. */
json_t *result_to_json(const struct result *result);
/* null for NaN or infinity, and an integer for a whole number, so that sizes keep every digit. */
json_t *number_to_json(double number);
/* Valid as a JSON string, whatever bytes a path holds; null for NULL. A new reference. */
json_t *text_to_json(struct pool *pool, const char *text);

/* A document as the text that every JSON output has, with its final newline. */
const char *document_text(struct pool *pool, const json_t *document);

/* Replaces `path` atomically; "-" is standard output. */
bool result_save(const struct result *result, const char *path, struct failure *failure);
