/* C's binary operators, as the assembler, the linker's command files and the debugger take them. */
#ifndef C2XX_INFIX_H
#define C2XX_INFIX_H

#include <stdbool.h>
#include <stdint.h>

enum infix_operation {
  INFIX_OR_ELSE,
  INFIX_AND_THEN,
  INFIX_OR,
  INFIX_XOR,
  INFIX_AND,
  INFIX_EQUAL,
  INFIX_UNEQUAL,
  INFIX_LESS,
  INFIX_GREATER,
  INFIX_AT_MOST,
  INFIX_AT_LEAST,
  INFIX_SHIFT_LEFT,
  INFIX_SHIFT_RIGHT,
  INFIX_ADD,
  INFIX_SUBTRACT,
  INFIX_MULTIPLY,
  INFIX_DIVIDE,
  INFIX_REMAINDER,
  INFIX_COUNT
};

struct infix {
  const char *spelling;
  enum infix_operation operation;
  unsigned precedence; /* from 1; the higher binds tighter */
};

extern const struct infix infix_operators[INFIX_COUNT];

/* The longest operator that `text` starts with, or NULL. */
const struct infix *infix_at(const char *text);

static inline bool infix_compares(enum infix_operation operation) {
  return operation >= INFIX_EQUAL && operation <= INFIX_AT_LEAST;
}

static inline bool infix_divides(enum infix_operation operation) {
  return operation == INFIX_DIVIDE || operation == INFIX_REMAINDER;
}

/* The arithmetic of TI's tools: signed, 32 bits wide, and wrapping. A shift by a count outside 0 to
 * 31 shifts all bits out. Division by zero gives 0; the caller reports it. */
int32_t infix_apply(enum infix_operation operation, int32_t left, int32_t right);

#endif
