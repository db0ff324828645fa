/* Asks the linker for the conversions of printf and scanf that this module can use, as formats.h
 * describes.
 *
 *   printf("%5d\n", rpm);        .symdepend ___c2xx_format_integers
 *   log_line("%g", volts);       .symdepend ___c2xx_format_float, since that may end in vprintf */
#include "passes.h"

#include "c2xx/formats.h"

/* The text at `address` if it can never be another, or NULL. The caller frees it. */
static char *constant_text(LLVMValueRef address) {
  LLVMValueRef variable = LLVMIsAGlobalVariable(address);
  if (!variable || !LLVMIsGlobalConstant(variable) || !is_local(variable))
    return NULL;
  if (LLVMIsNull(LLVMGetInitializer(variable)))
    return g_strdup("");
  LLVMValueRef words = LLVMIsAConstantDataArray(LLVMGetInitializer(variable));
  if (!words || LLVMGetElementType(LLVMTypeOf(words)) != LLVMInt16TypeInContext(ir_context(words)))
    return NULL;
  g_autoptr(GString) text = g_string_new(NULL);
  for (unsigned i = 0; i < LLVMGetArrayLength2(LLVMTypeOf(words)); i++) {
    uint64_t word = LLVMConstIntGetZExtValue(LLVMGetAggregateElement(words, i));
    if (!word)
      return g_string_free(g_steal_pointer(&text), false);
    g_string_append_c(text, (char)MIN(word, G_MAXINT8));
  }
  return NULL;
}

/* The format that `user` hands to `function`, if it is a call of it with a constant one. */
static char *constant_format(LLVMValueRef user, LLVMValueRef function) {
  const struct format_function *kind = format_function_named(ir_name(function));
  if (!kind || callee_of(user) != function || LLVMGetNumArgOperands(user) <= kind->format_index)
    return NULL;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(user); i++)
    if (LLVMGetOperand(user, i) == function)
      return NULL;
  return constant_text(LLVMGetOperand(user, kind->format_index));
}

static unsigned groups_used_with(LLVMValueRef function, const struct format_function *kind) {
  unsigned groups = 0;
  IR_FOR_USES (use, function) {
    g_autofree char *format = constant_format(LLVMGetUser(use), function);
    groups |= format ? format_groups_of(kind, format) : format_groups_of_unknown(kind);
  }
  return groups;
}

static bool may_print_float(LLVMValueRef instruction) {
  if (!LLVMIsACallInst(instruction) ||
      !LLVMGetCallSiteStringAttribute(instruction, LLVMAttributeFunctionIndex, IR_HINT_PASSES_FLOAT,
                                      strlen(IR_HINT_PASSES_FLOAT)))
    return false;
  LLVMValueRef callee = callee_of(instruction);
  g_autofree char *format = callee ? constant_format(instruction, callee) : NULL;
  return !format;
}

static void request(LLVMModuleRef module, const char *name) {
  g_autofree char *directive = g_strdup_printf("\t.symdepend\t%s\n", name);
  LLVMAppendModuleInlineAsm(module, directive, strlen(directive));
}

void request_conversions(LLVMModuleRef module) {
  g_autoptr(GHashTable) in_assembly = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  collect_assembly_names(module, in_assembly, NULL);
  unsigned groups = 0;
  bool has_formats = false;
  IR_FOR_FUNCTIONS (function, module) {
    const struct format_function *kind = format_function_named(ir_name(function));
    if (kind && LLVMGetFirstUse(function)) {
      groups |= groups_used_with(function, kind);
      has_formats = true;
    }
    IR_FOR_CODE (instruction, function)
      if (may_print_float(instruction))
        groups |= FORMAT_FLOATS;
  }
  g_autoptr(GList) names = g_hash_table_get_keys(in_assembly);
  for (const GList *name = names; name; name = name->next)
    if (format_function_named(name->data))
      groups |= format_groups_of_assembly(format_function_named(name->data));
  if (has_formats)
    request(module, FORMATS_LISTED);
  while (groups)
    request(module, format_take_request(&groups));
}
