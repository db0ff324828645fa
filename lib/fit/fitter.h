/* What the parts of --fit share. search.c has the method. All lives in the caller's arena. */
#ifndef C2XX_FIT_FITTER_H
#define C2XX_FIT_FITTER_H

#include "c2xx/fit.h"
#include "c2xx/place.h"
#include "model.h"

/* The whole program, compiled for one choice of variants and linked on trial. */
struct build {
  struct fit_result result;
  bool needs_no_link;
  const struct solution *solution; /* what the model says of it */

  bool is_done, is_compiled, is_linked;
  struct link_trial trial;
};

struct fitter {
  const struct fit_request *request;
  struct arena *arena;
  const GPtrArray *deadlines; /* of struct timing_limit; may be empty */
  struct model *model;
  /* Of struct build. The first are tried for any budget. The ladder's get faster in the model, and
   * most are never made. */
  GPtrArray *landmarks, *ladder;
  struct build *all_small, *all_fast;
};

static inline double build_cycles(const struct build *build) {
  return build->solution->totals[ROW_CYCLES + WORKLOAD_RUN];
}

/* builds.c */

struct build *build_new(const struct fitter *fitter, enum variant least);
/* Makes those that are not done yet, side by side. */
void builds_make(const struct fitter *fitter, struct build *const *builds, unsigned count);
/* NULL if it could not be compiled, or the link's inputs have errors. */
const struct assessment *build_assess(const struct fitter *fitter, const struct build *build,
                                      bool places);

/* proposals.c */

/* Adds the landmarks and the ladder. */
void proposals_make(struct fitter *fitter);

/* report.c */

enum { MORE_WORDS = 100 };

struct findings {
  const struct build *chosen, *with_more_words, *smallest;
};
void report_write(const struct fitter *fitter, const struct findings *findings,
                  struct diagnostics *diag);

#endif
