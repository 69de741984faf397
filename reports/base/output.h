/* Writing files so that a failure loses nothing. The path "-" is standard output. */
#pragma once

#include "reports/base/failure.h"

#include <stdio.h>

/* Whether output_write could succeed, without touching `path`. */
bool output_check(const char *path, struct failure *failure);

/* Refuses a `path` that is one of the `inputs` under any name. */
bool output_spares_inputs(const char *path, const char *const *inputs, size_t input_count,
                          struct failure *failure);

/* Whether `path` is "-", or another name for standard output, such as /dev/stdout. */
bool output_is_standard(const char *path);

/* Whether `path` can be written only once, as a pipe, a device or standard output can. */
bool output_is_stream(const char *path);

bool output_is_folder(const char *path);

/* Replaces a regular file atomically. If `path` is a link, the link stays and its target is
 * replaced. A signal that would end the program waits until no draft is left. */
bool output_write(const char *path, const void *data, size_t bytes, struct failure *failure);

/* Prints a file's content. Returns false, with errno set, if its own source failed. */
typedef bool output_producer(FILE *out, void *context);

/* As output_write, for content that is too large to hold in memory. */
bool output_produce(const char *path, output_producer *produce, void *context,
                    struct failure *failure);

/* Creates a folder and its parents. */
bool output_make_folder(const char *path, struct failure *failure);
