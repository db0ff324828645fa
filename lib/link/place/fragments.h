/* Placing parts of functions. anatomy.c finds where a function may be cut, cuts.c where that pays,
 * and fragments.c makes items of the parts. */
#ifndef C2XX_LINK_PLACE_FRAGMENTS_H
#define C2XX_LINK_PLACE_FRAGMENTS_H

#include "plan.h"

/* A word of a function that may be split. All is zero for the second word of an instruction. */
struct code_word {
  unsigned length_words;
  bool is_branch;      /* or a call: the next word is where it goes */
  bool may_cut;        /* before it */
  bool is_fallen_into; /* the instruction before it may go on to it */
  double falls;        /* how often that does */
};

/* By item: NULL, or for each offset whether a fragment starts there. Offset 0 is never marked. */
struct cuts {
  bool **starts;
  unsigned count;
};

/* anatomy.c */

/* Gives its `code` to each function that may be split. */
void anatomy_find(struct placer *placer);
/* Whether control does not come back to the next instruction if it is taken. */
bool op_is_jump(enum isa_op op);

/* cuts.c */

/* The cuts that serve best if the data lies about as in `reference`, whose areas are filled. */
struct cuts cuts_choose(const struct placer *placer, const struct plan *reference,
                        const GPtrArray *phases);

/* fragments.c */

struct cuts cuts_new(const struct placer *placer);
void cuts_add(const struct placer *placer, struct cuts *cuts, const struct place_item *function,
              unsigned offset_words);
/* A plan in which functions may be split, with the areas of `reference`. NULL if there is none. */
struct plan *fragments_plan(struct placer *placer, const struct plan *reference, GPtrArray *phases,
                            enum spm_method method);
/* The best static plan that is found from the one of whole functions; NULL if it splits nothing. */
struct plan *fragments_improve(struct placer *placer, const struct plan *whole);

#endif
