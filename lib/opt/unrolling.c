/* Which loops to unroll completely, which makes their addresses constant.
 *
 * LLVM does that by size (see its settings in llvm_passes.c). This tells it the loops to leave
 * alone: those that the back end does better, and those whose heat is not worth the words.
 * Unrolling in part only saves BANZ, and is left to the back end, which knows the cost of the body.
 */
#include "heat.h"
#include "passes.h"

enum {
  MAX_FLAT_TURNS = 64,
  MIN_FLAT_HEAT = 4,
  MAX_MASK_LOOP_SIZE = 128,
  LOOP_SIZE = 3, /* the step, the test and the branch */
  /* In instructions: the branch, and more than that by constant indexes, shifts and tests. */
  GAIN_PER_ITERATION = 16,
};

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

/* As a loop, `p[i * n]` costs nothing: the back end steps by AR0. Unrolled, it takes a product. */
static bool has_variable_stride(const struct loop *loop, LLVMValueRef step) {
  if (opcode_of(step) != LLVMMul && opcode_of(step) != LLVMGetElementPtr)
    return false;
  LLVMValueRef a = LLVMGetOperand(step, 0), b = LLVMGetOperand(step, 1);
  LLVMValueRef counter = loop_computes(loop, a) ? a : b, stride = counter == a ? b : a;
  return LLVMIsAPHINode(counter) && LLVMGetInstructionParent(counter) == loop->header &&
         !loop_computes(loop, stride) && !LLVMIsAConstant(stride) &&
         (opcode_of(step) == LLVMMul ? opcode_of(phi_input(loop, counter, true)) == LLVMAdd
                                     : counter == a);
}

static bool pays_to_unroll(struct arena *arena, const struct heat *heat, const struct loop *loop) {
  double entries = 0, size = 0;
  IR_FOR_USES (use, LLVMBasicBlockAsValue(loop->header))
    entries += loop_computes(loop, LLVMGetUser(use)) ? 0 : heat_of(heat, LLVMGetUser(use));
  const GPtrArray *body = loop_instructions(arena, loop);
  FOR_EACH (struct LLVMOpaqueValue, instruction, body) {
    if (has_variable_stride(loop, instruction))
      return false;
    size += !is_free(instruction);
  }
  double iterations = heat_of(heat, LLVMGetBasicBlockTerminator(loop->header));
  struct counter counter;
  double trips = find_counter(loop, &counter) && counter.trips ? counter.trips
                                                               : iterations / MAX(entries, 1e-9);
  return (size - LOOP_SIZE) * trips <= size + iterations * GAIN_PER_ITERATION;
}

/* Whether a branch on `test` leaves the loop once `mask` is 0. */
static bool ends_without_mask(LLVMValueRef test, LLVMValueRef mask, bool stays_if_true) {
  LLVMValueRef left = LLVMGetOperand(test, 0), right = LLVMGetOperand(test, 1);
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
  if (opcode_of(left) == LLVMAnd && LLVMIsAConstantInt(right) && LLVMIsNull(right))
    return (LLVMGetOperand(left, 0) == mask || LLVMGetOperand(left, 1) == mask) &&
           predicate == (stays_if_true ? LLVMIntNE : LLVMIntEQ);
  return stays_if_true &&
         ((left == mask && predicate == LLVMIntUGT) || (right == mask && predicate == LLVMIntULT));
}

/* The most iterations of a loop like `while (x & mask) mask >>= 1` or `while (mask > x)`, from a
 * constant mask; or 0. Unrolled so often, it has constants for masks, and no way back. */
static unsigned most_mask_steps(const struct loop *loop) {
  LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(loop->header));
  LLVMValueRef test =
      branch && LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
  if (loop->blocks->len != 1 || !test)
    return 0;
  IR_FOR_INSTRUCTIONS (phi, loop->header) {
    LLVMValueRef start = LLVMIsAPHINode(phi) ? phi_input(loop, phi, false) : NULL;
    LLVMValueRef next = start && LLVMIsAConstantInt(start) ? phi_input(loop, phi, true) : NULL;
    if (!next || opcode_of(next) != LLVMLShr || LLVMGetOperand(next, 0) != phi ||
        !LLVMIsAConstantInt(LLVMGetOperand(next, 1)) ||
        !ends_without_mask(test, next, LLVMGetSuccessor(branch, 0) == loop->header))
      continue;
    uint64_t step = MAX(LLVMConstIntGetZExtValue(LLVMGetOperand(next, 1)), 1);
    return (g_bit_storage(LLVMConstIntGetZExtValue(start)) + step - 1) / step;
  }
  return 0;
}

static void plan_for_time(struct arena *arena, const struct heat *heat, const struct loop *loop) {
  unsigned steps = most_mask_steps(loop);
  if (steps > 1 && steps * loop_instructions(arena, loop)->len <= MAX_MASK_LOOP_SIZE &&
      heat_of(heat, first_after_phis(loop->header)) >= MIN_FLAT_HEAT) {
    loop_set_unrolling(loop, steps);
    return;
  }
  if (is_idiom_loop(loop)
          ? heat_of(heat, first_after_phis(loop->header)) < MIN_FLAT_HEAT || !flatten(arena, loop)
          : loop_has_slow_part(loop) || !pays_to_unroll(arena, heat, loop))
    forbid(arena, loop);
}

static bool keeps_loops(LLVMValueRef function) {
  return is_optimized(function) && !may_grow(function);
}

void plan_unrolling(LLVMModuleRef module, unsigned level) {
  struct arena *arena = arena_new();
  const struct heat *heat = find_heat(arena, module, level == LEVEL_WHOLE_PROGRAM);
  IR_FOR_FUNCTIONS (function, module) {
    const GPtrArray *loops = may_grow(function) ? find_loops(arena, function)->all : NULL;
    for (unsigned i = 0; loops && i < loops->len; i++)
      plan_for_time(arena, heat, loops->pdata[i]);
  }
  arena_free(arena);
  visit_loops(module, keeps_loops, forbid);
}
