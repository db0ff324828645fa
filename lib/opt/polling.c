/* Loops that wait for an interrupt to change memory, with no `volatile` to say so.
 *
 * LLVM would read the variable once and then spin for ever. Such a loop gets a barrier, a call of
 * an unknown function, so that each turn reads and writes memory afresh. A loop counts as waiting
 * if it has no exit, if an exit polls, or if any branch polls and no exit advances. A condition
 * *advances* if it depends on something that every turn changes; otherwise it *polls* if it depends
 * on memory or a call. So `for (i = 0; i < limit; i++)` is left alone, but `while (!ready &&
 * --patience)` is not.
 *
 * After optimizing, the barrier goes, and the loads that poll become volatile for the back end. */
#include "optimizer.h"

/* A condition is traced through this many instructions, which keeps the time linear. */
enum { MAX_SLICE = 48 };

/* Whether a turn can bring the header's `phi` back unchanged. */
static bool may_stay(const struct loop *loop, LLVMValueRef phi) {
  g_autoptr(GPtrArray) merges = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_ptr_array_add(merges, phi);
  for (unsigned i = 0; i < merges->len; i++) {
    for (int j = 0; j < LLVMGetNumOperands(merges->pdata[i]); j++) {
      LLVMValueRef source = LLVMGetOperand(merges->pdata[i], j);
      if (source == phi)
        return true;
      if (LLVMIsAPHINode(source) && loop_computes(loop, source) && g_hash_table_add(seen, source))
        g_ptr_array_add(merges, source);
    }
  }
  return false;
}

static bool stores_to(LLVMBasicBlockRef block, LLVMValueRef address) {
  IR_FOR_INSTRUCTIONS (instruction, block) {
    LLVMValueRef target = LLVMIsAStoreInst(instruction) ? accessed_address(instruction) : NULL;
    if (target == address ||
        (target && !LLVMIsAConstant(address) && base_of(target) == base_of(address)))
      return true;
  }
  return false;
}

static bool is_stored_each_turn(const struct loop *loop, LLVMValueRef address) {
  g_autoptr(GPtrArray) reached = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_ptr_array_add(reached, loop->header);
  for (unsigned i = 0; i < reached->len; i++) {
    LLVMBasicBlockRef block = reached->pdata[i];
    if (i > 0 && block == loop->header)
      return false;
    if (loop_has_block(loop, block) && g_hash_table_add(seen, block) && !stores_to(block, address))
      ir_list_successors(block, reached);
  }
  return true;
}

static bool may_change_unseen(LLVMValueRef load) {
  LLVMValueRef variable = LLVMIsAGlobalVariable(base_of(accessed_address(load)));
  return !is_pointer_in(accessed_address(load), IR_SPACE_PROGRAM) &&
         !(variable && LLVMIsGlobalConstant(variable));
}

/* `last`, then the instructions of the loop that it is computed from, nearest first. */
static GPtrArray *slice_of(const struct loop *loop, LLVMValueRef last) {
  GPtrArray *slice = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_ptr_array_add(slice, last);
  for (unsigned i = 0; i < slice->len && slice->len < MAX_SLICE; i++) {
    for (int j = 0; j < LLVMGetNumOperands(slice->pdata[i]); j++) {
      LLVMValueRef operand = LLVMGetOperand(slice->pdata[i], j);
      if (loop_computes(loop, operand) && g_hash_table_add(seen, operand))
        g_ptr_array_add(slice, operand);
    }
  }
  return slice;
}

/* A variable that is merely read again each turn, as in `while (v) v = flag;`, does not advance. */
static bool advances(const struct loop *loop, LLVMValueRef value) {
  if (LLVMIsALoadInst(value))
    return is_stored_each_turn(loop, accessed_address(value));
  if (!LLVMIsAPHINode(value) || LLVMGetInstructionParent(value) != loop->header ||
      may_stay(loop, value))
    return false;
  g_autoptr(GPtrArray) sources = slice_of(loop, value);
  g_ptr_array_remove_index(sources, 0);
  return g_ptr_array_find(sources, value, NULL);
}

enum condition { CONDITION_FIXED, CONDITION_POLLS, CONDITION_ADVANCES };

static enum condition classify(const struct loop *loop, const GPtrArray *slice) {
  enum condition condition = slice->len < MAX_SLICE ? CONDITION_FIXED : CONDITION_POLLS;
  for (unsigned i = 0; i < slice->len; i++) {
    LLVMValueRef value = slice->pdata[i];
    if (advances(loop, value))
      return CONDITION_ADVANCES;
    if ((LLVMIsALoadInst(value) && may_change_unseen(value)) || is_real_call(value))
      condition = CONDITION_POLLS;
  }
  return condition;
}

static enum condition classify_branch(const struct loop *loop, LLVMBasicBlockRef block) {
  g_autoptr(GPtrArray) slice = slice_of(loop, LLVMGetBasicBlockTerminator(block));
  return classify(loop, slice);
}

static bool is_waiting(const struct loop *loop) {
  bool has_exit = false, an_exit_advances = false;
  for (unsigned i = 0; i < loop->blocks->len; i++) {
    LLVMBasicBlockRef block = loop->blocks->pdata[i];
    if (!loop_exits_at(loop, block))
      continue;
    enum condition condition = classify_branch(loop, block);
    if (condition == CONDITION_POLLS &&
        loop_around(loop->forest, LLVMGetBasicBlockTerminator(block)) == loop)
      return true;
    has_exit = true;
    an_exit_advances |= condition == CONDITION_ADVANCES;
  }
  for (unsigned i = 0; i < loop->blocks->len && has_exit && !an_exit_advances; i++)
    if (classify_branch(loop, loop->blocks->pdata[i]) == CONDITION_POLLS)
      return true;
  return !has_exit;
}

static void guard_if_waiting(G_GNUC_UNUSED struct arena *arena, const struct loop *loop) {
  if (!is_waiting(loop))
    return;
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(loop->header));
  LLVMTypeRef type =
      LLVMFunctionType(LLVMVoidTypeInContext(LLVMGetModuleContext(module)), NULL, 0, false);
  LLVMValueRef barrier = LLVMGetNamedFunction(module, BARRIER_NAME);
  if (!barrier) {
    barrier = LLVMAddFunction(module, BARRIER_NAME, type);
    ir_add_flag(barrier, "nounwind");
    ir_add_flag(barrier, "nocallback");
  }
  g_autoptr(ScopedBuilder) builder = builder_before(first_after_phis(loop->header));
  LLVMBuildCall2(builder, type, barrier, NULL, 0, "");
}

void guard_polling_loops(LLVMModuleRef module) {
  visit_loops(module, is_optimized, guard_if_waiting);
}

static void pin_polled_loads(const struct loop *loop) {
  for (unsigned i = 0; i < loop->blocks->len; i++) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop->blocks->pdata[i]);
    if (loop_around(loop->forest, branch) != loop)
      continue;
    g_autoptr(GPtrArray) slice = slice_of(loop, branch);
    for (unsigned j = 0; j < slice->len; j++) {
      LLVMValueRef load = LLVMIsALoadInst(slice->pdata[j]);
      if (load && loop_around(loop->forest, load) == loop && may_change_unseen(load) &&
          !loop_computes(loop, accessed_address(load)))
        LLVMSetVolatile(load, true);
    }
  }
}

static void release_loops(LLVMValueRef function) {
  struct arena *arena = arena_new();
  GPtrArray *barriers = arena_ptr_array(arena);
  IR_FOR_CODE (instruction, function)
    if (calls_name(instruction, BARRIER_NAME))
      g_ptr_array_add(barriers, instruction);
  const struct loops *loops = barriers->len ? find_loops(arena, function) : NULL;
  for (unsigned i = 0; i < barriers->len; i++) {
    if (loop_around(loops, barriers->pdata[i]))
      pin_polled_loads(loop_around(loops, barriers->pdata[i]));
    LLVMInstructionEraseFromParent(barriers->pdata[i]);
  }
  arena_free(arena);
}

void release_polling_loops(LLVMModuleRef module) {
  LLVMValueRef barrier = LLVMGetNamedFunction(module, BARRIER_NAME);
  if (!barrier)
    return;
  IR_FOR_FUNCTIONS (function, module)
    release_loops(function);
  LLVMDeleteFunction(barrier);
}
