/* The result files that a subcommand's operands name. */
#pragma once

#include "bench/cli/command.h"
#include "reports/base/text.h"
#include "reports/result/result.h"

/* Refuses more than `most` operands. Call it before reading any file. */
bool inputs_within_limit(const struct arguments *arguments, size_t most, struct failure *failure);

/* The values of --name: none, or one for each operand. */
bool inputs_read_names(const struct arguments *arguments, struct text_list *names,
                       struct pool *pool, struct failure *failure);

/* One result for each operand, all in memory at once; NULL on failure. */
struct result *inputs_load(const struct arguments *arguments, struct pool *pool,
                           struct failure *failure);

/* One file, as inputs_visit hands it over. All but `path` is freed when the visitor returns. */
struct input {
    size_t index; /* among the operands */
    const char *path;
    struct result *result; /* NULL if the file could not be read */
    const char *error;     /* then: the path and the cause */
    struct pool *pool;     /* owns the result, and may be used for scratch work */
};

/* Returns false, with the failure set, to stop. */
typedef bool input_visitor(void *context, const struct input *input, struct failure *failure);

/* Parses the files on all cores, and holds one in memory for each core. `visit` gets them in the
 * operands' order and one at a time, so it needs no lock, but not always on the caller's thread. */
bool inputs_visit(const struct arguments *arguments, input_visitor *visit, void *context,
                  struct failure *failure);
