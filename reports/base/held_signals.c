#include "reports/base/held_signals.h"

#include "reports/base/pool.h"

struct held_signals signals_hold(void)
{
    /* From terminals, schedulers, closed pipes and resource limits. */
    static const int ending[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGUSR1,
                                 SIGUSR2, SIGALRM, SIGPIPE, SIGXCPU, SIGXFSZ};
    struct held_signals held;
    sigemptyset(&held.ending);
    sigprocmask(SIG_BLOCK, NULL, &held.mask_before);
    for (size_t i = 0; i < COUNT_OF(ending); i++) {
        struct sigaction action;
        sigaction(ending[i], NULL, &action);
        if (action.sa_handler != SIG_IGN && !sigismember(&held.mask_before, ending[i]))
            sigaddset(&held.ending, ending[i]);
    }
    sigset_t blocked = held.ending;
    sigaddset(&blocked, SIGCHLD);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    return held;
}

bool signals_await_child(const struct held_signals *held)
{
    sigset_t awaited = held->ending;
    sigaddset(&awaited, SIGCHLD);
    /* The time limit is for a parent that left SIGCHLD ignored, so that none is ever sent. */
    int signal = sigtimedwait(&awaited, NULL, &(struct timespec){.tv_nsec = 100000000});
    if (signal < 0 || signal == SIGCHLD)
        return true;
    raise(signal); /* sigtimedwait took it, and signals_release must still deliver it */
    return false;
}

void signals_release(const struct held_signals *held)
{
    sigprocmask(SIG_SETMASK, &held->mask_before, NULL);
}
