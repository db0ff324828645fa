/* The timing report as JSON, and the document that is made from that. docs/timing.md has the keys.
 */
#include "timing.h"

#include "c2xx/json_text.h"
#include "c2xx/place.h"
#include "c2xx/text.h"

#include <math.h>

enum { REPORT_VERSION = 1 };

static void put(json_t *object, const char *key, json_t *value) {
  json_object_set_new(object, key, value);
}

static json_t *cycles_or_null(struct bound bound) {
  return bound.verdict == NOT_BOUNDED ? json_null() : json_integer((json_int_t)bound.cycles);
}

static void put_place(json_t *object, struct graph *graph, struct position at) {
  struct location where = code_location(graph, at);
  put(object, "at", json_text(position_title(graph, at)));
  put(object, "address", json_integer(position_address(at)));
  if (where.line) {
    put(object, "file", json_text(where.file));
    put(object, "line", json_integer(where.line));
  }
}

static void put_bound(json_t *object, const char *key, struct graph *graph, struct bound bound) {
  put(object, key, cycles_or_null(bound));
  if (bound.verdict == NOT_BOUNDED && !json_object_get(object, "because"))
    put(object, "because", json_text(bound_excuse(graph, bound)));
}

/* Part of a worst path: a line of the source, or without lines a block. */
struct stretch {
  struct position at;
  double runs, cycles;
  const char *callee;
};

static struct stretch *stretch_for(struct graph *graph, GPtrArray *stretches, GHashTable *by_line,
                                   const struct step_of_code *step) {
  struct location where = code_location(graph, step->at);
  char *key = where.line ? g_strdup_printf("%u:%s", where.line, where.file)
                         : g_strdup_printf("%u", step->block->index);
  struct stretch *stretch = g_hash_table_lookup(by_line, key);
  if (!stretch) {
    stretch = g_memdup2(&(struct stretch){.at = step->at}, sizeof *stretch);
    g_ptr_array_add(stretches, stretch);
  }
  g_hash_table_insert(by_line, key, stretch);
  return stretch;
}

static void add_block(struct timing *timing, const struct context *context,
                      const struct block *block, GPtrArray *stretches, GHashTable *by_line) {
  const double *counts = timing->contexts[context->index].counts;
  double runs = 0;
  for (const struct edge *edge = block_last(block)->edges; edge; edge = edge->next)
    runs += counts[edge->index];
  for (unsigned i = 0; runs > 0.5 / INT16_MAX && i < block->step_count; i++) {
    const struct step_of_code *step = block->steps[i];
    struct stretch *stretch = stretch_for(timing->graph, stretches, by_line, step);
    stretch->runs = MAX(stretch->runs, runs);
    for (const struct edge *edge = step->edges; edge; edge = edge->next) {
      double count = step == block_last(block) ? counts[edge->index] : runs;
      const struct context *callee =
          edge->calls && count > 0 ? path_callee(timing, context, edge, PATH_CALL) : NULL;
      stretch->cycles +=
          count * (double)(step_cycles(timing, context, step, edge->is_taken) +
                           (callee ? path_bound(timing, callee, PATH_CALL)->cycles : 0));
      stretch->callee = callee ? code_name(timing->graph, callee->routine->entry) : stretch->callee;
    }
  }
}

static json_t *worst_path(struct timing *timing, const struct context *context) {
  g_autoptr(GPtrArray) stretches = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) by_line = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  FOR_EACH (struct block, block, context->routine->blocks)
    add_block(timing, context, block, stretches, by_line);
  json_t *path = json_array();
  FOR_EACH (struct stretch, stretch, stretches) {
    json_t *entry = json_object();
    put_place(entry, timing->graph, stretch->at);
    put(entry, "runs", json_integer(llround(stretch->runs)));
    put(entry, "cycles", json_integer(llround(stretch->cycles)));
    if (stretch->callee)
      put(entry, "calls", json_text(stretch->callee));
    json_array_append_new(path, entry);
  }
  return path;
}

static bool has_endless_loop(const struct routine *routine) {
  FOR_EACH (struct loop, loop, routine->loops)
    if (!loop->outer && !loop->exits->len)
      return true;
  return false;
}

static json_t *function_entry(struct timing *timing, const struct routine *routine) {
  const struct place_options *options = timing->graph->link->request->placement;
  const struct context *worst;
  struct bound bound = routine_bound(timing, routine, PATH_CALL, &worst);
  json_t *entry = json_object();
  put(entry, "name", json_text(code_name(timing->graph, routine->entry)));
  put(entry, "address", json_integer(position_address(routine->entry)));
  put(entry, "object", json_text(routine->entry.section->object->name));
  put(entry, "worst_cycles", cycles_or_null(bound));
  if (!routine->returns && has_endless_loop(routine)) {
    bound = routine_bound(timing, routine, PATH_ITERATION, &worst);
    put(entry, "worst_iteration_cycles", cycles_or_null(bound));
  }
  if (bound.verdict == NOT_BOUNDED)
    put(entry, "because", json_text(bound_excuse(timing->graph, bound)));
  put(entry, "is_handler", json_boolean(routine->is_handler));
  for (guint i = 0; options && options->deadlines && i < options->deadlines->len; i++) {
    const struct timing_limit *deadline = options->deadlines->pdata[i];
    if (routine_is_named(timing->graph, routine, deadline->name))
      put(entry, "deadline_cycles", json_integer((json_int_t)deadline->cycles));
  }
  if (bound.verdict == BOUNDED)
    put(entry, "worst_path", worst_path(timing, worst));
  return entry;
}

static int compare_addresses(gconstpointer left, gconstpointer right) {
  return (int)position_address((*(struct routine *const *)left)->entry) -
         (int)position_address((*(struct routine *const *)right)->entry);
}

static json_t *function_list(struct timing *timing) {
  g_autoptr(GPtrArray) routines = g_ptr_array_new();
  g_autoptr(GHashTable) slots = g_hash_table_new(NULL, NULL);
  FOR_EACH (struct root, root, timing->graph->roots)
    if (root->slot || root->kind == ROOT_STRAY_VECTOR)
      g_hash_table_add(slots, root->slot ? root->slot : root->walk->routine);
  FOR_EACH (struct routine, routine, timing->graph->routines)
    if (routine->is_used && !g_hash_table_contains(slots, routine))
      g_ptr_array_add(routines, routine);
  g_ptr_array_sort(routines, compare_addresses);
  json_t *list = json_array();
  FOR_EACH (struct routine, routine, routines)
    json_array_append_new(list, function_entry(timing, routine));
  return list;
}

static json_t *interrupt_entry(struct graph *graph, const struct handler_timing *handler) {
  json_t *entry = json_object();
  put(entry, "level", json_integer(handler->root->vector));
  put(entry, "name", json_text(handler->root->name));
  put_bound(entry, "worst_cycles", graph, handler->cost);
  put_bound(entry, "worst_latency_cycles", graph, handler->latency);
  if (handler->period_cycles) {
    put(entry, "period_cycles", json_integer((json_int_t)handler->period_cycles));
    put_bound(entry, "worst_response_cycles", graph, handler->response);
  }
  return entry;
}

json_t *timing_report_make(struct timing *timing) {
  struct graph *graph = timing->graph;
  struct interrupt_timing interrupts = interrupts_analyse(timing);
  json_t *report = json_object(), *list = json_array(), *off = json_object();
  put(report, "version", json_integer(REPORT_VERSION));
  put(report, "device", json_text(graph->link->device->name));
  put_bound(off, "cycles", graph, interrupts.longest_off);
  if (interrupts.longest_off.verdict != NO_PATH)
    put_place(off, graph, interrupts.longest_off.at);
  put(report, "longest_interrupts_off", off);
  FOR_EACH (struct handler_timing, handler, interrupts.handlers)
    json_array_append_new(list, interrupt_entry(graph, handler));
  put(report, "interrupts", list);
  put(report, "worst_load",
      isnan(interrupts.load) || !interrupts.handlers->len ? json_null()
                                                          : json_real(interrupts.load));
  put(report, "functions", function_list(timing));
  return report;
}

static void add_summary(struct document *document, const json_t *report) {
  const json_t *off = json_object_get(report, "longest_interrupts_off");
  const json_t *load = json_object_get(report, "worst_load");
  g_autofree char *cycles = text_of_number(number_at(off, "cycles"));
  document_say(document,
               "Worst-case cycles on %s, without interrupts. They are as true as the cycle tables,",
               text_at(report, "device"));
  document_say(document, "which silicon has not confirmed.");
  if (text_at(off, "because"))
    document_say(document, "The time with interrupts off has no bound: %s.",
                 text_at(off, "because"));
  else if (text_at(off, "at"))
    document_say(document, "Interrupts are off for at most %s cycles, from %s.", cycles,
                 text_at(off, "at"));
  if (json_is_real(load))
    document_say(document, "The handlers take at most %.1f%% of the time.",
                 100 * json_real_value(load));
}

/* Those of handlers and of functions with a deadline; if there are none, that of main. */
static void add_paths(struct document *document, const json_t *functions) {
  static const char columns[] = "at=at,runs=runs,cycles=cycles,with calls of=calls";
  guint count = document->tables->len;
  for (int takes_main = 0; takes_main <= 1 && document->tables->len == count; takes_main++) {
    size_t index;
    json_t *function;
    json_array_foreach (functions, index, function)
      if (takes_main ? g_str_equal(text_at(function, "name"), "_main")
                     : json_is_true(json_object_get(function, "is_handler")) ||
                           json_object_get(function, "deadline_cycles"))
        document_add_table(document, function,
                           &(struct table_layout){arena_printf(document->arena, "Worst path of %s",
                                                               text_at(function, "name")),
                                                  "worst_path", "lrrl", columns, NULL});
  }
}

const struct document *timing_document(struct arena *arena, const json_t *report) {
  static const struct table_layout layouts[] = {
      {"Interrupts", "interrupts", "rlrrrr",
       "level=level,handler=name,cycles=worst_cycles,latency=worst_latency_cycles,"
       "period=period_cycles,response=worst_response_cycles",
       NULL},
      {"Functions", "functions", "lrrrl",
       "function=name,cycles=worst_cycles,one "
       "iteration=worst_iteration_cycles,deadline=deadline_cycles,why there is no bound=because",
       NULL}};
  struct document *document = document_new(arena, "Timing report");
  add_summary(document, report);
  for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++)
    document_add_table(document, report, &layouts[i]);
  add_paths(document, json_object_get(report, "functions"));
  return document;
}
