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

static void adopt_ways(struct function *fn, struct block *block, const struct way *ways) {
  for (unsigned i = 0; i < 2; i++) {
    way_at(block, i)->weight += ways[i].weight;
    way_count(fn->arena, way_at(block, i), ways[i].tallies, 1);
  }
}

static void lower_group(struct function *fn, struct node *first, struct node *last) {
  struct builder test = {fn, first->block, NULL, first->line};
  struct block *join = block_split_before(fn, last->next);
  struct block *arms[] = {cfg_add_block(fn), cfg_add_block(fn)};
  end_with_jump(fn, arms[0], join);
  end_with_jump(fn, arms[1], join);
  struct node *branch = NODE_ADD(&test, OP_BRANCH, 0, arg(first, 0));
  test.block->likelihood = first->value == SELECT_USUALLY_TRUE ? USUALLY
                           : first->value                      ? 1 - USUALLY
                                                               : 0;
  edge_add(test.block, arms[0]);
  edge_add(test.block, arms[1]);
  const struct way *ways = NULL;
  for (struct node *select = first, *next; select != branch; select = next) {
    next = select->next;
    if (select->ways && select->ways != ways)
      adopt_ways(fn, test.block, ways = select->ways);
    struct node *phi = phi_new(fn, join, select->words);
    phi->facts = select->facts;
    set_arg(phi, 0, arg(select, 1));
    set_arg(phi, 1, arg(select, 2));
    node_replace(select, phi);
  }
  for (unsigned i = 0; i < G_N_ELEMENTS(arms); i++)
    sink_into_arm(fn, join, i);
}

static bool is_order_of(struct node *test, struct node *x, struct node *y) {
  return has_trait(test, COMPARES) && uninverted(test->op) != OP_EQ &&
         ((arg(test, 0) == x && arg(test, 1) == y) || (arg(test, 0) == y && arg(test, 1) == x));
}

/* Whether `test` holding makes `select` choose the lesser of its operands for its first arm. */
static bool picks_lesser(struct node *test, struct node *first_arm) {
  return (arg(test, 0) == first_arm) != is_inverted(test->op);
}

/* Another select's test of the same two values. */
static struct node *partner_test(struct node *select) {
  struct node *own = arg(select, 0);
  for (unsigned forwards = 0; forwards < 2; forwards++) {
    struct node *node = select;
    for (unsigned i = 0; i < MAX_SCAN && (node = forwards ? node->next : node->prev); i++) {
      struct node *test = node->op == OP_SELECT ? arg(node, 0) : NULL;
      if (test && is_order_of(test, arg(select, 1), arg(select, 2)) &&
          uninverted(test->op) == uninverted(own->op) &&
          (!forwards || !is_order_of(test, arg(node, 1), arg(node, 2))))
        return test;
    }
  }
  return NULL;
}

static struct node *widened(struct builder *b, struct node *test, struct node *x) {
  return x->words == 2 ? x : build1(b, uninverted(test->op) == OP_LT ? OP_SEXT : OP_ZEXT, x);
}

/* The lesser of x and y is y plus the lesser of x - y and 0, which needs no copy of x. */
static struct node *by_difference(struct builder *b, struct node *select, struct node *x,
                                  struct node *y) {
  struct node *test = arg(select, 0), *wide = widened(b, test, y),
              *zero = constant_node(b->fn, 2, 0);
  struct node *difference = build2(b, OP_SUB, widened(b, test, x), wide);
  struct node *keeps = picks_lesser(test, arg(select, 1)) ? build2(b, OP_LT, difference, zero)
                                                          : build2(b, OP_GE, difference, zero);
  struct node *rest = build_usually(b, keeps, difference, zero);
  struct node *sum = NODE_ADD(b, OP_ADD, 2, rest, wide);
  return x->words == 2 ? sum : NODE_ADD(b, OP_LO, 1, sum);
}

/* A minimum or maximum may take any test of its two values. One against a limit seldom gives it. */
static void shape_extreme(struct function *fn, struct node *select) {
  struct node *test = arg(select, 0), *x = arg(select, 1), *y = arg(select, 2);
  if (!is_order_of(test, x, y))
    return;
  struct builder b = builder_at(fn, select);
  struct node *partner = partner_test(select);
  if (partner) {
    bool is_alike = picks_lesser(partner, x) == picks_lesser(test, x);
    set_arg(select, 0, build2(&b, partner->op, arg(partner, 0), arg(partner, 1)));
    select->ways = is_alike ? select->ways : NULL;
    set_arg(select, 1, is_alike ? x : y);
    set_arg(select, 2, is_alike ? y : x);
    select->value ^= select->value && !is_alike ? SELECT_USUALLY_TRUE ^ SELECT_USUALLY_FALSE : 0;
    return;
  }
  if (select->value || (is_operand(x) == is_operand(y) && x->block && y->block))
    return;
  bool has_limit_first = !x->block || (y->block && is_operand(x));
  struct node *value = has_limit_first ? y : x, *limit = has_limit_first ? x : y;
  select->value = is_number(limit, 0) ? 0
                  : has_limit_first   ? SELECT_USUALLY_FALSE
                                      : SELECT_USUALLY_TRUE;
  bool fits = x->words == 1 || (uninverted(test->op) == OP_LT && difference_fits(test));
  if (fits && value->uses == 2 && test->uses == 1 && !is_number(limit, 0) &&
      (x->words == 2 || fn->prefers_size))
    node_replace(select, by_difference(&b, select, value, limit));
}

/* LLVM makes `p + (a || b)` of `if (a || b) p++`. Two branches take less than two truth values. */
static void restore_step(struct function *fn, struct node *sum) {
  for (unsigned i = 0; i < 2; i++) {
    struct node *truth = arg(sum, i), *x = arg(sum, 1 - i);
    if ((truth->op != OP_OR && truth->op != OP_AND) || truth->uses > 1 ||
        !has_trait(arg(truth, 0), COMPARES) || !has_trait(arg(truth, 1), COMPARES))
      continue;
    struct builder b = builder_at(fn, sum);
    node_replace(sum, build_select(&b, truth, build_k(&b, OP_ADD, x, 1), x));
    return;
  }
}

static void shape_choices(struct function *fn) {
  unsigned count = fn->node_count;
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if (node->op == OP_SELECT && node->uses)
        shape_extreme(fn, node);
      else if (node->op == OP_ADD && node->uses)
        restore_step(fn, node);
    }
  }
  if (fn->node_count != count)
    simplify(fn);
}

void lower_selects(struct function *fn) {
  unsigned count = fn->block_count;
  if (fn->optimizes)
    shape_choices(fn);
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
