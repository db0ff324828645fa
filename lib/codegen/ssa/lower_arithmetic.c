/* Arithmetic that the chip lacks, in terms of what it has: a 16 by 16 multiplier, a left shift by
 * T, and logic on one word. */
#include "passes.h"

/* x * 10 is x * 8 + x * 2, which the input shifter does in two instructions. */
static struct node *add_shifted(struct builder *b, struct node *x, uint16_t factor) {
  uint16_t least = factor & -factor;
  bool adds = is_power_of_two(factor - least);
  uint16_t rest = adds ? factor - least : factor + least;
  if (!is_power_of_two(rest))
    return NULL;
  return build2(b, adds ? OP_ADD : OP_SUB, build_k(b, OP_SHL, x, __builtin_ctz(rest)),
                build_k(b, OP_SHL, x, __builtin_ctz(least)));
}

static struct node *multiply_words(struct builder *b, struct node *x, struct node *y) {
  struct node *product = build2(b, OP_MUL, x, y);
  return product->op == OP_MUL ? build_low(b, build2(b, OP_MULS, x, y)) : product;
}

/* x times a word. If that is signed, x is split so that its low half is signed too. */
static struct node *multiply_by_word(struct builder *b, struct node *x, struct node *word,
                                     bool is_signed) {
  struct node *upper = build_high(b, is_signed ? build_k(b, OP_ADD, x, 1 << MAX_SHIFT) : x);
  return build2(b, OP_ADD, build_raised(b, multiply_words(b, upper, word)),
                build2(b, is_signed ? OP_MULS : OP_MULU, build_low(b, x), word));
}

/* Whether `product` multiplies a signed word by an unsigned one, which the chip cannot. */
static bool is_mixed_product(struct node *product, struct node **with_sign, struct node **without) {
  if (product->op != OP_MUL || product->words != 2)
    return false;
  bool is_first = fits_signed(arg(product, 0), WORD_BITS);
  *with_sign = arg(product, !is_first);
  *without = arg(product, is_first);
  return fits_signed(*with_sign, WORD_BITS) && fits_unsigned(*without, WORD_BITS);
}

/* x * (y - 8000h), in which both are signed. */
static struct node *centred_product(struct builder *b, struct node *x, struct node *y) {
  return build2(b, OP_MULS, build_low(b, x), build_k(b, OP_XOR, build_low(b, y), 1 << MAX_SHIFT));
}

/* (x * y + k) >> 15, as in the low half of a long times a Q15 number. Negated, the centred product
 * then fits a word, which a store shifts for free. */
static struct node *scale_mixed_product(struct builder *b, struct node *sum) {
  bool rounds = sum->op == OP_ADD && sum->uses == 1 && arg(sum, 1)->op == OP_CONST;
  struct node *product = rounds ? arg(sum, 0) : sum, *x, *y;
  uint32_t k = rounds ? arg(sum, 1)->value : 0;
  if (k > INT16_MAX || product->uses != 1 || !is_mixed_product(product, &x, &y))
    return NULL;
  struct node *negated =
      build2(b, OP_SUB, constant_node(b->fn, 2, INT16_MAX - k), centred_product(b, x, y));
  return build2(b, OP_SUB, x, build1(b, OP_SEXT, build_high(b, build_k(b, OP_SHL, negated, 1))));
}

/* x * 10 is (x * 4 + x) * 2. A long shifts by one bit a cycle, and two products take seven. */
static struct node *multiply_by_shifts(struct builder *b, struct node *x, uint32_t factor) {
  enum { MAX_SHIFTS = 3 };
  unsigned outer = __builtin_ctz(factor);
  uint32_t odd = factor >> outer;
  bool adds = is_power_of_two(odd - 1);
  uint32_t power = adds ? odd - 1 : odd + 1;
  if (!is_power_of_two(power) || __builtin_ctz(power) + outer > MAX_SHIFTS)
    return NULL;
  struct node *shifted = build_k(b, OP_SHL, x, __builtin_ctz(power));
  return build_k(b, OP_SHL, build2(b, adds ? OP_ADD : OP_SUB, shifted, x), outer);
}

static struct node *multiply_longs(struct builder *b, struct node *x, struct node *y) {
  struct node *sum = y->op == OP_CONST && y->value ? multiply_by_shifts(b, x, y->value) : NULL;
  if (sum)
    return sum;
  if (fits_unsigned(x, WORD_BITS) || fits_unsigned(y, WORD_BITS))
    return fits_unsigned(y, WORD_BITS) ? multiply_by_word(b, x, build_low(b, y), false)
                                       : multiply_by_word(b, y, build_low(b, x), false);
  if (fits_signed(x, WORD_BITS) || fits_signed(y, WORD_BITS))
    return fits_signed(y, WORD_BITS) ? multiply_by_word(b, x, build_low(b, y), true)
                                     : multiply_by_word(b, y, build_low(b, x), true);
  if (b->fn->prefers_size)
    return build_helper(b, "L$$MUL", x, y);
  struct node *cross = build2(b, OP_ADD, multiply_words(b, build_high(b, x), build_low(b, y)),
                              multiply_words(b, build_low(b, x), build_high(b, y)));
  return build2(b, OP_ADD, build_raised(b, cross),
                build2(b, OP_MULU, build_low(b, x), build_low(b, y)));
}

static struct node *multiply(struct builder *b, struct node *node, struct node *x, struct node *y) {
  struct node *with_sign, *without;
  if (is_mixed_product(node, &with_sign, &without))
    return build2(b, OP_ADD, centred_product(b, with_sign, without),
                  build_k(b, OP_SHL, with_sign, MAX_SHIFT));
  if (x->words == 2)
    return multiply_longs(b, x, y);
  struct node *sum = y->op == OP_CONST ? add_shifted(b, x, y->value) : NULL;
  return sum ? sum : build_low(b, build2(b, OP_MULS, x, y));
}

/* x << (16 - n), of a word that is extended as `op` asks. The chip takes four bits of the count. */
static struct node *lifted(struct builder *b, enum op op, struct node *word, struct node *count) {
  struct node *wide = build1(b, op == OP_SAR ? OP_SEXT : OP_ZEXT, word);
  return build_k(b, OP_SHL, build2(b, OP_SHLT, wide, build_k(b, OP_XOR, count, WORD_MASK)), 1);
}

/* Each half goes through the shifter, which takes the same time for any count. */
static struct node *shift_by_halves(struct builder *b, enum op op, struct node *x,
                                    struct node *count) {
  struct node *low = build_low(b, x), *high = build_high(b, x), *near, *far;
  if (op == OP_SHL) {
    struct node *lower = build2(b, OP_SHLT, build1(b, OP_ZEXT, low), count);
    struct node *upper = build2(b, OP_SHLT, build1(b, OP_ZEXT, high), count);
    near = build2(b, OP_ADD, lower, build_raised(b, build_low(b, upper)));
    far = build_raised(b, build_low(b, lower));
  } else {
    struct node *upper = lifted(b, op, high, count);
    near =
        build2(b, OP_ADD, upper, build1(b, OP_ZEXT, build_high(b, lifted(b, OP_SHR, low, count))));
    far = build1(b, op == OP_SAR ? OP_SEXT : OP_ZEXT, build_high(b, upper));
  }
  struct facts range = facts_in(b->block, count);
  if (range.max < WORD_BITS || range.min >= WORD_BITS)
    return range.max < WORD_BITS ? near : far;
  return build_select(b, build_k(b, OP_EQ, build_k(b, OP_AND, count, WORD_BITS), 0), near, far);
}

static struct node *shift_by_variable(struct builder *b, enum op op, struct node *x,
                                      struct node *count) {
  enum { FEW_BITS = 8 };
  if (x->words == 2) {
    bool is_word = is_extension(x) || (x->op == OP_CONST && fits_unsigned(x, WORD_BITS));
    if (op == OP_SHL && is_word && unsigned_max(count) <= MAX_SHIFT)
      return build2(b, OP_SHLT, x, count);
    if (prefers_speed(b->fn) && unsigned_max(count) >= FEW_BITS)
      return shift_by_halves(b, op, x, count);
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
  bool is_masked = count->op == OP_AND && is_number(arg(count, 1), MAX_SHIFT);
  count = is_masked ? arg(count, 0) : count; /* the chip takes four bits of T */
  if (op == OP_SHL)
    return is_masked ? build2(b, op, x, count) : NULL;
  return build_high(b, lifted(b, op, x, count));
}

/* The chip's logic takes one word from memory, or a constant. */
static struct node *split_logic(struct builder *b, enum op op, struct node *x, struct node *y) {
  if (x->words == 1 || y->op == OP_CONST || x->op == OP_ZEXT || y->op == OP_ZEXT)
    return NULL;
  return build2(b, OP_PAIR, build2(b, op, build_low(b, x), build_low(b, y)),
                build2(b, op, build_high(b, x), build_high(b, y)));
}

/* LLVM writes (x >> 16) << n as a shorter shift and a mask. */
static bool keeps_high_half(struct node *x, struct node *mask) {
  if (x->words != 2 || mask->op != OP_CONST ||
      !(shifts_by_number(x, OP_SAR) || shifts_by_number(x, OP_SHR)) || arg(x, 1)->value > MAX_SHIFT)
    return false;
  uint32_t kept = UINT32_MAX << (WORD_BITS - arg(x, 1)->value);
  return !((mask->value ^ kept) & ~x->facts.zeros);
}

static struct node *scale_high_half(struct builder *b, struct node *shift) {
  struct node *high = build_high(b, arg(shift, 0));
  return build_k(b, OP_SHL, build1(b, shift->op == OP_SAR ? OP_SEXT : OP_ZEXT, high),
                 WORD_BITS - arg(shift, 1)->value);
}

/* A scaled long that is clamped to a word is tested before it is scaled, since only the store can
 * shift right for free. The copies keep what the arms need from being computed there. */
static struct node *clamp_scaled(struct builder *b, struct node *x, int32_t least, int32_t most) {
  struct node *whole = arg(x, 0);
  unsigned count = arg(x, 1)->value;
  struct node *word = build_high(b, build_k(b, OP_SHL, whole, WORD_BITS - count));
  struct node *value = NODE_ADD(b, OP_COPY, 1, word),
              *sign = NODE_ADD(b, OP_COPY, 1, build_high(b, whole));
  struct node *above =
      NODE_ADD(b, OP_ADD, 2, whole, constant_node(b->fn, 2, -((uint32_t)least << count)));
  struct node *fits = build_k(b, OP_ULT, above, (uint32_t)(most - least + 1) << count);
  struct node *limit = build_select(b, build_k(b, OP_LT, sign, 0), constant_node(b->fn, 1, least),
                                    constant_node(b->fn, 1, most));
  return build1(b, OP_SEXT, build_usually(b, fits, value, limit));
}

/* A value is usually within its limits, and one test can tell. */
static struct node *clamp(struct builder *b, struct node *x, struct node *least,
                          struct node *most) {
  int32_t min = signed_value(least), max = signed_value(most);
  bool is_word = x->words == 2 && min >= INT16_MIN && max <= INT16_MAX;
  if (is_word && shifts_by_number(x, OP_SAR) && x->uses == 1 && min <= 0 && max >= 0 &&
      arg(x, 1)->value <= MAX_SHIFT)
    return clamp_scaled(b, x, min, max);
  struct node *fits =
      is_word && min == INT16_MIN && max == INT16_MAX
          ? build2(b, OP_EQ, x, build1(b, OP_SEXT, build_low(b, x)))
          : build_k(b, OP_ULT, build2(b, OP_SUB, x, least), most->value - least->value + 1);
  struct node *limit =
      build_select(b, build_k(b, OP_LT, x, CLAMP(0, min, max)),
                   is_word ? build_low(b, least) : least, is_word ? build_low(b, most) : most);
  return is_word ? build1(b, OP_SEXT, build_usually(b, fits, build_low(b, x), limit))
                 : build_usually(b, fits, x, limit);
}

static struct node *extreme(struct builder *b, struct node *node, struct node *x, struct node *y) {
  enum op op = node->op;
  struct node *other = x->op == (op == OP_MIN ? OP_MAX : OP_MIN) && x->uses == 1 ? arg(x, 1) : NULL;
  if (other && other->op == OP_CONST && y->op == OP_CONST) {
    struct node *least = op == OP_MIN ? other : y, *most = op == OP_MIN ? y : other;
    int64_t span = (int64_t)signed_value(most) - signed_value(least);
    if (span > 0 && span < INT32_MAX && span < mask_of(x))
      return clamp(b, arg(x, 0), least, most);
  }
  struct node *takes_y = op == OP_MIN ? build2(b, OP_LT, y, x) : build2(b, OP_LT, x, y);
  struct node *select = build_select(b, takes_y, y, x);
  if (node->value && select->op == OP_SELECT && arg(select, 0) == takes_y)
    select->value = node->value == SELECT_USUALLY_TRUE ? SELECT_USUALLY_FALSE : SELECT_USUALLY_TRUE;
  return select;
}

static struct node *lower(struct builder *b, struct node *node) {
  if (node->argument_count != 2)
    return NULL;
  struct node *x = arg(node, 0), *y = arg(node, 1);
  switch (node->op) {
  case OP_MUL:
    return multiply(b, node, x, y);
  case OP_DIV:
  case OP_UDIV:
  case OP_REM:
  case OP_UREM:
    return lower_division(b, node);
  case OP_SHL:
  case OP_SHR:
  case OP_SAR:
    if (node->op == OP_SAR && is_number(y, MAX_SHIFT))
      return scale_mixed_product(b, x);
    return y->op == OP_CONST ? NULL : shift_by_variable(b, node->op, x, y);
  case OP_AND:
    return keeps_high_half(x, y) ? scale_high_half(b, x) : split_logic(b, OP_AND, x, y);
  case OP_OR:
  case OP_XOR:
    return split_logic(b, node->op, x, y);
  case OP_MIN:
  case OP_MAX:
    return extreme(b, node, x, y);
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
