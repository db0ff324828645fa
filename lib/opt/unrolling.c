/* Which loops to unroll completely, which makes their addresses constant.
 *
 * LLVM does that by size (see its settings in llvm_passes.c). This tells it the loops to leave
 * alone. Unrolling in part only saves BANZ, and is left to the back end, which knows the cost of
 * the body. */
#include "passes.h"

enum { MAX_FLAT_TURNS = 64 };

static void forbid(G_GNUC_UNUSED struct arena *arena, const struct loop *loop) {
  for (; loop; loop = loop->parent)
    loop_set_unrolling(loop, IR_NEVER_UNROLL);
}

/* Whether the access goes across the rows of a matrix in RAM, at addresses that depend on nothing
 * but the two counters. */
static bool walks_columns(const struct access *access) {
  return LLVMIsAGlobalVariable(access->base) && !LLVMIsGlobalConstant(access->base) &&
         !access->terms[0].value && access->stride_words[0] != 0 &&
         ABS(access->stride_words[1]) > 1;
}

/* A small matrix product is unrolled through two levels. The matrix that is read by columns then
 * needs no address register, which would take an ADRK and a change of ARP for each element. */
static bool flatten(struct arena *arena, const struct loop *inner) {
  const struct loop *outer = inner->parent;
  struct counter counters[2];
  if (!outer || outer->blocks->len > 3 || loop_has_slow_part(outer) ||
      !find_counter(outer, &counters[0]) || !find_counter(inner, &counters[1]))
    return false;
  unsigned turns = counters[0].trips * counters[1].trips;
  if (turns == 0 || turns > MAX_FLAT_TURNS)
    return false;
  const GArray *accesses =
      find_accesses(arena, outer, (LLVMValueRef[]){counters[0].phi, counters[1].phi});
  for (unsigned i = 0; accesses && i < accesses->len; i++) {
    if (walks_columns(&g_array_index(accesses, struct access, i))) {
      loop_set_unrolling(outer, counters[0].trips);
      loop_set_unrolling(inner, counters[1].trips);
      forbid(arena, outer->parent);
      return true;
    }
  }
  return false;
}

static void plan_for_time(struct arena *arena, const struct loop *loop) {
  if (is_idiom_loop(loop) ? !flatten(arena, loop) : loop_has_slow_part(loop))
    forbid(arena, loop);
}

void plan_unrolling(LLVMModuleRef module, unsigned level) {
  if (level >= 3)
    visit_loops(module, is_for_time, plan_for_time);
  visit_loops(module, level >= 3 ? is_for_space : is_optimized, forbid);
}
