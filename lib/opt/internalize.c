/* The whole program: every symbol that nothing outside it mentions becomes static, which lets LLVM
 * see all of its uses. */
#include "passes.h"

/* The back end calls helpers with reserved names (__mul64 in C) that no IR mentions yet. A weak
 * symbol may give way to one in another object. A variable in a named section may lie over a device
 * or be read by a programmer. */
static bool must_stay_visible(LLVMValueRef symbol) {
  return strcmp(ir_name(symbol), "_main") == 0 || g_str_has_prefix(ir_name(symbol), "___") ||
         LLVMGetLinkage(symbol) == LLVMWeakAnyLinkage ||
         (LLVMIsAGlobalVariable(symbol) && has_section(symbol));
}

static void hide(LLVMValueRef symbol, GHashTable *visible) {
  LLVMLinkage linkage = LLVMGetLinkage(symbol);
  if (!LLVMIsDeclaration(symbol) &&
      (linkage == LLVMExternalLinkage || linkage == LLVMWeakODRLinkage) &&
      !g_hash_table_contains(visible, symbol) && !must_stay_visible(symbol))
    LLVMSetLinkage(symbol, LLVMInternalLinkage);
}

void internalize(LLVMModuleRef module, const char *const *outside_names) {
  struct arena *arena = arena_new();
  GHashTable *visible = find_kept_symbols(arena, module);
  for (; outside_names && *outside_names; outside_names++)
    g_hash_table_add(visible, ir_find_symbol(module, *outside_names));
  LLVMValueRef entry = LLVMGetNamedFunction(module, "_main");
  if (entry && !LLVMGetFirstUse(entry) && !g_hash_table_contains(visible, entry))
    ir_add_tag(entry, IR_ATTR_OUTERMOST, "");
  IR_FOR_FUNCTIONS (function, module)
    hide(function, visible);
  IR_FOR_GLOBALS (variable, module)
    hide(variable, visible);
  arena_free(arena);
}
