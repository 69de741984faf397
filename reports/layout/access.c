#include "reports/layout/access.h"

#include "reports/base/units.h"
#include "reports/layout/lane_list.h"

#include <inttypes.h>
#include <string.h>

static const struct variables *variables_of(const struct access *access)
{
    static const struct variables none;
    return access->variables ? access->variables : &none;
}

const char *access_describe_step(const struct access *access, size_t step, struct pool *pool)
{
    return variables_describe_step(variables_of(access), access->used_slots, step, pool);
}

const char *access_describe_lane(const struct access *access, size_t step, unsigned lane,
                                 struct pool *pool)
{
    const char *loops = access_describe_step(access, step, pool);
    return *loops ? pool_printf(pool, "lane %u (%s)", lane, loops)
                  : pool_printf(pool, "lane %u", lane);
}

static void fill_unused_lanes(const struct access *access, struct access_step *step)
{
    unsigned lanes = instruction_lanes(&access->instruction);
    for (unsigned lane = lanes; lane < REQUEST_LANES; lane++) {
        step->rows[lane] = step->rows[lane - lanes];
        step->indices[lane] = step->indices[lane - lanes];
    }
}

/* A name from --set has one value for the whole warp. So an index with no other names would pass as
 * a broadcast, although one of them most likely stands for the thread. */
static bool check_threads(const struct access *access, struct failure *failure)
{
    const struct block *block = variables_of(access)->block;
    if (access->variables && access->used_slots && !(access->used_slots & USES_THREAD))
        return FAIL(failure,
                    "it names no thread, so every lane would have the same address. Define the "
                    "thread's name, as in --block 256 --set tid=threadIdx.x; for a broadcast, add "
                    "0*lane");
    if (block && access->instruction.matrices && block_threads(block) % REQUEST_LANES)
        return FAIL(failure, "it needs whole warps, but the block has %u threads",
                    block_threads(block));
    return true;
}

/* `row` has no steps outside a tile, and then gives 0. */
static bool evaluate_steps(struct access *access, const struct expression *row,
                           const struct expression *index, struct pool *pool,
                           struct failure *failure)
{
    const struct variables *variables = variables_of(access);
    access->used_slots = variables_reached(variables, row->used_slots | index->used_slots);
    access->step_count = variables_step_count(variables, access->used_slots);
    if (!check_threads(access, failure))
        return false;
    if (access->step_count > MAX_LOOP_STEPS)
        return FAIL(failure, "its loops and warps have more than %d steps together",
                    MAX_LOOP_STEPS);
    access->steps = pool_alloc(pool, access->step_count, sizeof *access->steps);
    int64_t slots[EXPRESSION_MAX_NAMES] = {0};
    for (size_t i = 0; i < access->step_count; i++) {
        struct access_step *step = &access->steps[i];
        for (unsigned lane = 0; lane < instruction_lanes(&access->instruction); lane++) {
            if (!variables_choose(variables, access->used_slots, i, lane, slots, failure) ||
                !expression_evaluate(row, slots, &step->rows[lane], failure) ||
                !expression_evaluate(index, slots, &step->indices[lane], failure)) {
                failure_prefix(failure, access_describe_lane(access, i, lane, pool));
                return false;
            }
        }
        fill_unused_lanes(access, step);
    }
    return true;
}

static struct expression_source source_of(const struct access *access, struct pool *pool)
{
    struct expression_source source = variables_for_lanes(variables_of(access), access->text, pool);
    if (!access->variables)
        source.unknown_name_advice = NULL;
    return source;
}

static bool pass_over(const struct access *access, const char **cursor, char symbol,
                      const char *expected, struct failure *failure)
{
    *cursor = expression_skip_blanks(*cursor);
    if (**cursor != symbol)
        return expression_refuse(access->text, *cursor, expected, failure);
    ++*cursor;
    return true;
}

static unsigned unit_bytes(const struct access *access)
{
    return access->element_bytes ? access->element_bytes : access->instruction.width_bytes;
}

static bool read_index(struct access *access, struct pool *pool, struct failure *failure)
{
    if (lane_list_is_meant(access->text)) {
        access->step_count = 1;
        access->steps = pool_alloc(pool, 1, sizeof *access->steps);
        if (!lane_list_parse(access->text, &access->instruction, access->steps->indices, failure))
            return false;
        fill_unused_lanes(access, access->steps);
        return true;
    }
    struct expression_source source = source_of(access, pool);
    struct expression index;
    const char *at = access->text;
    bool bracketed = access->element_bytes && expression_open_subscript(&at);
    if (!expression_parse_part(&source, &at, ",;]", pool, &index, failure) ||
        (bracketed && !pass_over(access, &at, ']', "']'", failure)))
        return false;
    const char *expected =
        access->variables ? "one index (a row and a column need --tile)" : "one index";
    if (*at == ',' || *at == '[')
        return expression_refuse(access->text, at, expected, failure);
    return expression_check_end(access->text, at, failure) &&
           evaluate_steps(access, &(struct expression){0}, &index, pool, failure);
}

bool access_parse_index(struct access *access, uint64_t limit_bytes, struct pool *pool,
                        struct failure *failure)
{
    if (!read_index(access, pool, failure))
        return false;
    unsigned unit = unit_bytes(access);
    for (size_t step = 0; step < access->step_count; step++) {
        for (unsigned lane = 0; lane < REQUEST_LANES; lane++) {
            int64_t index = access->steps[step].indices[lane];
            if (index < 0)
                return FAIL(failure, "%s: the index %" PRId64 " is negative",
                            access_describe_lane(access, step, lane, pool), index);
            if ((uint64_t)index >= limit_bytes / unit)
                return FAIL(failure,
                            "%s: the index %" PRId64 " is too large: in units of %u B, it lies "
                            "past the limit of %s",
                            access_describe_lane(access, step, lane, pool), index, unit,
                            units_format_brief((double)limit_bytes, "B").text);
            if (index * unit % access->instruction.width_bytes)
                return FAIL(failure,
                            "%s: the index %" PRId64 " is misaligned: a vector of %u bytes starts "
                            "at a multiple of %u elements",
                            access_describe_lane(access, step, lane, pool), index,
                            access->instruction.width_bytes,
                            access->instruction.width_bytes / unit);
        }
    }
    return true;
}

bool access_parse_row_and_column(struct access *access, struct pool *pool, struct failure *failure)
{
    struct expression_source source = source_of(access, pool);
    const char *at = access->text;
    bool bracketed = expression_open_subscript(&at);
    struct expression row;
    struct expression column;
    if (!expression_parse_part(&source, &at, ",]", pool, &row, failure))
        return false;
    bool two_brackets = bracketed && *at == ']';
    at += two_brackets;
    if (!pass_over(access, &at, two_brackets ? '[' : ',',
                   two_brackets ? "'[' and the column" : "',' and the column", failure) ||
        !expression_parse_part(&source, &at, ",];", pool, &column, failure) ||
        (bracketed && !pass_over(access, &at, ']', "']'", failure)))
        return false;
    return expression_check_end(access->text, at, failure) &&
           evaluate_steps(access, &row, &column, pool, failure);
}

struct request access_request(const struct access *access, size_t step)
{
    struct request request;
    for (unsigned lane = 0; lane < REQUEST_LANES; lane++)
        request.addresses[lane] = (uint64_t)access->steps[step].indices[lane] * unit_bytes(access);
    return request;
}
