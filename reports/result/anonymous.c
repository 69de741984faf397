#include "reports/result/anonymous.h"

#include "reports/base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#define HEX2 "[[:xdigit:]][[:xdigit:]]"
#define HEX4 HEX2 HEX2

/* Without case and punctuation, so that "Node_07" is "node-07". */
static const char *plain(const char *text, struct pool *pool)
{
    char *copy = pool_printf(pool, "%s", text);
    char *end = copy;
    for (; *text; text++)
        if (isalnum((unsigned char)*text) || !isascii(*text))
            *end++ = (char)tolower((unsigned char)*text);
    *end = '\0';
    return copy;
}

/* What the result calls its host and its GPU. The model is published anyway, so a host that is
 * named after it, such as "h100", gives nothing away. */
static struct text_list private_names(const struct result *result, struct pool *pool)
{
    const char *host = text_or(fact_text(result->host, "name"), "");
    const char *uuid = text_or(fact_text(result->device, "uuid"), "");
    bool is_ip_address = !host[strspn(host, "0123456789.")];
    const char *candidates[] = {
        host, is_ip_address ? "" : pool_printf(pool, "%.*s", (int)strcspn(host, "."), host), uuid,
        strchr(uuid, '-') ? pool_printf(pool, "%.8s", strchr(uuid, '-') + 1) : ""};
    const char *model = plain(text_or(fact_text(result->device, "name"), ""), pool);
    struct text_list names = {0};
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (!strstr(model, plain(candidates[i], pool)))
            text_list_add(&names, pool, "%s", candidates[i]);
    return names;
}

/* By their shape, since a message may be about another GPU than the result's own. */
static bool has_uuid_or_pci_address(const char *text)
{
    return fnmatch("*" HEX4 "-" HEX4 "-" HEX4 "-" HEX4 "*", text, 0) == 0 ||
           fnmatch("*" HEX4 ":" HEX2 ":" HEX2 ".[0-7]*", text, 0) == 0;
}

/* People write a name in any way. A baseline of several hosts has its first run's label, but no
 * host's name to check it against. */
static bool label_is_private(const struct result *result, const struct text_list *names,
                             struct pool *pool)
{
    const char *label = text_or(result->run.label, NULL);
    if (!label)
        return false;
    for (size_t i = 0; i < names->count; i++)
        if (strstr(plain(label, pool), plain(names->items[i], pool)))
            return true;
    return has_uuid_or_pci_address(label) ||
           (result->run.merged_runs && !fact_text(result->host, "name"));
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !isalnum((unsigned char)at[-1])) &&
            !isalnum((unsigned char)at[strlen(word)]))
            return true;
    return false;
}

/* Programs write a name exactly, so the host "vm" is not in a message about "NVML". */
static void screen_message(const struct text_list *names, const char **message)
{
    bool is_private = *message && has_uuid_or_pci_address(*message);
    for (size_t i = 0; *message && i < names->count; i++)
        is_private |= has_word(*message, names->items[i]);
    if (is_private)
        *message = "left out, since it names the host or a GPU";
}

static void screen_messages(const struct text_list *names, struct result *result)
{
    screen_message(names, &result->run.error);
    for (size_t i = 0; i < result->run.warning_count; i++)
        screen_message(names, &result->run.warnings[i]);
    for (size_t i = 0; i < result->finding_count; i++) {
        screen_message(names, &result->findings[i].reason);
        screen_message(names, &result->findings[i].remark);
    }
    for (size_t i = 0; i < result->probe_count; i++) {
        struct probe_result *probe = &result->probes[i];
        screen_message(names, &probe->reason);
        for (size_t k = 0; k < probe->series_count; k++)
            for (size_t point = 0; point < probe->series[k].point_count; point++)
                screen_message(names, &probe->series[k].points[point].reason);
    }
    const char *fact;
    json_t *reason;
    json_object_foreach(json_object_get(result->device, "unavailable"), fact, reason)
    {
        const char *message = json_string_value(reason);
        screen_message(names, &message);
        if (message != json_string_value(reason))
            json_string_set(reason, message);
    }
}

bool result_anonymize(struct result *result, struct pool *pool)
{
    struct text_list names = private_names(result, pool);
    bool drops_label = label_is_private(result, &names, pool);
    if (drops_label)
        result->run.label = NULL;
    screen_messages(&names, result);
    if (result->run.merged_runs && result->run.warning_count) {
        result->run.warnings[0] = "merging its runs gave warnings, which may name their files";
        result->run.warning_count = 1;
    }
    result->path = NULL;
    json_object_del(result->host, "name");
    json_object_del(result->device, "uuid");
    json_object_del(result->device, "pci_address");
    return drops_label;
}
