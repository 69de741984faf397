#include "reports/export/paper/latex_letters.h"

#include "reports/base/text.h"

#include <string.h>

/* LaTeX has renamed the guillemets, so both names are here. */
static const struct {
    const char *characters, *command;
} letters[] = {
    {"«", "guillemetleft"},
    {"«", "guillemotleft"},
    {"»", "guillemetright"},
    {"»", "guillemotright"},
    {"‹", "guilsinglleft"},
    {"›", "guilsinglright"},
    {"„", "quotedblbase"},
    {"‚", "quotesinglbase"},
    {"ð", "dh"},
    {"Ð", "DH"},
    {"þ", "th"},
    {"Þ", "TH"},
    {"đ", "dj"},
    {"Đ", "DJ"},
    {"ŋ", "ng"},
    {"Ŋ", "NG"},
    {"ą Ą ę Ę į Į ų Ų ǫ Ǫ ˛", "k"},
};

static bool has_any(const char *text, const char *characters, struct pool *pool)
{
    char *rest = pool_printf(pool, "%s", characters);
    for (const char *character; (character = strsep(&rest, " "));)
        if (strstr(text, character))
            return true;
    return false;
}

const char *latex_letters_for(const char *text, struct pool *pool)
{
    const char *latex = "";
    for (size_t i = 0; i < COUNT_OF(letters); i++) {
        const char *command = letters[i].command;
        if (has_any(text, letters[i].characters, pool))
            latex = pool_printf(pool, "%s\\ProvideTextCommandDefault{\\%s}{\\UseText%s{T1}{\\%s}}",
                                latex, command, strcmp(command, "k") == 0 ? "Accent" : "Symbol",
                                command);
    }
    return latex;
}
