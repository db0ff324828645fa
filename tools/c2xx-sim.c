/* The simulator and debugger. */
#include "c2xx/command.h"
#include "c2xx/sim.h"

int main(int argc, char **argv) {
  command_start("c2xx-sim");
  (void)argc;
  return sim_command(argv);
}
