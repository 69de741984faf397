/* The levels that probes place their findings in, as initialisers of a struct finding_level. */
#pragma once

#include "reports/result/traits.h"

/* clang-format off */
#define IN_REGISTERS     {"Registers",     PLACE_SM,    10}
#define IN_SHARED        {"Shared",        PLACE_SM,    20}
#define IN_CONSTANT      {"Constant",      PLACE_SM,    30}
#define IN_L1            {"L1",            PLACE_SM,    40}
#define IN_LOCAL         {"Local (in L1)", PLACE_SM,    50}
#define IN_TEXTURE       {"Texture",       PLACE_SM,    60}
#define IN_REMOTE_SHARED {"Remote shared", PLACE_CHIP,  70}
#define IN_L2            {"L2",            PLACE_CHIP,  80}
#define IN_L2_NEAR       {"L2, near",      PLACE_CHIP,  81}
#define IN_L2_FAR        {"L2, far",       PLACE_CHIP,  82}
#define IN_L3            {"L3",            PLACE_CHIP,  90}
#define IN_L4            {"L4",            PLACE_CHIP,  100}
#define IN_DRAM          {"DRAM",          PLACE_BOARD, 120}
#define IN_HOST_PINNED   {"Host pinned",   PLACE_HOST,  130}
#define IN_HOST_STAGED   {"Host staged",   PLACE_HOST,  140}
#define IN_HOST_PAGEABLE {"Host pageable", PLACE_HOST,  150}
/* clang-format on */
