/* Keeping track of the source's variables under -g, without changing what the passes do. */
#include "passes.h"

#include "c2xx/components.h"
#include "c2xx/ir_debug.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

void list_debug_variables(LLVMModuleRef module) {
  struct arena *arena = arena_new();
  const GPtrArray *components = find_call_components(arena, module);
  FOR_EACH (const struct component, component, components) {
    FOR_EACH (struct LLVMOpaqueValue, function, component->members) {
      if (ir_has_tag(function, IR_ATTR_DEBUG) && !ir_has_flag(function, "optnone"))
        ir_debug_list_variables(function, component->is_cycle);
    }
  }
  arena_free(arena);
}

void note_constant_arguments(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module)
    ir_debug_note_constants(function);
}

struct unmarked {
  GPtrArray *marks;
  unsigned uses;
};

static unsigned count_uses(LLVMValueRef value) {
  unsigned count = 0;
  IR_FOR_USES (use, value)
    count++;
  return count;
}

/* A function that has gained uses now stands for another as well, whose variables are not its own.
 */
void run_merging_pass(LLVMModuleRef module) {
  struct arena *arena = arena_new();
  GHashTable *by_name = arena_table(arena, g_str_hash, g_str_equal);
  IR_FOR_FUNCTIONS (function, module) {
    if (!ir_has_tag(function, IR_ATTR_DEBUG))
      continue;
    struct unmarked it = {ir_debug_take_marks(arena, function), count_uses(function)};
    g_hash_table_insert(by_name, arena_strdup(arena, ir_name(function)),
                        arena_copy(arena, &it, sizeof it));
    ir_remove_tag(function, IR_ATTR_DEBUG);
  }
  run_passes(module, "mergefunc");
  IR_FOR_FUNCTIONS (function, module) {
    const struct unmarked *it = g_hash_table_lookup(by_name, ir_name(function));
    if (!it)
      continue;
    ir_add_tag(function, IR_ATTR_DEBUG, "");
    ir_debug_return_marks(function, it->marks, count_uses(function) > it->uses);
  }
  arena_free(arena);
}

/* When LLVM splits a global, it says where each part comes from only in DWARF's terms:
 *
 *   @motor   = global { i16, i16 } ..., !dbg motor
 *
 *   @motor.1 = global i16 ...,          !dbg motor, DW_OP_LLVM_fragment, 16, 16
 *
 * So each global that may be split gets such a description for as long as that pass runs. */

static unsigned dwarf_kind(LLVMModuleRef module) {
  return LLVMGetMDKindIDInContext(LLVMGetModuleContext(module), "dbg", strlen("dbg"));
}

void watch_for_splits(LLVMModuleRef module) {
  LLVMDIBuilderRef builder = LLVMCreateDIBuilder(module);
  IR_FOR_GLOBALS (variable, module) {
    if (!is_local(variable) || !ir_get_metadata(variable, IR_METADATA_SYMBOL))
      continue;
    unsigned bits = size_in_words(module, LLVMGlobalGetValueType(variable)) * IR_BITS_PER_WORD;
    LLVMMetadataRef type = LLVMDIBuilderCreateBasicType(builder, "t", 1, bits, 0, LLVMDIFlagZero);
    LLVMGlobalSetMetadata(variable, dwarf_kind(module),
                          LLVMDIBuilderCreateGlobalVariableExpression(
                              builder, NULL, "v", 1, "", 0, NULL, 0, type, true,
                              LLVMDIBuilderCreateExpression(builder, NULL, 0), NULL, 0));
  }
  LLVMDisposeDIBuilder(builder);
}

bool take_split_offset(LLVMValueRef variable, unsigned *offset_words) {
  static const char fragment[] = "!DIExpression(DW_OP_LLVM_fragment, ";
  LLVMValueRef node = ir_get_metadata(variable, "dbg");
  if (!node)
    return false;
  LLVMMetadataRef expression =
      LLVMDIGlobalVariableExpressionGetExpression(LLVMValueAsMetadata(node));
  char *text = LLVMPrintValueToString(LLVMMetadataAsValue(ir_context(variable), expression));
  const char *found = strstr(text, fragment);
  *offset_words = found ? strtoul(found + strlen(fragment), NULL, 10) / IR_BITS_PER_WORD : 0;
  LLVMDisposeMessage(text);
  LLVMGlobalEraseMetadata(variable, dwarf_kind(LLVMGetGlobalParent(variable)));
  return found != NULL;
}
