/* Loads and runs a program through the serial boot ROM of an LF240x. */
#include "c2xx/command.h"
#include "c2xx/load.h"

int main(G_GNUC_UNUSED int argc, char **argv) {
  command_start("c2xx-load");
  return load_command(argv);
}
