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
  bool stays_whole;
  bool is_steered; /* by a profile, which the counts then come from */
  double entries;
  const GArray *branches;   /* the offsets of its conditional branches, if they can be told */
  GHashTable *taken_shares; /* by offset: double */
};

void notes_read(struct placer *placer);

/* trace.c */

/* An instruction. An operand that it has but that could not be told is marked as unknown. */
struct traced {
  struct place_item *item;
  unsigned offset_words;
  enum isa_op op;
  double frequency, passes, taken_share;
  struct place_item *data, *other;
  bool is_data_unknown, is_other_unknown;
  bool is_on_error_path;
  struct traced_routine *callee; /* of a call, or of a jump to another function */
  GPtrArray *targets; /* of a call through a pointer: the routines that it likely calls */
};

/* A routine of the flow graph, with its steps in the same order. */
struct traced_routine {
  unsigned index;
  const struct routine *routine;
  struct place_item *item;
  unsigned offset_words;
  GArray *steps; /* of struct traced */
  bool is_start, is_vector, is_address_taken;
  bool is_task;
  bool is_endless; /* it has a loop that only errors leave */
};

void trace_program(struct placer *placer);

/* habits.c */

/* Holds the items, and reserves the memories, that the code cannot do without. */
void habits_respect(struct placer *placer);

#endif
