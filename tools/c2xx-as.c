/* The macro assembler. */
#include "c2xx/asm.h"
#include "c2xx/command.h"

int main(G_GNUC_UNUSED int argc, char **argv) {
  command_start("c2xx-as");
  return asm_command(argv);
}
