#include "reports/export/paper/text_width.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static double width_of(const char *text, size_t bytes)
{
    double width_pt = 0;
    for (size_t i = 0; i < bytes; i++) {
        unsigned char letter = (unsigned char)text[i];
        if (letter >= 0x80)
            width_pt += letter >= 0xC0 ? 7 : 0;
        else if (strchr("MW", letter))
            width_pt += 8.8;
        else if (isupper(letter) || strchr("mw%&#@~<>+=", letter))
            width_pt += 6.7;
        else
            width_pt += strchr(" -.,:;!'()fijlrst", letter) ? 3.1 : isdigit(letter) ? 4.3 : 4.5;
    }
    return width_pt;
}

double text_width_pt(const char *text)
{
    return width_of(text, strlen(text));
}

/* With the character that ends the word. */
static size_t word_bytes(const char *text)
{
    size_t bytes = strcspn(text, " -_");
    return bytes + (text[bytes] != '\0');
}

static size_t without_blank(const char *text, size_t bytes)
{
    return bytes - (text[bytes - 1] == ' ');
}

struct text_list text_broken_into_lines(const char *text, double width_pt, struct pool *pool)
{
    struct text_list lines = {0};
    while (*text) {
        size_t bytes = word_bytes(text);
        while (text[bytes] &&
               width_of(text, without_blank(text, bytes + word_bytes(text + bytes))) <= width_pt)
            bytes += word_bytes(text + bytes);
        text_list_add(&lines, pool, "%.*s", (int)without_blank(text, bytes), text);
        text += bytes;
    }
    return lines;
}

double text_widest_word_pt(const char *text)
{
    double widest_pt = 0;
    for (; *text; text += word_bytes(text))
        widest_pt = fmax(widest_pt, width_of(text, without_blank(text, word_bytes(text))));
    return widest_pt;
}
