/* One step of a parsed expression: what the parser hands to the evaluator. */
#pragma once

#include "reports/layout/expression.h"

enum operation {
    /* These take no operand. */
    OP_NUMBER,
    OP_NAME,
    /* These take one. */
    OP_PLUS,
    OP_NEGATE,
    OP_COMPLEMENT,
    OP_NOT,
    OP_CAST,
    /* These take two. */
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_ADD,
    OP_SUBTRACT,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_BIT_AND,
    OP_BIT_XOR,
    OP_BIT_OR,
    OP_LESS,
    OP_LESS_OR_EQUAL,
    OP_GREATER,
    OP_GREATER_OR_EQUAL,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_AND,
    OP_OR,
    /* The ?: operator takes three. */
    OP_CHOOSE,
    /* A '(' or '?' that the parser has not yet seen closed. */
    OP_OPEN_PARENTHESIS,
    OP_OPEN_CHOICE,
};

struct expression_step {
    enum operation operation;
    enum integer_type type; /* of a number, a name or a cast */
    int64_t number;         /* a number's value, or a name's slot */
    unsigned cast_bits;     /* of a cast's type, which becomes an int if it is narrower */
    bool cast_is_unsigned;
    unsigned column;
};
