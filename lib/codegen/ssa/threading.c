/* Jump threading, for the phis of numbers that lowered selects leave. A block that only tests such
 * a phi is passed by:
 *
 *     b3: t = PHI 1, x;  BRANCH (NE t, 0), b4, b5      ==>     b1 goes straight to b4
 *
 * So is a block that repeats the comparison which led to it, as the end of a strcmp does. */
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

/* Whether the block only loads and compares, and nothing else uses its values. */
static bool only_compares(const struct block *block) {
  struct node *branch = block->last_node, *test = branch->prev;
  if (branch->op != OP_BRANCH || arg(branch, 0) != test || !has_trait(test, COMPARES) ||
      (block->loop && block->loop->header == block))
    return false;
  unsigned uses = 0, own_uses = 0;
  FOR_LIST (struct node, node, block->first_node) {
    if (node->op != OP_PHI && node != test && node != branch &&
        (node->op != OP_LOAD || node->is_volatile))
      return false;
    uses += node == branch ? 0 : node->uses;
    for (unsigned i = 0; node->op != OP_PHI && i < node->argument_count; i++)
      own_uses += arg(node, i)->block == block;
  }
  return uses == own_uses;
}

/* What a value of the tester is on the way from a predecessor, if that has it at hand; or NULL. */
static struct node *value_on_edge(const struct block *tester, unsigned edge, struct node *value) {
  if (value->block != tester || value->op == OP_PHI)
    return value->block == tester ? arg(value, edge) : value;
  struct node *address = value_on_edge(tester, edge, arg(value, 0));
  FOR_LIST_REVERSE (struct node, node, predecessor(tester, edge)->last_node) {
    if (has_trait(node, WRITES_MEMORY))
      break;
    if (node->op == OP_LOAD && arg(node, 0) == address && node->words == value->words)
      return node;
  }
  return NULL;
}

/* Where the tester goes after a predecessor that has made the same comparison; or NULL. */
static struct block *known_target(const struct block *tester, unsigned edge) {
  const struct block *from = predecessor(tester, edge);
  struct node *test = arg(tester->last_node, 0);
  struct node *made = from->last_node->op == OP_BRANCH ? arg(from->last_node, 0) : NULL;
  if (!made || !has_trait(made, COMPARES) || uninverted(made->op) != uninverted(test->op) ||
      successor(from, 0) == successor(from, 1))
    return NULL;
  struct node *x = value_on_edge(tester, edge, arg(test, 0)),
              *y = value_on_edge(tester, edge, arg(test, 1));
  bool is_swapped = has_trait(test, COMMUTES) && x == arg(made, 1) && y == arg(made, 0);
  if (!is_swapped && (x != arg(made, 0) || y != arg(made, 1)))
    return NULL;
  return successor(tester, (successor(from, 0) == tester) != (made->op == test->op));
}

static bool thread_repeated_test(struct function *fn, struct block *tester) {
  bool changed = false;
  for (unsigned i = only_compares(tester) ? tester->predecessors->len : 0;
       i-- > 0 && tester->predecessors->len > 1;) {
    struct block *target = known_target(tester, i);
    if (target && target->index > tester->index) {
      pass_by(fn, tester, i, target);
      changed = true;
    }
  }
  return changed;
}

void thread_jumps(struct function *fn) {
  bool changed = false;
  for (unsigned i = 0, count = fn->blocks->len; fn->optimizes && i < count; i++)
    changed |=
        thread_block(fn, fn->blocks->pdata[i]) || thread_repeated_test(fn, fn->blocks->pdata[i]);
  if (changed) {
    cfg_analyze(fn);
    simplify(fn);
  }
}
