/* A progress bar on standard error, if that is a terminal. */
#pragma once

#include <stddef.h>

void progress_show(size_t done, size_t total, const char *doing);
void progress_clear(void);
