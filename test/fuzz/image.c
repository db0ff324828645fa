/* Linked images, with the sections that describe their device, variables, lines and loops. The
 * debugger steps through what loads. */
#include "fuzz.h"

#include "c2xx/sim.h"

bool fuzz(struct diagnostics *diag, GBytes *input) {
  (void)diag; /* the command has its own */
  fuzz_store("input.out", input);
  sim_command((char *[]){"c2xx-sim", "--max-cycles=2000", "--check=loop-bounds", "--coverage=-",
                         "--profile=-", "--batch", "-x", "image.gdb", "input.out", NULL});
  return true;
}
