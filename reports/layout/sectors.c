#include "reports/layout/sectors.h"

#include <string.h>

unsigned request_blocks(const struct request *request, unsigned block_bytes,
                        uint64_t blocks[REQUEST_LANES])
{
    unsigned count = 0;
    for (unsigned lane = 0; lane < REQUEST_LANES; lane++) {
        uint64_t block = request->addresses[lane] / block_bytes;
        unsigned place = count;
        while (place > 0 && blocks[place - 1] > block)
            place--;
        if (place > 0 && blocks[place - 1] == block)
            continue;
        memmove(&blocks[place + 1], &blocks[place], (count++ - place) * sizeof *blocks);
        blocks[place] = block;
    }
    return count;
}

struct sector_cost sectors_cost(const struct instruction *instruction,
                                const struct request *request)
{
    uint64_t blocks[REQUEST_LANES];
    unsigned width = instruction->width_bytes;
    struct sector_cost cost = {0};
    cost.sectors = request_blocks(request, SECTOR_MODEL_SECTOR_BYTES, blocks);
    cost.lines = request_blocks(request, SECTOR_MODEL_LINE_BYTES, blocks);
    cost.useful_bytes = request_blocks(request, width, blocks) * width;
    cost.ideal = (cost.useful_bytes + SECTOR_MODEL_SECTOR_BYTES - 1) / SECTOR_MODEL_SECTOR_BYTES;
    return cost;
}
