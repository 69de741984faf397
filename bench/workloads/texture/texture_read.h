/* Reads of a square image. A probe that uses these has IMAGE_PARAMETERS. */
#pragma once

#include "bench/workloads/common/common.h"
#include "kernels/image.h"

#define IMAGE_PARAMETERS(widths, cpu_paths)                                          \
    {"path", .help = "how texels are read",                                          \
     .choices = CHOICES("load", "read_only", "linear", "point", "bilinear"),         \
     .quick = "load,linear,point", .cpu = (cpu_paths)},                              \
        {"walk", .help = "the texels that 32 threads read at once",                  \
         .choices = CHOICES("row", "column", "tile"), .quick = "row", .cpu = "row"}, \
        WIDTH_PARAMETER(.values = (widths), .quick = "16", .cpu = "16", .min = 4)

/* The smallest image of at least `bytes`. If `cached`, every SM reads all of it. */
bool texture_read_prepare(struct trial *trial, struct image *image, size_t bytes, bool cached);
bool texture_read_sample(struct trial *trial, struct image *image, struct sample *sample);
