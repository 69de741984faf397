#include "reports/base/nearest.h"

#include "reports/base/pool.h"

#include <ctype.h>
#include <string.h>

enum { COMPARED_LETTERS = 64 };

static size_t edit_distance(const char *from, const char *to)
{
    size_t length = strnlen(to, COMPARED_LETTERS);
    size_t row[COMPARED_LETTERS + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; from[i] && i < COMPARED_LETTERS; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t differs = tolower((unsigned char)from[i]) != tolower((unsigned char)to[j - 1]);
            size_t best = smaller(diagonal + differs, smaller(row[j], row[j - 1]) + 1);
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[length];
}

void nearest_offer(struct nearest *nearest, const char *name)
{
    size_t distance = edit_distance(nearest->typed, name);
    if (!nearest->name || distance < nearest->distance) {
        nearest->name = name;
        nearest->distance = distance;
    }
}
