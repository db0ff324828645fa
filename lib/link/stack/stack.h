/* Worst-case depth of the software and hardware stacks, from the machine code of a linked image.
 *
 * code.c reads the image, walk.c interprets each function and finds its calls, bound.c takes the
 * longest paths through those, and report.c adds the interrupts and writes the result.
 *
 * Software depth counts words from AR1 at the function's entry, the word at AR1 included. Hardware
 * depth counts levels on top of the function's own return address. */
#ifndef C2XX_LINK_STACK_H
#define C2XX_LINK_STACK_H

#include "c2xx/isa.h"
#include "model.h"

/* Overlays share addresses, so code is known by its section. With no section, it is nowhere. */
struct position {
  const struct input_section *section;
  unsigned offset_words;
};

enum stack_kind { SOFTWARE, HARDWARE, STACK_KINDS };
enum { UNBOUNDED = INT_MAX / 2, TRAP_VECTOR = 17, NMI_VECTOR = 18 };

/* Only code that saves the whole hardware stack pops this far below its return address. */
enum { EMPTIED_BELOW_LEVEL = -2 };

/* The net effect of one way through a function. */
struct outcome {
  int depth[STACK_KINDS];
  unsigned arp;
};

struct call {
  struct function *callee;
  int depth[STACK_KINDS]; /* at the callee's entry */
};

/* Code that is entered at one position with one ARP. It includes all that it branches to. */
struct function {
  struct position entry;
  GArray *outcomes, *calls;
  int own_depth[STACK_KINDS]; /* without its calls */
  const char *trouble;        /* why own_depth is UNBOUNDED */
  bool is_walked, looks_like_data;
  bool empties_stack; /* by itself or through I$$SAVE */
  bool enables_on_return;

  /* With all that it calls. */
  int depth[STACK_KINDS];
  struct function *deepest[STACK_KINDS]; /* the callee on the deepest path, or NULL */
  int emptied_levels;      /* the most that are used after I$$SAVE has emptied the hardware stack */
  bool enables_interrupts; /* other than by CLRC INTM and RET, which is how a handler ends */
  bool is_guessed;         /* the bound rests on an assumption about AR1 or a jump */
};

struct analysis {
  struct link *link;
  struct arena *arena;
  GHashTable *labels;   /* position to the struct coff_symbol there */
  GHashTable *referred; /* the positions that hold tables or functions whose address is taken */
  GArray *taken;        /* of struct position: those of them that have a label, in link order */
  GHashTable *referred_by_program; /* those of them that more than the runtime refers to */
  GHashTable *functions;           /* by entry and ARP */
  GPtrArray *walked;               /* of struct function, callees first */
  /* Stand for the targets of a call through a pointer, in the runtime library and outside it. */
  struct function *any_for_runtime, *any_for_program;
  unsigned steps_left, nesting;
};

static inline void *position_key(struct position position) {
  return GSIZE_TO_POINTER(((size_t)position.section->index + 1) << (ISA_WORD_BITS + 1) |
                          position.offset_words);
}

/* code.c */

void code_index(struct analysis *analysis);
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
/* The targets of a BACC whose address came from `table`, which the program has read if `is_read`,
 * and else enters. The caller frees the array. */
GArray *code_jump_targets(const struct analysis *analysis, struct position table, bool is_read);
const char *code_name(const struct analysis *analysis, struct position at);
bool code_is_runtime(struct position at);

/* walk.c */

struct function *function_new(struct analysis *analysis, struct position entry);
/* Interprets the function, and all that it calls, unless that has been done. */
struct function *function_walk(struct analysis *analysis, struct position entry, unsigned arp);

/* bound.c */

/* Finds the depths of all walked functions. Returns those whose address is taken. */
GPtrArray *bounds_find(struct analysis *analysis);

#endif
