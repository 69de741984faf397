/* Any text, as an index, a row and a column, or a tile's offset, is refused with a message or gives
 * an answer that makes sense and can be printed. */
#include "reports/base/text.h"
#include "reports/layout/answer.h"
#include "reports/layout/cute.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static const uint64_t loop_values[] = {0, 1, 3};
static const struct variables variables = {{{"k", loop_values, COUNT_OF(loop_values)}}, 1};
static const struct tile tile = {20, 24, 2};

static bool accepted(bool parsed, const struct failure *failure)
{
    REQUIRE(parsed != failure_is_set(failure));
    return parsed;
}

static void check_answer(const struct layout_answer *answer, struct pool *pool)
{
    const struct judged_access *worst = answer_worst(answer, LAYOUT_GIVEN);
    REQUIRE(worst->conflict >= 1 && (worst->broken_vector || worst->conflict <= REQUEST_LANES));
    struct text text;
    answer_print_text(text_open(&text), answer, pool);
    REQUIRE(*text_close(&text, pool));
    answer_print_json(text_open(&text), answer, pool);
    REQUIRE(pool_keep(pool, json_loads(text_close(&text, pool), 0, NULL)));
}

static void check_index(struct access access, bool global, struct pool *pool)
{
    struct failure failure = {0};
    uint64_t limit = global ? GLOBAL_ADDRESS_LIMIT : SHARED_ADDRESS_LIMIT;
    if (!accepted(access_parse_index(&access, limit, pool, &failure), &failure))
        return;
    struct layout_answer answer = answer_for_indices(&access, 1, global, pool);
    for (size_t lane = 0; lane < REQUEST_LANES; lane++)
        REQUIRE(answer_worst(&answer, LAYOUT_GIVEN)->request.addresses[lane] < limit);
    check_answer(&answer, pool);
}

static void check_tile(struct access access, struct tile_layout given, struct pool *pool)
{
    struct failure failure = {0};
    struct tile_access repeated;
    if (!accepted(access_parse_row_and_column(&access, pool, &failure) &&
                      tile_repeat_access(&tile, &access, pool, &repeated, &failure),
                  &failure))
        return;
    struct layout_answer answer = answer_for_tile(&tile, given, &repeated, 1, pool);
    REQUIRE(!answer_worst(&answer, LAYOUT_BEST)->broken_vector);
    check_answer(&answer, pool);
}

static struct access access_of(const char *name, const char *text, struct pool *pool)
{
    struct access access = {.text = text, .variables = &variables};
    REQUIRE(instruction_parse(name, false, pool, &access.instruction, &(struct failure){0}));
    return access;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    struct pool pool = {0};
    const char *text = memcpy(pool_alloc(&pool, bytes + 1, 1), data, bytes);
    check_index(access_of("ldmatrix.x1", text, &pool), false, &pool);
    struct access in_halves = access_of("ld8", text, &pool);
    in_halves.element_bytes = 2;
    check_index(in_halves, false, &pool);
    check_index(access_of("st2", text, &pool), true, &pool);
    struct tile_layout layout = {tile.columns};
    check_tile(access_of("ld2", text, &pool), layout, &pool);
    check_tile(access_of("stmatrix.x2", text, &pool), layout, &pool);

    struct failure failure = {0};
    struct tile shaped = tile;
    if (accepted(tile_layout_parse(&shaped, text, &variables, &pool, &layout, &failure), &failure))
        check_tile(access_of("ld4", "lane/4, lane%4*2", &pool), layout, &pool);
    failure = (struct failure){0};
    accepted(instruction_parse(text, false, &pool, &(struct instruction){0}, &failure), &failure);
    failure = (struct failure){0};
    accepted(tile_parse(text, &(struct tile){0, 0, 2}, &failure), &failure);
    failure = (struct failure){0};
    accepted(block_parse(text, &(struct block){0}, &failure), &failure);
    failure = (struct failure){0};
    const char *formula;
    accepted(cute_to_c(text, &(struct tile){0, 0, 2}, &pool, &formula, &failure), &failure);
    pool_free(&pool);
    return 0;
}
