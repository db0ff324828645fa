/* Several files as one module.
 *
 * The files then share one assembly source, so what each kept to itself must not collide. LLVM
 * would rename a static symbol, but not in the asm() that mentions it, and knows nothing of labels.
 */
#include "passes.h"

#include <llvm-c/Linker.h>

static GPtrArray *symbols_of(LLVMModuleRef module) {
  GPtrArray *symbols = g_ptr_array_new();
  IR_FOR_FUNCTIONS (function, module)
    g_ptr_array_add(symbols, function);
  IR_FOR_GLOBALS (variable, module)
    g_ptr_array_add(symbols, variable);
  for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias;
       alias = LLVMGetNextGlobalAlias(alias))
    g_ptr_array_add(symbols, alias);
  return symbols;
}

static GHashTable *new_string_table(GDestroyNotify free_value) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

struct side {
  LLVMModuleRef module;
  GHashTable *labels, *new_names;
};

static bool is_taken(const struct side *side, const char *name) {
  return ir_find_symbol(side->module, name) || g_hash_table_contains(side->labels, name);
}

/* Records and returns a name for `old` of `owner` that neither side has. */
static const char *choose_name(struct side *owner, const struct side *other, const char *old) {
  for (unsigned serial = 1;; serial++) {
    g_autofree char *name = g_strdup_printf("%s$%u", old, serial);
    if (!is_taken(owner, name) && !is_taken(other, name)) {
      g_hash_table_insert(owner->new_names, g_strdup(old), g_steal_pointer(&name));
      return g_hash_table_lookup(owner->new_names, old);
    }
  }
}

static void rename_statics(struct side *owner, const struct side *other) {
  g_autoptr(GPtrArray) symbols = symbols_of(owner->module);
  for (unsigned i = 0; i < symbols->len; i++) {
    LLVMValueRef symbol = symbols->pdata[i];
    if (LLVMGetLinkage(symbol) == LLVMInternalLinkage && is_taken(other, ir_name(symbol)))
      ir_set_name(symbol, choose_name(owner, other, ir_name(symbol)));
  }
}

static void rename_labels(struct side *owner, const struct side *other) {
  g_autoptr(GList) labels = g_hash_table_get_keys(owner->labels);
  for (const GList *label = labels; label; label = label->next)
    if (g_hash_table_contains(other->labels, label->data))
      choose_name(owner, other, label->data);
}

static void separate_private_names(LLVMModuleRef destination, LLVMModuleRef source) {
  struct side sides[] = {{.module = source}, {.module = destination}};
  for (unsigned i = 0; i < 2; i++) {
    sides[i].labels = new_string_table(NULL);
    sides[i].new_names = new_string_table(g_free);
    collect_assembly_names(sides[i].module, NULL, sides[i].labels);
  }
  rename_labels(&sides[0], &sides[1]);
  rename_statics(&sides[0], &sides[1]);
  rename_statics(&sides[1], &sides[0]);
  for (unsigned i = 0; i < 2; i++) {
    rename_in_assembly(sides[i].module, sides[i].new_names);
    g_hash_table_unref(sides[i].labels);
    g_hash_table_unref(sides[i].new_names);
  }
}

static bool is_strong_definition(LLVMValueRef symbol) {
  return symbol && LLVMGetLinkage(symbol) == LLVMExternalLinkage && !LLVMIsDeclaration(symbol);
}

static const char *file_of(LLVMModuleRef module) {
  size_t length = 0;
  return LLVMGetSourceFileName(module, &length);
}

/* Definitions remember their file, for the message about a second one. */
#define METADATA_FILE "c2xx.file"

static void remember_file(LLVMValueRef symbol) {
  if (!LLVMIsAGlobalAlias(symbol))
    ir_set_metadata(symbol, METADATA_FILE,
                    (const char *[]){file_of(LLVMGetGlobalParent(symbol)), NULL});
}

static void report_duplicate(LLVMValueRef first, LLVMValueRef second, struct diagnostics *diag) {
  LLVMValueRef node = LLVMIsAGlobalAlias(first) ? NULL : ir_get_metadata(first, METADATA_FILE);
  g_auto(GStrv) file = node ? ir_node_strings(node) : NULL;
  diag_error(diag, IN_FILE(file_of(LLVMGetGlobalParent(second))),
             "symbol '%s' is already defined in %s", ir_name(second),
             file ? file[0] : file_of(LLVMGetGlobalParent(first)));
}

static bool check_definitions(LLVMModuleRef destination, LLVMModuleRef source,
                              struct diagnostics *diag) {
  g_autoptr(GPtrArray) symbols = symbols_of(source);
  bool are_distinct = true;
  for (unsigned i = 0; i < symbols->len; i++) {
    LLVMValueRef symbol = symbols->pdata[i];
    if (!is_strong_definition(symbol))
      continue;
    remember_file(symbol);
    LLVMValueRef earlier = ir_find_symbol(destination, ir_name(symbol));
    if (is_strong_definition(earlier)) {
      report_duplicate(earlier, symbol, diag);
      are_distinct = false;
    }
  }
  return are_distinct;
}

bool opt_link(LLVMModuleRef destination, LLVMModuleRef source, struct diagnostics *diag) {
  if (!check_definitions(destination, source, diag)) {
    LLVMDisposeModule(source);
    return false;
  }
  reconcile_debug_tags(destination, source);
  separate_private_names(destination, source);
  /* LLVM brings no static along that seems unused. */
  keep_symbols_named_in_assembly(source);
  keep_variables_in_sections(source);
  if (LLVMLinkModules2(destination, source))
    internal_error("cannot link the modules");
  return true;
}
