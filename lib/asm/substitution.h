/* Substitution symbols, and the string functions that look at them. */
#ifndef C2XX_ASM_SUBSTITUTION_H
#define C2XX_ASM_SUBSTITUTION_H

#include "assembler.h"

/* substitution.c */

struct substitution {
  bool is_final; /* a macro's argument, which was expanded where it was written */
  bool is_active;
  char text[];
};

GHashTable *as_new_substitutions(void);
struct substitution *as_find_substitution(struct assembler *as, struct span name);
struct substitution *as_set_substitution(GHashTable *table, struct span name, const char *text);
/* Changes the symbol where it is found, or else makes a global one. */
void as_assign(struct assembler *as, struct span name, const char *text);
/* Each rewrites the current line, and returns whether that changed it. */
bool as_force_substitutions(struct assembler *as);
bool as_substitute(struct assembler *as);
extern const struct directive as_substitution_directives[];

/* string_functions.c */

/* If `name` is a string function, evaluates its call and returns the end of that; else NULL. */
const char *as_call_string_function(struct assembler *as, struct span name, int32_t *result);

#endif
