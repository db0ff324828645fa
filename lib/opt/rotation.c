/* Which loops to rotate under -Ospace, and how to rotate very many.
 *
 * Rotation moves a loop's test to its end and leaves a copy before the loop. That only adds words,
 * unless the loop is counted: then it lets the back end use BANZ or RPT, and with constant bounds
 * the copy folds away. LLVM rotates nothing in a function for space, but for loops that are marked
 * for its vectorizer. That pass never runs here, so the mark can serve. */
#include "passes.h"

/* Whether `value` is a phi of the header that each turn moves by a constant, or that phi moved. */
static bool is_stepped(const struct loop *loop, LLVMValueRef value) {
  if (opcode_of(value) == LLVMAdd || LLVMIsACastInst(value))
    value = LLVMGetOperand(value, 0);
  if (!LLVMIsAPHINode(value) || LLVMGetInstructionParent(value) != loop->header)
    return false;
  LLVMValueRef next = phi_input(loop, value, true);
  return (opcode_of(next) == LLVMAdd || opcode_of(next) == LLVMGetElementPtr) &&
         LLVMGetOperand(next, 0) == value && LLVMIsAConstant(LLVMGetOperand(next, 1));
}

static LLVMValueRef test_at_top(const struct loop *loop) {
  LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(loop->header));
  return branch && LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
}

static bool only_tests(LLVMBasicBlockRef block, LLVMValueRef test) {
  IR_FOR_INSTRUCTIONS (instruction, block)
    if (instruction != test && !LLVMIsAPHINode(instruction) && !is_barrier(instruction) &&
        !LLVMIsATerminatorInst(instruction))
      return false;
  return true;
}

static bool is_counted_at_top(const struct loop *loop) {
  LLVMValueRef test = test_at_top(loop);
  return test && is_stepped(loop, LLVMGetOperand(test, 0)) &&
         !loop_computes(loop, LLVMGetOperand(test, 1));
}

/* As in `done = 0; while (!done)`: the copy of the test folds away, and those who set the flag can
 * then leave the loop at once. */
static bool is_sure_to_start(const struct loop *loop) {
  LLVMValueRef test = test_at_top(loop), flag = test ? LLVMGetOperand(test, 0) : NULL;
  return flag && LLVMIsAPHINode(flag) && LLVMGetInstructionParent(flag) == loop->header &&
         LLVMIsAConstantInt(phi_input(loop, flag, false)) &&
         LLVMIsAConstantInt(LLVMGetOperand(test, 1)) && only_tests(loop->header, test);
}

static void rotate_if_free(G_GNUC_UNUSED struct arena *arena, const struct loop *loop) {
  if (!is_counted_at_top(loop) && !is_sure_to_start(loop))
    return;
  g_autoptr(GPtrArray) branches = loop_closers(loop);
  for (unsigned i = 0; i < branches->len; i++)
    ir_add_loop_property(branches->pdata[i], "llvm.loop.vectorize.enable",
                         LLVMConstAllOnes(LLVMInt1TypeInContext(ir_context(branches->pdata[i]))));
}

void plan_rotation(LLVMModuleRef module) {
  visit_loops(module, is_for_space, rotate_if_free);
}

/* LLVM mends its dominator tree after each loop that it rotates, in time that grows with the
 * function. While all variables are still in memory, it is enough to copy the test. */

enum { MANY_LOOPS = 64 };

static bool is_plain_test(const struct loop *loop) {
  IR_FOR_INSTRUCTIONS (instruction, loop->header) {
    if (LLVMIsAPHINode(instruction) || LLVMIsACallInst(instruction))
      return false;
    IR_FOR_USES (use, instruction)
      if (LLVMGetInstructionParent(LLVMGetUser(use)) != loop->header)
        return false;
  }
  LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(loop->header));
  return branch && loop_exits_at(loop, loop->header) &&
         !LLVMIsAPHINode(LLVMGetFirstInstruction(LLVMGetSuccessor(branch, 0))) &&
         !LLVMIsAPHINode(LLVMGetFirstInstruction(LLVMGetSuccessor(branch, 1)));
}

static void copy_test(const struct loop *loop, LLVMValueRef jump) {
  g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
  g_autoptr(ScopedBuilder) builder = builder_before(jump);
  IR_FOR_INSTRUCTIONS (instruction, loop->header) {
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++)
      if (g_hash_table_contains(copies, LLVMGetOperand(copy, i)))
        LLVMSetOperand(copy, i, g_hash_table_lookup(copies, LLVMGetOperand(copy, i)));
    LLVMInsertIntoBuilder(builder, copy);
    g_hash_table_insert(copies, instruction, copy);
  }
  LLVMInstructionEraseFromParent(jump);
}

/* A loop that has properties, as from a pragma, would lose them. */
static void rotate_early(G_GNUC_UNUSED struct arena *arena, const struct loop *loop) {
  if (loop->forest->all->len < MANY_LOOPS || !is_plain_test(loop))
    return;
  g_autoptr(GPtrArray) jumps = users_of(LLVMBasicBlockAsValue(loop->header));
  FOR_EACH (struct LLVMOpaqueValue, jump, jumps)
    if (LLVMGetNumSuccessors(jump) > 1 || ir_get_metadata(jump, "llvm.loop"))
      return;
  FOR_EACH (struct LLVMOpaqueValue, jump, jumps)
    if (!loop_computes(loop, jump))
      copy_test(loop, jump);
}

void rotate_many_loops(LLVMModuleRef module) {
  visit_loops(module, is_for_time, rotate_early);
}

/* Hoisting adds a store and saves no word, and out of a loop with branches it copies globals that
 * it cannot promote. It pays only by making a straight loop one that the back end can repeat. */
bool gains_space_by_hoisting(LLVMValueRef function) {
  if (!is_for_space(function))
    return false;
  struct arena *arena = arena_new();
  const GPtrArray *loops = find_loops(arena, function)->all;
  bool are_straight = true;
  FOR_EACH (const struct loop, loop, loops) {
    are_straight &= loop->has_inner || loop->blocks->len <= 2;
  }
  arena_free(arena);
  return are_straight;
}

static bool updates_in_place(const struct loop *loop) {
  FOR_EACH (struct LLVMOpaqueBasicBlock, block, loop->blocks)
    IR_FOR_INSTRUCTIONS (store, block)
      if (LLVMIsAStoreInst(store) && !LLVMGetVolatile(store) &&
          !loop_computes(loop, accessed_address(store)))
        return true;
  return false;
}

/* In a straight loop, such as `total += x[i] * y[i]`, the variable can then stay in ACC. Elsewhere
 * its copy is one more word of memory to load and store. */
bool gains_by_promotion(LLVMValueRef function) {
  if (!is_for_time(function) && !gains_space_by_hoisting(function))
    return false;
  struct arena *arena = arena_new();
  const GPtrArray *loops = find_loops(arena, function)->all;
  bool found = false;
  FOR_EACH (const struct loop, loop, loops)
    found |= loop->blocks->len <= 2 && !loop->has_inner && updates_in_place(loop);
  arena_free(arena);
  return found;
}
