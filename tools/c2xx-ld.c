/* The linker. */
#include "c2xx/command.h"
#include "c2xx/link.h"

int main(int argc, char **argv) {
  command_start("c2xx-ld");
  return link_main(LINK_DIALECT_C2XX, argc, argv);
}
