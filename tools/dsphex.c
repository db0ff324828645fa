/* The hex converter, with the options and command files of TI's. */
#include "c2xx/command.h"
#include "c2xx/hex.h"

int main(G_GNUC_UNUSED int argc, char **argv) {
  command_start("dsphex");
  return hex_ti_command(argv);
}
