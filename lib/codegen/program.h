/* What the back end knows of a module: symbols, functions and their flow graphs.
 *
 * A block holds code in one of two forms. Until instruction selection it is a list of nodes in SSA
 * form (node.h); after it, a list of machine instructions (insn.h). The graph is the same. */
#ifndef CODEGEN_PROGRAM_H
#define CODEGEN_PROGRAM_H

#include "c2xx/arena.h"
#include "c2xx/codegen.h"
#include "c2xx/isa.h"

#include <assert.h>
#include <stdint.h>

enum { WORD_BITS = ISA_WORD_BITS, WORD_MASK = 0xFFFF, LONG_BITS = 2 * WORD_BITS };
enum { MAX_SHORT = UINT8_MAX };     /* a constant within the first word, as of ADRK */
enum { MAX_SHIFT = WORD_BITS - 1 }; /* of a word on its way into ACC */

enum { MAX_PAGE_SHARER_WORDS = 16 }; /* a larger variable joins others only for a gain */

/* Address registers, and sets of them. */
enum {
  NO_REGISTER = -1,
  FRAME_POINTER = 0,
  STACK_POINTER = 1,
  FRAME_CURSOR = 2, /* of TI's frame, in which AR0 stays put */
  CALLER_SAVED = 0x3C,
  ARGUMENT_REGISTERS = 0x38, /* of private functions */
  REGISTER_VARIABLES = 0xC0,
  CALLEE_SAVED = REGISTER_VARIABLES | 1 << FRAME_POINTER,
};

/* Levels of the hardware stack, counting the call itself. I$$SAVE allows interrupted code six. A
 * function uses no more than TI's would, and for a moment one more: to move a word, or to call an
 * outlined fragment. That leaves one for a caller in assembly. */
enum { HELPER_LEVELS = 3, MAX_HELD_LEVELS = 4, INTERRUPTIBLE_LEVELS = 6, UNBOUNDED_LEVELS = 100 };

/* For sorting: below 0 if x comes before y in ascending order. */
static inline int order_of(double x, double y) {
  return (x > y) - (x < y);
}

/* A value that the linker knows: a number, or a symbol's address plus a number. */
struct constant {
  struct symbol *symbol;
  int32_t value;
};

enum symbol_kind {
  SYMBOL_FUNCTION,
  SYMBOL_VARIABLE,
  SYMBOL_CONSTANT, /* in data space */
  SYMBOL_PROGRAM,  /* a constant in program space */
  SYMBOL_FRAME,    /* a static frame, an object in one, or an area that frames share */
  SYMBOL_LABEL,    /* within a function's own sections */
};

struct symbol {
  const char *name;
  unsigned id;
  enum symbol_kind kind;
  bool is_defined, is_global, is_weak;
  bool is_kept;       /* by the linker, though nothing refers to it */
  bool is_referenced; /* by what has been written out */
  bool is_scalar, is_alone, is_never_zeroed, needs_daram, has_spare_word, holds_frames;
  bool is_pool;        /* of constants: nothing writes it */
  const char *section; /* named by the user, or NULL */
  unsigned size_words, alignment_words;
  GArray *image;              /* of struct constant, up to the last word that is not zero */
  unsigned initialized_words; /* by the source, zeros included */
  const char *debug_name, *debug_type;
  const char *debug_offset; /* if it is only a part of what those describe: where that starts */
  struct function *function;
  struct symbol *parent; /* an alias or part of that symbol, `parent_offset` words into it */
  int parent_offset;
  GPtrArray *history;    /* the scalars that are its words after the first; or NULL */
  struct symbol *newest; /* in whose `history` it is, as word number `age` */
  unsigned age;
  struct page_block *block; /* or NULL, if it may lie across a page boundary */
  unsigned block_offset;
};

/* Symbols that the linker keeps together: within a data page, or from the start of one. */
struct page_block {
  GPtrArray *members;
  unsigned size_words;
  bool needs_daram;
};

/* A place for a value or an object of the running function. */
struct variable {
  unsigned id, words;
  bool is_object;    /* its address is taken */
  bool is_argument;  /* its position is fixed by the caller */
  bool is_static;    /* in the function's static frame, not on the stack */
  bool is_in_frame;  /* it has been given words there */
  bool on_stack_top; /* in the free word at AR1 */
  int position;      /* of its first word: arguments end at -1 and locals start at 0 */
  int reg;           /* in which a parameter arrives, or NO_REGISTER */
  /* The words that all callers together save by passing a parameter there, and not in memory. */
  double gain_in_accumulator, gain_in_register;
  const char *debug_name, *debug_type, *debug_scope;
};

/* A variable of the source of an optimized function, and what is left of it. */
struct debug_variable {
  const char *name, *type, *scope;
  const struct variable *parameter; /* that brings its first word, or NULL */
  const char *constant; /* or else what every call would pass, as the assembler writes it */
  bool is_kept;
  const struct variable *object; /* that it is, or else: */
  const struct symbol *static_object;
};

struct source_line {
  const char *file;
  unsigned line;
  bool is_in_body;                    /* which may start on the line of the heading */
  const struct inlined_call *inlined; /* through which the line has come here, or NULL */
};

struct inlined_call {
  const char *callee;
  struct source_line site;
  unsigned depth; /* 1 for a call in the function's own source */
};

/* A counter of the source's profile (c2xx/source_profile.h), and what is added to it. */
struct tally {
  const char *counter;
  unsigned times;
  const struct tally *next;
};

/* One way on from a branch. */
struct way {
  double weight; /* beside the branch's others, as opt knows it; 0 if it does not */
  double share;  /* of the branch's runs; made by cfg_analyze() */
  const struct tally *tallies;
};

struct block {
  unsigned id;    /* for life */
  unsigned index; /* in the function's list */
  GPtrArray *predecessors, *successors;
  GArray *ways; /* of struct way, one for each successor */
  struct node *first_node, *last_node;
  struct insn *first, *last;
  double likelihood;  /* a guess for the first of two successors, if they have no weights; or 0 */
  double trip_count;  /* of the loop that it heads; 0 if unknown */
  unsigned most_runs; /* for each entry into that loop, as the source states it; or 0 */
  bool is_dead_end;   /* control never leaves it */
  bool is_optimized;  /* the loop that it heads */
  bool stays_rolled;  /* likewise */
  bool is_delay;      /* likewise; set by selection */
  bool is_cut_off;    /* from the block before it, for selection */
  bool is_passage;    /* empty, and left out of the final code */
  bool is_target;     /* of a branch in the final code */
  /* Made by cfg_analyze(). */
  struct block *dominator;
  unsigned dominator_first, dominator_last; /* its subtree, numbered in preorder */
  struct loop *loop;                        /* the innermost */
  double frequency;                         /* for each call of the function */
  int stack_floor, exit_stack_floor;        /* the lowest that AR1 may be, at its two ends */
  uint32_t live_in, live_out;               /* made by machine_liveness() */
};

struct loop {
  struct block *header;
  struct block *preheader, *latch; /* NULL unless there is exactly one */
  struct loop *parent;
  unsigned depth;
  GPtrArray *blocks; /* in reverse postorder, those of inner loops included */
  unsigned exit_count;
  bool is_innermost;
};

/* Settings of the status registers that instructions depend on. */
enum mode { MODE_DP, MODE_SXM, MODE_OVM, MODE_COUNT };
enum { MODE_UNKNOWN = -1, MODE_KEPT = -2 };

/* What a call does to its caller. */
struct call_effects {
  uint8_t clobbered_registers;
  unsigned hardware_levels;
  int64_t modes[MODE_COUNT]; /* on return: a value, MODE_UNKNOWN or MODE_KEPT */
  bool keeps_multiplier;     /* T and P */
};

struct function {
  struct module *module;
  struct arena *arena;
  struct symbol *symbol;
  GPtrArray *blocks; /* the entry first; in reverse postorder until block layout */
  GPtrArray *loops;  /* inner before outer */
  GPtrArray *variables;
  GPtrArray *parameters; /* a variable for each scalar part or struct, as a call lists them */
  GPtrArray *callees;    /* the functions of this module that it calls */
  GHashTable *leaves;    /* nodes that belong to no block */
  unsigned block_count, node_count; /* ever made */
  struct source_line line;
  GArray *debug_variables;
  bool returns_result; /* as the source says, and in ACC */
  bool returns_long_long;

  bool optimizes, prefers_size, is_lean, has_debug_info;
  bool is_handler, is_reset, is_private, is_recursive;
  bool is_outermost; /* its only caller keeps nothing in registers or on the hardware stack */
  bool pops_return_address; /* off the hardware stack, before its first call */
  bool calls_setjmp;        /* and so is not optimized, and shares no word between variables */
  bool has_fixed_frame;     /* TI's full frame, with AR0 at rest */
  bool uses_are_counted;
  uint8_t reserved_registers;
  const char *root;                /* with a static frame: the one root that reaches it */
  struct symbol *static_frame;     /* or NULL */
  GPtrArray *static_objects;       /* symbols within it */
  struct variable *in_accumulator; /* the parameter of a private function that arrives in ACC */
  int64_t
      entry_modes[MODE_COUNT]; /* that a private function asks of its callers, or MODE_UNKNOWN */
  GArray *wishes[MODE_COUNT];  /* of int64_t: what the code after each call of it needs; or NULL */
  unsigned call_count;         /* the places in the module that call it */
  uint8_t accumulator_form, result_form; /* of enum form */
  unsigned argument_words;
  unsigned local_words; /* on the stack */
  unsigned saved_words; /* between arguments and locals */
  int frame_register;   /* that a short frame falls back on: AR0, unless loops need that */
  int stride;           /* a constant that AR0 holds, to step other registers by; or 0 */
  double frequency;     /* its calls in a run of the program */

  const char *source_id; /* in a profile; or NULL */
  double pace;           /* see IR_ATTR_PACE */
  bool is_measured;      /* a profile has given its calls, and the weights of its branches */
  bool is_urgent;        /* none of it is cold, whatever they say */
  double heat;           /* the words that a cycle in each call is worth; 0 if not measured */

  bool has_effects; /* its registers are allocated, so that `effects` holds */
  struct call_effects effects;
  struct source *source; /* for verify/: the nodes before selection */
};

struct module {
  struct arena *arena;
  const struct codegen_options *options;
  struct diagnostics *diag;
  GPtrArray *symbols, *functions;
  GHashTable *symbols_by_name;
  const char *source_name, *assembly;
  unsigned daram_words;       /* not yet claimed */
  uint8_t reserved_registers; /* by any of its functions */
  bool is_legacy;             /* a function that it does not define may return with any ARP */
  bool divides_by_long;       /* then that helper is linked anyway, and serves for words too */
  struct grammar *grammar;
  struct symbol *stack; /* the start of .stack, if a reset entry needs it */
};

/* program.c */
struct module *module_new(const struct codegen_options *options, struct diagnostics *diag);
/* A new symbol. Its name is made legal, and unique. */
struct symbol *module_add_symbol(struct module *module, enum symbol_kind kind, const char *name);
/* The function of that name, which the runtime supplies unless the module does. */
struct symbol *runtime_function(struct module *module, const char *name);
/* Whether the function of that name is sure to be the runtime's, so that its work may go in line.
 */
bool is_left_to_runtime(const struct module *module, const char *name);
struct function *module_add_function(struct module *module, struct symbol *symbol);
struct variable *variable_new(struct function *fn, unsigned words);
/* The definition that a call of `symbol` is sure to reach, or NULL. */
struct function *known_function(const struct symbol *symbol);
/* The effects of calling `callee`, which is NULL for a call through a pointer. */
struct call_effects effects_of_call(const struct symbol *callee);
/* The address registers that the callers of `fn` count on finding unchanged. */
unsigned preserved_registers(const struct function *fn);
/* Asks for a variable, or else for all `pointees`, to be in DARAM, where alone DMOV is sure to
 * work. Returns whether they will. */
bool claim_daram_for(struct module *module, struct symbol *object, const GPtrArray *pointees);
/* The price of code in `block`. -Otime and -Ospace differ in these weights. */
double code_cost(const struct function *fn, const struct block *block, double words, double cycles);

/* The function's goal is space, or a profile shows that this part of it hardly runs. */
bool block_prefers_size(const struct function *fn, const struct block *block);

static inline bool has_variable_strides(const struct function *fn) {
  return fn->frame_register != FRAME_POINTER;
}

/* It is compiled before all its callers, and so can tell them where to put its arguments. */
static inline bool chooses_convention(const struct function *fn) {
  return fn->is_private && fn->optimizes && !fn->is_recursive && !fn->has_fixed_frame;
}

static inline bool prefers_speed(const struct function *fn) {
  return fn->optimizes && !fn->prefers_size;
}

/* It is likely to lie in one data page with the static frames and others of its kind. */
static inline bool may_share_page(const struct symbol *symbol) {
  return symbol->kind == SYMBOL_FRAME ||
         (symbol->is_defined && !symbol->section && !symbol->is_weak &&
          symbol->size_words <= MAX_PAGE_SHARER_WORDS);
}

/* It may or may not stand for its parent, so it is no object of its own. */
static inline bool is_weak_alias(const struct symbol *symbol) {
  return symbol && symbol->is_weak && symbol->parent;
}

/* What a word of a variable or constant holds at the start. */
static inline struct constant initial_word(const struct symbol *symbol, unsigned index) {
  bool is_given = symbol->image && index < symbol->image->len;
  return is_given ? g_array_index(symbol->image, struct constant, index) : (struct constant){0};
}

/* A static frame holds the arguments of a private function, then the other variables. */
static inline unsigned static_argument_words(const struct function *fn) {
  return fn->is_private ? fn->argument_words : 0;
}

static inline struct block *entry_block(const struct function *fn) {
  return fn->blocks->pdata[0];
}

static inline struct block *successor(const struct block *block, unsigned index) {
  return block->successors->pdata[index];
}

static inline struct way *way_at(const struct block *block, unsigned index) {
  return &g_array_index(block->ways, struct way, index);
}

static inline struct block *predecessor(const struct block *block, unsigned index) {
  return block->predecessors->pdata[index];
}

/* graph/edges.c. Phis follow every change of a block's predecessors. */
struct block *cfg_add_block(struct function *fn);
void edge_add(struct block *from, struct block *to);
void edge_remove(struct block *from, struct block *to);
/* Leads the edge to `new_to`, whose phis the caller extends. */
void edge_redirect(struct block *from, struct block *to, struct block *new_to);
/* Puts an empty block on the edge. */
struct block *edge_split(struct function *fn, struct block *from, struct block *to);
void edges_split_critical(struct function *fn);
/* Of a block that has two. */
void swap_successors(struct block *block);
/* Gives the successors of `from` to `to`, which has none. */
void edges_transfer(struct block *from, struct block *to);
unsigned predecessor_index(const struct block *block, const struct block *from);
struct way *way_to(const struct block *from, const struct block *to);
/* Lets the way also count for `tallies`, so many times over. */
void way_count(struct arena *arena, struct way *way, const struct tally *tallies, unsigned times);
/* Whether all of its two or more ways have weights. */
bool has_weights(const struct block *block);

/* graph/analyze.c: drops unreachable blocks; finds order, dominators, loops and frequencies. */
void cfg_analyze(struct function *fn);
bool dominates(const struct block *a, const struct block *b);
bool loop_contains(const struct loop *loop, const struct block *block);
unsigned loop_depth(const struct block *block);

/* graph/frequency.c */
void frequencies_estimate(struct function *fn);
bool enters_any_loop(const struct block *from);
struct block *hottest_predecessor(const struct block *block);
double edge_frequency(const struct block *from, const struct block *to);

/* What it costs that an empty block gets code, beside that code: one on an edge may need a jump. */
double cost_of_jump(const struct function *fn, const struct block *block);

/* graph/calls.c: sorts the functions, callees first, marks the recursive ones, and tells each what
 * its calls are like. */
void call_graph_order(struct module *module);

#endif
