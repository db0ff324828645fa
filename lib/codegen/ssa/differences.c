/* A comparison leaves the difference of its operands in ACC. What follows the branch can go on from
 * there, so that the first operand need not be stored and loaded again:
 *
 *     b1: BRANCH (LT hi, x), ...            b1: d = SUB x, hi;  BRANCH (LT 0, d), ...
 *     b2: BRANCH (LT x, lo), ...    ==>     b2: y = ADD d, hi;  BRANCH (LT y, lo), ...
 *
 * A long that is shifted right only to be compared, or cut to a word, is compared as it was.
 * No simplify() may follow reuse_differences(): it would undo them. */
#include "passes.h"

static struct node *raw(struct builder *b, enum op op, struct node *x, struct node *y) {
  return NODE_ADD(b, op, op_infos[op].words == LIKE_ARGUMENT ? x->words : op_infos[op].words, x, y);
}

static bool is_in_memory(const struct node *node) {
  return !node->block || node->op == OP_PHI || node->op == OP_PARAMETER ||
         (node->op == OP_LOAD && !node->is_volatile);
}

bool is_operand(struct node *node) {
  if (node->op == OP_ADD && node->words == 2 && arg(node, 1)->op == OP_CONST && node->uses == 1 &&
      shifts_by_number(arg(node, 0), OP_SHL))
    node = arg(node, 0);
  if (node->op == OP_NEG && node->words == 2)
    node = arg(node, 0);
  if (shifts_by_number(node, OP_SHL) && is_extension(arg(node, 0)))
    node = arg(node, 0);
  return is_in_memory(is_extension(node) ? arg(node, 0) : node);
}

static bool is_signed_order(const struct node *test) {
  return uninverted(test->op) == OP_LT;
}

static bool is_unsigned_order(const struct node *test) {
  return uninverted(test->op) == OP_ULT;
}

/* The block's test, if nothing else uses it. */
static struct node *own_test(const struct block *block) {
  struct node *test = block->last_node->op == OP_BRANCH ? arg(block->last_node, 0) : NULL;
  return test && has_trait(test, COMPARES) && test->block == block && test->uses == 1 ? test : NULL;
}

/* Makes `test` one of `x` against `y`, where `x` is operand number `side`. */
static void retest(struct function *fn, struct node *test, unsigned side, struct node *x,
                   struct node *y) {
  struct builder b = builder_at(fn, test);
  enum op op = test->op == OP_ULT ? OP_LT : test->op == OP_UGE ? OP_GE : test->op;
  node_replace(test, raw(&b, op, side ? y : x, side ? x : y));
}

static struct node *minus(struct builder *b, struct node *x, struct node *y) {
  if (y->op == OP_CONST && x->op == OP_ADD && arg(x, 1)->op == OP_CONST && x->block == b->block)
    return minus(b, arg(x, 0), constant_node(b->fn, 2, y->value - arg(x, 1)->value));
  if (y->op == OP_CONST)
    return y->value ? raw(b, OP_ADD, x, constant_node(b->fn, 2, -y->value)) : x;
  if (y->op == OP_ADD)
    return minus(b, minus(b, x, arg(y, 0)), arg(y, 1));
  return y->op == OP_NEG ? raw(b, OP_ADD, x, arg(y, 0)) : raw(b, OP_SUB, x, y);
}

static struct node *plus(struct builder *b, struct node *x, struct node *y) {
  if (y->op == OP_ADD)
    return plus(b, plus(b, x, arg(y, 0)), arg(y, 1));
  return y->op == OP_NEG ? raw(b, OP_SUB, x, arg(y, 0)) : raw(b, OP_ADD, x, y);
}

/* Words */

static bool computes_nothing_before(const struct node *test) {
  for (const struct node *node = test->block->first_node; node != test; node = node->next) {
    if (node->uses || node_is_pinned(node))
      return false;
  }
  return true;
}

/* The test at the very start of a block that only `block` leads to. */
static struct node *next_test(const struct block *block, unsigned index) {
  const struct block *next = successor(block, index);
  struct node *test = next->predecessors->len == 1 ? own_test(next) : NULL;
  return test && computes_nothing_before(test) ? test : NULL;
}

/* How far the bound of `next` is from `y`, if it tests `x` too; then `side` is where it has x. */
static bool continues(struct node *next, struct node *x, struct node *y, unsigned *side) {
  if (!next || (arg(next, 0) != x && arg(next, 1) != x))
    return false;
  *side = arg(next, 1) == x;
  struct node *bound = arg(next, !*side);
  return bound == y ||
         (bound->op == OP_CONST && y->op == OP_CONST &&
          ABS(signed_value(bound) - signed_value(y)) <= MAX(ABS(signed_value(bound)), MAX_SHORT));
}

static struct node *extended(struct builder *b, bool is_signed, struct node *word) {
  if (word->op == OP_CONST)
    return constant_node(b->fn, 2, is_signed ? (uint32_t)signed_value(word) : word->value);
  return NODE_ADD(b, is_signed ? OP_SEXT : OP_ZEXT, 2, word);
}

/* `difference` is x less y, extended. */
static void chain_words(struct function *fn, struct block *block, struct node *x, struct node *y,
                        struct node *difference, bool is_signed) {
  FOR_EACH (struct block, next, block->successors) {
    struct node *test = next_test(block, next_index);
    unsigned side;
    if (!continues(test, x, y, &side) ||
        (is_signed ? is_unsigned_order(test) : is_signed_order(test)))
      continue;
    struct builder b = builder_at(fn, test);
    struct node *bound = arg(test, !side), *rest = difference;
    if (bound != y)
      rest = minus(
          &b, difference,
          constant_node(fn, 2,
                        extended(&b, is_signed, bound)->value - extended(&b, is_signed, y)->value));
    retest(fn, test, side, rest, constant_node(fn, 2, 0));
    chain_words(fn, next, x, bound, rest, is_signed);
  }
}

/* x plus a number, if that is the first thing that a block after `block` computes. */
static struct node *next_step(const struct block *block, unsigned index, struct node *x) {
  const struct block *next = successor(block, index);
  struct node *node = next->predecessors->len == 1 ? next->first_node : NULL;
  while (node && !node->uses && !node_is_pinned(node))
    node = node->next;
  return node && is_offset(node) && arg(node, 0) == x && x->op == OP_LOAD ? node : NULL;
}

/* As in `if (n < LIMIT) n++`. */
static void step_from_difference(struct function *fn, struct block *block, struct node *test,
                                 unsigned side) {
  struct node *x = arg(test, side), *y = arg(test, !side);
  struct node *step = next_step(block, 0, x) ? next_step(block, 0, x) : next_step(block, 1, x);
  if (!step || y->op != OP_CONST || !y->value ||
      ABS((int16_t)(y->value + arg(step, 1)->value)) > MAX_SHORT)
    return;
  struct builder b = builder_at(fn, test);
  bool is_signed = is_signed_order(test);
  struct node *difference = minus(&b, extended(&b, is_signed, x), extended(&b, is_signed, y));
  retest(fn, test, side, difference, constant_node(fn, 2, 0));
  b = builder_at(fn, step);
  struct node *rest =
      constant_node(fn, 2, extended(&b, is_signed, y)->value + signed_value(arg(step, 1)));
  struct node *word = NODE_ADD(&b, OP_LO, 1, raw(&b, OP_ADD, difference, rest));
  node_replace(step, word);
}

/* The first operand of `test` less the second, or the other way round. */
static bool subtracts(struct node *node, struct node *test) {
  return node->op == OP_SUB && node->uses && !node->is_pointer &&
         ((arg(node, 0) == arg(test, 0) && arg(node, 1) == arg(test, 1)) ||
          (arg(node, 0) == arg(test, 1) && arg(node, 1) == arg(test, 0)));
}

/* Such a difference in the block of `test`, or among the first values of one after it. */
static struct node *own_difference(const struct block *block, struct node *test) {
  FOR_LIST (struct node, node, block->first_node) {
    if (subtracts(node, test))
      return node;
  }
  FOR_EACH (struct block, next, block->successors) {
    struct node *node = next->predecessors->len == 1 ? next->first_node : NULL;
    while (node && !node_is_pinned(node) && (!node->uses || is_operand(node)))
      node = node->next;
    if (node && subtracts(node, test))
      return node;
  }
  return NULL;
}

/* As in `if (x >= y) x -= y`. */
static bool share_difference(struct function *fn, struct block *block, struct node *test) {
  struct node *wanted = own_difference(block, test);
  if (!wanted)
    return false;
  struct node *x = arg(wanted, 0), *y = arg(wanted, 1),
              *first = wanted->block == block ? wanted : test;
  for (struct node *node = test; node; node = node->next)
    first = node == wanted ? test : first;
  struct builder b = builder_at(fn, first);
  bool is_signed = is_signed_order(test);
  struct node *difference = raw(&b, OP_SUB, extended(&b, is_signed, x), extended(&b, is_signed, y));
  retest(fn, test, arg(test, 0) != x, difference, constant_node(fn, 2, 0));
  b = builder_at(fn, wanted);
  struct node *word = NODE_ADD(&b, OP_LO, 1, difference);
  word->facts = (struct facts){wanted->facts.min, wanted->facts.max, wanted->facts.zeros, 0};
  node_replace(wanted, word);
  return true;
}

static void start_word_chain(struct function *fn, struct block *block, struct node *test) {
  unsigned side = !arg(test, 0)->block, other_side;
  struct node *x = arg(test, side), *y = arg(test, !side);
  for (unsigned i = 0; i < 2; i++) {
    struct node *next = next_test(block, i);
    if (!continues(next, x, y, &other_side) || is_number(y, 0))
      continue;
    bool is_signed = is_signed_order(test) || is_signed_order(next);
    if (is_signed && (is_unsigned_order(test) || is_unsigned_order(next)))
      continue;
    struct builder b = builder_at(fn, test);
    struct node *difference = minus(&b, extended(&b, is_signed, x), extended(&b, is_signed, y));
    retest(fn, test, side, difference, constant_node(fn, 2, 0));
    chain_words(fn, block, x, y, difference, is_signed);
    return;
  }
  if (!share_difference(fn, block, test))
    step_from_difference(fn, block, test, side);
}

/* Longs */

/* Counts the uses of `x` by `user`; with `replacement`, redirects them. */
static unsigned visit_uses(struct node *user, struct node *x, struct node *replacement) {
  unsigned count = 0;
  for (unsigned i = 0; i < user->argument_count && (user->uses || node_is_pinned(user)); i++) {
    count += arg(user, i) == x;
    if (arg(user, i) == x && replacement && user != replacement)
      set_arg(user, i, replacement);
  }
  return count;
}

static unsigned visit_phis(struct block *from, struct block *to, struct node *x,
                           struct node *replacement) {
  unsigned count = 0, index = predecessor_index(to, from);
  for (struct node *phi = to->first_node; phi->op == OP_PHI; phi = phi->next) {
    count += arg(phi, index) == x;
    if (arg(phi, index) == x && replacement)
      set_arg(phi, index, replacement);
  }
  return count;
}

enum { MAX_FOLLOWED_BLOCKS = 3, MAX_NODES_BEFORE_USE = 2 };

/* In `block`, and as far on as only it leads. */
static unsigned visit_from(struct block *block, struct node *x, struct node *replacement,
                           unsigned depth) {
  unsigned count = 0;
  FOR_LIST (struct node, node, block->first_node)
    count += node->op == OP_PHI ? 0 : visit_uses(node, x, replacement);
  FOR_EACH (struct block, next, block->successors) {
    count += visit_phis(block, next, x, replacement);
    if (depth && next->predecessors->len == 1)
      count += visit_from(next, x, replacement, depth - 1);
  }
  return count;
}

static bool is_needed_at_once(struct block *block, struct node *x) {
  unsigned count = 0;
  FOR_LIST (struct node, node, block->first_node) {
    if (visit_uses(node, x, NULL))
      return true;
    if (node->op == OP_JUMP)
      return visit_phis(block, successor(block, 0), x, NULL);
    if (node_is_pinned(node) || (node->uses && !is_operand(node) && ++count > MAX_NODES_BEFORE_USE))
      break;
  }
  return !visit_from(block, x, NULL, MAX_FOLLOWED_BLOCKS - 1);
}

static bool may_recover(struct block *block, struct node *x) {
  FOR_EACH (struct block, next, block->successors) {
    if (next->predecessors->len == 1
            ? !is_needed_at_once(next, x)
            : visit_phis(block, next, x, NULL) && next->index <= block->index)
      return false;
  }
  unsigned nearby = visit_from(block, x, NULL, MAX_FOLLOWED_BLOCKS);
  return nearby == x->uses && nearby > visit_from(block, x, NULL, 0) -
                                           visit_phis(block, successor(block, 0), x, NULL) -
                                           visit_phis(block, successor(block, 1), x, NULL);
}

static void recover_long(struct function *fn, struct block *block, struct node *test) {
  unsigned side = is_operand(arg(test, 0));
  struct node *x = arg(test, side), *y = arg(test, !side);
  bool is_exact = uninverted(test->op) == OP_EQ || (is_signed_order(test) && difference_fits(test));
  if (!is_exact || is_operand(x) || !is_operand(y) || is_number(y, 0) || x->block != block)
    return;
  bool recovers = !is_extension(x) && may_recover(block, x); /* its users may need it as one */
  if (!recovers && y->op != OP_ADD && !(x->uses == 1 && x->op == OP_ADD && y->op == OP_CONST))
    return;
  struct builder b = builder_at(fn, test);
  struct node *difference = minus(&b, x, y);
  retest(fn, test, side, difference, constant_node(fn, 2, 0));
  FOR_EACH (struct block, next, block->successors) {
    if (next->predecessors->len > 1 && visit_phis(block, next, x, NULL))
      next = edge_split(fn, block, next);
    if (next->predecessors->len > 1 || !recovers)
      continue;
    b = builder_at(fn, next->first_node);
    struct node *again = plus(&b, difference, y);
    again->facts = (struct facts){x->facts.min, x->facts.max, x->facts.zeros, again->facts.wrap};
    visit_from(next, x, again, MAX_FOLLOWED_BLOCKS - 1);
  }
}

void reuse_differences(struct function *fn) {
  if (!fn->optimizes)
    return;
  FOR_EACH (struct block, block, fn->blocks) {
    struct node *test = own_test(block);
    if (test && arg(test, 0)->words == 1)
      start_word_chain(fn, block, test);
    else if (test)
      recover_long(fn, block, test);
  }
  cfg_analyze(fn);
  nodes_sweep(fn);
}

/* Shifted longs */

static bool is_scaled(struct node *node) {
  return node->words == 2 && shifts_by_number(node, OP_SAR) && arg(node, 1)->value > 1 &&
         arg(node, 1)->value < WORD_BITS;
}

/* Which operand is a scaled long that is ordered against about a word; or -1. */
static int scaled_side(struct node *test) {
  for (int side = 0; is_signed_order(test) && side < 2; side++) {
    if (is_scaled(arg(test, side)) && is_operand(arg(test, !side)) &&
        fits_signed(arg(test, !side), WORD_BITS + 1))
      return side;
  }
  return -1;
}

/* (x >> n) < y is x < (y << n), and y < (x >> n) is (y + 1 << n) <= x. Halved, neither overflows.
 */
static void compare_unscaled(struct function *fn, struct node *test, unsigned side) {
  struct builder b = builder_at(fn, test);
  struct node *scaled = arg(test, side), *x = arg(scaled, 0), *y = arg(test, !side);
  unsigned count = arg(scaled, 1)->value;
  if (!fits_signed(x, LONG_BITS - 1) || !fits_signed(y, LONG_BITS - 2 - count)) {
    x = build_k(&b, OP_SAR, x, 1);
    count--;
  }
  bool is_negated = y->op == OP_NEG;
  struct node *bound = build_k(&b, OP_SHL, is_negated ? arg(y, 0) : y, count);
  bound = is_negated ? build1(&b, OP_NEG, bound) : bound;
  if (side)
    bound = build_k(&b, OP_ADD, bound, 1u << count);
  node_replace(test, build2(&b, side ? inverse_comparison(test->op) : test->op, x, bound));
}

void unscale_comparisons(struct function *fn) {
  g_autofree unsigned *narrow_uses = g_new0(unsigned, fn->node_count);
  g_autoptr(GPtrArray) tests = g_ptr_array_new();
  g_autoptr(GPtrArray) chosen = g_ptr_array_new();
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, fn->optimizes ? block->first_node : NULL) {
      int side = has_trait(node, COMPARES) ? scaled_side(node) : node->op == OP_LO ? 0 : -1;
      if (side >= 0)
        narrow_uses[arg(node, side)->id]++;
      if (side >= 0 && node->op != OP_LO)
        g_ptr_array_add(tests, node);
    }
  }
  FOR_EACH (struct node, test, tests) {
    const struct node *scaled = arg(test, scaled_side(test));
    if (narrow_uses[scaled->id] == scaled->uses)
      g_ptr_array_add(chosen, test);
  }
  FOR_EACH (struct node, test, chosen)
    compare_unscaled(fn, test, scaled_side(test));
  if (chosen->len)
    simplify(fn);
}
