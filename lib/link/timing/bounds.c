/* From contexts to functions. The program is whole, so a function's bound need only hold for the
 * calls that it has; those of code that never runs count only if it has no others. */
#include "timing.h"

#include "c2xx/files.h"
#include "split.h"

static void mark_live(struct timing *timing) {
  g_autoptr(GPtrArray) live = g_ptr_array_new();
  FOR_EACH (struct root, root, timing->graph->roots)
    if (root->kind != ROOT_UNUSED)
      g_ptr_array_add(live, timing->values->of_root[root_index]);
  FOR_EACH (struct context, context, live) {
    bool *is_live = &timing->contexts[context->index].is_live;
    for (guint i = 0; !*is_live && i < context->routine->edges->len; i++)
      if (context->callees[i])
        g_ptr_array_extend(live, context->callees[i], NULL, NULL);
    *is_live = true;
  }
}

static bool touches_intm(const struct timing *timing, const struct routine *routine) {
  FOR_EACH (struct step_of_code, step, routine->steps) {
    if (isa_forms[step->instruction.op].writes & ISA_RES_INTM)
      return true;
    for (guint i = 0; step->callees && i < step->callees->len; i++)
      if (timing->touches_intm[((struct routine *)step->callees->pdata[i])->index])
        return true;
  }
  return false;
}

struct timing *timing_new(const struct values *values) {
  struct graph *graph = values->graph;
  struct arena *arena = graph->arena;
  struct timing *timing = ARENA_NEW(arena, struct timing);
  *timing =
      (struct timing){.graph = graph,
                      .values = values,
                      .arena = arena,
                      .contexts = ARENA_ARRAY(arena, struct context_timing, values->contexts->len),
                      .contexts_of = ARENA_ARRAY(arena, GPtrArray *, graph->routines->len),
                      .touches_intm = ARENA_ARRAY(arena, bool, graph->routines->len)};
  timing->memories = memories_find(timing);
  FOR_EACH (struct routine, routine, graph->routines)
    timing->contexts_of[routine->index] = arena_ptr_array(arena);
  FOR_EACH (struct context, context, values->contexts)
    g_ptr_array_add(timing->contexts_of[context->routine->index], context);
  mark_live(timing);
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    FOR_EACH (struct walk, walk, graph->walks)
      if (!timing->touches_intm[walk->routine->index] && touches_intm(timing, walk->routine))
        has_changed = timing->touches_intm[walk->routine->index] = true;
  }
  return timing;
}

struct bound routine_bound(struct timing *timing, const struct routine *routine,
                           enum path_kind kind, const struct context **worst) {
  const GPtrArray *contexts = timing->contexts_of[routine->index];
  bool is_live = false;
  FOR_EACH (struct context, context, contexts)
    is_live |= timing->contexts[context->index].is_live;
  struct bound bound = {0};
  uint64_t ending_cycles = 0;
  *worst = NULL;
  FOR_EACH (struct context, context, contexts) {
    if (is_live && !timing->contexts[context->index].is_live &&
        !(routine->is_run_into && context->is_generic))
      continue;
    struct bound larger = bound_max(bound, *path_bound(timing, context, kind));
    if (kind == PATH_CALL && larger.verdict == BOUNDED)
      ending_cycles = MAX(ending_cycles, path_bound(timing, context, PATH_CALL_TO_END)->cycles);
    *worst = bound_exceeds(larger, bound) ? context : *worst;
    bound = larger;
  }
  /* A call that ends the program counts too, as far as it has a bound. */
  bound.cycles = bound.verdict == BOUNDED ? MAX(bound.cycles, ending_cycles) : 0;
  return bound.verdict == NO_PATH
             ? (struct bound){NOT_BOUNDED, 0,
                              kind == PATH_CALL ? "it never returns" : "it has no endless loop",
                              routine->entry, false}
             : bound;
}

bool routine_is_named(const struct graph *graph, const struct routine *routine, const char *name) {
  const char *symbol = code_name(graph, routine->entry);
  size_t length = strlen(name) - (g_str_has_suffix(name, LOOP_SUFFIX) ? strlen(LOOP_SUFFIX) : 0);
  for (int skipped = 0; routine->is_used && skipped <= (symbol[0] == '_'); skipped++)
    if (!strncmp(symbol + skipped, name, length) &&
        (!symbol[skipped + length] || (symbol[0] == '_' && symbol[skipped + length] == '$')))
      return true;
  return false;
}

struct bound named_bound(struct timing *timing, const char *name, const struct context **worst) {
  enum path_kind kind = g_str_has_suffix(name, LOOP_SUFFIX) ? PATH_ITERATION : PATH_CALL;
  struct bound bound = {0};
  FOR_EACH (struct routine, routine, timing->graph->routines) {
    const struct context *context;
    if (routine_is_named(timing->graph, routine, name) &&
        bound_exceeds(routine_bound(timing, routine, kind, &context), bound))
      bound = routine_bound(timing, routine, kind, worst);
  }
  return bound;
}

const char *position_title(struct graph *graph, struct position at) {
  struct location where = code_location(graph, at);
  at = unsplit_position(at);
  struct position start = at;
  while (start.offset_words && !code_starts_function(graph, start))
    start.offset_words--;
  const char *name = code_name(graph, start);
  if (at.offset_words > start.offset_words)
    name = arena_printf(graph->arena, "%s+0x%X", name, at.offset_words - start.offset_words);
  return where.line ? arena_printf(graph->arena, "%s (%s:%u)", name, file_base_name(where.file),
                                   where.line)
                    : name;
}

const char *bound_excuse(struct graph *graph, struct bound bound) {
  const char *cure = !bound.can_be_stated        ? ""
                     : code_is_runtime(bound.at) ? "; state it with --loop-bounds"
                     : bound.at.section->object->is_compiled
                         ? "; state it with #pragma MUST_ITERATE(0, MOST) or --loop-bounds"
                         : "; state it with .loopbound MOST or --loop-bounds";
  return arena_printf(graph->arena, "%s: %s%s", position_title(graph, bound.at), bound.cause, cure);
}
