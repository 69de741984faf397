#include "reports/gate/fleet/votes.h"

#include "reports/base/map.h"

#include <string.h>

void votes_add(json_t *votes, const char *group, const char *value)
{
    map_count(map_inner(votes, group), value);
}

const char *votes_winner(const json_t *votes, const char *group)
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
