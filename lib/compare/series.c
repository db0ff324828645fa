/* The builds of a comparison: one for each setting, then some with --fit for the sizes between. */
#include "comparison.h"

#include <math.h>

struct progress {
  const struct series *series;
  struct comparison *comparison;
  struct diagnostics *diag;
  unsigned done, total;
  int status;
};

/* NULL if it has failed, or the program does not fit. */
static struct run *measure(struct progress *progress, const char *setting, bool is_column) {
  struct comparison *comparison = progress->comparison;
  struct run *run = ARENA_NEW(comparison->arena, struct run);
  struct recipe recipe = progress->series->recipe;
  recipe.wants_assembly &= is_column;
  run->setting = arena_own(comparison->arena, g_utf8_make_valid(setting, -1), g_free);
  progress->done++;
  if (progress->series->shows_progress)
    fprintf(stderr, "[%u/%u] %s\n", progress->done, progress->total, run->setting);
  progress->status =
      measure_run(comparison->arena, progress->diag, &recipe, !comparison->run_count, run);
  if (run->misfit)
    g_ptr_array_add(comparison->misfits, run);
  return progress->status || run->misfit ? NULL : run;
}

static void add_column(struct progress *progress, const char *setting) {
  const struct run *run = measure(progress, setting, true);
  if (run)
    progress->comparison->runs[progress->comparison->run_count++] = *run;
}

static const struct run *least_in(const struct comparison *comparison, enum metric metric) {
  const struct run *least = comparison->runs;
  for (unsigned i = 0; i < comparison->run_count; i++)
    least =
        comparison->runs[i].figures[metric] < least->figures[metric] ? &comparison->runs[i] : least;
  return least;
}

static bool repeats_last_fit(const struct comparison *comparison, const struct run *run) {
  const GPtrArray *fits = comparison->fits;
  const struct run *last = fits->len ? fits->pdata[fits->len - 1] : NULL;
  return last && last->figures[METRIC_WORDS] == run->figures[METRIC_WORDS] &&
         last->figures[METRIC_BUSY_CYCLES] == run->figures[METRIC_BUSY_CYCLES];
}

/* The first words buy the most, so the budgets are closest at the small end. */
static void add_fits(struct progress *progress) {
  struct comparison *comparison = progress->comparison;
  double low = least_in(comparison, METRIC_WORDS)->figures[METRIC_WORDS];
  double high = least_in(comparison, METRIC_BUSY_CYCLES)->figures[METRIC_WORDS], last = low;
  unsigned count = progress->series->fit_count;
  for (unsigned i = 1; i <= count && !progress->status; i++) {
    double words = round(low + (high - low) * pow((double)i / (count + 1), 2));
    if (words == last) {
      progress->total--;
      continue;
    }
    struct run *run =
        measure(progress, arena_printf(comparison->arena, "--fit=%.0f", words), false);
    if (run && !repeats_last_fit(comparison, run))
      g_ptr_array_add(comparison->fits, run);
    last = words;
  }
}

int series_measure(const struct series *series, struct comparison *comparison,
                   struct diagnostics *diag) {
  unsigned count = g_strv_length((char **)series->settings);
  struct progress progress = {series, comparison, diag, .total = count + series->fit_count};
  comparison->runs = ARENA_ARRAY(comparison->arena, struct run, count + 1);
  comparison->fits = arena_ptr_array(comparison->arena);
  comparison->misfits = arena_ptr_array(comparison->arena);
  for (unsigned i = 0; i < count && !progress.status; i++)
    add_column(&progress, series->settings[i]);
  if (!progress.status && series->fit_count && comparison->misfits->len) {
    progress.total++;
    add_column(&progress, "--fit"); /* in place of what is too large */
  }
  if (!progress.status && comparison->run_count)
    add_fits(&progress);
  if (progress.status || comparison->run_count)
    return progress.status;
  FOR_EACH (const struct run, run, comparison->misfits)
    diag_error(diag, NOWHERE, "no image was built at %s: %s", run->setting, run->misfit);
  return EXIT_BAD_INPUT;
}
