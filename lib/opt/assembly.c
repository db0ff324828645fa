/* What the optimizer must know of the text in asm(): the names that it uses, and whether it can let
 * interrupts in. */
#include "passes.h"

#include "c2xx/inline_asm.h"

const char *user_asm_text(LLVMValueRef value) {
  const char *text = ir_asm_text(value);
  return text && *text && !g_str_has_prefix(text, "c2xx.") ? text : NULL;
}

static const char *module_asm_text(LLVMModuleRef module) {
  size_t length = 0;
  return LLVMGetModuleInlineAsm(module, &length);
}

void collect_assembly_names(LLVMModuleRef module, GHashTable *names, GHashTable *labels) {
  g_autofree char *file_level = without_debug_tags(module_asm_text(module));
  inline_asm_collect_names(file_level, names, labels);
  IR_FOR_FUNCTIONS (function, module)
    IR_FOR_CODE (instruction, function)
      if (user_asm_text(instruction))
        inline_asm_collect_names(user_asm_text(instruction), names, labels);
}

void keep_symbols_named_in_assembly(LLVMModuleRef module) {
  g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  collect_assembly_names(module, names, NULL);
  g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(names), (GCompareFunc)g_strcmp0);
  g_autoptr(GPtrArray) symbols = g_ptr_array_new();
  for (const GList *name = sorted; name; name = name->next) {
    LLVMValueRef symbol = ir_find_symbol(module, name->data);
    if (symbol)
      g_ptr_array_add(symbols, symbol);
  }
  ir_keep(module, IR_COMPILER_USED, symbols);
}

static void rename_in_call(LLVMValueRef call, GHashTable *new_names) {
  g_autofree char *text = inline_asm_rename(user_asm_text(call), new_names);
  size_t length = 0;
  const char *constraints = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
  LLVMSetOperand(call, LLVMGetNumArgOperands(call),
                 LLVMGetInlineAsm(LLVMGetCalledFunctionType(call), text, strlen(text), constraints,
                                  length, true, false, LLVMInlineAsmDialectATT, false));
}

void rename_in_assembly(LLVMModuleRef module, GHashTable *new_names) {
  if (g_hash_table_size(new_names) == 0)
    return;
  g_autofree char *text = inline_asm_rename(module_asm_text(module), new_names);
  LLVMSetModuleInlineAsm2(module, text, strlen(text));
  IR_FOR_FUNCTIONS (function, module)
    IR_FOR_CODE (instruction, function)
      if (user_asm_text(instruction))
        rename_in_call(instruction, new_names);
}

/* Restoring a state that was saved with interrupts masked leaves them masked. */
bool may_enable_interrupts(LLVMValueRef asm_call) {
  const char *text = ir_asm_text(asm_call);
  if (user_asm_text(asm_call))
    return inline_asm_summarize(text).may_enable_interrupts;
  if (strcmp(text, IR_OP_RESTORE_INTERRUPTS) == 0)
    return g_strcmp0(ir_asm_text(LLVMGetOperand(asm_call, 0)), IR_OP_DISABLE_INTERRUPTS) != 0;
  return strcmp(text, IR_OP_ENABLE_INTERRUPTS) == 0 || strcmp(text, IR_OP_IDLE) == 0;
}
