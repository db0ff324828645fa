/* The flow graph of a linked program, recovered from its machine code. Stack bounds, placement and
 * timing all read this one graph, so they cover assembly and objects without source alike.
 *
 * code.c reads the sections, walk.c follows each routine and records its steps and edges, roots.c
 * finds where to start and where calls through pointers go, and blocks.c finds blocks and loops.
 *
 * Software depth counts words from AR1 at the routine's entry, the word at AR1 included. Hardware
 * depth counts levels on top of the routine's own return address. */
#ifndef C2XX_LINK_GRAPH_H
#define C2XX_LINK_GRAPH_H

#include "c2xx/isa.h"
#include "model.h"

enum stack_kind { SOFTWARE, HARDWARE, STACK_KINDS };
enum { UNBOUNDED = INT_MAX / 2, VARIES = INT_MIN, TRAP_VECTOR = 17, NMI_VECTOR = 18 };

/* Only code that saves the whole hardware stack pops this far below its return address. */
enum { EMPTIED_BELOW_LEVEL = -2 };

/* One way on from an instruction. With neither `to` nor `returns`, it calls what never returns. */
struct edge {
  struct step_of_code *from, *to;
  struct edge *next;
  bool is_taken, calls, returns; /* a tail call both calls and returns */
  unsigned index;                /* in its routine, if it ends a block */
};

/* An instruction within a routine. */
struct step_of_code {
  struct position at;
  unsigned index; /* in its routine */
  struct isa_instruction instruction;
  /* Of the first word, as for a direct operand, and of the word that holds the constant. */
  const struct relocation *operand_relocation, *constant_relocation;
  int arp, depth_words; /* before it, or VARIES */
  struct edge *edges;
  GPtrArray *callees; /* of struct routine, if an edge calls */
  bool calls_through_pointer;
  bool asks_host; /* a simulator answers a request just before it */
  struct block *block;
};

struct block {
  unsigned index; /* in its routine */
  struct step_of_code **steps;
  unsigned step_count;
  struct loop *loop; /* the innermost that holds it, or NULL */
};

/* Blocks with consecutive indexes, of which the first is the header. Edges to that from within
 * close the loop. A loop made with goto may be entered at other blocks too. */
struct loop {
  unsigned index, first, end;
  struct loop *outer;
  bool is_entered_midway;  /* always, as it shares its start with a loop within it */
  uint32_t stated_repeats; /* how often the user says that it is closed at most, or UINT32_MAX */
  GArray *exits; /* the indexes of the blocks that it leads to; the count of blocks for a return */
};

/* Code that is entered at one position, with all that it branches to. */
struct routine {
  unsigned index;
  struct position entry;
  GPtrArray *steps; /* the first is the entry, unless that holds no instruction */
  /* Each block comes before those that it leads to, but for edges that close a loop. */
  GPtrArray *blocks, *loops, *edges;
  const char *trouble; /* why the graph is not whole */
  bool returns, looks_like_data;
  bool is_used; /* a root leads to it; the others are tables that were tried as code */
  bool is_handler, returns_twice, loads_stack_pointer;
  bool is_taken;    /* a pointer may lead to it */
  bool is_run_into; /* another routine goes through its entry without calling it */
};

/* The net effect of one way through a routine. */
struct outcome {
  int depth[STACK_KINDS];
  unsigned arp;
};

struct call {
  struct walk *callee;
  const struct step_of_code *step;
  int depth[STACK_KINDS]; /* at the callee's entry */
};

/* A routine as it behaves when entered with one ARP. */
struct walk {
  struct routine *routine;
  GArray *outcomes, *calls;
  int own_depth[STACK_KINDS]; /* without its calls */
  const char *trouble;        /* why own_depth is UNBOUNDED */
  bool is_finished;
  bool empties_stack; /* by itself or through I$$SAVE */
  bool enables_on_return;
  bool moves_stack; /* it loads AR1 with another stack's address */

  /* With all that it calls, once stack/bound.c has added that. */
  int depth[STACK_KINDS];
  const struct call *deepest[STACK_KINDS]; /* on the deepest path, or NULL */
  int emptied_levels;      /* the most that are used after I$$SAVE has emptied the hardware stack */
  bool enables_interrupts; /* other than by CLRC INTM and RET, which is how a handler ends */
  bool is_guessed;         /* the bound rests on an assumption about AR1 or a jump */
};

enum root_kind {
  ROOT_MAIN,
  ROOT_TASK,    /* its address is taken, and it never returns */
  ROOT_POINTER, /* likewise, and it returns */
  ROOT_HANDLER,
  ROOT_STRAY_VECTOR, /* a branch that nothing leads to, in a table of vectors of its own kind */
  ROOT_UNUSED,       /* a function that nothing is seen to call */
};

struct root {
  enum root_kind kind;
  const char *name;
  struct walk *walk;
  struct routine *slot; /* of a handler: its vector, which branches to it */
  unsigned vector;      /* the first that leads to it */
  bool is_unmaskable;
};

struct graph {
  struct link *link;
  struct arena *arena;
  GPtrArray *routines; /* in the order found */
  GPtrArray *walks;    /* callees first */
  GPtrArray *roots;    /* main is the first, if the program has a known start */
  bool has_unknown_handler, has_unknown_target, has_read_files;
  bool has_op[ISA_OP_COUNT];

  GHashTable *labels;   /* position to the struct coff_symbol there */
  GHashTable *referred; /* the positions that hold tables or functions whose address is taken */
  GArray *taken;        /* of struct position: those of them that may be functions, in link order */
  GHashTable *referred_by_program; /* those of them that more than the runtime refers to */
  GHashTable *stated;  /* position to the most times that the user says it runs in its loop */
  GHashTable *tabled;  /* the positions that are reached through a table that the code shows */
  GHashTable *covered; /* the positions of all steps */
  GHashTable *lines;   /* by section, once they are asked for */
  GHashTable *routines_by_entry, *walks_by_entry, *steps_by_routine;
  struct position host_request;
  unsigned steps_left, nesting;
};

static inline void *position_key(struct position position) {
  return GSIZE_TO_POINTER(((size_t)position.section->index + 1) << (ISA_WORD_BITS + 1) |
                          position.offset_words);
}

static inline bool position_equals(struct position a, struct position b) {
  return a.section == b.section && a.offset_words == b.offset_words;
}

static inline struct position position_after(struct position at, unsigned words) {
  return (struct position){at.section, at.offset_words + words};
}

static inline unsigned position_address(struct position at) {
  return at.section->segment->run.word + at.section->offset_words + at.offset_words;
}

static inline struct step_of_code *block_last(const struct block *block) {
  return block->steps[block->step_count - 1];
}

static inline bool loop_holds(const struct loop *loop, const struct step_of_code *step) {
  return step && step->block->index - loop->first < loop->end - loop->first;
}

static inline struct step_of_code *loop_start(const struct routine *routine,
                                              const struct loop *loop) {
  return ((struct block *)routine->blocks->pdata[loop->first])->steps[0];
}

/* roots.c */

/* For the latest layout. It lives as long as the link. */
struct graph *graph_recover(struct link *link);
/* Whether code may run on a stack outside `.stack`, as tasks do. */
bool graph_has_other_stacks(const struct graph *graph);

/* code.c */

void code_index(struct graph *graph);
bool code_is_at(struct position at);
struct position code_at_address(const struct link *link, unsigned address);
struct position code_of_symbol(const struct symbol *symbol);
/* Returns the instruction's length, or 0 if there is none. */
unsigned code_decode(struct position at, struct isa_instruction *instruction);
/* What the relocation of the word at `at` points to, if it has one. */
struct position code_referred_by(struct position at);
/* Where a branch or call at `at` goes. */
struct position code_target(const struct link *link, struct position at);
/* Whether that is a weak symbol that nothing defines, which a program tests before it goes there.
 */
bool code_target_is_absent(struct position at);
/* The addresses that a table holds. The caller frees the array, here and below. */
GArray *code_table_words(const struct graph *graph, struct position table);
/* The entries of a table of code, such as a row of branches, that lie `stride_words` apart. */
GArray *code_table_entries(const struct graph *graph, struct position table, unsigned stride_words);
/* The jump tables that our compiler has made for the section, or nowhere. */
struct position code_switch_tables(const struct input_section *code);
/* Whether a function starts there, as opposed to a label within one. */
bool code_starts_function(const struct graph *graph, struct position at);
const char *code_name(const struct graph *graph, struct position at);
bool code_is_compiled_function(struct position at);
bool code_is_runtime(struct position at);
/* Of bool, by the word of a .cinit section: whether it says where a record goes. */
GArray *code_cinit_destinations(const struct input_section *cinit);

/* walk.c */

/* Follows the routine, and all that it calls, unless that has been done. */
struct walk *walk_routine(struct graph *graph, struct position entry, unsigned arp);

/* pointers.c */

/* Gives the calls through pointers their callees, among the routines whose address is taken. */
void pointers_resolve(struct graph *graph);
/* Whether the notes show that the call could reach the callee only through a cast. */
bool pointer_has_other_type(const struct graph *graph, const struct step_of_code *call,
                            const struct routine *callee);

/* stated.c */

/* Reads the bounds that the objects state. */
void stated_read(struct graph *graph);
/* Adds those of a file, once the graph is whole. */
void stated_read_file(struct graph *graph, struct diagnostics *diag, const char *path);
/* The most passes that are stated for a repeated instruction, or UINT32_MAX. */
uint32_t stated_passes(const struct graph *graph, const struct step_of_code *repeat);
bool stated_is_in(const struct graph *graph, const struct block *block);
/* Gives the loops of the routine their stated bounds. */
void stated_apply(const struct graph *graph, const struct routine *routine);

/* lines.c */

/* Where the instruction is in the source; a line of 0 if that is not known. */
struct location code_location(struct graph *graph, struct position at);

/* blocks.c */

/* Gives the routine its blocks, loops and numbered edges, unless it has them. */
void blocks_find(struct graph *graph, struct routine *routine);

#endif
