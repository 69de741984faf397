/* The groups of SMs (GPCs): SMs that ever share a cluster are in one group. */
#pragma once

#include "bench/probes/probes.h"

struct sm_groups {
    uint32_t count;
    /* By SM id. Groups count from 1, in the order of their first SMs. An SM that joins no cluster
     * of more than two blocks has 0, since its group cannot be told. */
    uint32_t of_sm[MAX_SMS];
};

/* Needs CAPABILITY_CLUSTERS. */
bool sm_groups_find(struct trial *trial, struct sm_groups *groups);
