/* The series that a user wants drawn. */
#pragma once

#include "reports/base/failure.h"
#include "reports/base/text.h"
#include "reports/result/result.h"

/* Copies of the results with only the chosen series, or NULL if a choice fits none.
 *
 * A choice is "PARAMETER=VALUE", a value alone, or a parameter as a key has it, such as "width 4
 * B". A series stays if it fits one choice for each parameter that any choice fits in its probe, so
 * a probe that none fits stays whole. Only probes that fit one of `patterns`, if there are any,
 * count. */
const struct result *series_choose(const struct result *results, size_t count,
                                   const struct text_list *choices,
                                   const struct text_list *patterns, struct pool *pool,
                                   struct failure *failure);

/* Whether a probe's name fits one of the patterns, or there is none. A pattern may also name one of
 * the probe's figures, such as "NAME-time". */
bool probe_is_chosen(const struct text_list *patterns, const char *name);
