/* Choosing the phases.
 *
 * Phases must not call each other, so they are a cut through the call graph. The search starts with
 * what main calls, and goes on replacing the heaviest function of the cut by its callees. Each cut
 * is judged by a quick plan, from which the phases that do not pay for their stubs are dropped. */
#include "plan.h"

enum { MAX_CUTS = 10, MAX_OPENINGS = 200 };

/* No further cut is tried once the plans so far have had this many candidates. */
enum { MAX_CANDIDATES = 5000 };

/* A phase must have this part of the program's cost. */
static const double min_phase_share = 0.005;

/* Without a profile, copies are taken to be this much more frequent than they are guessed to be. */
static const double guess_margin = 2;

struct chooser {
  struct placer *placer;
  struct phase_finder *finder;
  double *own_costs, *weights; /* by item; a weight includes the callees */
  double total_cost;
  bool *was_listed;
  GPtrArray *cut; /* of items */
  unsigned candidate_count;
};

static void find_own_costs(struct chooser *chooser) {
  const struct placer *placer = chooser->placer;
  FOR_EACH (struct use, use, placer->uses) {
    struct spot spots[PARTY_COUNT] = {use->code->home,
                                      use->data ? use->data->home : (struct spot){0}};
    double cost = cost_in_goal(placer, cost_of_use(placer, use, spots));
    chooser->own_costs[use->code->index] += cost;
    chooser->total_cost += cost;
  }
}

static void list(struct chooser *chooser, struct place_item *item) {
  if (chooser->was_listed[item->index] || item->kind != ITEM_CODE || !(item->accesses > 0))
    return;
  chooser->was_listed[item->index] = true;
  FOR_EACH (struct place_item, callee, chooser->placer->items)
    if (phases_reach(chooser->finder, item, callee))
      chooser->weights[item->index] += chooser->own_costs[callee->index];
  if (chooser->weights[item->index] >= min_phase_share * chooser->total_cost)
    g_ptr_array_add(chooser->cut, item);
}

static int by_weight(gconstpointer left, gconstpointer right, gpointer data) {
  const double *weights = data;
  double a = weights[(*(struct place_item *const *)left)->index],
         b = weights[(*(struct place_item *const *)right)->index];
  return (a < b) - (a > b);
}

/* Replaces a function of the cut by those that it calls. */
static void open_up(struct chooser *chooser, struct place_item *function) {
  g_ptr_array_remove(chooser->cut, function);
  for (unsigned offset = 0; offset < function->size_words; offset++)
    if (item_target(chooser->placer, function, offset))
      list(chooser, item_target(chooser->placer, function, offset));
  g_ptr_array_sort_with_data(chooser->cut, by_weight, chooser->weights);
}

/* Opens up every function of the cut that cannot be a phase. */
static void settle(struct chooser *chooser) {
  for (unsigned i = 0, openings = 0; i < chooser->cut->len && openings < MAX_OPENINGS;) {
    if (phase_of(chooser->finder, chooser->cut->pdata[i])) {
      i++;
      continue;
    }
    open_up(chooser, chooser->cut->pdata[i]);
    openings++;
    i = 0; /* the cut has been sorted anew */
  }
}

static bool is_nested(const struct chooser *chooser, const GPtrArray *entries,
                      const struct place_item *item) {
  FOR_EACH (struct place_item, entry, entries)
    if (phases_reach(chooser->finder, entry, item) || phases_reach(chooser->finder, item, entry))
      return true;
  return !phase_of(chooser->finder, (struct place_item *)item);
}

/* A phase is loaded at most once for each call, and only after another has run. */
static GPtrArray *make_phases(const struct chooser *chooser, const GPtrArray *entries) {
  struct placer *placer = chooser->placer;
  GPtrArray *phases = arena_ptr_array(placer->arena);
  FOR_EACH (struct place_item, entry, entries) {
    struct phase *phase =
        arena_copy(placer->arena, phase_of(chooser->finder, entry), sizeof *phase);
    double switches = 1;
    FOR_EACH (struct place_item, other, entries)
      if (other != entry)
        switches += entry->has_entries && other->has_entries
                        ? counted_transfers(placer->alternations, other, entry)
                        : other->entries;
    phase->calls *= entry->has_entries ? 1 : guess_margin;
    phase->loads = MIN(phase->calls, switches * (entry->has_entries ? 1 : guess_margin));
    g_ptr_array_add(phases, phase);
  }
  return phases;
}

/* What the plan would lose without the phase; it may be negative. */
static double worth_of(const struct placer *placer, const struct plan *plan,
                       const struct phase *phase) {
  g_autoptr(GPtrArray) others = g_ptr_array_new();
  FOR_EACH (struct berth, berth, plan->berths)
    if (berth->phase != phase)
      g_ptr_array_add(others, berth);
  return cost_in_goal(placer, plan->saving) -
         cost_in_goal(placer, cost_saved(placer, others, NULL));
}

/* Removes from `entries` the phases that do not pay. NULL if fewer than two are left. */
static struct plan *plan_for(struct chooser *chooser, GPtrArray *areas, GPtrArray *entries,
                             enum spm_method method) {
  while (entries->len >= 2) {
    struct plan *plan = plan_make(chooser->placer, areas, make_phases(chooser, entries), method);
    if (!plan)
      return NULL;
    chooser->candidate_count += plan->candidates->len;
    FOR_EACH (struct phase, phase, plan->phases)
      if (worth_of(chooser->placer, plan, phase) <= 0)
        g_ptr_array_remove(entries, phase->entry);
    if (entries->len == plan->phases->len)
      return plan;
  }
  return NULL;
}

static GPtrArray *entries_of_cut(const struct chooser *chooser) {
  GPtrArray *entries = arena_ptr_array(chooser->placer->arena);
  FOR_EACH (struct place_item, item, chooser->cut)
    if (entries->len < MAX_PHASES && !is_nested(chooser, entries, item))
      g_ptr_array_add(entries, item);
  return entries;
}

/* The heaviest function of the cut that has weight in its callees, or NULL. */
static struct place_item *next_to_open(const struct chooser *chooser) {
  FOR_EACH (struct place_item, item, chooser->cut)
    if (chooser->own_costs[item->index] < chooser->weights[item->index] / 2)
      return item;
  return NULL;
}

struct plan *overlay_plan(struct placer *placer, GPtrArray *areas) {
  struct chooser chooser = {.placer = placer,
                            .finder = phases_start(placer),
                            .own_costs = ARENA_ARRAY(placer->arena, double, placer->items->len),
                            .weights = ARENA_ARRAY(placer->arena, double, placer->items->len),
                            .was_listed = ARENA_ARRAY(placer->arena, bool, placer->items->len),
                            .cut = arena_ptr_array(placer->arena)};
  if (!chooser.finder)
    return NULL;
  find_own_costs(&chooser);
  GPtrArray *best = NULL;
  double best_saving = 0;
  struct place_item *next = placer->main;
  for (unsigned cut = 0; next && cut < MAX_CUTS && chooser.candidate_count < MAX_CANDIDATES;
       cut++, next = next_to_open(&chooser)) {
    open_up(&chooser, next);
    settle(&chooser);
    GPtrArray *entries = entries_of_cut(&chooser);
    const struct plan *plan = plan_for(&chooser, areas, entries, SPM_QUICK);
    if (plan && cost_in_goal(placer, plan->saving) > best_saving) {
      best = entries;
      best_saving = cost_in_goal(placer, plan->saving);
    }
  }
  return best ? plan_for(&chooser, areas, best, SPM_EXACT) : NULL;
}
