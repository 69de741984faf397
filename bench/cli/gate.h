/* What the subcommands that give a verdict share. */
#pragma once

#include "bench/cli/command.h"
#include "reports/gate/selection.h"
#include "reports/gate/verdict.h"

/* Rows of an option table. */
/* clang-format off */
#define GATE_FORMAT_OPTION \
    {"format", .choices = verdict_format_names, .help = "how to print the verdict"}
#define GATE_SELECTION_OPTIONS \
    {"tolerance", .value = "[PATTERN=]PERCENT", \
     .help = "the loss that passes, such as 2, 2% or 'dram.*=1.5%'; may be repeated"}, \
    {"only", .value = "PATTERN", .help = "judge only these findings; may be repeated"}, \
    {"ignore", .value = "PATTERN", .help = "leave these findings out; may be repeated"}
/* clang-format on */

bool gate_read_selection(const struct arguments *arguments, struct pool *pool,
                         struct selection *selection, struct failure *failure);

/* Prints the verdict in the chosen format, and returns its exit code. */
int gate_conclude(const struct arguments *arguments, const struct verdict *verdict,
                  struct pool *pool);
