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
    [METRIC_STATIC_WORDS] = {"static_data_words", "static data words"},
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
      most = MAX(most, function->figures[comparison->speed]);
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

/* "A", "A and B" or "A, B and C". */
static const char *list_of(const struct comparison *comparison, const GPtrArray *settings) {
  g_autoptr(GString) list = g_string_new(NULL);
  FOR_EACH (const char, setting, settings)
    g_string_append_printf(list, "%s%s",
                           !setting_index                      ? ""
                           : setting_index + 1 < settings->len ? ", "
                                                               : " and ",
                           setting);
  return arena_strdup(comparison->arena, list->str);
}

/* Each remark stands once, with all the settings that it holds for. */
static void add_remarks(struct comparison *comparison, const GPtrArray *runs) {
  GHashTable *settings_of = arena_table(comparison->arena, g_str_hash, g_str_equal);
  GPtrArray *remarks = arena_ptr_array(comparison->arena);
  FOR_EACH (const struct run, run, runs) {
    char *remark = (char *)remark_on(comparison, run);
    if (remark && !g_hash_table_contains(settings_of, remark)) {
      g_hash_table_insert(settings_of, remark, arena_ptr_array(comparison->arena));
      g_ptr_array_add(remarks, remark);
    }
    if (remark)
      g_ptr_array_add(g_hash_table_lookup(settings_of, remark), (char *)run->setting);
  }
  FOR_EACH (const char, remark, remarks) {
    const GPtrArray *settings = g_hash_table_lookup(settings_of, remark);
    bool holds_for_all = settings->len == comparison->points->len && settings->len > 1;
    g_ptr_array_add(comparison->remarks,
                    arena_printf(comparison->arena, "At %s, %s.",
                                 holds_for_all ? "every setting" : list_of(comparison, settings),
                                 remark));
  }
}

static int compare_sizes(const void *a, const void *b) {
  double first = (*(struct run *const *)a)->figures[METRIC_WORDS];
  double second = (*(struct run *const *)b)->figures[METRIC_WORDS];
  return (first > second) - (first < second);
}

static enum metric speed_of(const struct comparison *comparison) {
  for (unsigned i = 0; i < comparison->run_count; i++)
    if (comparison->runs[i].figures[METRIC_BUSY_CYCLES] <
        comparison->runs[i].figures[METRIC_CYCLES])
      return METRIC_BUSY_CYCLES;
  return METRIC_CYCLES;
}

void comparison_summarize(struct comparison *comparison) {
  comparison->speed = speed_of(comparison);
  list_functions(comparison);
  comparison->points = arena_ptr_array(comparison->arena);
  for (unsigned i = 0; i < comparison->run_count; i++)
    g_ptr_array_add(comparison->points, &comparison->runs[i]);
  g_ptr_array_extend(comparison->points, comparison->fits, NULL, NULL);
  comparison->remarks = arena_ptr_array(comparison->arena);
  FOR_EACH (const struct run, run, comparison->misfits)
    g_ptr_array_add(comparison->remarks,
                    arena_printf(comparison->arena, "At %s, there is no image: %s.", run->setting,
                                 run->misfit));
  add_remarks(comparison, comparison->points);
  g_ptr_array_sort(comparison->points, compare_sizes);
}

bool is_on_front(const struct comparison *comparison, const struct run *point) {
  double words = point->figures[METRIC_WORDS], cycles = point->figures[comparison->speed];
  FOR_EACH (const struct run, other, comparison->points) {
    double other_words = other->figures[METRIC_WORDS],
           other_cycles = other->figures[comparison->speed];
    if (other_words <= words && other_cycles <= cycles &&
        other_words + other_cycles < words + cycles)
      return false;
  }
  return true;
}

enum metric function_metric(const struct comparison *comparison, unsigned column) {
  return (enum metric[FUNCTION_COLUMNS]){METRIC_WORDS, comparison->speed, METRIC_ENERGY}[column];
}

/* The default stack takes what room there is, so that all data words say little. */
bool comparison_shows(const struct comparison *comparison, enum metric metric) {
  return metric == METRIC_BUSY_CYCLES ? metric == comparison->speed : metric != METRIC_DATA_WORDS;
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
