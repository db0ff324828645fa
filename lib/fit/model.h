/* The integer program of --fit. model.c states it from three builds, and solve.c solves it. */
#ifndef C2XX_FIT_MODEL_H
#define C2XX_FIT_MODEL_H

#include "accounts.h"

/* What an option takes. The cycles of workload N are in ROW_CYCLES + N. */
enum row { ROW_WORDS, ROW_FAST_WORDS, ROW_FAST_CODE_WORDS, ROW_CYCLES, ROW_DEADLINES };

enum { MAX_OPTIONS = 2 * VARIANT_COUNT };

struct option {
  enum variant variant;
  bool is_placed;  /* in fast RAM */
  double *amounts; /* by row */
};

/* Takes one of its options: a function, or something else that competes for fast RAM. */
struct unit {
  const struct source_function *function; /* NULL for the second kind */
  GPtrArray *options;                     /* by variant, each at home before it is placed */
};

struct model {
  struct arena *arena;
  unsigned row_count;
  GPtrArray *units; /* the functions come first */
  unsigned function_count;
  double *constants, *limits; /* by row; HUGE_VAL for no limit */
  bool has_profile;
};

/* `assessments` are by variant, and NULL for one that could not be built, but for the small one. */
struct model *fit_model_new(struct arena *arena, const GPtrArray *functions,
                            const struct assessment *const assessments[VARIANT_COUNT],
                            const GPtrArray *deadlines);

struct solution {
  const struct option **picks; /* by unit */
  double *totals;              /* by row */
};

struct query {
  unsigned objective;   /* the row to minimize */
  const double *limits; /* by row */
  /* If set, each function has its variant there, or the last before that among its options. */
  const struct variant_choice *choice;
};

/* NULL if none was found. The same query always gives the same solution. */
const struct solution *fit_model_solve(const struct model *model, struct query query);

#endif
