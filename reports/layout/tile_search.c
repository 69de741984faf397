#include "reports/layout/tile_search.h"

struct search {
    const struct tile *tile;
    const struct tile_access *accesses;
    size_t access_count;
    unsigned vector_elements; /* of the widest access */
    /* For each access, the position that last proved bad. Most layouts fail there at once. */
    struct tile_position *suspects;
    unsigned *worst_losses;

    struct tile_layout best;
    uint64_t best_loss_cycles;
};

static unsigned loss_cycles(const struct search *search, const struct tile_layout *layout,
                            size_t access, const struct tile_position *position)
{
    struct request request = tile_layout_request(search->tile, layout, position);
    struct bank_cost cost = banks_cost(&search->accesses[access].access->instruction, &request);
    return cost.cycles - cost.ideal;
}

/* Returns `loss` with what the access loses at its worst position, beyond its suspect's loss. */
static uint64_t add_worse_positions(struct search *search, const struct tile_layout *layout,
                                    size_t access, uint64_t loss)
{
    struct pool scratch = {0};
    const struct tile_access *repeated = &search->accesses[access];
    struct tile_access distinct =
        tile_layout_distinct_moves(search->tile, layout, repeated, &scratch);
    for (size_t at = 0; at < tile_position_count(&distinct) && loss < search->best_loss_cycles;
         at++) {
        struct tile_position position = tile_position_at(&distinct, at);
        unsigned here = loss_cycles(search, layout, access, &position);
        if (here > search->worst_losses[access]) {
            loss += (here - search->worst_losses[access]) * tile_position_count(repeated);
            search->worst_losses[access] = here;
            search->suspects[access] = position;
        }
    }
    pool_free(&scratch);
    return loss;
}

/* Keeps the layout if it beats the best so far, and gives up as soon as it cannot. */
static void consider(struct search *search, struct tile_layout layout)
{
    uint64_t loss = 0;
    for (size_t i = 0; i < search->access_count && loss < search->best_loss_cycles; i++) {
        search->worst_losses[i] = loss_cycles(search, &layout, i, &search->suspects[i]);
        loss += search->worst_losses[i] * tile_position_count(&search->accesses[i]);
    }
    for (size_t i = 0; i < search->access_count && loss < search->best_loss_cycles; i++)
        loss = add_worse_positions(search, &layout, i, loss);
    if (loss < search->best_loss_cycles) {
        search->best = layout;
        search->best_loss_cycles = loss;
    }
}

static unsigned log2_of(unsigned power_of_two)
{
    return (unsigned)__builtin_ctz(power_of_two);
}

/* Only the bits that choose a bank are worth changing, and only those above a vector may change.
 * CuTe needs the two bit fields apart. A swizzle must stay inside the tile's own memory. */
static void consider_swizzles(struct search *search, unsigned pitch)
{
    unsigned element_bytes = search->tile->element_bytes;
    unsigned elements = search->tile->rows * pitch;
    unsigned lowest = log2_of(search->vector_elements);
    while (element_bytes << lowest < BANK_BYTES)
        lowest++;
    unsigned end = (unsigned)smaller(log2_of(BANK_ROW_BYTES / element_bytes),
                                     (unsigned)__builtin_ctz(elements));
    for (unsigned bits = 1; lowest + bits <= end; bits++)
        for (unsigned base = end - bits + 1; base-- > lowest;)
            for (unsigned shift = bits; (elements - 1) >> (base + shift + bits - 1); shift++)
                consider(search, (struct tile_layout){pitch, {bits, base, shift}});
}

/* Padding of a whole row of banks changes no bank, so less than that covers all cases. */
static struct tile_layout find_best(struct search *search, bool with_swizzles)
{
    const struct tile *tile = search->tile;
    unsigned vector = search->vector_elements;
    unsigned first_pitch = (tile->columns + vector - 1) / vector * vector;
    unsigned end_pitch = first_pitch + BANK_ROW_BYTES / tile->element_bytes;
    search->best_loss_cycles = UINT64_MAX;
    for (unsigned pitch = first_pitch; pitch < end_pitch && search->best_loss_cycles;
         pitch += vector) {
        consider(search, (struct tile_layout){pitch});
        if (with_swizzles)
            consider_swizzles(search, pitch);
    }
    return search->best;
}

struct tile_search tile_search(const struct tile *tile, const struct tile_access *accesses,
                               size_t access_count, struct pool *pool)
{
    struct search search = {tile,
                            accesses,
                            access_count,
                            1,
                            pool_alloc(pool, access_count, sizeof *search.suspects),
                            pool_alloc(pool, access_count, sizeof *search.worst_losses)};
    for (size_t i = 0; i < access_count; i++) {
        search.suspects[i] = tile_position_at(&accesses[i], 0);
        if (accesses[i].vector_elements > search.vector_elements)
            search.vector_elements = accesses[i].vector_elements;
    }
    struct tile_search found = {.best = find_best(&search, true)};
    found.best_unswizzled = found.best.swizzle.bits ? find_best(&search, false) : found.best;
    return found;
}
