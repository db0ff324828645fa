/* Constant tables that stay in program memory.
 *
 * A table in .const takes flash, RAM, and time at boot to copy the one to the other. Read in place,
 * with TBLR, an element at a computed index costs about what it would in RAM, and MAC streams
 * coefficients from nowhere else. Only a loop that walks a table for another purpose is faster with
 * RAM. A table can move if all that is ever done with its addresses is in sight, and is reading. */
#include "passes.h"

/* A longer table saves more of the scarce RAM than walking it with TBLR costs. */
enum { MAX_RAM_TABLE_WORDS = 512 };

struct table {
  LLVMValueRef variable;
  GPtrArray *addresses; /* the variable, and all that is derived from it */
  GPtrArray *readers;   /* loads, copies and comparisons */
  GHashTable *moved;    /* each of these to its twin in program space, or NULL */
};

static bool is_dead_constant(LLVMValueRef value) {
  return LLVMIsAConstant(value) && !LLVMIsAGlobalValue(value) && !LLVMGetFirstUse(value);
}

static bool add_user(struct table *table, LLVMValueRef address, LLVMValueRef user) {
  LLVMOpcode opcode = opcode_of(user);
  bool derives = opcode == LLVMGetElementPtr || opcode == LLVMPHI || opcode == LLVMSelect;
  bool reads = opcode == LLVMLoad || opcode == LLVMICmp ||
               (LLVMIsAMemCpyInst(user) && LLVMGetOperand(user, 0) != address);
  if ((derives || reads) && g_hash_table_insert(table->moved, user, NULL))
    g_ptr_array_add(derives ? table->addresses : table->readers, user);
  return derives || reads || is_dead_constant(user);
}

/* Whether a phi, select or comparison has a pointer from elsewhere among its operands. */
static bool mixes_pointers(const struct table *table, LLVMValueRef value) {
  if (!LLVMIsAInstruction(value) || LLVMIsACallInst(value))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++) {
    LLVMValueRef operand = LLVMGetOperand(value, i);
    if (is_pointer_in(operand, IR_SPACE_DATA) && !g_hash_table_contains(table->moved, operand))
      return true;
  }
  return false;
}

static bool any_mixes_pointers(const struct table *table, const GPtrArray *values) {
  for (unsigned i = 0; i < values->len; i++)
    if (mixes_pointers(table, values->pdata[i]))
      return true;
  return false;
}

/* Returns NULL if the variable cannot move. */
static struct table *trace_table(struct arena *arena, LLVMValueRef variable) {
  struct table *table = ARENA_NEW(arena, struct table);
  *table = (struct table){variable, arena_ptr_array(arena), arena_ptr_array(arena),
                          arena_table(arena, NULL, NULL)};
  g_ptr_array_add(table->addresses, variable);
  g_hash_table_insert(table->moved, variable, NULL);
  for (unsigned i = 0; i < table->addresses->len; i++)
    IR_FOR_USES (use, table->addresses->pdata[i])
      if (!add_user(table, table->addresses->pdata[i], LLVMGetUser(use)))
        return NULL;
  if (any_mixes_pointers(table, table->addresses) || any_mixes_pointers(table, table->readers))
    return NULL;
  return table;
}

/* Rewriting */

static LLVMValueRef twin_of(struct table *table, LLVMValueRef old);

static LLVMValueRef build_indexing(struct table *table, LLVMValueRef old) {
  unsigned count = LLVMGetNumOperands(old) - 1;
  g_autofree LLVMValueRef *indexes = g_new(LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++)
    indexes[i] = LLVMGetOperand(old, i + 1);
  LLVMValueRef base = twin_of(table, LLVMGetOperand(old, 0));
  LLVMTypeRef type = LLVMGetGEPSourceElementType(old);
  if (LLVMIsAConstant(old))
    return LLVMConstGEPWithNoWrapFlags(type, base, indexes, count, LLVMGEPGetNoWrapFlags(old));
  g_autoptr(ScopedBuilder) builder = builder_before(old);
  return LLVMBuildGEPWithNoWrapFlags(builder, type, base, indexes, count, "",
                                     LLVMGEPGetNoWrapFlags(old));
}

/* A phi is made empty, since it may be derived from itself. */
static LLVMValueRef build_merge(struct table *table, LLVMValueRef old) {
  g_autoptr(ScopedBuilder) builder = builder_before(old);
  if (LLVMIsAPHINode(old))
    return LLVMBuildPhi(builder, LLVMTypeOf(twin_of(table, table->variable)), "");
  LLVMValueRef if_true = twin_of(table, LLVMGetOperand(old, 1));
  return LLVMBuildSelect(builder, LLVMGetOperand(old, 0), if_true,
                         twin_of(table, LLVMGetOperand(old, 2)), "");
}

static LLVMValueRef twin_of(struct table *table, LLVMValueRef old) {
  LLVMValueRef twin = g_hash_table_lookup(table->moved, old);
  if (!twin) {
    twin = (opcode_of(old) == LLVMGetElementPtr ? build_indexing : build_merge)(table, old);
    g_hash_table_insert(table->moved, old, twin);
  }
  return twin;
}

static void fill_phi(struct table *table, LLVMValueRef old) {
  for (unsigned i = 0; i < LLVMCountIncoming(old); i++) {
    LLVMValueRef value = twin_of(table, LLVMGetIncomingValue(old, i));
    LLVMBasicBlockRef block = LLVMGetIncomingBlock(old, i);
    LLVMAddIncoming(twin_of(table, old), &value, &block, 1);
  }
}

static void redirect_reader(struct table *table, LLVMValueRef reader) {
  if (!LLVMIsACallInst(reader)) {
    for (int i = 0; i < LLVMGetNumOperands(reader); i++)
      LLVMSetOperand(reader, i, twin_of(table, LLVMGetOperand(reader, i)));
    return;
  }
  g_autoptr(ScopedBuilder) builder = builder_before(reader);
  LLVMValueRef copy = LLVMBuildMemCpy(builder, LLVMGetOperand(reader, 0), IR_BYTES_PER_WORD,
                                      twin_of(table, LLVMGetOperand(reader, 1)), IR_BYTES_PER_WORD,
                                      LLVMGetOperand(reader, 2));
  if (!LLVMIsNull(LLVMGetOperand(reader, 3)))
    ir_make_move_volatile(copy);
  LLVMInstructionEraseFromParent(reader);
}

static void move_table(struct table *table) {
  LLVMValueRef old = table->variable;
  LLVMValueRef twin = copy_variable(old, LLVMGetInitializer(old), IR_SPACE_PROGRAM);
  g_hash_table_insert(table->moved, old, twin);
  for (unsigned i = 0; i < table->readers->len; i++)
    redirect_reader(table, table->readers->pdata[i]);
  for (unsigned i = 0; i < table->addresses->len; i++)
    if (LLVMIsAPHINode(table->addresses->pdata[i]))
      fill_phi(table, table->addresses->pdata[i]);
  for (unsigned i = 0; i < table->addresses->len; i++) {
    LLVMValueRef address = table->addresses->pdata[i];
    if (LLVMIsAInstruction(address))
      replace_instruction(address, LLVMGetPoison(LLVMTypeOf(address)));
  }
  ir_replace_global(old, twin);
}

/* Choosing */

/* Whether the address steps along with a counter or pointer of the loop. */
static bool is_walked(const struct loop *loop, LLVMValueRef value) {
  if (!loop_computes(loop, value))
    return false;
  if (LLVMIsAPHINode(value))
    return LLVMGetInstructionParent(value) == loop->header;
  LLVMOpcode opcode = opcode_of(value);
  if (opcode == LLVMGetElementPtr) {
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
      if (is_walked(loop, LLVMGetOperand(value, i)))
        return true;
    return false;
  }
  if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMShl || opcode == LLVMMul)
    return is_walked(loop, LLVMGetOperand(value, !loop_computes(loop, LLVMGetOperand(value, 0))));
  return LLVMIsACastInst(value) && is_walked(loop, LLVMGetOperand(value, 0));
}

struct chooser {
  struct arena *arena;
  GHashTable *loops; /* by function */
};

static const struct loop *loop_of(struct chooser *chooser, LLVMValueRef instruction) {
  LLVMValueRef function = function_of(instruction);
  if (!g_hash_table_contains(chooser->loops, function))
    g_hash_table_insert(chooser->loops, function, find_loops(chooser->arena, function));
  return loop_around(g_hash_table_lookup(chooser->loops, function), instruction);
}

/* MAC takes the other factor from consecutive words too. */
static bool walks_all_loads(const struct loop *loop) {
  IR_FOR_INSTRUCTIONS (load, loop->header)
    if (LLVMIsALoadInst(load) && !is_walked(loop, accessed_address(load)))
      return false;
  return true;
}

static bool is_slower_in_place(struct chooser *chooser, LLVMValueRef reader) {
  const struct loop *loop = LLVMIsALoadInst(reader) ? loop_of(chooser, reader) : NULL;
  return loop && is_walked(loop, accessed_address(reader)) &&
         !(is_multiply_accumulate_operand(loop, reader) && walks_all_loads(loop));
}

static bool pays_to_move(struct chooser *chooser, const struct table *table) {
  LLVMValueRef variable = table->variable;
  if (size_in_words(LLVMGetGlobalParent(variable), LLVMGlobalGetValueType(variable)) >
      MAX_RAM_TABLE_WORDS)
    return true;
  for (unsigned i = 0; i < table->readers->len; i++) {
    LLVMValueRef reader = table->readers->pdata[i];
    if (is_for_time(function_of(reader)) && is_slower_in_place(chooser, reader))
      return false;
  }
  return true;
}

/* Code that is pinned to a section may have to run while flash cannot be read. */
static bool has_pinned_reader(const struct table *table) {
  for (unsigned i = 0; i < table->readers->len; i++)
    if (has_section(function_of(table->readers->pdata[i])))
      return true;
  return false;
}

static bool is_candidate(LLVMValueRef variable) {
  return is_local(variable) && LLVMIsGlobalConstant(variable) && !has_section(variable) &&
         is_pointer_in(variable, IR_SPACE_DATA);
}

void move_constant_tables(LLVMModuleRef module) {
  struct arena *arena = arena_new();
  struct chooser chooser = {arena, arena_table(arena, NULL, NULL)};
  for (LLVMValueRef variable = LLVMGetFirstGlobal(module), next; variable; variable = next) {
    next = LLVMGetNextGlobal(variable);
    struct table *table = is_candidate(variable) ? trace_table(arena, variable) : NULL;
    if (table && !has_pinned_reader(table) && pays_to_move(&chooser, table))
      move_table(table);
  }
  arena_free(arena);
}

/* Switch tables */

bool may_have_switch_tables(LLVMValueRef function) {
  return is_optimized(function) && !has_section(function);
}

/* LLVM has just made the table, so each use is `load (getelementptr table, 0, index)`. */
static LLVMValueRef widen_elements(LLVMValueRef old) {
  LLVMTypeRef word = LLVMInt16TypeInContext(ir_context(old));
  unsigned length = LLVMGetArrayLength2(LLVMGlobalGetValueType(old));
  g_autofree LLVMValueRef *words = g_new(LLVMValueRef, length);
  for (unsigned i = 0; i < length; i++) {
    LLVMValueRef element = LLVMIsAConstantInt(LLVMGetAggregateElement(LLVMGetInitializer(old), i));
    words[i] = LLVMConstInt(word, element ? LLVMConstIntGetZExtValue(element) : 0, false);
  }
  LLVMValueRef wide = copy_variable(old, LLVMConstArray2(word, words, length), IR_SPACE_DATA);
  g_autoptr(GPtrArray) addresses = users_of(old);
  for (unsigned i = 0; i < addresses->len; i++) {
    LLVMValueRef load = LLVMGetUser(LLVMGetFirstUse(addresses->pdata[i]));
    LLVMValueRef index = LLVMGetOperand(addresses->pdata[i], 2);
    g_autoptr(ScopedBuilder) builder = builder_before(load);
    LLVMValueRef address = LLVMBuildInBoundsGEP2(builder, word, wide, &index, 1, "");
    LLVMValueRef value = LLVMBuildLoad2(builder, word, address, "");
    replace_instruction(load, LLVMBuildTrunc(builder, value, LLVMTypeOf(load), ""));
    LLVMInstructionEraseFromParent(addresses->pdata[i]);
  }
  ir_replace_global(old, wide);
  return wide;
}

void move_switch_tables(LLVMModuleRef module) {
  struct arena *arena = arena_new();
  GPtrArray *tables = arena_ptr_array(arena);
  IR_FOR_GLOBALS (variable, module)
    if (g_str_has_prefix(ir_name(variable), "switch.table.") && is_candidate(variable))
      g_ptr_array_add(tables, variable);
  for (unsigned i = 0; i < tables->len; i++) {
    LLVMValueRef variable = tables->pdata[i];
    if (size_in_words(module, LLVMGetElementType(LLVMGlobalGetValueType(variable))) == 0)
      variable = widen_elements(variable);
    move_table(trace_table(arena, variable));
  }
  arena_free(arena);
}
