/* What -g knows of optimized code: the source's variables, and the calls that were inlined.
 *
 * irgen describes each variable on its alloca, which the optimizer then deletes. So before any pass
 * runs, the descriptions move to a list on the function. The allocas and arguments keep only their
 * numbers in that list, in forms that no pass looks at. */
#ifndef C2XX_IR_DEBUG_H
#define C2XX_IR_DEBUG_H

#include "c2xx/arena.h"
#include "c2xx/ir_tools.h"

/* On the alloca of a variable of an inner block: "lines FIRST LAST", where it is in scope. */
#define IR_METADATA_SCOPE "c2xx.scope"
/* On a global that is a part of the one that its IR_METADATA_SYMBOL describes: the offset of that
 * part in words, in decimal. */
#define IR_METADATA_PART "c2xx.part"

struct ir_debug_variable {
  const char *name, *type; /* as in IR_METADATA_SYMBOL */
  const char *scope;       /* as in IR_METADATA_SCOPE, or "" */
  LLVMValueRef argument;   /* that still brings this parameter, or NULL */
  /* Or else all calls passed this constant: the address of `base`, if any, plus `offset`. */
  bool is_constant;
  LLVMValueRef base;
  int32_t offset;
  bool is_kept;        /* the parameter has that value for as long as the call lasts */
  LLVMValueRef object; /* the alloca that still is this variable, or NULL */
};

/* Makes the list. `is_recursive`: the function may become a loop that changes its parameters. */
void ir_debug_list_variables(LLVMValueRef function, bool is_recursive);

/* Notes the arguments for which all calls pass one constant, before a pass takes them away. */
void ir_debug_note_constants(LLVMValueRef function);

/* LLVM would not merge functions whose arguments are marked differently. The first takes the marks
 * off. The second puts them back; or, if `is_shared` by several functions now, drops the list. */
GPtrArray *ir_debug_take_marks(struct arena *arena, LLVMValueRef function);
void ir_debug_return_marks(LLVMValueRef function, const GPtrArray *marks, bool is_shared);

/* Of struct ir_debug_variable, the parameters first. */
GArray *ir_debug_variables(struct arena *arena, LLVMValueRef function);

/* Whether the function still returns its result. */
bool ir_debug_has_result(LLVMValueRef function);

/* The name of the function whose source holds a debug location. The caller frees it. */
char *ir_debug_function_name(LLVMContextRef context, LLVMMetadataRef location);

#endif
