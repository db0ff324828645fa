/* The report's sentences and tables, in no particular format. */
#include "view.h"

#include "c2xx/text.h"

static bool is_for_energy(const json_t *report) {
  return g_str_equal(text_at(report, "goal"), "energy");
}

static char *saving_sentence(const json_t *report, const char *saved_key, const char *before_key,
                             const char *unit, const char *proviso) {
  json_int_t saved = number_at(report, saved_key), before = number_at(report, before_key);
  g_autofree char *saved_text = text_of_number(saved), *before_text = text_of_number(before);
  return g_strdup_printf("Predicted saving: %s of %s %s (%.1f%%)%s.", saved_text, before_text, unit,
                         100.0 * (double)saved / (double)MAX(before, 1), proviso);
}

GPtrArray *view_summary(const json_t *report) {
  GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
  bool is_off = g_str_equal(text_at(report, "mode"), "off");
  g_ptr_array_add(lines, g_strdup_printf("Device %s; placement %s; goal %s; counts %s.",
                                         text_at(report, "device"), text_at(report, "mode"),
                                         text_at(report, "goal"),
                                         g_str_equal(text_at(report, "counts"), "profile")
                                             ? "from a profile"
                                             : "estimated without a profile"));
  g_ptr_array_add(lines, saving_sentence(report, "predicted_cycles_saved", "cycles_before",
                                         "cycles", ", start-up included"));
  g_ptr_array_add(lines,
                  saving_sentence(report, "predicted_energy_saved_nj", "energy_before_nj", "nJ",
                                  ", by assumed figures for energy, not measured ones"));
  if (json_is_true(json_object_get(report, "optimal")))
    g_ptr_array_add(lines, g_strdup("The placement is proved optimal for these counts."));
  else if (!is_off)
    g_ptr_array_add(lines,
                    g_strdup_printf("The placement is not proved optimal: the gap is %.3g%%.",
                                    100 * json_real_value(json_object_get(report, "gap"))));
  size_t index;
  json_t *remark;
  json_array_foreach (json_object_get(report, "remarks"), index, remark)
    g_ptr_array_add(lines, g_strdup(json_string_value(remark)));
  return lines;
}

static char *format_cell(const json_t *row, const char *key) {
  const json_t *value = json_object_get(row, key);
  if (json_is_array(value)) {
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(value); i++)
      g_string_append_printf(list, "%s%s", i ? ", " : "",
                             json_string_value(json_array_get(value, i)));
    return g_string_free(list, false);
  }
  if (!json_is_integer(value))
    return g_strdup(value ? json_string_value(value) : "");
  if (g_str_equal(key, "address") || g_str_has_suffix(key, "origin"))
    return g_strdup_printf("0x%04X", (unsigned)json_integer_value(value));
  return text_of_number(json_integer_value(value));
}

static bool is_moved(const json_t *row) {
  return json_is_true(json_object_get(row, "moved"));
}

static bool is_held(const json_t *row) {
  return json_object_get(row, "stays_because") && number_at(row, "accesses") > 0;
}

/* Columns are "heading=key". A heading "saved" and a key "*" follow the goal. */
static const struct layout {
  const char *title, *list, *alignments, *columns;
  bool (*shows)(const json_t *row);
} layouts[] = {
    {"Memories", "memories", "lrrrr",
     "memory=name,program=program_origin,data=data_origin,free words=free_words,used=used_words",
     NULL},
    {"Phases", "phases", "lrr", "phase=name,calls=calls,loads=loads", NULL},
    {"Moved", "objects", "llrrllrrl",
     "object=name,kind=kind,words=words,accesses=accesses,from=home,to=memory,address=address,"
     "saved=*,only in=phases",
     is_moved},
    {"Just missed", "near_misses", "lrr", "object=name,words=words,saved=*", NULL},
    {"Not free to move", "objects", "lrrll",
     "object=name,words=words,accesses=accesses,memory=memory,because=stays_because", is_held},
    {"Saving by size of scratchpad", "curve", "rr", "words=words,saved=saved", NULL},
};

/* The heading, if `row` is NULL. */
static char **make_row(const json_t *report, const struct layout *layout, const json_t *row) {
  char **cells = g_strsplit(layout->columns, ",", -1);
  for (char **cell = cells; *cell; cell++) {
    g_autofree char *heading = *cell;
    char *key = strchr(heading, '=');
    *key++ = '\0';
    const char *goal_key = is_for_energy(report) ? "energy_saved_nj" : "cycles_saved";
    const char *goal_heading = is_for_energy(report) ? "assumed nJ saved" : "cycles saved";
    *cell = row ? format_cell(row, *key == '*' ? goal_key : key)
                : g_strdup(g_str_equal(heading, "saved") ? goal_heading : heading);
  }
  return cells;
}

static void free_table(gpointer table) {
  g_ptr_array_unref(((struct table *)table)->rows);
  g_free(table);
}

GPtrArray *view_tables(const json_t *report) {
  GPtrArray *tables = g_ptr_array_new_with_free_func(free_table);
  for (const struct layout *layout = layouts; layout < layouts + G_N_ELEMENTS(layouts); layout++) {
    struct table table = {layout->title, layout->list, layout->alignments,
                          g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
    g_ptr_array_add(table.rows, (gpointer)make_row(report, layout, NULL));
    size_t index;
    json_t *row;
    json_array_foreach (json_object_get(report, layout->list), index, row)
      if (!layout->shows || layout->shows(row))
        g_ptr_array_add(table.rows, (gpointer)make_row(report, layout, row));
    if (table.rows->len > 1)
      g_ptr_array_add(tables, g_memdup2(&table, sizeof table));
    else
      g_ptr_array_unref(table.rows);
  }
  return tables;
}
