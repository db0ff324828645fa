/* Which loops to unroll.
 *
 * A turn costs the 4 cycles of BANZ, which matters only beside a short body, and unrolling a loop
 * completely makes its addresses constant. LLVM does the latter by size (see its settings in
 * llvm_passes.c). This tells it which loops to leave alone, and which to unroll in part. Those have
 * branches: the back end unrolls straight bodies itself, when it knows their cost. */
#include "optimizer.h"

/* Sizes are in instructions. */
enum { MAX_COMPLETE_SIZE = 100, MAX_PARTIAL_SIZE = 40, MAX_COPIES = 4 };

static bool has_slow_part(const struct loop *loop) {
  for (unsigned i = 0; i < loop->blocks->len; i++)
    IR_FOR_INSTRUCTIONS (instruction, loop->blocks->pdata[i])
      if (costs_a_call(instruction) || calls_name(instruction, BARRIER_NAME) ||
          calls_name(instruction, "llvm.sideeffect") || LLVMIsAMemIntrinsic(instruction))
        return true;
  return false;
}

/* A loop that has been told already has a pragma, or is a timer. */
static void set_unrolling(const struct loop *loop, unsigned copies) {
  g_autoptr(GPtrArray) branches = loop_closers(loop);
  for (unsigned i = 0; i < branches->len; i++)
    if (!ir_has_unrolling(branches->pdata[i]))
      ir_set_unrolling(branches->pdata[i], copies);
}

static void forbid(G_GNUC_UNUSED struct arena *arena, const struct loop *loop) {
  for (; loop; loop = loop->parent)
    set_unrolling(loop, IR_NEVER_UNROLL);
}

/* A divisor of the trip count, so that there is still one exit. */
static unsigned partial_copies(unsigned trips, unsigned size) {
  unsigned copies = MIN(MAX_COPIES, MAX_PARTIAL_SIZE / size);
  while (copies > 1 && trips % copies != 0)
    copies--;
  return copies;
}

static void plan_for_time(struct arena *arena, const struct loop *loop) {
  struct counter counter;
  if (is_idiom_loop(loop) || has_slow_part(loop)) {
    forbid(arena, loop);
  } else if (loop->blocks->len > 1 && !loop->has_inner && find_counter(loop, &counter) &&
             counter.trips) {
    unsigned size = 0;
    for (unsigned i = 0; i < loop->blocks->len; i++)
      size += block_size(loop->blocks->pdata[i]);
    unsigned copies = partial_copies(counter.trips, size);
    if (size * counter.trips > MAX_COMPLETE_SIZE && copies > 1)
      set_unrolling(loop, copies);
  }
}

void plan_unrolling(LLVMModuleRef module, unsigned level) {
  if (level >= 3)
    visit_loops(module, is_for_time, plan_for_time);
  visit_loops(module, level >= 3 ? is_for_space : is_optimized, forbid);
}
