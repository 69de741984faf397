/* Where things lie in a panel of lines, in ems from its bottom left corner. */
#pragma once

#include "plots/figures/sketch.h"

struct box {
    double left, right, bottom, top;
};

bool boxes_meet(struct box one, struct box other);

double room_across(const struct sketch *sketch, double x);
double room_up(const struct sketch *sketch, double y);

/* Whether `box` lies in the panel and touches no point, interval, line or limit. */
bool room_is_clear(const struct sketch *sketch, struct box box);
