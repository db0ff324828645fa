/* How many cycles an instruction takes, given where its words and its operands lie. */
#ifndef C2XX_TIMING_H
#define C2XX_TIMING_H

#include "c2xx/isa.h"

enum timing_memory {
  TIMING_ON_CHIP, /* flash, DARAM and registers; also stands for an operand that is not there */
  TIMING_SARAM,
  TIMING_EXTERNAL,
};

struct timing_place {
  enum timing_memory memory;
  unsigned wait_states;
  unsigned block; /* of SARAM: any number that is equal for two places in one physical block */
};

/* One execution of an instruction. All zero but `op`, it is one from fast memory, not taken. */
struct timing_case {
  enum isa_op op;
  bool taken;      /* it jumps, calls or returns */
  uint32_t passes; /* under RPT; else 0 */
  struct timing_place code;
  struct timing_place data;  /* of the direct or indirect operand, if that is accessed */
  struct timing_place other; /* the second address of BLDD, BLPD, MAC, MACD, TBLR, TBLW; a port */
};

/* The cycles of all iterations together, without those of the RPT itself. */
uint64_t timing_cycles(const struct timing_case *run);

#endif
