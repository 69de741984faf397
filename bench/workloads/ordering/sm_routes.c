#include "bench/workloads/ordering/sm_routes.h"

#include <string.h>

#define TABLE_BYTES (MAX_SMS * sizeof(struct sm_route))

bool sm_routes_start(struct trial *trial, struct sm_routes *routes)
{
    if (!side_survey_take(trial, &routes->survey))
        return false;
    uint64_t home = trial_value(trial, "home");
    if (routes->survey.sides.count == 0 && home != HOME_EITHER)
        return trial_skip(trial, SIDES_UNCLEAR);
    if (routes->survey.sides.count == 1 && home == HOME_FAR)
        return trial_skip(trial, "L2 has one partition");
    routes->lines = (struct routed_lines){routes->survey.lines.base,
                                          trial_memory(trial, MEMORY_DEVICE, TABLE_BYTES)};
    routes->on_host = trial_memory(trial, MEMORY_PINNED, TABLE_BYTES);
    if (!buffer_exists(routes->lines.routes) || !buffer_exists(routes->on_host))
        return false;
    memset(routes->on_host.host, 0, TABLE_BYTES);
    return true;
}

bool sm_routes_add(struct trial *trial, struct sm_routes *routes, uint32_t block,
                   enum route_role role, uint32_t partner_block)
{
    const struct side_survey *survey = &routes->survey;
    struct sm_route *route =
        (struct sm_route *)routes->on_host.host + survey->times[block].sm % MAX_SMS;
    routes->count += route->role == ROUTE_IDLE;
    route->role = role;
    route->partner = survey->times[partner_block].sm % MAX_SMS;
    uint64_t home = trial_value(trial, "home");
    uint32_t found = 0;
    for (uint32_t own = 0; own < SIDE_OWN_LINES && found < ROUTE_LINES; own++) {
        bool want_far =
            home == HOME_EITHER ? survey->sides.count == 2 && found % 2 : home == HOME_FAR;
        if (side_survey_is_far(survey, block, own) == want_far)
            route->offsets[found++] =
                (uint32_t)chain_offset(&survey->lines.layout, side_survey_line(block, own));
    }
    return found == ROUTE_LINES || trial_skip(trial, "too few of an SM's lines have that home");
}

bool sm_routes_send(struct trial *trial, struct sm_routes *routes)
{
    return trial_copy(trial, routes->lines.routes, routes->on_host, TABLE_BYTES);
}

void sm_routes_clear_lines(struct trial *trial, const struct sm_routes *routes)
{
    const struct chain *layout = &routes->survey.lines.layout;
    LAUNCH(trial, fill, routes->lines.base, layout->nodes * layout->stride_bytes, (struct data){0});
}
