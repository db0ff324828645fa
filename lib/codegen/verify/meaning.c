/* Each operation in terms of the algebra. */
#include "meaning.h"

static struct bits as_signed(struct algebra *a, unsigned words, struct bits x) {
  return words == 1 ? bits_sext(a, x) : x;
}

static struct bits as_unsigned(struct algebra *a, unsigned words, struct bits x) {
  return words == 1 ? bits_zext(a, x) : x;
}

static struct bits comparison(struct algebra *a, enum op op, unsigned words, struct bits x,
                              struct bits y) {
  struct bits holds = op == OP_LT || op == OP_GE
                          ? bits_apply(a, BITS_LT, as_signed(a, words, x), as_signed(a, words, y))
                          : bits_apply(a, op == OP_EQ || op == OP_NE ? BITS_EQ : BITS_ULT,
                                       as_unsigned(a, words, x), as_unsigned(a, words, y));
  return op == OP_NE || op == OP_GE || op == OP_UGE ? bits_not(a, holds) : holds;
}

static struct bits saturating(struct algebra *a, enum bits_op op, unsigned words, struct bits x,
                              struct bits y) {
  if (words == 2)
    return bits_apply(a, op, x, y);
  return bits_high(a, bits_apply(a, op, bits_apply_k(a, BITS_SHL, x, WORD_BITS),
                                 bits_apply_k(a, BITS_SHL, y, WORD_BITS)));
}

/* Long division, a bit at a time. */
static struct bits divide(struct algebra *a, struct bits x, struct bits word) {
  struct bits divisor = bits_apply_k(a, BITS_SHL, bits_zext(a, word), MAX_SHIFT);
  for (unsigned i = 0; i < WORD_BITS; i++)
    x = bits_apply(a, BITS_DIVIDE_STEP, x, divisor);
  return x;
}

static struct bits count_of(struct algebra *a, unsigned words, struct bits count) {
  return bits_apply_k(a, BITS_AND, count, words * WORD_BITS - 1);
}

bool operation_meaning(struct algebra *a, enum op op, unsigned words, const struct bits *arguments,
                       struct bits *result) {
  struct bits x = arguments[0], y = arguments[1];
  switch (op) {
    /* clang-format off */
#define MEANS(value) *result = value; return true
  case OP_COPY: case OP_LO: MEANS(x);
  case OP_ADD: case OP_STRIDE: MEANS(bits_apply(a, BITS_ADD, x, y));
  case OP_SUB: MEANS(bits_apply(a, BITS_SUB, x, y));
  case OP_MUL: MEANS(bits_apply(a, BITS_MUL, x, y));
  case OP_AND: MEANS(bits_apply(a, BITS_AND, as_unsigned(a, words, x), as_unsigned(a, words, y)));
  case OP_OR: MEANS(bits_apply(a, BITS_OR, as_unsigned(a, words, x), as_unsigned(a, words, y)));
  case OP_XOR: MEANS(bits_apply(a, BITS_XOR, as_unsigned(a, words, x), as_unsigned(a, words, y)));
  case OP_SHL: MEANS(bits_apply(a, BITS_SHL, x, count_of(a, words, y)));
  case OP_SHR: MEANS(bits_apply(a, BITS_SHR, as_unsigned(a, words, x), count_of(a, words, y)));
  case OP_SAR: MEANS(bits_apply(a, BITS_SAR, as_signed(a, words, x), count_of(a, words, y)));
  case OP_SHLT: MEANS(bits_apply(a, BITS_SHL, x, count_of(a, 1, y)));
  case OP_NEG: MEANS(bits_apply(a, BITS_SUB, bits_number(0), x));
  case OP_ABS: MEANS(bits_apply_k(a, BITS_ABS, as_signed(a, words, x), 0));
  case OP_MIN: MEANS(bits_select(a, comparison(a, OP_LT, words, x, y), x, y));
  case OP_MAX: MEANS(bits_select(a, comparison(a, OP_LT, words, x, y), y, x));
  case OP_ADDSAT: MEANS(saturating(a, BITS_ADDSAT, words, x, y));
  case OP_SUBSAT: MEANS(saturating(a, BITS_SUBSAT, words, x, y));
  case OP_MULS: MEANS(bits_apply(a, BITS_MUL, bits_sext(a, x), bits_sext(a, y)));
  case OP_MULU: MEANS(bits_apply(a, BITS_MUL, bits_zext(a, x), bits_zext(a, y)));
  case OP_DIVREM: MEANS(divide(a, x, y));
  case OP_SELECT: MEANS(bits_select(a, comparison(a, OP_NE, words, x, bits_number(0)), y, arguments[2]));
  case OP_SEXT: MEANS(bits_sext(a, x));
  case OP_ZEXT: MEANS(bits_zext(a, x));
  case OP_PAIR: MEANS(bits_pair(a, x, y));
  case OP_HI: MEANS(bits_high(a, x));
  case OP_EQ: case OP_NE: case OP_LT: case OP_GE: case OP_ULT: case OP_UGE:
    MEANS(comparison(a, op, words, x, y));
  default: return false;
#undef MEANS
    /* clang-format on */
  }
}
