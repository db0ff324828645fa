/* The ways in which --fit can have a function compiled. */
#ifndef C2XX_VARIANTS_H
#define C2XX_VARIANTS_H

#include "c2xx/arena.h"

#include <stdbool.h>

enum variant {
  VARIANT_SMALL, /* as under -Ospace */
  VARIANT_LEAN,  /* for time, but without inlining, unrolling or copies that take words */
  VARIANT_FAST,  /* as under -Otime */
  VARIANT_COUNT,
};

/* A function of the program before it is optimized. */
struct source_function {
  const char *symbol; /* as the linker will know it */
  bool has_own_goal;  /* by an attribute, a pragma or its level; no variant changes that */
};

struct variant_choice {
  /* Maps symbols to their variants. A listed function is not inlined into a slower one. */
  GHashTable *listed;
  /* Any other function has this variant, or that of its fastest caller if that is faster. */
  enum variant least;
  bool keeps_apart; /* nor is a listed function inlined into its only caller */
};

struct variant_choice variant_choice_new(struct arena *arena, enum variant least);
/* `symbol` is not copied. */
void variant_choice_list(struct variant_choice *choice, const char *symbol, enum variant variant);
/* Leaves `variant` alone, and returns false, if the symbol is not listed. */
bool variant_choice_find(const struct variant_choice *choice, const char *symbol,
                         enum variant *variant);

#endif
