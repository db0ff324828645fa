/* What was measured at each setting, and the ways to present it. */
#ifndef C2XX_COMPARE_COMPARISON_H
#define C2XX_COMPARE_COMPARISON_H

#include "c2xx/arena.h"
#include "c2xx/diag.h"
#include "c2xx/text.h"

/* The first FUNCTION_METRIC_COUNT are known for each function too. */
enum metric {
  METRIC_WORDS,
  METRIC_CYCLES,
  METRIC_ENERGY,
  METRIC_BUSY_CYCLES,
  METRIC_INSTRUCTIONS,
  METRIC_STATIC_WORDS,
  METRIC_DATA_WORDS,
  METRIC_COUNT,
};
enum { FUNCTION_METRIC_COUNT = METRIC_BUSY_CYCLES + 1, FUNCTION_COLUMNS = 3 };

struct metric_name {
  const char *key, *title;
};
extern const struct metric_name metric_names[METRIC_COUNT];

struct function {
  double figures[FUNCTION_METRIC_COUNT];
  const char *assembly; /* NULL if it was not compiled here */
};

/* One build and its run. */
struct run {
  const char *setting; /* options of c2xx-cc */
  double figures[METRIC_COUNT];
  int exit_status;
  bool reached_limit;
  const char *output_checksum;
  GHashTable *functions; /* by name; one that was inlined or removed is missing */
  const char
      *misfit; /* the compiler's message, if the program does not fit; then all else is unset */
};

struct comparison {
  struct arena *arena;
  const char *title;
  struct run *runs; /* the columns */
  unsigned run_count;
  /* Of struct run: the builds with --fit, and the settings at which the program does not fit. */
  GPtrArray *fits, *misfits;
  GPtrArray *points; /* the runs and the fits, by size */
  enum metric speed; /* what is ranked: the cycles, or those not idle if the program ever idles */
  GPtrArray *function_names; /* of all runs, those with the most cycles first */
  GPtrArray *remarks;        /* what a reader must know to trust the figures */
};

/* measure.c */
struct recipe {
  const char *const *compiler_arguments, *const *simulator_arguments;
  bool wants_assembly;
};
/* Fills in `run` from its setting. Returns 0, also for a misfit, or the exit status for a failure
 * that it reported. */
int measure_run(struct arena *arena, struct diagnostics *diag, const struct recipe *recipe,
                bool shows_warnings, struct run *run);

/* series.c */
struct series {
  struct recipe recipe;
  const char *const *settings;
  unsigned fit_count;
  bool shows_progress;
};
/* Fills in the comparison's runs, fits and misfits. Returns as measure_run does. */
int series_measure(const struct series *series, struct comparison *comparison,
                   struct diagnostics *diag);

/* comparison.c */
void comparison_summarize(struct comparison *comparison);
const struct function *run_function(const struct run *run, const char *name);
/* Whether no other point beats it in both size and speed. */
bool is_on_front(const struct comparison *comparison, const struct run *point);
/* What the tables show of each function, for a column up to FUNCTION_COLUMNS. */
enum metric function_metric(const struct comparison *comparison, unsigned column);
/* Whether it gets a row among the totals. */
bool comparison_shows(const struct comparison *comparison, enum metric metric);
/* "12,345"; these live in the comparison. */
const char *format_figure(const struct comparison *comparison, double figure);
/* "-12.5%" against the first run, and "" for that run. */
const char *format_change(const struct comparison *comparison, unsigned run, enum metric metric);

/* table.c, json.c, page.c and plot.c */
void comparison_append_table(GString *out, const struct comparison *comparison,
                             unsigned max_functions);
void comparison_append_json(GString *out, const struct comparison *comparison);
void comparison_append_page(GString *out, const struct comparison *comparison);
void comparison_append_plot(GString *out, const struct comparison *comparison);

#endif
