#include "harness/measure/interrupt.h"

#include "reports/base/pool.h"

#include <signal.h>

static volatile sig_atomic_t received;
static volatile unsigned *check_count;

static void note_signal(int signal)
{
    if (!received)
        received = signal;
}

void interrupt_catch(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        /* nohup leaves SIGHUP ignored, and that must stay so. */
        struct sigaction before;
        sigaction(signals[i], NULL, &before);
        if (signals[i] != SIGHUP || before.sa_handler != SIG_IGN)
            sigaction(signals[i],
                      &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART}, NULL);
    }
}

int interrupt_signal(void)
{
    if (check_count)
        ++*check_count;
    return received;
}

void interrupt_count_checks(volatile unsigned *count)
{
    check_count = count;
}
