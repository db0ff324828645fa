/* The host's side of semihosting. */
#ifndef SIM_HOST_SEMIHOST_H
#define SIM_HOST_SEMIHOST_H

#include "core/machine.h"

struct semihost;

/* Serves the machine's requests. The program may use the files below `folder`; none if that is
 * NULL. Returns NULL after reporting a folder that does not exist. */
struct semihost *semihost_new(struct machine *machine, const char *folder, FILE *console);
void semihost_free(struct semihost *host);

#endif
