/* Instructions: the ways to spell them, and how operands are matched with a spelling. */
#ifndef C2XX_ASM_INSTRUCTION_H
#define C2XX_ASM_INSTRUCTION_H

#include "values.h"

/* spellings.c */

/* One way to write an instruction. */
struct spelling {
  const char *name;
  enum isa_op op;
  const char *syntax; /* as in struct isa_layout, and p: a next ARP that must be there */
  uint16_t condition;
};

/* Maps each mnemonic to a GArray of its spellings, the short forms first. */
void as_index_spellings(struct assembler *as);
/* "m[,shift][,ARn]" and so on, for messages. The caller frees it. */
char *as_describe_spellings(const GArray *spellings);
/* Why there is no instruction of this name, if there is more to say than that; else NULL. */
const char *as_foreign_mnemonic(struct span name);

/* operands.c */

enum { MAX_OPERANDS = 6 };

enum operand_kind {
  OPERAND_EMPTY,
  OPERAND_PLAIN,
  OPERAND_IMMEDIATE,
  OPERAND_INDIRECT,
  OPERAND_NAME
};

struct operand {
  enum operand_kind kind;
  const char *at;
  struct value value;     /* plain, immediate */
  enum isa_update update; /* indirect */
  struct span name;       /* of a condition or status bit */
};

struct operands {
  struct operand items[MAX_OPERANDS];
  unsigned count;
};

/* What the operands are to one spelling. Those that it lacks, or that were left out, are NULL. */
struct roles {
  const struct spelling *spelling;
  const struct operand *memory, *next_arp, *ar, *shift, *constant;
  const struct operand *conditions;
  unsigned condition_count;
};

void as_scan_operands(struct assembler *as, const GArray *spellings, struct operands *operands);
bool as_match(const struct spelling *spelling, const struct operands *operands,
              struct roles *roles);

/* instruction.c */

void as_instruction(struct assembler *as, const GArray *spellings);

#endif
