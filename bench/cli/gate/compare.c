#include "bench/cli/gate/gate.h"
#include "bench/cli/inputs.h"
#include "reports/gate/compare/node.h"
#include "reports/result/identity.h"
#include "reports/result/read.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* All of them are in memory at once. For more than a few nodes, there is `fleet`. */
enum { MOST_FILES = 256 };

struct pairing {
    struct pool *pool;
    struct selection selection;
    struct node_pair *pairs;
    size_t pair_count;
};

/* NULL on failure. */
static const struct result *load(struct pairing *pairing, const char *path, struct failure *failure)
{
    struct result *result = pool_alloc(pairing->pool, 1, sizeof *result);
    if (!result_load(pairing->pool, path, result, failure))
        return NULL;
    selection_meet(&pairing->selection, pairing->pool, result);
    return result;
}

static bool on_one_host(const struct result *a, const struct result *b)
{
    const char *host = fact_text(a->host, "name");
    return host && strcmp(host, text_or(fact_text(b->host, "name"), "")) == 0;
}

/* Gives the file to the results of its card. One of another host's card is passed over, so that
 * many hosts can share a folder. */
static bool pair_file(struct pairing *pairing, const char *path, struct pool *scratch,
                      struct failure *failure)
{
    struct result seen;
    if (!result_load(scratch, path, &seen, failure))
        return false;
    const char *card = identity_card_as_measured(scratch, &seen);
    const struct result *base = NULL;
    bool of_these_hosts = false;
    for (size_t i = 0; i < pairing->pair_count && pairing->pairs[i].fresh; i++) {
        struct node_pair *pair = &pairing->pairs[i];
        of_these_hosts |= on_one_host(&seen, pair->fresh);
        if (strcmp(card, identity_card_as_measured(scratch, pair->fresh)) != 0)
            continue;
        if (pair->base)
            return FAIL(failure, "%s and %s are of one card; keep one baseline for each",
                        pair->base->path, path);
        pair->base = base = base ? base : load(pairing, path, failure);
    }
    if (!base && of_these_hosts && !selection_waives(&pairing->selection, NODE_GPU_COUNT)) {
        base = load(pairing, path, failure);
        *POOL_APPEND(pairing->pool, pairing->pairs, pairing->pair_count) = (struct node_pair){base};
    }
    return !failure_is_set(failure);
}

static int is_json(const struct dirent *entry)
{
    return fnmatch("*.json", entry->d_name, FNM_PERIOD) == 0;
}

static bool pair_folder(struct pairing *pairing, const char *folder, struct failure *failure)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_json, versionsort);
    if (count < 0)
        return FAIL(failure, "cannot read %s: %s", folder, strerror(errno));
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    bool paired = true;
    for (int i = 0; i < count; i++) {
        struct pool scratch = {0};
        const char *path = pool_printf(pairing->pool, "%s%s%s", folder, slash, entries[i]->d_name);
        paired = paired && pair_file(pairing, path, &scratch, failure);
        pool_free(&scratch);
        free(entries[i]);
    }
    free(entries);
    return paired;
}

static bool pair_operands(struct pairing *pairing, const struct arguments *arguments, bool by_card,
                          struct failure *failure)
{
    const struct result *base = by_card ? NULL : load(pairing, arguments->operands[0], failure);
    for (size_t i = 1; i < arguments->operand_count && !failure_is_set(failure); i++)
        *POOL_APPEND(pairing->pool, pairing->pairs, pairing->pair_count) =
            (struct node_pair){base, load(pairing, arguments->operands[i], failure)};
    if (failure_is_set(failure) || !by_card)
        return !failure_is_set(failure);
    selection_meet_check(&pairing->selection, pairing->pool, NODE_GPU_COUNT);
    return pair_folder(pairing, arguments->operands[0], failure);
}

static int compare(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    struct pairing pairing = {pool};
    bool by_card = gate_names_folder(arguments->operands[0]);
    if (!inputs_within_limit(arguments, MOST_FILES, failure) ||
        !gate_read_selection(arguments, pool, &pairing.selection, failure) ||
        !pair_operands(&pairing, arguments, by_card, failure) ||
        !selection_verify(&pairing.selection, failure))
        return EXIT_BAD_INPUT;
    bool all = arguments_has(arguments, "all");
    struct verdict verdict =
        by_card || pairing.pair_count > 1
            ? node_verdict(pool, pairing.pairs, pairing.pair_count, &pairing.selection, all)
            : node_pair_verdict(pool, pairing.pairs[0], &pairing.selection, all);
    return gate_conclude(arguments, &verdict, pool);
}

const struct command compare_command = {
    .name = "compare",
    .operands = "BASE|DIR NEW...",
    .min_operands = 2,
    .max_operands = ANY_NUMBER,
    .summary = "judge results against an earlier one, or each card's baseline",
    .options =
        (const struct command_option[]){
            GATE_FORMAT_OPTION,
            GATE_SELECTION_OPTIONS,
            GATE_HEALTH_OPTIONS,
            {"all", .help = "also list the findings that need no attention"},
            {0},
        },
    .run = compare,
};
