/* The registers of the core. Each status field has a member of its own, which is quickest to run;
 * status.c packs them into ST0 and ST1 when those are asked for. */
#ifndef SIM_CPU_H
#define SIM_CPU_H

#include "c2xx/isa.h"

#include <string.h>

#define SIGN_BIT 0x80000000U /* of ACC */

enum { AR_FRAME = 0, AR_STACK = 1 };
enum { VECTOR_WORDS = 2, VECTOR_TRAP = 17, VECTOR_NMI = 18, INTERRUPT_LEVELS = 6 };
enum { ADDRESS_IMR = 4, ADDRESS_GREG = 5, ADDRESS_IFR = 6 };

struct cpu {
  uint32_t acc, p;
  uint16_t t, pc, dp, ar[ISA_AR_COUNT];
  uint16_t stack[ISA_STACK_LEVELS]; /* the top first */
  uint16_t imr, ifr, greg;
  uint8_t arp, arb, pm;
  bool ov, ovm, intm, cnf, tc, sxm, c, xf;
};

enum { DP_MASK = 0x1FF, ST1_C = 1 << 9, ST1_TC = 1 << 11 };

uint16_t cpu_st0(const struct cpu *cpu);
uint16_t cpu_st1(const struct cpu *cpu);
/* As LST #0 does: it keeps INTM and ARB. */
void cpu_load_st0(struct cpu *cpu, uint16_t value);

/* A push drops the deepest level, and a pop leaves it doubled. */
static inline void cpu_push(struct cpu *cpu, uint16_t value) {
  memmove(cpu->stack + 1, cpu->stack, sizeof cpu->stack - sizeof *cpu->stack);
  cpu->stack[0] = value;
}

static inline uint16_t cpu_pop(struct cpu *cpu) {
  uint16_t value = cpu->stack[0];
  memmove(cpu->stack, cpu->stack + 1, sizeof cpu->stack - sizeof *cpu->stack);
  return value;
}

/* A product as the shifter passes it on in mode `pm`. */
static inline uint32_t cpu_shift_product(uint32_t product, unsigned pm) {
  static const uint8_t left_shift[] = {0, 1, 4};
  enum { RIGHT_MODE = 3, RIGHT_SHIFT = 6 };
  return pm == RIGHT_MODE ? (uint32_t)((int32_t)product >> RIGHT_SHIFT) : product << left_shift[pm];
}

#endif
