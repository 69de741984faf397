/* --help, from the option tables. */
#pragma once

#include "bench/cli/command.h"

#include <stdio.h>

void help_print_overview(FILE *out);
void help_print_command(FILE *out, const struct command *command, struct pool *pool);

/* What follows the option on a command line: "FILE", "svg|png", or "" for a flag. */
const char *help_option_value(const struct command_option *option, struct pool *pool);
/* Such as "-o, --output FILE". */
const char *help_option_usage(const struct command_option *option, struct pool *pool);
const char *help_option_text(const struct command_option *option, struct pool *pool);
