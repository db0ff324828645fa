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

struct sinking {
  struct function *fn;
  struct block *from, *to;
  GHashTable *uses; /* by node: how many of them are in `to` by now */
};

/* A node follows the last of its users, and goes before them all. */
static void sink(struct sinking *s, struct node *node) {
  unsigned uses = GPOINTER_TO_UINT(g_hash_table_lookup(s->uses, node)) + 1;
  g_hash_table_insert(s->uses, node, GUINT_TO_POINTER(uses));
  if (node->block != s->from || node->uses > uses || node->op == OP_PARAMETER)
    return;
  if (!node_is_pure(node) && !(node->op == OP_LOAD && load_may_sink(node)))
    return;
  struct builder start = builder_at(s->fn, s->to->first_node);
  node_move(node, &start);
  for (unsigned i = node->argument_count; i-- > 0;)
    sink(s, arg(node, i));
}

void sink_value(struct function *fn, struct node *node, struct block *from, struct block *to) {
  g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);
  sink(&(struct sinking){fn, from, to, uses}, node);
}

/* What the phis of `join` take from one of its arms. */
static void sink_into_arm(struct function *fn, struct block *join, unsigned index) {
  g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);
  struct block *arm = predecessor(join, index);
  struct sinking s = {fn, predecessor(arm, 0), arm, uses};
  FOR_LIST_REVERSE (struct node, phi, builder_at(fn, join->first_node).before->prev)
    sink(&s, arg(phi, index));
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
  for (unsigned i = 0; i < G_N_ELEMENTS(arms); i++)
    sink_into_arm(fn, join, i);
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
