/* Takes the masks off an 8-bit loop counter that its test keeps from wrapping.
 *
 *   for (uint8_t i = 0; i < n; i++)       %i = phi [0], [%next]
 *     %next = and (add %i, 1), 255   =>   %next = add %i, 1
 *
 * With the mask the loop has no trip count, so it gets no BANZ, no walking pointers and no RPT.
 *
 * Needs: SSA form, with the cuts and the loops still as irgen wrote them. */
#include "masks.h"

struct interval {
  int low, high;
};

/* %phi = phi [%start], [%next], where %next = cut(%phi + step) */
struct octet_counter {
  const struct loop *loop;
  bool is_signed;
  LLVMValueRef phi, start, next;
  int step;
};

static struct interval octet_interval(bool is_signed) {
  return is_signed ? (struct interval){INT8_MIN, INT8_MAX} : (struct interval){0, UINT8_MAX};
}

static LLVMValueRef uncut(LLVMValueRef value, bool is_signed) {
  while (cut_operand(value, is_signed))
    value = cut_operand(value, is_signed);
  return value;
}

/* The constant that `value` adds to its first operand, or 0. */
static int step_of(LLVMValueRef value) {
  LLVMOpcode opcode = opcode_of(value);
  if ((opcode != LLVMAdd && opcode != LLVMSub) || !LLVMIsAConstantInt(LLVMGetOperand(value, 1)))
    return 0;
  int amount = (int)LLVMConstIntGetSExtValue(LLVMGetOperand(value, 1));
  return ABS(amount) > UINT8_MAX ? 0 : opcode == LLVMAdd ? amount : -amount;
}

/* Of a word, as a signed number. */
static struct interval interval_of(LLVMValueRef value) {
  if (LLVMIsAConstantInt(value)) {
    int number = (int)LLVMConstIntGetSExtValue(value);
    return (struct interval){number, number};
  }
  int step = step_of(value);
  LLVMValueRef base = step ? LLVMGetOperand(value, 0) : value;
  if (!cut_operand(base, false) && !cut_operand(base, true))
    return (struct interval){INT16_MIN, INT16_MAX};
  struct interval octet = octet_interval(cut_operand(base, true));
  return (struct interval){octet.low + step, octet.high + step};
}

static bool is_octet(struct interval interval, bool is_signed) {
  struct interval octet = octet_interval(is_signed);
  return interval.low >= octet.low && interval.high <= octet.high;
}

/* The comparison that must hold for `block` to stay in the loop, or NULL. */
static LLVMValueRef staying_test(const struct loop *loop, LLVMBasicBlockRef block) {
  LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));
  if (!branch || !LLVMIsConditional(branch) || loop_has_block(loop, LLVMGetSuccessor(branch, 1)))
    return NULL;
  return LLVMIsAICmpInst(LLVMGetCondition(branch));
}

static bool tests(const struct octet_counter *counter, LLVMValueRef test, LLVMValueRef value) {
  return test && cut_operand(LLVMGetOperand(test, 0), counter->is_signed) &&
         uncut(LLVMGetOperand(test, 0), counter->is_signed) == uncut(value, counter->is_signed);
}

static bool tests_nonzero(LLVMValueRef test) {
  return LLVMGetICmpPredicate(test) == LLVMIntNE && LLVMIsNull(LLVMGetOperand(test, 1));
}

/* Whether a counter that has passed the header's test can take a step. */
static bool has_room(const struct octet_counter *counter) {
  LLVMValueRef test = staying_test(counter->loop, counter->loop->header);
  if (!tests(counter, test, counter->phi))
    return false;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
  struct interval bound = interval_of(LLVMGetOperand(test, 1));
  struct interval passed = octet_interval(counter->is_signed);
  if (predicate < LLVMIntSGT && (counter->is_signed || bound.low < 0))
    return false;
  if (predicate == LLVMIntSLT || predicate == LLVMIntULT)
    passed.high = MIN(passed.high, bound.high - 1);
  else if (predicate == LLVMIntSLE || predicate == LLVMIntULE)
    passed.high = MIN(passed.high, bound.high);
  else if (predicate == LLVMIntSGT || predicate == LLVMIntUGT || tests_nonzero(test))
    passed.low = MAX(passed.low, bound.low + 1);
  else if (predicate == LLVMIntSGE || predicate == LLVMIntUGE)
    passed.low = MAX(passed.low, bound.low);
  return is_octet((struct interval){passed.low + counter->step, passed.high + counter->step},
                  counter->is_signed);
}

static LLVMValueRef word_like(LLVMValueRef value, int number) {
  return LLVMConstInt(LLVMTypeOf(value), number, true);
}

static LLVMValueRef build_step(const struct octet_counter *counter) {
  g_autoptr(ScopedBuilder) builder = builder_before(counter->next);
  return LLVMBuildNSWAdd(builder, counter->phi, word_like(counter->phi, counter->step), "");
}

static void replace_operand(LLVMValueRef user, LLVMValueRef old, LLVMValueRef value) {
  for (int i = 0; i < LLVMGetNumOperands(user); i++)
    if (LLVMGetOperand(user, i) == old)
      LLVMSetOperand(user, i, value);
}

/* `while (n--)` steps before it tests, so outside the body the old value stays. */
static void unmask_tested_first(const struct octet_counter *counter) {
  LLVMValueRef stepped = build_step(counter);
  g_autoptr(GPtrArray) users = users_of(counter->next);
  for (unsigned i = 0; i < users->len; i++) {
    LLVMValueRef user = users->pdata[i];
    bool is_in_body = loop_computes(counter->loop, user) &&
                      LLVMGetInstructionParent(user) != counter->loop->header;
    if (user == counter->phi || is_in_body)
      replace_operand(user, counter->next, stepped);
  }
  drop_cuts(stepped, counter->is_signed);
  drop_cuts(counter->phi, counter->is_signed);
}

static LLVMBasicBlockRef source_of(const struct octet_counter *counter, bool is_inside) {
  LLVMBasicBlockRef first = LLVMGetIncomingBlock(counter->phi, 0);
  return LLVMGetIncomingBlock(counter->phi, loop_has_block(counter->loop, first) != is_inside);
}

/* The block whose branch decides on another iteration, which may lead through an empty one. */
static LLVMBasicBlockRef deciding_block(const struct octet_counter *counter) {
  LLVMBasicBlockRef latch = source_of(counter, true);
  LLVMValueRef branch = sole_user(LLVMBasicBlockAsValue(latch));
  bool is_empty = LLVMGetFirstInstruction(latch) == LLVMGetBasicBlockTerminator(latch);
  return is_empty && branch && LLVMIsABranchInst(branch) ? LLVMGetInstructionParent(branch) : latch;
}

static bool is_cut_by_all_users(const struct octet_counter *counter) {
  IR_FOR_USES (use, counter->phi)
    if (!cut_operand(LLVMGetUser(use), false))
      return false;
  return true;
}

/* `do ... while (--n)` runs 256 times from 0. So the phi starts at 256 then, and only it is cut. */
static void unmask_tested_last(const struct octet_counter *counter) {
  LLVMValueRef test = staying_test(counter->loop, deciding_block(counter));
  if (counter->is_signed || counter->step != -1 || !tests(counter, test, counter->next) ||
      !tests_nonzero(test) || !is_cut_by_all_users(counter))
    return;
  g_autoptr(ScopedBuilder) builder =
      builder_before(LLVMGetBasicBlockTerminator(source_of(counter, false)));
  LLVMValueRef one = word_like(counter->phi, 1);
  LLVMValueRef rest = LLVMBuildAnd(builder, LLVMBuildSub(builder, counter->start, one, ""),
                                   word_like(one, UINT8_MAX), "");
  replace_operand(counter->phi, counter->start, LLVMBuildAdd(builder, rest, one, ""));
  LLVMValueRef stepped = build_step(counter);
  LLVMReplaceAllUsesWith(counter->next, stepped);
  drop_cuts(stepped, false);
}

static void unmask(const struct loop *loop, LLVMValueRef phi, bool is_signed) {
  struct octet_counter counter = {
      loop, is_signed, phi, phi_input(loop, phi, false), phi_input(loop, phi, true), 0};
  if (!counter.start || !counter.next || !cut_operand(counter.next, is_signed) ||
      !is_octet(interval_of(counter.start), is_signed))
    return;
  LLVMValueRef sum = uncut(counter.next, is_signed);
  counter.step = step_of(sum);
  if (!counter.step || uncut(LLVMGetOperand(sum, 0), is_signed) != phi)
    return;
  (has_room(&counter) ? unmask_tested_first : unmask_tested_last)(&counter);
}

static bool has_side_entry(const struct loop *loop) {
  for (unsigned i = 0; i < loop->blocks->len; i++)
    IR_FOR_USES (use, LLVMBasicBlockAsValue(loop->blocks->pdata[i]))
      if (loop->blocks->pdata[i] != loop->header && !loop_computes(loop, LLVMGetUser(use)))
        return true;
  return false;
}

static void unmask_loop(const struct loop *loop) {
  IR_FOR_INSTRUCTIONS (phi, loop->header)
    if (LLVMIsAPHINode(phi) && LLVMCountIncoming(phi) == 2) {
      unmask(loop, phi, false);
      unmask(loop, phi, true);
    }
}

/* Inner loops come first, while the cuts still tell the range of an outer counter. */
void unmask_counters(LLVMValueRef function) {
  struct arena *arena = arena_new();
  const GPtrArray *loops = find_loops(arena, function)->all;
  for (unsigned i = loops->len; i-- > 0;)
    if (!has_side_entry(loops->pdata[i]))
      unmask_loop(loops->pdata[i]);
  arena_free(arena);
}
