/* Turns an expression into postfix steps with the shunting-yard algorithm. */
#include "reports/layout/expression_token.h"

#include <ctype.h>
#include <string.h>

enum { PRECEDENCE_OPEN, PRECEDENCE_CHOICE, PRECEDENCE_UNARY = 12 };

struct operator_symbol {
    const char *text;
    enum operation operation;
    unsigned precedence;
};

/* A longer symbol stands before the shorter one that it begins with. */
static const struct operator_symbol binary_symbols[] = {
    {"<<", OP_SHIFT_LEFT, 9},
    {">>", OP_SHIFT_RIGHT, 9},
    {"<=", OP_LESS_OR_EQUAL, 8},
    {">=", OP_GREATER_OR_EQUAL, 8},
    {"==", OP_EQUAL, 7},
    {"!=", OP_NOT_EQUAL, 7},
    {"&&", OP_AND, 3},
    {"||", OP_OR, 2},
    {"*", OP_MULTIPLY, 11},
    {"/", OP_DIVIDE, 11},
    {"%", OP_REMAINDER, 11},
    {"+", OP_ADD, 10},
    {"-", OP_SUBTRACT, 10},
    {"<", OP_LESS, 8},
    {">", OP_GREATER, 8},
    {"&", OP_BIT_AND, 6},
    {"^", OP_BIT_XOR, 5},
    {"|", OP_BIT_OR, 4},
    {0},
};

static const struct operator_symbol prefix_symbols[] = {
    {"+", OP_PLUS, PRECEDENCE_UNARY},
    {"-", OP_NEGATE, PRECEDENCE_UNARY},
    {"~", OP_COMPLEMENT, PRECEDENCE_UNARY},
    {"!", OP_NOT, PRECEDENCE_UNARY},
    {"(", OP_OPEN_PARENTHESIS, PRECEDENCE_OPEN},
    {0},
};

struct parser {
    const struct expression_source *source;
    const char *at;
    struct pool *pool;
    struct expression *expression;
    struct failure *failure;
    /* Operators that still wait for their last operand, and each open '(' and '?'. */
    struct waiting_operator {
        struct expression_step step;
        unsigned precedence;
    } waiting[EXPRESSION_MAX_NESTING];
    size_t waiting_count, open_parentheses;
};

static struct expression_step step_here(const struct parser *parser, enum operation operation)
{
    return (struct expression_step){operation,
                                    .column = token_column(parser->source->text, parser->at)};
}

static bool refuse(const struct parser *parser, const char *expected)
{
    return expression_refuse(parser->source->text, parser->at, expected, parser->failure);
}

static void emit(struct parser *parser, struct expression_step step)
{
    struct expression *expression = parser->expression;
    *POOL_APPEND(parser->pool, expression->steps, expression->step_count) = step;
    if (step.operation == OP_NAME)
        expression->used_slots |= UINT64_C(1) << step.number;
    expression->has_long |= step.type >= TYPE_LONG;
}

static bool hold(struct parser *parser, struct expression_step step, unsigned precedence)
{
    if (parser->waiting_count == EXPRESSION_MAX_NESTING)
        return FAIL(parser->failure, "column %u: nested too deeply; the limit is %d levels",
                    step.column, EXPRESSION_MAX_NESTING);
    parser->waiting[parser->waiting_count++] = (struct waiting_operator){step, precedence};
    parser->open_parentheses += step.operation == OP_OPEN_PARENTHESIS;
    return true;
}

/* Emits the waiting operators that bind at least this tightly. Returns the next one, or NULL. */
static struct waiting_operator *release(struct parser *parser, unsigned precedence)
{
    for (; parser->waiting_count; parser->waiting_count--) {
        struct waiting_operator *last = &parser->waiting[parser->waiting_count - 1];
        if (last->precedence < precedence)
            return last;
        emit(parser, last->step);
    }
    return NULL;
}

/* Symbols of C or Python that would otherwise be read as two operators. */
static bool check_symbol(const struct parser *parser)
{
    static const char *const refused[][2] = {
        {"++", "an index cannot change a variable"},
        {"--", "an index cannot change a variable"},
        {"//", "C divides integers with /"},
        {"**", "C has no power operator; 1 << n is 2 to the n"},
        {"/*", "leave comments out"}};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        if (strncmp(parser->at, refused[i][0], 2) == 0)
            return FAIL(parser->failure, "column %u: unexpected '%s'; %s",
                        token_column(parser->source->text, parser->at), refused[i][0],
                        refused[i][1]);
    return true;
}

static bool read_operator(struct parser *parser, const struct operator_symbol *symbols,
                          const char *expected)
{
    const struct operator_symbol *symbol = symbols;
    while (symbol->text && strncmp(parser->at, symbol->text, strlen(symbol->text)) != 0)
        symbol++;
    if (!symbol->text)
        return refuse(parser, expected);
    if (!check_symbol(parser))
        return false;
    struct expression_step step = step_here(parser, symbol->operation);
    parser->at += strlen(symbol->text);
    if (symbols == binary_symbols)
        release(parser, symbol->precedence);
    return hold(parser, step, symbol->precedence);
}

/* Reads any prefixes, casts and opening parentheses, and then a number or a name. */
static bool read_operand(struct parser *parser)
{
    for (;;) {
        parser->at = expression_skip_blanks(parser->at);
        struct expression_step step = step_here(parser, OP_NUMBER);
        bool is_cast = token_read_cast(&parser->at, &step);
        bool is_name = expression_name_bytes(parser->at) > 0;
        if (!is_cast && (is_name || isdigit((unsigned char)*parser->at))) {
            if (is_name ? !token_read_name(parser->source, &parser->at, &step, parser->pool,
                                           parser->failure)
                        : !token_read_number(&parser->at, &step, parser->failure))
                return false;
            emit(parser, step);
            return true;
        }
        if (is_cast ? !hold(parser, step, PRECEDENCE_UNARY)
                    : !read_operator(parser, prefix_symbols, "a number, a name or '('"))
            return false;
    }
}

static bool refuse_unclosed(const struct parser *parser, const struct waiting_operator *open)
{
    return FAIL(parser->failure, "column %u: this %s", open->step.column,
                open->step.operation == OP_OPEN_CHOICE ? "'?' has no ':'" : "'(' is never closed");
}

static bool read_closing_parentheses(struct parser *parser)
{
    for (; *(parser->at = expression_skip_blanks(parser->at)) == ')'; parser->at++) {
        const struct waiting_operator *open = release(parser, PRECEDENCE_CHOICE);
        if (!open)
            return FAIL(parser->failure, "column %u: this ')' has no '('",
                        token_column(parser->source->text, parser->at));
        if (open->step.operation != OP_OPEN_PARENTHESIS)
            return refuse_unclosed(parser, open);
        parser->waiting_count--;
        parser->open_parentheses--;
    }
    return true;
}

/* Reads what stands between two operands. The ?: operator groups from the right. */
static bool read_infix(struct parser *parser)
{
    if (*parser->at != '?' && *parser->at != ':')
        return read_operator(parser, binary_symbols, "an operator");
    struct expression_step step = step_here(parser, OP_OPEN_CHOICE);
    if (*parser->at++ == '?') {
        release(parser, PRECEDENCE_CHOICE + 1);
        return hold(parser, step, PRECEDENCE_OPEN);
    }
    struct waiting_operator *open = release(parser, PRECEDENCE_CHOICE);
    if (!open || open->step.operation != OP_OPEN_CHOICE)
        return FAIL(parser->failure, "column %u: this ':' has no '?'", step.column);
    open->step.operation = OP_CHOOSE;
    open->precedence = PRECEDENCE_CHOICE;
    return true;
}

bool expression_parse_part(const struct expression_source *source, const char **cursor,
                           const char *stops, struct pool *pool, struct expression *expression,
                           struct failure *failure)
{
    *expression = (struct expression){0};
    if (strlen(source->text) > EXPRESSION_MAX_BYTES)
        return FAIL(failure, "column %d: too long or too deeply nested; the limit is %d characters",
                    EXPRESSION_MAX_BYTES + 1, EXPRESSION_MAX_BYTES);
    struct parser parser = {source, *cursor, pool, expression, failure};
    for (;;) {
        if (!read_operand(&parser) || !read_closing_parentheses(&parser))
            return false;
        if (!*parser.at || (!parser.open_parentheses && strchr(stops, *parser.at)))
            break;
        if (!read_infix(&parser))
            return false;
    }
    *cursor = parser.at;
    const struct waiting_operator *open = release(&parser, PRECEDENCE_CHOICE);
    return !open || refuse_unclosed(&parser, open);
}

bool expression_check_end(const char *text, const char *at, struct failure *failure)
{
    at = expression_skip_blanks(at);
    at = expression_skip_blanks(at + (*at == ';'));
    return !*at || expression_refuse(text, at, "the end", failure);
}

bool expression_parse(const struct expression_source *source, struct pool *pool,
                      struct expression *expression, struct failure *failure)
{
    const char *at = source->text;
    return expression_parse_part(source, &at, ";", pool, expression, failure) &&
           expression_check_end(source->text, at, failure);
}
