/* The report of --fit-report: JSON, and text or a page made from that. docs/fit.md has the keys. */
#include "fitter.h"

#include "c2xx/document.h"
#include "c2xx/json_text.h"
#include "c2xx/text.h"

#include <math.h>
#include <string.h>

enum { REPORT_VERSION = 1 };

static const char *const variant_names[VARIANT_COUNT] = {"small", "lean", "fast"};

static json_t *whole(double number) {
  return json_integer(llround(number));
}

static json_t *name_of(const struct source_function *function) {
  return json_text(function->symbol + (function->symbol[0] == '_'));
}

static const char *variant_name(const struct unit *unit, const struct option *option) {
  return unit->function->has_own_goal ? "own" : variant_names[option->variant];
}

static int by_cycles(const void *a, const void *b) {
  json_int_t first = number_at(*(json_t *const *)a, "cycles");
  json_int_t second = number_at(*(json_t *const *)b, "cycles");
  return (first < second) - (first > second);
}

/* Takes the rows over. */
static json_t *most_cycles_first(GPtrArray *rows) {
  json_t *list = json_array();
  g_ptr_array_sort(rows, by_cycles);
  FOR_EACH (json_t, row, rows)
    json_array_append_new(list, row);
  return list;
}

static void add_to_row(json_t *row, const struct assessed_section *section) {
  json_object_set_new(row, "words", json_integer(number_at(row, "words") + section->size_words));
  json_object_set_new(row, "memory", json_text(section->memory));
}

/* Words and memories are those of the image, in which a function may have been inlined. */
static json_t *functions_json(const struct fitter *fitter, const struct build *build) {
  GHashTable *row_of = arena_table(fitter->arena, NULL, NULL);
  GPtrArray *rows = arena_ptr_array(fitter->arena);
  for (unsigned i = 0; i < fitter->model->function_count; i++) {
    const struct unit *unit = fitter->model->units->pdata[i];
    const struct option *pick = build->solution->picks[i];
    const struct option *small = unit->options->pdata[pick->is_placed];
    json_t *row =
        json_pack("{so ss si sn so so so}", "name", name_of(unit->function), "variant",
                  variant_name(unit, pick), "words", 0, "memory", "cycles",
                  whole(MAX(pick->amounts[ROW_CYCLES], 0)), "words_spent",
                  whole(pick->amounts[ROW_WORDS] - small->amounts[ROW_WORDS]), "cycles_saved",
                  whole(small->amounts[ROW_CYCLES] - pick->amounts[ROW_CYCLES]));
    g_hash_table_insert(row_of, (void *)unit->function, row);
    g_ptr_array_add(rows, row);
  }
  GHashTable *index = functions_index(fitter->arena, fitter->request->functions);
  FOR_EACH (const struct assessed_section, section, build_assess(fitter, build, true)->sections) {
    json_t *row = g_hash_table_lookup(row_of, function_of_section(index, section));
    if (row)
      add_to_row(row, section);
  }
  return most_cycles_first(rows);
}

static json_t *changes_json(const struct model *model, const struct solution *from,
                            const struct solution *to) {
  json_t *list = json_array();
  for (unsigned i = 0; i < model->function_count; i++) {
    const struct unit *unit = model->units->pdata[i];
    if (from->picks[i]->variant != to->picks[i]->variant)
      json_array_append_new(list, json_pack("{so ss ss}", "name", name_of(unit->function), "from",
                                            variant_name(unit, from->picks[i]), "to",
                                            variant_name(unit, to->picks[i])));
  }
  return list;
}

static const char *kind_of(const struct fitter *fitter, const struct build *build) {
  return build == fitter->all_small      ? "all small"
         : build == fitter->all_fast     ? "all fast"
         : build->result.drops_placement ? "unplaced"
                                         : "mixed";
}

static void add_points(const struct fitter *fitter, GPtrArray *rows, const GPtrArray *builds) {
  FOR_EACH (const struct build, build, builds)
    if (build->is_linked)
      g_ptr_array_add(rows,
                      json_pack("{ss si so}", "kind", kind_of(fitter, build), "words",
                                build->trial.program_words, "cycles", whole(build_cycles(build))));
}

static json_t *builds_json(const struct fitter *fitter) {
  GPtrArray *rows = arena_ptr_array(fitter->arena);
  add_points(fitter, rows, fitter->landmarks);
  add_points(fitter, rows, fitter->ladder);
  return most_cycles_first(rows);
}

static json_t *deadlines_json(const struct fitter *fitter, const struct build *build) {
  json_t *list = json_array();
  FOR_EACH (const struct timing_limit, deadline, fitter->deadlines)
    json_array_append_new(list, json_pack("{so sI sI}", "name", json_text(deadline->name), "cycles",
                                          (json_int_t)deadline->cycles, "worst_cycles",
                                          (json_int_t)build->trial.bound_cycles[deadline_index]));
  return list;
}

static json_t *report_json(const struct fitter *fitter, const struct findings *findings) {
  const struct build *chosen = findings->chosen, *richer = findings->with_more_words;
  unsigned budget_words = fitter->request->budget_words;
  json_t *report = json_pack(
      "{si so si so ss si sb}", "version", REPORT_VERSION, "budget_words",
      budget_words ? json_integer(budget_words) : json_null(), "words", chosen->trial.program_words,
      "predicted_cycles", whole(build_cycles(chosen)), "counts",
      fitter->model->has_profile ? "profile" : "estimate", "smallest_words",
      findings->smallest->trial.program_words, "drops_placement", chosen->result.drops_placement);
  json_object_set_new(report, "functions", functions_json(fitter, chosen));
  json_object_set_new(report, "deadlines", deadlines_json(fitter, chosen));
  json_object_set_new(report, "with_100_more_words",
                      json_pack("{si so so}", "words", richer->trial.program_words, "cycles_saved",
                                whole(round(build_cycles(chosen)) - round(build_cycles(richer))),
                                "changes",
                                changes_json(fitter->model, chosen->solution, richer->solution)));
  json_object_set_new(report, "builds", builds_json(fitter));
  return report;
}

static const char *figure(const struct document *document, const json_t *json, const char *key) {
  return arena_own(document->arena, text_of_number(number_at(json, key)), g_free);
}

static void summarize(struct document *document, const json_t *report, const json_t *more) {
  if (number_at(report, "budget_words"))
    document_say(document, "The budget is %s words.", figure(document, report, "budget_words"));
  document_say(document, "The image takes %s words of program memory. The smallest takes %s.",
               figure(document, report, "words"), figure(document, report, "smallest_words"));
  document_say(document, "The model predicts %s cycles, from %s.",
               figure(document, report, "predicted_cycles"),
               g_str_equal(text_at(report, "counts"), "profile") ? "the profile"
                                                                 : "estimated counts");
  if (json_is_true(json_object_get(report, "drops_placement")))
    document_say(document, "Placement is off, because its copying would take too many words.");
  if (number_at(more, "cycles_saved"))
    document_say(document, "%d more words would save %s cycles (%.1f%%), in an image of %s words.",
                 MORE_WORDS, figure(document, more, "cycles_saved"),
                 100.0 * (double)number_at(more, "cycles_saved") /
                     (double)MAX(number_at(report, "predicted_cycles"), 1),
                 figure(document, more, "words"));
  else
    document_say(document, "%d more words would save nothing.", MORE_WORDS);
}

void report_write(const struct fitter *fitter, const struct findings *findings,
                  struct diagnostics *diag) {
  static const struct table_layout
      functions = {"What each function got", "functions", "llrlrrr",
                   "function=name,variant=variant,words=words,memory=memory,cycles=cycles,"
                   "words spent=words_spent,cycles saved=cycles_saved",
                   NULL},
      deadlines = {"Deadlines", "deadlines", "lrr", "name=name,deadline=cycles,bound=worst_cycles",
                   NULL},
      changes = {"What the further words would change", "changes", "lll",
                 "function=name,from=from,to=to", NULL},
      builds = {"The builds that were tried", "builds", "lrr",
                "kind=kind,words=words,cycles=cycles", NULL};
  json_auto_t *report = report_json(fitter, findings);
  const json_t *more = json_object_get(report, "with_100_more_words");
  struct document *document = document_new(fitter->arena, "The fastest image that fits");
  summarize(document, report, more);
  document_add_table(document, report, &functions);
  document_add_table(document, report, &deadlines);
  document_add_table(document, more, &changes);
  document_add_table(document, report, &builds);
  document_write(diag, fitter->request->report_path, report, document);
}
