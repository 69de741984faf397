#include "reports/result/parse.h"

#include "reports/result/result.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char out_of_memory[] = "out of memory while reading it";

static bool starts_with(const char *text, size_t bytes, const char *prefix)
{
    return bytes >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

const char *result_foreign_encoding(const char *text, size_t bytes)
{
    if (starts_with(text, bytes, "\x1F\x8B"))
        return "compressed with gzip; unpack it first, or pass <(zcat FILE)";
    /* A result begins with ASCII, so in UTF-16 one of its first two bytes is zero. */
    if (starts_with(text, bytes, "\xFF\xFE") || starts_with(text, bytes, "\xFE\xFF") ||
        (bytes >= 4 && !text[0] != !text[1] && !text[0] == !text[2] && !text[1] == !text[3]))
        return "UTF-16 text, not UTF-8; save it as UTF-8";
    return NULL;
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

/* A parsed value costs far more memory than its text, so values are counted first, by the commas
 * and brackets before them. */
static bool has_too_many_values(const char *text, size_t bytes)
{
    size_t values = 0;
    for (size_t i = 0; bytes > RESULT_MAX_VALUES && i < bytes; i++)
        values += text[i] == ',' || text[i] == '[' || text[i] == '{';
    return values > RESULT_MAX_VALUES;
}

json_t *result_parse_text(struct pool *pool, const char *text, size_t bytes,
                          struct failure *failure)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (starts_with(text, bytes, byte_order_mark)) {
        text += strlen(byte_order_mark);
        bytes -= strlen(byte_order_mark);
    }
    const char *foreign = result_foreign_encoding(text, bytes);
    if (foreign) {
        failure_set(failure, "%s", foreign);
        return NULL;
    }
    if (has_too_many_values(text, bytes)) {
        failure_set(failure, "more than the limit of %d values", RESULT_MAX_VALUES);
        return NULL;
    }
    json_error_t error;
    errno = 0;
    json_t *document = json_loadb(text, bytes, JSON_REJECT_DUPLICATES, &error);
    /* When malloc fails, jansson gives no error or blames the token, so errno tells. */
    if (!document && errno == ENOMEM)
        failure_set(failure, "%s", out_of_memory);
    else if (!document)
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
    else if (!text)
        failure_set(failure, "%s", out_of_memory);
    else if (ferror(file))
        failure_set(failure, "%s", errno == EISDIR ? "a folder, not a file" : strerror(errno));
    else
        return text;
    free(text);
    return NULL;
}

json_t *result_parse_file(struct pool *pool, const char *path, struct failure *failure)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        failure_set(failure, "%s", strerror(errno));
        return NULL;
    }
    size_t bytes;
    char *text = read_bounded(file, &bytes, failure);
    fclose(file);
    json_t *document = text ? result_parse_text(pool, text, bytes, failure) : NULL;
    free(text);
    return document;
}
