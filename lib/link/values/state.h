/* The machine as abstract execution sees it: the registers, and those words of memory of which
 * something is known. */
#ifndef C2XX_LINK_STATE_H
#define C2XX_LINK_STATE_H

#include "value.h"
#include "values.h"

/* AR0 to AR7 come first. DP has the section of its LDP, and in `number` the offset in that.
 * PUSHED is the top of the hardware stack, through which code copies words. */
enum {
  REGISTER_T = ISA_AR_COUNT,
  REGISTER_DP,
  REGISTER_PUSHED,
  REGISTER_ACC,
  REGISTER_P,
  REGISTER_COUNT
};
enum mode {
  MODE_ARP,
  MODE_ARB,
  MODE_SXM,
  MODE_OVM,
  MODE_PM,
  MODE_INTM,
  MODE_WAITS_ARE_SET,
  MODE_COUNT
};
enum { FLAG_C, FLAG_TC, FLAG_COUNT };
enum { UNKNOWN_MODE = -1, MAX_CELLS = 192 };
/* The offset that AR1 has at first, and the bit that sets a stack cell's key apart. */
enum { STACK_ORIGIN = 0x2000, ON_STACK = 1 << ISA_WORD_BITS };

struct flag {
  enum truth truth;
  uint32_t symbol;         /* that it tells about, or NO_SYMBOL */
  struct interval when[2]; /* where that lies if the flag is clear, and if it is set */
  uint32_t shifted_bits;   /* of NORM: the low bits of ACC that are 0 if it is clear */
  struct interval tested;  /* what it was made from, which shows whether a loop gets anywhere */
};

struct cell {
  uint32_t key; /* the address, or ON_STACK plus the offset */
  uint32_t used_at;
  bool is_saved_register; /* no pointer leads here */
  bool is_taken, is_shared;
  bool is_volatile; /* what is written there is known until the next call or return */
  struct value value;
};

struct state {
  struct value registers[REGISTER_COUNT];
  struct flag flags[FLAG_COUNT];
  int modes[MODE_COUNT];
  struct interval passes; /* that RPT has asked for; 0 if none */
  struct reach escaped;   /* the frames that an unknown pointer may lead into */
  unsigned cell_count;
  struct cell cells[MAX_CELLS]; /* by key */
};

/* By input section. */
struct section_use {
  bool is_taken;  /* an unknown pointer may lead into it */
  bool is_shared; /* an interrupt or another task may change it */
  /* Its leading static frames, which are never shared: nothing can enter their functions twice. */
  unsigned frame_words;
};

struct machine {
  struct values *values;
  const struct link *link;
  enum effort effort;
  struct section_use *uses;
  const bool *is_volatile;
  GHashTable *pooled; /* by data address: the struct value of a constant in a pool */
  uint32_t next_symbol;
  uint64_t steps;
  GPtrArray *spare_states;
  /* Of the block that runs: */
  uint32_t call; /* a number for this call of its routine */
  bool notes_numbers;
};

static inline enum truth truth_of(bool may_hold, bool may_fail) {
  return may_hold && may_fail ? MAYBE : may_hold ? YES : NO;
}

static inline const struct input_section *region_section(const struct machine *m, uint32_t region) {
  return region >= REGION_SECTIONS ? m->link->sections->pdata[region - REGION_SECTIONS] : NULL;
}

/* Gives the value a symbol, unless it is constant or has one. */
static inline struct value machine_name(struct machine *m, struct value value) {
  if (value.range.span && !value.symbol)
    value.symbol = m->next_symbol++;
  return value;
}

/* state.c */

/* Nothing is known in it, but that AR1 points to the stack. */
struct state *state_new(struct machine *m);
struct state *machine_copy(struct machine *m, const struct state *state);
void machine_release(struct machine *m, struct state *state);
/* AR1 points at that offset of the stack. */
void state_set_stack_pointer(struct state *state, uint16_t offset, struct reach frame);
/* Narrows all that depends on the symbol. Returns false if the state is then impossible. */
bool state_narrow(struct state *state, uint32_t symbol, struct interval interval);

void state_join(struct machine *m, struct state *into, const struct state *from);
/* Returns whether `into` has changed. Its symbols from `first_free` on stand for anything. */
bool state_widen(struct machine *m, struct state *into, const struct state *from,
                 uint32_t first_free);
/* The same for the entry of a summary, which keeps a cell for each that either has. */
bool state_widen_entry(struct machine *m, struct state *into, const struct state *from);
/* Gives each value a symbol of its own, and returns the first. */
uint32_t state_rename(struct machine *m, struct state *entry);
/* What `exit` is, if it was reached from `actual` and not from the renamed `entry` that covers it.
 */
struct state *state_instantiate(struct machine *m, const struct state *exit,
                                const struct state *entry, uint32_t first_symbol,
                                const struct state *actual);

/* memory.c */

struct cell *memory_cell(const struct state *state, uint32_t key);
/* Each access also enters its address, which may be a range, in `operand`. `keeps` says whether the
 * word deserves a cell. */
struct value memory_read(struct machine *m, struct state *state, struct value address,
                         struct operand *operand, bool keeps);
/* Returns the cell, if the word has one now. */
struct cell *memory_write(struct machine *m, struct state *state, struct value address,
                          struct value word, struct operand *operand, bool keeps);
struct value memory_read_program(struct machine *m, struct value address, struct operand *operand);
void memory_note(const struct machine *m, struct value address, enum space space,
                 struct operand *operand);
/* What a relocation makes of `number`. */
struct value memory_address(const struct relocation *relocation, int32_t number);

enum forgetting { FORGET_SHARED, FORGET_VOLATILE, FORGET_REACHABLE, FORGET_STATIC, FORGET_STACK };
void memory_forget(struct state *state, enum forgetting what);
/* After a return, forgets what lies above AR1, and the unknown words first used since `time`. */
void memory_leave_frame(struct state *state, uint32_t time);

/* sharing.c */

struct section_use *sharing_find(struct graph *graph);
/* By data address. */
bool *sharing_find_volatile(struct graph *graph);

/* pools.c */

GHashTable *pools_find(struct graph *graph);

/* step.c */

/* Executes any instruction but a jump. */
void step_execute(struct machine *m, struct state *state, const struct step_of_code *step,
                  struct step_facts *facts);
/* Whether the jump is taken. `tested` is what decides that. */
enum truth step_decide(const struct state *state, const struct step_of_code *step,
                       struct step_facts *facts, struct interval *tested);
/* Executes the jump. Returns false if it cannot go that way after all. */
bool step_jump(struct machine *m, struct state *state, const struct step_of_code *step,
               bool is_taken);

/* arithmetic.c */

/* Executes the instruction's work on ACC, P, T and the flags, with `word` as its operand. */
void arithmetic_execute(struct machine *m, struct state *state,
                        const struct isa_instruction *instruction, struct value word);
/* The same for all passes of one under RPT, whose operand is `word` in each. */
void arithmetic_repeat(struct machine *m, struct state *state,
                       const struct isa_instruction *instruction, struct value word,
                       struct interval passes);
struct value arithmetic_product(const struct state *state);
/* A flag that is set just if the value lies in the interval. */
struct flag flag_for(struct value value, struct interval interval);

#endif
