/* Functions with the same code, kept once under -Ospace.
 *
 * LLVM's pass takes a pointer and a 32-bit integer for the same thing, but here they are one word
 * and two. It does compare attributes, so each function is tagged with a digest of where it has
 * pointers. Functions that must stay apart are tagged with their own names. */
#include "passes.h"

#define TAG_SHAPE "c2xx-shape"

static void add_type(GChecksum *digest, LLVMTypeRef type) {
  guchar kind = LLVMGetTypeKind(type);
  g_checksum_update(digest, &kind, 1);
}

static char *shape_of(LLVMValueRef function) {
  g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    add_type(digest, LLVMTypeOf(LLVMGetParam(function, i)));
  IR_FOR_CODE (instruction, function) {
    add_type(digest, LLVMTypeOf(instruction));
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
      add_type(digest, LLVMTypeOf(LLVMGetOperand(instruction, i)));
  }
  return g_strdup(g_checksum_get_string(digest));
}

/* What is left of a merged handler would call the other, and return from the interrupt twice. */
static bool may_merge(LLVMValueRef function) {
  return is_for_space(function) && !ir_has_tag(function, IR_ATTR_HANDLER) &&
         !ir_has_tag(function, IR_ATTR_RESET) && !ir_has_tag(function, IR_ATTR_OUTERMOST) &&
         !ir_has_tag(function, IR_HINT_VOUCHED);
}

void merge_functions(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module) {
    if (LLVMIsDeclaration(function))
      continue;
    g_autofree char *shape = may_merge(function) ? shape_of(function) : g_strdup(ir_name(function));
    ir_add_tag(function, TAG_SHAPE, shape);
  }
  run_merging_pass(module);
  IR_FOR_FUNCTIONS (function, module)
    ir_remove_tag(function, TAG_SHAPE);
}
