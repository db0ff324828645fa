/* A function that returns a struct tests the address for it, which is null if the caller wants
 * none. If all its callers pass one of their variables, there or for any other pointer, the test
 * can go. */
#include "passes.h"

static bool is_always_a_local(LLVMValueRef function, unsigned index) {
  IR_FOR_USES (use, function) {
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    if (call && !LLVMIsAAllocaInst(LLVMGetOperand(call, index)))
      return false;
  }
  return true;
}

void note_result_addresses(LLVMModuleRef module) {
  struct arena *arena = arena_new();
  GHashTable *kept = find_kept_symbols(arena, module);
  IR_FOR_FUNCTIONS (function, module) {
    unsigned count = has_only_known_calls(function, kept) ? LLVMCountParams(function) : 0;
    for (unsigned i = 0; i < count; i++)
      if (is_pointer_in(LLVMGetParam(function, i), IR_SPACE_DATA) && is_always_a_local(function, i))
        ir_add_attribute(function, i + 1, ir_flag(ir_context(function), "nonnull", 0));
  }
  arena_free(arena);
}
