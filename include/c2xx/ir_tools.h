/* What the users of LLVM share: short ways to say what takes several calls of LLVM's C API, and the
 * hints that irgen leaves for opt alone. */
#ifndef C2XX_IR_TOOLS_H
#define C2XX_IR_TOOLS_H

#include "c2xx/ir.h"

#include <glib.h>
#include <llvm-c/Core.h>
#include <stdbool.h>

/* Hints */

/* String attributes of functions, from the source's `reentrant` and `static_frame`. */
#define IR_HINT_REENTRANT "c2xx-reentrant"
#define IR_HINT_VOUCHED "c2xx-vouched"
/* String attribute of a call that has a float among its variable arguments. */
#define IR_HINT_PASSES_FLOAT "c2xx-passes-float"
/* The function asks for its goal itself, so the optimizer leaves that alone. */
#define IR_HINT_OWN_GOAL "c2xx-own-goal"
/* Named metadata: pairs of another file's array and the words that this file reaches in it. */
#define IR_HINT_EXTENTS "c2xx.extents"
/* A property of a loop, from #pragma MUST_ITERATE: "N TEST", where TEST is `after` the body, or
 * before it and `pure` or `impure`. In the end it is metadata of the header's terminator, which
 * holds how often that block runs at most. */
#define IR_HINT_MOST_ITERATIONS "c2xx.most_iterations"
#define IR_MOST_RUNS "c2xx.most_runs"

/* Iteration. The current item must not be erased. */

#define IR_FOR_FUNCTIONS(function, module)                                                         \
  for (LLVMValueRef function = LLVMGetFirstFunction(module); (function);                           \
       (function) = LLVMGetNextFunction(function))
#define IR_FOR_GLOBALS(global, module)                                                             \
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); (global);                                 \
       (global) = LLVMGetNextGlobal(global))
#define IR_FOR_BLOCKS(block, function)                                                             \
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); (block);                        \
       (block) = LLVMGetNextBasicBlock(block))
#define IR_FOR_INSTRUCTIONS(instruction, block)                                                    \
  for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); (instruction);                   \
       (instruction) = LLVMGetNextInstruction(instruction))
/* All instructions of a function. */
#define IR_FOR_CODE(instruction, function)                                                         \
  for (LLVMValueRef instruction = ir_first_instruction(function); (instruction);                   \
       (instruction) = ir_next_instruction(instruction))
#define IR_FOR_USES(use, value)                                                                    \
  for (LLVMUseRef use = LLVMGetFirstUse(value); (use); (use) = LLVMGetNextUse(use))

LLVMValueRef ir_first_instruction(LLVMValueRef function);
LLVMValueRef ir_next_instruction(LLVMValueRef instruction);

/* Appends them. `block` is an LLVMBasicBlockRef, untyped so that this can steer a graph walk. */
void ir_list_successors(void *block, GPtrArray *successors);
/* The value for which a switch goes to that successor, from 1; successor 0 is the default. */
LLVMValueRef ir_switch_case_value(LLVMValueRef instruction, unsigned successor);
void ir_set_switch_case_value(LLVMValueRef instruction, unsigned successor, LLVMValueRef value);

/* Values */

LLVMContextRef ir_context(LLVMValueRef value);
const char *ir_name(LLVMValueRef value);
void ir_set_name(LLVMValueRef value, const char *name);
/* The function, variable or alias of that name, or NULL. */
LLVMValueRef ir_find_symbol(LLVMModuleRef module, const char *name);
/* Gives `replacement` the name and the uses of the variable `old`, which is deleted. */
void ir_replace_global(LLVMValueRef old, LLVMValueRef replacement);
/* A private constant in program space. */
LLVMValueRef ir_add_image(LLVMModuleRef module, LLVMValueRef contents, const char *name);
/* The text of a call of inline assembly, or NULL for any other value. */
const char *ir_asm_text(LLVMValueRef value);
/* For a call of llvm.memcpy, llvm.memmove or llvm.memset. */
void ir_make_move_volatile(LLVMValueRef call);
/* Calls the intrinsic `name`, whose overloaded type is `overload` or, if NULL, none. */
LLVMValueRef ir_call_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef overload,
                               LLVMValueRef *arguments, unsigned count);

/* Marks the loop around it as a delay, which must stay and must not be copied. */
#define IR_TIMER_MARK "llvm.sideeffect"
void ir_build_timer_mark(LLVMBuilderRef builder);
bool ir_is_legacy(LLVMModuleRef module);

/* Adds symbols to IR_USED or IR_COMPILER_USED. The optimizer leaves the members of both alone, but
 * the linker may still discard those of the second. */
#define IR_USED "llvm.used"
#define IR_COMPILER_USED "llvm.compiler.used"
void ir_keep(LLVMModuleRef module, const char *list, const GPtrArray *symbols);

/* Attributes of a function or a call. A flag is one of LLVM's own; a tag is a string attribute. */

LLVMAttributeRef ir_flag(LLVMContextRef context, const char *name, uint64_t value);
void ir_add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, LLVMAttributeRef attribute);
void ir_add_flag(LLVMValueRef holder, const char *name);
bool ir_has_flag(LLVMValueRef holder, const char *name);
void ir_remove_flag(LLVMValueRef function, const char *name);
void ir_add_tag(LLVMValueRef holder, const char *name, const char *value);
bool ir_has_tag(LLVMValueRef function, const char *name);
void ir_remove_tag(LLVMValueRef function, const char *name);
LLVMAttributeIndex ir_parameter_slot(LLVMValueRef parameter);
bool ir_parameter_has_flag(LLVMValueRef parameter, const char *name);
void ir_add_parameter_tag(LLVMValueRef parameter, const char *name, const char *value);
/* Its value or NULL. The caller frees it. */
char *ir_get_parameter_tag(LLVMValueRef parameter, const char *name);

/* Metadata of a global, a function or an instruction, as nodes of strings. */

/* `strings` ends in NULL, and may be NULL. */
LLVMMetadataRef ir_string_node(LLVMContextRef context, const char *const *strings);
/* The caller frees the result. */
GStrv ir_node_strings(LLVMValueRef node);
void ir_set_metadata(LLVMValueRef holder, const char *kind, const char *const *strings);
/* The node as a value, or NULL. */
LLVMValueRef ir_get_metadata(LLVMValueRef holder, const char *kind);

/* What a load or a parameter of at most 32 bits is known to lie within, as a signed number. */

void ir_set_range(LLVMValueRef value, int64_t min, int64_t max);
void ir_clear_range(LLVMValueRef load);
/* Leaves both alone, and returns false, if nothing is known. */
bool ir_get_range(LLVMValueRef value, int64_t *min, int64_t *max);

/* How the runs of a branch, switch or select divide among its ways, as LLVM's branch weights. */

/* Its successors; for a select, true and false; 0 for any other instruction. */
unsigned ir_way_count(LLVMValueRef instruction);
void ir_set_shares(LLVMValueRef branch, const double *weights);
void ir_clear_shares(LLVMValueRef branch);
/* They add up to 1. NULL if it has no weights; the caller frees them. */
double *ir_get_shares(LLVMValueRef branch);

/* Properties of a loop, on each branch that closes it. */

/* `value` may be NULL. */
void ir_add_loop_property(LLVMValueRef branch, const char *name, LLVMValueRef value);
/* Tells LLVM's unroller to make `copies` of the body. */
enum { IR_NEVER_UNROLL = 1 };
void ir_set_unrolling(LLVMValueRef branch, unsigned copies);
bool ir_has_unrolling(LLVMValueRef branch);
bool ir_has_loop_property(LLVMValueRef branch, const char *prefix);
/* A loop's property: the source has said how to unroll it, so the back end does not. */
#define IR_UNROLLED_AS_ASKED "c2xx.loop.unrolled_as_asked"

#endif
