/* The timing of the final layout: its deadlines, its reports, and the bounds for the simulator. */
#include "timing.h"

#include "c2xx/loop_bounds.h"
#include "c2xx/place.h"
#include "hooks.h"
#include "stack/bound.h"

#include <inttypes.h>

static const struct place_options *options_of(const struct link *link) {
  static const struct place_options none;
  return link->request->placement ? link->request->placement : &none;
}

static void read_files(struct graph *graph, struct diagnostics *diag) {
  const GPtrArray *files = options_of(graph->link)->loop_bound_files;
  for (guint i = 0; files && !graph->has_read_files && i < files->len; i++)
    stated_read_file(graph, diag, files->pdata[i]);
  graph->has_read_files = true;
}

const struct values *timing_values(struct graph *graph) {
  read_files(graph, &SILENT_DIAGNOSTICS);
  bounds_find(graph);
  return values_find(graph, EFFORT_THOROUGH);
}

static void check_deadline(struct timing *timing, const GPtrArray *deadlines, unsigned index) {
  const struct timing_limit *deadline = deadlines->pdata[index];
  struct graph *graph = timing->graph;
  const struct context *worst;
  struct bound bound = named_bound(timing, deadline->name, &worst);
  if (graph->link->request->trial)
    graph->link->request->trial->bound_cycles[index] = bound.cycles;
  if (bound.verdict == NO_PATH) {
    diag_error(graph->link->diag, NOWHERE, "--deadline: the program has no function '%s'",
               deadline->name);
    diag_note(graph->link->diag, NOWHERE, "if it was inlined, give it the attribute noinline");
    return;
  }
  if (bound.verdict == NOT_BOUNDED) {
    diag_error(graph->link->diag, code_location(graph, bound.at),
               "%s has a deadline of %" PRIu64 " cycles, but no bound: %s", deadline->name,
               deadline->cycles, bound_excuse(graph, bound));
  } else if (bound.cycles > deadline->cycles) {
    diag_error(graph->link->diag, code_location(graph, worst->routine->entry),
               "%s may take %" PRIu64 " cycles, and its deadline is %" PRIu64, deadline->name,
               bound.cycles, deadline->cycles);
    diag_note(graph->link->diag, NOWHERE, "--timing-report=FILE shows its worst path");
  }
}

static void check_periods(struct timing *timing, const GPtrArray *periods) {
  struct diagnostics *diag = timing->graph->link->diag;
  FOR_EACH (struct timing_limit, period, periods) {
    bool is_handler = false;
    FOR_EACH (struct routine, routine, timing->graph->routines)
      is_handler |= routine->is_handler && routine_is_named(timing->graph, routine, period->name);
    if (!is_handler)
      diag_error(diag, NOWHERE, "--period: no interrupt vector leads to '%s'", period->name);
  }
  const GPtrArray *handlers = interrupts_analyse(timing).handlers;
  FOR_EACH (struct handler_timing, handler, handlers)
    if (handler->period_cycles && handler->response.cycles > handler->period_cycles)
      diag_warning(diag, NOWHERE,
                   "%s may finish %" PRIu64
                   " cycles after its request, and the next can come after %" PRIu64,
                   handler->root->name, handler->response.cycles, handler->period_cycles);
}

const struct document *timing_check(struct graph *graph) {
  const struct link *link = graph->link;
  const struct place_options *options = options_of(link);
  read_files(graph, link->diag);
  if (!options->timing_reports && !options->deadlines && !options->periods &&
      !link->settings.map_path && !options->reports)
    return NULL;
  struct timing *timing = timing_new(timing_values(graph));
  if (link_failed(link))
    return NULL;
  json_auto_t *report = timing_report_make(timing);
  const struct document *document = timing_document(link->arena, report);
  for (guint i = 0; options->timing_reports && i < options->timing_reports->len; i++)
    document_write(link->diag, options->timing_reports->pdata[i], report, document);
  for (guint i = 0; options->deadlines && i < options->deadlines->len; i++)
    check_deadline(timing, options->deadlines, i);
  if (options->periods)
    check_periods(timing, options->periods);
  return document;
}

/* The simulator knows code by its address, which overlays share. */
static void add_loop(json_t *list, const struct routine *routine, const struct loop *loop) {
  const struct step_of_code *start = loop_start(routine, loop);
  if (loop->stated_repeats == UINT32_MAX || start->at.section->output->is_overlaid)
    return;
  json_t *entries = json_array();
  FOR_EACH (struct edge, edge, routine->edges)
    if (loop_holds(loop, edge->to) && !loop_holds(loop, edge->from))
      json_array_append_new(entries, json_integer(position_address(edge->from->at)));
  json_array_append_new(list, json_pack("{sI sI so}", "address",
                                        (json_int_t)position_address(start->at), "most",
                                        (json_int_t)loop->stated_repeats + !loop->is_entered_midway,
                                        "entries", entries));
}

void timing_store_stated(struct graph *graph, struct coff_object *image) {
  json_auto_t *list = json_array();
  FOR_EACH (struct routine, routine, graph->routines) {
    bool has_stated = false;
    for (guint i = 0; g_hash_table_size(graph->stated) && i < routine->steps->len; i++) {
      const struct step_of_code *step = routine->steps->pdata[i];
      uint32_t most = stated_passes(graph, step);
      has_stated |= most != UINT32_MAX;
      if (most != UINT32_MAX && step->instruction.op == ISA_RPT &&
          !step->at.section->output->is_overlaid)
        json_array_append_new(list, json_pack("{sI sI}", "address",
                                              (json_int_t)position_address(step->at), "most",
                                              (json_int_t)most));
    }
    if (!has_stated || !routine->is_used)
      continue;
    blocks_find(graph, routine);
    FOR_EACH (struct loop, loop, routine->loops)
      add_loop(list, routine, loop);
  }
  if (!json_array_size(list))
    return;
  g_autofree char *text = json_dumps(list, JSON_COMPACT);
  coff_put_blob(image, LOOP_BOUNDS_BLOB, LOOP_BOUNDS_VERSION, text, strlen(text));
}
