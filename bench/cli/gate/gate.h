/* What the subcommands that judge results share. */
#pragma once

#include "bench/cli/command.h"
#include "reports/gate/selection.h"
#include "reports/gate/verdict.h"

/* Rows of an option table. A command may take any of these groups, but no option twice. */
/* clang-format off */
#define GATE_FORMAT_OPTION \
    {"format", .choices = verdict_format_names, .help = "how to print the verdict"}
#define GATE_IGNORE_OPTION \
    {"ignore", .value = "PATTERN", .help = "leave out these findings or checks; may be repeated"}
#define GATE_TOLERANCE_OPTION \
    {"tolerance", .value = "[PATTERN=]PERCENT", \
     .help = "the loss that passes, such as 2, 2% or 'dram.*=1.5%'; may be repeated"}
#define GATE_SELECTION_OPTIONS \
    GATE_TOLERANCE_OPTION, \
    {"only", .value = "PATTERN", .help = "judge only these findings; may be repeated"}, \
    GATE_IGNORE_OPTION
#define GATE_HEALTH_OPTIONS \
    {"strict", .help = "let warnings fail"}, \
    {"reference", .value = "FILE", \
     .help = "a healthy card's run, to hold its model to; one for each model"}
/* clang-format on */

/* Reads whichever of these options the command has, and loads the references. */
bool gate_read_selection(const struct arguments *arguments, struct pool *pool,
                         struct selection *selection, struct failure *failure);

/* Whether `path` stands for a folder of baselines: it is a folder, or ends with a slash. */
bool gate_names_folder(const char *path);

/* Prints the verdict in the chosen format, and returns its exit code. */
int gate_conclude(const struct arguments *arguments, const struct verdict *verdict,
                  struct pool *pool);
