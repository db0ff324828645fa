/* Definitions that another may replace: weak ones, and those of a library member.
 *
 * An alias goes on meaning the definition that it was given, whatever becomes of the name. */
#include "passes.h"

static GPtrArray *aliases_of(LLVMValueRef symbol) {
  GPtrArray *aliases = g_ptr_array_new();
  IR_FOR_USES (use, symbol)
    if (LLVMIsAGlobalAlias(LLVMGetUser(use)))
      g_ptr_array_add(aliases, LLVMGetUser(use));
  return aliases;
}

/* Gives `heir` the name and all uses of `symbol` but its aliases, and makes `symbol` a static. */
static void hand_over(LLVMValueRef symbol, LLVMValueRef heir) {
  g_autoptr(GPtrArray) aliases = aliases_of(symbol);
  g_autofree char *name = g_strdup(ir_name(symbol));
  g_autofree char *own_name = g_strconcat(name, "$own", NULL);
  LLVMReplaceAllUsesWith(symbol, heir);
  FOR_EACH (struct LLVMOpaqueValue, alias, aliases)
    LLVMAliasSetAliasee(alias, symbol);
  LLVMSetLinkage(symbol, LLVMInternalLinkage);
  ir_set_name(symbol, own_name);
  ir_set_name(heir, name);
}

static unsigned space_of(LLVMValueRef symbol) {
  return LLVMGetPointerAddressSpace(LLVMTypeOf(symbol));
}

void separate_aliased_weak_symbols(LLVMModuleRef module) {
  for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias;
       alias = LLVMGetNextGlobalAlias(alias)) {
    LLVMValueRef target = LLVMIsAGlobalObject(LLVMAliasGetAliasee(alias));
    if (!target || LLVMGetLinkage(target) != LLVMWeakAnyLinkage)
      continue;
    LLVMValueRef heir =
        LLVMAddAlias2(module, LLVMGlobalGetValueType(target), space_of(target), target, "");
    LLVMSetLinkage(heir, LLVMWeakAnyLinkage);
    hand_over(target, heir);
  }
}

void opt_drop_definition(LLVMModuleRef module, const char *name) {
  LLVMValueRef symbol = ir_find_symbol(module, name);
  if (!symbol || LLVMIsDeclaration(symbol) || is_local(symbol))
    return;
  LLVMTypeRef type = LLVMGlobalGetValueType(symbol);
  hand_over(symbol, LLVMGetTypeKind(type) == LLVMFunctionTypeKind
                        ? LLVMAddFunction(module, "", type)
                        : LLVMAddGlobalInAddressSpace(module, type, "", space_of(symbol)));
}

/* A name that the module lacks takes the other's place, for any third name of the variable. */
void opt_identify(LLVMModuleRef module, const char *name, const char *other_name) {
  LLVMValueRef first = LLVMGetNamedGlobal(module, name);
  LLVMValueRef other = LLVMGetNamedGlobal(module, other_name);
  if (!other || !LLVMIsDeclaration(other) || (!first && ir_find_symbol(module, name)))
    return;
  if (!first) {
    ir_set_name(other, name);
  } else if (LLVMIsDeclaration(first) && space_of(first) == space_of(other)) {
    LLVMSetGlobalConstant(first, LLVMIsGlobalConstant(first) && LLVMIsGlobalConstant(other));
    LLVMReplaceAllUsesWith(other, first);
  }
}
