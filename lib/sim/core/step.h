/* What observers are shown of a run: one step at a time, most often an instruction. */
#ifndef SIM_STEP_H
#define SIM_STEP_H

#include "c2xx/isa.h"

struct machine;

enum addressing {
  ADDRESSING_NONE,
  ADDRESSING_DIRECT,
  ADDRESSING_INDIRECT,
  ADDRESSING_PAGE_ZERO,   /* a direct SST */
  ADDRESSING_UPDATE_LATE, /* indirect, but the instruction makes the update itself */
};

/* What a first word means, in the form that is quickest to run. */
struct decoded {
  void (*execute)(struct machine *machine);
  uint32_t passing_states; /* of BCND, CC and RETC: the truth table of the condition */
  uint16_t constant;       /* short; for BCND, CC and RETC the condition */
  uint8_t op, words, addressing, offset, update, next_arp, ar, shift;
  bool sets_arp;
  bool reads_operand, writes_operand; /* the direct or indirect one */
  bool has_other;                     /* a second address, in `other_space` */
  bool writes_other;
  uint8_t other_space;
  int8_t stack_effect; /* levels pushed; if it can jump, only when it does */
};

enum step_kind {
  STEP_INSTRUCTION, /* or one iteration of a repeated one */
  STEP_INTERRUPT,   /* taken from the hardware; `operand` is the vector's number */
  STEP_SLEEP,       /* some cycles in IDLE */
  STEP_RESET,
  STEP_HOST_READ,      /* the host relies on the bits `operand` of the data word at `address` */
  STEP_HOST_WRITE,     /* it has set the data word at `address` */
  STEP_HOST_RESULT,    /* it has set ACC */
  STEP_HOST_REGISTERS, /* the user has set some */
  STEP_EXIT,
  STEP_PAUSE, /* the run is broken off, perhaps for good */
};

struct step {
  enum step_kind kind;
  const struct decoded *instruction;
  uint16_t pc;
  uint16_t address, other_address;
  uint16_t *cell;        /* the word at `address`, if a store needs no more than that; else NULL */
  uint16_t operand;      /* the word that was read at `address`; else the constant */
  uint16_t other_value;  /* the word that was read at `other_address` */
  bool taken;            /* it jumped */
  bool moved;            /* DMOV, LTD or MACD wrote the word after `address` */
  uint32_t pass, passes; /* the iteration of an RPT, from 0, and their count; 0 without one */
  uint64_t cycles;       /* those of a repeat all count in its last iteration */
  uint64_t raised_at;    /* when a maskable interrupt was requested; else NEVER */
};

/* Whether a step has written a word of data, and which. */
static inline bool step_wrote_data(const struct step *step, uint16_t *address) {
  if (step->kind != STEP_INSTRUCTION) {
    *address = step->address;
    return step->kind == STEP_HOST_WRITE;
  }
  bool to_other = step->instruction->op == ISA_BLDD_TO;
  *address = to_other ? step->other_address : step->address + step->moved;
  return to_other || step->moved || step->instruction->writes_operand;
}

/* 1 if a step has pushed onto the hardware stack, -1 if it has popped. */
static inline int step_stack_effect(const struct step *step) {
  if (step->kind != STEP_INSTRUCTION)
    return step->kind == STEP_INTERRUPT;
  const struct decoded *instruction = step->instruction;
  bool conditional = instruction->op == ISA_CC || instruction->op == ISA_RETC;
  return conditional && !step->taken ? 0 : instruction->stack_effect;
}

/* Whether a step has ended an instruction, so that an interrupt or the debugger may come next. */
static inline bool step_is_whole(const struct step *step) {
  return step->kind == STEP_INSTRUCTION && step->pass + 1 >= step->passes &&
         step->instruction->op != ISA_RPT && step->instruction->op != ISA_RPT_IMM;
}

#endif
