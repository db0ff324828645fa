/* How long an interrupt can wait, and how long it then takes.
 *
 * A request waits for B, the longest time for which the chip takes no interrupt, and then for the
 * more urgent handlers j, each of cost C and period T. That is the analysis of non-preemptive
 * priorities (Davis and others, 2007):
 *
 *     wait = B + sum((floor(wait / T) + 1) * C)        response = wait + its own C
 *
 * Without a period, a handler counts once. One that enables interrupts again can be interrupted by
 * all the others while it runs, and then they count for its whole response. */
#include "timing.h"

#include "c2xx/place.h"

#include <math.h>

enum { MAX_ITERATIONS = 10000 };

static struct bound plus(struct bound a, struct bound b) {
  if (a.verdict != NOT_BOUNDED && b.verdict != NOT_BOUNDED)
    return (struct bound){BOUNDED, .cycles = a.cycles + b.cycles, .at = a.at};
  return a.verdict == NOT_BOUNDED ? a : b;
}

static struct bound cycles_of(uint64_t cycles) {
  return (struct bound){BOUNDED, .cycles = cycles};
}

static const struct context *context_of(const struct timing *timing, const struct root *root) {
  guint index = 0;
  g_ptr_array_find(timing->graph->roots, root, &index);
  return timing->values->of_root[index];
}

/* From its vector to where it turns interrupts on. */
static struct bound masked_part(struct timing *timing, const struct root *root) {
  const struct context *context = context_of(timing, root);
  struct bound bound = bound_max(*path_bound(timing, context, PATH_ENTRY_TO_ON),
                                 *path_bound(timing, context, PATH_ENTRY_TO_RETURN));
  bound.at = bound.verdict == BOUNDED ? root->walk->routine->entry : bound.at;
  return bound;
}

struct blocking {
  struct bound section;     /* the longest that an instruction starts */
  uint64_t step_cycles;     /* of the longest instruction with interrupts on, with its RPT */
  uint64_t after_on_cycles; /* of one that follows CLRC INTM, which no interrupt comes before */
};

static void note_steps(struct timing *timing, const struct context *context,
                       struct blocking *blocking) {
  uint64_t repeat_cycles = 0;
  FOR_EACH (struct step_of_code, step, context->routine->steps) {
    enum isa_op op = step->instruction.op;
    if (!context->block_counts[step->block->index])
      continue;
    uint64_t cycles =
        repeat_cycles + step_cycles(timing, context, step, isa_forms[op].writes & ISA_RES_PC);
    repeat_cycles = op == ISA_RPT || op == ISA_RPT_IMM ? cycles : 0;
    if (context->modes[step->block->index] & BLOCK_UNMASKED)
      blocking->step_cycles = MAX(blocking->step_cycles, cycles);
    if (op != ISA_CLRC_INTM || !step->edges)
      continue;
    const struct step_of_code *next = step->edges->to;
    cycles =
        step_cycles(timing, context, next, isa_forms[next->instruction.op].writes & ISA_RES_PC);
    if (next->instruction.op == ISA_RPT_IMM && next->edges)
      cycles += step_cycles(timing, context, next->edges->to, false);
    blocking->after_on_cycles = MAX(blocking->after_on_cycles, cycles);
  }
}

static struct blocking find_blocking(struct timing *timing) {
  struct blocking blocking = {0};
  FOR_EACH (struct context, context, timing->values->contexts) {
    if (!timing->contexts[context->index].is_live)
      continue;
    blocking.section = bound_max(blocking.section, *path_bound(timing, context, PATH_OFF_TO_ON));
    note_steps(timing, context, &blocking);
  }
  return blocking;
}

static bool nests(const struct handler_timing *handler) {
  return handler->root->walk->enables_interrupts;
}

/* The least time that holds `base` and all requests, until then, of the handlers that come first.
 */
static struct bound with_interference(const GPtrArray *handlers, const struct handler_timing *own,
                                      struct bound base, bool counts_all) {
  struct bound time = base;
  for (unsigned i = 0; i < MAX_ITERATIONS && time.verdict == BOUNDED; i++) {
    struct bound next = base;
    FOR_EACH (struct handler_timing, other, handlers) {
      bool comes_first = other->root->is_unmaskable || other->root->vector < own->root->vector;
      if (other == own || own->root->is_unmaskable || !(comes_first || counts_all))
        continue;
      struct bound cost = counts_all ? other->cost : other->masked;
      cost.cycles *= other->period_cycles ? time.cycles / other->period_cycles + 1 : 1;
      next = plus(next, cost);
    }
    if (next.verdict != BOUNDED || next.cycles == time.cycles)
      return next;
    time = next.cycles < UINT32_MAX ? next : (struct bound){0};
  }
  return time.verdict == NOT_BOUNDED
             ? time
             : (struct bound){NOT_BOUNDED, 0, "other handlers can take all of the time",
                              own->root->walk->routine->entry, false};
}

/* A request may just have missed the start of its own handler, or of a less urgent one. */
static void find_response(struct timing *timing, const GPtrArray *handlers,
                          struct handler_timing *own, struct blocking blocking) {
  struct bound wait =
      plus(blocking.section, cycles_of(blocking.step_cycles + blocking.after_on_cycles));
  FOR_EACH (struct handler_timing, other, handlers)
    if (other->root->vector > own->root->vector || (other == own && !own->period_cycles))
      wait = bound_max(wait, other->masked);
  if (own->root->is_unmaskable)
    wait = cycles_of(blocking.step_cycles);
  own->response = nests(own) ? with_interference(handlers, own, plus(wait, own->cost), true)
                             : plus(with_interference(handlers, own, wait, false), own->cost);
  if (own->period_cycles && own->response.cycles > own->period_cycles)
    wait = bound_max(wait, own->masked);
  own->latency = plus(with_interference(handlers, own, wait, false),
                      cycles_of(interrupt_entry_cycles(timing)));
}

static uint64_t period_of(const struct timing *timing, const struct root *root) {
  const struct place_options *options = timing->graph->link->request->placement;
  for (guint i = 0; options && options->periods && i < options->periods->len; i++) {
    const struct timing_limit *period = options->periods->pdata[i];
    if (routine_is_named(timing->graph, root->walk->routine, period->name))
      return period->cycles;
  }
  return 0;
}

struct interrupt_timing interrupts_analyse(struct timing *timing) {
  struct blocking blocking = find_blocking(timing);
  struct interrupt_timing result = {blocking.section, arena_ptr_array(timing->arena), 0};
  struct bound entry = cycles_of(interrupt_entry_cycles(timing));
  FOR_EACH (struct root, root, timing->graph->roots) {
    if (root->kind != ROOT_HANDLER || !root->walk->routine->returns)
      continue;
    struct handler_timing *handler = ARENA_NEW(timing->arena, struct handler_timing);
    struct bound masked = masked_part(timing, root);
    *handler = (struct handler_timing){
        .root = root,
        .cost = plus(*path_bound(timing, context_of(timing, root), PATH_CALL), entry),
        .masked = plus(plus(masked, entry), cycles_of(blocking.after_on_cycles)),
        .period_cycles = period_of(timing, root)};
    g_ptr_array_add(result.handlers, handler);
    result.longest_off = bound_max(result.longest_off, masked);
    result.load += handler->period_cycles && handler->cost.verdict == BOUNDED
                       ? (double)handler->cost.cycles / (double)handler->period_cycles
                       : NAN;
  }
  FOR_EACH (struct handler_timing, handler, result.handlers)
    find_response(timing, result.handlers, handler, blocking);
  return result;
}
