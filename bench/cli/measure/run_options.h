/* `run`'s command line, checked in full before any GPU is touched. */
#pragma once

#include "bench/cli/command.h"
#include "harness/measure/session.h"
#include "harness/probe/plan.h"

struct run_request {
    struct plan plan;
    struct run_options options;
    const char *all_of; /* for all devices, what precedes each index: "" or "opencl:"; else NULL */
    const char *output; /* a file, "-" or NULL; a folder for all GPUs */
    const char *report_folder;
    const char *label;
    bool quiet;
};

extern const struct command_option run_options_table[];

bool run_request_parse(const struct arguments *arguments, struct pool *pool,
                       struct run_request *request, struct failure *failure);
