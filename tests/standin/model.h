/* How long a kernel would take on the card that the environment describes; see cards.py. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MAX_ARGUMENTS = 16, MAX_ARGUMENT_BYTES = 512 };

struct launch {
    char name[64];
    _Alignas(8) char arguments[MAX_ARGUMENTS][MAX_ARGUMENT_BYTES];
    size_t blocks, threads, rows; /* threads are those of one block */
    unsigned warp_lanes;          /* as the kernel was built */
};

/* The position of the warming among the chase's arguments. */
enum { CHASE_WARMING = 7 };

/* Negative for a kernel that has no model. */
double model_ns(const struct launch *launch);

/* The number at `index` in the variable STANDIN_`name`; 0 if there is none. */
double setting(const char *name, size_t index);
