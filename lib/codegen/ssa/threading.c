/* Jump threading, for the phis of numbers that lowered selects leave. A block that only tests such
 * a phi is passed by:
 *
 *     b3: t = PHI 1, x;  BRANCH (NE t, 0), b4, b5      ==>     b1 goes straight to b4
 */
#include "passes.h"

/* The phi, if the block does nothing but test it against a number. */
static struct node *tested_phi(const struct block *block) {
  struct node *phi = block->first_node, *test = phi->next, *branch = block->last_node;
  if (phi->op != OP_PHI || branch->op != OP_BRANCH || phi->uses != 1 ||
      (block->loop && block->loop->header == block))
    return NULL;
  if (test == branch)
    return arg(branch, 0) == phi ? phi : NULL;
  return test->next == branch && arg(branch, 0) == test && test->uses == 1 &&
                 (test->op == OP_EQ || test->op == OP_NE) && arg(test, 0) == phi &&
                 arg(test, 1)->op == OP_CONST
             ? phi
             : NULL;
}

static bool holds_for(const struct block *block, const struct node *number) {
  struct node *test = arg(block->last_node, 0);
  return test->op == OP_PHI ? number->value != 0
                            : (number->value == arg(test, 1)->value) == (test->op == OP_EQ);
}

static bool thread_block(struct function *fn, struct block *tester) {
  struct node *phi = tested_phi(tester);
  bool changed = false;
  for (unsigned i = phi ? phi->argument_count : 0; i-- > 0 && phi->argument_count > 1;) {
    if (arg(phi, i)->op != OP_CONST)
      continue;
    struct block *target = successor(tester, !holds_for(tester, arg(phi, i)));
    unsigned index = predecessor_index(target, tester);
    if (target->index <= tester->index) /* a loop keeps its one latch */
      continue;
    edge_redirect(edge_split(fn, predecessor(tester, i), tester), tester, target);
    for (struct node *other = target->first_node; other->op == OP_PHI; other = other->next)
      phi_append_arg(fn, other, arg(other, index));
    changed = true;
  }
  return changed;
}

void thread_jumps(struct function *fn) {
  bool changed = false;
  for (unsigned i = 0, count = fn->blocks->len; fn->optimizes && i < count; i++)
    changed |= thread_block(fn, fn->blocks->pdata[i]);
  if (changed) {
    cfg_analyze(fn);
    simplify(fn);
  }
}
