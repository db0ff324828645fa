/* What each function takes in one build. */
#ifndef C2XX_FIT_ACCOUNTS_H
#define C2XX_FIT_ACCOUNTS_H

#include "c2xx/assessment.h"
#include "c2xx/variants.h"

enum place { HOME, PLACED, PLACE_COUNT };

/* Of one workload. */
struct tally {
  double entries, cycles[PLACE_COUNT];
  double *calls; /* by function; NULL if it is not entered */
};

struct account {
  double words;
  struct tally *tallies; /* by workload; NULL if the build does not have the function */
};

struct ledger {
  const struct assessment *assessment;
  struct account *accounts; /* by function */
  /* By section: */
  int *owners;     /* a function, or -1 */
  bool *is_common; /* all builds have it */
};

/* `functions` are of struct source_function. Of the assessments, any other may be NULL. */
struct ledger ledger_make(struct arena *arena, const GPtrArray *functions,
                          const struct assessment *const assessments[VARIANT_COUNT],
                          enum variant variant);
/* Whether the section exists only because of how some functions were compiled. */
bool is_by_product(const struct ledger *ledger, const struct assessed_section *section);

/* Those of `functions` that have code of their own in the build, in the same order. */
GPtrArray *functions_present(struct arena *arena, const GPtrArray *functions,
                             const struct assessment *assessment);
/* Maps symbols to the members of `functions`. */
GHashTable *functions_index(struct arena *arena, const GPtrArray *functions);
/* The function in `index` that the section is, or is a copy of; or NULL. */
const struct source_function *function_of_section(GHashTable *index,
                                                  const struct assessed_section *section);

#endif
