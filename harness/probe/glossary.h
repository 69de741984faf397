/* OpenCL's words for what CUDA calls shared memory, local memory, textures and SMs. The two even
 * use one word, "local", for different things. */
#pragma once

#include "harness/probe/probe.h"

/* Rewords a probe's headings, texts and levels. Names and ids stay. */
void glossary_reword_for_opencl(struct probe *probe, bool is_cpu, struct pool *pool);
