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

bool is_known_less(const struct block *block, enum op less, struct node *x, struct node *y) {
  struct guard it;
  for (unsigned steps = 0; next_guard(&block, &steps, &it);) {
    if ((it.op == less && it.x == x && it.y == y) ||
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
