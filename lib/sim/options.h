/* The command line of c2xx-sim. */
#ifndef SIM_OPTIONS_H
#define SIM_OPTIONS_H

#include "peripherals/board.h"

#include "c2xx/hex.h"

enum check {
  CHECK_UNWRITTEN = 1 << 0,
  CHECK_STACK = 1 << 1,
  CHECK_HARDWARE_STACK = 1 << 2,
  CHECK_CONVENTION = 1 << 3,
  CHECK_STORM = 1 << 4,
  CHECK_CORNERS = 1 << 5,
};

/* A command for the debugger, or a file of them. */
struct debug_input {
  const char *text;
  bool is_file;
};

/* What was not given is NULL, 0 or false. */
struct options {
  struct arena *arena;
  const char *image, *device, *entry;
  struct hex_read_options hex;
  uint64_t max_cycles; /* NEVER if there is no limit */
  uint64_t clock_hz;
  uint16_t fill;
  enum watchdog_policy watchdog;
  unsigned checks;
  const char *files, *stimulus, *serial;
  const char *stats, *profile, *callgrind, *vcd, *trace, *trace_writes;
  GPtrArray *idle_functions, *vcd_signals;
  GArray *debug_inputs;
  gboolean debug, batch, quiet, version;
};

/* Returns false after reporting an error. --help prints and exits. */
bool options_parse(struct options *options, struct arena *arena, struct diagnostics *diag, int argc,
                   char **argv);

#endif
