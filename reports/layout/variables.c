#include "reports/layout/variables.h"

#include "reports/base/text.h"
#include "reports/layout/instruction.h"

#include <inttypes.h>
#include <string.h>

/* threadIdx.x is unsigned in CUDA, so that (threadIdx.x - 1) % 32 is 31 in lane 0. */
static const struct expression_name lane_names[] = {{"lane", SLOT_LANE, TYPE_INT},
                                                    {"threadIdx.x", SLOT_LANE, TYPE_UNSIGNED},
                                                    {"warpSize", SLOT_WARP_SIZE, TYPE_INT}};
static const struct expression_name element_names[] = {{"row", SLOT_ROW, TYPE_INT},
                                                       {"col", SLOT_COLUMN, TYPE_INT}};

bool variables_add(struct variables *variables, struct variable variable, struct failure *failure)
{
    if (!*variable.name || variable.name[expression_name_bytes(variable.name)])
        return FAIL(failure, "'%.40s' is not a name", variable.name);
    for (size_t i = 0; i < COUNT_OF(lane_names); i++)
        if (strcmp(lane_names[i].name, variable.name) == 0)
            return FAIL(failure, "%s is built in and cannot be set", variable.name);
    for (size_t i = 0; i < variables->count; i++)
        if (strcmp(variables->items[i].name, variable.name) == 0)
            return FAIL(failure, "%.40s is set twice; separate its values with commas",
                        variable.name);
    if (variables->count == MAX_VARIABLES)
        return FAIL(failure, "more than %d names are set", MAX_VARIABLES);
    variables->items[variables->count++] = variable;
    return true;
}

static enum integer_type type_of(const struct variable *variable)
{
    for (size_t i = 0; i < variable->value_count; i++)
        if (variable->values[i] > INT32_MAX)
            return TYPE_LONG;
    return TYPE_INT;
}

static struct expression_source source_of(const struct variables *variables, const char *text,
                                          const struct expression_name *built_in, size_t count,
                                          struct pool *pool)
{
    struct expression_name *names = pool_alloc(pool, count + variables->count, sizeof *names);
    memcpy(names, built_in, count * sizeof *names);
    for (unsigned i = 0; i < variables->count; i++)
        names[count++] = (struct expression_name){variables->items[i].name, FIRST_VARIABLE_SLOT + i,
                                                  type_of(&variables->items[i])};
    return (struct expression_source){text, names, count};
}

struct expression_source variables_for_lanes(const struct variables *variables, const char *text,
                                             struct pool *pool)
{
    return source_of(variables, text, lane_names, COUNT_OF(lane_names), pool);
}

struct expression_source variables_for_elements(const struct variables *variables, const char *text,
                                                struct pool *pool)
{
    return source_of(variables, text, element_names, COUNT_OF(element_names), pool);
}

static size_t values_in_use(const struct variables *variables, uint32_t used_slots, size_t index)
{
    return used_slots >> (FIRST_VARIABLE_SLOT + index) & 1 ? variables->items[index].value_count
                                                           : 1;
}

size_t variables_step_count(const struct variables *variables, uint32_t used_slots)
{
    size_t steps = 1;
    for (size_t i = 0; i < variables->count && steps <= MAX_LOOP_STEPS; i++)
        steps *= values_in_use(variables, used_slots, i);
    return steps;
}

void variables_choose_step(const struct variables *variables, uint32_t used_slots, size_t step,
                           int64_t slots[EXPRESSION_MAX_NAMES])
{
    slots[SLOT_WARP_SIZE] = REQUEST_LANES;
    for (size_t i = variables->count; i-- > 0;) {
        size_t count = values_in_use(variables, used_slots, i);
        slots[FIRST_VARIABLE_SLOT + i] = (int64_t)variables->items[i].values[step % count];
        step /= count;
    }
}

const char *variables_describe_step(const struct variables *variables, uint32_t used_slots,
                                    size_t step, struct pool *pool)
{
    int64_t slots[EXPRESSION_MAX_NAMES] = {0};
    variables_choose_step(variables, used_slots, step, slots);
    struct text_list settings = {0};
    for (size_t i = 0; i < variables->count; i++)
        if (values_in_use(variables, used_slots, i) > 1)
            text_list_add(&settings, pool, "%s=%" PRId64, variables->items[i].name,
                          slots[FIRST_VARIABLE_SLOT + i]);
    return text_list_join(&settings, pool, ", ");
}
