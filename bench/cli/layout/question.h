/* Reads the operands and options of `memstrata layout`, and works out the model's answer. */
#pragma once

#include "bench/cli/command.h"
#include "reports/layout/answer.h"

bool layout_question_answer(const struct arguments *arguments, struct pool *pool,
                            struct layout_answer *answer, struct failure *failure);
