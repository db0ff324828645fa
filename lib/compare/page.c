/* The comparison as one HTML page that needs no other file and runs no script. */
#include "comparison.h"

static const char style[] =
    ":root { color-scheme: light dark; --line: #8885; --soft: #8881; --mark: #2a6fdb; }\n"
    "body { font: 15px/1.45 system-ui, sans-serif; margin: 2em auto; padding: 0 1em;"
    " max-width: 110em; }\n"
    "h1 { font-size: 1.5em; overflow-wrap: anywhere; } h2 { font-size: 1.15em; margin-top: 2em; }\n"
    ".scroll { overflow-x: auto; } small, .note { opacity: .7; }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums; }\n"
    "th, td { padding: .25em .7em; text-align: right; border-bottom: 1px solid var(--line);"
    " white-space: nowrap; }\n"
    "tbody th, td { vertical-align: top; font-weight: normal; } td small { display: block; }\n"
    "th:first-child { text-align: left; position: sticky; left: 0; background: Canvas; }\n"
    "th[colspan] { text-align: center; } .first { border-left: 1px solid var(--line); }\n"
    "tbody tr:hover { background: var(--soft); } .best { font-weight: bold; }\n"
    ".remark { border-left: 4px solid #d9822b; padding-left: .7em; }\n"
    "svg { width: 100%; max-width: 900px; font-size: 13px; overflow: visible; } svg text { fill: "
    "currentColor; }\n"
    "svg line { stroke: var(--line); } .fit { --mark: #c2571a; }\n"
    "circle { stroke: var(--mark); stroke-width: 2; fill: Canvas; }\n"
    "circle.front { fill: var(--mark); } polyline { stroke: #888; stroke-width: 2; fill: none; }\n"
    ".beside { display: flex; flex-wrap: wrap; gap: 1em 2em; align-items: start; }\n"
    ".setting line { stroke: var(--mark); }\n"
    ".setting:hover { font-weight: bold; }\n"
    "summary { cursor: pointer; font-weight: bold; padding: .3em 0; }\n"
    ".sides { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(22em, 1fr);"
    " gap: .6em; overflow-x: auto; }\n"
    ".sides > div { background: var(--soft); padding: .5em .7em; min-width: 0; }\n"
    "pre { font: 12px/1.35 ui-monospace, monospace; margin: .5em 0 0; overflow-x: auto; }\n"
    "pre i { white-space: pre-wrap; color: #2e8b57; font-style: normal; }\n";

/* The assembly of this many functions is unfolded at first. */
enum { OPEN_FUNCTIONS = 3 };

/* The cycles of a program that idles are mostly those of its clock. */
static bool is_best(const struct comparison *comparison, unsigned run, enum metric metric) {
  if (metric == METRIC_CYCLES && metric != comparison->speed)
    return false;
  for (unsigned other = 0; other < comparison->run_count; other++)
    if (comparison->runs[other].figures[metric] < comparison->runs[run].figures[metric])
      return false;
  return true;
}

static void append_totals(GString *out, const struct comparison *comparison) {
  g_string_append(out, "<div class=scroll><table>\n<thead><tr><th>In total");
  for (unsigned run = 0; run < comparison->run_count; run++)
    text_append_markup(out, "<th class=first>%s", comparison->runs[run].setting);
  g_string_append(out, "\n<tbody>\n");
  for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
    if (!comparison_shows(comparison, metric))
      continue;
    text_append_markup(out, "<tr><th>%s", metric_names[metric].title);
    for (unsigned run = 0; run < comparison->run_count; run++)
      text_append_markup(out, "<td class='first%s'>%s<small>%s</small>",
                         is_best(comparison, run, metric) ? " best" : "",
                         format_figure(comparison, comparison->runs[run].figures[metric]),
                         format_change(comparison, run, metric));
    g_string_append_c(out, '\n');
  }
  g_string_append(out, "</table></div>\n<p class=note>Cycles are simulated. Energy is a model, on "
                       "assumed figures. The least of each row is bold.</p>\n");
}

static void append_front(GString *out, const struct comparison *comparison) {
  g_string_append(out, "<h2>Size against speed</h2>\n<div class=beside>");
  comparison_append_plot(out, comparison);
  text_append_markup(out,
                     "<div class=scroll><table>\n<thead><tr><th>Options<th>words<th>%s\n<tbody>\n",
                     metric_names[comparison->speed].title);
  FOR_EACH (const struct run, point, comparison->points)
    text_append_markup(out, "<tr><th><code>%s</code><td class='%s'>%s<td class='%s'>%s\n",
                       point->setting, is_on_front(comparison, point) ? "best" : "",
                       format_figure(comparison, point->figures[METRIC_WORDS]),
                       is_on_front(comparison, point) ? "best" : "",
                       format_figure(comparison, point->figures[comparison->speed]));
  g_string_append(out, "</table></div></div>\n<p class=note>Lower left is better. The line joins "
                       "the front: the filled points and bold rows, "
                       "which no other beats in both. The axes need not start at zero.</p>\n");
}

static bool has_assembly(const struct comparison *comparison, const char *name) {
  for (unsigned run = 0; run < comparison->run_count; run++) {
    const struct function *function = run_function(&comparison->runs[run], name);
    if (function && function->assembly)
      return true;
  }
  return false;
}

static void append_function_row(GString *out, const struct comparison *comparison, unsigned index) {
  const char *name = comparison->function_names->pdata[index];
  if (has_assembly(comparison, name))
    text_append_markup(out, "<tr><th><a href='#f%u'>%s</a>", index, name);
  else
    text_append_markup(out, "<tr><th>%s", name);
  for (unsigned run = 0; run < comparison->run_count; run++) {
    const struct function *function = run_function(&comparison->runs[run], name);
    for (unsigned column = 0; column < FUNCTION_COLUMNS; column++) {
      enum metric metric = function_metric(comparison, column);
      text_append_markup(out, "<td%s>%s", column ? "" : " class=first",
                         function ? format_figure(comparison, function->figures[metric]) : "-");
    }
  }
  g_string_append_c(out, '\n');
}

static void append_functions(GString *out, const struct comparison *comparison) {
  g_string_append(out, "<h2>Functions</h2>\n<div class=scroll><table>\n<thead><tr><th>");
  for (unsigned run = 0; run < comparison->run_count; run++)
    text_append_markup(out, "<th colspan=%d class=first>%s", FUNCTION_COLUMNS,
                       comparison->runs[run].setting);
  g_string_append(out, "\n<tr><th>Function");
  for (unsigned run = 0; run < comparison->run_count; run++)
    g_string_append(out, "<th class=first>words<th>cycles<th>nJ");
  g_string_append(out, "\n<tbody>\n");
  for (unsigned i = 0; i < comparison->function_names->len; i++)
    append_function_row(out, comparison, i);
  g_string_append(
      out, "</table></div>\n<p class=note>A function's cycles leave out idle time and the "
           "functions that it calls, but not its outlined code. A dash: inlined or removed.</p>\n");
}

/* Comment lines, which hold the C source, are set off. */
static void append_code(GString *out, const char *assembly) {
  g_auto(GStrv) lines = g_strsplit(assembly, "\n", -1);
  g_string_append(out, "<pre>");
  for (char **line = lines; *line; line++)
    if (**line)
      text_append_markup(out, **line == ';' || **line == '*' ? "<i>%s</i>\n" : "%s\n", *line);
  g_string_append(out, "</pre>");
}

static void append_side(GString *out, const struct comparison *comparison, const struct run *run,
                        const char *name) {
  const struct function *function = run_function(run, name);
  text_append_markup(out, "<div><b>%s</b> ", run->setting);
  if (function)
    text_append_markup(out, "<small>%s words, %s cycles</small>",
                       format_figure(comparison, function->figures[METRIC_WORDS]),
                       format_figure(comparison, function->figures[comparison->speed]));
  else
    g_string_append(out, "<small>inlined or removed</small>");
  if (function && function->assembly)
    append_code(out, function->assembly);
  g_string_append(out, "</div>\n");
}

static void append_assembly(GString *out, const struct comparison *comparison) {
  g_string_append(out, "<h2>Assembly</h2>\n");
  for (unsigned i = 0, shown = 0; i < comparison->function_names->len; i++) {
    const char *name = comparison->function_names->pdata[i];
    if (!has_assembly(comparison, name))
      continue;
    text_append_markup(out, "<details%s><summary>%s</summary><div class=sides id=f%u>\n",
                       shown++ < OPEN_FUNCTIONS ? " open" : "", name, i);
    for (unsigned run = 0; run < comparison->run_count; run++)
      append_side(out, comparison, &comparison->runs[run], name);
    g_string_append(out, "</div></details>\n");
  }
}

void comparison_append_page(GString *out, const struct comparison *comparison) {
  text_append_markup(out,
                     "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
                     "<meta name=viewport content='width=device-width'>\n"
                     "<title>c2xx-compare %s</title>\n",
                     comparison->title);
  g_string_append_printf(out, "<style>\n%s</style>\n", style);
  text_append_markup(out, "<h1>c2xx-compare %s</h1>\n", comparison->title);
  for (unsigned i = 0; i < comparison->remarks->len; i++)
    text_append_markup(out, "<p class=remark>%s</p>\n",
                       (const char *)comparison->remarks->pdata[i]);
  append_totals(out, comparison);
  append_front(out, comparison);
  append_functions(out, comparison);
  append_assembly(out, comparison);
  g_string_append(out, "</html>\n");
}
