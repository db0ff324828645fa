/* Runs a function's nodes and its final code side by side.
 *
 * The nodes run ahead, a block at a time, and write down their effects: accesses to memory, calls
 * and the like. The code then has to do just those, in an order that comes to the same. What it
 * keeps in its own words of the frame is its own business. The values are terms for a proof
 * (prove.c), and numbers for a trial (trial.c). */
#ifndef CODEGEN_VERIFY_CHECK_H
#define CODEGEN_VERIFY_CHECK_H

#include "code.h"
#include "source.h"
#include "terms.h"

enum effect_kind {
  EFFECT_READ,
  EFFECT_WRITE,
  EFFECT_RUN,   /* the effects that follow are those of pass `value` of an RPT of count `address` */
  EFFECT_EVENT, /* `step`, which yields `value` */
};

struct effect {
  enum effect_kind kind;
  bool is_pending; /* never a plain read, which the code may make as often as it likes */
  bool is_barrier; /* it may read and change any memory */
  bool is_used;    /* the code has made the read */
  unsigned order;  /* if nonzero, it comes after all of a lower order */
  struct bits address, value;
  const struct step *step, *object;
  struct bits *arguments; /* of an event; of a run, what its other passes add to ACC */
};

/* A word that only the code knows of: a spilled value, a saved register or an argument. */
struct cell {
  int key;
  struct bits value;
};

/* Where both sides are, on one path. */
struct state {
  const struct source_block *block;
  struct bits *carried; /* the values of the block's `carried` */
  unsigned pc;
  struct bits registers[CHIP_REGISTERS];
  GArray *cells;   /* of struct cell, by key */
  GArray *effects; /* of struct effect */
  /* Indexes of effects: all before these are done, and none from the last on. */
  unsigned first_pending, first_ordered, end_of_done;
  struct scope *scope;
  struct bits given;  /* the outcome of branches that only one side has made so far */
  struct bits tested; /* that of the last branch that both have made */
  unsigned lone_branches;
  bool is_real; /* as far as is known, some input takes this path */
  bool is_joined, has_looped, has_saved_context;
  bool has_lost_read;           /* one that is not matched for sure with a read of the source */
  bool has_acted, has_branched; /* since a loop was last closed */
};

/* A stretch of memory in which the code has words of its own. */
struct region {
  struct bits base;
  int first, end;
};

enum doubt {
  CANNOT_TELL,
  MAY_DIFFER, /* and does, in a trial */
  DIFFERS,
};

enum effort { EFFORT_TRIAL, EFFORT_SAMPLES, EFFORT_PROOF };

struct check {
  struct chip chip;
  struct terms terms;
  struct arena *arena;
  const struct function *fn;
  const struct source *source;
  const GArray *code;
  enum effort effort;

  struct state *state;
  struct bits *values; /* by slot */
  struct bits entry[CHIP_REGISTERS];
  struct bits poison;      /* stands for a value that the source leaves undefined */
  const struct step *step; /* that is being run */
  struct source_line line;
  unsigned orders;
  long steps_taken, step_limit; /* of the code */

  GHashTable *addresses;
  GArray *regions;          /* of struct region; the stack first */
  GArray *objects;          /* of struct interval: the keys that are not cells after all */
  GHashTable *helpers;      /* by symbol: a step that calls it */
  GPtrArray *tables;        /* the lines that have one */
  unsigned next_address[2]; /* in a trial, of data and of program memory */
  struct bits (*draw)(struct check *c, struct interval range);
  void *trial;

  bool is_probing; /* doubts only stop the path */
  bool is_stopped, has_returned;
  const char *doubt, *fault; /* the first of each */
};

static inline struct algebra *algebra_of(struct check *c) {
  return &c->terms.algebra;
}

static inline const struct line *line_at(const struct check *c, unsigned pc) {
  return &g_array_index(c->code, struct line, pc);
}

static inline struct effect *effect_at(const struct state *state, unsigned index) {
  return &g_array_index(state->effects, struct effect, index);
}

static inline bool is_poison(const struct check *c, struct bits value) {
  return value.node == c->poison.node;
}

/* check.c */
void check_start(struct check *c);
void check_use(struct check *c, struct state *state);
struct state *copy_path(const struct state *state);
void free_path(struct state *state);
/* Any value of that many bits. */
struct bits unknown_bits(struct check *c, unsigned bits);
void note_doubt(struct check *c, enum doubt doubt, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Notes it, and stops the path. */
#define STOP(c, ...) (note_doubt(c, __VA_ARGS__), (void)((c)->is_stopped = true))
bool are_same(struct check *c, struct bits a, struct bits b, unsigned bits);
/* Whether they are, even if samples alone are otherwise enough. */
bool are_surely_same(struct check *c, struct bits a, struct bits b, unsigned bits);
/* Whether they are, at least by what is assumed or has just been tested. */
bool are_same_here(struct check *c, struct bits a, struct bits b, unsigned bits);
void expect(struct check *c, struct bits found, struct bits wanted, unsigned bits,
            const char *what);

/* memory.c */
struct bits address_of(struct check *c, struct constant constant);
struct bits page_of_address(struct check *c, struct constant constant);
void add_region(struct check *c, struct bits base, int first, int end);
void add_object(struct check *c, struct bits address, unsigned words);
/* Whether an object reaches up to the address or lies above it, in the same region. */
bool has_object_from(struct check *c, struct bits address);
/* Whether the word at a reduced address is a cell. */
bool is_cell(const struct check *c, struct bits address, int *key);
/* Whether it is the word at AR1, and above the arguments. That is a cell even within an object,
 * which a prologue has yet to make room for. */
bool is_stack_top(struct check *c, struct bits address, int *key);
/* So is a word in which an argument has come, until the object that takes its place is written. */
bool has_cell(const struct check *c, struct bits address, int *key);
void add_cells(struct check *c, struct bits address, unsigned words);
void forget_cells_in_objects(struct check *c);
struct bits read_cell(struct check *c, int key);
void write_cell(struct check *c, int key, struct bits value);
/* Forgets the cells among `words` words from `address` on. */
void forget_cells(struct check *c, struct bits address, int words);
/* How far above the stack pointer on entry the address is, if that is a number. */
bool stack_offset(struct check *c, struct bits address, int *offset);
struct bits read_program(struct check *c, struct bits address);

/* effects.c */
struct effect *add_effect(struct check *c, struct effect effect);
/* `order` is 0 unless the access is volatile. */
struct bits source_reads(struct check *c, struct bits address, const struct step *object,
                         unsigned order);
void source_writes(struct check *c, struct bits address, const struct step *object, unsigned order,
                   struct bits word);
struct bits code_reads(struct check *c, struct bits address);
void code_writes(struct check *c, struct bits address, struct bits word);
/* The next ordered effect, if it is an event of that operation. */
struct effect *next_event(struct check *c, enum op op);
/* The same, now done; or NULL after a doubt about the code's `deed`. */
const struct effect *take_event(struct check *c, enum op op, const char *deed);
void complete_effect(struct check *c, struct effect *effect);
bool has_pending_effects(const struct state *state);
const char *describe_pending(struct check *c);
/* Once all are done: leaves only some plain reads, which say what memory holds. */
void settle_effects(struct check *c);
/* Likewise, but loses nothing: drops only what the last barrier has put out of date. */
void drop_old_effects(struct check *c);

/* run_source.c */
struct bits step_value(struct check *c, const struct step *step);
/* The value of a derived step, from those of its arguments. */
struct bits derive(struct check *c, const struct step *step);
/* Takes the step's facts to hold for `value`. Returns it, or poison if they cannot. */
struct bits assume_facts(struct check *c, const struct step *step, struct bits value);
struct bits helper_result(struct check *c, const struct step *helper, struct bits x, struct bits y);
/* Runs the state's block. Returns the truth of its branch, or the index into its table. */
struct bits run_block(struct check *c);
/* Takes `state`, whose block has just run, on to the start of `to`. */
void carry_into(struct check *c, struct state *state, const struct source_block *to);

/* run_code.c */
void connect_chip(struct check *c);
/* Runs one line. Returns false at a jump that depends on data, and gives the truth of its condition
 * or its address. */
bool run_line(struct check *c, struct bits *choice);
void take_branch(struct check *c, struct state *state, bool is_taken);
void jump_to(struct check *c, struct bits address);

/* conventions.c */
struct constant resolve_alias(struct constant constant);
/* An address that is sure to lie in the same data page, and is the same for all such. */
struct constant page_anchor(struct constant resolved);
struct bits frame_address(struct check *c, const struct variable *object);
struct bits parameter_value(struct check *c, const struct step *step);
void enter_function(struct check *c);
void call_function(struct check *c, const struct line *line, struct bits target, bool is_jump);
void leave_function(struct check *c, struct bits return_address);
void run_unseen_assembly(struct check *c);
/* Whether the line may change INTM though the source does not. */
bool ends_handler(const struct check *c, unsigned pc);

/* join.c */
struct junction {
  struct state *state; /* covers all that have arrived */
  struct scope *scope; /* that they have in common */
  unsigned first_term; /* that was made after the first arrived */
  GPtrArray *variables;
};

/* Brings a state with no pending effects into the form that junctions hold. */
void settle_state(struct check *c);
/* Widens the junction to cover the current state too. Returns whether that changed it. */
bool join_state(struct check *c, struct junction *junction);

/* prove.c, trial.c: `model` names the function, the code and the effort. They leave `doubt` and
 * `fault` in it. */
void prove_function(struct check *model);
/* Starts no trial after `steps` instructions. Returns whether any has got anywhere. */
bool try_function(struct check *model, long steps);

#endif
