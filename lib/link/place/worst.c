/* Placement for the worst case: deadlines, and --spm-goal=wcet.
 *
 * A bound is the largest of the sums over all paths, so placing for one path makes another the
 * worst. Each round therefore adds the counts of the path that is now the worst to those of the
 * rounds before, and solves again; the placement with the best true bounds is kept. The ordinary
 * counts stay in the problem. For a deadline they weigh ever less until it is met, and for the goal
 * they only fill the room that is left. */
#include "plan.h"

#include "timing/hooks.h"
#include "timing/timing.h"

#include <float.h>

enum { MAX_ROUNDS = 16, PATIENCE_ROUNDS = 4 };

/* What the worst paths weigh beside the ordinary counts. */
static const double first_emphasis = 1.0 / 16, most_emphasis = 1024;

struct aim {
  const char *name;
  uint64_t deadline_cycles; /* 0 if it has none */
};

struct merit {
  double lateness; /* by which the deadlines are missed, as parts of them */
  double bounds, saving;
};

struct improver {
  struct placer *placer;
  GArray *aims;
  const struct values *values;
  GPtrArray *ordinary_uses, *worst_uses;
  GHashTable *worst_table, *worst_calls;
};

static bool is_goal(const struct placer *placer) {
  return placer->options->goal == PLACE_GOAL_WCET;
}

static GArray *find_aims(const struct placer *placer) {
  GArray *aims = arena_array(placer->arena, sizeof(struct aim));
  const GPtrArray *deadlines = placer->options->deadlines;
  for (guint i = 0; deadlines && i < deadlines->len; i++) {
    const struct timing_limit *deadline = deadlines->pdata[i];
    g_array_append_vals(aims, &(struct aim){deadline->name, deadline->cycles}, 1);
  }
  FOR_EACH (struct root, root, placer->graph->roots)
    if (!deadlines && root->kind == ROOT_HANDLER && root->walk->routine->returns)
      g_array_append_vals(aims, &(struct aim){root->name, 0}, 1);
  if (!aims->len)
    g_array_append_vals(aims, (struct aim[]){{"_main", 0}, {"_main" LOOP_SUFFIX, 0}}, 2);
  return aims;
}

static void count_step(struct placer *placer, const struct step_of_code *step,
                       const struct step_facts *facts, bool is_taken, double count) {
  const struct operand *data = &facts->data;
  struct use use = {.code = item_of(placer, step->at.section),
                    .other = item_of(placer, facts->other.sections[0]),
                    .op = step->instruction.op,
                    .taken = is_taken,
                    .offset_words = step->at.offset_words};
  struct place_item *items[] = {item_of(placer, data->sections[0]),
                                item_of(placer, data->sections[1]),
                                data->is_on_stack ? placer->stack : NULL};
  unsigned item_count = (items[0] != NULL) + (items[1] != NULL) + (items[2] != NULL);
  use.count = count / MAX(item_count, 1);
  for (size_t i = 0; use.code && i < G_N_ELEMENTS(items); i++)
    if ((use.data = items[i]) || (!item_count && !i))
      count_use(placer, use, use.op == ISA_BANZ ? 0 : facts->passes);
}

/* Appends the contexts on the worst path, each after those that it calls. */
static void list_contexts(struct timing *timing, const struct context *context, bool *is_listed,
                          GPtrArray *list) {
  if (is_listed[context->index])
    return;
  is_listed[context->index] = true;
  FOR_EACH (struct edge, edge, context->routine->edges)
    if (edge->calls && timing->contexts[context->index].counts[edge->index] > 0)
      list_contexts(timing, path_callee(timing, context, edge, PATH_CALL), is_listed, list);
  g_ptr_array_add(list, (void *)context);
}

static void count_path(struct placer *placer, struct timing *timing, const struct context *worst,
                       double weight) {
  guint context_count = timing->values->contexts->len;
  g_autofree bool *is_listed = g_new0(bool, context_count);
  g_autofree double *calls = g_new0(double, context_count);
  g_autoptr(GPtrArray) list = g_ptr_array_new();
  list_contexts(timing, worst, is_listed, list);
  calls[worst->index] = weight;
  FOR_EACH_REVERSE (const struct context, context, list)
    FOR_EACH (struct edge, edge, context->routine->edges) {
      double count = calls[context->index] * timing->contexts[context->index].counts[edge->index];
      const struct block *block = edge->from->block;
      for (unsigned i = 0; count > 0 && i < block->step_count; i++)
        count_step(placer, block->steps[i], &context->steps[block->steps[i]->index],
                   block->steps[i] == edge->from && edge->is_taken, count);
      if (!edge->calls || !(count > 0))
        continue;
      const struct context *callee = path_callee(timing, context, edge, PATH_CALL);
      struct transfer call = {item_of(placer, edge->from->at.section),
                              item_of(placer, callee->routine->entry.section), count};
      calls[callee->index] += count;
      if (call.from && call.to)
        count_transfer(placer, placer->calls, call);
    }
}

bool worst_count(struct placer *placer, const char *name) {
  struct timing *timing = timing_new(placer->timing_values);
  const struct context *worst;
  bool is_bounded = named_bound(timing, name, &worst).verdict == BOUNDED;
  if (is_bounded)
    count_path(placer, timing, worst, 1);
  return is_bounded;
}

/* Adds the path to the worst uses, and leaves the ordinary counts as they are. */
static void add_path(struct improver *improver, struct timing *timing, const struct context *worst,
                     double weight) {
  struct placer counter = *improver->placer;
  g_autofree double *accesses = g_new(double, counter.items->len);
  FOR_EACH (struct place_item, item, counter.items)
    accesses[item->index] = item->accesses;
  if (graph_has_other_stacks(counter.graph))
    counter.stack = NULL; /* moving it lowers no bound */
  if (!improver->worst_uses) {
    counts_start(&counter);
    improver->worst_uses = counter.uses;
    improver->worst_table = counter.use_table;
    improver->worst_calls = counter.calls;
  }
  counter.calls = improver->worst_calls;
  counter.uses = improver->worst_uses;
  counter.use_table = improver->worst_table;
  count_path(&counter, timing, worst, weight);
  FOR_EACH (struct place_item, item, counter.items) {
    item->is_on_worst_path |= item->accesses > accesses[item->index];
    item->accesses = accesses[item->index];
  }
}

static bool changes_code(const struct placer *placer, const struct plan *plan) {
  return plan->phases->len || plan->items->len > placer->items->len;
}

/* Overlays and splits change the code, so their values are found anew. */
static struct merit judge(struct improver *improver, struct plan *plan) {
  struct placer *placer = improver->placer;
  struct merit merit = {.saving = cost_in_goal(placer, plan->saving)};
  apply_plan(placer, plan);
  struct timing *timing = timing_new(
      changes_code(placer, plan) ? timing_values(graph_recover(placer->link)) : improver->values);
  for (guint i = 0; i < improver->aims->len; i++) {
    struct aim aim = g_array_index(improver->aims, struct aim, i);
    const struct context *worst;
    struct bound bound = named_bound(timing, aim.name, &worst);
    merit.lateness += bound.verdict == NOT_BOUNDED && aim.deadline_cycles;
    if (bound.verdict != BOUNDED)
      continue;
    double share = (double)bound.cycles / (double)MAX(aim.deadline_cycles, 1);
    bool is_late = aim.deadline_cycles && bound.cycles > aim.deadline_cycles;
    merit.lateness += is_late ? share - 1 : 0;
    merit.bounds += is_goal(placer) ? share : 0;
    if (!changes_code(placer, plan) && (is_late || is_goal(placer)))
      add_path(improver, timing, worst,
               (is_late && is_goal(placer) ? 2 : 1) / (double)MAX(aim.deadline_cycles, 1));
  }
  apply_undo(plan);
  return merit;
}

static bool is_better(struct merit a, struct merit b) {
  return a.lateness != b.lateness ? a.lateness < b.lateness
         : a.bounds != b.bounds   ? a.bounds < b.bounds
                                  : a.saving > b.saving;
}

/* `plan` may be NULL. */
static bool keep_better(struct improver *improver, struct plan *plan, struct plan **best,
                        struct merit *best_merit) {
  struct merit merit = plan ? judge(improver, plan) : *best_merit;
  if (!is_better(merit, *best_merit))
    return false;
  *best = plan;
  *best_merit = merit;
  return true;
}

/* The plan for the ordinary counts and the worst paths together, valued by the first alone. */
static struct plan *plan_with_emphasis(struct improver *improver, double emphasis) {
  struct placer *placer = improver->placer;
  double ordinary_cost =
      cost_in_goal(placer, cost_at_home(placer)) + cost_in_goal(placer, placer->boot_at_home);
  placer->uses = improver->worst_uses;
  double factor =
      emphasis * ordinary_cost / MAX(cost_in_goal(placer, cost_at_home(placer)), DBL_MIN);
  placer->uses = arena_ptr_array(placer->arena);
  g_ptr_array_extend(placer->uses, improver->ordinary_uses, NULL, NULL);
  FOR_EACH (struct use, use, improver->worst_uses) {
    struct use *scaled = arena_copy(placer->arena, use, sizeof *use);
    scaled->count *= factor;
    scaled->extra_passes *= factor;
    g_ptr_array_add(placer->uses, scaled);
  }
  struct plan *plan = place_best_static(placer);
  placer->uses = improver->ordinary_uses;
  if (plan) {
    problem_build(placer, plan);
    plan->saving = cost_saved(placer, plan->berths, NULL);
    place_try(placer, plan);
  }
  return plan;
}

struct plan *worst_improve(struct placer *placer, struct plan *ordinary) {
  struct improver improver = {placer, find_aims(placer), placer->timing_values,
                              .ordinary_uses = placer->uses};
  struct plan *best = ordinary;
  struct merit best_merit = judge(&improver, best);
  if (changes_code(placer, best) && (is_goal(placer) || best_merit.lateness > 0))
    keep_better(&improver, place_best_static(placer), &best, &best_merit);
  if (!improver.worst_uses && is_goal(placer))
    diag_warning(placer->link->diag, NOWHERE,
                 "--spm-goal=wcet: %s has no bound, so placement saves cycles; "
                 "--timing-report=FILE says why",
                 g_array_index(improver.aims, struct aim, 0).name);
  double emphasis = is_goal(placer) ? most_emphasis : first_emphasis;
  for (unsigned round = 0, idle = 0;
       improver.worst_uses && round < MAX_ROUNDS && idle < PATIENCE_ROUNDS; round++) {
    struct plan *plan = plan_with_emphasis(&improver, emphasis);
    if (!plan)
      break;
    bool improves = keep_better(&improver, plan, &best, &best_merit);
    idle = improves || emphasis < most_emphasis ? 0 : idle + 1;
    if (!is_goal(placer) && best_merit.lateness == 0)
      break;
    emphasis = MIN(4 * emphasis, most_emphasis);
  }
  if (best != ordinary) {
    placer->gap = 1;
    placer->remark = is_goal(placer) ? "The placement lowers the worst-case bounds, and saves "
                                       "cycles only with the room that is left."
                                     : "The placement gives up some of the saving for a deadline.";
  }
  return best;
}
