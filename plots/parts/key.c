#include "plots/parts/key.h"

#include "plots/parts/captions.h"

#include <math.h>
#include <string.h>

const double KEY_ROW_EM = 1.28;

/* What an entry takes beside its text: the sample, and the gaps on both sides of the text. */
static const double SAMPLE_EM = 2.0, GAPS_EM = 1.65;

void key_add(struct key *key, struct key_entry entry, struct pool *pool)
{
    for (size_t i = 0; i < key->count; i++)
        if (strcmp(key->entries[i].text, entry.text) == 0 &&
            strcmp(key->entries[i].style, entry.style) == 0)
            return;
    if (*entry.text)
        *POOL_APPEND(pool, key->entries, key->count) = entry;
}

const char *key_fit(const char *text, double room_em, struct pool *pool)
{
    return text_fit(pool, text, room_em - SAMPLE_EM - GAPS_EM - 0.5);
}

static size_t divide_up(size_t count, size_t by)
{
    return (count + by - 1) / by;
}

/* The width of a column that holds any of the entries from `first` to just before `end`. */
static double column_em(const struct key *key, size_t first, size_t end)
{
    double widest = 0;
    for (size_t i = first; i < end; i++)
        widest = fmax(widest, text_width_em(key->entries[i].text));
    return SAMPLE_EM + GAPS_EM + widest;
}

/* gnuplot makes each column as wide as the longest text's cells, two more and the sample.
 * Returns the cells to add, mostly a negative number, for columns of `wanted_em`. */
static double width_correction(const struct key *key, double wanted_em, enum format format)
{
    size_t longest = 0;
    for (size_t i = 0; i < key->count; i++)
        if (longest < text_length(key->entries[i].text))
            longest = text_length(key->entries[i].text);
    return (wanted_em - SAMPLE_EM) / format_cells[format].width_em - 2 - (double)longest;
}

static size_t flowed_columns(const struct key *key, double room_em)
{
    size_t columns = (size_t)fmax(1, room_em / column_em(key, 0, key->count));
    return columns < key->count && key->group_count > 1 ? smaller(columns, key->group_count)
                                                        : columns;
}

size_t key_flowed_rows(const struct key *key, double room_em)
{
    return divide_up(key->count, flowed_columns(key, room_em));
}

void key_write_flowed(const struct key *key, double room_em, struct script *script)
{
    fprintf(script->out, "set key on above maxcols %zu width %.1f\n",
            smaller(flowed_columns(key, room_em), key->count),
            width_correction(key, column_em(key, 0, key->count), script->format));
}

void key_write_stacked(const struct key *key, double room_em, double canvas_em,
                       struct script *script)
{
    size_t rows = key_flowed_rows(key, room_em);
    double column = column_em(key, 0, key->count);
    double needed_em = canvas_em - room_em + (double)divide_up(key->count, rows) * column;
    fprintf(script->out,
            "set key on above vertical maxrows (width_em < %.1f ? %zu : %zu) width %.1f\n",
            needed_em - 0.1, key->count, rows, width_correction(key, column, script->format));
}

/* Entries fill one column after the other. The last, which has the limits' long texts, may be wider
 * than the rest, because nothing stands to its right. */
static size_t start_of_last_column(const struct key *key, size_t rows)
{
    return (key->count - 1) / rows * rows;
}

static double shared_width_em(const struct key *key, size_t rows)
{
    size_t last = start_of_last_column(key, rows);
    size_t columns_before = last / rows;
    return (double)columns_before * column_em(key, 0, last) + column_em(key, last, key->count);
}

size_t key_shared_rows(const struct key *key, double room_em)
{
    if (!key->count)
        return 0;
    size_t rows = 1;
    while (rows < key->count && shared_width_em(key, rows) > room_em)
        rows++;
    return rows;
}

void key_write_shared(const struct key *key, double room_em, double top_em, struct script *script)
{
    size_t rows = key_shared_rows(key, room_em);
    if (!rows) {
        fputs("plot [0:1] [0:1] -1\n", script->out);
        return;
    }
    double column = column_em(key, 0, start_of_last_column(key, rows));
    fprintf(script->out,
            "set key on at screen 0.5 - screen_x(%.1f), screen screen_y(%.1f) left top vertical "
            "maxrows %zu width %.1f\nplot [0:1] [0:1] -1",
            shared_width_em(key, rows) / 2, top_em, rows,
            width_correction(key, column, script->format));
    key_write_entries(key, script);
}

void key_write_entries(const struct key *key, struct script *script)
{
    for (size_t i = 0; i < key->count; i++)
        fprintf(script->out, ", \\\n    keyentry with %s title %s", key->entries[i].style,
                script_quote(script, key->entries[i].text));
    fputc('\n', script->out);
}
