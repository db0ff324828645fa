/* Shadow bits, which unwritten.c follows through memory and control, and unwritten_alu.c through
 * arithmetic. */
#ifndef SIM_UNWRITTEN_H
#define SIM_UNWRITTEN_H

#include "analysis/analysis.h"

#define ALL_BITS UINT32_MAX

enum cause { CAUSE_NEVER_WRITTEN, CAUSE_LEFT_STACK, CAUSE_INTERRUPT, CAUSE_RESET };

/* Where unknown bits first came from. */
struct origin {
  uint16_t address, read_at;
  uint8_t cause;
  bool was_read;
};

struct shadow {
  uint32_t unknown;
  struct origin origin;
};

/* All zero, as it starts, this is a word that was never written. */
struct cell {
  uint16_t known;
  struct origin origin;
};

struct unwritten {
  struct machine *machine;
  const struct calls *calls;
  bool *is_exempt; /* by function */
  struct software_stack *stack;
  struct cell *cells; /* like the bus's */
  struct registers {
    struct shadow acc, p, t, c, tc, ar[ISA_AR_COUNT], stack[ISA_STACK_LEVELS];
  } r;
};

#define KNOWN ((struct shadow){0})

static inline struct shadow with_bits(struct shadow shadow, uint32_t unknown) {
  return (struct shadow){unknown, shadow.origin};
}

static inline struct shadow merged(struct shadow a, struct shadow b, uint32_t unknown) {
  return with_bits(a.unknown ? a : b, unknown);
}

static inline struct shadow if_any(struct shadow shadow, uint32_t unknown) {
  return with_bits(shadow, shadow.unknown ? unknown : 0);
}

/* A carry can take an unknown bit to any higher one. */
static inline uint32_t and_above(uint32_t unknown) {
  return unknown | -unknown;
}

/* The forms that write ACC without the product. */
void unwritten_follow_alu(struct unwritten *check, const struct step *step, struct shadow operand);
/* The forms that write T or P, or take the product into ACC. */
void unwritten_follow_multiplier(struct unwritten *check, const struct step *step,
                                 struct shadow operand);
/* Of P as it leaves the product shifter. */
struct shadow unwritten_shifted_product(const struct unwritten *check);

#endif
