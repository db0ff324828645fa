/* The compiler driver, with the options of TI's shell. It hands over to c2xx-cc, so that the
 * compiler is installed once; unlike a link to that, it may itself be linked under any name. */
#include "c2xx/command.h"
#include "c2xx/diag.h"

#include <errno.h>
#include <unistd.h>

int main(int argc, char **argv) {
  (void)argc;
  command_start("dspcl");
  g_autofree char *compiler = command_sibling_path("c2xx-cc");
  argv[0] = "dspcl";
  execv(compiler, argv);
  internal_error("cannot run '%s': %s", compiler, g_strerror(errno));
}
