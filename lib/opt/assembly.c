/* What the optimizer must know of the text in asm(): the names that it uses, and whether it can let
 * interrupts in. A line is a label from column 1, a mnemonic, operands and a comment. */
#include "passes.h"

#include "c2xx/inline_asm.h"

const char *user_asm_text(LLVMValueRef value) {
  const char *text = ir_asm_text(value);
  return text && *text && !g_str_has_prefix(text, "c2xx.") ? text : NULL;
}

static bool is_name_character(char c) {
  return g_ascii_isalnum(c) || c == '_' || c == '$' || c == '.';
}

enum field { FIELD_LABEL, FIELD_MNEMONIC, FIELD_OPERAND };

struct scanner {
  const char *line, *next;
  bool past_mnemonic;
  /* The name found last. */
  const char *start;
  enum field field;
};

static struct scanner scan(const char *text) {
  return (struct scanner){.line = text, .next = text};
}

/* Returns the next name outside comments, which the caller frees, or NULL at the end. */
static char *next_name(struct scanner *scanner) {
  const char *at = scanner->next;
  while (*at && !is_name_character(*at)) {
    if (*at == ';' || (*at == '*' && at == scanner->line))
      at += strcspn(at, "\n");
    else if (*at++ == '\n')
      *scanner = scan(at);
  }
  scanner->start = at;
  while (is_name_character(*at))
    at++;
  scanner->next = at;
  scanner->field = scanner->start == scanner->line ? FIELD_LABEL
                   : scanner->past_mnemonic        ? FIELD_OPERAND
                                                   : FIELD_MNEMONIC;
  scanner->past_mnemonic = scanner->field != FIELD_LABEL;
  return at == scanner->start ? NULL : g_strndup(scanner->start, at - scanner->start);
}

static bool defines_macro(const struct scanner *at_label) {
  struct scanner ahead = *at_label;
  g_autofree char *mnemonic = next_name(&ahead);
  return mnemonic && g_ascii_strcasecmp(mnemonic, ".macro") == 0;
}

static void collect_names(const char *text, GHashTable *names, GHashTable *labels) {
  struct scanner scanner = scan(text);
  for (char *name = NULL; (name = next_name(&scanner)); g_free(name)) {
    if (names && scanner.field == FIELD_OPERAND)
      g_hash_table_add(names, g_strdup(name));
    if (labels && scanner.field == FIELD_LABEL && name[0] != '$' && !defines_macro(&scanner))
      g_hash_table_add(labels, g_strdup(name));
  }
}

static const char *module_asm_text(LLVMModuleRef module) {
  size_t length = 0;
  return LLVMGetModuleInlineAsm(module, &length);
}

void collect_assembly_names(LLVMModuleRef module, GHashTable *names, GHashTable *labels) {
  g_autofree char *file_level = without_debug_tags(module_asm_text(module));
  collect_names(file_level, names, labels);
  IR_FOR_FUNCTIONS (function, module)
    IR_FOR_CODE (instruction, function)
      if (user_asm_text(instruction))
        collect_names(user_asm_text(instruction), names, labels);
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

static char *rename_in_text(const char *text, GHashTable *new_names) {
  GString *result = g_string_new("");
  struct scanner scanner = scan(text);
  for (char *name = NULL; (name = next_name(&scanner)); g_free(name)) {
    const char *new_name = g_hash_table_lookup(new_names, name);
    if (new_name && scanner.field != FIELD_MNEMONIC) {
      g_string_append_len(result, text, scanner.start - text);
      g_string_append(result, new_name);
      text = scanner.next;
    }
  }
  return g_string_free(g_string_append(result, text), false);
}

static void rename_in_call(LLVMValueRef call, GHashTable *new_names) {
  g_autofree char *text = rename_in_text(user_asm_text(call), new_names);
  size_t length = 0;
  const char *constraints = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
  LLVMSetOperand(call, LLVMGetNumArgOperands(call),
                 LLVMGetInlineAsm(LLVMGetCalledFunctionType(call), text, strlen(text), constraints,
                                  length, true, false, LLVMInlineAsmDialectATT, false));
}

void rename_in_assembly(LLVMModuleRef module, GHashTable *new_names) {
  if (g_hash_table_size(new_names) == 0)
    return;
  g_autofree char *text = rename_in_text(module_asm_text(module), new_names);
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
    return inline_asm_may_enable_interrupts(text);
  if (strcmp(text, IR_OP_RESTORE_INTERRUPTS) == 0)
    return g_strcmp0(ir_asm_text(LLVMGetOperand(asm_call, 0)), IR_OP_DISABLE_INTERRUPTS) != 0;
  return strcmp(text, IR_OP_ENABLE_INTERRUPTS) == 0 || strcmp(text, IR_OP_IDLE) == 0;
}
