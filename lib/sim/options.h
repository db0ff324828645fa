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
  CHECK_LOOP_BOUNDS = 1 << 6,
};

/* What was not given is NULL, 0 or false. */
struct options {
  struct arena *arena;
  const char *image, *device, *entry;
  struct hex_read_options hex;
  uint64_t max_cycles; /* NEVER if there is no limit */
  uint32_t clock_hz;
  uint16_t fill;
  enum watchdog_policy watchdog;
  unsigned checks;
  unsigned boot_rom; /* of enum boot_rom_switch */
  const char *files, *stimulus, *serial;
  const char *stats, *profile, *callgrind, *coverage, *vcd, *trace, *trace_writes;
  GPtrArray *idle_functions, *unwritten_readers, *vcd_signals;
  GPtrArray *scripts, *commands; /* for the debugger */
  gboolean debug, dap, batch, quiet;
};

/* Returns false if the command is to end at once, with `*status`. */
bool options_parse(struct options *options, struct arena *arena, struct diagnostics *diag,
                   char **argv, int *status);

#endif
