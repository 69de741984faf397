/* Runs an expression's steps by C's rules, with 32-bit int and 64-bit long as on a GPU. */
#include "reports/layout/expression_step.h"

enum fault { NO_FAULT, DIVISION_BY_ZERO, BAD_SHIFT, INT_OVERFLOW, LONG_OVERFLOW };

static const char *const fault_causes[] = {
    [DIVISION_BY_ZERO] = "division by zero",
    [BAD_SHIFT] = "the shift is negative or overflows the width of its type",
    [INT_OVERFLOW] = "the result overflows a 32-bit int",
    [LONG_OVERFLOW] = "the result overflows a 64-bit integer",
};

/* A fault travels with its value, so that one in a branch that C would skip does no harm. */
struct value {
    int64_t number;
    uint8_t type, fault;
    uint16_t fault_column;
};

static struct value faulty(enum integer_type type, enum fault fault, unsigned column)
{
    return (struct value){0, (uint8_t)type, (uint8_t)fault, (uint16_t)column};
}

static struct value with_type(struct value value, enum integer_type type)
{
    value.type = (uint8_t)type;
    return value;
}

/* An exact result, as its type holds it: an unsigned int wraps, and the others must fit. */
static struct value fitted(int64_t number, enum integer_type type, unsigned column)
{
    if (type == TYPE_INT && number != (int32_t)number)
        return faulty(type, INT_OVERFLOW, column);
    if (type == TYPE_UNSIGNED_LONG && number < 0)
        return faulty(type, LONG_OVERFLOW, column);
    return (struct value){type == TYPE_UNSIGNED ? (uint32_t)number : number, (uint8_t)type};
}

static struct value converted(struct value value, enum integer_type type, unsigned column)
{
    if (value.fault || value.type == type)
        return with_type(value, type);
    return fitted(type == TYPE_INT ? (int32_t)value.number : value.number, type, column);
}

static enum integer_type common_type(struct value a, struct value b)
{
    return a.type > b.type ? a.type : b.type;
}

static struct value apply_cast(const struct expression_step *step, struct value value)
{
    if (step->cast_bits == 1) {
        value.number = value.number != 0;
    } else if (step->cast_bits < 32) {
        int64_t range = INT64_C(1) << step->cast_bits;
        value.number &= range - 1;
        value.number -= !step->cast_is_unsigned && value.number >= range / 2 ? range : 0;
    }
    return converted(value, step->type, step->column);
}

static struct value apply_unary(const struct expression_step *step, struct value value)
{
    if (step->operation == OP_CAST)
        return apply_cast(step, value);
    if (step->operation == OP_NOT)
        return value.fault ? with_type(value, TYPE_INT) : (struct value){!value.number, TYPE_INT};
    if (value.fault || step->operation == OP_PLUS)
        return value;
    if (step->operation == OP_COMPLEMENT)
        return fitted(~value.number, value.type, step->column);
    return value.number == INT64_MIN ? faulty(value.type, LONG_OVERFLOW, step->column)
                                     : fitted(-value.number, value.type, step->column);
}

static struct value apply_shift(const struct expression_step *step, struct value a, struct value b)
{
    if (a.fault || b.fault)
        return with_type(a.fault ? a : b, a.type);
    if (b.number < 0 || b.number >= (a.type < TYPE_LONG ? 32 : 64))
        return faulty(a.type, BAD_SHIFT, step->column);
    if (step->operation == OP_SHIFT_RIGHT)
        return fitted(a.number >> b.number, a.type, step->column);
    int64_t shifted = (int64_t)((uint64_t)a.number << b.number);
    return shifted >> b.number == a.number ? fitted(shifted, a.type, step->column)
                                           : faulty(a.type, LONG_OVERFLOW, step->column);
}

static enum fault calculate(enum operation operation, int64_t a, int64_t b, int64_t *result)
{
    switch (operation) {
    case OP_MULTIPLY:
        return __builtin_mul_overflow(a, b, result) ? LONG_OVERFLOW : NO_FAULT;
    case OP_ADD:
        return __builtin_add_overflow(a, b, result) ? LONG_OVERFLOW : NO_FAULT;
    case OP_SUBTRACT:
        return __builtin_sub_overflow(a, b, result) ? LONG_OVERFLOW : NO_FAULT;
    case OP_DIVIDE:
    case OP_REMAINDER:
        if (b == 0 || (a == INT64_MIN && b == -1))
            return b ? LONG_OVERFLOW : DIVISION_BY_ZERO;
        *result = operation == OP_DIVIDE ? a / b : a % b;
        return NO_FAULT;
    case OP_BIT_AND:
        *result = a & b;
        return NO_FAULT;
    case OP_BIT_XOR:
        *result = a ^ b;
        return NO_FAULT;
    default:
        *result = a | b;
        return NO_FAULT;
    }
}

static bool compare(enum operation operation, int64_t a, int64_t b)
{
    if (a == b)
        return operation == OP_EQUAL || operation == OP_LESS_OR_EQUAL ||
               operation == OP_GREATER_OR_EQUAL;
    if (a < b)
        return operation == OP_NOT_EQUAL || operation == OP_LESS || operation == OP_LESS_OR_EQUAL;
    return operation == OP_NOT_EQUAL || operation == OP_GREATER || operation == OP_GREATER_OR_EQUAL;
}

static struct value apply_binary(const struct expression_step *step, struct value a, struct value b)
{
    enum operation operation = step->operation;
    if (operation == OP_SHIFT_LEFT || operation == OP_SHIFT_RIGHT)
        return apply_shift(step, a, b);
    if (operation == OP_AND || operation == OP_OR) {
        struct value decisive = a.fault || (a.number != 0) == (operation == OP_OR) ? a : b;
        decisive.number = decisive.number != 0;
        return with_type(decisive, TYPE_INT);
    }
    enum integer_type type = common_type(a, b);
    bool is_comparison = operation >= OP_LESS;
    a = converted(a, type, step->column);
    b = converted(b, type, step->column);
    if (a.fault || b.fault)
        return with_type(a.fault ? a : b, is_comparison ? TYPE_INT : type);
    if (is_comparison)
        return (struct value){compare(operation, a.number, b.number), TYPE_INT};
    if (operation == OP_REMAINDER && type == TYPE_INT && a.number == INT32_MIN && b.number == -1)
        return faulty(type, INT_OVERFLOW, step->column);
    int64_t result = 0;
    enum fault fault = calculate(operation, a.number, b.number, &result);
    /* The product of two unsigned ints may pass 2^63, and its low 32 bits are still right. */
    if (fault == NO_FAULT || (fault == LONG_OVERFLOW && type == TYPE_UNSIGNED))
        return fitted(result, type, step->column);
    return faulty(type, fault, step->column);
}

static struct value choose(const struct expression_step *step, const struct value operands[3])
{
    struct value condition = operands[0];
    struct value chosen = condition.fault ? condition : operands[condition.number ? 1 : 2];
    return converted(chosen, common_type(operands[1], operands[2]), step->column);
}

bool expression_evaluate(const struct expression *expression, const int64_t *slots, int64_t *value,
                         struct failure *failure)
{
    /* Each operator that waited in the parser holds at most two values here. */
    struct value stack[2 * EXPRESSION_MAX_NESTING + 1];
    size_t count = 0;
    stack[0] = (struct value){0};
    for (size_t i = 0; i < expression->step_count; i++) {
        const struct expression_step *step = &expression->steps[i];
        if (step->operation <= OP_NAME) {
            int64_t number = step->operation == OP_NAME ? slots[step->number] : step->number;
            stack[count++] = (struct value){number, (uint8_t)step->type};
        } else if (step->operation <= OP_CAST && count >= 1) {
            stack[count - 1] = apply_unary(step, stack[count - 1]);
        } else if (step->operation <= OP_OR && count >= 2) {
            count--;
            stack[count - 1] = apply_binary(step, stack[count - 1], stack[count]);
        } else if (count >= 3) {
            count -= 2;
            stack[count - 1] = choose(step, &stack[count - 1]);
        }
    }
    *value = stack[0].number;
    return !stack[0].fault ||
           FAIL(failure, "column %u: %s", stack[0].fault_column, fault_causes[stack[0].fault]);
}
