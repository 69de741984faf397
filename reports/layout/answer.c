#include "reports/layout/answer.h"

#include "reports/layout/tile_search.h"

#include <math.h>

static struct judged_access not_yet_judged(const struct access *access, size_t position_count)
{
    return (struct judged_access){.access = access,
                                  .position_count = position_count,
                                  .position = "",
                                  .measured_cycles = NAN,
                                  .l2_bytes_per_second = NAN,
                                  .dram_bytes_per_second = NAN};
}

/* Returns whether the request is the worst so far. */
static bool judge_request(struct judged_access *judged, const struct request *request, bool global)
{
    const struct instruction *instruction = &judged->access->instruction;
    struct bank_cost banks = global ? (struct bank_cost){0} : banks_cost(instruction, request);
    struct sector_cost sectors =
        global ? sectors_cost(instruction, request) : (struct sector_cost){0};
    double conflict =
        global ? (double)sectors.sectors / sectors.ideal : (double)banks.cycles / banks.ideal;
    if (conflict <= judged->conflict)
        return false;
    judged->request = *request;
    judged->banks = banks;
    judged->sectors = sectors;
    judged->conflict = conflict;
    return true;
}

struct layout_answer answer_for_indices(const struct access *accesses, size_t access_count,
                                        bool global, struct pool *pool)
{
    struct judged_access *judged = pool_alloc(pool, access_count, sizeof *judged);
    for (size_t i = 0; i < access_count; i++) {
        judged[i] = not_yet_judged(&accesses[i], accesses[i].step_count);
        for (size_t step = 0; step < accesses[i].step_count; step++) {
            struct request request = access_request(&accesses[i], step);
            if (judge_request(&judged[i], &request, global))
                judged[i].position = access_describe_step(&accesses[i], step, pool);
        }
    }
    return (struct layout_answer){global, NULL, access_count, {{.accesses = judged}}};
}

static struct judged_access judge_in_tile(const struct tile *tile, const struct tile_layout *layout,
                                          const struct tile_access *repeated, struct pool *pool)
{
    struct judged_access judged = not_yet_judged(repeated->access, tile_position_count(repeated));
    struct tile_access distinct = tile_layout_distinct_moves(tile, layout, repeated, pool);
    judged.broken_vector = tile_layout_broken_vector(tile, layout, &distinct, pool);
    if (judged.broken_vector)
        judged.conflict = INFINITY;
    for (size_t at = 0; !judged.broken_vector && at < tile_position_count(&distinct); at++) {
        struct tile_position position = tile_position_at(&distinct, at);
        struct request request = tile_layout_request(tile, layout, &position);
        if (judge_request(&judged, &request, false))
            judged.position = tile_describe_position(&distinct, at, pool);
    }
    return judged;
}

struct layout_answer answer_for_tile(const struct tile *tile, struct tile_layout given,
                                     const struct tile_access *accesses, size_t access_count,
                                     struct pool *pool)
{
    struct tile_search found = tile_search(tile, accesses, access_count, pool);
    struct layout_answer answer = {
        false, tile, access_count, {{given}, {found.best}, {found.best_unswizzled}}};
    for (size_t kind = 0; kind < LAYOUT_KIND_COUNT; kind++) {
        struct judged_layout *judged = &answer.layouts[kind];
        judged->accesses = pool_alloc(pool, access_count, sizeof *judged->accesses);
        for (size_t i = 0; i < access_count; i++)
            judged->accesses[i] = judge_in_tile(tile, &judged->layout, &accesses[i], pool);
    }
    return answer;
}

const struct judged_access *answer_worst(const struct layout_answer *answer, enum layout_kind kind)
{
    const struct judged_access *accesses = answer->layouts[kind].accesses;
    const struct judged_access *worst = accesses;
    for (size_t i = 1; i < answer->access_count; i++)
        if (accesses[i].conflict > worst->conflict)
            worst = &accesses[i];
    return worst;
}

static double loss_cycles(const struct layout_answer *answer, enum layout_kind kind)
{
    double loss = 0;
    for (size_t i = 0; i < answer->access_count; i++) {
        const struct judged_access *judged = &answer->layouts[kind].accesses[i];
        if (judged->broken_vector)
            return INFINITY;
        loss += (double)judged->position_count * (judged->banks.cycles - judged->banks.ideal);
    }
    return loss;
}

bool answer_shows(const struct layout_answer *answer, enum layout_kind kind)
{
    if (kind == LAYOUT_GIVEN || !answer->tile)
        return kind == LAYOUT_GIVEN;
    double gain = loss_cycles(answer, LAYOUT_GIVEN) - loss_cycles(answer, kind);
    if (kind == LAYOUT_PADDED)
        return gain > 0 && answer->layouts[LAYOUT_BEST].layout.swizzle.bits;
    size_t bytes = tile_layout_bytes(answer->tile, &answer->layouts[kind].layout);
    size_t given_bytes = tile_layout_bytes(answer->tile, &answer->layouts[LAYOUT_GIVEN].layout);
    return gain > 0 || (gain == 0 && bytes < given_bytes);
}

const char *answer_verdict(const struct layout_answer *answer, const struct judged_access *judged,
                           struct pool *pool)
{
    if (judged->broken_vector)
        return judged->broken_vector;
    if (answer->global)
        return judged->conflict > 1 ? "not fully coalesced" : "coalesced";
    if (judged->conflict > 1)
        return pool_printf(pool, "%u-way bank conflict", judged->banks.ways);
    return "no bank conflict";
}
