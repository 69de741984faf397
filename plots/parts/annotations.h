/* The labels in a lone panel: of a probe's plateaus, edges and knee, and of its limits. */
#pragma once

#include "plots/parts/annotator.h"
#include "plots/parts/limit_lines.h"

/* For lines, a scatter or a trade-off, at the panel's size that the layout has now. */
struct annotations annotate_curves(const struct chart_figure *figure,
                                   const struct limit_lines *limits);

/* For bars, which have no marks. */
struct annotations annotate_bars(const struct chart_figure *figure,
                                 const struct limit_lines *limits);

void annotations_write(const struct annotations *annotations, struct script *script);
