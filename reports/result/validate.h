/* The rules of a result that go beyond the type of each field. */
#pragma once

#include "reports/base/failure.h"
#include "reports/result/result.h"

/* Once this passes, names are unique, a category's x indexes its labels, a parameter is a number, a
 * word or a list of them, no tolerance is negative, the device has a name, and each fact that a
 * gate reads has its type. */
bool result_validate(const struct result *result, struct failure *failure);
