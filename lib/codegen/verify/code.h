/* The other end of the comparison: the final code as one row of the chip's instructions, with no
 * more in it than the assembler is told. */
#ifndef CODEGEN_VERIFY_CODE_H
#define CODEGEN_VERIFY_CODE_H

#include "../program.h"

enum line_kind {
  LINE_INSTRUCTION,
  LINE_ASSEMBLY, /* the user's `text` */
  LINE_SPIN,     /* a loop that counts the current AR down, at `constant` cycles an iteration */
  LINE_END,      /* whatever the linker puts behind the function */
};

enum { NO_TARGET = -1 };

/* CC and RETC come as a BCND to a CALL or RET. A B to another function is followed by that
 * function's RET. */
struct line {
  enum line_kind kind;
  struct isa_instruction instruction; /* but for its constant */
  struct constant constant;           /* of LDP: an address in the page */
  struct constant direct;             /* the address that a direct operand is written as */
  int target;                         /* the index of a line */
  GArray *table;                      /* of BACC, whose `constant` names it: of int, likewise */
  const char *text;
  struct source_line source;
};

/* Of struct line. The fragments that the function shares with others follow it. */
GArray *read_final_code(const struct function *fn);

#endif
