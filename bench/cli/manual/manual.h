/* The man page and the bash completion, which the build writes from the option and probe tables. */
#pragma once

#include "reports/base/pool.h"

#include <stdio.h>

void manual_write_man_page(FILE *out, struct pool *pool);
void manual_write_completion(FILE *out, struct pool *pool);
