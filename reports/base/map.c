#include "reports/base/map.h"

#include "reports/base/pool.h"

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
