#include "harness/probe/glossary.h"

#include "reports/base/text.h"

#include <ctype.h>
#include <string.h>

struct term {
    const char *cuda, *opencl;
    bool only_on_cpu;
};

static const struct term levels[] = {{"Registers", "Private"},
                                     {"Shared", "Local"},
                                     {"Local (in L1)", "Private array"},
                                     {"Texture", "Image"}};

static const struct term phrases[] = {
    {"Shared memory", "Local memory"},
    {"shared memory", "local memory"},
    {"shared load", "local load"},
    {"Local memory", "Private memory"},
    {"local memory", "private memory"},
    {"Texture memory", "Images"},
    {"An SM", "A compute unit"},
    {"an SM", "a compute unit"},
    {"SMs", "compute units"},
    {"SM", "compute unit"},
    {"GPU", "device", .only_on_cpu = true},
};

/* The phrase that starts at `place` as whole words, or NULL. */
static const struct term *phrase_at(const char *text, const char *place, bool is_cpu)
{
    if (place > text && isalnum((unsigned char)place[-1]))
        return NULL;
    for (const struct term *term = phrases; term < phrases + COUNT_OF(phrases); term++) {
        size_t length = strlen(term->cuda);
        if (strncmp(place, term->cuda, length) == 0 && !isalnum((unsigned char)place[length]) &&
            (is_cpu || !term->only_on_cpu))
            return term;
    }
    return NULL;
}

static void reword(const char **text, bool is_cpu, struct pool *pool)
{
    if (!*text)
        return;
    const char *done = "";
    const char *rest = *text;
    for (const char *place = rest; *place;) {
        const struct term *term = phrase_at(*text, place, is_cpu);
        if (!term) {
            place++;
            continue;
        }
        done = pool_printf(pool, "%s%.*s%s", done, (int)(place - rest), rest, term->opencl);
        rest = place += strlen(term->cuda);
    }
    *text = pool_printf(pool, "%s%s", done, rest);
}

static const char *level_name(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(levels); i++)
        if (strcmp(name, levels[i].cuda) == 0)
            return levels[i].opencl;
    return name;
}

void glossary_reword_for_opencl(struct probe *probe, bool is_cpu, struct pool *pool)
{
    const char **texts[] = {&probe->section, &probe->summary, &probe->method, &probe->reading,
                            &probe->parameters[0].title};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        reword(texts[i], is_cpu, pool);
    for (struct finding_spec *spec = probe->findings; spec->id; spec++) {
        reword(&spec->title, is_cpu, pool);
        reword(&spec->advice, is_cpu, pool);
        spec->level.name = level_name(spec->level.name);
    }
}
