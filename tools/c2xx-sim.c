/* The simulator and debugger. */
#include "c2xx/command.h"
#include "c2xx/sim.h"

int main(G_GNUC_UNUSED int argc, char **argv) {
  command_start("c2xx-sim");
  return sim_command(argv);
}
