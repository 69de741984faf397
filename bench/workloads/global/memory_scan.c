#include "bench/workloads/global/memory_scan.h"

#include "harness/measure/interrupt.h"

#include <inttypes.h>

static const size_t spared_bytes = 1024 * MIB;

/* Each region has a seed of its own, so that two addresses which reach one cell disagree. */
static struct scan_pattern pattern_of(const struct trial *trial, const struct memory_scan *scan,
                                      size_t index)
{
    return (struct scan_pattern){data_random(trial->seed + (uint32_t)index), scan->flip};
}

static struct buffer report_of(const struct memory_scan *scan, size_t index)
{
    return buffer_at(scan->reports, index * sizeof(struct scan_report));
}

static void write_region(struct trial *trial, const struct memory_scan *scan, size_t index)
{
    const struct scan_region *region = &scan->regions[index];
    LAUNCH(trial, scan_write, region->memory, region->bytes, pattern_of(trial, scan, index));
}

static void check_region(struct trial *trial, const struct memory_scan *scan, size_t index)
{
    const struct scan_region *region = &scan->regions[index];
    LAUNCH(trial, scan_check, region->memory, region->bytes, pattern_of(trial, scan, index),
           report_of(scan, index));
}

/* The GPU writes each piece while the driver allocates the next. */
static void take_and_write(struct trial *trial, struct memory_scan *scan, struct values wanted,
                           size_t region_bytes)
{
    struct scan_region next = {0};
    for (size_t end = wanted.items[wanted.count - 1] + 1; next.number < end;) {
        size_t bytes = (end - next.number) * region_bytes;
        next.memory = trial_memory_piece(trial, &bytes, spared_bytes);
        bytes = round_down(bytes, SCAN_GRAIN_BYTES);
        if (!buffer_exists(next.memory))
            return;
        for (; bytes; bytes -= next.bytes) {
            next.bytes = smaller(bytes, region_bytes);
            if (values_contain(wanted, next.number)) {
                *POOL_APPEND(&trial->pool, scan->regions, scan->region_count) = next;
                scan->scanned_bytes += next.bytes;
                if (next.bytes > scan->longest_bytes)
                    scan->longest_bytes = next.bytes;
                write_region(trial, scan, scan->region_count - 1);
            }
            next.memory = buffer_at(next.memory, next.bytes);
            next.offset += next.bytes;
            next.number++;
        }
    }
}

bool memory_scan_start(struct trial *trial, struct memory_scan *scan, struct values wanted,
                       size_t region_bytes)
{
    _Static_assert(SCAN_MAX_REGIONS * sizeof(struct scan_report) <= SCAN_GRAIN_BYTES, "they fit");
    size_t report_bytes = SCAN_GRAIN_BYTES;
    *scan = (struct memory_scan){.reports = trial_memory_piece(trial, &report_bytes, spared_bytes)};
    if (!buffer_exists(scan->reports))
        return trial_skip(trial, "no memory is free but the 1 GiB that it leaves");
    LAUNCH(trial, fill, scan->reports, report_bytes, (struct data){0});
    take_and_write(trial, scan, wanted, region_bytes);
    return trial_needs_dram_footprint(trial, scan->scanned_bytes);
}

/* All regions are written before any is checked, so that no cache still holds what is checked. */
bool memory_scan_invert(struct trial *trial, struct memory_scan *scan)
{
    for (size_t i = 0; i < scan->region_count; i++)
        check_region(trial, scan, i);
    scan->flip = ~scan->flip;
    for (size_t i = 0; i < scan->region_count; i++)
        write_region(trial, scan, i);
    /* The host has nothing to do meanwhile, and would take this time at the end of the run. */
    arena_free_pageable(&trial->session->arena);
    return trial_wait(trial);
}

bool memory_scan_time(struct trial *trial, const struct memory_scan *scan, size_t index,
                      double *seconds_per_byte)
{
    if (interrupt_signal())
        return trial_skip(trial, "the run was stopped");
    struct sample sample = {0};
    trial_timer_start(trial, 1);
    check_region(trial, scan, index);
    bool timed = trial_timer_stop(trial, &sample);
    *seconds_per_byte = sample.seconds / (double)scan->regions[index].bytes;
    return timed && (sample.seconds > 0 || trial_fail(trial, "a sample took no measurable time"));
}

bool memory_scan_faults(struct trial *trial, const struct memory_scan *scan,
                        struct scan_faults *faults)
{
    struct scan_report *reports = pool_alloc(&trial->pool, scan->region_count, sizeof *reports);
    if (!trial_copy(trial, buffer_of_host(reports), scan->reports,
                    scan->region_count * sizeof *reports))
        return false;
    *faults = (struct scan_faults){0};
    for (size_t i = 0; i < scan->region_count; i++) {
        const struct scan_report *report = &reports[i];
        faults->wrong_words += report->wrong_words;
        if (report->wrong_words && !faults->description)
            faults->description = pool_printf(
                &trial->pool,
                "the word at offset 0x%zx (region %zu) has the wrong bits 0x%08" PRIx32
                ": it read 0x%08" PRIx32 ", not 0x%08" PRIx32,
                scan->regions[i].offset + report->index * sizeof(uint32_t), scan->regions[i].number,
                report->found ^ report->expected, report->found, report->expected);
    }
    return true;
}

bool memory_scan_test_itself(struct trial *trial, const struct memory_scan *scan)
{
    size_t last = scan->region_count - 1;
    size_t index = scan->regions[last].bytes / sizeof(uint32_t) - 1;
    uint32_t spoiled = data_word(pattern_of(trial, scan, last).data, index) ^ scan->flip ^ 1;
    if (!trial_copy(trial, buffer_at(scan->regions[last].memory, index * sizeof spoiled),
                    buffer_of_host(&spoiled), sizeof spoiled))
        return false;
    check_region(trial, scan, last);
    struct scan_report report;
    return trial_copy(trial, buffer_of_host(&report), report_of(scan, last), sizeof report) &&
           trial_expect(trial, "the count of wrong words, with one planted,", report.wrong_words,
                        1) &&
           trial_expect(trial, "the planted word's index", report.index, index) &&
           trial_expect(trial, "the planted word", report.found, spoiled);
}
