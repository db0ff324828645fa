/* How often each instruction runs and on what, as measured or guessed. */
#ifndef C2XX_LINK_PLACE_COUNTS_H
#define C2XX_LINK_PLACE_COUNTS_H

#include "placer.h"

/* What an instruction involves: itself and its two operands. */
enum party { CODE, DATA, OTHER, PARTY_COUNT };

/* A way of running one kind of instruction, and how often that happens. */
struct use {
  struct place_item *code, *data, *other; /* as in struct timing_case; an operand may be NULL */
  enum isa_op op;
  bool taken;
  unsigned passes; /* under RPT, the mean rounded down; else 0 */
  double count, extra_passes;
  unsigned offset_words; /* of the instruction in `code`; it means nothing in the table of uses */
};

/* How often control goes from one item to another, or one is entered after the other. */
struct transfer {
  struct place_item *from, *to;
  double count;
};

/* measured.c, guess.c */

void measured_read(struct placer *placer);
/* Whether any of the code was compiled with a profile. */
bool measured_steers_code(const struct link *link);
void measured_store_layout(const struct placer *placer, const struct graph *graph,
                           struct coff_object *image);
/* Counts for the code that no profile has measured. */
void guess_counts(struct placer *placer);

/* counts.c */

/* `passes` is the mean. */
void count_use(struct placer *placer, struct use use, double passes);
void count_direct_access(const struct placer *placer, const struct place_item *code,
                         unsigned offset_words, double count);
void count_transfer(struct placer *placer, GHashTable *set, struct transfer transfer);
double counted_transfers(GHashTable *set, struct place_item *from, struct place_item *to);
void counts_start(struct placer *placer);
/* Begins a new table of uses, and adds to it without counting accesses. */
void counts_start_uses(struct placer *placer);
void counts_add(struct placer *placer, struct use use);
/* Adds the work of start-up on variables and constants. */
void counts_finish(struct placer *placer);

#endif
