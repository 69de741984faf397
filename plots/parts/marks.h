/* The labels of a probe's marks: its plateaus, its edges and the knee of a trade-off. */
#pragma once

#include "plots/parts/annotator.h"

/* Call it once the annotator's label space has the panel's data. */
void marks_label(struct annotator *annotator);
