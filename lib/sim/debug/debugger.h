/* The source-level debugger. */
#ifndef SIM_DEBUGGER_H
#define SIM_DEBUGGER_H

#include "session.h"

/* Obeys the commands of the options, then those on standard input. Returns the exit status. */
int debugger_run(const struct setup *setup);

/* The same over the Debug Adapter Protocol, on standard input and output. The request `launch` adds
 * to the command line `argv`, which names `image` or, if that is NULL, none. */
int dap_serve(char **argv, const char *image);

#endif
