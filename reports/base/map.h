/* jansson's objects, used as maps from text. */
#pragma once

#include <jansson.h>

/* The map at `key` in `map`, added empty if there is none. */
json_t *map_inner(json_t *map, const char *key);

/* Adds one to the count at `key`, and returns the new count. */
json_int_t map_count(json_t *map, const char *key);

/* The index at `key`. A new key gets `next`. */
size_t map_index(json_t *map, const char *key, size_t next);

/* Counts `value` in `group`, for map_commonest. */
void map_vote(json_t *votes, const char *group, const char *value);

/* The value with the most votes in `group`; "" if it has none. A tie goes to the greatest value,
 * such as the newer driver, so the order of the votes does not matter. */
const char *map_commonest(const json_t *votes, const char *group);
