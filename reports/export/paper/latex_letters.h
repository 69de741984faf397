/* Characters that pdfLaTeX knows, but that its default font encoding lacks, such as „, « and ę. */
#pragma once

#include "reports/base/pool.h"

/* LaTeX that takes them from the encoding T1, to stand before `text`. "" if `text` needs none. */
const char *latex_letters_for(const char *text, struct pool *pool);
