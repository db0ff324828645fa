/* Where to cut functions.
 *
 * Were each instruction an object, the solver would drown. But if all that may run from fast RAM is
 * one pool of words, and each gain is taken with the rest lying as in some earlier plan, then the
 * instructions form a chain, whose knapsack is solved exactly, added branches included. Its runs
 * give the cuts, and the solver then decides anew about those few fragments, in the full model.
 *
 * With phases there is a chain for each, and one of what no phase can hold. The words are shared
 * out between them where the sum is best. */
#include "fragments.h"

#include "split.h"

#include <math.h>

/* A chain has about this many links at most. */
enum { MAX_LINKS = 1500 };

/* Code that gains less for each word than this part of what just misses is not looked into. */
static const double lukewarm = 0.25;

/* A cut must save this part of the program's cost, as counts are never that certain. */
static const double least_saving = 2e-5;

/* What a link stands for. */
struct stretch {
  struct place_item *item;
  unsigned offset_words;
};

struct pool {
  const struct phase *phase; /* NULL: static */
  GArray *links, *stretches;
  struct spm_chain *chain;
};

struct cutter {
  const struct placer *placer;
  const GPtrArray *phases;
  struct arena *arena;
  const struct area *area; /* stands for all that hold code */
  unsigned capacity_words;
  struct spot *spots;        /* by item: where it lies in the reference */
  const struct area **goals; /* by item: where it would go; NULL if it does not compete */
  double cut_loss;
};

static const struct area *largest_code_area(const GPtrArray *areas, unsigned *total_words) {
  const struct area *largest = NULL;
  FOR_EACH (struct area, area, areas)
    if (area->origins[SPACE_PROGRAM] != NO_ADDRESS) {
      *total_words += area->size_words;
      largest = !largest || area->size_words > largest->size_words ? area : largest;
    }
  return largest;
}

static const struct area *first_suitable(const GPtrArray *areas, const struct place_item *item) {
  FOR_EACH (struct area, area, areas)
    if (area_suits(area, item, false))
      return area;
  return NULL;
}

/* Data in a memory that holds no code competes only under a limit on all words. */
static void find_goals(struct cutter *cutter, const struct plan *reference) {
  const struct placer *placer = cutter->placer;
  unsigned limit_words = reference->problem->limit_words;
  bool all_compete = limit_words <= cutter->capacity_words;
  FOR_EACH (struct place_item, item, placer->items) {
    const struct berth *berth = plan_berth(reference, reference->items->pdata[item->index]);
    const struct area *area = berth && !item->in_program ? berth->area : cutter->area;
    bool is_apart = area->origins[SPACE_PROGRAM] == NO_ADDRESS;
    cutter->spots[item->index] = berth ? area->spot : item->home;
    if (item->is_pinned || (is_apart && !all_compete)) {
      limit_words -= MIN(limit_words, item->size_words);
      cutter->capacity_words -= is_apart ? 0 : MIN(cutter->capacity_words, item->size_words);
    } else if (!item->stays && item->accesses > 0) {
      cutter->goals[item->index] = all_compete && !item->in_program
                                       ? first_suitable(reference->areas, item)
                                   : item->code || area_suits(area, item, false) ? area
                                                                                 : NULL;
    }
  }
  cutter->capacity_words = MIN(cutter->capacity_words, limit_words);
}

/* Data gains most where its code is fast too, as the hot code will be. */
static double gain_of(const struct cutter *cutter, const struct use *use,
                      const struct place_item *item) {
  const struct place_item *parties[PARTY_COUNT] = {use->code, use->data, use->other};
  struct spot before[PARTY_COUNT] = {0}, after[PARTY_COUNT] = {0};
  for (unsigned i = 0; i < PARTY_COUNT; i++)
    if (parties[i]) {
      struct spot spot = i == CODE && use->code->code && cutter->goals[use->code->index]
                             ? cutter->area->spot
                             : cutter->spots[parties[i]->index];
      before[i] = parties[i] == item ? item->home : spot;
      after[i] = parties[i] == item ? cutter->goals[item->index]->spot : spot;
    }
  return cost_in_goal(cutter->placer, cost_of_use(cutter->placer, use, before)) -
         cost_in_goal(cutter->placer, cost_of_use(cutter->placer, use, after));
}

static bool is_in_pool(const struct cutter *cutter, const struct phase *phase,
                       const struct place_item *item, unsigned offset_words) {
  if (phase)
    return phase_may_overlay(phase, item, offset_words);
  FOR_EACH (struct phase, other, cutter->phases)
    if (phase_may_overlay(other, item, offset_words))
      return false;
  return true;
}

static struct berth berth_in(const struct cutter *cutter, const struct phase *phase,
                             struct place_item *item) {
  return (struct berth){.item = item, .area = cutter->goals[item->index], .phase = phase};
}

static double copying(const struct cutter *cutter, const struct phase *phase,
                      struct place_item *item) {
  struct berth berth = berth_in(cutter, phase, item);
  return cost_in_goal(cutter->placer, cost_of_berth(cutter->placer, &berth));
}

static void add_link(struct pool *pool, struct spm_link link, struct stretch stretch) {
  g_array_append_val(pool->links, link);
  g_array_append_val(pool->stretches, stretch);
}

/* One link for each item that moves as a whole. */
static void add_wholes(const struct cutter *cutter, struct pool *pool) {
  g_autofree double *gains = g_new0(double, cutter->placer->items->len);
  FOR_EACH (struct use, use, cutter->placer->uses) {
    struct place_item *parties[] = {use->code, use->data,
                                    use->other == use->data ? NULL : use->other};
    for (unsigned i = 0; i < PARTY_COUNT; i++)
      if (parties[i] && !parties[i]->code && cutter->goals[parties[i]->index]) {
        struct berth berth = berth_in(cutter, pool->phase, parties[i]);
        gains[parties[i]->index] +=
            berth_share(&berth, use->code) * gain_of(cutter, use, parties[i]);
      }
  }
  FOR_EACH (struct place_item, item, cutter->placer->items)
    if (gains[item->index] > 0 && is_in_pool(cutter, pool->phase, item, 0))
      add_link(pool,
               (struct spm_link){.size_words = item->size_words,
                                 .gain = gains[item->index] - copying(cutter, pool->phase, item)},
               (struct stretch){item, 0});
}

/* The link of the words from `start` to `end`, but for its gain. */
static struct spm_link code_link(const struct cutter *cutter, const struct place_item *item,
                                 unsigned start, unsigned end) {
  struct spm_link link = {.size_words = end - start};
  if (end == item->size_words)
    return link;
  const struct placer *placer = cutter->placer;
  double falls = item->code[end].falls;
  link.exit_words = item->code[end].is_fallen_into ? SPLIT_BRANCH_WORDS : 0;
  link.exit_loss =
      cutter->cut_loss + cost_in_goal(placer, cost_of_branch(placer, cutter->area->spot, falls));
  link.entry_loss =
      cutter->cut_loss + cost_in_goal(placer, cost_of_branch(placer, item->home, falls));
  return link;
}

/* One link from each place where the function may be cut to the next. */
static void add_function(const struct cutter *cutter, struct pool *pool, struct place_item *item) {
  g_autofree double *gains = g_new0(double, item->size_words);
  for (guint i = 0; i < item->sites->len; i++) {
    const struct use *site = &g_array_index(item->sites, struct use, i);
    gains[site->offset_words] += gain_of(cutter, site, item);
  }
  double word_cost = copying(cutter, pool->phase, item) / item->size_words, gain = 0;
  for (unsigned start = 0, end = 1; end <= item->size_words; end++) {
    gain += gains[end - 1] - word_cost;
    if (end < item->size_words && !item->code[end].may_cut)
      continue;
    struct spm_link link = code_link(cutter, item, start, end);
    link.gain = is_in_pool(cutter, pool->phase, item, start) ? gain : -INFINITY;
    add_link(pool, link, (struct stretch){item, start});
    start = end;
    gain = 0;
  }
}

static double density(const struct spm_link *link) {
  return link->gain / link->size_words;
}

static int by_density(gconstpointer left, gconstpointer right) {
  return (density(left) < density(right)) - (density(left) > density(right));
}

/* The least gain for each word that is worth a close look, and the words that gain more. */
static double find_threshold(const struct cutter *cutter, GArray *links, unsigned *hot_words) {
  g_autoptr(GArray) sorted = g_array_copy(links);
  g_array_sort(sorted, by_density);
  double threshold = 0;
  for (guint i = 0; i < sorted->len; i++) {
    const struct spm_link *link = &g_array_index(sorted, struct spm_link, i);
    if (density(link) <= threshold)
      break;
    *hot_words += link->size_words;
    if (threshold == 0 && *hot_words > cutter->capacity_words)
      threshold = lukewarm * density(link);
  }
  return threshold;
}

/* Joins neighbours that are both cold, or both hot and short. */
static void coarsen(const struct cutter *cutter, struct pool *pool) {
  unsigned hot_words = 0, count = 0;
  double threshold = find_threshold(cutter, pool->links, &hot_words);
  struct spm_link *links = (struct spm_link *)pool->links->data;
  struct stretch *stretches = (struct stretch *)pool->stretches->data;
  for (guint i = 0; i < pool->links->len; i++) {
    struct spm_link link = links[i], *last = &links[MAX(count, 1) - 1];
    bool is_hot = density(&link) > threshold;
    if (count && stretches[count - 1].item == stretches[i].item &&
        is_hot == (density(last) > threshold) && isinf(link.gain) == isinf(last->gain) &&
        (!is_hot || (last->exit_words && last->size_words < hot_words / MAX_LINKS))) {
      link.size_words += last->size_words;
      link.gain += last->gain;
      *last = link;
    } else {
      links[count] = link;
      stretches[count++] = stretches[i];
    }
  }
  g_array_set_size(pool->links, count);
  g_array_set_size(pool->stretches, count);
}

static struct pool make_pool(const struct cutter *cutter, const struct phase *phase) {
  struct pool pool = {phase, arena_array(cutter->arena, sizeof(struct spm_link)),
                      arena_array(cutter->arena, sizeof(struct stretch)), NULL};
  add_wholes(cutter, &pool);
  FOR_EACH (struct place_item, item, cutter->placer->items)
    if (item->code && cutter->goals[item->index] &&
        (!phase || item == phase->entry || phase_may_overlay(phase, item, 0)))
      add_function(cutter, &pool, item);
  coarsen(cutter, &pool);
  pool.chain = arena_own(cutter->arena, spm_chain_solve(pool.links, cutter->capacity_words),
                         (GDestroyNotify)spm_chain_free);
  return pool;
}

/* The words that the phases share. */
static unsigned share_out(const struct cutter *cutter, const struct pool *pools) {
  unsigned best = 0;
  double best_gain = -INFINITY;
  for (unsigned words = 0; words <= cutter->capacity_words; words++) {
    double gain = spm_chain_gain(pools[0].chain, cutter->capacity_words - words);
    for (guint i = 1; i <= cutter->phases->len; i++)
      gain += spm_chain_gain(pools[i].chain, words);
    if (gain > best_gain) {
      best = words;
      best_gain = gain;
    }
  }
  return best;
}

/* Of the links from `first` to `end`, which are those of one item. */
static void cut_item(const struct cutter *cutter, const struct pool *pool, unsigned first,
                     unsigned end, unsigned *spare_words, struct cuts *cuts) {
  const struct spm_link *links = (struct spm_link *)pool->links->data;
  const struct stretch *stretches = (struct stretch *)pool->stretches->data;
  unsigned rest_words = 0;
  for (unsigned i = first; i < end; i++)
    rest_words += links[i].is_taken ? 0 : links[i].size_words;
  if (rest_words < stretches[first].item->size_words && rest_words <= *spare_words) {
    *spare_words -= rest_words;
    return;
  }
  for (unsigned i = first + 1; i < end; i++)
    if (links[i].is_taken != links[i - 1].is_taken)
      cuts_add(cutter->placer, cuts, stretches[i].item, stretches[i].offset_words);
}

/* A function stays whole if there is room to spare for all of it, unless it is copied often. */
static void cut_pool(const struct cutter *cutter, const struct pool *pool, unsigned words,
                     struct cuts *cuts) {
  const struct stretch *stretches = (struct stretch *)pool->stretches->data;
  unsigned spare_words = spm_chain_take(pool->chain, words);
  spare_words = cutter->phases->len ? 0 : spare_words;
  for (unsigned first = 0, end = 1; end <= pool->links->len; end++)
    if (end == pool->links->len || stretches[end].item != stretches[first].item) {
      cut_item(cutter, pool, first, end, &spare_words, cuts);
      first = end;
    }
}

/* No fragment may lie partly in a loop that is a phase, and the loop starts one. */
static void cut_at_borders(const struct placer *placer, const struct phase *phase,
                           struct cuts *cuts) {
  for (unsigned offset = 1; phase->holds && offset < phase->entry->size_words; offset++)
    if (phase->holds[offset] != phase->holds[offset - 1] || offset == phase->start_words)
      cuts_add(placer, cuts, phase->entry, offset);
}

static void cut_pools(struct cutter *cutter, const struct plan *reference, struct cuts *cuts) {
  const struct placer *placer = cutter->placer;
  cutter->spots = ARENA_ARRAY(cutter->arena, struct spot, placer->items->len);
  cutter->goals = ARENA_ARRAY(cutter->arena, const struct area *, placer->items->len);
  cutter->cut_loss = least_saving * cost_in_goal(placer, cost_at_home(placer));
  find_goals(cutter, reference);
  struct pool pools[MAX_PHASES + 1];
  for (guint i = 0; i <= cutter->phases->len; i++)
    pools[i] = make_pool(cutter, i ? cutter->phases->pdata[i - 1] : NULL);
  unsigned shared_words = cutter->phases->len ? share_out(cutter, pools) : 0;
  for (guint i = 0; i <= cutter->phases->len; i++)
    cut_pool(cutter, &pools[i], i ? shared_words : cutter->capacity_words - shared_words, cuts);
}

struct cuts cuts_choose(const struct placer *placer, const struct plan *reference,
                        const GPtrArray *phases) {
  struct cuts cuts = cuts_new(placer);
  struct cutter cutter = {placer, phases, .arena = arena_new()};
  cutter.area = largest_code_area(reference->areas, &cutter.capacity_words);
  if (cutter.area)
    cut_pools(&cutter, reference, &cuts);
  FOR_EACH (struct phase, phase, phases)
    cut_at_borders(placer, phase, &cuts);
  arena_free(cutter.arena);
  return cuts;
}
