/* The chip has no conditional move. A select becomes a branch, shared by all that test the same
 * condition side by side, and what only one arm needs is computed in that arm. */
#include "passes.h"

enum { MAX_SCAN = 32 };
static const double USUALLY = 0.9;

static bool load_may_sink(struct node *load) {
  unsigned scanned = 0;
  for (struct node *node = load->next; node; node = node->next) {
    if (++scanned > MAX_SCAN || may_clobber(node, arg(load, 0), load->words))
      return false;
  }
  return !load->is_volatile;
}

void sink_value(struct function *fn, struct node *node, struct block *from, struct builder *to) {
  if (node->block != from || node->uses > 1 || node->op == OP_PARAMETER)
    return;
  if (!node_is_pure(node) && !(node->op == OP_LOAD && load_may_sink(node)))
    return;
  node_move(node, to);
  struct builder before = builder_at(fn, node);
  for (unsigned i = 0; i < node->argument_count; i++)
    sink_value(fn, arg(node, i), from, &before);
}

/* Whether the arguments of `select` are all computed before `first`. */
static bool is_ready_at(struct node *select, struct node *first) {
  for (struct node *node = first; node != select; node = node->next) {
    if (node == arg(select, 1) || node == arg(select, 2))
      return false;
  }
  return true;
}

/* Whether no select after `first`, up to `last`, chooses it. */
static bool is_independent(struct node *first, struct node *last) {
  for (struct node *select = last; select != first; select = select->prev) {
    if (arg(select, 1) == first || arg(select, 2) == first)
      return false;
  }
  return true;
}

/* Moves the next selects on the same condition to right behind `first`. */
static void gather(struct function *fn, struct node *first) {
  struct node *last = first;
  unsigned scanned = 0;
  FOR_LIST (struct node, node, first->next) {
    if (++scanned > MAX_SCAN)
      break;
    if (node->op == OP_SELECT && arg(node, 0) == arg(first, 0) && is_ready_at(node, first)) {
      struct builder behind = builder_at(fn, last->next);
      node_move(last = node, &behind);
    }
  }
}

static void lower_group(struct function *fn, struct node *first, struct node *last) {
  struct builder test = {fn, first->block, NULL, first->line};
  struct block *join = block_split_before(fn, last->next);
  struct block *arms[] = {cfg_add_block(fn), cfg_add_block(fn)};
  end_with_jump(fn, arms[0], join);
  end_with_jump(fn, arms[1], join);
  struct node *branch = NODE_ADD(&test, OP_BRANCH, 0, arg(first, 0));
  test.block->likelihood = first->value == SELECT_USUALLY_TRUE ? USUALLY : 0;
  edge_add(test.block, arms[0]);
  edge_add(test.block, arms[1]);
  for (struct node *select = first, *next; select != branch; select = next) {
    next = select->next;
    struct node *phi = phi_new(fn, join, select->words);
    phi->facts = select->facts;
    set_arg(phi, 0, arg(select, 1));
    set_arg(phi, 1, arg(select, 2));
    node_replace(select, phi);
  }
  for (struct node *phi = join->first_node; phi->op == OP_PHI; phi = phi->next) {
    for (unsigned i = 0; i < 2; i++) {
      struct builder end = builder_at_end(fn, arms[i]);
      sink_value(fn, arg(phi, i), test.block, &end);
    }
  }
}

void lower_selects(struct function *fn) {
  unsigned count = fn->block_count;
  /* Backwards, so that a select that feeds another sinks into an arm before it is lowered. */
  FOR_EACH (struct block, block, fn->blocks) {
    for (struct node *node = block->first_node; node; node = node->next) {
      if (node->op == OP_SELECT)
        gather(fn, node);
    }
    for (struct node *last = block->last_node; last;) {
      struct node *first = last;
      while (last->op == OP_SELECT && first->prev && first->prev->op == OP_SELECT &&
             arg(first->prev, 0) == arg(last, 0) && is_independent(first->prev, last))
        first = first->prev;
      if (last->op == OP_SELECT)
        lower_group(fn, first, last);
      last = last->block == block ? last->prev : block->last_node->prev;
    }
  }
  if (fn->block_count != count)
    simplify(fn);
}
