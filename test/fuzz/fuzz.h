/* What the fuzz targets share. Each NAME.c defines fuzz() for one kind of input. */
#ifndef FUZZ_H
#define FUZZ_H

#include "c2xx/diag.h"

/* Takes in one input, and returns whether it was accepted. Only a refusal may report an error, and
 * it must. */
bool fuzz(struct diagnostics *diag, GBytes *input);

/* For a reader that takes only the name of a file. */
void fuzz_store(const char *path, GBytes *input);

#endif
