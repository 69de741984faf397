#include "bench/workloads/chip/l2_sides.h"

/* Lines lie far enough apart that none is fetched with another. */
enum { LINE_SPACING_BYTES = 512 };

static struct sides sides_of(const struct side_times *times, size_t sms, struct pool *pool)
{
    double *common = pool_alloc(pool, sms * SIDE_COMMON_LINES, sizeof *common);
    for (size_t sm = 0; sm < sms; sm++)
        for (size_t line = 0; line < SIDE_COMMON_LINES; line++)
            common[sm * SIDE_COMMON_LINES + line] = times[sm].common[line];
    return sides_find(common, sms, SIDE_COMMON_LINES, pool);
}

bool side_survey_take(struct trial *trial, struct side_survey *survey)
{
    unsigned sms = trial->device->sm_count;
    struct side_lines *lines = &survey->lines;
    lines->layout = (struct chain){.nodes = SIDE_COMMON_LINES + sms * SIDE_OWN_LINES,
                                   .stride_bytes = LINE_SPACING_BYTES,
                                   .key = hash32(trial->seed)};
    lines->base =
        trial_memory(trial, MEMORY_DEVICE, lines->layout.nodes * lines->layout.stride_bytes);
    size_t bytes = sms * sizeof(struct side_times);
    struct buffer on_device = trial_memory(trial, MEMORY_DEVICE, bytes);
    struct buffer on_host = trial_memory(trial, MEMORY_PINNED, bytes);
    if (!buffer_exists(lines->base) || !buffer_exists(on_device) || !buffer_exists(on_host))
        return false;
    LAUNCH(trial, side_links, lines, (struct buffer){0});
    LAUNCH(trial, side_map, lines, sms, on_device);
    if (!trial_copy(trial, on_host, on_device, bytes))
        return false;
    survey->times = on_host.host;
    survey->sides = sides_of(survey->times, sms, &trial->pool);
    return true;
}
