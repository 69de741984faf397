#include "reports/result/protect.h"

#include "reports/base/output.h"
#include "reports/result/parse.h"
#include "reports/result/read.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum content { CONTENT_OTHER, CONTENT_BASELINE, CONTENT_MEASUREMENT, CONTENT_UNREADABLE };

/* `head` ends with a NUL beyond its `bytes`. */
static bool has_key(const char *head, size_t bytes, const char *key)
{
    for (const char *at = head; (at = memmem(at, bytes - (size_t)(at - head), key, strlen(key)));) {
        at += strlen(key);
        if (at[strspn(at, " \t\r\n")] == ':')
            return true;
    }
    return false;
}

/* In whatever order its keys are, a result has one of these near its start. */
static bool may_start_a_result(const char *head, size_t bytes)
{
    static const char *const keys[] = {"\"schema\"", "\"device\"", "\"findings\"", "\"probes\""};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (has_key(head, bytes, keys[i]))
            return true;
    return result_foreign_encoding(head, bytes) != NULL;
}

static enum content parsed_content(const char *path, struct pool *pool)
{
    struct failure ignored = {0};
    struct result result;
    json_t *document = result_parse_file(pool, path, &ignored);
    if (!document)
        return CONTENT_UNREADABLE;
    if (result_from_json(pool, document, &result, &ignored))
        return result.run.merged_runs ? CONTENT_BASELINE : CONTENT_MEASUREMENT;
    bool result_like = json_object_get(document, "run") || json_object_get(document, "device") ||
                       fact_number(document, "schema") > RESULT_SCHEMA;
    return result_like ? CONTENT_UNREADABLE : CONTENT_OTHER;
}

/* Only a file's head is read at first, since an earlier export may be far larger than a result. */
static enum content content_of(const char *path)
{
    enum { HEAD_BYTES = 64 << 10 };
    if (output_is_stream(path))
        return CONTENT_OTHER;
    FILE *file = fopen(path, "rb");
    if (!file)
        return errno == ENOENT || errno == ENOTDIR ? CONTENT_OTHER : CONTENT_UNREADABLE;
    struct pool pool = {0};
    char *head = pool_alloc(&pool, HEAD_BYTES + 1, 1);
    size_t bytes = fread(head, 1, HEAD_BYTES, file);
    fclose(file);
    enum content content =
        may_start_a_result(head, bytes) ? parsed_content(path, &pool) : CONTENT_OTHER;
    pool_free(&pool);
    return content;
}

static bool refuse(const char *path, enum content content, struct failure *failure)
{
    static const char *const holds[] = {
        [CONTENT_BASELINE] = "holds a baseline",
        [CONTENT_MEASUREMENT] = "holds a measurement",
        [CONTENT_UNREADABLE] = "may hold a measurement that this memstrata cannot read",
    };
    return FAIL(failure, "the output %s %s, so it was left as it is; give -o another name", path,
                holds[content]);
}

bool protect_measurement(const char *path, struct failure *failure)
{
    enum content content = content_of(path);
    return content == CONTENT_OTHER || content == CONTENT_BASELINE ||
           refuse(path, content, failure);
}

bool protect_baseline(const char *path, struct failure *failure)
{
    return content_of(path) != CONTENT_BASELINE || refuse(path, CONTENT_BASELINE, failure);
}

bool protect_result(const char *path, struct failure *failure)
{
    enum content content = content_of(path);
    return content == CONTENT_OTHER || refuse(path, content, failure);
}
