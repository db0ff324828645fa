/* The description of a function's frame, decided once. Offsets count from AR1 on entry:
 *
 *     arguments | return address, saved registers | locals | top word | pushed arguments
 *               0                                 saved_words
 *
 * Interrupts overwrite all that lies above AR1, but keep the word at it. */
#ifndef CODEGEN_FRAME_H
#define CODEGEN_FRAME_H

#include "slots.h"

struct frame {
  struct function *fn;
  struct liveness *live;
  int cursor;                   /* the register that roves through it, or NO_REGISTER if AR1 does */
  unsigned written, saved;      /* sets of registers */
  unsigned levels, tail_levels; /* of the hardware stack, below the function's own */
  bool returns, multiplies, pops_return_address;
  /* The prologue comes before this instruction, or at the end of this block, or nowhere. */
  struct block *start_block;
  struct insn *start;
  bool *is_inside; /* by block id: the prologue has run when it is entered */
  int *tops;       /* by position: the offset of the highest live variable; NULL if not known */
};

/* The offset of a variable in the top word, for `tops`. */
enum { ON_TOP = INT16_MAX };

/* offsets.c */
/* Lays the frame out for a register that steps through it. */
void assign_offsets(struct function *fn, struct liveness *live);

/* nesting.c */
/* Lays it out so that each variable is the highest live one whenever it is used, if that can be. */
bool nest_variables(struct function *fn, struct liveness *live, bool may_use_arguments);
void find_tops(struct frame *frame);
/* Whether AR1 may go to the variable that `insn` uses, above `least` and with nothing pushed. */
bool suits_stack_pointer(const struct frame *frame, const struct insn *insn, int least);

/* region.c */
/* Places the prologue as late as it can. Returns false if, without a cursor, it can be nowhere. */
bool place_prologue(struct frame *frame);

/* cursors.c: once the frame is written. */
void add_cursors(struct frame *frame);

/* prologue.c */
void write_frame(struct frame *frame);

static inline bool is_on_stack(const struct operand *operand) {
  return operand->variable && !operand->variable->is_static && !operand->variable->on_stack_top;
}

static inline bool uses_frame(const struct insn *insn) {
  return insn->op == PSEUDO_STORE_ADDRESS || is_on_stack(&insn->operand);
}

static inline bool pushes(const struct insn *insn) {
  return insn->operand.kind == OPERAND_STACK && insn->operand.update == ISA_UPDATE_INCREMENT;
}

#endif
