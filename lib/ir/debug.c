/* The list of a function's variables is a node of strings: the function's name, and then the name,
 * type, scope and constant of each. A constant is "", or "NUMBER", "k" or "-" for whether it is
 * kept, and the name of a symbol that is added to it. An alloca names its function as well, since
 * inlining moves it to another.
 */
#include "c2xx/ir_debug.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

#define METADATA_VARIABLES "c2xx.variables"
#define METADATA_VARIABLE "c2xx.variable"  /* the function's name, and the number */
#define ATTRIBUTE_VARIABLE "c2xx-variable" /* the number, and then KEPT if it is */
#define KEPT " kept"

enum { STRINGS_A_VARIABLE = 4, CONSTANT = 3 };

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
  g_ptr_array_add(list, g_strdup(""));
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

/* NULL if it has none. The caller frees it. */
static char *mark_of_argument(LLVMValueRef function, unsigned index) {
  LLVMAttributeRef mark = LLVMGetStringAttributeAtIndex(function, index + 1, ATTRIBUTE_VARIABLE,
                                                        strlen(ATTRIBUTE_VARIABLE));
  unsigned length = 0;
  const char *text = mark ? LLVMGetStringAttributeValue(mark, &length) : NULL;
  return text ? g_strndup(text, length) : NULL;
}

GPtrArray *ir_debug_take_marks(struct arena *arena, LLVMValueRef function) {
  GPtrArray *marks = arena_ptr_array(arena);
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    g_ptr_array_add(marks, arena_own(arena, mark_of_argument(function, i), g_free));
    LLVMRemoveStringAttributeAtIndex(function, i + 1, ATTRIBUTE_VARIABLE,
                                     strlen(ATTRIBUTE_VARIABLE));
  }
  return marks;
}

void ir_debug_return_marks(LLVMValueRef function, const GPtrArray *marks, bool is_shared) {
  if (is_shared)
    LLVMGlobalEraseMetadata(function,
                            LLVMGetMDKindIDInContext(ir_context(function), METADATA_VARIABLES,
                                                     strlen(METADATA_VARIABLES)));
  for (unsigned i = 0; !is_shared && i < marks->len; i++)
    if (marks->pdata[i])
      mark_argument(function, i, marks->pdata[i]);
}

/* Constants */

static LLVMValueRef common_argument(LLVMValueRef function, unsigned index) {
  LLVMValueRef common = NULL;
  IR_FOR_USES (use, function) {
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    if (!call || LLVMGetCalledValue(call) != function ||
        LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(function) ||
        use != LLVMGetOperandUse(call, LLVMGetNumArgOperands(call)) ||
        (common && LLVMGetOperand(call, index) != common))
      return NULL;
    common = LLVMGetOperand(call, index);
  }
  return common;
}

static bool is_byte_offset(LLVMValueRef value) {
  return LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr &&
         LLVMGetNumOperands(value) == 2 && LLVMIsAConstantInt(LLVMGetOperand(value, 1)) &&
         LLVMGetGEPSourceElementType(value) == LLVMInt8TypeInContext(ir_context(value));
}

static bool split_constant(LLVMValueRef value, LLVMValueRef *base, int32_t *offset) {
  LLVMTypeRef long_type = LLVMInt32TypeInContext(ir_context(value));
  if (LLVMIsAConstantFP(value))
    value = LLVMConstBitCast(value, long_type);
  if (is_byte_offset(value)) {
    *offset = (int32_t)(LLVMConstIntGetSExtValue(LLVMGetOperand(value, 1)) / IR_BYTES_PER_WORD);
    return (*base = LLVMIsAGlobalVariable(LLVMGetOperand(value, 0))) != NULL;
  }
  bool is_number = LLVMIsAConstantInt(value) &&
                   LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= LLVMGetIntTypeWidth(long_type);
  *offset = is_number ? (int32_t)LLVMConstIntGetSExtValue(value) : 0;
  *base = LLVMIsAGlobalObject(value);
  return is_number || *base || LLVMIsAConstantPointerNull(value);
}

void ir_debug_note_constants(LLVMValueRef function) {
  LLVMValueRef node = ir_get_metadata(function, METADATA_VARIABLES);
  if (!node || LLVMGetLinkage(function) != LLVMInternalLinkage)
    return;
  g_auto(GStrv) list = ir_node_strings(node);
  unsigned by_value = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    g_autofree char *mark = mark_of_argument(function, i);
    LLVMValueRef value = mark ? common_argument(function, i) : NULL, base = NULL;
    int32_t offset = 0;
    if (!value || LLVMGetEnumAttributeAtIndex(function, i + 1, by_value) ||
        !split_constant(value, &base, &offset))
      continue;
    char **constant = &list[1 + strtoul(mark, NULL, 10) * STRINGS_A_VARIABLE + CONSTANT];
    g_free(*constant);
    *constant = g_strdup_printf("%d%c%s", offset, g_str_has_suffix(mark, KEPT) ? 'k' : '-',
                                base ? ir_name(base) : "");
  }
  ir_set_metadata(function, METADATA_VARIABLES, (const char *const *)list);
}

/* The symbol may have gone since, or have moved to where the pointer's type cannot say. */
static void read_constant(LLVMValueRef function, const char *text,
                          struct ir_debug_variable *variable) {
  char *end;
  variable->offset = (int32_t)strtol(text, &end, 10);
  if (!*end)
    return;
  variable->is_kept = *end++ == 'k';
  variable->base = *end ? ir_find_symbol(LLVMGetGlobalParent(function), end) : NULL;
  variable->is_constant =
      !*end || (variable->base && !LLVMIsDeclaration(variable->base) &&
                LLVMGetPointerAddressSpace(LLVMTypeOf(variable->base)) == IR_SPACE_DATA);
}

/* Reading the list */

static struct ir_debug_variable *variable_numbered(GArray *variables, const char *text) {
  unsigned long number = strtoul(text, NULL, 10);
  return number < variables->len ? &g_array_index(variables, struct ir_debug_variable, number)
                                 : NULL;
}

/* Callers may pass anything for an argument that is not used. */
static void find_arguments(LLVMValueRef function, GArray *variables) {
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    g_autofree char *text = mark_of_argument(function, i);
    if (!text || !LLVMGetFirstUse(LLVMGetParam(function, i)))
      continue;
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
  for (char **at = list + 1; *at; at += STRINGS_A_VARIABLE) {
    struct ir_debug_variable variable = {.name = at[0], .type = at[1], .scope = at[2]};
    read_constant(function, at[CONSTANT], &variable);
    g_array_append_val(variables, variable);
  }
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
