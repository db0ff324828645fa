/* The archiver, with the habits of TI's. */
#include "c2xx/coff.h"
#include "c2xx/command.h"

int main(G_GNUC_UNUSED int argc, char **argv) {
  command_start("dspar");
  return coff_archiver_ti_command(argv);
}
