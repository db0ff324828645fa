/* What placement learns from the compiler's notes and from the machine code. */
#ifndef C2XX_LINK_PLACE_TRACING_H
#define C2XX_LINK_PLACE_TRACING_H

#include "placer.h"

/* notes.c */

enum pointee_kind { POINTEE_ITEM, POINTEE_PARAMETER, POINTEE_LOCAL, POINTEE_UNKNOWN };

struct pointee {
  enum pointee_kind kind;
  struct place_item *item; /* NULL if the symbol was not found */
  unsigned parameter;
};

struct use_note {
  struct pointee pointee;
  double accesses;
  bool may_write, escapes;
};

/* A call; if `passes` is set, the passing of one address in it. */
struct call_note {
  struct place_item *callee; /* NULL if it is indirect, or was not found */
  double count;
  struct pointee pointee;
  unsigned parameter;
};

struct function_notes {
  double mean_frequency;
  GPtrArray *uses, *calls, *passes;
};

void notes_read(struct placer *placer);
bool notes_exist(const struct object *object);

/* trace.c */

/* An instruction. An operand that it has but that could not be told is marked as unknown. */
struct traced {
  unsigned offset_words;
  enum isa_op op;
  double frequency, passes, taken_share;
  struct place_item *data, *other;
  bool is_data_unknown, is_other_unknown;
  struct routine *callee; /* of a call, or of a jump out of the item */
};

/* The code that runs from one entry point to its return. */
struct routine {
  unsigned index;
  struct place_item *item;
  unsigned offset_words;
  GArray *steps; /* of struct traced */
  bool is_vector, is_address_taken;
};

void trace_program(struct placer *placer);

/* registers.c */

enum value_kind { VALUE_UNKNOWN, VALUE_NUMBER, VALUE_STACK, VALUE_ITEM };

struct value {
  enum value_kind kind;
  struct place_item *item;
  int number; /* or the offset in the item */
};

/* What is known before an instruction, on one of the paths that lead to it. */
struct registers {
  struct value ar[ISA_AR_COUNT], dp, acc, last_stored;
  uint16_t acc_zeros; /* bits that are known to be clear */
  unsigned arp;
  double passes;
};

struct registers registers_at_entry(void);
/* Fills in the step's operands, checks how it addresses them, and moves the registers past it. */
void registers_step(struct placer *placer, struct place_item *item, struct registers *registers,
                    const struct isa_instruction *instruction, struct traced *step);

#endif
