/* Moves that are left on an edge cost a jump. Where the other edge does not mind, they are done
 * before the test instead. */
#include "liveness.h"

enum { MAX_MOVES = 3 };

static struct insn *start_of_test(const struct block *block) {
  struct insn *insn = block->last;
  while (insn && !insn->starts_test)
    insn = insn->prev;
  return insn;
}

static bool touches(const struct operand *operand, const struct variable *variable) {
  return operand->variable &&
         (operand->variable == variable ||
          (variable->reg != NO_REGISTER && operand->variable->reg == variable->reg));
}

/* A register may be in other hands on the other edge, so only a step, whose old value is dead there
 * while the register is still its own, can move. */
static bool may_precede(const struct liveness *live, const struct insn *move,
                        const struct insn *test, const struct block *other) {
  if (move->op != PSEUDO_MOVE || !is_temporary(&move->destination) ||
      !(move->operand.kind == OPERAND_CONSTANT || is_temporary(&move->operand)))
    return false;
  const struct variable *to = move->destination.variable;
  if ((to->reg != NO_REGISTER && move->operand.variable != to) ||
      is_live_at(live, &move->destination, move->words, live->blocks[other->index].start))
    return false;
  for (; test; test = test->next) {
    if (touches(&test->operand, to) || touches(&test->destination, to) ||
        (move->operand.variable && (test->operand.variable == move->operand.variable
                                        ? insn_writes(test) & ISA_RES_MEM
                                        : test->destination.variable == move->operand.variable)))
      return false;
  }
  return true;
}

static bool is_worth_hoisting(const struct function *fn, const struct block *edge,
                              const struct block *other) {
  unsigned words = 0;
  bool keeps_accumulator = true;
  FOR_LIST (struct insn, move, edge->first) {
    words += move->words;
    keeps_accumulator &= move->operand.kind == OPERAND_CONSTANT;
  }
  bool is_back_edge = successor(edge, 0)->index < edge->index;
  /* A result that goes on in ACC is better loaded in each arm. */
  bool is_arm =
      other->first && other->successors->len == 1 && successor(other, 0) == successor(edge, 0);
  return words && words <= MAX_MOVES &&
         (is_back_edge || (other->first && !is_arm && (keeps_accumulator || fn->prefers_size)) ||
          (is_arm && keeps_accumulator && fn->prefers_size && words == 1));
}

static void hoist(struct function *fn, const struct liveness *live, struct block *block) {
  struct insn *test = start_of_test(block);
  for (unsigned i = 0; i < 2 && test; i++) {
    struct block *edge = successor(block, i), *other = successor(block, 1 - i);
    bool may = edge->successors->len == 1 && successor(edge, 0)->predecessors->len > 1 &&
               is_worth_hoisting(fn, edge, other);
    FOR_LIST (struct insn, move, edge->first)
      may = may && may_precede(live, move, test, other);
    if (!may)
      continue;
    struct cursor before = cursor_before(fn, test);
    FOR_LIST (struct insn, move, edge->first)
      insn_move(move, &before);
    return;
  }
}

void hoist_edge_moves(struct function *fn) {
  if (!fn->optimizes || fn->calls_setjmp)
    return;
  g_autoptr(liveness) live = liveness_new(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    if (block->successors->len == 2 && block->last->op != ISA_BACC)
      hoist(fn, live, block);
  }
}
