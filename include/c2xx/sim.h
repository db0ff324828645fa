/* The simulator: a cycle-counting C2xx core with memories, peripherals, checks, a profiler and a
 * debugger. docs/simulator.md describes its options and the files that it reads and writes. */
#ifndef C2XX_SIM_H
#define C2XX_SIM_H

#include "c2xx/diag.h"

/* Exit statuses of c2xx-sim, besides the program's own and those of diag.h. */
enum {
  SIM_EXIT_CYCLE_LIMIT = 124, /* --max-cycles was reached */
  SIM_EXIT_FAULT = 125,       /* a check failed, or the program cannot go on */
  SIM_EXIT_INTERRUPTED = 130, /* Ctrl-C */
};

/* The key "version" of a --stats file. */
enum { SIM_STATS_VERSION = 1 };

/* The command c2xx-sim. Returns its exit status. */
int sim_command(char **argv);

/* Whether `text` is a valid stimulus file; reports what is wrong with it. CSV files that it names
 * are looked for beside `path`. */
bool sim_check_stimulus(struct diagnostics *diag, const char *path, const char *text);

#endif
