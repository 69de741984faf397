/* Exported text that waits in a temporary file until every input has been read. Some of it cannot
 * be known before then, such as a run's name, which must differ from all others: it has blanks. */
#pragma once

#include "reports/base/failure.h"
#include "reports/base/pool.h"

#include <stdio.h>

/* A zeroed spool is closed. */
struct spool {
    FILE *file;        /* text is printed here; it must hold no control character but the newline */
    const char *place; /* for messages */
};

/* In spooled text, these stand for the first, second and third filling. */
#define SPOOL_BLANK_1 "\001"
#define SPOOL_BLANK_2 "\002"
#define SPOOL_BLANK_3 "\003"

bool spool_open(struct spool *spool, size_t run_count, struct pool *pool, struct failure *failure);
/* Ends the text of one run. Fails if any of it could not be stored. */
bool spool_end_run(struct spool *spool, struct failure *failure);
/* Once the file is rewound: copies the next run's text to `out`, with its blanks filled. */
void spool_copy_run(struct spool *spool, const char *const *fillings, FILE *out);
void spool_close(struct spool *spool);
