/* The commonest value in each group of peers. `votes` is an object that starts empty. */
#pragma once

#include <jansson.h>

void votes_add(json_t *votes, const char *group, const char *value);
/* A tie goes to the greatest value, whatever the order of the votes: the newer driver, more GPUs.
 * Empty for a group with no votes. */
const char *votes_winner(const json_t *votes, const char *group);
