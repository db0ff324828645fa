/* The source-level debugger. */
#ifndef SIM_DEBUGGER_H
#define SIM_DEBUGGER_H

#include "session.h"

/* Obeys the commands of the options, then those on standard input. Returns the exit status. */
int debugger_run(const struct setup *setup);

#endif
