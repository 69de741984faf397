#include "bench/probes/registry.h"

#include "bench/probes/probes.h"

const struct probe *const probes[] = {
#define PROBE(name) &name##_probe,
#include "bench/probes/registry.def"
#undef PROBE
    NULL,
};
