/* Which loops to rotate under -Ospace.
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

static bool is_counted_at_top(const struct loop *loop) {
  LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(loop->header));
  LLVMValueRef test = branch && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
  return test && LLVMIsAICmpInst(test) && is_stepped(loop, LLVMGetOperand(test, 0)) &&
         !loop_computes(loop, LLVMGetOperand(test, 1));
}

static void rotate_if_counted(G_GNUC_UNUSED struct arena *arena, const struct loop *loop) {
  if (!is_counted_at_top(loop))
    return;
  g_autoptr(GPtrArray) branches = loop_closers(loop);
  for (unsigned i = 0; i < branches->len; i++)
    ir_add_loop_property(branches->pdata[i], "llvm.loop.vectorize.enable",
                         LLVMConstAllOnes(LLVMInt1TypeInContext(ir_context(branches->pdata[i]))));
}

void plan_rotation(LLVMModuleRef module) {
  visit_loops(module, is_for_space, rotate_if_counted);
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
