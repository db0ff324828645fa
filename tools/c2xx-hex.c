/* Converts a program for a device programmer. */
#include "c2xx/command.h"
#include "c2xx/hex.h"

int main(G_GNUC_UNUSED int argc, char **argv) {
  command_start("c2xx-hex");
  return hex_command(argv);
}
