/* The list of a function's variables is a node of strings: the function's name, and then the name,
 * type and scope of each. An alloca names its function as well, since inlining moves it to another.
 */
#include "c2xx/ir_debug.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

#define METADATA_VARIABLES "c2xx.variables"
#define METADATA_VARIABLE "c2xx.variable"  /* the function's name, and the number */
#define ATTRIBUTE_VARIABLE "c2xx-variable" /* the number, and then KEPT if it is */
#define KEPT " kept"

enum { STRINGS_A_VARIABLE = 3 };

/* The second operand of a description is the storage class. */
static bool describes_parameter(const char *type) {
  const char *comma = strchr(type, ',');
  return comma && g_str_has_prefix(comma, ",9,");
}

/* The base type, 8 or 9, lies under the one derivation "function". */
static bool returns_record(LLVMValueRef function) {
  enum { FUNCTION_OF_STRUCT = 0x28, FUNCTION_OF_UNION = 0x29 };
  LLVMValueRef node = ir_get_metadata(function, IR_METADATA_SYMBOL);
  g_auto(GStrv) strings = node ? ir_node_strings(node) : NULL;
  long type = strings ? strtol(strings[1], NULL, 10) : 0;
  return type == FUNCTION_OF_STRUCT || type == FUNCTION_OF_UNION;
}

static bool is_stored_once(LLVMValueRef alloca) {
  unsigned stores = 0;
  IR_FOR_USES (use, alloca) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != alloca)
      stores++;
    else if (!LLVMIsALoadInst(user))
      return false;
  }
  return stores == 1;
}

static void mark_argument(LLVMValueRef function, unsigned index, const char *text) {
  ir_add_attribute(function, index + 1,
                   LLVMCreateStringAttribute(ir_context(function), ATTRIBUTE_VARIABLE,
                                             strlen(ATTRIBUTE_VARIABLE), text, strlen(text)));
}

/* Returns whether it is a parameter. */
static bool move_to_list(LLVMValueRef function, LLVMValueRef alloca, GPtrArray *list) {
  LLVMValueRef scope_node = ir_get_metadata(alloca, IR_METADATA_SCOPE);
  g_auto(GStrv) symbol = ir_node_strings(ir_get_metadata(alloca, IR_METADATA_SYMBOL));
  g_auto(GStrv) scope = scope_node ? ir_node_strings(scope_node) : NULL;
  g_autofree char *number = g_strdup_printf("%u", list->len / STRINGS_A_VARIABLE);
  g_ptr_array_add(list, g_strdup(symbol[0]));
  g_ptr_array_add(list, g_strdup(symbol[1]));
  g_ptr_array_add(list, g_strdup(scope ? scope[0] : ""));
  if (LLVMGetFirstUse(alloca))
    ir_set_metadata(alloca, METADATA_VARIABLE, (const char *[]){ir_name(function), number, NULL});
  LLVMSetMetadata(
      alloca,
      LLVMGetMDKindIDInContext(ir_context(alloca), IR_METADATA_SYMBOL, strlen(IR_METADATA_SYMBOL)),
      NULL);
  return describes_parameter(symbol[1]);
}

void ir_debug_list_variables(LLVMValueRef function, bool is_recursive) {
  g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) parameters = g_ptr_array_new();
  g_ptr_array_add(list, g_strdup(ir_name(function)));
  IR_FOR_INSTRUCTIONS (alloca, LLVMGetEntryBasicBlock(function))
    if (ir_get_metadata(alloca, IR_METADATA_SYMBOL) && move_to_list(function, alloca, list))
      g_ptr_array_add(parameters, alloca);
  g_ptr_array_add(list, NULL);
  ir_set_metadata(function, METADATA_VARIABLES, (const char *const *)list->pdata);

  unsigned hidden = returns_record(function);
  if (hidden + parameters->len != LLVMCountParams(function))
    return; /* one has no name, and we cannot tell which */
  for (unsigned i = 0; i < parameters->len; i++) {
    bool is_kept = !is_recursive && is_stored_once(parameters->pdata[i]);
    g_autofree char *text = g_strdup_printf("%u%s", i, is_kept ? KEPT : "");
    mark_argument(function, hidden + i, text);
  }
}

static struct ir_debug_variable *variable_numbered(GArray *variables, const char *text) {
  unsigned long number = strtoul(text, NULL, 10);
  return number < variables->len ? &g_array_index(variables, struct ir_debug_variable, number)
                                 : NULL;
}

/* Callers may pass anything for an argument that is not used. */
static void find_arguments(LLVMValueRef function, GArray *variables) {
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    LLVMAttributeRef mark = LLVMGetStringAttributeAtIndex(function, i + 1, ATTRIBUTE_VARIABLE,
                                                          strlen(ATTRIBUTE_VARIABLE));
    if (!mark || !LLVMGetFirstUse(LLVMGetParam(function, i)))
      continue;
    unsigned length = 0;
    const char *value = LLVMGetStringAttributeValue(mark, &length);
    g_autofree char *text = g_strndup(value, length);
    struct ir_debug_variable *variable = variable_numbered(variables, text);
    if (variable) {
      variable->argument = LLVMGetParam(function, i);
      variable->is_kept = g_str_has_suffix(text, KEPT);
    }
  }
}

/* A function that was inlined into itself has several of each. */
static void find_objects(LLVMValueRef function, const char *owner, GArray *variables) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  IR_FOR_INSTRUCTIONS (alloca, LLVMGetEntryBasicBlock(function)) {
    LLVMValueRef node = ir_get_metadata(alloca, METADATA_VARIABLE);
    g_auto(GStrv) strings = node ? ir_node_strings(node) : NULL;
    struct ir_debug_variable *variable =
        strings && g_str_equal(strings[0], owner) ? variable_numbered(variables, strings[1]) : NULL;
    if (variable)
      variable->object = g_hash_table_add(seen, variable) ? alloca : NULL;
  }
}

GArray *ir_debug_variables(struct arena *arena, LLVMValueRef function) {
  GArray *variables = arena_array(arena, sizeof(struct ir_debug_variable));
  LLVMValueRef node = ir_get_metadata(function, METADATA_VARIABLES);
  if (!node)
    return variables;
  char **list = arena_own(arena, ir_node_strings(node), (GDestroyNotify)g_strfreev);
  for (char **at = list + 1; *at; at += STRINGS_A_VARIABLE)
    g_array_append_val(variables,
                       ((struct ir_debug_variable){.name = at[0], .type = at[1], .scope = at[2]}));
  find_arguments(function, variables);
  find_objects(function, list[0], variables);
  return variables;
}

bool ir_debug_has_result(LLVMValueRef function) {
  IR_FOR_BLOCKS (block, function) {
    LLVMValueRef last = LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block));
    if (last && (!LLVMGetNumOperands(last) || LLVMIsUndef(LLVMGetOperand(last, 0))))
      return false;
  }
  return true;
}

/* The C API names neither: the operands of a scope start with its file, its parent and its name. */
char *ir_debug_function_name(LLVMContextRef context, LLVMMetadataRef location) {
  enum { PARENT = 1, NAME };
  for (LLVMMetadataRef scope = LLVMDILocationGetScope(location);;) {
    LLVMValueRef node = LLVMMetadataAsValue(context, scope);
    g_autofree LLVMValueRef *operands = g_new(LLVMValueRef, LLVMGetMDNodeNumOperands(node));
    LLVMGetMDNodeOperands(node, operands);
    if (LLVMGetMetadataKind(scope) == LLVMDISubprogramMetadataKind) {
      unsigned length = 0;
      const char *name = LLVMGetMDString(operands[NAME], &length);
      return g_strndup(name, length);
    }
    scope = LLVMValueAsMetadata(operands[PARENT]);
  }
}
