/* The user's kernels, which --point places on the roofline of `plot` and `report`. */
#pragma once

#include "bench/cli/command.h"
#include "plots/figures/roofline.h"

/* An entry for a command's table of options. */
#define DRAWN_POINT_OPTION                                        \
    {                                                             \
        .name = "point", .value = "NAME,FLOP_PER_BYTE,GFLOPS",    \
        .help = "place a kernel on the roofline; may be repeated" \
    }

bool drawn_points_read(const struct arguments *arguments, struct roofline_points *points,
                       struct pool *pool, struct failure *failure);
