/* Loops that the source gives no effect at all, and that can therefore only be delays.
 *
 * irgen marks the usual spellings. This finds the rest, however they count and also if they are
 * made of gotos, before any pass has made a loop useless that was not written so. */
#include "passes.h"

/* What TI's unoptimized code takes in an iteration beyond ours, for counting in memory. */
#define LEGACY_PADDING IR_OP_DELAY " 5"

enum { MAX_TEST_DEPTH = 4 };

/* The one branch that leaves the loop, if it has only one way out. */
static LLVMValueRef find_only_exit(const struct loop *loop) {
  LLVMValueRef exit = NULL;
  FOR_EACH (struct LLVMOpaqueBasicBlock, block, loop->blocks) {
    if (!loop_exits_at(loop, block))
      continue;
    if (exit)
      return NULL;
    exit = LLVMGetBasicBlockTerminator(block);
  }
  return exit && LLVMIsABranchInst(exit) ? exit : NULL;
}

static bool reads(LLVMValueRef value, LLVMValueRef address, unsigned depth_left) {
  if (LLVMIsALoadInst(value))
    return accessed_address(value) == address;
  for (int i = 0; depth_left && LLVMIsAInstruction(value) && i < LLVMGetNumOperands(value); i++)
    if (reads(LLVMGetOperand(value, i), address, depth_left - 1))
      return true;
  return false;
}

/* The counter may be a variable in memory. */
static bool has_effect(const struct loop *loop, LLVMValueRef exit, LLVMValueRef instruction) {
  LLVMValueRef address = accessed_address(instruction);
  if (LLVMIsACallInst(instruction))
    return true;
  if (LLVMIsAStoreInst(instruction))
    return loop_computes(loop, address) || !reads(LLVMGetCondition(exit), address, MAX_TEST_DEPTH);
  if (LLVMIsALoadInst(instruction) && LLVMGetVolatile(instruction))
    return true;
  IR_FOR_USES (use, instruction)
    if (!loop_computes(loop, LLVMGetUser(use)))
      return true;
  return false;
}

static void keep_if_idle(G_GNUC_UNUSED struct arena *arena, const struct loop *loop) {
  LLVMValueRef exit = loop->has_inner ? NULL : find_only_exit(loop);
  if (!exit || LLVMIsAConstant(LLVMGetCondition(exit)))
    return;
  FOR_EACH (struct LLVMOpaqueBasicBlock, block, loop->blocks)
    IR_FOR_INSTRUCTIONS (instruction, block)
      if (has_effect(loop, exit, instruction))
        return;
  g_autoptr(ScopedBuilder) builder = builder_before(first_after_phis(loop->header));
  ir_build_timer_mark(builder);
  if (ir_is_legacy(LLVMGetGlobalParent(function_of(exit))))
    build_barrier(builder, LEGACY_PADDING);
  loop_set_unrolling(loop, IR_NEVER_UNROLL);
}

void keep_idle_loops(LLVMModuleRef module) {
  visit_loops(module, is_optimized, keep_if_idle);
}
