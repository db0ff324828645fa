/* The search for the code of one block.
 *
 * A state says which roots are done and what ACC, T, P, C and the address registers hold. A move
 * carries out one root: cover.c finds the cheapest rules for it from that state, and runs them on
 * the state, which pays their real cost. search.c keeps the best few states at each depth.
 *
 * Nothing is spilled ahead of time. Each value that passes through ACC or P gets a temporary, and
 * the store to it is paid for, and put where the value was at hand, only if it is ever read. */
#ifndef CODEGEN_SEARCH_H
#define CODEGEN_SEARCH_H

#include "dag.h"

enum { MAX_HOLDINGS = 4, MAX_BEAM_WIDTH = 8 };

/* What a state knows of an item: the words of its temporary that are paid for, and so on. */
enum { LOW_WORD = 1, HIGH_WORD = 2, HAS_TEMPORARY = 4, WAS_COMPUTED = 8 };

struct holding {
  struct item *item;
  enum place place;
};

struct pointer {
  struct item *item;
  int16_t bias;     /* the register stands for the item plus this, */
  int16_t position; /* and is likely to be this far from that */
  enum { AIM_UNKNOWN, AIM_FIXED, AIM_MAY_STEP } aim;
};

struct move {
  struct root *root;
  enum place first; /* where its value, or that for the exit, is put first; or PLACE_NONE */
  bool is_stepwise; /* each operation goes to memory by itself: the last resort */
};

struct state {
  root_set done;
  const struct state *parent;
  struct move move; /* from there */
  float cost, allowance, score;
  float waste; /* the part of the cost that saves overwritten values */
  struct holding acc[MAX_HOLDINGS], carry;
  struct item *t, *p;
  struct pointer registers[ISA_AR_COUNT];
  uint8_t locked; /* the registers that have their values for the exit, or for a call */
  uint8_t used;
  bool may_combine; /* the next LT or MPY can take in the last PAC, APAC or SPAC */
  bool may_select;  /* an earlier instruction can change ARP */
  enum need sxm;
  int64_t page;          /* a guess at DP; 0 if unknown */
  uint8_t temporaries[]; /* by item */
};

struct search {
  struct dag *dag;
  struct function *fn;
  size_t state_bytes;
  struct move moves[MAX_ROOTS]; /* the best that the last run found */
  unsigned move_count;
  bool knows_usual_costs;
  struct holding last_held[MAX_HOLDINGS]; /* at the end of the last replay with a log */

  /* Of one run */
  root_set goal;
  struct holding entry, exit;
  const struct cell *stale_cell; /* the variable of a web whose only copy comes in ACC */
  struct cursor *out;            /* where the code goes; NULL while it is only priced */
  GArray *log;                   /* of struct holding: all that ACC comes to hold; or NULL */

  /* Of one move */
  struct state *now;
  struct root *root, *latest_volatile;
  struct cursor at; /* of drafts, which commit() takes */
  unsigned stamp, walk_stamp, effort;
  unsigned pinned; /* the registers of the operands of the next instruction */
  bool has_failed, has_protected;
  struct item *tested; /* the condition that the flags hold */
  enum place tested_place;
  uint16_t condition;
  struct operand counter; /* the register, if BANZ is to test it */
  struct variable *dummy;
};

/* search.c */
struct search *search_new(struct dag *dag);
/* The cost of the block between these labels of its borders; infinite if it cannot be done. */
double search_run(struct search *s, unsigned entry_label, unsigned exit_label, unsigned width);
/* Goes through the result of the last run again, to emit it, or to log it. */
void search_replay(struct search *s, struct cursor *out, GArray *log);

/* state.c */
/* Runs the drafted instructions on the state. */
void commit(struct search *s);
void hold(struct search *s, struct item *item, enum place place);
bool is_at_hand(const struct search *s, const struct item *item, enum place place);
/* Whether a root of `roots` that is not done, or the exit, may need it. */
bool is_wanted(const struct search *s, const struct item *item, root_set roots);
/* The temporary of an item, to read or to write these words of it. */
struct operand temporary_of(struct search *s, struct item *item, unsigned words);
/* Allows the state what the item usually costs, if this is the first time. */
void note_computed(struct search *s, struct item *item, float cost);
struct operand fresh_word(struct search *s);
/* What it costs, beside the instruction, to reach an operand from this state. */
float access_cost(const struct search *s, const struct operand *operand, unsigned words);
float mode_cost(const struct search *s, enum need sxm);
void finish_spills(struct search *s);

/* cover.c */
/* Whether to compute it again may beat reading it back. An operand often does it for free. */
bool is_cheap_to_repeat(const struct item *item);
const struct choice *choose(struct search *s, struct item *item, enum place place);

/* reduce.c. Each sets `has_failed` if it cannot. */
struct destination {
  struct item *address;   /* or NULL, */
  struct operand operand; /* for this */
  bool is_of_root;        /* the root at hand overwrites it */
};
void reduce(struct search *s, struct item *item, enum place place);
void store(struct search *s, struct item *item, struct destination to);
/* Gives a computed item a place in memory. */
void materialize(struct search *s, struct item *item);
/* Does what an operand needs of ACC, so that it can be reached without. */
void make_ready(struct search *s, struct item *item, enum place place);
/* Puts each leaf in its place at once, and gives the operands of those that have one. The caller
 * then emits, commits, and clears `pinned`. */
void set_up(struct search *s, const struct leaf *leaves, unsigned count, struct operand *operands);

/* operands.c */
int register_holding(const struct search *s, const struct item *item);
bool cell_holds(const struct search *s, const struct cell *cell, root_set done, unsigned words);
/* The word that a constant address names. */
struct operand word_at(const struct item *leaf);
/* These three want the item ready. They pin the register that they use. */
struct operand operand_at(struct search *s, struct item *address);
struct operand operand_of_item(struct search *s, struct item *item);
struct operand point_at(struct search *s, struct item *address);
/* As point_at(), for an instruction that leaves the register with no known value. */
struct operand give_up_register(struct search *s, struct item *address);
void fill_register(struct search *s, int reg, struct item *item);
/* What an item is a short step from. */
struct item *strip_offsets(struct item *item, int *offset);

/* protect.c: what is still needed survives each store and each call. */
/* Before the root at hand is evaluated, computes what its effect would make dearer. */
void hasten(struct search *s);
/* Right before its effect, saves what would be lost. This seldom changes ACC. */
void protect(struct search *s);
/* Before the register gets `gained`, which may be NULL. */
void evict(struct search *s, int reg, struct item *gained);
/* Copies a word or long from memory, or a register, and keeps ACC. */
void copy_item(struct search *s, struct item *item, struct destination to);

/* roots.c */
void carry_out(struct search *s, struct move move);

/* calls.c */
void select_call(struct search *s);
void select_struct_argument(struct search *s);
void select_assembly(struct search *s);

/* repeats.c */
void select_repeat(struct search *s);
void select_spin(struct search *s);

static inline bool has_temporary(const struct search *s, const struct item *item) {
  return s->now->temporaries[item->index] & HAS_TEMPORARY;
}

static inline unsigned all_words(const struct item *item) {
  return words_of(item) == 2 ? LOW_WORD | HIGH_WORD : LOW_WORD;
}

static inline enum place memory_place(const struct item *item) {
  return words_of(item) == 2 ? PLACE_mem32 : PLACE_mem;
}

static inline enum place place_of_form(enum form form) {
  return form == FORM_LONG   ? PLACE_acc
         : form == FORM_SEXT ? PLACE_sext
         : form == FORM_ZEXT ? PLACE_zext
                             : PLACE_low;
}

#endif
