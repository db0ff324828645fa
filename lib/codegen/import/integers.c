/* Integers of any width. One that does not fill its parts is computed in them and masked; demanded
 * bits remove the masks that do not matter. Wider ones are computed long by long. */
#include "import.h"

static unsigned container_bits(unsigned bits) {
  return bits <= WORD_BITS ? WORD_BITS : (bits + LONG_BITS - 1) / LONG_BITS * LONG_BITS;
}

static struct node **top_part(struct value *x) {
  return &x->parts[x->count - 1];
}

static struct value masked(struct builder *b, struct value x, unsigned bits) {
  unsigned spare = container_bits(bits) - bits;
  x.bits = bits;
  if (spare)
    *top_part(&x) = build_k(b, OP_AND, *top_part(&x), mask_of(*top_part(&x)) >> spare);
  return x;
}

/* The same number, as wide as its parts. */
static struct value filled(struct builder *b, struct value x, bool is_signed) {
  unsigned spare = container_bits(x.bits) - x.bits;
  struct node **top = top_part(&x);
  if (is_signed && spare)
    *top = x.bits == 1 ? build1(b, OP_NEG, *top)
                       : build_k(b, OP_SAR, build_k(b, OP_SHL, *top, spare), spare);
  x.bits += spare;
  return x;
}

struct value integer_constant(struct builder *b, unsigned bits, uint64_t value) {
  struct value x = {.count = (bits + LONG_BITS - 1) / LONG_BITS};
  if (x.count > MAX_PARTS)
    internal_error("cannot import an integer of %u bits", bits);
  for (unsigned i = 0; i < x.count; i++, value >>= LONG_BITS)
    x.parts[i] = constant_node(b->fn, bits <= WORD_BITS ? 1 : 2, value);
  return masked(b, x, bits);
}

/* The long that would lie above the top part. */
static struct node *extension_of(struct builder *b, struct value x, bool is_signed) {
  return is_signed ? build_k(b, OP_SAR, *top_part(&x), LONG_BITS - 1) : constant_node(b->fn, 2, 0);
}

struct value integer_resize(struct builder *b, struct value x, unsigned bits, bool is_signed) {
  if (bits == x.bits)
    return x;
  x = filled(b, x, is_signed && bits > x.bits);
  if (x.bits == WORD_BITS && bits > WORD_BITS)
    x.parts[0] = build1(b, is_signed ? OP_SEXT : OP_ZEXT, x.parts[0]);
  if (x.bits > WORD_BITS && bits <= WORD_BITS)
    x.parts[0] = build_low(b, x.parts[0]);
  unsigned count = integer_constant(b, bits, 0).count;
  struct node *extension = count > x.count ? extension_of(b, x, is_signed) : NULL;
  for (unsigned i = x.count; i < count; i++)
    x.parts[i] = extension;
  x.count = count;
  return masked(b, x, bits);
}

struct value value_select(struct builder *b, struct node *condition, struct value x,
                          struct value y) {
  for (unsigned i = 0; i < x.count; i++)
    x.parts[i] = build_select(b, condition, x.parts[i], y.parts[i]);
  return x;
}

static struct node *less_than(struct builder *b, bool is_signed, struct value x, struct value y) {
  x = filled(b, x, is_signed);
  y = filled(b, y, is_signed);
  struct node *less = NULL;
  for (unsigned i = 0; i < x.count; i++) {
    struct node *here =
        build2(b, is_signed && i + 1 == x.count ? OP_LT : OP_ULT, x.parts[i], y.parts[i]);
    less = less ? build_select(b, build2(b, OP_EQ, x.parts[i], y.parts[i]), less, here) : here;
  }
  return less;
}

struct node *integer_compare(struct builder *b, LLVMIntPredicate predicate, struct value x,
                             struct value y) {
  if (predicate == LLVMIntEQ || predicate == LLVMIntNE) {
    struct node *equal = build2(b, OP_EQ, x.parts[0], y.parts[0]);
    for (unsigned i = 1; i < x.count; i++)
      equal = build2(b, OP_AND, equal, build2(b, OP_EQ, x.parts[i], y.parts[i]));
    return predicate == LLVMIntEQ ? equal : build_not(b, equal);
  }
  bool is_signed = predicate >= LLVMIntSGT;
  if (is_signed)
    predicate -= LLVMIntSGT - LLVMIntUGT;
  bool swaps = predicate == LLVMIntUGT || predicate == LLVMIntULE;
  struct node *less = less_than(b, is_signed, swaps ? y : x, swaps ? x : y);
  return predicate == LLVMIntUGT || predicate == LLVMIntULT ? less : build_not(b, less);
}

/* `op` is ADD or SUB. */
static struct value add_rows(struct builder *b, enum op op, struct value x, struct value y) {
  struct node *carry = constant_node(b->fn, 1, 0);
  for (unsigned i = 0; i < x.count; i++) {
    struct node *before = x.parts[i], *carry_in = build1(b, OP_ZEXT, carry);
    struct node *partial = build2(b, op, before, y.parts[i]);
    x.parts[i] = build2(b, op, partial, carry_in);
    carry = op == OP_ADD ? build2(b, OP_OR, build2(b, OP_ULT, partial, y.parts[i]),
                                  build2(b, OP_ULT, x.parts[i], carry_in))
                         : build2(b, OP_OR, build2(b, OP_ULT, before, y.parts[i]),
                                  build2(b, OP_ULT, partial, carry_in));
  }
  return x;
}

struct value integer_shift_by(struct builder *b, enum op op, struct value x, unsigned count) {
  struct value from = filled(b, x, op == OP_SAR), to = from;
  if (x.count == 1) {
    to.parts[0] = build_k(b, op, from.parts[0], MIN(count, LONG_BITS));
    return op == OP_SHR ? (struct value){1, x.bits, {to.parts[0]}} : masked(b, to, x.bits);
  }
  struct node *fill = extension_of(b, from, op == OP_SAR);
  int direction = op == OP_SHL ? -1 : 1;
  unsigned bits = count % LONG_BITS;
  for (unsigned i = 0; i < x.count; i++) {
    unsigned near = i + direction * (count / LONG_BITS), far = near + direction;
    if (near >= x.count || far >= x.count) {
      to.parts[i] = near < x.count ? build_k(b, op, from.parts[near], bits) : fill;
      continue;
    }
    struct node *kept = build_k(b, op == OP_SHL ? OP_SHL : OP_SHR, from.parts[near], bits);
    to.parts[i] =
        build2(b, OP_OR, kept,
               build_k(b, op == OP_SHL ? OP_SHR : OP_SHL, from.parts[far], LONG_BITS - bits));
  }
  return masked(b, to, x.bits);
}

/* One conditional shift for each bit of the count. */
static struct value shift_in_stages(struct builder *b, enum op op, struct value x,
                                    struct node *count) {
  for (unsigned stage = 1; stage < x.bits; stage *= 2)
    x = value_select(b, build_k(b, OP_NE, build_k(b, OP_AND, count, stage), 0),
                     integer_shift_by(b, op, x, stage), x);
  return x;
}

static struct value shift(struct importer *im, enum op op, struct value x, struct value y) {
  struct builder *b = &im->b;
  struct value count = integer_resize(b, y, WORD_BITS, false);
  if (count.parts[0]->op == OP_CONST)
    return integer_shift_by(b, op, x, count.parts[0]->value);
  struct value whole = filled(b, x, op == OP_SAR);
  if (x.count > 2)
    return shift_in_stages(b, op, x, count.parts[0]);
  if (x.count == 1)
    whole.parts[0] = build2(b, op, whole.parts[0], count.parts[0]);
  else
    whole = call_runtime(im,
                         op == OP_SHL   ? "___shl64"
                         : op == OP_SHR ? "___lshr64"
                                        : "___ashr64",
                         LONG_LONG_BITS, 2, (struct value[]){whole, count});
  return masked(b, whole, x.bits);
}

/* All 64 bits of the product of two unsigned longs, from four products of words. */
static struct value multiply_longs(struct builder *b, struct node *x, struct node *y) {
  struct node *x0 = build_low(b, x), *x1 = build_high(b, x);
  struct node *y0 = build_low(b, y), *y1 = build_high(b, y);
  struct node *low = build2(b, OP_MULU, x0, y0);
  struct node *inner =
      build2(b, OP_ADD, build1(b, OP_ZEXT, build_high(b, low)), build2(b, OP_MULU, x0, y1));
  struct node *outer =
      build2(b, OP_ADD, build1(b, OP_ZEXT, build_low(b, inner)), build2(b, OP_MULU, x1, y0));
  struct node *carries = build2(b, OP_ADD, build1(b, OP_ZEXT, build_high(b, outer)),
                                build1(b, OP_ZEXT, build_high(b, inner)));
  return (struct value){2,
                        LONG_LONG_BITS,
                        {build2(b, OP_PAIR, build_low(b, low), build_low(b, outer)),
                         build2(b, OP_ADD, carries, build2(b, OP_MULU, x1, y1))}};
}

static bool is_sign_word(const struct node *node) {
  return node->facts.min >= -1 && node->facts.max <= 0;
}

/* The low long of a product with an upper part, which is often only a sign. */
static struct node *cross_product(struct builder *b, struct node *upper, struct node *x) {
  return is_sign_word(upper) ? build1(b, OP_NEG, build2(b, OP_AND, x, upper))
                             : build2(b, OP_MUL, upper, x);
}

/* Taken as unsigned, a negative `x` has put 2^32 times `y` too much into the product. */
static struct node *correct_for_sign(struct builder *b, struct node *upper, struct node *x,
                                     struct node *y) {
  return build_select(b, build_k(b, OP_LT, build_high(b, x), 0), build2(b, OP_SUB, upper, y),
                      upper);
}

static struct value multiply_signed_longs(struct builder *b, struct node *x, struct node *y) {
  struct value product = multiply_longs(b, x, y);
  product.parts[1] = correct_for_sign(b, correct_for_sign(b, product.parts[1], x, y), y, x);
  return product;
}

/* The 48 bits of a long times a word, from two products. The low word of `x` is taken as signed,
 * for which the upper product makes up with one `y` more. */
static struct value multiply_long_by_word(struct builder *b, struct node *x, struct node *y) {
  struct node *x0 = build_low(b, x), *low = build2(b, OP_MULS, x0, y);
  struct node *upper = build2(b, OP_ADD, build1(b, OP_SEXT, build_high(b, low)),
                              build2(b, OP_MULS, build_high(b, x), y));
  upper = build_select(b, build_k(b, OP_LT, x0, 0), build2(b, OP_ADD, upper, build1(b, OP_SEXT, y)),
                       upper);
  return (struct value){2,
                        LONG_LONG_BITS,
                        {build2(b, OP_PAIR, build_low(b, low), build_low(b, upper)),
                         build1(b, OP_SEXT, build_high(b, upper))}};
}

struct value integer_multiply_signed(struct importer *im, struct value x, struct value y) {
  struct builder *b = &im->b;
  if (b->fn->optimizes && fits_signed(y.parts[0], WORD_BITS))
    return multiply_long_by_word(b, x.parts[0], build_low(b, y.parts[0]));
  if (b->fn->optimizes && fits_signed(x.parts[0], WORD_BITS))
    return multiply_long_by_word(b, y.parts[0], build_low(b, x.parts[0]));
  return b->fn->optimizes ? multiply_signed_longs(b, x.parts[0], y.parts[0])
                          : integer_binary(im, OP_MUL, x, y);
}

static struct value multiply_rows(struct builder *b, struct value x, struct value y) {
  struct value sum = integer_constant(b, x.bits, 0);
  for (unsigned i = 0; i < x.count; i++) {
    for (unsigned j = 0; i + j < x.count; j++) {
      struct value term = integer_constant(b, x.bits, 0);
      if (i + j + 1 == x.count) {
        term.parts[i + j] =
            i ? cross_product(b, x.parts[i], y.parts[j]) : cross_product(b, y.parts[j], x.parts[i]);
      } else {
        struct value both = multiply_longs(b, x.parts[i], y.parts[j]);
        term.parts[i + j] = both.parts[0];
        term.parts[i + j + 1] = both.parts[1];
      }
      sum = add_rows(b, OP_ADD, sum, term);
    }
  }
  return sum;
}

static struct value multiply(struct importer *im, struct value x, struct value y) {
  struct function *fn = im->b.fn;
  bool widens = is_sign_word(x.parts[1]) && is_sign_word(y.parts[1]);
  if (x.count > 2 || (widens && fn->optimizes))
    return multiply_rows(&im->b, x, y);
  return call_runtime(im, "___mul64", LONG_LONG_BITS, 2, (struct value[]){x, y});
}

static struct value divide(struct importer *im, enum op op, struct value x, struct value y) {
  static const char *const names[] = {[OP_DIV] = "___sdiv64",
                                      [OP_UDIV] = "___udiv64",
                                      [OP_REM] = "___srem64",
                                      [OP_UREM] = "___urem64"};
  if (x.count > 2)
    internal_error("cannot divide integers of %u bits", x.bits);
  return call_runtime(im, names[op], LONG_LONG_BITS, 2, (struct value[]){x, y});
}

struct value integer_binary(struct importer *im, enum op op, struct value x, struct value y) {
  struct builder *b = &im->b;
  if (op == OP_SHL || op == OP_SHR || op == OP_SAR)
    return shift(im, op, x, y);
  if (op == OP_AND || op == OP_OR || op == OP_XOR) {
    for (unsigned i = 0; i < x.count; i++)
      x.parts[i] = build2(b, op, x.parts[i], y.parts[i]);
    return x;
  }
  unsigned bits = x.bits;
  x = filled(b, x, op == OP_DIV || op == OP_REM);
  y = filled(b, y, op == OP_DIV || op == OP_REM);
  if (x.count == 1)
    x.parts[0] = build2(b, op, x.parts[0], y.parts[0]);
  else if (op == OP_ADD || op == OP_SUB)
    x = add_rows(b, op, x, y);
  else
    x = op == OP_MUL ? multiply(im, x, y) : divide(im, op, x, y);
  return masked(b, x, bits);
}
