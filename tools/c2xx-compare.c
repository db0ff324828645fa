/* Builds and runs a program at several settings. */
#include "c2xx/command.h"
#include "c2xx/compare.h"

int main(int argc, char **argv) {
  command_start("c2xx-compare");
  return compare_command(argc, argv);
}
