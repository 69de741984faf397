/* The probes of host transfers on a link that the host plays. */
#include "bench/workloads/common/common.h"
#include "harness/measure/sweep.h"
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

extern const struct probe transfer_duplex_probe, transfer_staged_probe, transfer_pinning_probe,
    transfer_host_probe;

/* A copy goes at this rate, unless it is timed and the other direction is busy. */
static const double lone_rate = 60e9;

static struct link {
    double shared_rate;
    size_t lost_from; /* if set, what a queue copies to this offset or beyond does not arrive */
    struct queued {
        struct buffer to, from;
        size_t bytes;
    } queued[16]; /* they are made at the next wait, so that queueing takes no time */
    size_t queued_count;
    double background_bytes, timed_bytes, least_background_bytes;
} played;

static char *address_of(struct buffer buffer)
{
    return buffer.host ? buffer.host : (char *)buffer.handle + buffer.offset;
}

static struct buffer allocate(struct gpu *gpu, enum memory kind, size_t bytes)
{
    (void)gpu;
    void *memory = aligned_alloc(4 * KIB, bytes);
    return (struct buffer){.handle = memory, .host = kind == MEMORY_DEVICE ? NULL : memory};
}

static void release(struct gpu *gpu, enum memory kind, struct buffer memory)
{
    (void)gpu, (void)kind;
    free(memory.handle);
}

static void copy(struct gpu *gpu, struct buffer to, struct buffer from, size_t bytes)
{
    (void)gpu;
    assert_true(played.queued_count < COUNT_OF(played.queued));
    played.queued[played.queued_count++] = (struct queued){to, from, bytes};
    played.timed_bytes = (double)bytes;
}

static void copy_in_queue(struct gpu *gpu, void *queue, struct buffer to, struct buffer from,
                          size_t bytes)
{
    (void)queue;
    played.background_bytes += (double)bytes;
    if (played.lost_from)
        bytes = smaller(bytes, played.lost_from - smaller(to.offset, played.lost_from));
    copy(gpu, to, from, bytes);
}

static bool finish_queue(struct gpu *gpu, void *queue)
{
    (void)gpu, (void)queue;
    for (const struct queued *each = played.queued; played.queued_count;
         each++, played.queued_count--)
        memcpy(address_of(each->to), address_of(each->from), each->bytes);
    played.background_bytes = 0;
    return true;
}

static bool finish(struct gpu *gpu, struct failure *failure)
{
    (void)failure;
    return finish_queue(gpu, NULL);
}

static bool is_lost(struct gpu *gpu)
{
    return !finish_queue(gpu, NULL);
}

static bool create_queue(struct gpu *gpu, void **queue, struct failure *failure)
{
    (void)failure;
    *queue = gpu;
    return true;
}

static void destroy_queue(struct gpu *gpu, void *queue)
{
    (void)gpu, (void)queue;
}

static void copy_each_row(struct gpu *gpu, struct rows to, struct rows from, size_t row_bytes,
                          size_t count)
{
    (void)gpu;
    for (size_t i = 0; i < count; i++)
        memcpy(address_of(to.first) + i * to.pitch_bytes,
               address_of(from.first) + i * from.pitch_bytes, row_bytes);
}

static void start_timer(struct gpu *gpu, double head_start_seconds)
{
    (void)gpu, (void)head_start_seconds;
}

static bool stop_timer(struct gpu *gpu, double *seconds, struct failure *failure)
{
    /* The warm-up is fast, so it is no guide to what the samples need. */
    double rate = isinf(played.least_background_bytes) ? lone_rate : played.shared_rate;
    double shared_bytes = fmin(played.timed_bytes, played.background_bytes / lone_rate * rate);
    *seconds = shared_bytes / rate + (played.timed_bytes - shared_bytes) / lone_rate;
    played.least_background_bytes = fmin(played.least_background_bytes, played.background_bytes);
    return finish(gpu, failure);
}

/* Runs the probe on 16 lanes of that PCIe generation, which is 0 if it is not known. */
static struct probe_result run(const char *name, const char *const *settings, unsigned generation,
                               struct pool *pool)
{
    const struct backend backend = {
        .name = "host",
        .allocate = allocate,
        .free = release,
        .copy = copy,
        .wait = finish,
        .is_lost = is_lost,
        .start_timer = start_timer,
        .stop_timer = stop_timer,
        .queues =
            &(struct queue_operations){create_queue, destroy_queue, copy_in_queue, finish_queue},
        .rows = &(struct row_operations){copy_each_row}};
    struct session session = {
        &(struct run_options){0}, pool, &backend, &(struct gpu){&backend},
        .device = {.free_bytes = 1 << 30, .link_generation_max = generation, .link_width_max = 16}};
    arena_start(&session.arena, session.gpu, &session.device, 0, 64 * MIB);
    static const struct probe *const probes[] = {&transfer_host_probe, &transfer_pinning_probe,
                                                 &transfer_staged_probe, &transfer_duplex_probe,
                                                 NULL};
    struct plan plan;
    assert_true(plan_select(&plan, probes, &name, 1, PRESET_DEFAULT, pool, &(struct failure){0}));
    for (; *settings; settings++)
        assert_true(plan_set(&plan, *settings, pool, &(struct failure){0}));
    struct probe_result curves = sweep_run(&session, &plan.jobs[plan.job_count - 1]);
    arena_stop(&session.arena);
    return curves;
}

/* Measures one direction beside the other, and gives the fewest copies that ever ran beside it. */
static double least_copies_beside(double shared_rate, unsigned generation)
{
    struct pool pool = {0};
    played = (struct link){shared_rate, .least_background_bytes = INFINITY};
    struct probe_result curves =
        run("transfer.duplex", CHOICES("size=32M", "directions=h2d_beside_d2h"), generation, &pool);
    assert_int_equal(curves.status, STATUS_OK);
    struct estimate rate = curves.series->points->y;
    assert_true(rate.low > 0.999 * shared_rate && rate.high < 1.001 * shared_rate);
    pool_free(&pool);
    return played.least_background_bytes / (32 * MIB);
}

TEST(the_other_direction_outlasts_the_timed_copy_and_little_more)
{
    assert_true(least_copies_beside(55e9, 5) < 1.6);
    least_copies_beside(21e9, 5);
    assert_true(least_copies_beside(21e9, 0) >= 2);
}

/* The samples of one thread send less than the whole buffer. */
TEST(staging_checks_the_part_that_it_has_sent)
{
    for (size_t lost_from = 0; lost_from <= 100 * MIB; lost_from += 100 * MIB) {
        struct pool pool = {0};
        played = (struct link){.lost_from = lost_from};
        struct probe_result curves = run("transfer.staged", CHOICES("threads=1"), 0, &pool);
        assert_int_equal(curves.status, lost_from ? STATUS_FAILED : STATUS_OK);
        pool_free(&pool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_other_direction_outlasts_the_timed_copy_and_little_more),
        cmocka_unit_test(staging_checks_the_part_that_it_has_sent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
