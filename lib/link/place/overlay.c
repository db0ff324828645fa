/* Choosing the phases.
 *
 * Phases must not enter each other, so they are a cut through the tree of calls and loops. The
 * search starts with what main holds, and goes on replacing the heaviest region of the cut by those
 * within it. Each cut is judged by a quick plan, from which the phases that do not pay for their
 * stubs are dropped. Only a function can overlay data, so there is a search without loops too. */
#include "tracing.h"

#include "fragments.h"

enum { MAX_CUTS = 10, MAX_OPENINGS = 200 };

/* No further cut is tried once the plans so far have had this many candidates. */
enum { MAX_CANDIDATES = 5000 };

/* A phase must have this part of the program's cost. */
static const double min_phase_share = 0.005;

/* Without a profile, copies are taken to be this much more frequent than they are guessed to be. */
static const double guess_margin = 2;

/* A function, or a loop of one. */
struct region {
  struct place_item *function;
  const struct loop *loop;
  struct phase *phase;     /* NULL if it cannot be one */
  double own_cost, weight; /* without and with the regions within it */
};

struct chooser {
  struct placer *placer;
  struct phase_finder *finder;
  const struct plan *reference;
  bool has_loops;    /* as regions */
  double *own_costs; /* by item */
  double total_cost;
  bool *was_listed; /* by item */
  GPtrArray *cut;   /* of struct region */
  unsigned candidate_count;
};

/* A way of making phases, and what it saves. */
struct attempt {
  GPtrArray *regions;
  bool splits;
  double saving;
};

static double cost_of(const struct placer *placer, const struct use *use) {
  struct spot spots[PARTY_COUNT] = {use->code->home,
                                    use->data ? use->data->home : (struct spot){0}};
  return cost_in_goal(placer, cost_of_use(placer, use, spots));
}

static void find_own_costs(struct chooser *chooser) {
  FOR_EACH (struct use, use, chooser->placer->uses) {
    chooser->own_costs[use->code->index] += cost_of(chooser->placer, use);
    chooser->total_cost += cost_of(chooser->placer, use);
  }
}

/* NULL unless its loops are to be regions. */
static const struct routine *routine_of(const struct chooser *chooser,
                                        const struct place_item *function) {
  return chooser->has_loops && function->code && function->routines->len == 1
             ? ((struct traced_routine *)function->routines->pdata[0])->routine
             : NULL;
}

/* The innermost loop of each word of the function, as far as its loops are regions. */
static const struct loop **loops_by_offset(const struct chooser *chooser,
                                           const struct place_item *function) {
  const struct loop **loops = g_new0(const struct loop *, function->size_words + 1);
  const struct routine *routine = routine_of(chooser, function);
  for (guint i = 0; routine && i < routine->steps->len; i++) {
    const struct step_of_code *step = routine->steps->pdata[i];
    for (unsigned word = 0; word < isa_forms[step->instruction.op].words; word++)
      if (step->at.section == function->section)
        loops[step->at.offset_words + word] = step->block->loop;
  }
  return loops;
}

static bool is_within(const struct loop *inner, const struct loop *loop) {
  while (inner && inner != loop)
    inner = inner->outer;
  return inner == loop;
}

static void weigh(const struct chooser *chooser, struct region *region) {
  const struct placer *placer = chooser->placer;
  const struct place_item *function = region->function;
  g_autofree const struct loop **loops = loops_by_offset(chooser, function);
  g_autofree bool *is_called = g_new0(bool, placer->items->len);
  for (unsigned offset = 0; offset < function->size_words; offset++)
    if (item_target(placer, function, offset) && is_within(loops[offset], region->loop))
      is_called[item_target(placer, function, offset)->index] = true;
  is_called[function->index] = false;
  items_spread(placer, is_called, function);
  region->weight = region->own_cost = function->code ? 0 : chooser->own_costs[function->index];
  for (guint i = 0; function->code && i < function->sites->len; i++) {
    const struct use *site = &g_array_index(function->sites, struct use, i);
    region->own_cost += loops[site->offset_words] == region->loop ? cost_of(placer, site) : 0;
    region->weight +=
        is_within(loops[site->offset_words], region->loop) ? cost_of(placer, site) : 0;
  }
  FOR_EACH (struct place_item, callee, placer->items)
    region->weight += is_called[callee->index] ? chooser->own_costs[callee->index] : 0;
}

static void list(struct chooser *chooser, struct region region) {
  weigh(chooser, &region);
  if (region.weight < min_phase_share * chooser->total_cost)
    return;
  region.phase = region.loop ? phase_of_loop(chooser->finder, region.function, region.loop)
                             : phase_of(chooser->finder, region.function);
  g_ptr_array_add(chooser->cut, arena_copy(chooser->placer->arena, &region, sizeof region));
}

static void list_function(struct chooser *chooser, struct place_item *item) {
  if (!item || chooser->was_listed[item->index] || item->kind != ITEM_CODE || !(item->accesses > 0))
    return;
  chooser->was_listed[item->index] = true;
  list(chooser, (struct region){.function = item});
}

static int by_weight(gconstpointer left, gconstpointer right) {
  double a = (*(struct region *const *)left)->weight, b = (*(struct region *const *)right)->weight;
  return (a < b) - (a > b);
}

/* Replaces a region of the cut by the loops and the callees that are directly within it. */
static void open_up(struct chooser *chooser, struct region *region) {
  struct place_item *function = region->function;
  const struct routine *routine = routine_of(chooser, function);
  g_autofree const struct loop **loops = loops_by_offset(chooser, function);
  g_ptr_array_remove(chooser->cut, region);
  for (unsigned offset = 0; offset < function->size_words; offset++)
    if (loops[offset] == region->loop)
      list_function(chooser, item_target(chooser->placer, function, offset));
  for (guint i = 0; routine && i < routine->loops->len; i++)
    if (((struct loop *)routine->loops->pdata[i])->outer == region->loop)
      list(chooser, (struct region){.function = function, .loop = routine->loops->pdata[i]});
  g_ptr_array_sort(chooser->cut, by_weight);
}

/* Opens up every region of the cut that cannot be a phase. */
static void settle(struct chooser *chooser) {
  for (unsigned i = 0, openings = 0; i < chooser->cut->len && openings < MAX_OPENINGS;) {
    if (((struct region *)chooser->cut->pdata[i])->phase) {
      i++;
      continue;
    }
    open_up(chooser, chooser->cut->pdata[i]);
    openings++;
    i = 0; /* the cut has been sorted anew */
  }
}

static bool enters(const struct phase *phase, const struct phase *other) {
  return phase->reaches[other->entry->index] ||
         phase_holds(phase, other->entry, other->start_words);
}

static GPtrArray *regions_of_cut(const struct chooser *chooser) {
  GPtrArray *regions = arena_ptr_array(chooser->placer->arena);
  FOR_EACH (struct region, region, chooser->cut) {
    bool is_apart = region->phase && regions->len < MAX_PHASES;
    FOR_EACH (struct region, other, regions)
      is_apart =
          is_apart && !enters(region->phase, other->phase) && !enters(other->phase, region->phase);
    if (is_apart)
      g_ptr_array_add(regions, region);
  }
  return regions;
}

/* How often `other` runs between two entries of `phase`. A profile knows that of functions. */
static double switches(const struct placer *placer, const struct phase *phase,
                       const struct phase *other) {
  if (phase->entry->has_entries && other->entry->has_entries && !phase->holds && !other->holds)
    return counted_transfers(placer->alternations, other->entry, phase->entry);
  return other->calls;
}

/* A phase is loaded at most once for each call, and only after another has run. */
static GPtrArray *make_phases(const struct placer *placer, const GPtrArray *regions) {
  GPtrArray *phases = arena_ptr_array(placer->arena);
  FOR_EACH (struct region, region, regions) {
    struct phase *phase = arena_copy(placer->arena, region->phase, sizeof *phase);
    double margin = phase->entry->has_entries ? 1 : guess_margin, loads = 1;
    FOR_EACH (struct region, other, regions)
      loads += other == region ? 0 : switches(placer, phase, other->phase);
    phase->calls *= margin;
    phase->loads = MIN(phase->calls, loads * margin);
    g_ptr_array_add(phases, phase);
  }
  return phases;
}

/* What the plan would lose without the phase; it may be negative. */
static double worth_of(const struct placer *placer, const struct plan *plan,
                       const struct phase *phase) {
  struct placer divided = plan_placer(placer, plan);
  g_autoptr(GPtrArray) others = g_ptr_array_new();
  FOR_EACH (struct berth, berth, plan->berths)
    if (berth->phase != phase)
      g_ptr_array_add(others, berth);
  return cost_in_goal(placer, plan->saving) -
         cost_in_goal(placer, cost_saved(&divided, others, NULL));
}

/* Removes from the attempt the phases that do not pay. NULL if fewer than two are left. */
static struct plan *plan_for(struct chooser *chooser, const struct attempt *attempt,
                             enum spm_method method) {
  struct placer *placer = chooser->placer;
  while (attempt->regions->len >= 2) {
    GPtrArray *phases = make_phases(placer, attempt->regions);
    struct plan *plan = attempt->splits
                            ? fragments_plan(placer, chooser->reference, phases, method)
                            : plan_make(placer, chooser->reference->areas, phases, method);
    if (!plan)
      return NULL;
    chooser->candidate_count += plan->candidates->len;
    FOR_EACH_REVERSE (struct phase, phase, phases)
      if (worth_of(placer, plan, phase) <= 0)
        g_ptr_array_remove_index(attempt->regions, phase_index);
    if (attempt->regions->len == phases->len)
      return plan;
  }
  return NULL;
}

/* The heaviest region of the cut that has its weight in those within it, or NULL. */
static struct region *next_to_open(const struct chooser *chooser) {
  FOR_EACH (struct region, region, chooser->cut)
    if (region->own_cost < region->weight / 2)
      return region;
  return NULL;
}

static void search(struct chooser *chooser, bool splits, bool has_loops, struct attempt *best) {
  struct placer *placer = chooser->placer;
  chooser->has_loops = has_loops;
  chooser->was_listed = ARENA_ARRAY(placer->arena, bool, placer->items->len);
  chooser->was_listed[placer->main->index] = true;
  chooser->cut = arena_ptr_array(placer->arena);
  chooser->candidate_count = 0;
  struct region *next = &(struct region){.function = placer->main};
  for (unsigned cut = 0; next && cut < MAX_CUTS && chooser->candidate_count < MAX_CANDIDATES;
       cut++, next = next_to_open(chooser)) {
    open_up(chooser, next);
    settle(chooser);
    struct attempt attempt = {regions_of_cut(chooser), splits, 0};
    const struct plan *plan = plan_for(chooser, &attempt, SPM_QUICK);
    attempt.saving = plan ? cost_in_goal(placer, plan->saving) : 0;
    if (attempt.saving > best->saving)
      *best = attempt;
  }
}

struct plan *overlay_plan(struct placer *placer, const struct plan *reference, bool splits) {
  struct chooser chooser = {.placer = placer,
                            .finder = phases_start(placer),
                            .reference = reference,
                            .own_costs = ARENA_ARRAY(placer->arena, double, placer->items->len)};
  if (!chooser.finder)
    return NULL;
  find_own_costs(&chooser);
  struct attempt best = {0};
  search(&chooser, false, false, &best);
  if (splits) {
    search(&chooser, true, false, &best);
    search(&chooser, true, true, &best);
  }
  return best.regions ? plan_for(&chooser, &best, SPM_EXACT) : NULL;
}
