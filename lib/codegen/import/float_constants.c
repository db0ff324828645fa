/* Operations of a float with a constant that are integer work.
 *
 *   x > 1.0f        bits(x) - 0x3F800001 is below 0x40000000, unsigned
 *   x * 8.0f        bits(x) + (3 << 23), if x and the result are normal numbers */
#include "import.h"

enum { FRACTION_BITS = 23, EXPONENT_BIAS = 127, MOST_EXPONENT = 254 };

/* Whether the bits of `x` are from `first` to `last`. */
static struct node *is_between(struct builder *b, struct node *x, uint32_t first, uint32_t last) {
  return build_k(b, OP_ULT, build_k(b, OP_ADD, x, -first), last - first + 1);
}

/* Floats of one sign are in the order of their bits. */
struct node *float_compare_with_constant(struct builder *b, unsigned outcomes, struct node *x,
                                         uint32_t k) {
  uint32_t size = k & ~FLOAT_SIGN;
  if (size >= FLOAT_INFINITY)
    return NULL;
  if (outcomes == FLOAT_EQUAL)
    return size ? build_k(b, OP_EQ, x, k) : build_k(b, OP_EQ, build_k(b, OP_SHL, x, 1), 0);
  if (b->fn->prefers_size)
    return NULL;
  bool takes_equal = outcomes & FLOAT_EQUAL;
  uint32_t sign = outcomes & FLOAT_LESS ? FLOAT_SIGN : 0;
  if (size ? sign == (k & FLOAT_SIGN) : !takes_equal)
    return is_between(b, x, sign + size + !takes_equal, sign + FLOAT_INFINITY);
  /* All numbers of that sign, and the small ones of the other. */
  uint32_t end = (sign ^ FLOAT_SIGN) + size + takes_equal;
  uint32_t infinity = sign + FLOAT_INFINITY;
  struct node *is_finite =
      build_k(b, sign ? OP_ULT : OP_LT, build_high(b, x), infinity >> WORD_BITS);
  return build2(b, OP_AND, build_k(b, sign ? OP_LT : OP_ULT, x, end),
                build2(b, OP_OR, is_finite, build_k(b, OP_EQ, x, infinity)));
}

struct node *float_scale(struct builder *b, struct node *x, uint32_t k, struct node *product) {
  enum { HIGH_SHIFT = FRACTION_BITS - WORD_BITS };
  int exponent = (int)((k & ~FLOAT_SIGN) >> FRACTION_BITS), power = exponent - EXPONENT_BIAS;
  if (k % (1U << FRACTION_BITS) || exponent == 0 || exponent > MOST_EXPONENT)
    return product;
  unsigned least = MAX(1, 1 - power), most = MIN(MOST_EXPONENT, MOST_EXPONENT - power);
  struct node *field = build_k(b, OP_AND, build_high(b, x), FLOAT_INFINITY >> WORD_BITS);
  uint32_t step = (k & FLOAT_SIGN) + ((uint32_t)power << FRACTION_BITS);
  return build_usually(b, is_between(b, field, least << HIGH_SHIFT, most << HIGH_SHIFT),
                       build_k(b, OP_ADD, x, step), product);
}
