/* What all presentations share: the order of functions, the remarks, and the look of a figure. */
#include "comparison.h"

#include <math.h>
#include <string.h>

const struct metric_name metric_names[METRIC_COUNT] = {
    [METRIC_WORDS] = {"words", "program words"},
    [METRIC_CYCLES] = {"cycles", "cycles"},
    [METRIC_ENERGY] = {"energy_nj", "energy (nJ, model)"},
    [METRIC_BUSY_CYCLES] = {"busy_cycles", "cycles not idle"},
    [METRIC_INSTRUCTIONS] = {"instructions", "instructions run"},
    [METRIC_DATA_WORDS] = {"data_words", "data words"},
};

const struct function *run_function(const struct run *run, const char *name) {
  return g_hash_table_lookup(run->functions, name);
}

static double most_cycles(const struct comparison *comparison, const char *name) {
  double most = 0;
  for (unsigned i = 0; i < comparison->run_count; i++) {
    const struct function *function = run_function(&comparison->runs[i], name);
    if (function)
      most = MAX(most, function->figures[METRIC_CYCLES]);
  }
  return most;
}

static int compare_names(const void *a, const void *b, void *comparison) {
  const char *first = *(const char *const *)a, *second = *(const char *const *)b;
  double difference = most_cycles(comparison, second) - most_cycles(comparison, first);
  return difference == 0 ? strcmp(first, second) : difference < 0 ? -1 : 1;
}

static void list_functions(struct comparison *comparison) {
  g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
  comparison->function_names = arena_ptr_array(comparison->arena);
  for (unsigned i = 0; i < comparison->run_count; i++) {
    GHashTableIter functions;
    void *name;
    g_hash_table_iter_init(&functions, comparison->runs[i].functions);
    while (g_hash_table_iter_next(&functions, &name, NULL))
      if (g_hash_table_add(listed, name))
        g_ptr_array_add(comparison->function_names, name);
  }
  g_ptr_array_sort_with_data(comparison->function_names, compare_names, comparison);
}

static const char *remark_on(const struct comparison *comparison, const struct run *run) {
  const struct run *first = comparison->runs;
  if (run->reached_limit)
    return "the run was stopped at the cycle limit, so its totals cover that time only";
  if (run->exit_status)
    return arena_printf(comparison->arena, "the program ended with status %d", run->exit_status);
  if (!first->reached_limit && strcmp(run->output_checksum, first->output_checksum) != 0)
    return arena_printf(comparison->arena, "the program's output differs from that at %s",
                        first->setting);
  return NULL;
}

static bool holds_for_all(const struct comparison *comparison, const char *remark) {
  for (unsigned i = 0; i < comparison->run_count; i++)
    if (g_strcmp0(remark_on(comparison, &comparison->runs[i]), remark) != 0)
      return false;
  return comparison->run_count > 1;
}

static void add_remark(struct comparison *comparison, const char *setting, const char *remark) {
  if (remark)
    g_ptr_array_add(comparison->remarks,
                    arena_printf(comparison->arena, "At %s, %s.", setting, remark));
}

void comparison_summarize(struct comparison *comparison) {
  list_functions(comparison);
  comparison->remarks = arena_ptr_array(comparison->arena);
  const char *first = remark_on(comparison, comparison->runs);
  if (holds_for_all(comparison, first)) {
    add_remark(comparison, "every setting", first);
    return;
  }
  for (unsigned i = 0; i < comparison->run_count; i++)
    add_remark(comparison, comparison->runs[i].setting,
               remark_on(comparison, &comparison->runs[i]));
}

bool comparison_shows(const struct comparison *comparison, enum metric metric) {
  bool idles = false;
  for (unsigned i = 0; i < comparison->run_count; i++) {
    const double *figures = comparison->runs[i].figures;
    idles |= figures[METRIC_BUSY_CYCLES] < figures[METRIC_CYCLES];
  }
  return metric != METRIC_BUSY_CYCLES || idles;
}

const char *format_figure(const struct comparison *comparison, double figure) {
  return arena_own(comparison->arena, text_of_number(llrint(figure)), g_free);
}

const char *format_change(const struct comparison *comparison, unsigned run, enum metric metric) {
  double base = comparison->runs[0].figures[metric];
  if (!run || base == 0)
    return "";
  const char *change = arena_printf(comparison->arena, "%+.1f%%",
                                    100 * (comparison->runs[run].figures[metric] / base - 1));
  return strcmp(change, "-0.0%") ? change : "+0.0%";
}
