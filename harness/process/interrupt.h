/* SIGINT, SIGTERM and SIGHUP ask a run to stop and to keep what it has. */
#pragma once

void interrupt_catch(void);
/* The signal that came, or 0. */
int interrupt_signal(void);
