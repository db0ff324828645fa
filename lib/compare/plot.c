/* The plot of size against speed, as SVG. A setting that no other beats in both is drawn filled. */
#include "comparison.h"

#include <math.h>

/* In pixels. */
enum { WIDTH = 900, HEIGHT = 400, LEFT = 100, RIGHT = 650, LABELS = 690, TOP = 15, BOTTOM = 350 };
enum { RADIUS = 5, GAP = 9, LINE_HEIGHT = 14, TICKS = 5 };

struct axis {
  enum metric metric;
  double low, high, step;
  double low_pixel, high_pixel;
};

struct point {
  double x, y;
};

/* 1, 2 or 5 times a power of ten. */
static double round_step(double least) {
  double power = pow(10, floor(log10(least)));
  return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static struct axis axis_for(const struct comparison *comparison, enum metric metric,
                            double low_pixel, double high_pixel) {
  double low = INFINITY, high = 0;
  for (unsigned run = 0; run < comparison->run_count; run++) {
    low = MIN(low, comparison->runs[run].figures[metric]);
    high = MAX(high, comparison->runs[run].figures[metric]);
  }
  double step = round_step(MAX(1, MAX(high - low, high / 100) / TICKS));
  return (struct axis){metric,
                       MAX(0, (ceil(low / step) - 1) * step),
                       (floor(high / step) + 1) * step,
                       step,
                       low_pixel,
                       high_pixel};
}

static double pixel_of(const struct axis *axis, double figure) {
  double fraction = (figure - axis->low) / (axis->high - axis->low);
  return axis->low_pixel + fraction * (axis->high_pixel - axis->low_pixel);
}

static void append_line(GString *out, struct point from, struct point to) {
  text_append_markup(out, "<line x1='%.0f' y1='%.0f' x2='%.0f' y2='%.0f'/>", from.x, from.y, to.x,
                     to.y);
}

static void append_text(GString *out, struct point at, const char *anchor, const char *text) {
  text_append_markup(out, "<text x='%.0f' y='%.0f' dy='.35em' text-anchor='%s'>%s</text>\n", at.x,
                     at.y, anchor, text);
}

static void append_grid(GString *out, const struct comparison *comparison, const struct axis *axis,
                        bool is_horizontal) {
  for (unsigned tick = 0; axis->low + tick * axis->step <= axis->high; tick++) {
    double figure = axis->low + tick * axis->step, at = pixel_of(axis, figure);
    const char *text = format_figure(comparison, figure);
    if (is_horizontal) {
      append_line(out, (struct point){at, TOP}, (struct point){at, BOTTOM});
      append_text(out, (struct point){at, BOTTOM + LINE_HEIGHT}, "middle", text);
    } else {
      append_line(out, (struct point){LEFT, at}, (struct point){RIGHT, at});
      append_text(out, (struct point){LEFT - GAP, at}, "end", text);
    }
  }
}

static bool is_beaten(const struct comparison *comparison, const double *figures,
                      enum metric speed) {
  for (unsigned run = 0; run < comparison->run_count; run++) {
    const double *other = comparison->runs[run].figures;
    if (other[METRIC_WORDS] <= figures[METRIC_WORDS] && other[speed] <= figures[speed] &&
        other[METRIC_WORDS] + other[speed] < figures[METRIC_WORDS] + figures[speed])
      return true;
  }
  return false;
}

/* Labels stand in a column, in the order of their points' heights, so that none covers another. */
static struct point label_of(const struct comparison *comparison, unsigned run, enum metric speed) {
  double own = comparison->runs[run].figures[speed];
  unsigned above = 0;
  for (unsigned i = 0; i < comparison->run_count; i++) {
    double other = comparison->runs[i].figures[speed];
    above += other > own || (other == own && i < run);
  }
  return (struct point){LABELS, TOP + (above + 0.5) * (BOTTOM - TOP) / comparison->run_count};
}

static void append_points(GString *out, const struct comparison *comparison,
                          const struct axis *size, const struct axis *speed) {
  for (unsigned i = 0; i < comparison->run_count; i++) {
    const struct run *run = &comparison->runs[i];
    double words = run->figures[size->metric], cycles = run->figures[speed->metric];
    struct point point = {pixel_of(size, words), pixel_of(speed, cycles)};
    struct point label = label_of(comparison, i, speed->metric);
    g_string_append(out, "<g class=setting>");
    append_line(out, point, (struct point){label.x - RADIUS, label.y});
    text_append_markup(
        out,
        "<circle cx='%.0f' cy='%.0f' r='%d' class='%s'>"
        "<title>%s: %s words, %s cycles</title></circle>",
        point.x, point.y, RADIUS, is_beaten(comparison, run->figures, speed->metric) ? "" : "front",
        run->setting, format_figure(comparison, words), format_figure(comparison, cycles));
    append_text(out, label, "start", run->setting);
    g_string_append(out, "</g>");
  }
}

void comparison_append_plot(GString *out, const struct comparison *comparison) {
  bool idles = comparison_shows(comparison, METRIC_BUSY_CYCLES);
  struct axis size = axis_for(comparison, METRIC_WORDS, LEFT, RIGHT);
  struct axis speed = axis_for(comparison, idles ? METRIC_BUSY_CYCLES : METRIC_CYCLES, BOTTOM, TOP);
  text_append_markup(out, "<svg viewBox='0 0 %d %d' role=img aria-label='Size against speed'>\n",
                     WIDTH, HEIGHT);
  append_grid(out, comparison, &size, true);
  append_grid(out, comparison, &speed, false);
  append_text(out, (struct point){(LEFT + RIGHT) / 2.0, HEIGHT - LINE_HEIGHT}, "middle",
              metric_names[size.metric].title);
  g_string_append(out, "<g transform='rotate(-90)'>");
  append_text(out, (struct point){-(TOP + BOTTOM) / 2.0, GAP}, "middle",
              metric_names[speed.metric].title);
  g_string_append(out, "</g>\n");
  append_points(out, comparison, &size, &speed);
  g_string_append(out, "</svg>\n<p class=note>Lower left is better. A filled point is one that no "
                       "other setting beats in both. The axes need not start at zero.</p>\n");
}
