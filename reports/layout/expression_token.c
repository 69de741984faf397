#include "reports/layout/expression_token.h"

#include "reports/base/nearest.h"
#include "reports/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_QUOTED_BYTES = 40 };

static bool is_continuation_byte(char byte)
{
    return (byte & 0xC0) == 0x80;
}

unsigned token_column(const char *text, const char *at)
{
    unsigned column = 1;
    for (; text < at; text++)
        column += !is_continuation_byte(*text);
    return column;
}

const char *expression_skip_blanks(const char *at)
{
    static const char no_break_space[] = "\xC2\xA0"; /* comes with code copied from a web page */
    for (;; at++) {
        if (strncmp(at, no_break_space, 2) == 0)
            at++;
        else if (!isspace((unsigned char)at[*at == '\\']))
            return at;
    }
}

static size_t word_bytes(const char *at)
{
    size_t bytes = 0;
    while (isalnum((unsigned char)at[bytes]) || at[bytes] == '_' || at[bytes] == '.')
        bytes++;
    return bytes;
}

size_t expression_name_bytes(const char *at)
{
    return isalpha((unsigned char)*at) || *at == '_' ? word_bytes(at) : 0;
}

bool expression_open_subscript(const char **cursor)
{
    const char *at = expression_skip_blanks(*cursor);
    at = expression_skip_blanks(at + expression_name_bytes(at));
    if (*at == '[')
        *cursor = at + 1;
    return *at == '[';
}

static int quoted_bytes(const char *at)
{
    size_t bytes = word_bytes(at);
    if (bytes == 0)
        for (bytes = 1; is_continuation_byte(at[bytes]);)
            bytes++;
    return (int)smaller(bytes, MOST_QUOTED_BYTES);
}

bool expression_refuse(const char *text, const char *at, const char *expected,
                       struct failure *failure)
{
    unsigned column = token_column(text, at);
    if (!*at)
        return FAIL(failure, "column %u: expected %s, but the text ends", column, expected);
    return FAIL(failure, "column %u: expected %s, not '%.*s'%s", column, expected, quoted_bytes(at),
                at, *at & 0x80 ? ", which is not ASCII" : "");
}

/* C gives a literal the first type that holds it. A decimal one is signed unless it ends in u. */
static enum integer_type literal_type(uint64_t value, bool decimal, bool has_u, bool has_l)
{
    if (!has_l && !has_u && value <= INT32_MAX)
        return TYPE_INT;
    if (!has_l && (has_u || !decimal) && value <= UINT32_MAX)
        return TYPE_UNSIGNED;
    return has_u ? TYPE_UNSIGNED_LONG : TYPE_LONG;
}

static bool is_literal_suffix(const char *suffix, size_t bytes)
{
    static const char *const suffixes[] = {"", "u", "l", "ul", "lu", "ll", "ull", "llu"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (strlen(suffixes[i]) == bytes && strncasecmp(suffix, suffixes[i], bytes) == 0)
            return true;
    return false;
}

bool token_read_number(const char **cursor, struct expression_step *step, struct failure *failure)
{
    const char *start = *cursor;
    const char *end = start + word_bytes(start);
    bool binary = strncasecmp(start, "0b", 2) == 0 && isdigit((unsigned char)start[2]);
    char *suffix;
    errno = 0;
    uint64_t value = strtoull(binary ? start + 2 : start, &suffix, binary ? 2 : 0);
    size_t suffix_bytes = (size_t)(end - suffix);
    if (!is_literal_suffix(suffix, suffix_bytes))
        return FAIL(failure, "column %u: '%.*s' is not an integer%s", step->column,
                    quoted_bytes(start), start,
                    !binary && isdigit((unsigned char)*suffix) ? "; in C, a leading 0 means octal"
                                                               : "");
    if (errno || value > INT64_MAX)
        return FAIL(failure, "column %u: '%.*s' overflows a 64-bit integer", step->column,
                    quoted_bytes(start), start);
    bool has_u = strcspn(suffix, "uU") < suffix_bytes;
    step->operation = OP_NUMBER;
    step->number = (int64_t)value;
    step->type = literal_type(value, *start != '0', has_u, suffix_bytes > has_u);
    *cursor = end;
    return true;
}

bool token_read_name(const struct expression_source *source, const char **cursor,
                     struct expression_step *step, struct pool *pool, struct failure *failure)
{
    const char *typed = pool_printf(pool, "%.*s", (int)word_bytes(*cursor), *cursor);
    *cursor += strlen(typed);
    for (size_t i = 0; i < source->name_count; i++) {
        if (strcmp(source->names[i].name, typed) == 0) {
            step->operation = OP_NAME;
            step->number = source->names[i].slot;
            step->type = source->names[i].type;
            return true;
        }
    }
    if (*expression_skip_blanks(*cursor) == '(')
        return FAIL(failure, "column %u: %.40s() is a call; write it out with C's operators",
                    step->column, typed);
    struct nearest nearest = {.typed = typed};
    struct text_list valid = {0};
    for (size_t i = 0; i < source->name_count; i++) {
        nearest_offer(&nearest, source->names[i].name);
        nearest_list_once(&valid, source->names[i].name, pool);
    }
    return FAIL(failure, "column %u: unknown name '%.40s'; %s%s", step->column, typed,
                nearest_advice(&nearest, &valid, pool), text_or(source->unknown_name_advice, ""));
}

static const char *after(const char *at, const char *word)
{
    return at && strncmp(at, word, strlen(word)) == 0 ? expression_skip_blanks(at + strlen(word))
                                                      : NULL;
}

/* Returns what follows the words of an integer type, or NULL if there are none. */
static const char *read_type(const char *at, struct expression_step *cast)
{
    static const struct {
        const char *word;
        unsigned bits;
        bool is_unsigned;
    } words[] = {
        {"const"},
        {"signed"},
        {"unsigned", 0, true},
        {"int"},
        {"uint", 0, true},
        {"bool", 1, true},
        {"char", 8},
        {"short", 16},
        {"long", 64},
        {"size_t", 64, true},
        {"ptrdiff_t", 64},
        {"uintptr_t", 64, true},
        {"int8_t", 8},
        {"uint8_t", 8, true},
        {"int16_t", 16},
        {"uint16_t", 16, true},
        {"int32_t", 32},
        {"uint32_t", 32, true},
        {"int64_t", 64},
        {"uint64_t", 64, true},
    };
    cast->cast_bits = 32;
    for (const char *end = NULL; at; at = end) {
        at = text_or(after(at, "std::"), at);
        size_t i = 0;
        while (i < COUNT_OF(words) &&
               !(word_bytes(at) == strlen(words[i].word) && after(at, words[i].word)))
            i++;
        if (i == COUNT_OF(words))
            return end;
        cast->cast_bits = words[i].bits ? words[i].bits : cast->cast_bits;
        cast->cast_is_unsigned |= words[i].is_unsigned;
        end = after(at, words[i].word);
    }
    return NULL;
}

bool token_read_cast(const char **cursor, struct expression_step *step)
{
    struct expression_step cast = {OP_CAST, .column = step->column};
    bool in_parentheses = **cursor == '(';
    const char *in_angles = after(after(*cursor, "static_cast"), "<");
    const char *end = in_parentheses ? after(read_type(after(*cursor, "("), &cast), ")")
                      : in_angles    ? after(read_type(in_angles, &cast), ">")
                                     : read_type(*cursor, &cast);
    if (!end || (!in_parentheses && *end != '('))
        return false;
    if (cast.cast_bits == 64)
        cast.type = cast.cast_is_unsigned ? TYPE_UNSIGNED_LONG : TYPE_LONG;
    else
        cast.type = cast.cast_is_unsigned && cast.cast_bits == 32 ? TYPE_UNSIGNED : TYPE_INT;
    *step = cast;
    *cursor = end;
    return true;
}
