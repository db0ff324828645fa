/* The comparison as plain text: a column for each setting, totals first, then each function. */
#include "comparison.h"

#include <string.h>

enum { NAME_COLUMNS = 22, FIGURE_COLUMNS = 11, CHANGE_COLUMNS = 8, SPEED_COLUMNS = 16 };

static void append_cell(GString *out, const struct comparison *comparison, unsigned run,
                        const char *figure, const char *change) {
  int columns = MAX(FIGURE_COLUMNS, (int)strlen(comparison->runs[run].setting));
  g_string_append_printf(out, " %*s%*s", columns, figure, run ? CHANGE_COLUMNS : 0, change);
}

static void end_line(GString *out) {
  while (out->str[out->len - 1] == ' ')
    g_string_truncate(out, out->len - 1);
  g_string_append_c(out, '\n');
}

static void append_heading(GString *out, const struct comparison *comparison, const char *title) {
  g_string_append_printf(out, "%-*s", NAME_COLUMNS, title);
  for (unsigned run = 0; run < comparison->run_count; run++)
    append_cell(out, comparison, run, comparison->runs[run].setting, "");
  end_line(out);
}

static void append_total(GString *out, const struct comparison *comparison, enum metric metric) {
  g_string_append_printf(out, "%-*s", NAME_COLUMNS, metric_names[metric].title);
  for (unsigned run = 0; run < comparison->run_count; run++)
    append_cell(out, comparison, run,
                format_figure(comparison, comparison->runs[run].figures[metric]),
                format_change(comparison, run, metric));
  end_line(out);
}

static void append_function(GString *out, const struct comparison *comparison, const char *name,
                            enum metric metric) {
  if (strlen(name) + 2 > NAME_COLUMNS)
    g_string_append_printf(out, "  %s\n%*s", name, NAME_COLUMNS, "");
  else
    g_string_append_printf(out, "  %-*s", NAME_COLUMNS - 2, name);
  for (unsigned run = 0; run < comparison->run_count; run++) {
    const struct function *function = run_function(&comparison->runs[run], name);
    append_cell(out, comparison, run,
                function ? format_figure(comparison, function->figures[metric]) : "-", "");
  }
  end_line(out);
}

static void append_front(GString *out, const struct comparison *comparison) {
  g_string_append_printf(out, "\n%-*s %*s %*s  options\n", NAME_COLUMNS, "size against speed",
                         FIGURE_COLUMNS, "words", SPEED_COLUMNS,
                         metric_names[comparison->speed].title);
  FOR_EACH (const struct run, point, comparison->points)
    g_string_append_printf(out, "%-*s %*s %*s  %s\n", NAME_COLUMNS,
                           is_on_front(comparison, point) ? "  on the front" : "", FIGURE_COLUMNS,
                           format_figure(comparison, point->figures[METRIC_WORDS]), SPEED_COLUMNS,
                           format_figure(comparison, point->figures[comparison->speed]),
                           point->setting);
}

void comparison_append_table(GString *out, const struct comparison *comparison,
                             unsigned max_functions) {
  append_heading(out, comparison, "in total");
  for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
    if (comparison_shows(comparison, metric))
      append_total(out, comparison, metric);
  if (comparison->fits->len)
    append_front(out, comparison);

  const GPtrArray *names = comparison->function_names;
  unsigned shown = MIN(names->len, max_functions);
  for (unsigned column = 0; shown && column < FUNCTION_COLUMNS; column++) {
    enum metric metric = function_metric(comparison, column);
    g_string_append_c(out, '\n');
    append_heading(out, comparison, metric_names[metric].title);
    for (unsigned i = 0; i < shown; i++)
      append_function(out, comparison, names->pdata[i], metric);
  }
  if (shown)
    g_string_append(out, "\n'-': inlined or removed. Energy is a model, on assumed figures.\n");
  if (shown && shown < names->len)
    g_string_append_printf(out, "--functions=%u shows all functions.\n", names->len);
  for (unsigned i = 0; i < comparison->remarks->len; i++)
    g_string_append_printf(out, "%s\n", (const char *)comparison->remarks->pdata[i]);
}
