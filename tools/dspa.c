/* The macro assembler, with the options of TI's. */
#include "c2xx/asm.h"
#include "c2xx/command.h"

int main(G_GNUC_UNUSED int argc, char **argv) {
  command_start("dspa");
  return asm_ti_command(argv);
}
