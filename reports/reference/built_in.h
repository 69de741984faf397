/* The recorded runs of this folder, as the program carries them. The build defines them by running
 * embed.c on every .json file here. */
#pragma once

/* Each is a result as JSON, without curves, prose or identity. NULL ends the list. */
extern const char *const built_in_references[];
