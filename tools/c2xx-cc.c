/* The compiler driver. dspcl runs it too, under its own name. */
#include "c2xx/command.h"
#include "c2xx/driver.h"

int main(int argc, char **argv) {
  bool is_dspcl = !g_strcmp0(argv[0], "dspcl");
  command_start(is_dspcl ? "dspcl" : "c2xx-cc");
  return is_dspcl ? driver_ti_command(argc, argv) : driver_command(argc, argv);
}
