#include "reports/base/map.h"

#include "reports/base/pool.h"

#include <string.h>

json_t *map_inner(json_t *map, const char *key)
{
    if (!json_object_get(map, key) && json_object_set_new_nocheck(map, key, json_object()) != 0)
        pool_out_of_memory();
    return json_object_get(map, key);
}

json_int_t map_count(json_t *map, const char *key)
{
    json_int_t count = json_integer_value(json_object_get(map, key)) + 1;
    if (json_object_set_new_nocheck(map, key, json_integer(count)) != 0)
        pool_out_of_memory();
    return count;
}

size_t map_index(json_t *map, const char *key, size_t next)
{
    if (!json_object_get(map, key) &&
        json_object_set_new_nocheck(map, key, json_integer((json_int_t)next)) != 0)
        pool_out_of_memory();
    return (size_t)json_integer_value(json_object_get(map, key));
}

void map_vote(json_t *votes, const char *group, const char *value)
{
    map_count(map_inner(votes, group), value);
}

const char *map_commonest(const json_t *votes, const char *group)
{
    json_t *counts = json_object_get(votes, group);
    const char *winner = "";
    json_int_t most = 0;
    for (void *at = json_object_iter(counts); at; at = json_object_iter_next(counts, at)) {
        json_int_t count = json_integer_value(json_object_iter_value(at));
        if (count > most || (count == most && strverscmp(json_object_iter_key(at), winner) > 0)) {
            winner = json_object_iter_key(at);
            most = count;
        }
    }
    return winner;
}
