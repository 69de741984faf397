/* The requests and the sweeps of shared.banks, which tests also put to simulated banks. */
#pragma once

#include <stdint.h>

/* Each finds up to 64 banks of 4 or 8 bytes. */
#define BANK_DISTANCES_QUICK "1..16,20..256:4,264..512:8"
#define BANK_DISTANCES_DEFAULT "1..144,148..528:4"
#define BANK_DISTANCES_THOROUGH "1..544"

/* Some GPUs serve a two-way conflict as fast as a clean request, so the even lanes and the odd
 * lanes each make a deeper one by themselves. Bytes that lie ROW_SPACING_BYTES apart share a bank
 * wherever a row of banks is a power of two up to that size. */
static inline uint64_t bank_sweep_byte(uint64_t lane, uint64_t distance)
{
    enum { WAYS = 4, ROW_SPACING_BYTES = 1024 };
    return lane / 2 % WAYS * ROW_SPACING_BYTES + lane % 2 * (WAYS * ROW_SPACING_BYTES + distance);
}
