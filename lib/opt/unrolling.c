/* Which loops to unroll.
 *
 * A turn costs the 4 cycles of BANZ, which matters only beside a short body, and unrolling a loop
 * completely makes its addresses constant. LLVM decides by size and trip count (see its settings in
 * llvm_passes.c). This tells it the loops to leave alone. #pragma UNROLL overrides both. */
#include "optimizer.h"

static bool has_slow_part(const struct loop *loop) {
  for (unsigned i = 0; i < loop->blocks->len; i++)
    IR_FOR_INSTRUCTIONS (instruction, loop->blocks->pdata[i])
      if (costs_a_call(instruction) || calls_name(instruction, BARRIER_NAME) ||
          calls_name(instruction, "llvm.sideeffect") || LLVMIsAMemIntrinsic(instruction))
        return true;
  return false;
}

/* A branch that has metadata already has it from a pragma, or closes a timing loop. */
static void forbid_unrolling(const struct loop *loop) {
  IR_FOR_USES (use, LLVMBasicBlockAsValue(loop->header)) {
    LLVMValueRef branch = LLVMGetUser(use);
    if (loop_computes(loop, branch) && !ir_get_metadata(branch, "llvm.loop"))
      ir_set_unrolling(branch, IR_NEVER_UNROLL);
  }
}

void plan_unrolling(LLVMModuleRef module, unsigned level) {
  IR_FOR_FUNCTIONS (function, module) {
    if (!is_optimized(function))
      continue;
    struct arena *arena = arena_new();
    const GPtrArray *loops = find_loops(arena, function)->all;
    bool is_wanted = level >= 3 && is_for_time(function);
    for (unsigned i = 0; i < loops->len; i++) {
      const struct loop *loop = loops->pdata[i];
      if (!is_wanted || is_idiom_loop(loop) || has_slow_part(loop))
        for (; loop; loop = loop->parent)
          forbid_unrolling(loop);
    }
    arena_free(arena);
  }
}
