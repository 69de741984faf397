/* The constants and loop variables that the user's expressions may name. */
#pragma once

#include "reports/layout/expression.h"

/* The first slots hold what every expression may name; a variable's slot follows them. */
enum { SLOT_LANE, SLOT_WARP_SIZE, SLOT_ROW, SLOT_COLUMN, FIRST_VARIABLE_SLOT };
enum { MAX_VARIABLES = EXPRESSION_MAX_NAMES - FIRST_VARIABLE_SLOT, MAX_LOOP_STEPS = 4096 };

struct variable {
    const char *name;
    const uint64_t *values; /* each below 2^63 */
    size_t value_count;
};

/* A zeroed list is empty. */
struct variables {
    struct variable items[MAX_VARIABLES];
    size_t count;
};

/* Refuses a name that is malformed or taken. */
bool variables_add(struct variables *variables, struct variable variable, struct failure *failure);

/* `text` with the names for an expression in `lane`, or for one in `row` and `col`. */
struct expression_source variables_for_lanes(const struct variables *variables, const char *text,
                                             struct pool *pool);
struct expression_source variables_for_elements(const struct variables *variables, const char *text,
                                                struct pool *pool);

/* How many combinations of values the variables in `used_slots` have. Each is a step of the loops.
 * Returns more than MAX_LOOP_STEPS, but not the exact number, if there are too many. */
size_t variables_step_count(const struct variables *variables, uint32_t used_slots);

/* Stores the values of one step in `slots`. The last variable changes fastest. */
void variables_choose_step(const struct variables *variables, uint32_t used_slots, size_t step,
                           int64_t slots[EXPRESSION_MAX_NAMES]);

/* Such as "i=2, k=16"; "" if no variable in `used_slots` has several values. */
const char *variables_describe_step(const struct variables *variables, uint32_t used_slots,
                                    size_t step, struct pool *pool);
