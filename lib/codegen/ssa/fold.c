/* Algebra on one node. LLVM has done most of it; what is left arises from legalization: addresses
 * as sums of words, and the halves of long values. Constants end up as second arguments. */
#include "node.h"

static int32_t saturate(int64_t value, unsigned bits) {
  int64_t max = (INT64_C(1) << (bits - 1)) - 1;
  return (int32_t)CLAMP(value, -max - 1, max);
}

static uint32_t evaluate(enum op op, const struct node *a, const struct node *b) {
  uint32_t x = a->value, y = b->value, count = y % bits_of(a);
  int64_t sx = signed_value(a), sy = signed_value(b);
  switch (op) {
    /* clang-format off */
  case OP_ADD: return x + y;
  case OP_SUB: return x - y;
  case OP_MUL: case OP_MULU: return x * y;
  case OP_MULS: return sx * sy;
  case OP_DIV: return y ? sx / sy : 0;
  case OP_REM: return y ? sx % sy : 0;
  case OP_UDIV: return y ? x / y : 0;
  case OP_UREM: return y ? x % y : 0;
  case OP_DIVREM: return y ? x / y | x % y << WORD_BITS : 0;
  case OP_AND: return x & y;
  case OP_OR: return x | y;
  case OP_XOR: return x ^ y;
  case OP_SHL: return x << count;
  case OP_SHLT: return x << y % WORD_BITS;
  case OP_SHR: return x >> count;
  case OP_SAR: return sx >> count;
  case OP_NEG: return -x;
  case OP_ABS: return ABS(sx);
  case OP_MIN: return MIN(sx, sy);
  case OP_MAX: return MAX(sx, sy);
  case OP_ADDSAT: return saturate(sx + sy, bits_of(a));
  case OP_SUBSAT: return saturate(sx - sy, bits_of(a));
  case OP_SEXT: return sx;
  case OP_ZEXT: case OP_LO: return x;
  case OP_HI: return x >> WORD_BITS;
  case OP_PAIR: return x | y << WORD_BITS;
  case OP_EQ: return x == y;
  case OP_NE: return x != y;
  case OP_LT: return sx < sy;
  case OP_GE: return sx >= sy;
  case OP_ULT: return x < y;
  case OP_UGE: return x >= y;
  /* clang-format on */
  default:
    internal_error("cannot evaluate %s", op_infos[op].name);
  }
}

struct node *fold_numbers(struct function *fn, struct node *node) {
  struct node *x = arg(node, 0), *y = arg(node, node->argument_count - 1);
  if (x->op == OP_CONST && y->op == OP_CONST)
    return constant_node(fn, node->words, evaluate(node->op, x, y));
  if (node->facts.min == node->facts.max)
    return constant_node(fn, node->words, node->facts.min);
  return NULL;
}

static struct node *displaced(struct function *fn, const struct node *leaf, uint32_t distance) {
  return leaf->op == OP_SYMBOL ? symbol_node(fn, leaf->symbol, (int)(leaf->value + distance))
                               : frame_node(fn, leaf->variable, (int)(leaf->value + distance));
}

static bool adds_leaf(struct node *node) {
  return node->op == OP_ADD && !arg(node, 1)->block;
}

static bool adds_number(struct node *node) {
  return node->op == OP_ADD && arg(node, 1)->op == OP_CONST;
}

static bool is_high_only(struct node *node) {
  return (node->op == OP_PAIR && is_number(arg(node, 0), 0)) ||
         (node->op == OP_CONST && node->words == 2 && !(node->value & WORD_MASK));
}

static struct node *fold_high_sum(struct builder *b, enum op op, struct node *x, struct node *y) {
  if (!is_high_only(x) || !is_high_only(y))
    return NULL;
  struct node *high = build2(b, op, build_high(b, x), build_high(b, y));
  return build_raised(b, high);
}

static struct node *fold_add(struct builder *b, struct node *x, struct node *y) {
  struct function *fn = b->fn;
  if (is_number(y, 0))
    return x;
  if (x == y)
    return build_k(b, OP_SHL, x, 1);
  if (y->op == OP_CONST && is_address(x))
    return displaced(fn, x, y->value);
  /* A long that is needed anyway is in ACC, and its operand is not. */
  bool is_at_hand = x->words == 2 && x->uses > 1;
  if (!y->block && !is_at_hand &&
      (adds_number(x) || (y->op == OP_CONST && adds_leaf(x) && is_single_use(fn, x))))
    return build2(b, OP_ADD, arg(x, 0), build2(b, OP_ADD, arg(x, 1), y));
  /* A constant moves outwards, where an access absorbs it. */
  if (y->block && x->words == 1 && adds_number(x) && is_single_use(fn, x))
    return build2(b, OP_ADD, build2(b, OP_ADD, arg(x, 0), y), arg(x, 1));
  if (x->words == 1 && adds_number(y) && is_single_use(fn, y))
    return build2(b, OP_ADD, build2(b, OP_ADD, x, arg(y, 0)), arg(y, 1));
  if (y->op == OP_NEG)
    return build2(b, OP_SUB, x, arg(y, 0));
  if (x->op == OP_NEG)
    return build2(b, OP_SUB, y, arg(x, 0));
  if (x->op == OP_SUB && arg(x, 1) == y)
    return arg(x, 0);
  return fold_high_sum(b, OP_ADD, x, y);
}

static struct node *fold_sub(struct builder *b, struct node *x, struct node *y) {
  if (x == y)
    return constant_node(b->fn, x->words, 0);
  if (y->op == OP_CONST)
    return build_k(b, OP_ADD, x, -y->value);
  if (is_number(x, 0))
    return build1(b, OP_NEG, y);
  if (is_address(x) && x->origin == y->origin)
    return constant_node(b->fn, 1, x->value - y->value);
  if (y->op == OP_NEG)
    return build2(b, OP_ADD, x, arg(y, 0));
  if (x->op == OP_ADD && (arg(x, 0) == y || arg(x, 1) == y))
    return arg(x, arg(x, 0) == y);
  if (x->words == 1 && adds_number(y))
    return build2(b, OP_SUB, build2(b, OP_SUB, x, arg(y, 0)), arg(y, 1));
  return fold_high_sum(b, OP_SUB, x, y);
}

static struct node *fold_multiply(struct builder *b, struct node *node, struct node *x,
                                  struct node *y) {
  bool are_signed = fits_signed(x, WORD_BITS) && fits_signed(y, WORD_BITS);
  if (x->words == 2 && (are_signed || (fits_unsigned(x, WORD_BITS) && fits_unsigned(y, WORD_BITS))))
    return build2(b, are_signed ? OP_MULS : OP_MULU, build_low(b, x), build_low(b, y));
  if (y->op != OP_CONST)
    return NULL;
  if (node->op == OP_MUL && is_number(y, UINT32_MAX))
    return build1(b, OP_NEG, x);
  if (!is_power_of_two(y->value) || (node->op == OP_MULS && !is_nonnegative(y)))
    return NULL;
  if (node->op != OP_MUL)
    x = build1(b, node->op == OP_MULS ? OP_SEXT : OP_ZEXT, x);
  return build_k(b, OP_SHL, x, __builtin_ctz(y->value));
}

static uint32_t possible_ones(const struct node *node) {
  return ~node->facts.zeros & mask_of(node);
}

static struct node *fold_and(struct builder *b, struct node *x, struct node *y) {
  if (x == y || (y->op == OP_CONST && !(possible_ones(x) & ~y->value)))
    return x;
  if (x->words == 2 && (fits_unsigned(x, WORD_BITS) || fits_unsigned(y, WORD_BITS)))
    return build1(b, OP_ZEXT, build2(b, OP_AND, build_low(b, x), build_low(b, y)));
  return NULL;
}

/* OR and XOR. */
static struct node *fold_merge(struct builder *b, enum op op, struct node *x, struct node *y) {
  if (is_number(y, 0))
    return x;
  if (x == y)
    return op == OP_OR ? x : constant_node(b->fn, x->words, 0);
  if (op == OP_OR && is_number(y, UINT32_MAX))
    return y;
  if (op == OP_XOR && is_number(y, 1) && has_trait(x, COMPARES))
    return build_not(b, x);
  if (op == OP_XOR && has_trait(x, COMPARES) && has_trait(y, COMPARES))
    return fold_unequal_bits(b, x, y);
  /* The adder has a shifter, and takes two words at once. */
  if (!(possible_ones(x) & possible_ones(y)) && (x->words == 2 || !fits_unsigned(x, 1)))
    return build2(b, OP_ADD, x, y);
  return NULL;
}

static struct node *fold_logic(struct builder *b, enum op op, struct node *x, struct node *y) {
  if (y->op == OP_CONST && x->op == op && arg(x, 1)->op == OP_CONST)
    return build2(b, op, arg(x, 0), build2(b, op, arg(x, 1), y));
  return op == OP_AND ? fold_and(b, x, y) : fold_merge(b, op, x, y);
}

/* An operation on a choice of two numbers is a choice of two numbers. */
static struct node *fold_into_select(struct builder *b, struct node *node, struct node *select,
                                     struct node *y) {
  struct node *arms[2];
  for (unsigned i = 0; i < 2; i++) {
    struct node *arm = arg(select, i + 1);
    arms[i] = constant_node(b->fn, node->words, evaluate(node->op, arm, y == select ? arm : y));
  }
  return build_select(b, arg(select, 0), arms[0], arms[1]);
}

/* Leaves go second, and numbers after addresses. */
static unsigned rank(const struct node *node) {
  return node->op == OP_CONST ? 2 : !node->block;
}

struct node *fold(struct builder *b, struct node *node) {
  if (!node_is_pure(node) || !node->argument_count || node->symbol || node->op == OP_LOAD_PROGRAM)
    return NULL;
  if (node->op == OP_SELECT)
    return fold_select(b, node);
  for (unsigned i = 0; i < node->argument_count; i++) {
    if (arg(node, i)->op == OP_UNDEFINED)
      set_arg(node, i, constant_node(b->fn, arg(node, i)->words, 0));
  }
  struct node *number = fold_numbers(b->fn, node);
  if (number)
    return number;
  struct node *x = arg(node, 0), *y = arg(node, node->argument_count - 1);
  if (has_trait(node, COMMUTES) && rank(x) > rank(y)) {
    node->arguments[0] = y;
    node->arguments[1] = x;
    return fold(b, node);
  }
  if (x->op == OP_SELECT && (y == x || y->op == OP_CONST) && is_single_use(b->fn, x) &&
      node->words <= x->words && arg(x, 1)->op == OP_CONST && arg(x, 2)->op == OP_CONST)
    return fold_into_select(b, node, x, y);
  if (has_trait(node, COMPARES))
    return fold_comparison(b, node);
  switch (node->op) {
  case OP_ADD:
    return fold_add(b, x, y);
  case OP_SUB:
    return fold_sub(b, x, y);
  case OP_NEG:
    return x->op == OP_NEG ? arg(x, 0) : NULL;
  case OP_ABS:
    return is_nonnegative(x) ? x : NULL;
  case OP_MUL:
  case OP_MULS:
  case OP_MULU:
    return fold_multiply(b, node, x, y);
  case OP_AND:
  case OP_OR:
  case OP_XOR:
    return fold_logic(b, node->op, x, y);
  case OP_SHL:
  case OP_SHR:
  case OP_SAR:
    return fold_shift(b, node);
  default:
    return fold_halves(b, node);
  }
}
