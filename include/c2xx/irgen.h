/* The typed tree of one C file (ast.h) to unoptimized LLVM IR for the word machine (ir.h). */
#ifndef C2XX_IRGEN_H
#define C2XX_IRGEN_H

#include <llvm-c/Types.h>
#include <stdbool.h>

struct unit;

/* Everything here is recorded in the IR, function by function, so that files compiled in
 * different ways can be linked and optimized as one. */
struct irgen_options {
  bool optimize;       /* false at -O0 */
  bool for_space;      /* -Ospace; an `optimize` attribute overrides it */
  bool no_inline;      /* --no_inline: only always_inline functions are expanded */
  bool legacy;         /* --legacy */
  bool debug;          /* -g: symbols, types and lines */
  bool line_locations; /* lines alone, for assembly with the source interleaved */
  bool reserve_ar6, reserve_ar7;
};

/* Returns a module of `context` that the caller disposes of. It does not refer to `unit`. */
LLVMModuleRef irgen_unit(LLVMContextRef context, const struct unit *unit,
                         const struct irgen_options *options);

#endif
