#include "bench/registry.h"

#include "bench/support/probes.h"

const struct probe *const probes[] = {
#define PROBE(name) &name##_probe,
#include "bench/registry.def"
#undef PROBE
    NULL,
};
