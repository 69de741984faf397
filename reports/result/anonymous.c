#include "reports/result/anonymous.h"

#include "reports/base/text.h"

#include <ctype.h>
#include <string.h>

/* Text to be hidden. In a shape, '#' stands for any hexadecimal digit. */
struct secret {
    const char *text, *mask;
    bool is_shape;
};

struct secrets {
    struct pool *pool;
    struct secret *items;
    size_t count;
};

/* A warning may name another GPU than the result's own, so these are hidden by their shape. */
static const struct secret shapes[] = {
    {"GPU-########-####-####-####-############", "[UUID]", true},
    {"MIG-########-####-####-####-############", "[UUID]", true},
    {"########-####-####-####-############", "[UUID]", true},
    {"########:##:##.#", "[PCI address]", true},
    {"####:##:##.#", "[PCI address]", true},
};

static void add_secret(struct secrets *secrets, const char *text, size_t bytes, const char *mask)
{
    if (bytes)
        *POOL_APPEND(secrets->pool, secrets->items, secrets->count) =
            (struct secret){pool_printf(secrets->pool, "%.*s", (int)bytes, text), mask};
}

static struct secrets secrets_of(const struct result *result, struct pool *pool)
{
    struct secrets secrets = {pool};
    const char *uuid = text_or(fact_text(result->device, "uuid"), "");
    const char *address = text_or(fact_text(result->device, "pci_address"), "");
    const char *host = text_or(fact_text(result->host, "name"), "");
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        *POOL_APPEND(pool, secrets.items, secrets.count) = shapes[i];
    add_secret(&secrets, uuid, strlen(uuid), "[UUID]");
    add_secret(&secrets, address, strlen(address), "[PCI address]");
    add_secret(&secrets, host, strlen(host), "[host]");
    if (isalpha((unsigned char)*host))
        add_secret(&secrets, host, strcspn(host, "."), "[host]"); /* without its domain */
    return secrets;
}

/* Only a whole word matches: the host "vm" is not in "nvml". */
static bool starts_with_secret(const char *text, const struct secret *secret)
{
    for (const char *wanted = secret->text; *wanted; wanted++, text++)
        if (secret->is_shape && *wanted == '#' ? !isxdigit((unsigned char)*text) : *text != *wanted)
            return false;
    return !isalnum((unsigned char)*text);
}

static const struct secret *secret_at(const struct secrets *secrets, const char *text)
{
    for (size_t i = 0; i < secrets->count; i++)
        if (starts_with_secret(text, &secrets->items[i]))
            return &secrets->items[i];
    return NULL;
}

static void mask_text(const struct secrets *secrets, const char **text)
{
    struct text masked = {0};
    const char *copied = *text;
    for (const char *at = *text; at && *at; at++) {
        bool starts_word = at == *text || !isalnum((unsigned char)at[-1]);
        const struct secret *secret = starts_word ? secret_at(secrets, at) : NULL;
        if (!secret)
            continue;
        fprintf(masked.out ? masked.out : text_open(&masked), "%.*s%s", (int)(at - copied), copied,
                secret->mask);
        copied = at + strlen(secret->text);
        at = copied - 1;
    }
    if (masked.out) {
        fputs(copied, masked.out);
        *text = text_close(&masked, secrets->pool);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): jansson bounds the depth. */
static void mask_facts(const struct secrets *secrets, json_t *facts)
{
    const char *text = json_string_value(facts);
    mask_text(secrets, &text);
    if (text != json_string_value(facts))
        json_string_set(facts, text);
    for (size_t i = 0; i < json_array_size(facts); i++)
        mask_facts(secrets, json_array_get(facts, i));
    for (void *at = json_object_iter(facts); at; at = json_object_iter_next(facts, at))
        mask_facts(secrets, json_object_iter_value(at));
}

static void mask_probe(const struct secrets *secrets, struct probe_result *probe)
{
    mask_text(secrets, &probe->reason);
    for (size_t i = 0; i < probe->series_count; i++)
        for (size_t k = 0; k < probe->series[i].point_count; k++)
            mask_text(secrets, &probe->series[i].points[k].reason);
}

/* A baseline's warnings name the files of its runs, which are often named after their hosts. */
static const char *without_file_names(const char *text, struct pool *pool)
{
    struct text_list words = {0};
    char *rest = pool_printf(pool, "%s", text);
    for (const char *word; (word = strsep(&rest, " "));) {
        const char *suffix = strstr(word, ".json");
        text_list_add(&words, pool, "%s%s", suffix ? "[file]" : word,
                      suffix ? suffix + strlen(".json") : "");
    }
    return text_list_join(&words, pool, " ");
}

void result_anonymize(struct result *result, struct pool *pool)
{
    struct secrets secrets = secrets_of(result, pool);
    json_object_del(result->host, "name");
    json_object_del(result->device, "uuid");
    json_object_del(result->device, "pci_address");
    mask_facts(&secrets, result->host);
    /* The model's name stays whole, also on a host that is called "H100". */
    for (void *at = json_object_iter(result->device); at;
         at = json_object_iter_next(result->device, at))
        if (strcmp(json_object_iter_key(at), "name") != 0)
            mask_facts(&secrets, json_object_iter_value(at));

    mask_text(&secrets, &result->path);
    mask_text(&secrets, &result->run.label);
    mask_text(&secrets, &result->run.error);
    for (size_t i = 0; i < result->run.warning_count; i++) {
        if (result->run.merged_runs)
            result->run.warnings[i] = without_file_names(result->run.warnings[i], pool);
        mask_text(&secrets, &result->run.warnings[i]);
    }
    for (size_t i = 0; i < result->finding_count; i++) {
        mask_text(&secrets, &result->findings[i].reason);
        mask_text(&secrets, &result->findings[i].remark);
    }
    for (size_t i = 0; i < result->probe_count; i++)
        mask_probe(&secrets, &result->probes[i]);
}
