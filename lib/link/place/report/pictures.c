/* The pictures on the page of a placement. Each memory is a bar with its objects to scale, and has
 * a further bar for each phase. */
#include "report.h"

#include "c2xx/text.h"

static const char key[] = "<p class=\"key\"><span class=\"function\">function</span>"
                          "<span class=\"variable\">variable</span>"
                          "<span class=\"constant\">constant</span>"
                          "<span class=\"stack\">stack or frames</span></p>\n";

/* One bar: the contents of `phase`, or for NULL those that are always there. */
static void append_bar(GString *out, const json_t *memory, const char *phase) {
  double percent_per_word = 100.0 / (double)number_at(memory, "free_words");
  g_autoptr(GString) boxes = g_string_new(NULL);
  size_t index;
  json_t *box;
  json_array_foreach (json_object_get(memory, "contents"), index, box)
    if (g_strcmp0(text_at(box, "phase"), phase) == 0)
      text_append_markup(
          boxes,
          "<div class=\"%s\" style=\"left:%.3f%%;width:%.3f%%\" title=\"%s: %d words\">%s</div>\n",
          text_at(box, "kind"), percent_per_word * (double)number_at(box, "offset"),
          percent_per_word * (double)number_at(box, "words"), text_at(box, "name"),
          (int)number_at(box, "words"), text_at(box, "name"));
  if (phase && boxes->len)
    text_append_markup(out, "<small>while %s runs</small>\n", phase);
  if (!phase || boxes->len)
    g_string_append_printf(out, "<div class=\"bar\">\n%s</div>\n", boxes->str);
}

void picture_of_memories(GString *out, const json_t *report) {
  size_t index, phase_index;
  json_t *memory, *phase;
  g_string_append(out, key);
  json_array_foreach (json_object_get(report, "memories"), index, memory) {
    text_append_markup(out, "<h3>%s <small>%d of %d free words used</small></h3>\n",
                       text_at(memory, "name"), (int)number_at(memory, "used_words"),
                       (int)number_at(memory, "free_words"));
    append_bar(out, memory, NULL);
    json_array_foreach (json_object_get(report, "phases"), phase_index, phase)
      append_bar(out, memory, text_at(phase, "name"));
  }
}

enum { CHART_LEFT = 50, CHART_TOP = 10, CHART_WIDTH = 560, CHART_HEIGHT = 200, GRID_LINES = 4 };

static void append_grid(GString *out, double top_percent) {
  for (int line = 0; line <= GRID_LINES; line++) {
    int y = CHART_TOP + CHART_HEIGHT - line * CHART_HEIGHT / GRID_LINES;
    text_append_markup(out, "<line x1=\"%d\" x2=\"%d\" y1=\"%d\" y2=\"%d\"/>", CHART_LEFT,
                       CHART_LEFT + CHART_WIDTH, y, y);
    text_append_markup(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%g%%</text>\n",
                       CHART_LEFT - 8, y + 4, top_percent * line / GRID_LINES);
  }
}

/* The sizes double, so they are evenly spaced. The saving is drawn as a part of the whole. */
void picture_of_curve(GString *out, const json_t *report) {
  const json_t *curve = json_object_get(report, "curve");
  bool is_energy = g_str_equal(text_at(report, "goal"), "energy");
  double whole =
      (double)MAX(number_at(report, is_energy ? "energy_before_nj" : "cycles_before"), 1);
  size_t count = json_array_size(curve);
  double most = 100 * (double)number_at(json_array_get(curve, count - 1), "saved") / whole;
  double top_percent =
      most > 20 ? 20 * ((int)most / 20 + 1) : GRID_LINES * ((int)most / GRID_LINES + 1);
  g_autoptr(GString) points = g_string_new(NULL);
  text_append_markup(
      out, "<svg viewBox=\"0 0 640 255\" role=\"img\" aria-label=\"%s saved, by size\">\n",
      is_energy ? "energy" : "cycles");
  append_grid(out, top_percent);
  for (size_t i = 0; i < count; i++) {
    const json_t *point = json_array_get(curve, i);
    double x = CHART_LEFT + CHART_WIDTH * (double)i / (double)MAX(count - 1, 1);
    double y = CHART_TOP +
               CHART_HEIGHT * (1 - 100 * (double)number_at(point, "saved") / whole / top_percent);
    g_string_append_printf(points, "%.1f,%.1f ", x, y);
    text_append_markup(out,
                       "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\"/><text x=\"%.1f\" y=\"228\" "
                       "text-anchor=\"middle\">%d</text>\n",
                       x, y, x, (int)number_at(point, "words"));
  }
  text_append_markup(
      out,
      "<polyline points=\"%s\"/>\n<text x=\"330\" y=\"248\" text-anchor=\"middle\">words of "
      "scratchpad</text>\n</svg>\n",
      points->str);
}
