/* What this executable was built from. The build writes the definition. */
#pragma once

extern const struct version {
    const char *number, *commit;
    const char *nvcc; /* NULL when built without CUDA */
} version;
