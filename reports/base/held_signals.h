/* Holds back the signals that end a program, so that it can first tidy its files. */
#pragma once

#include <signal.h>
#include <stdbool.h>

struct held_signals {
    sigset_t ending; /* those that were neither ignored nor blocked already */
    sigset_t mask_before;
};

struct held_signals signals_hold(void);

/* Sleeps until a child process ends, or for a tenth of a second at most. Returns false if an
 * ending signal has come, which stays held. */
bool signals_await_child(const struct held_signals *held);

/* A signal that came in the meantime takes effect here. */
void signals_release(const struct held_signals *held);
