/* Conditions as the chip tests them: one comparison for each branch, and where possible the sign of
 * a difference that cannot overflow. No simplify() may follow: it would undo the differences. */
#include "passes.h"

static const double OTHER_SIGN_SHARE = 0.1, RARE_SHARE = 0.35, WITHIN_LIMIT_SHARE = 0.8;

static struct node *raw(struct builder *b, enum op op, struct node *x, struct node *y) {
  return NODE_ADD(b, op, op_infos[op].words == LIKE_ARGUMENT ? x->words : op_infos[op].words, x, y);
}

/* The first of two tests is taken to decide half of the cases that go its way. */
static void divide_way(struct block *first, struct block *second, struct block *decided) {
  struct way *early = way_to(first, decided), *late = way_to(second, decided);
  double all = way_at(second, 0)->weight + way_at(second, 1)->weight;
  late->weight /= 2;
  *early = *late;
  way_to(first, second)->weight = all - early->weight;
}

/* Replaces the branch of `block` by two: if `first` is `decides`, it goes where the branch would
 * have gone for `outcome`; else `second` is tested in a block of its own, which is returned. */
static struct block *branch_twice(struct function *fn, struct block *block, struct node *first,
                                  bool decides, bool outcome, struct node *second) {
  struct node *branch = block->last_node;
  struct block *decided = successor(block, !outcome);
  struct block *next = block_split_before(fn, branch);
  struct builder b = {fn, block, NULL, branch->line};
  next->dominator = block;
  end_with_branch(&b, first, decides ? decided : next, decides ? next : decided);
  divide_way(block, next, decided);
  for (struct node *phi = decided->first_node; phi->op == OP_PHI; phi = phi->next)
    phi_append_arg(fn, phi, arg(phi, predecessor_index(decided, next)));
  set_arg(branch, 0, second);
  sink_value(fn, second, block, next);
  return next;
}

static bool is_truth_logic(struct node *node) {
  return (node->op == OP_AND || node->op == OP_OR) && node->uses == 1 &&
         fits_unsigned(arg(node, 0), 1) && fits_unsigned(arg(node, 1), 1) && arg(node, 1)->block;
}

static void invert_branch(struct block *block, struct node *condition) {
  swap_successors(block);
  set_arg(block->last_node, 0, condition);
}

static bool is_order(const struct node *node) {
  return has_trait(node, COMPARES) && node->op != OP_EQ && node->op != OP_NE;
}

static bool has_known_sign(const struct node *node) {
  return node->facts.min >= 0 || (node->facts.max < 0 && node->facts.min > INT32_MIN);
}

/* Compares a long with one of known sign by its own sign first; what is left cannot overflow. */
static bool split_by_sign(struct function *fn, struct block *block, struct node *test) {
  bool known_first = has_known_sign(arg(test, 0)),
       is_signed = test->op == OP_LT || test->op == OP_GE;
  struct node *y = arg(test, !known_first), *x = arg(test, known_first);
  if (x->words != 2 || !has_known_sign(y) || is_number(y, 0) || has_known_sign(x) ||
      (is_signed ? difference_fits(test) : y->op != OP_CONST || is_one_operand(y->value)))
    return false;
  struct builder b = builder_at_end(fn, block);
  struct node *zero = constant_node(fn, 2, 0), *difference = build2(&b, OP_SUB, x, y);
  bool asks_less = test->op == OP_LT || test->op == OP_ULT;
  struct node *rest = raw(&b, asks_less ? OP_LT : OP_GE, known_first ? zero : difference,
                          known_first ? difference : zero);
  bool x_is_less = is_nonnegative(y) == is_signed; /* when its sign is not that of y */
  if (is_nonnegative(y) && is_known_nonnegative(block, x)) {
    set_arg(block->last_node, 0, rest);
    return true;
  }
  branch_twice(fn, block, raw(&b, OP_LT, x, zero), is_nonnegative(y),
               (x_is_less != known_first) == asks_less, rest);
  block->likelihood = is_nonnegative(y) ? OTHER_SIGN_SHARE : 0;
  return true;
}

static bool split_branch(struct function *fn, struct block *block) {
  struct node *test = arg(block->last_node, 0);
  bool tests_zero = (test->op == OP_EQ || test->op == OP_NE) && is_number(arg(test, 1), 0);
  bool flips = test->op == OP_XOR && is_number(arg(test, 1), 1) && fits_unsigned(test, 1);
  if (flips || (tests_zero && test->uses == 1 && is_truth_logic(arg(test, 0)))) {
    if (test->op == OP_NE)
      set_arg(block->last_node, 0, arg(test, 0));
    else
      invert_branch(block, arg(test, 0));
  } else if (is_truth_logic(test)) {
    branch_twice(fn, block, arg(test, 0), test->op == OP_OR, test->op == OP_OR, arg(test, 1));
  } else if (!has_trait(test, COMPARES)) {
    struct builder b = builder_at_end(fn, block);
    set_arg(block->last_node, 0, raw(&b, OP_NE, test, constant_node(fn, test->words, 0)));
    return false;
  } else {
    return is_order(test) && split_by_sign(fn, block, test);
  }
  return true;
}

/* Whether the sum can come from the test, or else is not needed at all. A recurrence is left as it
 * is, for an address register to step; and so is the counter of a delay loop. */
static bool may_widen(struct node *sum, const struct node *test) {
  return is_offset(sum) &&
         (sum->uses == 1 || (sum->block == test->block && !sum->is_pointer &&
                             arg(sum, 0)->op != OP_PHI && !is_in_delay_loop(sum->block)));
}

/* The word x + k as a long that does not wrap. Other users of the word get its low half. */
static struct node *widen_sum(struct builder *b, struct node *sum, enum op extension, int32_t k) {
  struct builder at = sum->uses > 1 ? builder_at(b->fn, sum) : *b;
  struct node *wide =
      raw(&at, OP_ADD, build1(&at, extension, arg(sum, 0)), constant_node(b->fn, 2, k));
  if (sum->uses > 1) {
    struct node *word = NODE_ADD(&at, OP_LO, 1, wide);
    word->facts = (struct facts){sum->facts.min, sum->facts.max, sum->facts.zeros, 0};
    node_replace(sum, word);
  }
  return wide;
}

static bool is_exact(const struct node *sum) {
  return sum->uses > 1 && sum->facts.wrap & NO_UNSIGNED_WRAP;
}

/* x + k < n, unsigned, needs no wrapping to a word if x is extended the right way. */
static struct node *widen_range_check(struct builder *b, struct node *test) {
  bool constant_first = arg(test, 0)->op == OP_CONST;
  struct node *sum = arg(test, constant_first), *limit = arg(test, !constant_first);
  if (!may_widen(sum, test) || is_exact(sum) || limit->op != OP_CONST)
    return NULL;
  int32_t first = (uint16_t)-arg(sum, 1)->value;
  bool is_signed = first + limit->value > UINT16_MAX;
  if (is_signed && (int16_t)first + (int32_t)limit->value > INT16_MAX)
    return NULL;
  sum = widen_sum(b, sum, is_signed ? OP_SEXT : OP_ZEXT, is_signed ? -(int16_t)first : -first);
  return raw(b, constant_first ? inverse_comparison(test->op) : test->op, sum,
             constant_node(b->fn, 2, limit->value + constant_first));
}

/* Nor does x + k == n, as in `if (--n == 0)`. */
static struct node *widen_equality(struct builder *b, struct node *test) {
  struct node *sum = arg(test, 0), *n = arg(test, 1);
  if (!may_widen(sum, test) || sum->uses == 1 || sum->facts.wrap || n->op != OP_CONST)
    return NULL;
  int32_t k = signed_value(arg(sum, 1)), wanted = (uint16_t)(n->value - k) + k;
  if (wanted > INT16_MAX)
    return NULL;
  return raw(b, test->op, widen_sum(b, sum, OP_ZEXT, k), constant_node(b->fn, 2, wanted));
}

static bool is_long_sum(const struct node *node) {
  return (node->op == OP_ADD || node->op == OP_SUB) && node->uses == 1;
}

static struct node *as_difference(struct builder *b, struct node *test) {
  struct node *x = arg(test, 0), *y = arg(test, 1), *zero = constant_node(b->fn, 2, 0);
  enum op op = test->op;
  if (x->words == 1)
    return uninverted(op) == OP_ULT  ? widen_range_check(b, test)
           : uninverted(op) == OP_EQ ? widen_equality(b, test)
                                     : NULL;
  if (x == zero || y == zero)
    return NULL;
  if ((op == OP_ULT || op == OP_UGE) && is_nonnegative(x) && is_nonnegative(y))
    op = op == OP_ULT ? OP_LT : OP_GE;
  if (op == OP_ULT || op == OP_UGE || (is_order(test) && !difference_fits(test)))
    return NULL;
  if (!is_long_sum(x) || !is_long_sum(y)) /* else the terms of both go into one sum */
    return op == test->op ? NULL : raw(b, op, x, y);
  return raw(b, op, build2(b, OP_SUB, x, y), zero);
}

/* As by Ball and Larus, "Branch Prediction for Free": values are seldom equal, and seldom negative.
 * Of a flag or a bit, nothing is known. */
static double guess_likelihood(struct node *test) {
  struct node *x = arg(test, 0), *y = arg(test, 1);
  bool is_flag = is_number(y, 0) && (x->op == OP_AND || x->op == OP_LOAD || fits_unsigned(x, 1));
  bool is_rare =
      uninverted(test->op) == OP_EQ ? !is_flag : uninverted(test->op) == OP_LT && is_number(y, 0);
  return !is_rare ? 0 : is_inverted(test->op) ? 1 - RARE_SHARE : RARE_SHARE;
}

/* The successor for which `x` is on the low side of what the block compares it with, or -1. */
static int low_way(const struct block *block, const struct node *x) {
  struct node *test = block->last_node->op == OP_BRANCH ? arg(block->last_node, 0) : NULL;
  if (!test || !is_order(test) || (arg(test, 0) != x && arg(test, 1) != x))
    return -1;
  return (arg(test, 1) == x) != is_inverted(test->op);
}

/* A value that is tested against one limit and then the other is seldom beyond either. */
static void guess_limits(struct block *block, const struct node *x) {
  int low = low_way(block, x);
  for (int way = 0; way < 2 && low >= 0 && x->block; way++) {
    struct block *next = successor(block, way);
    int next_low = low_way(next, x);
    if (next_low < 0 || next->predecessors->len > 1 || next->likelihood ||
        low_way(successor(block, !way), x) >= 0)
      continue;
    struct node *test = arg(block->last_node, 0), *next_test = arg(next->last_node, 0);
    if (arg(test, arg(test, 0) == x) == arg(next_test, arg(next_test, 0) == x))
      continue;
    int next_way = way == low ? !next_low : next_low;
    if (low_way(successor(next, 0), x) >= 0 || low_way(successor(next, 1), x) >= 0)
      continue;
    block->likelihood = way ? 1 - WITHIN_LIMIT_SHARE : WITHIN_LIMIT_SHARE;
    next->likelihood = next_way ? 1 - WITHIN_LIMIT_SHARE : WITHIN_LIMIT_SHARE;
  }
}

/* LLVM makes `x < 2` of `(x >> 1) == 0`, which keeps x alive beside the shifted value. `shifts` has
 * the latest logical right shift of each value. */
static void test_shifted(struct function *fn, GHashTable *shifts, struct node *test) {
  bool limit_first = arg(test, 0)->op == OP_CONST;
  struct node *limit = arg(test, !limit_first);
  struct node *shift = g_hash_table_lookup(shifts, arg(test, limit_first));
  if (!shift || shift->words > 1 || !dominates(shift->block, test->block) ||
      !is_number(limit, (1u << arg(shift, 1)->value) - limit_first))
    return;
  struct builder b = builder_at(fn, test);
  enum op op = (test->op == OP_ULT) != limit_first ? OP_EQ : OP_NE;
  node_replace(test, raw(&b, op, shift, constant_node(fn, 1, 0)));
}

static void test_shifted_values(struct function *fn) {
  g_autoptr(GHashTable) shifts = g_hash_table_new(NULL, NULL);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if (shifts_by_number(node, OP_SHR) && node->uses && arg(node, 0)->uses == 2)
        g_hash_table_insert(shifts, arg(node, 0), node);
      else if (node->op == OP_ULT || node->op == OP_UGE)
        test_shifted(fn, shifts, node);
    }
  }
}

void lower_conditions(struct function *fn) {
  test_shifted_values(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    while (block->last_node->op == OP_BRANCH && split_branch(fn, block))
      continue;
  }
  FOR_EACH (struct block, block, fn->blocks) {
    for (unsigned i = 0; i < 2 && block->last_node->op == OP_BRANCH && !block->likelihood; i++)
      guess_limits(block, arg(arg(block->last_node, 0), i));
    if (block->last_node->op == OP_BRANCH && !block->likelihood && !enters_any_loop(block))
      block->likelihood = guess_likelihood(arg(block->last_node, 0));
  }
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      struct builder b = builder_at(fn, node);
      struct node *replacement =
          has_trait(node, COMPARES) && node->uses ? as_difference(&b, node) : NULL;
      if (replacement)
        node_replace(node, replacement);
    }
  }
  cfg_analyze(fn);
  nodes_sweep(fn);
}
