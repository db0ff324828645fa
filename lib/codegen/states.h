/* The states of a function's code, which passes need, ensure and end. */
#ifndef CODEGEN_STATES_H
#define CODEGEN_STATES_H

#include "insn.h"

enum code_state {
  /* Blocks end in terminators, phis match predecessors, and definitions dominate their uses. */
  IN_SSA = 1 << 0,
  /* All arithmetic is of kinds that the selection rules cover. */
  HAS_MACHINE_ARITHMETIC = 1 << 1,
  HAS_NO_SELECTS = 1 << 2,
  HAS_NO_SWITCHES = 1 << 3,
  /* Arguments in memory are PASS nodes before their call. */
  HAS_PASSED_ARGUMENTS = 1 << 4,
  /* Blocks hold instructions. */
  IS_SELECTED = 1 << 5,
  /* Prologue and epilogues are in place, and no operand names a variable. */
  HAS_FRAME = 1 << 6,
  /* Registers step by instructions, and longs are accessed word by word. */
  HAS_STEPS = 1 << 7,
  /* Branches name their targets. */
  IS_LAID_OUT = 1 << 8,
  /* These two only order passes. The check of the final code tests them at each access. */
  HAS_MODES = 1 << 9,
  HAS_ARP = 1 << 10,

  IS_LOWERED = IN_SSA | HAS_MACHINE_ARITHMETIC | HAS_NO_SELECTS | HAS_NO_SWITCHES,
  IS_ADDRESSED = IS_SELECTED | HAS_FRAME | HAS_STEPS | HAS_MODES | HAS_ARP,
};

/* Raises an internal error that names `pass`, unless `fn` is in all of `states`. */
void verify_states(const struct function *fn, unsigned states, const char *pass);

#endif
