/* Longest paths through the calls, by relaxation (Bellman and Ford). A cycle matters only if it
 * gains depth: recursion through full frames leaves the hardware stack bounded. */
#include "stack.h"

#include <string.h>

/* Callees come first, so one pass settles all but cycles. What still grows after these has no end.
 */
enum { SETTLING_PASSES = 64 };

static void add_target(struct function *any, struct function *target) {
  g_array_append_vals(any->calls, &(struct call){.callee = target}, 1);
}

/* A constant table in program space has a label and an address too, but does not run like code. */
static GPtrArray *walk_taken(struct analysis *analysis) {
  GPtrArray *functions = arena_ptr_array(analysis->arena);
  for (guint i = 0; i < analysis->taken->len; i++) {
    struct position entry = g_array_index(analysis->taken, struct position, i);
    const struct coff_symbol *label = g_hash_table_lookup(analysis->labels, position_key(entry));
    struct function *function = function_walk(analysis, entry, STACK_POINTER);
    if (function->looks_like_data &&
        !(label && coff_outer_derivation(label->type) == COFF_FUNCTION_OF)) {
      bool is_compiled = coff_section_subject(entry.section->name);
      analysis->any_for_runtime->is_guessed = analysis->any_for_program->is_guessed |= !is_compiled;
      continue;
    }
    g_ptr_array_add(functions, function);
    add_target(analysis->any_for_runtime, function);
    if (g_hash_table_contains(analysis->referred_by_program, position_key(entry)))
      add_target(analysis->any_for_program, function);
  }
  return functions;
}

static bool raise_to(int *value, int least) {
  bool is_raised = least > *value;
  *value = MAX(*value, least);
  return is_raised;
}

static bool raise_flag(bool *flag, bool is_set) {
  bool is_raised = is_set && !*flag;
  *flag |= is_set;
  return is_raised;
}

static bool relax(struct function *function, const struct call *call, bool is_late) {
  const struct function *callee = call->callee;
  bool has_changed = raise_flag(&function->enables_interrupts,
                                callee->enables_interrupts || callee->enables_on_return);
  has_changed |= raise_flag(&function->is_guessed, callee->is_guessed);
  for (enum stack_kind kind = 0; kind < STACK_KINDS; kind++) {
    int depth =
        callee->depth[kind] == UNBOUNDED ? UNBOUNDED : call->depth[kind] + callee->depth[kind];
    if (!raise_to(&function->depth[kind], MIN(depth, UNBOUNDED)))
      continue;
    function->deepest[kind] = call->callee;
    function->depth[kind] = is_late ? UNBOUNDED : function->depth[kind];
    has_changed = true;
  }
  has_changed |= raise_to(&function->emptied_levels, callee->emptied_levels);
  if (call->depth[HARDWARE] < EMPTIED_BELOW_LEVEL)
    has_changed |= raise_to(&function->emptied_levels, MIN(1 + callee->depth[HARDWARE], UNBOUNDED));
  return has_changed;
}

GPtrArray *bounds_find(struct analysis *analysis) {
  GPtrArray *taken = walk_taken(analysis);
  g_ptr_array_add(analysis->walked, analysis->any_for_runtime);
  g_ptr_array_add(analysis->walked, analysis->any_for_program);
  FOR_EACH (struct function, function, analysis->walked) {
    function->depth[SOFTWARE] = function->own_depth[SOFTWARE];
    function->depth[HARDWARE] = function->own_depth[HARDWARE];
  }
  bool has_changed = true;
  for (unsigned pass = 0; has_changed; pass++) {
    has_changed = false;
    FOR_EACH (struct function, function, analysis->walked) {
      for (guint i = 0; i < function->calls->len; i++)
        has_changed |= relax(function, &g_array_index(function->calls, struct call, i),
                             pass >= SETTLING_PASSES);
    }
  }
  return taken;
}
