/* The key of a figure. gnuplot draws it; this tells it how wide the texts really are, and foresees
 * the number of rows, so that the figure can be made tall enough. Lengths are in ems. */
#pragma once

#include "plots/gnuplot/script.h"

struct key_entry {
    const char *text;
    const char *style; /* what follows `with` in a plot command that draws its sample */
};

struct key {
    struct key_entry *entries;
    size_t count;
    size_t group_count; /* if above 1, the entries form so many groups, which get a column each */
};

extern const double KEY_ROW_EM;

/* Does nothing for an entry with no text, or one that the key has already. */
void key_add(struct key *key, struct key_entry entry, struct pool *pool);
/* Shortens a text so that its entry fits `room_em`. */
const char *key_fit(const char *text, double room_em, struct pool *pool);

/* The key of a lone panel, which gnuplot flows into `room_em` above it. The entries are the titles
 * of the panel's own plot command. */
size_t key_flowed_rows(const struct key *key, double room_em);
void key_write_flowed(const struct key *key, double room_em, struct script *script);

/* The same rows, for a key wider than its panel, which gnuplot would not flow. In a figure that is
 * made too narrow for them, it becomes one column. */
void key_write_stacked(const struct key *key, double room_em, double canvas_em,
                       struct script *script);

/* The key that several panels share: a plot of its own, `top_em` below the canvas's top.
 * The plot is written even for an empty key, since it also draws the shared titles. */
size_t key_shared_rows(const struct key *key, double room_em);
void key_write_shared(const struct key *key, double room_em, double top_em, struct script *script);

/* Ends a plot command with the key's entries. */
void key_write_entries(const struct key *key, struct script *script);
