#include "reports/base/escape.h"

#include "reports/base/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The bytes of the character at `text`, or 0 where it is not UTF-8 that XML allows. */
static size_t decode(const unsigned char *text, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t bytes = *text < 0x80 ? 1 : *text < 0xC0 ? 0 : *text < 0xE0 ? 2 : *text < 0xF0 ? 3 : 4;
    *code = bytes == 1 ? *text : *text & (0xFFU >> bytes);
    for (size_t i = 1; i < bytes; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (text[i] & 0x3FU);
    }
    bool forbidden = *code < smallest[bytes] || *code > 0x10FFFF ||
                     (*code >= 0xD800 && *code <= 0xDFFF) || *code == 0xFFFE || *code == 0xFFFF;
    return forbidden ? 0 : bytes;
}

static bool is_control(uint32_t code)
{
    bool breaks_or_reorders =
        (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || breaks_or_reorders;
}

const char *escape_with(struct pool *pool, const char *text, const escape_table replacements)
{
    struct text escaped;
    FILE *out = text_open(&escaped);
    for (const unsigned char *next = (const unsigned char *)text_or(text, ""); *next;) {
        uint32_t code;
        size_t bytes = decode(next, &code);
        if (bytes == 0)
            fputc('?', out);
        else if (is_control(code))
            fputc(' ', out);
        else if (bytes == 1 && replacements[code])
            fputs(replacements[code], out);
        else
            fwrite(next, 1, bytes, out);
        next += bytes ? bytes : 1;
    }
    return text_close(&escaped, pool);
}

const char *escape_terminal(struct pool *pool, const char *text)
{
    static escape_table none = {0};
    return escape_with(pool, text, none);
}

const char *escape_markdown(struct pool *pool, const char *text)
{
    static escape_table markdown = {
        ['\\'] = "\\\\", ['`'] = "\\`",  ['*'] = "\\*",  ['_'] = "\\_", ['['] = "\\[",
        [']'] = "\\]",   ['|'] = "\\|",  ['#'] = "\\#",  ['~'] = "\\~", ['$'] = "\\$",
        ['<'] = "&lt;",  ['>'] = "&gt;", ['&'] = "&amp;"};
    return escape_with(pool, text, markdown);
}

const char *escape_html(struct pool *pool, const char *text)
{
    static escape_table html = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};
    return escape_with(pool, text, html);
}

const char *escape_latex(struct pool *pool, const char *text)
{
    /* Brackets are braced, or one that starts a row would be an argument of the \\ before it. */
    static escape_table latex = {['\\'] = "\\textbackslash{}",
                                 ['{'] = "\\{",
                                 ['}'] = "\\}",
                                 ['$'] = "\\$",
                                 ['&'] = "\\&",
                                 ['#'] = "\\#",
                                 ['%'] = "\\%",
                                 ['_'] = "\\_",
                                 ['^'] = "\\textasciicircum{}",
                                 ['~'] = "$\\sim$",
                                 ['<'] = "\\textless{}",
                                 ['>'] = "\\textgreater{}",
                                 ['|'] = "\\textbar{}",
                                 ['`'] = "\\textasciigrave{}",
                                 ['"'] = "\\texttt{\\char34}",
                                 ['['] = "{[}",
                                 [']'] = "{]}",
                                 ['*'] = "{*}"};
    const char *escaped = escape_with(pool, text, latex);
    /* As text, these two come from a font that some installations have only as bitmaps. */
    escaped = text_replace(pool, text_replace(pool, escaped, "µ", "$\\mu$"), "×", "$\\times$");
    bool latin = true;
    for (const char *next = escaped; *next; next++)
        latin &= (unsigned char)*next <= 0xC3;
    /* pdfLaTeX stops at a character that it has no font for. This makes it warn instead. */
    return latin ? escaped
                 : pool_printf(pool,
                               "{\\expandafter\\def\\csname UTFviii@undefined@err\\endcsname#1"
                               "{\\PackageWarning{memstrata}{A character needs XeLaTeX or "
                               "LuaLaTeX}?}%s}",
                               escaped);
}

const char *escape_csv(struct pool *pool, const char *text)
{
    static escape_table csv = {['"'] = "\"\""};
    const char *cell = escape_with(pool, text, csv);
    char first = cell[strspn(cell, " ")];
    if (first && strchr("=+-@", first))
        cell = pool_printf(pool, "'%s", cell);
    return strpbrk(cell, "\",;") ? pool_printf(pool, "\"%s\"", cell) : cell;
}

const char *escape_file_name(struct pool *pool, const char *text)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    char *name = pool_printf(pool, "%.100s", *text ? text : "_");
    for (char *next = name; *next; next++) {
        bool joins = next > name && next[-1] != '.' && (*next == '.' || *next == '-');
        if (!joins && !strchr(plain, *next))
            *next = '_';
    }
    return name;
}
