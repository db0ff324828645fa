/* What the tests on the way to a block have shown. Facts belong to a value and hold wherever it is
 * used; these hold only below their branches. */
#include "node.h"

enum { MAX_GUARDS = 8 };

struct guard {
  enum op op;
  struct node *x, *y;
};

/* Whether `block` is entered only if a comparison comes out one way. */
static bool read_guard(const struct block *block, struct guard *out) {
  struct node *branch = block->dominator->last_node;
  if (block->predecessors->len != 1 || predecessor(block, 0) != block->dominator ||
      branch->op != OP_BRANCH || !has_trait(arg(branch, 0), COMPARES))
    return false;
  struct node *test = arg(branch, 0);
  bool holds = successor(block->dominator, 0) == block;
  *out =
      (struct guard){holds ? test->op : inverse_comparison(test->op), arg(test, 0), arg(test, 1)};
  return true;
}

/* Moves `block` up the dominator tree to the next guard, while `steps` last. */
static bool next_guard(const struct block **block, unsigned *steps, struct guard *out) {
  bool found = false;
  for (; !found && *steps < MAX_GUARDS && (*block)->dominator; ++*steps) {
    found = read_guard(*block, out);
    *block = (*block)->dominator;
  }
  return found;
}

/* A sum that has just been built is not yet shared with its twin. */
static bool is_same(struct node *x, struct node *y) {
  return x == y ||
         (is_offset(x) && is_offset(y) && arg(x, 0) == arg(y, 0) && arg(x, 1) == arg(y, 1));
}

bool is_known_less(const struct block *block, enum op less, struct node *x, struct node *y) {
  struct guard it;
  for (unsigned steps = 0; next_guard(&block, &steps, &it);) {
    if ((it.op == less && is_same(it.x, x) && is_same(it.y, y)) ||
        (it.op == OP_NE && less == OP_ULT && is_number(x, 0) && it.x == y && it.y == x))
      return true;
  }
  return (less == OP_LT || is_nonnegative(x)) && x->facts.max < y->facts.min;
}

bool is_known_nonnegative(const struct block *block, struct node *x) {
  struct guard it;
  for (unsigned steps = 0; next_guard(&block, &steps, &it);) {
    if ((it.op == OP_GE && it.x == x && is_nonnegative(it.y)) ||
        (it.op == OP_LT && it.y == x && is_nonnegative(it.x)))
      return true;
  }
  return is_nonnegative(x);
}

/* Narrows `range`, that of a value which is `op` to `other`, or the other way round. */
static void apply_guard(struct facts *range, enum op op, const struct node *other, bool is_first) {
  int64_t min = range->min, max = range->max;
  bool is_strict = op == OP_LT || op == OP_ULT, is_signed = op == OP_LT || op == OP_GE;
  if (uninverted(op) == OP_EQ) {
    min += op == OP_NE && is_number(other, min);
  } else if (is_strict == is_first && (is_signed || is_nonnegative(other))) {
    max = MIN(max, (int64_t)other->facts.max - is_strict);
    min = is_signed ? min : MAX(min, 0);
  } else if (is_strict != is_first && (is_signed || (min >= 0 && is_nonnegative(other)))) {
    min = MAX(min, (int64_t)other->facts.min + is_strict);
  }
  if (min <= max) /* else the block is never reached */
    *range = (struct facts){(int32_t)min, (int32_t)max, range->zeros, 0};
}

struct facts facts_in(const struct block *block, struct node *x) {
  struct facts range = x->facts;
  if (is_extension(x)) {
    struct facts word = facts_in(block, arg(x, 0));
    if (word.min >= 0)
      range = (struct facts){word.min, MAX(word.min, MIN(word.max, range.max)), range.zeros, 0};
  }
  if (is_offset(x)) {
    struct facts base = facts_in(block, arg(x, 0));
    int32_t offset = signed_value(arg(x, 1));
    if (base.min + offset >= INT16_MIN && base.max + offset <= INT16_MAX)
      range = (struct facts){base.min + offset, base.max + offset, range.zeros, 0};
  }
  /* An unsigned bound below says something only once the sign is known. */
  for (unsigned round = 0; round < 2; round++) {
    const struct block *at = block;
    struct guard it;
    for (unsigned steps = 0; next_guard(&at, &steps, &it);) {
      if (it.x == x || it.y == x)
        apply_guard(&range, it.op, it.x == x ? it.y : it.x, it.x == x);
    }
  }
  return range;
}
