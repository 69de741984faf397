/* How much of the CPUs that this process may use goes to other work. */
#pragma once

/* Totals since some time in the past. All 0 where the system does not tell. */
struct cpu_load {
    double all_seconds, busy_seconds, own_seconds;
};

struct cpu_load cpu_load_now(void);
/* The share of those CPUs' time since `start` that other processes or machines took. */
double cpu_load_of_others(struct cpu_load start);
