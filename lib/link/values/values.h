/* What the program does with its registers and memory, found by abstract execution of its flow
 * graph: how often each loop can repeat, which edges are never taken, and what each instruction
 * accesses. execute.c has the method. */
#ifndef C2XX_LINK_VALUES_H
#define C2XX_LINK_VALUES_H

#include "graph/graph.h"

enum truth { NO, YES, MAYBE };

enum { MAX_OPERAND_SECTIONS = 2, NO_COUNT = UINT32_MAX };

/* Where an operand has been seen to lie: in all of these places. */
struct operand {
  const struct input_section *sections[MAX_OPERAND_SECTIONS];
  struct span addresses; /* that were not made from a section; or none, if it ends at 0 */
  bool is_by_number;     /* these were made from no section at all */
  bool is_on_stack, is_anywhere;
  uint16_t base_number; /* if it is anywhere: a number that an index was added to, or 0 */
};

struct step_facts {
  struct operand data, other; /* as in struct timing_case */
  /* Under RPT, the most passes; of a BANZ, the most that a known counter has asked for. */
  uint32_t passes;
  uint16_t clears, may_set; /* bits of what it stores: in some run surely 0, and maybe 1 */
  uint32_t last_address, last_call;
  bool walks; /* its address changes within a call */
};

struct loop_facts {
  uint32_t repeats;  /* the most times that it is closed for one entry, or NO_COUNT */
  bool is_uncounted; /* its edges may be taken more often than edge_counts has it */
  bool is_too_long;  /* it was still counting when the analysis gave up */
  uint64_t steps;    /* that were spent on it */
  struct summary *summary;
};

/* With interrupts on; with them off; before the program has written the wait states. */
enum block_mode { BLOCK_UNMASKED = 1, BLOCK_MASKED = 2, BLOCK_AT_RESET_WAITS = 4 };

/* A routine as it runs when called from one place, or from anywhere. */
struct context {
  unsigned index;
  struct routine *routine;
  uint32_t *edge_counts;  /* the most in one call; 0 for an edge that is never taken */
  uint32_t *block_counts; /* likewise */
  GPtrArray **callees;    /* of struct context, by edge */
  struct loop_facts *loops;
  struct step_facts *steps;
  uint8_t *modes;  /* by block: how it may be entered, of enum block_mode */
  bool is_generic; /* nothing is known of its caller but INTM */
  bool has_run;
  enum truth entry_intm, exit_intm;
  struct summary *summary;
};

enum effort {
  EFFORT_GLANCE,   /* each routine by itself, and no counts: enough to tell operands */
  EFFORT_THOROUGH, /* with the values of each call, and loops followed to their end */
};

struct values {
  struct graph *graph;
  GPtrArray *contexts;               /* a glance has one for each routine */
  struct context **of_root;          /* by root; of a handler, that of its vector */
  bool may_interrupt_at_reset_waits; /* or call what is taken to run later */

  /* Of a glance: */
  GArray *numbered;     /* of struct span: the data addresses that are plain numbers */
  GHashTable *mispaged; /* the sections that a direct operand reaches without their own LDP */
};

/* The result lives as long as the link. */
struct values *values_find(struct graph *graph, enum effort effort);

#endif
