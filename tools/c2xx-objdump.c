/* Shows and disassembles objects and images. */
#include "c2xx/command.h"
#include "c2xx/objdump.h"

int main(G_GNUC_UNUSED int argc, char **argv) {
  command_start("c2xx-objdump");
  return objdump_command(argv);
}
