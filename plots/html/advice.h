/* A finding's advice as a sentence: its value, rounded as a person would say it, in place of "{}".
 */
#pragma once

#include "reports/result/device_words.h"

/* Such as "1.4×", "86%", "33 SMs", "1 copy" or "32 bytes". */
const char *advice_quantity(double value, const char *unit, struct device_words words,
                            struct pool *pool);

/* The advice as HTML, with `quantity` in bold. A ratio that rounds to 1 turns "{} as long" into
 * "about as long". */
const char *advice_html(const char *advice, const char *quantity, struct pool *pool);
