/* Who calls whom by name, and which functions can be entered in other ways. */
#include "analyses.h"

void list_callees(void *function, GPtrArray *callees) {
  IR_FOR_CODE (instruction, function) {
    LLVMValueRef callee = callee_of(instruction);
    if (callee && !LLVMIsDeclaration(callee))
      g_ptr_array_add(callees, callee);
  }
}

GPtrArray *find_call_components(struct arena *arena, LLVMModuleRef module) {
  g_autoptr(GPtrArray) functions = g_ptr_array_new();
  IR_FOR_FUNCTIONS (function, module)
    if (!LLVMIsDeclaration(function))
      g_ptr_array_add(functions, function);
  return find_components(arena, functions, list_callees);
}

/* Whether `user` is code or data of the program, or part of such. A constant may be neither: LLVM
 * keeps dead ones, and the lists of kept symbols take no memory. */
static bool is_in_program(LLVMValueRef user) {
  if (LLVMIsAGlobalValue(user))
    return LLVMGetLinkage(user) != LLVMAppendingLinkage;
  if (!LLVMIsAConstant(user))
    return true;
  IR_FOR_USES (use, user)
    if (is_in_program(LLVMGetUser(use)))
      return true;
  return false;
}

bool is_address_taken(LLVMValueRef function) {
  IR_FOR_USES (use, function) {
    LLVMValueRef user = LLVMGetUser(use);
    bool is_callee =
        LLVMIsACallInst(user) && use == LLVMGetOperandUse(user, LLVMGetNumArgOperands(user));
    if (!is_callee && is_in_program(user))
      return true;
  }
  return false;
}

GHashTable *find_kept_symbols(struct arena *arena, LLVMModuleRef module) {
  static const char *const lists[] = {IR_USED, IR_COMPILER_USED};
  GHashTable *kept = arena_table(arena, NULL, NULL);
  for (unsigned i = 0; i < G_N_ELEMENTS(lists); i++) {
    LLVMValueRef list = LLVMGetNamedGlobal(module, lists[i]);
    LLVMValueRef members = list ? LLVMGetInitializer(list) : NULL;
    for (int j = 0; members && j < LLVMGetNumOperands(members); j++)
      g_hash_table_add(kept, base_of(LLVMGetOperand(members, j)));
  }
  return kept;
}
