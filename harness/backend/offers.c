#include "harness/backend/offers.h"
#include <string.h>
#include <strings.h>

static void add_offers(struct offers *offers, const struct backend *backend, struct pool *pool)
{
    struct failure none = {0};
    unsigned count = 0;
    if (!backend->count(&count, &none)) {
        text_list_add(&offers->notes, pool, "%s: %s", backend->name, none.message);
        return;
    }
    for (unsigned i = 0; i < count; i++) {
        struct offer *offer = POOL_APPEND(pool, offers->items, offers->count);
        *offer = (struct offer){backend->only_by_name ? pool_printf(pool, "%s:%u", backend->name, i)
                                                      : pool_printf(pool, "%u", i)};
        struct failure trouble = {0};
        if (!backend->describe(i, &offer->device, &trouble))
            offer->trouble = pool_printf(pool, "%s", trouble.message);
    }
}

static const char *advice_of(const struct backend *backend)
{
    return backend->advice ? backend->advice() : NULL;
}

struct offers offers_find(const struct backend *left_out, struct pool *pool)
{
    struct offers offers = {0};
    for (const struct backend *const *each = backends; *each; each++) {
        if (*each != left_out)
            add_offers(&offers, *each, pool);
        const char *advice = advice_of(*each);
        if (advice)
            text_list_add(&offers.notes, pool, "%s", advice);
    }
    return offers;
}

const char *offers_suggest(const struct backend *tried, struct pool *pool)
{
    enum { MOST_NAMED = 4 };
    struct offers offers = offers_find(tried, pool);
    struct text_list usable = {0};
    for (const struct offer *offer = offers.items; offer && offer < offers.items + offers.count;
         offer++)
        if (!offer->trouble && usable.count < MOST_NAMED)
            text_list_add(&usable, pool, "-d %s (%s: %.60s)", offer->name,
                          device_kind_names[offer->device.kind], offer->device.name);
    const char *text = usable.count ? pool_printf(pool, ". To measure another device, pass %s",
                                                  text_list_join(&usable, pool, " or "))
                                    : "";
    for (const struct backend *const *each = backends; *each; each++) {
        const char *advice = advice_of(*each);
        if (advice)
            text = pool_printf(pool, "%s. %s", text, advice);
    }
    return text;
}

const struct backend *backend_named_by(const char *device, const char **rest)
{
    const char *colon = strchr(device, ':');
    size_t length = colon ? (size_t)(colon - device) : 0;
    *rest = colon ? colon + 1 : device;
    for (const struct backend *const *each = backends; *each; each++)
        if (colon
                ? strlen((*each)->name) == length && strncasecmp((*each)->name, device, length) == 0
                : !(*each)->only_by_name)
            return *each;
    return NULL;
}
