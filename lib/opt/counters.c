/* Counted loops in rotated form: the counter, and the number of turns where it is constant. */
#include "analyses.h"

LLVMValueRef phi_input(const struct loop *loop, LLVMValueRef phi, bool from_inside) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    if (loop_has_block(loop, LLVMGetIncomingBlock(phi, i)) == from_inside)
      return LLVMGetIncomingValue(phi, i);
  return NULL;
}

static bool holds(LLVMIntPredicate predicate, uint16_t left, uint16_t right) {
  int order = predicate >= LLVMIntSGT ? (int16_t)left - (int16_t)right : left - right;
  const bool outcomes[] = {
      [LLVMIntEQ] = (order == 0),  [LLVMIntNE] = (order != 0),  [LLVMIntUGT] = (order > 0),
      [LLVMIntUGE] = (order >= 0), [LLVMIntULT] = (order < 0),  [LLVMIntULE] = (order <= 0),
      [LLVMIntSGT] = (order > 0),  [LLVMIntSGE] = (order >= 0), [LLVMIntSLT] = (order < 0),
      [LLVMIntSLE] = (order <= 0)};
  return outcomes[predicate];
}

/* By running the counter, which is right for every predicate and every overflow. */
static unsigned count_trips(const struct counter *counter) {
  LLVMValueRef bound = LLVMGetOperand(counter->test, 1);
  if (!LLVMIsAConstantInt(counter->start) || !LLVMIsAConstantInt(bound))
    return 0;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(counter->test);
  bool exits_if = LLVMGetSuccessor(counter->branch, 0) == counter->exit;
  uint16_t value = LLVMConstIntGetZExtValue(counter->start),
           limit = LLVMConstIntGetZExtValue(bound);
  if (LLVMGetOperand(counter->test, 0) == counter->next)
    value += counter->step;
  for (unsigned trips = 1; trips <= INT16_MAX; trips++, value += counter->step)
    if (holds(predicate, value, limit) == exits_if)
      return trips;
  return 0;
}

static bool find_exit(const struct loop *loop, struct counter *counter) {
  for (unsigned i = 0; i < loop->blocks->len; i++) {
    if (!loop_exits_at(loop, loop->blocks->pdata[i]))
      continue;
    if (counter->branch)
      return false;
    counter->branch = LLVMGetBasicBlockTerminator(loop->blocks->pdata[i]);
  }
  if (!counter->branch || !LLVMIsABranchInst(counter->branch) ||
      !LLVMIsConditional(counter->branch))
    return false;
  unsigned back = LLVMGetSuccessor(counter->branch, 0) == loop->header ? 0 : 1;
  counter->exit = LLVMGetSuccessor(counter->branch, 1 - back);
  counter->test = LLVMIsAICmpInst(LLVMGetCondition(counter->branch));
  return counter->test && LLVMGetSuccessor(counter->branch, back) == loop->header;
}

bool find_counter(const struct loop *loop, struct counter *counter) {
  *counter = (struct counter){0};
  if (!find_exit(loop, counter) || loop_computes(loop, LLVMGetOperand(counter->test, 1)))
    return false;
  LLVMValueRef tested = LLVMGetOperand(counter->test, 0);
  LLVMValueRef phi = counter->phi =
      opcode_of(tested) == LLVMAdd ? LLVMGetOperand(tested, 0) : tested;
  if (!LLVMIsAPHINode(phi) || LLVMGetInstructionParent(phi) != loop->header ||
      LLVMCountIncoming(phi) != 2 || LLVMTypeOf(phi) != LLVMInt16TypeInContext(ir_context(phi)))
    return false;
  LLVMValueRef next = counter->next = phi_input(loop, phi, true);
  counter->start = phi_input(loop, phi, false);
  if (!counter->start || opcode_of(next) != LLVMAdd || LLVMGetOperand(next, 0) != phi ||
      !LLVMIsAConstantInt(LLVMGetOperand(next, 1)) || (tested != phi && tested != next))
    return false;
  counter->step = (int)LLVMConstIntGetSExtValue(LLVMGetOperand(next, 1));
  counter->trips = count_trips(counter);
  return true;
}
