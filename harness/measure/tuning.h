/* The search among a probe's tuned values. */
#pragma once

#include "harness/measure/trial.h"

/* Samples a prepared trial with each combination of them, and leaves the best one chosen. A
 * combination beyond the GPU's limits is passed over. */
bool tuning_choose_best(struct trial *trial);
