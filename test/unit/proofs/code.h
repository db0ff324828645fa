/* Runs instructions as selection makes them, on values of the solver. */
#ifndef PROOFS_CODE_H
#define PROOFS_CODE_H

#include "solver.h"

#include "insn.h"

enum { BENCH_WORDS = 32, BENCH_STACK = BENCH_WORDS - 1 };

/* At first, each register and word holds anything, but PM is 0. */
struct bench {
  struct chip chip;
  struct bits registers[CHIP_REGISTERS];
  struct bits memory[BENCH_WORDS]; /* for direct operands without a symbol */
  unsigned reads[BENCH_WORDS];
  struct bits address; /* of any symbol or variable */
  struct bits pushed;  /* for a helper */
  bool starts_high;    /* on each pair of words */
};

void bench_start(struct bench *bench);
/* `code` is of struct insn. Each runs with the SXM and OVM that it asks for, else with any SXM. */
void bench_run(struct bench *bench, const GArray *code);
struct bits bench_condition(struct bench *bench, uint16_t condition);
struct bits bench_constant(const struct bench *bench, struct constant constant);
void print_code(const GArray *code);

#endif
