/* The dearest path of one kind through one context, with the paths of its callees as the prices of
 * its calls. A block's cycles go on the arcs that leave it. */
#include "timing.h"

#include <math.h>

enum { MAX_DEPTH = 2000, MAX_HALT_STEPS = 3 };

/* What an arc stands for. */
struct origin {
  const struct edge *edge;
  struct bound price; /* it holds the cause if it has none, and of a source where that is */
};

struct builder {
  struct timing *timing;
  const struct context *context;
  enum path_kind kind;
  GArray *arcs, *origins;
};

static bool starts_at_entry(enum path_kind kind) {
  return kind <= PATH_ENTRY_TO_ON && kind != PATH_ITERATION;
}

static bool ends_at_return(enum path_kind kind) {
  return kind == PATH_CALL || kind == PATH_ENTRY_TO_RETURN || kind == PATH_OFF_TO_RETURN;
}

static bool is_masked(enum path_kind kind) {
  return kind >= PATH_ENTRY_TO_RETURN;
}

static struct bound unbounded(const char *cause, struct position at, bool can_be_stated) {
  return (struct bound){NOT_BOUNDED, 0, cause, at, can_be_stated};
}

const struct context *path_callee(struct timing *timing, const struct context *context,
                                  const struct edge *edge, enum path_kind kind) {
  const GPtrArray *callees = context->callees[edge->index];
  const struct context *dearest = NULL;
  for (guint i = 0; callees && i < callees->len; i++) {
    const struct bound *bound = path_bound(timing, callees->pdata[i], kind);
    if (!dearest || bound_exceeds(*bound, *path_bound(timing, dearest, kind)))
      dearest = callees->pdata[i];
  }
  return dearest;
}

static struct bound call_price(const struct builder *builder, const struct edge *edge,
                               enum path_kind kind) {
  const struct context *callee = path_callee(builder->timing, builder->context, edge, kind);
  if (edge->from->calls_through_pointer && (!callee || builder->timing->graph->has_unknown_target))
    return starts_at_entry(kind)
               ? unbounded("it calls code that the linker cannot find", edge->from->at, false)
               : (struct bound){0};
  return callee ? *path_bound(builder->timing, callee, kind) : (struct bound){0};
}

/* Of the block and the jump that ends it. */
static struct bound block_price(const struct builder *builder, const struct edge *edge) {
  const struct block *block = edge->from->block;
  struct bound price = {.verdict = BOUNDED};
  for (unsigned i = 0; i < block->step_count; i++) {
    const struct step_of_code *step = block->steps[i];
    if (step->instruction.op == ISA_IDLE)
      return unbounded("it waits in IDLE", step->at, false);
    if (builder->context->steps[step->index].passes > INT16_MAX && step->instruction.op != ISA_BANZ)
      return unbounded("the count of a repeat is not known", i ? block->steps[i - 1]->at : step->at,
                       true);
    price.cycles +=
        step_cycles(builder->timing, builder->context, step, step == edge->from && edge->is_taken);
  }
  return price;
}

/* A count limits an edge only if that may be left out while its block runs, or closes a loop. */
static double most_of(const struct context *context, const struct edge *edge) {
  const struct block *block = edge->from->block;
  for (const struct loop *loop = block->loop; loop; loop = loop->outer)
    if (context->loops[loop->index].is_uncounted)
      return HUGE_VAL;
  bool closes = edge->to && edge->to->block->index <= block->index;
  return closes || context->edge_counts[edge->index] < context->block_counts[block->index]
             ? context->edge_counts[edge->index]
             : HUGE_VAL;
}

static void add_arc(struct builder *builder, int from, int to, const struct edge *edge,
                    struct bound price) {
  if (price.verdict == NO_PATH)
    return;
  struct arc arc = {from, to, (double)price.cycles,
                    edge ? most_of(builder->context, edge) : HUGE_VAL};
  g_array_append_val(builder->arcs, arc);
  g_array_append_vals(builder->origins, &(struct origin){edge, price}, 1);
}

static struct bound followed_by(struct bound first, struct bound second) {
  if (first.verdict == NOT_BOUNDED && second.verdict != NO_PATH)
    return first;
  first.cycles += second.cycles;
  return second.verdict == BOUNDED ? first : second;
}

/* The arcs that start where an edge turns interrupts off. `to` is the node after it, if any. */
static void add_sources(struct builder *builder, const struct edge *edge, const int *to) {
  const struct step_of_code *step = edge->from;
  bool turns_off = isa_forms[step->instruction.op].writes & ISA_RES_INTM &&
                   step->instruction.op != ISA_CLRC_INTM &&
                   builder->context->modes[step->block->index] & BLOCK_UNMASKED;
  struct bound start = {BOUNDED, .at = step->at};
  if (to && turns_off)
    add_arc(builder, NODE_SOURCE, *to, edge,
            edge->calls ? followed_by(start, call_price(builder, edge, PATH_ENTRY_TO_RETURN))
                        : start);
  if (to && edge->calls)
    add_arc(builder, NODE_SOURCE, *to, edge, call_price(builder, edge, PATH_OFF_TO_RETURN));
  if (turns_off && edge->calls && builder->kind == PATH_OFF_TO_ON)
    add_arc(builder, NODE_SOURCE, NODE_SINK, edge,
            followed_by(start, call_price(builder, edge, PATH_ENTRY_TO_ON)));
}

/* A halt is an instruction that leads nowhere, or only to itself. */
static bool ends_program(const struct edge *edge) {
  const struct block *block = edge->from->block;
  return edge->to ? edge->to->block == block && !block->loop->exits->len &&
                        block->step_count <= MAX_HALT_STEPS && !edge->calls
                  : !edge->returns && !edge->calls;
}

static void add_edge(struct builder *builder, const struct edge *edge) {
  enum path_kind kind = builder->kind;
  int from = (int)edge->from->block->index, to = edge->to ? (int)edge->to->block->index : NODE_SINK;
  bool goes_on = edge->to || (edge->returns && ends_at_return(kind));
  if (!starts_at_entry(kind))
    add_sources(builder, edge, goes_on ? &to : NULL);
  if (is_masked(kind) && !(builder->context->modes[from] & BLOCK_MASKED))
    return;
  struct bound price = block_price(builder, edge);
  bool stops = is_masked(kind) ? edge->from->instruction.op == ISA_CLRC_INTM : ends_program(edge);
  if (!ends_at_return(kind) && (stops || edge->calls))
    add_arc(builder, from, NODE_SINK, edge,
            stops ? price
                  : followed_by(price, call_price(builder, edge,
                                                  is_masked(kind) ? PATH_ENTRY_TO_ON : kind)));
  if (edge->calls)
    price = followed_by(
        price, call_price(builder, edge, is_masked(kind) ? PATH_ENTRY_TO_RETURN : PATH_CALL));
  if (goes_on && !stops)
    add_arc(builder, from, to, edge, price);
}

static const struct loop *endless_loop_at(const struct block *block) {
  const struct loop *loop = block->loop;
  while (loop && loop->outer)
    loop = loop->outer;
  return loop && !loop->exits->len ? loop : NULL;
}

static void add_to_iteration(struct builder *builder, const struct edge *edge) {
  const struct block *block = edge->from->block;
  const struct loop *loop = endless_loop_at(block);
  if (!loop || !edge->to)
    return;
  struct bound price = block_price(builder, edge);
  unsigned to = edge->to->block->index;
  if (edge->calls)
    price = followed_by(price, call_price(builder, edge, PATH_CALL));
  add_arc(builder, (int)block->index, to == loop->first ? NODE_SINK : (int)to, edge, price);
  if (block->index == loop->first)
    add_arc(builder, NODE_SOURCE, (int)block->index, NULL,
            (struct bound){BOUNDED, .at = block->steps[0]->at});
}

/* Marks the nodes that arcs lead to from the source, or from which they lead to the sink. Arcs are
 * in the order of their blocks, so few passes are needed. */
static bool *reach_nodes(const struct builder *builder, bool is_forward) {
  bool *marks = g_new0(bool, builder->context->routine->blocks->len + 2), *is_reached = marks + 2;
  is_reached[is_forward ? NODE_SOURCE : NODE_SINK] = true;
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (guint i = 0, count = builder->arcs->len; i < count; i++) {
      const struct arc *arc =
          &g_array_index(builder->arcs, struct arc, is_forward ? i : count - 1 - i);
      int near = is_forward ? arc->from : arc->to, far = is_forward ? arc->to : arc->from;
      has_changed |= is_reached[near] && !is_reached[far];
      is_reached[far] |= is_reached[near];
    }
  }
  return marks;
}

static void keep_whole_paths(struct builder *builder) {
  g_autofree bool *from_source = reach_nodes(builder, true), *to_sink = reach_nodes(builder, false);
  guint count = 0;
  for (guint i = 0; i < builder->arcs->len; i++) {
    struct arc arc = g_array_index(builder->arcs, struct arc, i);
    if (!from_source[arc.from + 2] || !to_sink[arc.to + 2])
      continue;
    g_array_index(builder->arcs, struct arc, count) = arc;
    g_array_index(builder->origins, struct origin, count++) =
        g_array_index(builder->origins, struct origin, i);
  }
  g_array_set_size(builder->arcs, count);
}

static GArray *limits_of(const struct context *context) {
  GArray *limits = g_array_new(FALSE, FALSE, sizeof(struct loop_limit));
  FOR_EACH (struct loop, loop, context->routine->loops) {
    uint32_t repeats = MIN(context->loops[loop->index].repeats, loop->stated_repeats);
    struct loop_limit limit = {(int)loop->first, (int)loop->end,
                               repeats == NO_COUNT ? HUGE_VAL : repeats};
    g_array_append_val(limits, limit);
  }
  return limits;
}

/* The innermost loop without a bound that the paths can close. */
static struct bound blame_loop(const struct builder *builder, const GArray *limits) {
  const struct routine *routine = builder->context->routine;
  FOR_EACH_REVERSE (struct loop, loop, routine->loops) {
    const struct loop_limit *limit = &g_array_index(limits, struct loop_limit, loop->index);
    for (guint i = 0; !isfinite(limit->repeats) && i < builder->arcs->len; i++) {
      const struct arc *arc = &g_array_index(builder->arcs, struct arc, i);
      if (arc->to == limit->first && arc->from >= limit->first && arc->from < limit->end)
        return unbounded(builder->context->loops[loop->index].is_too_long
                             ? "a loop runs too long to be counted"
                             : "nothing shows how often a loop repeats",
                         loop_start(routine, loop)->at, true);
    }
  }
  return unbounded("its paths are too long for the solver", routine->entry, false);
}

static struct bound solve_paths(const struct builder *builder) {
  if (!builder->arcs->len)
    return (struct bound){0};
  for (guint i = 0; i < builder->arcs->len; i++)
    if (g_array_index(builder->origins, struct origin, i).price.verdict == NOT_BOUNDED)
      return g_array_index(builder->origins, struct origin, i).price;
  g_autoptr(GArray) limits = limits_of(builder->context);
  g_autofree double *counts = g_new0(double, builder->arcs->len);
  struct bound bound = {.verdict = BOUNDED};
  if (!flow_maximize(builder->arcs, limits, counts, &bound.cycles))
    return blame_loop(builder, limits);
  struct context_timing *result = &builder->timing->contexts[builder->context->index];
  bool has_path =
      builder->kind == PATH_CALL || (builder->kind == PATH_ITERATION && !result->counts);
  if (has_path)
    result->counts =
        ARENA_ARRAY(builder->timing->arena, double, builder->context->routine->edges->len);
  for (guint i = 0; i < builder->arcs->len; i++) {
    const struct origin *origin = &g_array_index(builder->origins, struct origin, i);
    if (has_path && origin->edge)
      result->counts[origin->edge->index] = counts[i];
    if (g_array_index(builder->arcs, struct arc, i).from == NODE_SOURCE && counts[i] > 0)
      bound.at = origin->price.at;
  }
  return bound;
}

static struct bound find_bound(struct timing *timing, const struct context *context,
                               enum path_kind kind) {
  const struct routine *routine = context->routine;
  if (routine->trouble || routine->returns_twice)
    return starts_at_entry(kind) || kind == PATH_ITERATION
               ? unbounded(routine->trouble ? routine->trouble : "longjmp may come back to it",
                           routine->entry, false)
               : (struct bound){0};
  g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(struct arc));
  g_autoptr(GArray) origins = g_array_new(FALSE, FALSE, sizeof(struct origin));
  struct builder builder = {timing, context, kind, arcs, origins};
  if (starts_at_entry(kind) && routine->steps->len)
    add_arc(&builder, NODE_SOURCE,
            (int)((struct step_of_code *)routine->steps->pdata[0])->block->index, NULL,
            (struct bound){BOUNDED, .at = routine->entry});
  FOR_EACH (struct edge, edge, routine->edges)
    if (context->edge_counts[edge->index])
      (kind == PATH_ITERATION ? add_to_iteration : add_edge)(&builder, edge);
  keep_whole_paths(&builder);
  return solve_paths(&builder);
}

const struct bound *path_bound(struct timing *timing, const struct context *context,
                               enum path_kind kind) {
  struct context_timing *result = &timing->contexts[context->index];
  bool touches_intm = !is_masked(kind) || timing->touches_intm[context->routine->index];
  if (!touches_intm)
    return kind == PATH_ENTRY_TO_RETURN ? path_bound(timing, context, PATH_CALL)
                                        : &result->paths[kind];
  if (!result->is_started[kind]) {
    result->is_started[kind] = true;
    result->paths[kind] = unbounded("it is recursive", context->routine->entry, false);
    if (timing->depth++ < MAX_DEPTH)
      result->paths[kind] = find_bound(timing, context, kind);
    timing->depth--;
  }
  return &result->paths[kind];
}
