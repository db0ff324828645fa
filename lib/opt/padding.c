/* Arrays that another file indexes past their end, under --legacy.
 *
 * irgen pads an array for the indexes of its own file, and lists what it reaches of other files'
 * arrays. If those are in this module by now, they are padded here; else the linker is told to. */
#include "passes.h"

static void pad_variable(LLVMValueRef variable, unsigned extra_words) {
  LLVMContextRef context = ir_context(variable);
  LLVMValueRef parts[] = {
      LLVMGetInitializer(variable),
      LLVMConstNull(LLVMArrayType2(LLVMInt16TypeInContext(context), extra_words)),
  };
  LLVMValueRef contents = LLVMConstStructInContext(context, parts, G_N_ELEMENTS(parts), false);
  ir_replace_global(variable, copy_variable(variable, contents,
                                            LLVMGetPointerAddressSpace(LLVMTypeOf(variable))));
}

static void pad_array(LLVMModuleRef module, const char *name, unsigned reach_words) {
  LLVMValueRef variable = LLVMGetNamedGlobal(module, name);
  if (!variable || LLVMIsDeclaration(variable)) {
    add_note(module, &(struct note){NOTE_EXTENT, name, .number = reach_words});
    return;
  }
  unsigned size_words = size_in_words(module, LLVMGlobalGetValueType(variable));
  if (size_words < reach_words)
    pad_variable(variable, reach_words - size_words);
}

void pad_arrays(LLVMModuleRef module) {
  unsigned count = LLVMGetNamedMetadataNumOperands(module, IR_HINT_EXTENTS);
  g_autofree LLVMValueRef *requests = g_new(LLVMValueRef, count);
  LLVMGetNamedMetadataOperands(module, IR_HINT_EXTENTS, requests);
  for (unsigned i = 0; i < count; i++) {
    g_auto(GStrv) request = ir_node_strings(requests[i]);
    pad_array(module, request[0], g_ascii_strtoull(request[1], NULL, 10));
  }
}
