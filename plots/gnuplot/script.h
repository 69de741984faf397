/* Writing a gnuplot script: its canvas, the common style, and users' text kept as text. */
#pragma once

#include "reports/base/text.h"

enum format { FORMAT_SVG, FORMAT_PNG, FORMAT_PDF, FORMAT_TIKZ };

/* By enum format. NULL ends the names. */
extern const char *const format_names[], *const format_extensions[];

/* The size that gnuplot assumes for every character when it lays out margins and the key. */
struct character_cell {
    double width_em, height_em;
};

extern const struct character_cell format_cells[]; /* by enum format */

struct canvas {
    enum format format;
    double width_in, height_in, font_pt;
};

/* Must stay where it is between script_open and script_close. */
struct script {
    FILE *out;
    struct pool *pool;
    enum format format;
    struct text text;
};

/* Starts NAME.gp with its size, its terminal and style.gp. The variable `data` names NAME.dat. */
void script_open(struct script *script, const char *name, struct canvas canvas, struct pool *pool);
/* Ends with `body`, an embedded .gp file, and returns the whole script. */
const char *script_close(struct script *script, const char *body);

/* A string literal, with its quotes. Users' text belongs in a label and not in a tic, which
 * gnuplot takes as a format and cuts at 50 bytes. */
const char *script_quote(const struct script *script, const char *text);

/* The dash type of the curve or run of that number, from 0. */
const char *script_dashes(size_t number);

/* Each defines a variable. An empty list defines none, since gnuplot has no empty arrays. */
void script_text(struct script *script, const char *name, const char *text);
void script_number(struct script *script, const char *name, double number);
void script_texts(struct script *script, const char *name, const struct text_list *texts);
/* `items` are gnuplot expressions, such as numbers. */
void script_array(struct script *script, const char *name, const struct text_list *items);
