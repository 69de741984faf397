#include "bench/cli/command.h"

extern const struct command list_command, run_command, show_command, report_command, plot_command,
    export_command, compare_command, baseline_command, check_command, fleet_command;

/* Weak while the subcommands land one by one. */
#pragma weak list_command
#pragma weak run_command
#pragma weak show_command
#pragma weak report_command
#pragma weak plot_command
#pragma weak export_command
#pragma weak compare_command
#pragma weak baseline_command
#pragma weak check_command
#pragma weak fleet_command

const struct command *const commands[] = {
    &list_command,
    &run_command,
    &show_command,
    &report_command,
    &plot_command,
    &export_command,
    &compare_command,
    &baseline_command,
    &check_command,
    &fleet_command,
    NULL,
};
