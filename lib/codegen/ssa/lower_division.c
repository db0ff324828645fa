/* Division. Sixteen SUBC divide a long by a word if the quotient is a word, and two such digits
 * make a long. TI defines SUBC only for a divisor below 8000h. Division by a constant follows
 * Granlund and Montgomery, "Division by Invariant Integers using Multiplication". The runtime does
 * the rest. */
#include "passes.h"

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
  struct node *upper = build_high(b, build_k(b, is_small ? OP_MULS : OP_MULU, x, factor));
  if (factor <= WORD_MASK)
    return build_k(b, OP_SHR, upper, shift - WORD_BITS);
  /* The factor's seventeenth bit adds x once more. */
  struct node *sum = build2(b, OP_ADD, build1(b, OP_ZEXT, upper), build1(b, OP_ZEXT, x));
  return build_low(b, build_k(b, OP_SHR, sum, shift - WORD_BITS));
}

static struct node *divide_signed_word(struct builder *b, struct node *x, uint32_t divisor) {
  uint64_t factor;
  unsigned shift = WORD_BITS;
  while (!is_exact(divisor, shift, -INT16_MIN, &factor))
    shift++;
  struct node *product = build_k(b, OP_MULS, x, factor);
  if (factor > INT16_MAX)
    product = build2(b, OP_ADD, product, build_raised(b, x));
  struct node *floor = build_k(b, OP_SAR, build_high(b, product), shift - WORD_BITS);
  return build2(b, OP_ADD, floor, build_k(b, OP_SHR, x, MAX_SHIFT));
}

/* Rounds towards zero by first adding to a negative x. A word is scaled so that the quotient is the
 * high half, and the low half takes its sign: all ones, or to halve it the word itself. */
static struct node *divide_by_power_of_two(struct builder *b, struct node *x, uint32_t divisor) {
  unsigned count = __builtin_ctz(divisor);
  if (x->words == 2 || !count) {
    struct node *raised =
        build_select(b, build_k(b, OP_LT, x, 0), build_k(b, OP_ADD, x, divisor - 1), x);
    return build_k(b, OP_SAR, raised, count);
  }
  struct node *sign = count == 1 ? x : build_k(b, OP_SAR, x, MAX_SHIFT);
  struct node *scaled = build_k(b, OP_SHL, build1(b, OP_SEXT, x), WORD_BITS - count);
  return build_high(b, build2(b, OP_ADD, scaled, build1(b, OP_ZEXT, sign)));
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

struct division {
  bool is_signed, is_remainder;
  struct node *x, *y;
};

static struct node *divide_by_helper(struct builder *b, struct division d) {
  static const char *const helpers[2][2][2] = {{{"I$$UDIV", "I$$UMOD"}, {"I$$DIV", "I$$MOD"}},
                                               {{"L$$DIVU", "L$$MODU"}, {"L$$DIVS", "L$$MODS"}}};
  struct node *result =
      build_helper(b, helpers[d.x->words - 1][d.is_signed][d.is_remainder], d.x, d.y);
  if (d.x->words == 2)
    return result;
  result->value = d.is_signed ? WORD_BITS : 0;
  return build_low(b, result);
}

/* A word's quotient in the low half, and the remainder in the high one. */
static struct node *divide_words(struct builder *b, struct node *x, struct node *y) {
  struct node *zero = constant_node(b->fn, 1, 0), *one = constant_node(b->fn, 1, 1);
  struct node *by_subc = build2(b, OP_DIVREM, build1(b, OP_ZEXT, x), y);
  struct node *by_test = build_select(b, build2(b, OP_ULT, x, y), build2(b, OP_PAIR, zero, x),
                                      build2(b, OP_PAIR, one, build2(b, OP_SUB, x, y)));
  return build_usually(b, build_k(b, OP_GE, y, 0), by_subc, by_test);
}

/* An unsigned long by a word below 8000h. The first digit is often 0, and one test can tell. */
static struct node *divide_by_digits(struct builder *b, struct node *x, struct node *word,
                                     bool is_remainder) {
  struct node *upper = build_high(b, x), *is_small = build2(b, OP_ULT, upper, word);
  struct node *first = build2(b, OP_DIVREM, build1(b, OP_ZEXT, upper), word);
  struct node *digit = build_low(b, first);
  struct node *left = build2(b, OP_PAIR, build_low(b, x), build_high(b, first));
  struct node *rest = build_usually(b, is_small, x, left);
  struct node *first_digit = build_usually(b, is_small, constant_node(b->fn, 1, 0), digit);
  struct node *second = build2(b, OP_DIVREM, rest, word);
  return is_remainder ? build1(b, OP_ZEXT, build_high(b, second))
                      : build2(b, OP_PAIR, build_low(b, second), first_digit);
}

/* By a word of at most 8000h. For that one value a quotient halves both operands. */
static struct node *divide_by_magnitude(struct builder *b, struct node *x, struct node *word,
                                        bool is_remainder) {
  struct node *suits = build_k(b, OP_GE, word, 0);
  struct node *half = constant_node(b->fn, 1, -INT16_MIN / 2);
  if (is_remainder)
    return build_usually(b, suits,
                         divide_by_digits(b, x, build_usually(b, suits, word, half), true),
                         build_k(b, OP_AND, x, INT16_MAX));
  x = build_usually(b, suits, x, build_k(b, OP_SHR, x, 1));
  return divide_by_digits(b, x, build_usually(b, suits, word, half), false);
}

/* Both arms of a select may be computed, so SUBC gets a divisor that suits it in either case. */
static struct node *divide_long_by_word(struct builder *b, struct division d) {
  struct node *word = build_low(b, d.y), *x = d.is_signed ? build1(b, OP_ABS, d.x) : d.x;
  bool has_signed_divisor = d.is_signed && !is_nonnegative(d.y);
  struct node *suits = fits_signed(d.y, WORD_BITS) ? NULL : build_k(b, OP_GE, word, 0);
  struct node *divisor = suits ? build_usually(b, suits, word, constant_node(b->fn, 1, 1)) : word;
  struct node *result = has_signed_divisor
                            ? divide_by_magnitude(b, x, build1(b, OP_ABS, word), d.is_remainder)
                            : divide_by_digits(b, x, divisor, d.is_remainder);
  if (d.is_signed) {
    struct node *sign = has_signed_divisor && !d.is_remainder
                            ? build2(b, OP_XOR, build_high(b, d.x), word)
                            : build_high(b, d.x);
    result = build_select(b, build_k(b, OP_LT, sign, 0), build1(b, OP_NEG, result), result);
  }
  return suits ? build_usually(b, suits, result, divide_by_helper(b, d)) : result;
}

static bool has_word_divisor(struct division d) {
  return fits_unsigned(d.y, WORD_BITS) || (d.is_signed && fits_signed(d.y, WORD_BITS));
}

static bool has_digit_divisor(struct division d) {
  return fits_signed(d.y, WORD_BITS) && (d.is_signed || is_nonnegative(d.y));
}

static struct node *divide_by_word_helper(struct builder *b, struct division d) {
  static const char *const helpers[2][2] = {{"L$$DIVUW", "L$$MODUW"}, {"L$$DIVSW", "L$$MODSW"}};
  return build_helper(b, helpers[d.is_signed][d.is_remainder], d.x, build_low(b, d.y));
}

/* Whether sixteen SUBC are enough, by what the tests on the way have shown. */
static bool has_one_digit(const struct builder *b, struct division d) {
  struct facts x = facts_in(b->block, d.x), y = facts_in(b->block, d.y);
  return y.min >= 0 && y.max <= INT16_MAX &&
         (d.x->words == 1 ? !d.is_signed || x.min >= 0 : x.min >= 0 && x.max >> WORD_BITS < y.min);
}

static struct node *divide_one_digit(struct builder *b, struct division d) {
  bool is_long = d.x->words == 2;
  struct node *both = is_long ? build2(b, OP_DIVREM, d.x, build_low(b, d.y))
                              : build2(b, OP_DIVREM, build1(b, OP_ZEXT, d.x), d.y);
  struct node *word = build1(b, d.is_remainder ? OP_HI : OP_LO, both);
  return is_long ? build1(b, OP_ZEXT, word) : word;
}

static struct node *divide(struct builder *b, struct division d) {
  struct function *fn = b->fn;
  struct node *x = d.x, *y = d.y;
  d.is_signed &= !(is_nonnegative(x) && is_nonnegative(y));
  if (x->words == 2 && !d.is_signed && fits_unsigned(x, WORD_BITS) && fits_unsigned(y, WORD_BITS))
    return build1(
        b, OP_ZEXT,
        divide(b, (struct division){false, d.is_remainder, build_low(b, x), build_low(b, y)}));
  if (y->op == OP_CONST && !d.is_signed && d.is_remainder && is_power_of_two(y->value))
    return build_k(b, OP_AND, x, y->value - 1);
  struct node *quotient = y->op == OP_CONST ? quotient_by_constant(b, d.is_signed, x, y) : NULL;
  if (quotient)
    return d.is_remainder ? build2(b, OP_SUB, x, build2(b, OP_MUL, quotient, y)) : quotient;
  if (max_repeat(fn) < WORD_BITS)
    return divide_by_helper(b, d);
  if (has_one_digit(b, d))
    return divide_one_digit(b, d);
  if (x->words == 1 && !d.is_signed && prefers_speed(fn))
    return build1(b, d.is_remainder ? OP_HI : OP_LO, divide_words(b, x, y));
  if (x->words == 2 && has_word_divisor(d) && prefers_speed(fn))
    return divide_long_by_word(b, d);
  bool is_by_word = x->words == 2 && has_digit_divisor(d) && !fn->module->divides_by_long;
  return is_by_word ? divide_by_word_helper(b, d) : divide_by_helper(b, d);
}

static struct division division_of(struct node *node) {
  return (struct division){.is_signed = node->op == OP_DIV || node->op == OP_REM,
                           .is_remainder = node->op == OP_REM || node->op == OP_UREM,
                           .x = arg(node, 0),
                           .y = arg(node, 1)};
}

struct node *lower_division(struct builder *b, struct node *node) {
  return divide(b, division_of(node));
}

static bool needs_long_divisor(struct node *node) {
  return is_division(node) && node->words == 2 && !has_digit_divisor(division_of(node)) &&
         !(arg(node, 1)->op == OP_CONST && is_power_of_two(arg(node, 1)->value));
}

void survey_divisions(struct module *module) {
  FOR_EACH (struct function, fn, module->functions) {
    FOR_EACH (struct block, block, fn->blocks) {
      FOR_LIST (struct node, node, block->first_node)
        module->divides_by_long |= needs_long_divisor(node);
    }
  }
}
