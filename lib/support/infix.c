/* The table of C's binary operators (C11 6.5.5 to 6.5.14), and what they compute. */
#include "c2xx/infix.h"

#include <glib.h>
#include <string.h>

enum { VALUE_BITS = 32 };

#define INFIX(operation, spelling, precedence) [operation] = {spelling, operation, precedence}

/* Precedence 9 is left free for the debugger's `@`. */
const struct infix infix_operators[INFIX_COUNT] = {
    INFIX(INFIX_OR_ELSE, "||", 1),     INFIX(INFIX_AND_THEN, "&&", 2),
    INFIX(INFIX_OR, "|", 3),           INFIX(INFIX_XOR, "^", 4),
    INFIX(INFIX_AND, "&", 5),          INFIX(INFIX_EQUAL, "==", 6),
    INFIX(INFIX_UNEQUAL, "!=", 6),     INFIX(INFIX_LESS, "<", 7),
    INFIX(INFIX_GREATER, ">", 7),      INFIX(INFIX_AT_MOST, "<=", 7),
    INFIX(INFIX_AT_LEAST, ">=", 7),    INFIX(INFIX_SHIFT_LEFT, "<<", 8),
    INFIX(INFIX_SHIFT_RIGHT, ">>", 8), INFIX(INFIX_ADD, "+", 10),
    INFIX(INFIX_SUBTRACT, "-", 10),    INFIX(INFIX_MULTIPLY, "*", 11),
    INFIX(INFIX_DIVIDE, "/", 11),      INFIX(INFIX_REMAINDER, "%", 11),
};

const struct infix *infix_at(const char *text) {
  const struct infix *longest = NULL;
  for (const struct infix *infix = infix_operators; infix < infix_operators + INFIX_COUNT; infix++)
    if (g_str_has_prefix(text, infix->spelling) &&
        (!longest || strlen(infix->spelling) > strlen(longest->spelling)))
      longest = infix;
  return longest;
}

/* Wider than a value, so that nothing here overflows. */
static int64_t wide_result(enum infix_operation operation, int64_t a, int64_t b) {
  bool shifts_all_out = b < 0 || b >= VALUE_BITS;
  switch (operation) {
  /* clang-format off */
  case INFIX_OR_ELSE:     return a || b;
  case INFIX_AND_THEN:    return a && b;
  case INFIX_OR:          return a | b;
  case INFIX_XOR:         return a ^ b;
  case INFIX_AND:         return a & b;
  case INFIX_EQUAL:       return a == b;
  case INFIX_UNEQUAL:     return a != b;
  case INFIX_LESS:        return a < b;
  case INFIX_GREATER:     return a > b;
  case INFIX_AT_MOST:     return a <= b;
  case INFIX_AT_LEAST:    return a >= b;
  case INFIX_SHIFT_LEFT:  return shifts_all_out ? 0 : (uint32_t)a << b;
  case INFIX_SHIFT_RIGHT: return a >> (shifts_all_out ? VALUE_BITS : b);
  case INFIX_ADD:         return a + b;
  case INFIX_SUBTRACT:    return a - b;
  case INFIX_MULTIPLY:    return a * b;
  case INFIX_DIVIDE:      return b ? a / b : 0;
  case INFIX_REMAINDER:   return b ? a % b : 0;
  case INFIX_COUNT:       break;
    /* clang-format on */
  }
  g_assert_not_reached();
}

int32_t infix_apply(enum infix_operation operation, int32_t left, int32_t right) {
  return (int32_t)(uint32_t)wide_result(operation, left, right);
}
