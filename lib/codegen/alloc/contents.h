/* What ACC and T, or variables, are known to hold: which words of memory, or constants, they are
 * copies of. */
#ifndef CODEGEN_CONTENTS_H
#define CODEGEN_CONTENTS_H

#include "liveness.h"

enum { MAX_COPIES = 10 };

struct contents {
  uint8_t count;
  uint8_t shape; /* of ACC: FORM_SEXT, FORM_ZEXT and FORM_SHIFTED, as far as they hold */
  struct copy {
    struct operand word;
    unsigned place; /* FORM_LOW, FORM_HIGH or FORM_T; for homes.c, a word of a variable */
  } copies[MAX_COPIES];
};

/* contents.c: the sets, and the data flow. */
bool contents_hold(const struct contents *contents, struct operand word, unsigned place);
bool contents_include(const struct contents *all, const struct contents *part);
void contents_learn(struct contents *contents, struct operand word, unsigned place);
void contents_forget(struct contents *contents, unsigned index);
/* A word that can be told again by its operand. */
bool is_trackable(const struct operand *operand);
/* Whether `word` may hold something else after `insn`, or be another word. */
bool may_change_word(const struct insn *insn, const struct operand *word);
typedef void contents_step(const struct function *fn, struct contents *contents,
                           const struct insn *insn);
/* The contents at the end of each block, by index. The caller frees them. */
struct contents *contents_analyze(const struct function *fn, contents_step *step);
struct contents contents_on_entry(const struct contents *at_ends, const struct block *block);

/* held.c: what instructions do to the contents of ACC and T. */
/* Whether `insn` does nothing but load one of them; if so, what it is there to achieve. */
bool contents_loaded(const struct insn *insn, struct contents *out);
/* The shape of ACC after `insn`, which computes from it. */
uint8_t shape_after(const struct insn *insn, uint8_t shape);
/* Whether `insn` would change nothing that matters. */
bool is_redundant(const struct function *fn, const struct contents *contents,
                  const struct insn *insn);
contents_step contents_apply;

/* reloads.c: removes loads and stores of what is there already, and then all that is dead. */
void remove_redundant(struct function *fn);
/* Turns the PSHD and POPD of a move into a load and a store. */
void move_by_accumulator(struct insn *push);

#endif
