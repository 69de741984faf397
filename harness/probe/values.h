/* Numbers, sizes and ranges as users type them. */
#pragma once

#include "reports/base/failure.h"
#include "reports/base/pool.h"

#include <stdint.h>

enum { VALUES_MAX = 4096 };

struct values {
    uint64_t *items;
    size_t count;
};

/* A whole number below 2^53, so that JSON keeps it exactly. K, M, G, T and KiB to TiB are powers
 * of 1024, KB to TB are powers of 1000, and "1.5G" is fine. Case and spaces do not matter. */
bool values_parse_number(const char *text, uint64_t *number, struct failure *failure);

/* A `max` of 0 is no limit. */
bool values_check_range(uint64_t value, uint64_t min, uint64_t max, struct failure *failure);

struct values_syntax {
    const char *const *choices; /* if set, items are these words, and their values are indices */
    bool doubling;              /* whether ranges double or count */
};

/* Items separated by commas, in the order given. An item is a number or a range, FIRST..LAST[:N].
 * N is the step of a counting range, and the points per doubling of a doubling one. */
bool values_parse(const char *text, struct values_syntax syntax, struct pool *pool,
                  struct values *values, struct failure *failure);

/* Cuts the white space round `text`, in place. */
char *values_trim(char *text);

bool values_contain(struct values values, uint64_t value);

/* Sorts, and drops repeats. */
void values_sort(struct values *values);
