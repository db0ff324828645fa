/* The plot of size against speed, as SVG. A setting that no other beats in both is drawn filled. */
#include "comparison.h"

#include <math.h>

/* In pixels. */
enum { WIDTH = 900, HEIGHT = 400, LEFT = 100, RIGHT = 750, TOP = 15, BOTTOM = 350 };
enum { RADIUS = 5, GAP = 9, LINE_HEIGHT = 14, CHARACTER_WIDTH = 8, TICKS = 5 };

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
  FOR_EACH (const struct run, run, comparison->points) {
    low = MIN(low, run->figures[metric]);
    high = MAX(high, run->figures[metric]);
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

static struct point point_of(const struct run *run, const struct axis *size,
                             const struct axis *speed) {
  return (struct point){pixel_of(size, run->figures[size->metric]),
                        pixel_of(speed, run->figures[speed->metric])};
}

static void append_front(GString *out, const struct comparison *comparison, const struct axis *size,
                         const struct axis *speed) {
  g_string_append(out, "<polyline points='");
  FOR_EACH (const struct run, run, comparison->points)
    if (is_on_front(comparison, run))
      text_append_markup(out, "%.0f,%.0f ", point_of(run, size, speed).x,
                         point_of(run, size, speed).y);
  g_string_append(out, "'/>\n");
}

/* A line of text, or a point. */
struct box {
  double left, right, y;
};

static bool is_free(const GArray *taken, struct box box) {
  for (guint i = 0; i < taken->len; i++) {
    struct box other = g_array_index(taken, struct box, i);
    if (box.left < other.right && other.left < box.right && fabs(box.y - other.y) < LINE_HEIGHT)
      return false;
  }
  return box.y >= TOP && box.y < BOTTOM;
}

/* To the right of the point, and as little above or below it as keeps it clear of all else. */
static struct point place_label(GArray *taken, struct point point, const char *text) {
  double left = point.x + 2 * GAP, right = left + CHARACTER_WIDTH * (double)g_utf8_strlen(text, -1);
  struct box box = {left, right, point.y - GAP};
  for (int step = 1; step < 2 * (BOTTOM - TOP) / GAP && !is_free(taken, box); step++)
    box.y += (step % 2 ? -GAP : GAP) * step;
  g_array_append_val(taken, box);
  return (struct point){left, box.y};
}

static void append_points(GString *out, const struct comparison *comparison,
                          const struct axis *size, const struct axis *speed) {
  g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(struct box));
  FOR_EACH (const struct run, run, comparison->points) {
    struct point point = point_of(run, size, speed);
    g_array_append_vals(taken, &(struct box){point.x - RADIUS, point.x + RADIUS, point.y}, 1);
  }
  FOR_EACH (const struct run, run, comparison->points) {
    struct point point = point_of(run, size, speed),
                 label = place_label(taken, point, run->setting);
    text_append_markup(out, "<g class='setting%s'>",
                       g_ptr_array_find(comparison->fits, run, NULL) ? " fit" : "");
    append_line(out, point, (struct point){label.x - RADIUS, label.y});
    text_append_markup(out,
                       "<circle cx='%.0f' cy='%.0f' r='%d' class='%s'>"
                       "<title>%s: %s words, %s cycles</title></circle>",
                       point.x, point.y, RADIUS, is_on_front(comparison, run) ? "front" : "",
                       run->setting, format_figure(comparison, run->figures[size->metric]),
                       format_figure(comparison, run->figures[speed->metric]));
    append_text(out, label, "start", run->setting);
    g_string_append(out, "</g>");
  }
}

void comparison_append_plot(GString *out, const struct comparison *comparison) {
  struct axis size = axis_for(comparison, METRIC_WORDS, LEFT, RIGHT);
  struct axis speed = axis_for(comparison, comparison->speed, BOTTOM, TOP);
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
  append_front(out, comparison, &size, &speed);
  append_points(out, comparison, &size, &speed);
  g_string_append(out, "</svg>\n");
}
