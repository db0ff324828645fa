/* Jump threading, for the phis of numbers that lowered selects leave. A block that only tests such
 * a phi is passed by:
 *
 *     b3: t = PHI 1, x;  BRANCH (NE t, 0), b4, b5      ==>     b1 goes straight to b4
 */
#include "passes.h"

/* The phi, if the block does nothing but test it against a number. */
static struct node *tested_phi(const struct block *block) {
  struct node *test = block->first_node, *branch = block->last_node;
  while (test->op == OP_PHI)
    test = test->next;
  if (branch->op != OP_BRANCH || (block->loop && block->loop->header == block))
    return NULL;
  struct node *phi = test == branch ? arg(branch, 0) : NULL;
  if (test->next == branch && arg(branch, 0) == test && test->uses == 1 &&
      (test->op == OP_EQ || test->op == OP_NE) && arg(test, 1)->op == OP_CONST)
    phi = arg(test, 0);
  return phi && phi->op == OP_PHI && phi->block == block ? phi : NULL;
}

static bool holds_for(const struct block *block, const struct node *number) {
  struct node *test = arg(block->last_node, 0);
  return test->op == OP_PHI ? number->value != 0
                            : (number->value == arg(test, 1)->value) == (test->op == OP_EQ);
}

/* No use of the tester's phis may be reached without passing it, but in the phis of `target`. For
 * time, a loop keeps its one latch. */
static bool may_pass_by(const struct function *fn, const struct node *phi,
                        const struct block *target) {
  if (target->index <= phi->block->index)
    return fn->prefers_size && dominates(target, phi->block);
  return phi->uses == 1 && phi == phi->block->first_node && phi->next->op != OP_PHI;
}

static void pass_by(struct function *fn, struct block *tester, unsigned edge,
                    struct block *target) {
  g_autoptr(GPtrArray) values = g_ptr_array_new();
  for (struct node *phi = target->first_node; phi->op == OP_PHI; phi = phi->next) {
    struct node *value = arg(phi, predecessor_index(target, tester));
    g_ptr_array_add(values, value->block == tester ? arg(value, edge) : value);
  }
  edge_redirect(edge_split(fn, predecessor(tester, edge), tester), tester, target);
  struct node *phi = target->first_node;
  for (unsigned i = 0; i < values->len; i++, phi = phi->next)
    phi_append_arg(fn, phi, values->pdata[i]);
}

static bool thread_block(struct function *fn, struct block *tester) {
  struct node *phi = tested_phi(tester);
  bool changed = false;
  for (unsigned i = phi ? phi->argument_count : 0; i-- > 0 && phi->argument_count > 1;) {
    struct block *target =
        arg(phi, i)->op == OP_CONST ? successor(tester, !holds_for(tester, arg(phi, i))) : NULL;
    if (target && may_pass_by(fn, phi, target)) {
      pass_by(fn, tester, i, target);
      changed = true;
    }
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
