/* Arithmetic that the chip lacks, in terms of what it has: a 16 by 16 multiplier, SUBC, and a left
 * shift by T. Division by a constant follows Granlund and Montgomery, "Division by Invariant
 * Integers using Multiplication". */
#include "passes.h"

enum { MAX_SHIFT = WORD_BITS - 1 };

static struct node *low(struct builder *b, struct node *x) {
  return build1(b, OP_LO, x);
}

static struct node *high(struct builder *b, struct node *x) {
  return build1(b, OP_HI, x);
}

static struct node *times_65536(struct builder *b, struct node *word) {
  return build2(b, OP_PAIR, constant_node(b->fn, 1, 0), word);
}

static struct node *multiply_words(struct builder *b, struct node *x, struct node *y) {
  struct node *product = build2(b, OP_MUL, x, y);
  return product->op == OP_MUL ? low(b, build2(b, OP_MULS, x, y)) : product;
}

/* x times a word. If that is signed, x is split so that its low half is signed too. */
static struct node *multiply_by_word(struct builder *b, struct node *x, struct node *word,
                                     bool is_signed) {
  struct node *upper = high(b, is_signed ? build_k(b, OP_ADD, x, 1 << MAX_SHIFT) : x);
  return build2(b, OP_ADD, times_65536(b, multiply_words(b, upper, word)),
                build2(b, is_signed ? OP_MULS : OP_MULU, low(b, x), word));
}

static struct node *multiply_longs(struct builder *b, struct node *x, struct node *y) {
  if (fits_unsigned(x, WORD_BITS) || fits_unsigned(y, WORD_BITS))
    return fits_unsigned(y, WORD_BITS) ? multiply_by_word(b, x, low(b, y), false)
                                       : multiply_by_word(b, y, low(b, x), false);
  if (fits_signed(x, WORD_BITS) || fits_signed(y, WORD_BITS))
    return fits_signed(y, WORD_BITS) ? multiply_by_word(b, x, low(b, y), true)
                                     : multiply_by_word(b, y, low(b, x), true);
  if (b->fn->prefers_size)
    return build_helper(b, "L$$MUL", x, y);
  struct node *cross = build2(b, OP_ADD, multiply_words(b, high(b, x), low(b, y)),
                              multiply_words(b, low(b, x), high(b, y)));
  return build2(b, OP_ADD, times_65536(b, cross), build2(b, OP_MULU, low(b, x), low(b, y)));
}

/* Whether (x * ceil(2^shift / divisor)) >> shift is the quotient for all x up to `max`. */
static bool is_exact(uint32_t divisor, unsigned shift, uint32_t max, uint64_t *factor) {
  *factor = ((UINT64_C(1) << shift) + divisor - 1) / divisor;
  uint64_t error = *factor * divisor - (UINT64_C(1) << shift);
  return error * max < UINT64_C(1) << shift;
}

static struct node *divide_unsigned_word(struct builder *b, struct node *x, uint32_t divisor) {
  uint64_t factor;
  unsigned shift = WORD_BITS;
  while (!is_exact(divisor, shift, unsigned_max(x), &factor))
    shift++;
  bool is_small = is_nonnegative(x) && factor <= INT16_MAX;
  struct node *upper = high(b, build_k(b, is_small ? OP_MULS : OP_MULU, x, factor));
  if (factor <= WORD_MASK)
    return build_k(b, OP_SHR, upper, shift - WORD_BITS);
  /* The factor's seventeenth bit adds x once more. */
  struct node *sum = build2(b, OP_ADD, build1(b, OP_ZEXT, upper), build1(b, OP_ZEXT, x));
  return low(b, build_k(b, OP_SHR, sum, shift - WORD_BITS));
}

static struct node *divide_signed_word(struct builder *b, struct node *x, uint32_t divisor) {
  uint64_t factor;
  unsigned shift = WORD_BITS;
  while (!is_exact(divisor, shift, -INT16_MIN, &factor))
    shift++;
  struct node *product = build_k(b, OP_MULS, x, factor);
  if (factor > INT16_MAX)
    product = build2(b, OP_ADD, product, times_65536(b, x));
  struct node *floor = build_k(b, OP_SAR, high(b, product), shift - WORD_BITS);
  return build2(b, OP_ADD, floor, build_k(b, OP_SHR, x, MAX_SHIFT));
}

/* Rounds towards zero by first adding divisor - 1 to a negative x. */
static struct node *divide_by_power_of_two(struct builder *b, struct node *x, uint32_t divisor) {
  struct node *raised =
      build_select(b, build_k(b, OP_LT, x, 0), build_k(b, OP_ADD, x, divisor - 1), x);
  return build_k(b, OP_SAR, raised, __builtin_ctz(divisor));
}

static struct node *quotient_by_constant(struct builder *b, bool is_signed, struct node *x,
                                         struct node *y) {
  uint32_t size = is_signed ? ABS((int64_t)signed_value(y)) : y->value;
  if (!is_signed && is_power_of_two(size))
    return build_k(b, OP_SHR, x, __builtin_ctz(size));
  if (!size || size > mask_of(x) / 2 || !b->fn->optimizes ||
      (b->fn->prefers_size && !is_power_of_two(size)))
    return NULL;
  if (!is_signed)
    return x->words == 1 ? divide_unsigned_word(b, x, size) : NULL;
  struct node *quotient = is_power_of_two(size) ? divide_by_power_of_two(b, x, size)
                          : x->words == 1       ? divide_signed_word(b, x, size)
                                                : NULL;
  return quotient && signed_value(y) < 0 ? build1(b, OP_NEG, quotient) : quotient;
}

static struct node *lower(struct builder *b, struct node *node);

static struct node *lowered(struct builder *b, struct node *node) {
  struct node *result = node->block ? lower(b, node) : NULL;
  return result ? result : node;
}

static struct node *divide(struct builder *b, enum op op, struct node *x, struct node *y) {
  static const char *const helpers[2][2][2] = {{{"I$$UDIV", "I$$UMOD"}, {"I$$DIV", "I$$MOD"}},
                                               {{"L$$DIVU", "L$$MODU"}, {"L$$DIVS", "L$$MODS"}}};
  bool is_remainder = op == OP_REM || op == OP_UREM;
  bool is_signed = (op == OP_DIV || op == OP_REM) && !(is_nonnegative(x) && is_nonnegative(y));
  if (x->words == 2 && !is_signed && fits_unsigned(x, WORD_BITS) && fits_unsigned(y, WORD_BITS))
    return build1(b, OP_ZEXT, divide(b, is_remainder ? OP_UREM : OP_UDIV, low(b, x), low(b, y)));
  if (y->op == OP_CONST && !is_signed && is_remainder && is_power_of_two(y->value))
    return build_k(b, OP_AND, x, y->value - 1);
  struct node *quotient = y->op == OP_CONST ? quotient_by_constant(b, is_signed, x, y) : NULL;
  if (quotient)
    return is_remainder ? build2(b, OP_SUB, x, lowered(b, build2(b, OP_MUL, quotient, y)))
                        : quotient;
  if (x->words == 1 && !is_signed && max_repeat(b->fn) >= WORD_BITS)
    return build1(b, is_remainder ? OP_HI : OP_LO, build2(b, OP_DIVREM, x, y));
  struct node *result = build_helper(b, helpers[x->words - 1][is_signed][is_remainder], x, y);
  if (x->words == 2)
    return result;
  result->value = is_signed ? WORD_BITS : 0;
  return low(b, result);
}

static struct node *shift_by_variable(struct builder *b, enum op op, struct node *x,
                                      struct node *count) {
  if (x->words == 2) {
    bool is_word =
        x->op == OP_SEXT || x->op == OP_ZEXT || (x->op == OP_CONST && fits_unsigned(x, WORD_BITS));
    if (op == OP_SHL && is_word && unsigned_max(count) <= MAX_SHIFT)
      return build2(b, OP_SHLT, x, count);
    if (max_repeat(b->fn) >= LONG_BITS) /* a count that the program never uses may be wild */
      return unsigned_max(count) < LONG_BITS
                 ? NULL
                 : build2(b, op, x, build_k(b, OP_AND, count, LONG_BITS - 1));
    return build_helper(b,
                        op == OP_SHL   ? "L$$SHL"
                        : op == OP_SHR ? "L$$SHRU"
                                       : "L$$SHRS",
                        x, count);
  }
  if (op == OP_SHL)
    return NULL;
  /* x >> n is the high half of x << (15 - n) << 1. */
  struct node *wide = build1(b, op == OP_SAR ? OP_SEXT : OP_ZEXT, x);
  return high(
      b, build_k(b, OP_SHL, build2(b, OP_SHLT, wide, build_k(b, OP_XOR, count, WORD_MASK)), 1));
}

/* The chip's logic takes one word from memory, or a constant. */
static struct node *split_logic(struct builder *b, enum op op, struct node *x, struct node *y) {
  if (x->words == 1 || y->op == OP_CONST || x->op == OP_ZEXT || y->op == OP_ZEXT)
    return NULL;
  return build2(b, OP_PAIR, build2(b, op, low(b, x), low(b, y)),
                build2(b, op, high(b, x), high(b, y)));
}

/* A value is usually within its limits, and one test can tell. */
static struct node *clamp(struct builder *b, struct node *x, struct node *least,
                          struct node *most) {
  bool is_word = x->words == 2 && fits_signed(least, WORD_BITS) && fits_signed(most, WORD_BITS);
  bool is_any_word = is_word && signed_value(least) == INT16_MIN && signed_value(most) == INT16_MAX;
  struct node *fits =
      is_any_word ? build2(b, OP_EQ, x, build1(b, OP_SEXT, low(b, x)))
                  : build_k(b, OP_ULT, build2(b, OP_SUB, x, least), most->value - least->value + 1);
  struct node *is_below = build_k(b, OP_LT, x, CLAMP(0, signed_value(least), signed_value(most)));
  struct node *result =
      is_word
          ? build_select(b, fits, low(b, x), build_select(b, is_below, low(b, least), low(b, most)))
          : build_select(b, fits, x, build_select(b, is_below, least, most));
  if (result->op == OP_SELECT)
    result->value = SELECT_USUALLY_TRUE;
  return is_word ? build1(b, OP_SEXT, result) : result;
}

static struct node *extreme(struct builder *b, enum op op, struct node *x, struct node *y) {
  struct node *other = x->op == (op == OP_MIN ? OP_MAX : OP_MIN) && x->uses == 1 ? arg(x, 1) : NULL;
  if (other && other->op == OP_CONST && y->op == OP_CONST) {
    struct node *least = op == OP_MIN ? other : y, *most = op == OP_MIN ? y : other;
    int64_t span = (int64_t)signed_value(most) - signed_value(least);
    if (span > 0 && span < INT32_MAX && span < mask_of(x))
      return clamp(b, arg(x, 0), least, most);
  }
  return build_select(b, op == OP_MIN ? build2(b, OP_LT, y, x) : build2(b, OP_LT, x, y), y, x);
}

static struct node *lower(struct builder *b, struct node *node) {
  if (node->argument_count != 2)
    return NULL;
  struct node *x = arg(node, 0), *y = arg(node, 1);
  switch (node->op) {
  case OP_MUL:
    return x->words == 1 ? low(b, build2(b, OP_MULS, x, y)) : multiply_longs(b, x, y);
  case OP_DIV:
  case OP_UDIV:
  case OP_REM:
  case OP_UREM:
    return divide(b, node->op, x, y);
  case OP_SHL:
  case OP_SHR:
  case OP_SAR:
    return y->op == OP_CONST ? NULL : shift_by_variable(b, node->op, x, y);
  case OP_AND:
  case OP_OR:
  case OP_XOR:
    return split_logic(b, node->op, x, y);
  case OP_MIN:
  case OP_MAX:
    return extreme(b, node->op, x, y);
  default:
    return NULL;
  }
}

void lower_arithmetic(struct function *fn) {
  /* Folding the halves of a long may bring forth another operation to lower. */
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH_REVERSE (struct block, block, fn->blocks) {
      FOR_LIST_REVERSE (struct node, node, block->last_node) {
        struct builder b = builder_at(fn, node);
        struct node *replacement = node->uses ? lower(&b, node) : NULL;
        if (replacement)
          node_replace(node, replacement);
        changed |= replacement != NULL;
      }
    }
    if (changed) {
      simplify(fn);
      narrow(fn);
    }
  }
}
