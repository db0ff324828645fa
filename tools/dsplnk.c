/* The linker, under TI's name and with its environment variables. */
#include "c2xx/command.h"
#include "c2xx/link.h"

int main(int argc, char **argv) {
  command_start("dsplnk");
  return link_main(LINK_DIALECT_TI, argc, argv);
}
