/* The archiver. */
#include "c2xx/coff.h"
#include "c2xx/command.h"

int main(G_GNUC_UNUSED int argc, char **argv) {
  command_start("c2xx-ar");
  return coff_archiver_command(argv);
}
