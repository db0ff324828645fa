/* The C2xx instruction set: one table (isa.def) for encoding, decoding, timing and data flow. */
#ifndef C2XX_ISA_H
#define C2XX_ISA_H

#include "c2xx/isa_sizes.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  ISA_AR_COUNT = 8,
  ISA_STACK_LEVELS = 8,
  ISA_MAX_WORDS = 2,        /* of one instruction */
  ISA_NOT_TAKEN_CYCLES = 2, /* of a conditional branch, call or return */
};

enum isa_op {
#define ISA_FORM(name, ...) ISA_##name,
#include "c2xx/isa.def"
#undef ISA_FORM
  ISA_OP_COUNT
};

/* How a form is written. m is a direct or indirect operand, ind an indirect one; either may be
 * followed, after all other operands, by the next ARP. lk, pma and port are the second word. */
enum isa_format {
  ISA_FORMAT_NONE,
  ISA_FORMAT_MEM,        /* m */
  ISA_FORMAT_MEM_SHIFT,  /* m,0..15 */
  ISA_FORMAT_MEM_SHIFT3, /* m,0..7 */
  ISA_FORMAT_MEM_16,     /* m,16 */
  ISA_FORMAT_MEM_BIT,    /* m,0..15: the bit code, 15 for bit 0 */
  ISA_FORMAT_MEM_LONG,   /* m,#lk */
  ISA_FORMAT_MEM_PORT,   /* m,port */
  ISA_FORMAT_LONG_MEM,   /* #lk,m */
  ISA_FORMAT_PMA_MEM,    /* pma,m */
  ISA_FORMAT_AR_MEM,     /* ARn,m */
  ISA_FORMAT_STATUS_MEM, /* #0,m or #1,m, as the form says */
  ISA_FORMAT_INDIRECT,   /* ind */
  ISA_FORMAT_IMM8,       /* #0..255 */
  ISA_FORMAT_IMM9,       /* #0..511 */
  ISA_FORMAT_IMM13,      /* #-4096..4095 */
  ISA_FORMAT_MODE,       /* 0..3 */
  ISA_FORMAT_VECTOR,     /* 0..31 */
  ISA_FORMAT_AR_IMM8,    /* ARn,#0..255 */
  ISA_FORMAT_AR_LONG,    /* ARn,#lk */
  ISA_FORMAT_LONG_SHIFT, /* #lk,0..15 */
  ISA_FORMAT_LONG_16,    /* #lk,16 */
  ISA_FORMAT_STATUS_BIT, /* the name of the bit that the form writes */
  ISA_FORMAT_BRANCH,     /* pma,ind */
  ISA_FORMAT_BRANCH_IF,  /* pma,conditions */
  ISA_FORMAT_CONDITION,  /* conditions */
  ISA_FORMAT_COUNT
};

/* Forms of one class are slowed alike by wait states and by RPT. */
enum isa_timing {
  ISA_TIMING_NONE,     /* no operand in memory */
  ISA_TIMING_LONG,     /* a constant in the second word */
  ISA_TIMING_READ,     /* reads data memory */
  ISA_TIMING_WRITE,    /* writes data memory */
  ISA_TIMING_MOVE,     /* DMOV, LTD */
  ISA_TIMING_POINTER,  /* loads an AR, DP or a status register */
  ISA_TIMING_SPLK,     /* stores the second word */
  ISA_TIMING_BRANCH,   /* to the address in the second word */
  ISA_TIMING_JUMP,     /* to an address from elsewhere */
  ISA_TIMING_IN,       /* reads a port */
  ISA_TIMING_OUT,      /* writes a port */
  ISA_TIMING_TRANSFER, /* from memory to memory */
  ISA_TIMING_MAC,      /* reads program and data memory */
};

/* What an instruction may read or write. Arithmetic only ever sets OV, so that its write does not
 * end the life of the old value. */
enum isa_resource {
  ISA_RES_ACC = 1 << 0,
  ISA_RES_P = 1 << 1,
  ISA_RES_T = 1 << 2,
  ISA_RES_C = 1 << 3,
  ISA_RES_TC = 1 << 4,
  ISA_RES_OV = 1 << 5,
  ISA_RES_OVM = 1 << 6,
  ISA_RES_SXM = 1 << 7,
  ISA_RES_PM = 1 << 8,
  ISA_RES_DP = 1 << 9,
  ISA_RES_MEM = 1 << 10,   /* data memory */
  ISA_RES_STACK = 1 << 11, /* the hardware stack */
  ISA_RES_PROGRAM = 1 << 12,
  ISA_RES_IO = 1 << 13,
  ISA_RES_ARP = 1 << 14,        /* with ARB */
  ISA_RES_CURRENT_AR = 1 << 15, /* the one that ARP selects */
  ISA_RES_NAMED_AR = 1 << 16,   /* the operand of LAR or SAR */
  ISA_RES_AR0 = 1 << 17,        /* as an index, or in CMPR */
  ISA_RES_INTM = 1 << 18,
  ISA_RES_CNF = 1 << 19,
  ISA_RES_XF = 1 << 20,
  ISA_RES_PC = 1 << 21, /* written by whatever may jump */
};

struct isa_form {
  const char *mnemonic;
  uint16_t opcode; /* the first word, with every operand field zero */
  enum isa_format format;
  uint8_t words;
  uint8_t cycles; /* from on-chip memory, not repeated, and taken if it is conditional */
  enum isa_timing timing;
  bool repeatable;
  uint32_t reads, writes; /* of enum isa_resource, whatever the operands are */
};

extern const struct isa_form isa_forms[ISA_OP_COUNT];

/* What an indirect operand does to the current AR after using it. The values are the encoding. */
enum isa_update {
  ISA_UPDATE_NONE = 0,         /* * */
  ISA_UPDATE_DECREMENT = 1,    /* *- */
  ISA_UPDATE_INCREMENT = 2,    /* *+ */
  ISA_UPDATE_SUB_REVERSED = 4, /* *BR0- */
  ISA_UPDATE_SUB_AR0 = 5,      /* *0- */
  ISA_UPDATE_ADD_AR0 = 6,      /* *0+ */
  ISA_UPDATE_ADD_REVERSED = 7, /* *BR0+ */
  ISA_UPDATE_COUNT
};

/* A condition is the OR of at most one value from each group; all must hold. */
enum isa_condition {
  ISA_COND_ALWAYS = 0,

  ISA_COND_EQ = 0x88,
  ISA_COND_NEQ = 0x08,
  ISA_COND_LT = 0x44,
  ISA_COND_GT = 0x04,
  ISA_COND_LEQ = 0xCC,
  ISA_COND_GEQ = 0x8C,
  ISA_COND_GROUP_ACC = 0xCC,

  ISA_COND_C = 0x11,
  ISA_COND_NC = 0x01,
  ISA_COND_GROUP_C = 0x11,

  ISA_COND_OV = 0x22,
  ISA_COND_NOV = 0x02,
  ISA_COND_GROUP_OV = 0x22,

  /* The word holds these two bits inverted. */
  ISA_COND_NTC = 0x100,
  ISA_COND_TC = 0x200,
  ISA_COND_BIO = 0x300,
  ISA_COND_GROUP_TEST = 0x300,
};

struct isa_condition_name {
  const char *name;
  uint16_t value, group;
};

/* Every single condition. A NULL name ends the list. */
extern const struct isa_condition_name isa_conditions[];

/* One instruction. Fields that its format lacks are zero. */
struct isa_instruction {
  enum isa_op op;
  bool indirect;          /* always, in the formats INDIRECT and BRANCH */
  uint8_t offset;         /* direct: within the data page */
  enum isa_update update; /* indirect */
  bool sets_arp;          /* indirect */
  uint8_t next_arp;
  uint8_t ar;         /* of LAR and SAR */
  uint8_t shift;      /* 0..15, or BIT's code; 0 in the forms that always shift by 16 */
  uint16_t condition; /* of enum isa_condition */
  int32_t constant;   /* a short constant (only MPY's may be negative), or the second word */
};

/* Which fields of an instruction a format uses, and where they lie in the first word. */
struct isa_field {
  uint8_t position, bits; /* no bits: the format has no such field */
};

/* The letters of `syntax` are the operands in order. Those in brackets may be left out.
 *   m  direct or indirect   [i] indirect        [n] next ARP        r  ARn
 *   #  constant, with #     k   constant        [s] shift           x  the shift 16
 *   b  BIT's code           c   conditions      t   #0 or #1        f  status bit */
struct isa_layout {
  const char *syntax;
  bool has_address; /* the low byte is a direct or indirect operand */
  bool only_indirect;
  bool has_condition;
  struct isa_field ar, shift, constant;
};

extern const struct isa_layout isa_layouts[ISA_FORMAT_COUNT];

static inline const struct isa_layout *isa_layout_of(enum isa_op op) {
  return &isa_layouts[isa_forms[op].format];
}

/* Stores the instruction's words and returns their number. Each operand is cut to its field. */
unsigned isa_encode(const struct isa_instruction *instruction, uint16_t words[ISA_MAX_WORDS]);

/* Returns the instruction's length in words, or 0 if `first` is undefined. Whether it is, and the
 * length, do not depend on `second`. */
unsigned isa_decode(uint16_t first, uint16_t second, struct isa_instruction *instruction);

/* The form's masks, with what its addressing and its condition add. */
uint32_t isa_reads(const struct isa_instruction *instruction);
uint32_t isa_writes(const struct isa_instruction *instruction);

/* "*+" and the like; NULL for the reserved code. */
const char *isa_update_name(enum isa_update update);

/* "SXM" and the like, for a form of the format STATUS_BIT. */
const char *isa_status_bit_name(enum isa_op op);

/* Writes the operands as the assembler reads them, and returns their length, as snprintf does.
 * `offset_text` and `constant_text`, unless NULL, are written in place of these two numbers. */
size_t isa_print_operands(const struct isa_instruction *instruction, const char *offset_text,
                          const char *constant_text, char *out, size_t size_bytes);

/* A branch, call or return that has two ways on. */
static inline bool isa_is_conditional(enum isa_op op) {
  return op == ISA_BCND || op == ISA_BANZ || op == ISA_CC || op == ISA_RETC;
}

#endif
