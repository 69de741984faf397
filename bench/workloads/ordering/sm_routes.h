/* Gives SMs a role, and lines whose home is on a chosen side of L2. */
#pragma once

#include "bench/workloads/chip/l2_sides.h"
#include "kernels/ordering.h"

enum home { HOME_EITHER, HOME_NEAR, HOME_FAR };

/* In the order of enum home. */
#define HOME_PARAMETER(...)                                                      \
    {                                                                            \
        .name = "home", .choices = CHOICES("either", "near", "far"), __VA_ARGS__ \
    }

struct sm_routes {
    struct side_survey survey;
    struct routed_lines lines;
    struct buffer on_host; /* the table, until sm_routes_send */
    uint32_t count;        /* of the SMs that are not idle */
};

/* Surveys the sides, and leaves all SMs idle. Skips the point if its "home" does not exist. */
bool sm_routes_start(struct trial *trial, struct sm_routes *routes);
/* Blocks are those of the survey. With either home, half of the lines are near and half far. */
bool sm_routes_add(struct trial *trial, struct sm_routes *routes, uint32_t block,
                   enum route_role role, uint32_t partner_block);
bool sm_routes_send(struct trial *trial, struct sm_routes *routes);
/* Queues the zeroing of all lines. */
void sm_routes_clear_lines(struct trial *trial, const struct sm_routes *routes);
