/* The compiler driver. */
#include "c2xx/command.h"
#include "c2xx/driver.h"

int main(int argc, char **argv) {
  command_start("c2xx-cc");
  return driver_command(argc, argv);
}
