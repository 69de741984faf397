/* jansson's objects, used as maps from text. */
#pragma once

#include <jansson.h>

/* The map at `key` in `map`, added empty if there is none. */
json_t *map_inner(json_t *map, const char *key);

/* Adds one to the count at `key`, and returns the new count. */
json_int_t map_count(json_t *map, const char *key);
