/* A call through a pointer may reach any routine whose address the program takes, unless the
 * compiler knows better.
 *
 * Old code casts function pointers freely, so one of another type is not ruled out, unless it would
 * make the call a recursion or one that never returns. The compiler's notes give the types. */
#include "graph.h"

#include "c2xx/components.h"
#include "split.h"

static bool is_about(const struct graph *graph, const struct note *note, enum note_kind kind,
                     const struct input_section *section) {
  struct position start = {unsplit_position((struct position){section, 0}).section, 0};
  return note->kind == kind && g_str_equal(note->subject, code_name(graph, start));
}

static const char *type_of(const struct graph *graph, const struct routine *routine) {
  const struct input_section *section = routine->entry.section;
  FOR_EACH (struct note, note, section->object->notes)
    if (!routine->entry.offset_words && is_about(graph, note, NOTE_TYPE, section))
      return note->object;
  return NULL;
}

/* Of strings. Where there are none, nothing is known. */
static GPtrArray *called_types(const struct graph *graph, const struct input_section *section) {
  GPtrArray *types = g_ptr_array_new();
  FOR_EACH (struct note, note, section->object->notes)
    if (is_about(graph, note, NOTE_CALLS_TYPE, section))
      g_ptr_array_add(types, (char *)note->object);
  return types;
}

static bool is_other_type(GPtrArray *called, const char *type) {
  return called->len && type && !g_ptr_array_find_with_equal_func(called, type, g_str_equal, NULL);
}

bool pointer_has_other_type(const struct graph *graph, const struct step_of_code *call,
                            const struct routine *callee) {
  g_autoptr(GPtrArray) types = called_types(graph, call->at.section);
  return is_other_type(types, type_of(graph, callee));
}

/* The compiler may have found all that the pointers of a function can hold. */
static bool may_reach(const struct graph *graph, const struct input_section *caller,
                      const struct routine *target) {
  bool is_known = false;
  FOR_EACH (struct note, note, caller->object->notes) {
    if (!is_about(graph, note, NOTE_CALLS_ONLY, caller))
      continue;
    if (g_str_equal(note->callee, code_name(graph, target->entry)))
      return true;
    is_known = true;
  }
  return !is_known;
}

static void add_candidates(const struct graph *graph, struct step_of_code *step) {
  FOR_EACH (struct root, root, graph->roots) {
    struct routine *target = root->walk->routine;
    if (target->is_taken && !g_ptr_array_find(step->callees, target, NULL) &&
        may_reach(graph, step->at.section, target) &&
        (code_is_runtime(step->at) ||
         g_hash_table_contains(graph->referred_by_program, position_key(target->entry))))
      g_ptr_array_add(step->callees, target);
  }
}

static void list_callees(void *routine, GPtrArray *callees) {
  FOR_EACH (struct step_of_code, step, ((struct routine *)routine)->steps)
    if (step->callees)
      g_ptr_array_extend(callees, step->callees, NULL, NULL);
}

struct sieve {
  const struct graph *graph;
  unsigned *cycles;   /* by routine: the number of its component */
  const char **types; /* by routine */
};

static void drop_mismatches(const struct sieve *sieve, const struct routine *caller,
                            struct step_of_code *step) {
  g_autoptr(GPtrArray) types = called_types(sieve->graph, step->at.section);
  FOR_EACH_REVERSE (struct routine, callee, step->callees)
    if (is_other_type(types, sieve->types[callee->index]) &&
        (!callee->returns || sieve->cycles[callee->index] == sieve->cycles[caller->index]))
      g_ptr_array_remove_index(step->callees, callee_index);
}

static void sift(const struct graph *graph) {
  struct sieve sieve = {graph, ARENA_ARRAY(graph->arena, unsigned, graph->routines->len),
                        ARENA_ARRAY(graph->arena, const char *, graph->routines->len)};
  const GPtrArray *components = find_components(graph->arena, graph->routines, list_callees);
  FOR_EACH (struct component, component, components)
    FOR_EACH (struct routine, routine, component->members) {
      sieve.cycles[routine->index] = component_index;
      sieve.types[routine->index] = routine->is_taken ? type_of(graph, routine) : NULL;
    }
  FOR_EACH (struct routine, routine, graph->routines)
    FOR_EACH (struct step_of_code, step, routine->steps)
      if (step->calls_through_pointer)
        drop_mismatches(&sieve, routine, step);
}

/* Replaces each call without a callee by one for each that it may have. */
static void complete_calls(struct graph *graph, struct walk *walk) {
  for (guint i = walk->calls->len; i-- > 0;) {
    struct call call = g_array_index(walk->calls, struct call, i);
    if (call.callee)
      continue;
    g_array_remove_index(walk->calls, i);
    walk->is_guessed |= graph->has_unknown_target;
    FOR_EACH (struct routine, callee, call.step->callees) {
      call.callee = callee->is_taken ? walk_routine(graph, callee->entry, STACK_POINTER) : NULL;
      if (call.callee)
        g_array_append_val(walk->calls, call);
    }
  }
}

void pointers_resolve(struct graph *graph) {
  bool has_any = false;
  FOR_EACH (struct routine, routine, graph->routines)
    FOR_EACH (struct step_of_code, step, routine->steps)
      if (step->calls_through_pointer) {
        add_candidates(graph, step);
        has_any = true;
      }
  if (!has_any)
    return;
  sift(graph);
  FOR_EACH (struct walk, walk, graph->walks)
    complete_calls(graph, walk);
}
