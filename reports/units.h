/* Base units as people read them. */
#pragma once

/* Returned by value, so that `units_format(...).text` can be an argument of printf. */
struct quantity {
    char text[64];
};

/* Such as "32 KiB", "3221 GB/s", "1.13 us" or "23.0 cycles"; "-" for NaN. */
struct quantity units_format(double value, const char *unit);
