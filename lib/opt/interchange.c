/* Loop interchange.
 *
 * There is no cache to please. What costs here is starting the inner loop, and each address that
 * moves by more than the one word that `*+` gives for free. So the longer loop, or the one that
 * walks along rows, goes inside.
 *
 * The nest must be perfect and have constant bounds. Then no block has to move: the two counters
 * trade their ranges, and the body reads each in place of the other. */
#include "passes.h"

enum { OUTER, INNER };
enum { START_CYCLES = 6, START_CYCLES_PER_ACCESS = 3 };

struct nest {
  const struct loop *loops[MAX_NEST_DEPTH];
  struct counter counters[MAX_NEST_DEPTH];
  const GArray *accesses;
};

static bool is_control(const struct counter *counter, LLVMValueRef value) {
  return value == counter->phi || value == counter->next || value == counter->test ||
         value == counter->branch;
}

/* Whether `phi`, of the inner loop, only sums integers over the whole nest, in any order. */
static bool is_sum(const struct nest *nest, LLVMValueRef phi) {
  LLVMValueRef sum = phi_input(nest->loops[INNER], phi, true);
  LLVMValueRef carried = phi_input(nest->loops[INNER], phi, false);
  if (opcode_of(sum) != LLVMAdd || sole_user(phi) != sum || !LLVMIsAPHINode(carried) ||
      LLVMGetInstructionParent(carried) != nest->loops[OUTER]->header ||
      sole_user(carried) != phi || phi_input(nest->loops[OUTER], carried, true) != sum)
    return false;
  IR_FOR_USES (use, sum) {
    LLVMValueRef user = LLVMGetUser(use);
    if (user != phi && user != carried && loop_computes(nest->loops[OUTER], user))
      return false;
  }
  return true;
}

/* The last turn is the same in either order, so a value computed by it may be used afterwards. The
 * counting itself is rewritten, and may not. */
static bool is_private(const struct nest *nest, const struct counter *counter) {
  IR_FOR_USES (use, counter->phi)
    if (!loop_computes(nest->loops[OUTER], LLVMGetUser(use)))
      return false;
  IR_FOR_USES (use, counter->next)
    if (!is_control(counter, LLVMGetUser(use)))
      return false;
  return sole_user(counter->test) && counter->trips > 0;
}

static bool is_perfect(struct arena *arena, const struct nest *nest) {
  const GPtrArray *instructions = loop_instructions(arena, nest->loops[OUTER]);
  for (unsigned i = 0; i < instructions->len; i++) {
    LLVMValueRef value = instructions->pdata[i];
    if (is_control(&nest->counters[OUTER], value) || is_control(&nest->counters[INNER], value))
      continue;
    bool is_inner = loop_computes(nest->loops[INNER], value);
    if (LLVMIsAPHINode(value)) {
      LLVMValueRef phi = is_inner ? value : sole_user(value);
      if (!phi || !LLVMIsAPHINode(phi) || !loop_computes(nest->loops[INNER], phi) ||
          !is_sum(nest, phi))
        return false;
    } else if (!is_inner && !(LLVMIsABranchInst(value) && !LLVMIsConditional(value))) {
      return false;
    }
  }
  return is_private(nest, &nest->counters[OUTER]) && is_private(nest, &nest->counters[INNER]);
}

static unsigned step_words(const struct nest *nest, const struct access *access, unsigned depth) {
  return ABS((int16_t)(access->stride_words[depth] * nest->counters[depth].step));
}

/* Whether two turns that touch one word keep their order: they do if they agree in one counter. */
static bool keeps_order(const struct nest *nest, const struct access *access) {
  unsigned size = access->size_words;
  unsigned steps[] = {step_words(nest, access, OUTER), step_words(nest, access, INNER)};
  unsigned wide = steps[INNER] > steps[OUTER] ? INNER : OUTER, narrow = 1 - wide;
  return steps[wide] >= (nest->counters[narrow].trips - 1) * steps[narrow] + size;
}

static bool is_legal(const struct nest *nest) {
  const struct access *accesses = (const struct access *)nest->accesses->data;
  for (unsigned i = 0; i < nest->accesses->len; i++) {
    for (unsigned j = i; j < nest->accesses->len; j++) {
      const struct access *a = &accesses[i], *b = &accesses[j];
      if (!are_independent(a, b) && !(move_together(a, b) && a->offset_words == b->offset_words &&
                                      a->size_words == b->size_words && keeps_order(nest, a)))
        return false;
    }
  }
  return true;
}

/* The cycles that depend on which loop is inside. An access that does not move there leaves it. */
static uint64_t cost_with_inside(const struct nest *nest, unsigned inside) {
  unsigned turn = 0;
  for (unsigned i = 0; i < nest->accesses->len; i++) {
    const struct access *access = &g_array_index(nest->accesses, struct access, i);
    unsigned step = step_words(nest, access, inside);
    if (step)
      turn += access->size_words + (step > (unsigned)access->size_words);
  }
  unsigned start = START_CYCLES + START_CYCLES_PER_ACCESS * nest->accesses->len;
  return (uint64_t)nest->counters[1 - inside].trips * (start + nest->counters[inside].trips * turn);
}

/* The order of a sum's terms changes, so its partial sums may overflow where they did not. */
static void exchange_in_body(const struct nest *nest) {
  const struct counter *counters = nest->counters;
  IR_FOR_INSTRUCTIONS (instruction, nest->loops[INNER]->header) {
    if (is_control(&counters[INNER], instruction))
      continue;
    if (opcode_of(instruction) == LLVMAdd) {
      LLVMSetNSW(instruction, false);
      LLVMSetNUW(instruction, false);
    }
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
      LLVMValueRef operand = LLVMGetOperand(instruction, i);
      if (operand == counters[OUTER].phi || operand == counters[INNER].phi)
        LLVMSetOperand(instruction, i, counters[operand == counters[OUTER].phi].phi);
    }
  }
}

/* Makes `counter` run through the values of `range`. */
static void set_range(const struct counter *counter, const struct counter *range) {
  LLVMTypeRef word = LLVMTypeOf(counter->phi);
  g_autoptr(ScopedBuilder) builder = builder_before(counter->branch);
  LLVMValueRef next =
      LLVMBuildAdd(builder, counter->phi, LLVMConstInt(word, range->step, true), "");
  int64_t end = LLVMConstIntGetSExtValue(range->start) + (int64_t)range->step * range->trips;
  bool exits_if = LLVMGetSuccessor(counter->branch, 0) == counter->exit;
  replace_instruction(counter->test, LLVMBuildICmp(builder, exits_if ? LLVMIntEQ : LLVMIntNE, next,
                                                   LLVMConstInt(word, (int16_t)end, true), ""));
  for (int i = 0; i < LLVMGetNumOperands(counter->phi); i++)
    LLVMSetOperand(counter->phi, i,
                   LLVMGetOperand(counter->phi, i) == counter->next ? next : range->start);
  LLVMInstructionEraseFromParent(counter->next);
}

static bool has_simple_range(const struct loop *loop, struct counter *counter) {
  return find_counter(loop, counter) && ABS(counter->step) * counter->trips <= UINT16_MAX &&
         !ir_has_unrolling(counter->branch);
}

static void interchange_around(struct arena *arena, const struct loop *inner) {
  struct nest nest = {.loops = {inner->parent, inner}};
  if (!inner->parent || inner->blocks->len != 1 ||
      !has_simple_range(inner->parent, &nest.counters[OUTER]) ||
      !has_simple_range(inner, &nest.counters[INNER]) || !is_perfect(arena, &nest))
    return;
  nest.accesses = find_accesses(
      arena, inner->parent, (LLVMValueRef[]){nest.counters[OUTER].phi, nest.counters[INNER].phi});
  if (!nest.accesses || !is_legal(&nest) ||
      cost_with_inside(&nest, OUTER) >= cost_with_inside(&nest, INNER))
    return;
  exchange_in_body(&nest);
  set_range(&nest.counters[OUTER], &nest.counters[INNER]);
  set_range(&nest.counters[INNER], &nest.counters[OUTER]);
}

void interchange_loops(LLVMModuleRef module) {
  visit_loops(module, is_for_time, interchange_around);
}
