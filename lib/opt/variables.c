/* LLVM's optimization of static variables, and the repairs that it needs here.
 *
 * It splits a struct into a variable for each member, and keeps a variable that takes only two
 * values as a bit. What it makes lacks our metadata, and so would get no .cinit record if it starts
 * as zero. And a bit saves no memory here, but takes a branch to become a number again, so each
 * becomes the variable that it was. */
#include "passes.h"

#include "c2xx/ir_debug.h"

/* Bits */

/* LLVM has just made the bit, and follows each load with the same select of the two values; or with
 * an extension, if they are 0 and 1. Returns one of these, or NULL if nothing uses a load. */
static LLVMValueRef find_decoder(LLVMValueRef bit) {
  IR_FOR_USES (access, bit)
    IR_FOR_USES (use, LLVMGetUser(access))
      if (!LLVMIsAStoreInst(LLVMGetUser(use)))
        return LLVMGetUser(use);
  return NULL;
}

static void widen_load(LLVMValueRef load, LLVMValueRef variable, LLVMValueRef if_set) {
  g_autoptr(ScopedBuilder) builder = builder_before(load);
  LLVMValueRef value = LLVMBuildLoad2(builder, LLVMTypeOf(if_set), variable, "");
  g_autoptr(GPtrArray) users = users_of(load);
  for (unsigned i = 0; i < users->len; i++)
    if (LLVMTypeOf(users->pdata[i]) == LLVMTypeOf(value))
      replace_instruction(users->pdata[i], value);
  replace_instruction(load, LLVMBuildICmp(builder, LLVMIntEQ, value, if_set, ""));
}

static void widen_store(LLVMValueRef store, LLVMValueRef variable, LLVMValueRef if_set) {
  g_autoptr(ScopedBuilder) builder = builder_before(store);
  LLVMValueRef value =
      LLVMBuildSelect(builder, LLVMGetOperand(store, 0), if_set, LLVMGetInitializer(variable), "");
  LLVMBuildStore(builder, value, variable);
  LLVMInstructionEraseFromParent(store);
}

static void widen_bit(LLVMValueRef bit) {
  LLVMValueRef decoder = find_decoder(bit);
  LLVMTypeRef type = decoder ? LLVMTypeOf(decoder) : LLVMInt16TypeInContext(ir_context(bit));
  bool selects = decoder && LLVMIsASelectInst(decoder);
  LLVMValueRef if_set = selects ? LLVMGetOperand(decoder, 1) : LLVMConstInt(type, 1, false);
  LLVMValueRef if_clear = selects ? LLVMGetOperand(decoder, 2) : LLVMConstNull(type);
  LLVMValueRef variable = copy_variable(bit, if_clear, IR_SPACE_DATA);
  g_autoptr(GPtrArray) accesses = users_of(bit);
  for (unsigned i = 0; i < accesses->len; i++) {
    LLVMValueRef access = accesses->pdata[i];
    (LLVMIsAStoreInst(access) ? widen_store : widen_load)(access, variable, if_set);
  }
  ir_replace_global(bit, variable);
}

/* Metadata */

/* What a variable had. Either may be NULL. */
struct description {
  LLVMValueRef initialized, symbol;
  unsigned size_words;
  bool is_part;
  unsigned offset_words; /* of a part, in the source's variable */
};

static unsigned variable_words(LLVMValueRef variable) {
  return size_in_words(LLVMGetGlobalParent(variable), LLVMGlobalGetValueType(variable));
}

/* By name. */
static GHashTable *describe_variables(struct arena *arena, LLVMModuleRef module) {
  GHashTable *descriptions = arena_table(arena, g_str_hash, g_str_equal);
  IR_FOR_GLOBALS (variable, module) {
    if (!is_local(variable))
      continue;
    struct description it = {ir_get_metadata(variable, IR_METADATA_INITIALIZED),
                             ir_get_metadata(variable, IR_METADATA_SYMBOL),
                             variable_words(variable), false, 0};
    LLVMValueRef part = ir_get_metadata(variable, IR_METADATA_PART);
    g_auto(GStrv) offset = part ? ir_node_strings(part) : NULL;
    it.is_part = offset != NULL;
    it.offset_words = offset ? g_ascii_strtoull(offset[0], NULL, 10) : 0;
    g_hash_table_insert(descriptions, arena_strdup(arena, ir_name(variable)),
                        arena_copy(arena, &it, sizeof it));
  }
  return descriptions;
}

/* A bit has the name of the variable that it replaces, and a member that name with ".N" behind. */
static const struct description *origin_of(GHashTable *descriptions, LLVMValueRef variable) {
  g_autofree char *name = g_strdup(ir_name(variable));
  while (!g_hash_table_contains(descriptions, name) && strrchr(name, '.'))
    *strrchr(name, '.') = '\0';
  return g_hash_table_lookup(descriptions, name);
}

static void restore_metadata(LLVMValueRef variable, const struct description *origin) {
  if (origin->initialized && !ir_get_metadata(variable, IR_METADATA_INITIALIZED)) {
    g_autofree char *words = g_strdup_printf("%u", variable_words(variable));
    ir_set_metadata(variable, IR_METADATA_INITIALIZED, (const char *[]){words, NULL});
  }
  unsigned offset_words = 0;
  bool is_new_part = take_split_offset(variable, &offset_words);
  if (!origin->symbol || (!is_new_part && origin->size_words != variable_words(variable)))
    return;
  g_auto(GStrv) strings = ir_node_strings(origin->symbol);
  ir_set_metadata(variable, IR_METADATA_SYMBOL, (const char *const *)strings);
  g_autofree char *offset = g_strdup_printf("%u", origin->offset_words + offset_words);
  if (is_new_part || origin->is_part)
    ir_set_metadata(variable, IR_METADATA_PART, (const char *[]){offset, NULL});
}

void optimize_variables(LLVMModuleRef module) {
  struct arena *arena = arena_new();
  GHashTable *descriptions = describe_variables(arena, module);
  watch_for_splits(module);
  run_passes(module, "globalopt");
  for (LLVMValueRef variable = LLVMGetFirstGlobal(module), next; variable; variable = next) {
    next = LLVMGetNextGlobal(variable);
    if (LLVMGlobalGetValueType(variable) == LLVMInt1TypeInContext(ir_context(variable)))
      widen_bit(variable);
  }
  IR_FOR_GLOBALS (variable, module) {
    const struct description *origin = origin_of(descriptions, variable);
    if (origin)
      restore_metadata(variable, origin);
  }
  arena_free(arena);
}

/* Half of what the variables leave, local ones too: the temporaries are still to come. */
unsigned spare_ram_words(LLVMModuleRef module, unsigned ram_words) {
  IR_FOR_GLOBALS (variable, module)
    if (!LLVMIsDeclaration(variable) && is_pointer_in(variable, IR_SPACE_DATA) &&
        !g_str_has_prefix(ir_name(variable), "llvm."))
      ram_words -= MIN(ram_words, size_in_words(module, LLVMGlobalGetValueType(variable)));
  IR_FOR_FUNCTIONS (function, module) {
    IR_FOR_CODE (local, function)
      if (LLVMIsAAllocaInst(local))
        ram_words -= MIN(ram_words, size_in_words(module, LLVMGetAllocatedType(local)));
  }
  return ram_words / 2;
}
