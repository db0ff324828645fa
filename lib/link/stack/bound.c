/* Longest paths through the calls, by relaxation (Bellman and Ford). A cycle matters only if it
 * gains depth: recursion through full frames leaves the hardware stack bounded. */
#include "bound.h"

/* Callees come first, so one pass settles all but cycles. What still grows after these has no end.
 */
enum { SETTLING_PASSES = 64 };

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

static bool relax(struct walk *walk, const struct call *call, bool is_late) {
  const struct walk *callee = call->callee;
  bool is_tail_call = !(isa_forms[call->step->instruction.op].writes & ISA_RES_STACK);
  bool has_changed = raise_flag(&walk->enables_interrupts, callee->enables_interrupts);
  has_changed |= raise_flag(is_tail_call ? &walk->enables_on_return : &walk->enables_interrupts,
                            callee->enables_on_return);
  has_changed |= raise_flag(&walk->is_guessed, callee->is_guessed);
  if (is_tail_call)
    has_changed |= raise_flag(&walk->empties_stack, callee->empties_stack);
  for (enum stack_kind kind = 0; kind < STACK_KINDS; kind++) {
    int depth =
        callee->depth[kind] == UNBOUNDED ? UNBOUNDED : call->depth[kind] + callee->depth[kind];
    if (!raise_to(&walk->depth[kind], MIN(depth, UNBOUNDED)))
      continue;
    walk->deepest[kind] = call;
    walk->depth[kind] = is_late ? UNBOUNDED : walk->depth[kind];
    has_changed = true;
  }
  has_changed |= raise_to(&walk->emptied_levels, callee->emptied_levels);
  if (call->depth[HARDWARE] < EMPTIED_BELOW_LEVEL)
    has_changed |= raise_to(&walk->emptied_levels, MIN(1 + callee->depth[HARDWARE], UNBOUNDED));
  return has_changed;
}

void bounds_find(struct graph *graph) {
  FOR_EACH (struct walk, walk, graph->walks) {
    walk->depth[SOFTWARE] = walk->own_depth[SOFTWARE];
    walk->depth[HARDWARE] = walk->own_depth[HARDWARE];
  }
  bool has_changed = true;
  for (unsigned pass = 0; has_changed; pass++) {
    has_changed = false;
    FOR_EACH (struct walk, walk, graph->walks) {
      for (guint i = 0; i < walk->calls->len; i++)
        has_changed |=
            relax(walk, &g_array_index(walk->calls, struct call, i), pass >= SETTLING_PASSES);
    }
  }
}
