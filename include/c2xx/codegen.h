/* The back end: optimized LLVM IR (see ir.h) in, TI-syntax assembly out. */
#ifndef C2XX_CODEGEN_H
#define C2XX_CODEGEN_H

#include "c2xx/diag.h"

#include <llvm-c/Types.h>

/* A pass takes up to two cycles in on-chip memory, so by default interrupts wait about 128. */
enum { CODEGEN_DEFAULT_MAX_REPEAT = 64, CODEGEN_MAX_REPEAT = 256 };

enum { CODEGEN_MODEST_UNROLLING = 16, CODEGEN_FULL_UNROLLING = 32 };

struct codegen_options {
  /* Where the goal is time, small counted loops are unrolled to about this many instructions. */
  unsigned unrolled_size;
  /* Gives each variable a section of its own, so that none shares a data page by design. */
  bool split_sections;
  /* Writes each source line as a comment above its code. Needs debug locations. */
  bool interleave_source;
  /* The most passes of one RPT, which blocks interrupts: 0 (no RPT) to 256. */
  unsigned max_repeat;
  /* Words of DARAM that delay lines may claim, in sections named ".bss:daram:NAME". */
  unsigned daram_words;
  /* The module is all of the program that is in C, but for libraries and objects of lower levels.
   */
  bool is_whole_program;
  /* memcpy, memset, I$$SAVE and I$$REST, unless the module defines them, are the runtime's, and so
   * may be expanded in line. */
  bool has_standard_runtime;
  /* No code of the module runs before start-up has initialized its variables. */
  bool may_pool_constants;
  /* A pass after which each function is printed to standard error, "all", or NULL. */
  const char *print_after;
  /* For --verify, a JSON array, which gains the result for each function; else NULL. */
  struct json_t *verified;
};

/* The names that print_after accepts, in the order in which they run, NULL-terminated. */
const char *const *codegen_pass_names(void);

/* Appends the module's assembly to `out`. Returns false after reporting what does not fit the
 * chip. The module may be changed. */
bool codegen_module(LLVMModuleRef module, const struct codegen_options *options,
                    struct diagnostics *diag, GString *out);

#endif
