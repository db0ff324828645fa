/* The report's sentences and tables, in no particular format. */
#include "report.h"

#include "c2xx/text.h"

static bool is_for_energy(const json_t *report) {
  return g_str_equal(text_at(report, "goal"), "energy");
}

static void say_saving(struct document *document, const json_t *report, const char *saved_key,
                       const char *before_key, const char *unit, const char *proviso) {
  json_int_t saved = number_at(report, saved_key), before = number_at(report, before_key);
  g_autofree char *saved_text = text_of_number(saved), *before_text = text_of_number(before);
  document_say(document, "Predicted saving: %s of %s %s (%.1f%%)%s.", saved_text, before_text, unit,
               100.0 * (double)saved / (double)MAX(before, 1), proviso);
}

static void add_summary(struct document *document, const json_t *report) {
  document_say(document, "Device %s; placement %s; goal %s; counts %s.", text_at(report, "device"),
               text_at(report, "mode"), text_at(report, "goal"),
               g_str_equal(text_at(report, "counts"), "profile") ? "from a profile"
                                                                 : "estimated without a profile");
  say_saving(document, report, "predicted_cycles_saved", "cycles_before", "cycles",
             ", start-up included");
  say_saving(document, report, "predicted_energy_saved_nj", "energy_before_nj", "nJ",
             ", by assumed figures for energy, not measured ones");
  if (json_is_true(json_object_get(report, "optimal")))
    document_say(document, "The placement is proved optimal for these counts.");
  else if (!g_str_equal(text_at(report, "mode"), "off"))
    document_say(document, "The placement is not proved optimal: the gap is %.3g%%.",
                 100 * json_real_value(json_object_get(report, "gap")));
  size_t index;
  json_t *remark;
  json_array_foreach (json_object_get(report, "remarks"), index, remark)
    document_say(document, "%s", json_string_value(remark));
}

static bool is_moved(const json_t *row) {
  return json_is_true(json_object_get(row, "moved"));
}

static bool is_held(const json_t *row) {
  return json_object_get(row, "stays_because") && number_at(row, "accesses") > 0;
}

/* The heading SAVED and the key SAVING follow the goal. */
static const struct table_layout layouts[] = {
    {"Memories", "memories", "lrrrr",
     "memory=name,program=program_origin,data=data_origin,free words=free_words,used=used_words",
     NULL},
    {"Phases", "phases", "lrr", "phase=name,calls=calls,loads=loads", NULL},
    {"Moved", "objects", "llrrllrrl",
     "object=name,kind=kind,words=words,accesses=accesses,from=home,to=memory,address=address,"
     "SAVED=SAVING,only in=phases",
     is_moved},
    {"Just missed", "near_misses", "lrr", "object=name,words=words,SAVED=SAVING", NULL},
    {"Not free to move", "objects", "lrrll",
     "object=name,words=words,accesses=accesses,memory=memory,because=stays_because", is_held},
    {"Saving by size of scratchpad", "curve", "rr", "words=words,SAVED=saved", NULL},
};

struct document *report_document(struct arena *arena, const json_t *report) {
  struct document *document = document_new(arena, "Placement report");
  add_summary(document, report);
  for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
    struct table_layout layout = layouts[i];
    g_autoptr(GString) columns = g_string_new(layout.columns);
    g_autoptr(GString) picture = g_string_new(NULL);
    g_string_replace(columns, "SAVED", is_for_energy(report) ? "assumed nJ saved" : "cycles saved",
                     0);
    g_string_replace(columns, "SAVING", is_for_energy(report) ? "energy_saved_nj" : "cycles_saved",
                     0);
    layout.columns = arena_strdup(arena, columns->str);
    struct table *table = document_add_table(document, report, &layout);
    if (table && g_str_equal(layout.list, "curve"))
      picture_of_curve(picture, report);
    else if (table && g_str_equal(layout.list, "memories"))
      picture_of_memories(picture, report);
    if (table)
      table->picture = arena_strdup(arena, picture->str);
  }
  return document;
}
