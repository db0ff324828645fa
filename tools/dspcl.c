/* The compiler driver, with the options of TI's shell. */
#include "c2xx/command.h"
#include "c2xx/driver.h"

int main(int argc, char **argv) {
  command_start("dspcl");
  return driver_ti_command(argc, argv);
}
