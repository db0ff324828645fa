/* What the commands c2xx-as and dspa share: each fills in a job from its command line. */
#ifndef C2XX_ASM_COMMAND_H
#define C2XX_ASM_COMMAND_H

#include "c2xx/asm.h"

struct job {
  struct diagnostics diag;
  struct asm_options options;
  const char *source, *object, *listing; /* the last may be NULL */
  unsigned coff_version;
};

/* Assembles the source, and writes the object and the listing. */
bool as_run_job(struct job *job);

#endif
