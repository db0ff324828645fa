/* The binary operators: their precedence, and their values on 64-bit integers. Both #if and the
 * folding of C expressions use these. */
#include "context.h"

struct binary_operator operator_of(enum token_kind kind) {
  static const struct binary_operator operators[TOKEN_KIND_COUNT] = {
      [TOKEN_STAR] = {EXPR_MULTIPLY, .precedence = 10},
      [TOKEN_SLASH] = {EXPR_DIVIDE, .precedence = 10},
      [TOKEN_PERCENT] = {EXPR_REMAINDER, .precedence = 10},
      [TOKEN_PLUS] = {EXPR_ADD, .precedence = 9},
      [TOKEN_MINUS] = {EXPR_SUBTRACT, .precedence = 9},
      [TOKEN_SHIFT_LEFT] = {EXPR_SHIFT_LEFT, .precedence = 8},
      [TOKEN_SHIFT_RIGHT] = {EXPR_SHIFT_RIGHT, .precedence = 8},
      [TOKEN_LESS] = {EXPR_LESS, .precedence = 7},
      [TOKEN_LESS_EQUAL] = {EXPR_LESS_EQUAL, .precedence = 7},
      [TOKEN_GREATER] = {EXPR_GREATER, .precedence = 7},
      [TOKEN_GREATER_EQUAL] = {EXPR_GREATER_EQUAL, .precedence = 7},
      [TOKEN_EQUAL] = {EXPR_EQUAL, .precedence = 6},
      [TOKEN_NOT_EQUAL] = {EXPR_NOT_EQUAL, .precedence = 6},
      [TOKEN_AMPERSAND] = {EXPR_AND, .precedence = 5},
      [TOKEN_CARET] = {EXPR_XOR, .precedence = 4},
      [TOKEN_BAR] = {EXPR_OR, .precedence = 3},
      [TOKEN_LOGICAL_AND] = {EXPR_LOGICAL_AND, .precedence = 2},
      [TOKEN_LOGICAL_OR] = {EXPR_LOGICAL_OR, .precedence = 1},
      [TOKEN_ASSIGN] = {EXPR_ASSIGN, .assigns = true},
      [TOKEN_STAR_ASSIGN] = {EXPR_MULTIPLY, .assigns = true},
      [TOKEN_SLASH_ASSIGN] = {EXPR_DIVIDE, .assigns = true},
      [TOKEN_PERCENT_ASSIGN] = {EXPR_REMAINDER, .assigns = true},
      [TOKEN_PLUS_ASSIGN] = {EXPR_ADD, .assigns = true},
      [TOKEN_MINUS_ASSIGN] = {EXPR_SUBTRACT, .assigns = true},
      [TOKEN_SHIFT_LEFT_ASSIGN] = {EXPR_SHIFT_LEFT, .assigns = true},
      [TOKEN_SHIFT_RIGHT_ASSIGN] = {EXPR_SHIFT_RIGHT, .assigns = true},
      [TOKEN_AND_ASSIGN] = {EXPR_AND, .assigns = true},
      [TOKEN_XOR_ASSIGN] = {EXPR_XOR, .assigns = true},
      [TOKEN_OR_ASSIGN] = {EXPR_OR, .assigns = true},
  };
  return operators[kind];
}

bool comparison_holds(enum expr_kind comparison, bool is_less, bool is_equal, bool is_greater) {
  const bool results[] = {
      [EXPR_EQUAL] = is_equal,     [EXPR_NOT_EQUAL] = !is_equal,
      [EXPR_LESS] = is_less,       [EXPR_LESS_EQUAL] = is_less || is_equal,
      [EXPR_GREATER] = is_greater, [EXPR_GREATER_EQUAL] = is_greater || is_equal};
  return results[comparison];
}

static uint64_t quotient(uint64_t a, uint64_t b, bool is_signed) {
  if (!b)
    return 0;
  if (!is_signed)
    return a / b;
  return (int64_t)b == -1 ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

uint64_t operation_apply(enum expr_kind operation, uint64_t a, uint64_t b, bool is_signed) {
  uint64_t sign_fill = is_signed && (int64_t)a < 0 ? UINT64_MAX : 0;
  bool is_less = is_signed ? (int64_t)a < (int64_t)b : a < b;
  switch (operation) {
  case EXPR_ADD:
    return a + b;
  case EXPR_SUBTRACT:
    return a - b;
  case EXPR_MULTIPLY:
    return a * b;
  case EXPR_DIVIDE:
    return quotient(a, b, is_signed);
  case EXPR_REMAINDER:
    return a - quotient(a, b, is_signed) * b;
  case EXPR_AND:
    return a & b;
  case EXPR_OR:
    return a | b;
  case EXPR_XOR:
    return a ^ b;
  case EXPR_SHIFT_LEFT:
    return b < VALUE_BITS ? a << b : 0;
  case EXPR_SHIFT_RIGHT:
    return (b < VALUE_BITS ? (a ^ sign_fill) >> b : 0) ^ sign_fill;
  default:
    return comparison_holds(operation, is_less, a == b, !is_less && a != b);
  }
}
