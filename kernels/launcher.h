/* How a probe finds a kernel. A kernel's header declares a function type NAME_launcher, whose first
 * parameter is the GPU. Each back end that has the kernel registers a function of that type, and
 * probes call it with LAUNCH (harness/measure/trial.h).
 *
 * A launcher queues its work in the default queue and returns at once; errors show at the next
 * wait. A query about a kernel is a launcher too, which answers through its last parameter. */
#pragma once

#include <stdbool.h>

/* An open GPU. Each back end's own struct begins with this one. */
struct gpu {
    const struct backend *backend;
    /* The last wait failed only since the driver refused a launch as too large for its kernel. */
    bool was_refused;
};

typedef void any_launcher(void);

struct launcher {
    const char *name;
    any_launcher *function; /* to be cast back to NAME_launcher */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): types and linkages take none. */
#ifdef __cplusplus
#define LAUNCHER_LINKAGE extern "C"
#define LAUNCHER_CHECKED(type, function) static_cast<type *>(function)
#else
#define LAUNCHER_LINKAGE
#define LAUNCHER_CHECKED(type, function) _Generic(&(function), type * : &(function))
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

/* Registers `function` as the launcher `name` of `backend`. A function of another type does not
 * compile. The linker gathers a back end's entries into one array, so its object files must be
 * linked whole, and not picked from an archive. */
#define REGISTER_LAUNCHER(backend, name, function)                                         \
    LAUNCHER_LINKAGE const struct launcher backend##_launcher_##name                       \
        __attribute__((used, section(#backend "_launchers"), aligned(sizeof(void *)))) = { \
            #name, (any_launcher *)LAUNCHER_CHECKED(name##_launcher, function)}

/* Declares the bounds of that array: BACKEND_launchers and BACKEND_launchers_end. */
#define DECLARE_LAUNCHERS(backend)                                                      \
    extern const struct launcher backend##_launchers[] LAUNCHERS_BOUND(start, backend); \
    extern const struct launcher backend##_launchers_end[] LAUNCHERS_BOUND(stop, backend)
#define LAUNCHERS_BOUND(end, backend) __asm__("__" #end "_" #backend "_launchers")
