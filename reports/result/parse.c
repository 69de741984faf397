#include "reports/result/parse.h"

#include "reports/result/read.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool starts_with(const char *text, size_t bytes, const char *prefix)
{
    return bytes >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

/* The index after the string that opens at `start`. */
static size_t string_end(const char *text, size_t bytes, size_t start)
{
    size_t i = start + 1;
    while (i < bytes && text[i] != '"')
        i += text[i] == '\\' ? 2 : 1;
    return i < bytes ? i + 1 : bytes;
}

/* Empties each probe's list of series, in place, and returns the new length. Line ends stay, so
 * that a mistake elsewhere is still reported on its own line. */
static size_t drop_curves(char *text, size_t bytes)
{
    enum { PROBE_DEPTH = 3 }; /* the result, its list of probes, a probe */
    size_t kept = 0;
    long depth = 0;
    bool after_series_key = false;
    bool dropping = false;
    for (size_t i = 0; i < bytes;) {
        char letter = text[i];
        if (letter == '"') {
            size_t end = string_end(text, bytes, i);
            if (!dropping) {
                after_series_key =
                    depth == PROBE_DEPTH && starts_with(text + i, end - i, "\"series\"");
                memmove(text + kept, text + i, end - i);
                kept += end - i;
            }
            i = end;
            continue;
        }
        if (letter == ']' || letter == '}') {
            depth--;
            dropping &= depth > PROBE_DEPTH;
            after_series_key = false;
        }
        if (!dropping || letter == '\n')
            text[kept++] = letter;
        if (letter == '[' || letter == '{') {
            depth++;
            dropping |= after_series_key && letter == '[';
            after_series_key = false;
        }
        i++;
    }
    return kept;
}

static void explain(const json_error_t *error, const char *text, size_t bytes,
                    struct failure *failure)
{
    size_t first = 0;
    while (first < bytes && text[first] && strchr(" \t\r\n", text[first]))
        first++;
    enum json_error_code code = json_error_code(error);
    if (first == bytes)
        failure_set(failure, "the file is empty");
    else if (code == json_error_invalid_utf8)
        failure_set(failure, "line %d is not UTF-8 text; if this is a result, save it as UTF-8",
                    error->line);
    else if (code == json_error_stack_overflow)
        failure_set(failure, "nested too deeply to be a memstrata result");
    else if (text[first] != '{')
        failure_set(failure, "not a memstrata result: it is not a JSON object");
    else if (code == json_error_premature_end_of_input || (size_t)error->position >= bytes)
        failure_set(failure, "truncated: the JSON breaks off at line %d", error->line);
    else
        failure_set(failure, "invalid JSON at line %d: %s", error->line, error->text);
}

/* Each parsed value costs far more memory than its text. Counting commas needs no parser. */
static bool has_too_many_values(const char *text, size_t bytes)
{
    size_t values = 0;
    for (size_t i = 0; bytes > RESULT_MAX_VALUES && i < bytes; i++)
        values += text[i] == ',' || text[i] == '[' || text[i] == '{';
    return values > RESULT_MAX_VALUES;
}

json_t *result_parse_text(struct pool *pool, char *text, size_t bytes, enum result_parts parts,
                          struct failure *failure)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (starts_with(text, bytes, byte_order_mark)) {
        text += strlen(byte_order_mark);
        bytes -= strlen(byte_order_mark);
    }
    if (parts == RESULT_WITHOUT_CURVES)
        bytes = drop_curves(text, bytes);
    if (has_too_many_values(text, bytes)) {
        failure_set(failure, "more than the limit of %d values", RESULT_MAX_VALUES);
        return NULL;
    }
    json_error_t error;
    json_t *document = json_loadb(text, bytes, JSON_REJECT_DUPLICATES, &error);
    if (!document)
        explain(&error, text, bytes, failure);
    return pool_keep(pool, document);
}

/* The caller frees the text. A pipe has no size, so it is read to one byte past the limit. */
static char *read_bounded(FILE *file, size_t *bytes, struct failure *failure)
{
    struct stat status;
    bool sized = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
    *bytes = sized ? (size_t)status.st_size : RESULT_MAX_BYTES;
    char *text = NULL;
    if (*bytes <= RESULT_MAX_BYTES) {
        text = malloc(*bytes + 1);
        *bytes = text ? fread(text, 1, *bytes + 1, file) : 0;
    }
    if (*bytes > RESULT_MAX_BYTES)
        failure_set(failure, "larger than the limit of %d MiB", RESULT_MAX_BYTES >> 20);
    else if (!text || ferror(file))
        failure_set(failure, "%s", errno == EISDIR ? "a folder, not a file" : strerror(errno));
    else
        return text;
    free(text);
    return NULL;
}

json_t *result_parse_file(struct pool *pool, const char *path, enum result_parts parts,
                          struct failure *failure)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        failure_set(failure, "%s", strerror(errno));
        return NULL;
    }
    size_t bytes;
    char *text = read_bounded(file, &bytes, failure);
    fclose(file);
    json_t *document = text ? result_parse_text(pool, text, bytes, parts, failure) : NULL;
    free(text);
    return document;
}
