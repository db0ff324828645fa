/* --fit: the fastest image of at most so many words (docs/fit.md). */
#ifndef C2XX_FIT_H
#define C2XX_FIT_H

#include "c2xx/link.h"
#include "c2xx/variants.h"

struct fit_request {
  const struct link_request *link; /* but for its whole_program */
  const GPtrArray *functions;      /* of struct source_function */
  unsigned budget_words;           /* 0: what the link has room for */
  bool may_drop_placement;         /* it is on only by default, and its copying takes words */
  const char *report_path;         /* or NULL */
  /* Makes the whole program's object, or NULL; messages go to `diag`. It is called in a process of
   * its own, so nothing that it changes lasts. */
  GBytes *(*compile)(void *context, const struct variant_choice *choice, struct diagnostics *diag);
  void *context;
};

struct fit_result {
  struct variant_choice choice;
  GBytes *object;
  bool has_messages; /* compiling it again would show them */
  bool drops_placement;
};

/* Returns NULL after reporting that the budget is too small. If no build links at all, the result
 * is the one whose errors say the most. It lives in `arena`. */
const struct fit_result *fit_choose(const struct fit_request *request, struct diagnostics *diag,
                                    struct arena *arena);

#endif
