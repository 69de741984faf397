/* Smoothing a measured curve whose true shape can only rise. */
#pragma once

#include "reports/analysis/curve.h"

/* The never-falling curve that lies closest to `curve`, at the same x. Ripples become flat, and
 * outliers have no weight. Steps stay as sharp as they were. */
struct curve rising_fit(struct curve curve, struct pool *pool);

/* The curve's noise, as the typical fall of ln y between neighbours; 0 if it hardly ever falls. */
double rising_fit_noise(struct curve curve);
