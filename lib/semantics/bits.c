/* The operations on numbers, which every algebra has to agree with. */
#include "c2xx/semantics.h"

enum { LONG_BITS = 2 * ISA_WORD_BITS };

static uint32_t saturated(int64_t exact) {
  return exact > INT32_MAX ? INT32_MAX : exact < INT32_MIN ? INT32_MIN : exact;
}

uint32_t bits_evaluate(enum bits_op op, uint32_t x, uint32_t y) {
  int64_t sx = (int32_t)x, sy = (int32_t)y;
  switch (op) {
    /* clang-format off */
  case BITS_ADD: return x + y;
  case BITS_SUB: return x - y;
  case BITS_MUL: return x * y;
  case BITS_AND: return x & y;
  case BITS_OR: return x | y;
  case BITS_XOR: return x ^ y;
  case BITS_SHL: return y < LONG_BITS ? x << y : 0;
  case BITS_SHR: return y < LONG_BITS ? x >> y : 0;
  case BITS_SAR: return sx >> (y < LONG_BITS ? y : LONG_BITS);
  case BITS_SEXT: return (int16_t)x;
  case BITS_ABS: return sx < 0 ? -sx : sx;
  case BITS_EQ: return x == y;
  case BITS_LT: return sx < sy;
  case BITS_ULT: return x < y;
  case BITS_ADDSAT: return saturated(sx + sy);
  case BITS_SUBSAT: return saturated(sx - sy);
  default: return (int32_t)(x - y) < 0 ? 2 * x : 2 * (x - y) + 1;
    /* clang-format on */
  }
}

struct bits bits_apply(struct algebra *algebra, enum bits_op op, struct bits x, struct bits y) {
  if (!x.node && !y.node)
    return bits_number(bits_evaluate(op, x.number, y.number));
  if (op >= BITS_SHL && op <= BITS_SAR && !y.node && !y.number)
    return x;
  return algebra->apply(algebra, op, (struct bits[3]){x, y});
}

struct bits bits_select(struct algebra *algebra, struct bits truth, struct bits x, struct bits y) {
  if (!truth.node)
    return (uint32_t)truth.number ? x : y;
  return algebra->apply(algebra, BITS_SELECT, (struct bits[]){truth, x, y});
}

struct bits bits_pair(struct algebra *algebra, struct bits low, struct bits high) {
  return bits_apply(algebra, BITS_ADD, bits_zext(algebra, low),
                    bits_apply_k(algebra, BITS_SHL, high, ISA_WORD_BITS));
}
