#include "reports/roofline/demand.h"

enum { WAVEFRONT_BYTES = 128, WARP_LANES = 32 };

struct weighing {
    const double *counts, *rates;
    const struct card *card;
    struct pool *pool;
    struct demand demand;
};

/* No work needs no time, even where the rate is not known. */
static double time_for(double work, double rate)
{
    return work == 0 ? 0 : work / rate;
}

static double or_zero(double count)
{
    return isnan(count) ? 0 : count;
}

/* Gives a part its time, or says what is lacking for it. */
static void weigh(struct weighing *weighing, enum bound part, double work, enum card_value roof,
                  const char *counters)
{
    struct demand *demand = &weighing->demand;
    demand->seconds[part] = time_for(work, weighing->rates[roof]);
    if (isnan(work))
        demand->lacked[part] = counters;
    else if (isnan(demand->seconds[part]))
        demand->remarks[part] = pool_printf(weighing->pool, "The result has no %s.",
                                            weighing->card->sources[roof].finding);
}

/* The time of a byte runs straight between the measured mixes of reads and writes. With an unknown
 * mix, the fastest one stands. */
static double dram_rate(const double *rates, double written_share)
{
    static const double shares[] = {[CARD_DRAM_READ] = 0,
                                    [CARD_DRAM_TRIAD] = 1.0 / 3,
                                    [CARD_DRAM_COPY] = 0.5,
                                    [CARD_DRAM_WRITE] = 1};
    double fastest = rates[CARD_DRAM_READ];
    size_t below = CARD_DRAM_READ;
    for (size_t mix = below + 1; mix < COUNT_OF(shares); mix++) {
        if (isnan(rates[mix]))
            continue;
        double along = (written_share - shares[below]) / (shares[mix] - shares[below]);
        if (along <= 1)
            return 1 / ((1 - along) / rates[below] + along / rates[mix]);
        fastest = fmax(fastest, rates[mix]);
        below = mix;
    }
    return fastest;
}

static void weigh_dram(struct weighing *weighing)
{
    const double *counts = weighing->counts;
    double both = counts[COUNT_DRAM_READ_BYTES] + counts[COUNT_DRAM_WRITE_BYTES];
    double bytes = isnan(both) ? counts[COUNT_DRAM_BYTES] : both;
    struct demand *demand = &weighing->demand;
    demand->dram_bytes = bytes;
    demand->seconds[BOUND_BY_DRAM] =
        bytes / dram_rate(weighing->rates, counts[COUNT_DRAM_WRITE_BYTES] / both);
    if (isnan(both))
        demand->lacked[BOUND_BY_DRAM] = "dram__bytes_read.sum, dram__bytes_write.sum";
}

static void weigh_l2(struct weighing *weighing)
{
    const double *counts = weighing->counts;
    /* Each of the other two counts too much: L2's the bytes that pass between its partitions, and
     * L1's a multicast once for each SM that gets it. */
    double bytes = counts[COUNT_L2_SM_BYTES];
    if (isnan(bytes) && !isnan(counts[COUNT_L2_ALL_BYTES]))
        bytes = fmin(counts[COUNT_L2_ALL_BYTES],
                     counts[COUNT_L1_FILL_BYTES] + counts[COUNT_L1_WRITE_BYTES]);
    weigh(weighing, BOUND_BY_L2, bytes, CARD_L2_READ, NULL);
    struct demand *demand = &weighing->demand;
    double *seconds = &demand->seconds[BOUND_BY_L2];
    /* Writes reach L2 on a path of their own, so their time overlaps that of the reads. */
    double written = counts[COUNT_L2_SM_WRITE_BYTES];
    written = isnan(written) ? counts[COUNT_L1_WRITE_BYTES] : written;
    if (!isnan(*seconds))
        *seconds = fmax(*seconds, written / weighing->rates[CARD_L2_WRITE]);

    double tags = counts[COUNT_L2_TAGS_BUSY] * counts[COUNT_SECONDS];
    if (tags > *seconds && tags > counts[COUNT_SECONDS] / 2) {
        demand->remarks[BOUND_BY_L2] = pool_printf(
            weighing->pool,
            "L2 is busy with requests, by ncu's count of its tag look-ups: the bytes alone reach "
            "%.0f%% of its roof. Coalesced accesses need fewer requests.",
            100 * *seconds / counts[COUNT_SECONDS]);
        *seconds = tags;
    }
    if (isnan(counts[COUNT_L2_SM_BYTES]) || isnan(tags))
        demand->lacked[BOUND_BY_L2] = isnan(counts[COUNT_L2_SM_BYTES]) && isnan(tags)
                                          ? "lts__t_sectors_srcunit_tex.sum, lts__t_tag_requests"
                                      : isnan(tags) ? "lts__t_tag_requests"
                                                    : "lts__t_sectors_srcunit_tex.sum";
}

static void weigh_l1(struct weighing *weighing)
{
    const double *counts = weighing->counts;
    /* Tensor copies pass L1's byte counter by, but not that of the bytes which arrive from L2. */
    weigh(weighing, BOUND_BY_L1, fmax(counts[COUNT_L1_BYTES], counts[COUNT_L1_FILL_BYTES]),
          CARD_L1_READ, NULL);
    /* The data pipe serves shared memory too, and its busy cycles include bank conflicts. */
    double slowed = counts[COUNT_SM_HZ] / weighing->card->sm_hz;
    double pipe = counts[COUNT_L1_BUSY] * counts[COUNT_SECONDS] * fmin(slowed, 1);
    struct demand *demand = &weighing->demand;
    if (isnan(pipe)) {
        demand->lacked[BOUND_BY_L1] = "l1tex__data_pipe_lsu_wavefronts";
        pipe =
            counts[COUNT_SHARED_WAVEFRONTS] * WAVEFRONT_BYTES / weighing->rates[CARD_SHARED_READ];
    }
    demand->seconds[BOUND_BY_L1] = isnan(pipe) ? NAN : fmax(demand->seconds[BOUND_BY_L1], pipe);
}

static double instructions_in(const double *triple)
{
    return or_zero(triple[INSTRUCTION_ADD]) + or_zero(triple[INSTRUCTION_MULTIPLY]) +
           triple[INSTRUCTION_MULTIPLY_ADD];
}

static double flops_in(const double *triple)
{
    return or_zero(instructions_in(triple) + triple[INSTRUCTION_MULTIPLY_ADD]);
}

/* The roofs count two operations for each instruction, and an add takes as long as that. */
static void weigh_arithmetic(struct weighing *weighing)
{
    const double *counts = weighing->counts;
    double pairs = or_zero(instructions_in(&counts[COUNT_FP32_PAIRS]));
    weigh(weighing, BOUND_BY_FP32, 2 * (instructions_in(&counts[COUNT_FP32]) + 2 * pairs),
          CARD_FP32, "sm__sass_thread_inst_executed_op_ffma_pred_on.sum");
    weigh(weighing, BOUND_BY_FP64, 2 * instructions_in(&counts[COUNT_FP64]), CARD_FP64,
          "sm__sass_thread_inst_executed_op_dfma_pred_on.sum");
    weighing->demand.flops += flops_in(&counts[COUNT_FP32]) + flops_in(&counts[COUNT_FP64]) +
                              2 * flops_in(&counts[COUNT_FP32_PAIRS]);
}

/* Without counts of operations, the tensor pipe's instructions may still show that there are none.
 * That pipe also runs FP16's plain multiply-adds. */
static bool leaves_tensor_cores_idle(const double *counts)
{
    double instructions = counts[COUNT_TENSOR_INSTRUCTIONS];
    double plain = instructions_in(&counts[COUNT_FP16_PAIRS]) / WARP_LANES;
    return instructions == 0 || counts[COUNT_TENSOR_BUSY] < 0.001 ||
           fabs(instructions - plain) < 0.01 * instructions;
}

static void weigh_tensor(struct weighing *weighing)
{
    const double *counts = weighing->counts;
    struct demand *demand = &weighing->demand;
    double operations = counts[COUNT_TENSOR_OTHER];
    double seconds = 0;
    const char *no_roof =
        operations > 0 ? "No roof is measured for its type of tensor operation" : NULL;
    for (size_t type = 0; type < COUNT_TENSOR_OTHER - COUNT_TENSOR_BF16; type++) {
        double count = counts[COUNT_TENSOR_BF16 + type];
        operations = isnan(operations) ? count : operations + or_zero(count);
        seconds += time_for(or_zero(count), weighing->rates[CARD_TENSOR_BF16 + type]);
        if (isnan(seconds) && !no_roof)
            no_roof = pool_printf(weighing->pool, "The result has no %s",
                                  weighing->card->sources[CARD_TENSOR_BF16 + type].finding);
    }
    if (counts[COUNT_TENSOR_SPARSE] > 0)
        no_roof = "No roof is measured for sparse tensor operations";
    /* A profile with counters for only some types may have missed the kernel's own. */
    if (isnan(operations) || (operations == 0 && isnan(counts[COUNT_TENSOR_OTHER]))) {
        demand->lacked[BOUND_BY_TENSOR] = "sm__ops_path_tensor_src_*.sum";
        if (!leaves_tensor_cores_idle(counts))
            no_roof = "The profile does not count tensor operations";
    }
    demand->flops += or_zero(fmax(operations, counts[COUNT_TENSOR_SPARSE]));
    demand->seconds[BOUND_BY_TENSOR] =
        no_roof ? counts[COUNT_TENSOR_BUSY] * counts[COUNT_SECONDS] : seconds;
    if (no_roof)
        demand->remarks[BOUND_BY_TENSOR] =
            pool_printf(weighing->pool, "%s%s.", no_roof,
                        isnan(counts[COUNT_TENSOR_BUSY])
                            ? ""
                            : ", so the share is the time for which ncu saw the tensor cores busy");
}

enum bound demand_greatest(const struct demand *demand)
{
    enum bound greatest = BOUND_BY_NOTHING;
    for (enum bound part = 0; part < BOUND_BY_LAUNCH; part++)
        if (demand->seconds[part] > (greatest == BOUND_BY_NOTHING ? -1 : demand->seconds[greatest]))
            greatest = part;
    return greatest;
}

double demand_greatest_seconds(const struct demand *demand)
{
    enum bound part = demand_greatest(demand);
    return part == BOUND_BY_NOTHING ? 0 : demand->seconds[part];
}

/* A table's bytes come from DRAM, unless they fit L2 and the time shows that they were there. */
static void weigh_table(struct weighing *weighing)
{
    struct demand *demand = &weighing->demand;
    double bytes = weighing->counts[COUNT_DRAM_BYTES];
    demand->seconds[BOUND_BY_L2] = demand->seconds[BOUND_BY_L1] = 0;
    if (bytes <= weighing->rates[CARD_L2_BYTES] && !isnan(weighing->rates[CARD_L2_READ]) &&
        demand->seconds[BOUND_BY_DRAM] > MOST_SHARE * weighing->counts[COUNT_SECONDS]) {
        demand->seconds[BOUND_BY_DRAM] = 0;
        demand->seconds[BOUND_BY_L2] = bytes / weighing->rates[CARD_L2_READ];
        demand->remarks[BOUND_BY_L2] =
            "It is faster than DRAM and fits L2, so it is held against L2.";
    }
    /* Work with no roof cannot matter if even the FP32 units would be done with it in time. */
    double off_tensor_cores = demand->flops / weighing->rates[CARD_FP32];
    if (isnan(demand->seconds[BOUND_BY_TENSOR]) &&
        off_tensor_cores < demand_greatest_seconds(demand))
        demand->seconds[BOUND_BY_TENSOR] = 0;
    for (size_t part = 0; part < BOUND_BY_NOTHING; part++)
        demand->lacked[part] = NULL;
}

/* Compilers use FP16 instructions to move constants, so a few of them are not arithmetic. */
static void weigh_fp16(struct weighing *weighing)
{
    const double *triple = &weighing->counts[COUNT_FP16_PAIRS];
    struct demand *demand = &weighing->demand;
    double at_fp32_rate = 2 * instructions_in(triple) / weighing->rates[CARD_FP32];
    demand->has_fp16_work = at_fp32_rate > demand_greatest_seconds(demand) &&
                            at_fp32_rate > weighing->counts[COUNT_SECONDS] / 4;
    demand->flops += demand->has_fp16_work ? 2 * flops_in(triple) : 0;
}

/* A launch in a stream, and the wait for the first byte. A kernel that had less time left for them
 * was timed more tightly, but not below a launch in a graph. */
static void weigh_launch(struct weighing *weighing)
{
    const double *counts = weighing->counts, *rates = weighing->rates;
    struct demand *demand = &weighing->demand;
    double least = or_zero(rates[CARD_GRAPH_LAUNCH]);
    bool waits = counts[COUNT_L2_SM_BYTES] != 0 && demand->dram_bytes > 0;
    double usual =
        fmax(least, rates[CARD_QUEUED_LAUNCH]) + (waits ? or_zero(rates[CARD_DRAM_LATENCY]) : 0);
    demand->seconds[BOUND_BY_LAUNCH] =
        fmax(least, fmin(usual, counts[COUNT_SECONDS] - demand_greatest_seconds(demand)));
}

struct demand demand_of(const struct kernel *kernel, bool from_table, const struct card *card,
                        struct pool *pool)
{
    struct kernel counted = *kernel;
    for (size_t i = COUNT_FP32; from_table && i <= COUNT_TENSOR_SPARSE; i++)
        counted.counts[i] = or_zero(counted.counts[i]);
    struct weighing weighing = {counted.counts, card->values, card, pool};
    weigh_dram(&weighing);
    weigh_l2(&weighing);
    weigh_l1(&weighing);
    weigh_arithmetic(&weighing);
    weigh_tensor(&weighing);
    if (from_table)
        weigh_table(&weighing);
    weigh_fp16(&weighing);
    const char **lacked = weighing.demand.lacked;
    weighing.demand.flops_are_whole =
        !lacked[BOUND_BY_FP32] && !lacked[BOUND_BY_FP64] &&
        (!lacked[BOUND_BY_TENSOR] || leaves_tensor_cores_idle(counted.counts));
    weigh_launch(&weighing);
    return weighing.demand;
}
