#include "reports/units.h"

#include "reports/pool.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The multiples of each unit, rising. A value takes the largest that it reaches. */
static const struct multiple {
    const char *unit, *symbol;
    double size;
} multiples[] = {
    {"B", " B", 1},          {"B", " KiB", 0x1p10},   {"B", " MiB", 0x1p20},
    {"B", " GiB", 0x1p30},   {"B/s", " kB/s", 1e3},   {"B/s", " MB/s", 1e6},
    {"B/s", " GB/s", 1e9},   {"s", " ns", 1e-9},      {"s", " us", 1e-6},
    {"s", " ms", 1e-3},      {"s", " s", 1},          {"Hz", " MHz", 1e6},
    {"op/s", " Mop/s", 1e6}, {"op/s", " Gop/s", 1e9}, {"ratio", "x", 1},
    {"fraction", "%", 0.01}, {"count", "", 1},
};

struct quantity units_format(double value, const char *unit)
{
    struct quantity quantity = {"-"};
    if (!isfinite(value))
        return quantity;
    const struct multiple *multiple = NULL;
    for (size_t i = 0; i < COUNT_OF(multiples); i++)
        if (strcmp(unit, multiples[i].unit) == 0 && (!multiple || fabs(value) >= multiples[i].size))
            multiple = &multiples[i];

    double scaled = multiple ? value / multiple->size : value;
    int counted = strcmp(unit, "B") == 0 || strcmp(unit, "count") == 0;
    int decimals = fabs(scaled) < 9.995 ? 2 : fabs(scaled) < (counted ? 99.95 : 199.95) ? 1 : 0;
    if (counted && scaled == floor(scaled))
        decimals = 0;
    snprintf(quantity.text, sizeof quantity.text, "%.*f%s%s", decimals, scaled,
             multiple || !*unit ? "" : " ", multiple ? multiple->symbol : unit);
    return quantity;
}
