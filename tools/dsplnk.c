/* The linker, under TI's name and with its environment variables. */
#include "c2xx/command.h"
#include "c2xx/link.h"

int main(G_GNUC_UNUSED int argc, char **argv) {
  command_start("dsplnk");
  return link_ti_command(argv);
}
