/* The linker. */
#include "c2xx/command.h"
#include "c2xx/link.h"

int main(G_GNUC_UNUSED int argc, char **argv) {
  command_start("c2xx-ld");
  return link_command(argv);
}
