/* Who calls whom by name, and which functions can be entered in other ways. */
#include "analyses.h"

#define METADATA_TARGETS "callees"

void record_targets(LLVMValueRef call, const GPtrArray *functions) {
  LLVMContextRef context = ir_context(call);
  LLVMSetMetadata(call,
                  LLVMGetMDKindIDInContext(context, METADATA_TARGETS, strlen(METADATA_TARGETS)),
                  LLVMMDNodeInContext(context, (LLVMValueRef *)functions->pdata, functions->len));
}

static void list_recorded_targets(LLVMValueRef call, GPtrArray *callees) {
  LLVMValueRef node = ir_get_metadata(call, METADATA_TARGETS);
  for (int i = 0; node && i < LLVMGetNumOperands(node); i++)
    g_ptr_array_add(callees, LLVMGetOperand(node, i));
}

void list_callees(void *function, GPtrArray *callees) {
  IR_FOR_CODE (instruction, function) {
    LLVMValueRef callee = callee_of(instruction);
    if (callee && !LLVMIsDeclaration(callee))
      g_ptr_array_add(callees, callee);
    else if (is_pointer_call(instruction))
      list_recorded_targets(instruction, callees);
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

/* Sloppy code calls functions with other arguments than they take. Code that is not optimized may
 * count on TI's convention. */
bool has_only_known_calls(LLVMValueRef function, GHashTable *kept) {
  LLVMTypeRef type = LLVMGlobalGetValueType(function);
  IR_FOR_USES (use, function) {
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    if (call && (LLVMGetCalledFunctionType(call) != type || !is_optimized(function_of(call))))
      return false;
  }
  return is_optimized(function) && is_local(function) && !g_hash_table_contains(kept, function) &&
         !LLVMIsFunctionVarArg(type) && !is_address_taken(function);
}
