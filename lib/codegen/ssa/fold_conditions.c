/* Folding comparisons and selects. The chip tests ACC against zero for free. */
#include "node.h"

/* Builds `op`, inverted if `like` is. */
static struct node *compare(struct builder *b, enum op like, enum op op, struct node *x,
                            struct node *y) {
  return build2(b, is_inverted(like) ? inverse_comparison(op) : op, x, y);
}

static struct node *truth(struct builder *b, enum op like, bool holds) {
  return constant_node(b->fn, 1, holds != is_inverted(like));
}

/* A truth value that is one bit of a word, or its inverse. */
struct bit_test {
  struct node *word;
  unsigned bit;
  bool is_inverse;
};

static bool read_bit_test(struct node *test, struct bit_test *out) {
  if (!has_trait(test, COMPARES) || arg(test, 0)->words != 1)
    return false;
  struct node *x = arg(test, 0), *y = arg(test, 1);
  enum op op = uninverted(test->op);
  bool holds = !is_inverted(test->op);
  if (op == OP_EQ && is_number(y, 0) && x->op == OP_AND && arg(x, 1)->op == OP_CONST &&
      is_power_of_two(arg(x, 1)->value))
    *out = (struct bit_test){arg(x, 0), __builtin_ctz(arg(x, 1)->value), holds};
  else if (op == OP_LT && is_number(y, 0))
    *out = (struct bit_test){x, WORD_BITS - 1, !holds};
  else if (op == OP_ULT && y->op == OP_CONST && is_power_of_two(y->value) &&
           unsigned_max(x) < 2 * y->value)
    *out = (struct bit_test){x, __builtin_ctz(y->value), holds};
  else if (op == OP_ULT && x->op == OP_CONST && is_power_of_two(x->value + 1) &&
           unsigned_max(y) <= 2 * x->value + 1 && x->value < WORD_MASK)
    *out = (struct bit_test){y, __builtin_ctz(x->value + 1), !holds};
  else
    return false;
  return true;
}

/* Two bits are compared where the higher one lies, and neither becomes a 0 or 1. */
struct node *fold_unequal_bits(struct builder *b, struct node *x, struct node *y) {
  struct bit_test low, high;
  if (!is_single_use(b->fn, x) || !is_single_use(b->fn, y) || !read_bit_test(x, &low) ||
      !read_bit_test(y, &high))
    return NULL;
  if (low.bit > high.bit)
    return fold_unequal_bits(b, y, x);
  struct node *both =
      build2(b, OP_XOR, build_k(b, OP_SHL, low.word, high.bit - low.bit), high.word);
  return build_k(b, low.is_inverse == high.is_inverse ? OP_NE : OP_EQ,
                 build_k(b, OP_AND, both, 1u << high.bit), 0);
}

/* Likewise two fields that are both shifted down to meet `mask`. */
static struct node *fold_unequal_fields(struct builder *b, enum op op, struct node *both,
                                        const struct node *mask) {
  struct node *words[2];
  unsigned counts[2];
  for (unsigned i = 0; i < 2; i++) {
    struct node *field = arg(both, i);
    bool is_shifted = shifts_by_number(field, OP_SHR) && is_single_use(b->fn, field);
    words[i] = is_shifted ? arg(field, 0) : field;
    counts[i] = is_shifted ? arg(field, 1)->value % WORD_BITS : 0;
  }
  unsigned high = counts[1] > counts[0];
  if (both->words != 1 || !is_single_use(b->fn, both) || !counts[high] ||
      mask->value << counts[high] > WORD_MASK)
    return NULL;
  struct node *raised = build_k(b, OP_SHL, words[!high], counts[high] - counts[!high]);
  return build_k(
      b, op,
      build_k(b, OP_AND, build2(b, OP_XOR, raised, words[high]), mask->value << counts[high]), 0);
}

static struct node *fold_equality(struct builder *b, enum op op, struct node *x, struct node *y) {
  if (x->facts.max < y->facts.min || y->facts.max < x->facts.min)
    return truth(b, op, false);
  if (y->op != OP_CONST)
    return NULL;
  struct node *zero = constant_node(b->fn, x->words, 0);
  if (has_trait(x, COMPARES))
    return (op == OP_EQ) == (y->value == 1)
               ? x
               : build2(b, inverse_comparison(x->op), arg(x, 0), arg(x, 1));
  if (is_power_of_two(y->value) && unsigned_max(x) <= y->value &&
      x->facts.zeros == (~y->value & mask_of(x)))
    return compare(b, op, OP_NE, x, zero);
  if (y != zero || !is_single_use(b->fn, x))
    return NULL;
  if (x->op == OP_XOR || (x->op == OP_SUB && x->words == 1))
    return build2(b, op, arg(x, 0), arg(x, 1));
  if (x->op == OP_PAIR)
    return build_k(b, op, build2(b, OP_OR, arg(x, 0), arg(x, 1)), 0);
  /* A field is tested where it lies. */
  struct node *shifted = x->op == OP_AND && arg(x, 1)->op == OP_CONST ? arg(x, 0) : NULL;
  if (shifted && shifted->op == OP_SHR && arg(shifted, 1)->op == OP_CONST)
    return build2(b, op,
                  build_k(b, OP_AND, arg(shifted, 0), arg(x, 1)->value << arg(shifted, 1)->value),
                  zero);
  struct node *mask = shifted ? arg(x, 1) : NULL;
  return shifted && shifted->op == OP_XOR ? fold_unequal_fields(b, op, shifted, mask) : NULL;
}

static struct node *fold_signed(struct builder *b, enum op op, struct node *x, struct node *y) {
  if (x->facts.max < y->facts.min || x->facts.min >= y->facts.max)
    return truth(b, op, x->facts.max < y->facts.min);
  struct node *zero = constant_node(b->fn, x->words, 0);
  if (is_number(y, 1))
    return compare(b, op, OP_GE, zero, x);
  if (is_number(x, UINT32_MAX))
    return compare(b, op, OP_GE, y, zero);
  if (x->op == OP_PAIR && y == zero)
    return build_k(b, op, arg(x, 1), 0);
  return NULL;
}

static struct node *fold_unsigned(struct builder *b, enum op op, struct node *x, struct node *y) {
  struct node *zero = constant_node(b->fn, x->words, 0);
  if (y == zero || (y->op == OP_CONST && unsigned_max(x) < y->value))
    return truth(b, op, y != zero);
  if (x->op == OP_CONST && unsigned_max(y) <= x->value)
    return truth(b, op, false);
  if (is_number(y, 1))
    return compare(b, op, OP_EQ, x, zero);
  if (x == zero)
    return compare(b, op, OP_NE, y, zero);
  if (x->words == 2 && is_number(y, (uint32_t)INT32_MIN))
    return compare(b, op, OP_GE, x, zero);
  return NULL;
}

/* Compares words if both longs are such. */
static struct node *narrowed(struct builder *b, enum op op, struct node *x, struct node *y) {
  if (!(is_extension(x) || x->op == OP_CONST) || !(is_extension(y) || y->op == OP_CONST))
    return NULL;
  if (fits_signed(x, WORD_BITS) && fits_signed(y, WORD_BITS))
    return build2(b, op, build_low(b, x), build_low(b, y));
  if (!fits_unsigned(x, WORD_BITS) || !fits_unsigned(y, WORD_BITS))
    return NULL;
  op = op == OP_LT ? OP_ULT : op == OP_GE ? OP_UGE : op;
  return build2(b, op, build_low(b, x), build_low(b, y));
}

struct node *fold_comparison(struct builder *b, struct node *node) {
  struct node *x = arg(node, 0), *y = arg(node, 1);
  enum op plain = uninverted(node->op);
  if (x == y)
    return truth(b, node->op, plain == OP_EQ);
  struct node *narrow = x->words == 2 ? narrowed(b, node->op, x, y) : NULL;
  if (narrow)
    return narrow;
  return plain == OP_EQ   ? fold_equality(b, node->op, x, y)
         : plain == OP_LT ? fold_signed(b, node->op, x, y)
                          : fold_unsigned(b, node->op, x, y);
}

struct node *fold_select(struct builder *b, struct node *node) {
  struct node *condition = arg(node, 0), *x = arg(node, 1), *y = arg(node, 2);
  if (condition->op == OP_CONST)
    return condition->value ? x : y;
  if (x == y || y->op == OP_UNDEFINED)
    return x;
  if (x->op == OP_UNDEFINED)
    return y;
  if (node->words != 1 || !fits_unsigned(node, 1) || !fits_unsigned(condition, 1))
    return NULL;
  if (x->op == OP_CONST)
    return x->value ? build2(b, OP_OR, condition, y)
                    : build2(b, OP_AND, build_not(b, condition), y);
  if (y->op == OP_CONST)
    return y->value ? build2(b, OP_OR, build_not(b, condition), x)
                    : build2(b, OP_AND, condition, x);
  return NULL;
}
