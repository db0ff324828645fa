/* The optimizer: modules from irgen in, a module for codegen out.
 *
 *   -O0 to -O2  irgen_unit, opt_module, for each file
 *   -O3         irgen_unit for each file, opt_link into the first, opt_module
 *   -O4 -c      irgen_unit, opt_write_bitcode for the object's IR section, then opt_module
 *   -O4         irgen_unit or opt_read_bitcode for each file, opt_link, opt_program
 *
 * The goal, time or space, is no option here: irgen records it in each function. IR that breaks
 * the rules of ir.h, before or after, is an internal error. */
#ifndef C2XX_OPT_H
#define C2XX_OPT_H

#include "c2xx/arena.h"
#include "c2xx/diag.h"
#include "c2xx/variants.h"

#include <llvm-c/Types.h>

struct source_profile;

/* For IR that a user wrote: reports the first rule of ir.h that it breaks, against `path`. */
void opt_check(LLVMModuleRef module, const char *path, struct diagnostics *diag);

/* What --profile-use has read. */
struct opt_profile {
  const struct source_profile *counts; /* or NULL */
  struct diagnostics *diag;            /* for the warning that they are stale */
};

/* Optimizes at `level`, 0 to 4, keeping everything that another object may use. Every module must
 * pass through this or opt_program once on its way to codegen, at level 0 too. */
void opt_module(LLVMModuleRef module, unsigned level, const struct opt_profile *profile);

/* What the rest of a link does with the compiled program. Each list ends in NULL, has the names of
 * the assembler, and may hold some that the module does not define. */
struct opt_surroundings {
  /* What anything without IR refers to: objects, library members, command files and the entry
   * point. _main is implied. */
  const char *const *outside_names;
  const char *const *unmaskable_names; /* what NMI, TRAP or INTR may lead to; may be NULL */
  unsigned ram_words;                  /* as in struct link_survey */
};

/* Optimizes the whole program. */
void opt_program(LLVMModuleRef module, const struct opt_surroundings *surroundings,
                 const struct opt_profile *profile);

/* Before opt_program: gives the functions their variants, in place of the goals of their files. */
void opt_set_variants(LLVMModuleRef module, const struct variant_choice *choice);

/* Likewise: the function of that name, if there is one, is not to be inlined. */
void opt_keep_out_of_line(LLVMModuleRef module, const char *symbol);

/* Of struct source_function: all that have a body. */
GPtrArray *opt_list_functions(LLVMModuleRef module, struct arena *arena);

/* Before a link: another definition of `name` stands, and the module is to use that. */
void opt_drop_definition(LLVMModuleRef module, const char *name);

/* After a link: another object defines both names as one variable. */
void opt_identify(LLVMModuleRef module, const char *name, const char *other_name);

/* Moves `source` into `destination`, of the same context, and disposes of it. Neither may have
 * been optimized. Returns false after reporting symbols that both define. */
bool opt_link(LLVMModuleRef destination, LLVMModuleRef source, struct diagnostics *diag);

/* An unoptimized module as bytes. A change of ir.h that they cannot follow needs a new
 * COFF_IR_VERSION. */
GBytes *opt_write_bitcode(LLVMModuleRef module);

/* The reverse. Returns NULL after reporting, against `path`, bytes that are damaged. */
LLVMModuleRef opt_read_bitcode(LLVMContextRef context, GBytes *bytes, const char *path,
                               struct diagnostics *diag);

#endif
