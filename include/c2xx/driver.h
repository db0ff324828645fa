/* The compiler driver: a command line or a Code Composer project in; objects or an image out.
 * docs/commands.md and docs/code-composer.md describe the options. */
#ifndef C2XX_DRIVER_H
#define C2XX_DRIVER_H

#include "c2xx/diag.h"

/* The commands c2xx-cc and dspcl. Each returns its exit status. */
int driver_command(int argc, char **argv);
int driver_ti_command(int argc, char **argv);

/* Whether `text` is a valid project file; reports what is wrong with it. The files that it lists
 * need not exist. */
bool driver_check_project(struct diagnostics *diag, const char *path, const char *text);

#endif
