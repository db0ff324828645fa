/* Where variables and registers hold something that is still to be read. */
#ifndef CODEGEN_LIVENESS_H
#define CODEGEN_LIVENESS_H

#include "passes.h"

/* Instructions are numbered along the blocks. One reads at its `position` and writes at the next
 * number; a block has two more numbers at each end. A set of positions is a GArray of ranges, in
 * order and apart. */
struct range {
  unsigned start, end;
};

/* How an instruction uses a variable that is no object. */
struct reference {
  struct insn *insn;
  struct variable *variable;
  uint8_t first_word, words;
  bool reads, writes;
};

enum { MAX_REFERENCES = 2, MAX_VARIABLE_WORDS = 2 };

struct liveness {
  struct arena *arena;
  unsigned position_count;
  struct range *blocks; /* by index */
  GArray **references;  /* by variable, in order; NULL if it has none */
  GArray **words;       /* MAX_VARIABLE_WORDS sets for each variable; NULL if empty */
};

/* liveness.c */
unsigned references_of(struct insn *insn, struct reference out[MAX_REFERENCES]);
struct liveness *liveness_new(struct function *fn);
void liveness_free(struct liveness *live);
typedef struct liveness liveness;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(liveness, liveness_free)

static inline GArray *word_ranges(const struct liveness *live, const struct variable *variable,
                                  unsigned word) {
  return live->words[variable->id * MAX_VARIABLE_WORDS + word];
}

/* Whether any of `words` words at a temporary operand is live at `position`. */
bool is_live_at(const struct liveness *live, const struct operand *operand, unsigned words,
                unsigned position);

/* ranges.c. NULL is the empty set. */
GArray *ranges_new(struct arena *arena);
void ranges_normalize(GArray *ranges);
/* The index of the first that ends after `position`. The items need only start with a range. */
unsigned ranges_first_after(const GArray *ranges, unsigned position);
bool ranges_contain(const GArray *ranges, unsigned position);
bool ranges_overlap(const GArray *a, const GArray *b);
void ranges_add(GArray *to, const GArray *from);

/* machine_liveness.c: sets of ACC, P, T, C and TC as in enum isa_resource, and of address registers
 * shifted left by REGISTERS_SHIFT. */
enum { REGISTERS_SHIFT = 24 };
uint32_t machine_writes(const struct insn *insn);
uint32_t live_before(const struct insn *insn, uint32_t live_after);
/* Sets `live_after` of each instruction, and `live_in` and `live_out` of each block. */
void machine_liveness(struct function *fn);

#endif
