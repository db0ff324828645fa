/* The back end's check on itself: docs/verification.md. */
#ifndef CODEGEN_VERIFY_H
#define CODEGEN_VERIFY_H

#include "../program.h"

/* Keeps a copy of the function's nodes, as they are before selection. */
void take_snapshot(struct function *fn);
/* Compares the final code with that copy. A difference is an internal error. */
void verify_module(struct module *module);

#endif
