/* SIGINT, SIGTERM and SIGHUP ask a run to stop and to keep what it has. */
#pragma once

void interrupt_catch(void);

/* The signal that came, or 0. The worker checks before every sample, so a worker that no longer
 * checks is hung. */
int interrupt_signal(void);

/* From now on, each check by this process adds one to `count`, which its supervisor watches. */
void interrupt_count_checks(volatile unsigned *count);
