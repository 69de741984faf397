/* The labels in a lone panel: of a probe's plateaus, edges and knee, and of its limits. */
#pragma once

#include "plots/parts/limit_lines.h"

struct annotations {
    struct text_list commands; /* for the script, after figure_write_range_lookup */
    double headroom_em;        /* that they need above the panel */
    double limits_rise_em;     /* how far upright limits reach above the panel, to their label */
    const char *band_entry;    /* the key's text for the shading where a cache serves, or NULL */
    bool name_limits;          /* if not, the key must */
};

/* For lines, a scatter or a trade-off, at the panel's size that the layout has now. */
struct annotations annotate_curves(const struct chart_figure *figure,
                                   const struct limit_lines *limits);

/* For bars, which have no marks. */
struct annotations annotate_bars(const struct chart_figure *figure,
                                 const struct limit_lines *limits);

void annotations_write(const struct annotations *annotations, struct script *script);
