#include "reports/base/nearest.h"

#include <ctype.h>
#include <string.h>

enum { COMPARED_LETTERS = 64, MOST_EDITS_OF_A_SLIP = 2, LETTERS_PER_SLIP = 3 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* An edit adds, drops or changes a letter, or swaps two neighbours. */
static size_t edit_distance(const char *from, const char *to)
{
    size_t rows = strnlen(from, COMPARED_LETTERS);
    size_t columns = strnlen(to, COMPARED_LETTERS);
    size_t edits[COMPARED_LETTERS + 1][COMPARED_LETTERS + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i && j)
                best = smaller(edits[i - 1][j - 1] + !same_letter(from[i - 1], to[j - 1]),
                               smaller(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(from[i - 1], to[j - 2]) &&
                same_letter(from[i - 2], to[j - 1]))
                best = smaller(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[rows][columns];
}

void nearest_offer(struct nearest *nearest, const char *name)
{
    size_t distance = edit_distance(nearest->typed, name);
    if (!nearest->name || distance < nearest->distance) {
        nearest->name = name;
        nearest->distance = distance;
    }
}

void nearest_list_once(struct text_list *valid, const char *name, struct pool *pool)
{
    for (size_t i = 0; i < valid->count; i++)
        if (strcmp(valid->items[i], name) == 0)
            return;
    text_list_add(valid, pool, "%s", name);
}

const char *nearest_advice(const struct nearest *nearest, const struct text_list *valid,
                           struct pool *pool)
{
    const char *names = text_list_join(valid, pool, ", ");
    size_t most_edits = smaller(MOST_EDITS_OF_A_SLIP, strlen(nearest->typed) / LETTERS_PER_SLIP);
    if (nearest->name && nearest->distance <= most_edits)
        return pool_printf(pool, "did you mean '%s'? Choose from %s", nearest->name, names);
    return pool_printf(pool, "choose from %s", names);
}
