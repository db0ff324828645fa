/* Plans that split functions.
 *
 * The solver sees a fragment as an item like any other, in a copy of the placer that has the
 * fragments in place of their functions. A fragment has room for a branch to the next. Neighbours
 * that end up in one place need none, and are joined again. */
#include "fragments.h"

#include "split.h"

/* Of choosing cuts for the data's places, and places for those cuts. */
enum { MAX_ROUNDS = 3 };

struct cuts cuts_new(const struct placer *placer) {
  return (struct cuts){ARENA_ARRAY(placer->arena, bool *, placer->items->len), 0};
}

void cuts_add(const struct placer *placer, struct cuts *cuts, const struct place_item *function,
              unsigned offset_words) {
  bool **starts = &cuts->starts[function->index];
  if (!*starts)
    *starts = ARENA_ARRAY(placer->arena, bool, function->size_words);
  cuts->count += !(*starts)[offset_words];
  (*starts)[offset_words] = true;
}

static struct place_item *new_fragment(struct arena *arena, struct place_item *whole,
                                       unsigned start, unsigned end) {
  struct place_item *fragment = arena_copy(arena, whole, sizeof *whole);
  bool falls_through = end < whole->size_words && whole->code[end].is_fallen_into;
  fragment->name = arena_printf(arena, "%s+0x%X", whole->name, start);
  fragment->offset_words = start;
  fragment->size_words = end - start + (falls_through ? SPLIT_BRANCH_WORDS : 0);
  fragment->falls = falls_through ? whole->code[end].falls : 0;
  fragment->accesses = 0;
  fragment->sites = NULL;
  fragment->sections = arena_ptr_array(arena);
  fragment->parts = arena_array(arena, sizeof(struct part));
  g_ptr_array_add(fragment->sections, whole->section);
  g_array_append_vals(fragment->parts, &(struct part){fragment->name, 0, fragment->size_words, 0},
                      1);
  return fragment;
}

/* The first fragment takes the function's index. */
static void add_fragments(struct placer *divided, struct place_item *whole, const bool *starts) {
  struct place_item *last = NULL;
  for (unsigned start = 0, end = 1; end <= whole->size_words; end++) {
    if (end < whole->size_words && !starts[end])
      continue;
    struct place_item *fragment = new_fragment(divided->arena, whole, start, end);
    if (last) {
      last->next = fragment;
      fragment->index = divided->items->len;
      g_ptr_array_add(divided->items, fragment);
    } else {
      divided->items->pdata[whole->index] = fragment;
    }
    last = fragment;
    start = end;
  }
}

static struct place_item *fragment_at(const GPtrArray *items, const struct place_item *whole,
                                      unsigned offset_words) {
  struct place_item *item = whole ? items->pdata[whole->index] : NULL;
  while (item && item->next && item->next->offset_words <= offset_words)
    item = item->next;
  return item;
}

static void add_use(struct placer *divided, struct use use) {
  use.code = fragment_at(divided->items, use.code, use.offset_words);
  use.data = fragment_at(divided->items, use.data, 0);
  use.other = fragment_at(divided->items, use.other, 0);
  if (use.code != use.code->whole)
    use.code->accesses += use.count * isa_forms[use.op].words;
  counts_add(divided, use);
}

static struct placer divide(const struct placer *placer, struct cuts cuts) {
  struct placer divided = *placer;
  divided.items = arena_ptr_array(placer->arena);
  g_ptr_array_extend(divided.items, placer->items, NULL, NULL);
  counts_start_uses(&divided);
  FOR_EACH (struct place_item, item, placer->items)
    if (cuts.starts[item->index])
      add_fragments(&divided, item, cuts.starts[item->index]);
  FOR_EACH (struct use, use, placer->uses)
    if (!cuts.starts[use->code->index])
      add_use(&divided, *use);
  FOR_EACH (struct place_item, item, placer->items)
    for (guint i = 0; cuts.starts[item->index] && i < item->sites->len; i++)
      add_use(&divided, g_array_index(item->sites, struct use, i));
  return divided;
}

/* The way into a loop that is a phase leads through its stub. */
static bool is_stub_between(const struct plan *plan, const struct place_item *fragment) {
  const struct place_item *next = fragment->next;
  FOR_EACH (struct phase, phase, plan->phases)
    if (phase->entry == next->whole && phase->start_words == next->offset_words &&
        next->whole->code[next->offset_words].is_fallen_into &&
        !phase_holds(phase, fragment->whole, next->offset_words - 1))
      return true;
  return false;
}

static struct cuts needed_cuts(const struct placer *placer, const struct plan *plan) {
  struct cuts cuts = cuts_new(placer);
  FOR_EACH (struct place_item, item, plan->items)
    if (item->next && (is_stub_between(plan, item) ||
                       !berths_are_alike(plan_berth(plan, item), plan_berth(plan, item->next))))
      cuts_add(placer, &cuts, item->whole, item->next->offset_words);
  return cuts;
}

/* The function's name goes to the fragment that users will look for. */
static void name_busiest(struct place_item *first) {
  struct place_item *busiest = first;
  for (struct place_item *item = first; item; item = item->next)
    busiest = item->accesses > busiest->accesses ? item : busiest;
  g_array_index(busiest->parts, struct part, 0).name = busiest->name = first->whole->name;
}

/* The same plan without the cuts that it does not use. Its problem stays what was solved. */
static struct plan *join(const struct placer *placer, struct plan *plan) {
  struct placer divided = divide(placer, needed_cuts(placer, plan));
  struct plan *joined = arena_copy(placer->arena, plan, sizeof *plan);
  FOR_EACH (struct place_item, item, divided.items)
    if (item->next && !item->offset_words)
      name_busiest(item);
  joined->items = divided.items;
  joined->uses = divided.uses;
  joined->berths = arena_ptr_array(placer->arena);
  FOR_EACH (struct berth, old, plan->berths) {
    struct berth berth = *old;
    berth.item = fragment_at(divided.items, old->item->whole, old->item->offset_words);
    if (berth.item->offset_words == old->item->offset_words)
      g_ptr_array_add(joined->berths, arena_copy(placer->arena, &berth, sizeof berth));
  }
  joined->saving = cost_saved(&divided, joined->berths, NULL);
  return plan_pack(joined) ? joined : NULL;
}

static struct plan *plan_with_cuts(const struct placer *placer, struct cuts cuts, GPtrArray *areas,
                                   GPtrArray *phases, enum spm_method method) {
  struct placer divided = divide(placer, cuts);
  struct plan *plan = plan_make(&divided, areas, phases, method);
  return plan ? join(placer, plan) : NULL;
}

struct plan *fragments_plan(struct placer *placer, const struct plan *reference, GPtrArray *phases,
                            enum spm_method method) {
  return plan_with_cuts(placer, cuts_choose(placer, reference, phases), reference->areas, phases,
                        method);
}

struct plan *fragments_improve(struct placer *placer, const struct plan *whole) {
  const struct plan *best = whole;
  struct cuts best_cuts = {0};
  for (unsigned round = 0; round < MAX_ROUNDS; round++) {
    struct cuts cuts = cuts_choose(placer, best, whole->phases);
    const struct plan *plan =
        cuts.count ? plan_with_cuts(placer, cuts, whole->areas, NULL, SPM_QUICK) : NULL;
    if (!plan || cost_in_goal(placer, plan->saving) <= cost_in_goal(placer, best->saving))
      break;
    best = plan;
    best_cuts = cuts;
  }
  return best_cuts.count ? plan_with_cuts(placer, best_cuts, whole->areas, NULL, SPM_EXACT) : NULL;
}
