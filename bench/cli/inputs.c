#include "bench/cli/inputs.h"

#include "reports/result/read.h"

#include <pthread.h>
#include <sched.h>

/* Visits happen one at a time, so further threads would only hold more files in memory. */
enum { MOST_THREADS = 24 };

bool inputs_within_limit(const struct arguments *arguments, size_t most, struct failure *failure)
{
    return arguments->operand_count <= most ||
           FAIL(failure, "%s takes at most %zu files, and was given %zu", arguments->command->name,
                most, arguments->operand_count);
}

/* What the loading threads share. `lock` guards the two counts and `stopped`. */
struct loader {
    const struct arguments *arguments;
    input_visitor *visit;
    void *context;
    struct failure *failure;
    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
    size_t claimed_count, visited_count;
    bool stopped;
};

static bool claim_file(struct loader *loader, size_t *index)
{
    pthread_mutex_lock(&loader->lock);
    *index = loader->claimed_count++;
    bool claimed = !loader->stopped && *index < loader->arguments->operand_count;
    pthread_mutex_unlock(&loader->lock);
    return claimed;
}

static void visit_in_turn(struct loader *loader, const struct input *input)
{
    pthread_mutex_lock(&loader->lock);
    while (loader->visited_count != input->index)
        pthread_cond_wait(&loader->turn_passed, &loader->lock);
    bool stopped = loader->stopped;
    pthread_mutex_unlock(&loader->lock);

    stopped = stopped || !loader->visit(loader->context, input, loader->failure);

    pthread_mutex_lock(&loader->lock);
    loader->stopped = stopped;
    loader->visited_count++;
    pthread_cond_broadcast(&loader->turn_passed);
    pthread_mutex_unlock(&loader->lock);
}

static void *load_files(void *shared)
{
    struct loader *loader = shared;
    for (size_t index; claim_file(loader, &index);) {
        const char *path = loader->arguments->operands[index];
        struct pool pool = {0};
        struct failure failure = {0};
        struct result result;
        bool loaded = result_load(&pool, path, &result, &failure);
        visit_in_turn(loader, &(struct input){index, path, loaded ? &result : NULL,
                                              loaded ? NULL : failure.message, &pool});
        pool_free(&pool);
    }
    return NULL;
}

static size_t usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores)
                                                           : MOST_THREADS;
}

bool inputs_visit(const struct arguments *arguments, input_visitor *visit, void *context,
                  struct failure *failure)
{
    struct loader loader = {
        arguments, visit, context, failure, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    size_t wanted = smaller(smaller(usable_cores(), MOST_THREADS), arguments->operand_count);
    pthread_t threads[MOST_THREADS];
    size_t started = 0;
    /* The caller's thread loads too, so a thread that cannot be started costs only time. */
    while (started + 1 < wanted &&
           pthread_create(&threads[started], NULL, load_files, &loader) == 0)
        started++;
    load_files(&loader);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    return !loader.stopped;
}

struct collection {
    struct pool *pool;
    struct result *results;
};

static bool collect(void *context, const struct input *input, struct failure *failure)
{
    struct collection *collection = context;
    if (!input->result)
        return FAIL(failure, "%s", input->error);
    collection->results[input->index] = *input->result;
    pool_adopt(collection->pool, input->pool);
    return true;
}

struct result *inputs_load(const struct arguments *arguments, struct pool *pool,
                           struct failure *failure)
{
    struct collection collection = {
        pool, pool_alloc(pool, arguments->operand_count, sizeof *collection.results)};
    return inputs_visit(arguments, collect, &collection, failure) ? collection.results : NULL;
}

bool inputs_read_names(const struct arguments *arguments, struct text_list *names,
                       struct pool *pool, struct failure *failure)
{
    *names = arguments_values(arguments, "name", pool);
    if (names->count && names->count != arguments->operand_count)
        return FAIL(failure, "give one --name for each file, in their order: %zu, not %zu",
                    arguments->operand_count, names->count);
    for (size_t i = 0; i < names->count; i++)
        if (!*names->items[i])
            return FAIL(failure, "the --name for %s is empty", arguments->operands[i]);
    return true;
}
