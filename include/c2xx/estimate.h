/* Static estimates for placement: what each function calls and accesses, and how often. */
#ifndef C2XX_ESTIMATE_H
#define C2XX_ESTIMATE_H

#include <glib.h>
#include <llvm-c/Types.h>

/* Appends `.note` lines (see docs/placement.md) that describe the optimized module. Call it before
 * codegen_module, which may change the module, and put the lines into the same assembly file. */
void estimate_module(LLVMModuleRef module, GString *out);

/* About how many of its own instructions a function with a body runs in one call. */
double estimate_work(LLVMValueRef function);

#endif
