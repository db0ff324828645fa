/* What each instruction does, written once over an algebra of 32-bit values.
 *
 * With numbers it is an interpreter, which the tests compare with the simulator. With the terms of
 * lib/codegen/verify it runs code symbolically, and with Z3's it states what the tests prove. */
#ifndef C2XX_SEMANTICS_H
#define C2XX_SEMANTICS_H

#include "c2xx/isa.h"

/* A number if `node` is NULL; else both fields belong to the algebra. A word is a value whose upper
 * half may be anything, and a truth value is 0 or 1. */
struct bits {
  void *node;
  int64_t number;
};

enum bits_op {
  BITS_ADD,
  BITS_SUB,
  BITS_MUL,
  BITS_AND,
  BITS_OR,
  BITS_XOR,
  BITS_SHL, /* a count from 32 on shifts everything out */
  BITS_SHR,
  BITS_SAR,
  BITS_SEXT, /* of the word x */
  BITS_ABS,
  BITS_EQ,
  BITS_LT,
  BITS_ULT,
  BITS_ADDSAT,
  BITS_SUBSAT,
  BITS_DIVIDE_STEP, /* 2(x - y) + 1 unless x - y is negative; else 2x */
  BITS_SELECT,      /* y if the truth value x, else z */
};

struct algebra {
  /* Called only if one of the three operands is not a number. */
  struct bits (*apply)(struct algebra *algebra, enum bits_op op, const struct bits *operands);
};

uint32_t bits_evaluate(enum bits_op op, uint32_t x, uint32_t y);
struct bits bits_apply(struct algebra *algebra, enum bits_op op, struct bits x, struct bits y);
struct bits bits_select(struct algebra *algebra, struct bits truth, struct bits x, struct bits y);

static inline struct bits bits_number(int64_t number) {
  return (struct bits){NULL, number};
}

static inline struct bits bits_apply_k(struct algebra *algebra, enum bits_op op, struct bits x,
                                       uint32_t k) {
  return bits_apply(algebra, op, x, bits_number(k));
}

static inline struct bits bits_zext(struct algebra *algebra, struct bits word) {
  return bits_apply_k(algebra, BITS_AND, word, UINT16_MAX);
}

static inline struct bits bits_sext(struct algebra *algebra, struct bits word) {
  return bits_apply_k(algebra, BITS_SEXT, word, 0);
}

static inline struct bits bits_high(struct algebra *algebra, struct bits x) {
  return bits_apply_k(algebra, BITS_SHR, x, ISA_WORD_BITS);
}

static inline struct bits bits_not(struct algebra *algebra, struct bits truth) {
  return bits_apply(algebra, BITS_SUB, bits_number(1), truth);
}

struct bits bits_pair(struct algebra *algebra, struct bits low, struct bits high);

enum chip_register {
  /* Words */
  CHIP_AR0,
  CHIP_T = CHIP_AR0 + ISA_AR_COUNT,
  CHIP_STACK, /* the top first */
  /* Longs */
  CHIP_ACC = CHIP_STACK + ISA_STACK_LEVELS,
  CHIP_P,
  /* Fields of the status registers, with zeros above them */
  CHIP_C,
  CHIP_TC,
  CHIP_OV,
  CHIP_OVM,
  CHIP_SXM,
  CHIP_PM,
  CHIP_DP,
  CHIP_ARP,
  CHIP_ARB,
  CHIP_INTM,
  CHIP_CNF,
  CHIP_XF,
  CHIP_REGISTERS
};

unsigned chip_register_bits(enum chip_register reg);
const char *chip_register_name(enum chip_register reg);

enum chip_space { CHIP_DATA, CHIP_PROGRAM, CHIP_IO };

/* The registers, and the way to all else. Addresses and what is at them are words. */
struct chip {
  struct algebra *algebra;
  struct bits *registers;
  struct bits (*read)(struct chip *chip, enum chip_space space, struct bits address);
  void (*write)(struct chip *chip, enum chip_space space, struct bits address, struct bits word);
  /* If not NULL, gives the address of a direct operand in place of DP and the offset. */
  struct bits (*direct)(struct chip *chip);
  bool bio_is_low;
  bool lacks_arp; /* set once an instruction needed ARP, which was not a number */
};

/* Runs an instruction, but for any jump. `constant` stands for that of `instruction`, and `pass`
 * counts the passes of an RPT from 0. Returns whether a branch, call or return is taken, or the
 * count of an RPT.
 *
 * Where the chip's behaviour is not known, this makes no promise either: DMOV moves in any memory,
 * and SUBC extends its divisor as SXM says. */
struct bits chip_execute(struct chip *chip, const struct isa_instruction *instruction,
                         struct bits constant, struct bits pass);
/* Takes the jump of the instruction that has just run, and returns where it leads. */
struct bits chip_jump(struct chip *chip, enum isa_op op, struct bits constant,
                      struct bits return_address);
/* Does to ACC what `passes` passes of SFL or SFR do. One real pass must follow, to set C. */
void chip_skip_shifts(struct chip *chip, enum isa_op op, struct bits passes);

#endif
