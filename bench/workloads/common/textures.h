/* Textures and 2D arrays. Each lasts until the point ends; one that cannot be made skips it. */
#pragma once

#include "harness/measure/trial.h"

/* Device memory that a texture can lie on. */
struct buffer texture_memory(struct trial *trial, size_t bytes);

/* `texture` must lie in the probe's state, since the clean-up reads it. */
bool texture_create(struct trial *trial, const struct texture_source *source, uint64_t *texture);

/* Set all but the array's handle first. */
bool array_create(struct trial *trial, struct array *array);
/* Copies in the default queue. The rows in `from` and `to` have no padding. */
void array_copy_in(struct trial *trial, const struct array *array, struct buffer from);
void array_copy_out(struct trial *trial, const struct array *array, struct buffer to);
