/* Moves that are left on an edge cost a jump. Where the other edge does not mind, they are done
 * before the branch instead: ahead of the test, or behind it if they leave ACC alone. */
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

static bool keeps_accumulator(const struct insn *move) {
  return move->op == PSEUDO_MOVE && move->words == 1 &&
         (!move->constant.value ||
          (is_temporary(&move->destination) && move->destination.variable->reg != NO_REGISTER));
}

static bool is_worth_hoisting(const struct function *fn, const struct block *edge,
                              const struct block *other) {
  unsigned words = 0;
  bool is_gentle = true;
  FOR_LIST (struct insn, move, edge->first) {
    words += move->words;
    is_gentle &= keeps_accumulator(move);
  }
  if (!words || words > MAX_MOVES)
    return false;
  if (successor(edge, 0)->index < edge->index)
    return true;
  /* Of two arms, each had better leave the result in ACC, unless size is all. */
  if (other->successors->len == 1 && successor(other, 0) == successor(edge, 0))
    return other->first && fn->prefers_size && is_gentle && words == 1;
  return other->first && is_gentle &&
         code_cost(fn, other, 0, 2 * words) <
             code_cost(fn, edge, op_words(ISA_B), op_cycles(ISA_B));
}

static void hoist(struct function *fn, const struct liveness *live, struct block *block) {
  struct insn *test = start_of_test(block);
  for (unsigned i = 0; i < 2 && test; i++) {
    struct block *edge = successor(block, i), *other = successor(block, 1 - i);
    if (edge->successors->len != 1 || successor(edge, 0)->predecessors->len < 2 ||
        !is_worth_hoisting(fn, edge, other))
      continue;
    bool fits_before = true, fits_behind = block->last->op == ISA_BCND;
    FOR_LIST (struct insn, move, edge->first) {
      fits_before = fits_before && may_precede(live, move, test, other);
      fits_behind =
          fits_behind && keeps_accumulator(move) && may_precede(live, move, block->last, other);
    }
    if (!fits_before && !fits_behind)
      continue;
    struct cursor before = cursor_before(fn, fits_before ? test : block->last);
    FOR_LIST (struct insn, move, edge->first)
      insn_move(move, &before);
    return;
  }
}

void hoist_edge_moves(struct function *fn) {
  if (!fn->optimizes)
    return;
  g_autoptr(liveness) live = liveness_new(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    if (block->successors->len == 2 && block->last->op != ISA_BACC)
      hoist(fn, live, block);
  }
}
