/* A plan: the problem solved, and an address for all that it moves.
 *
 * The problem counts words, but blocks that must lie within a data page may need padding. If that
 * overfills an area, the excess is set aside and the problem is solved again. */
#include "plan.h"

const struct berth *plan_berth(const struct plan *plan, const struct place_item *item) {
  FOR_EACH (struct berth, berth, plan->berths)
    if (berth->item == item)
      return berth;
  return NULL;
}

bool berths_are_alike(const struct berth *a, const struct berth *b) {
  return a && b ? a->area == b->area && a->phase == b->phase : a == b;
}

static GPtrArray *plan_berths(const struct placer *placer, const struct plan *plan,
                              const uint8_t *picks) {
  GPtrArray *berths = arena_ptr_array(placer->arena);
  const struct place_item *resident = NULL;
  FOR_EACH (struct candidate, candidate, plan->candidates) {
    int memory = spm_choice(plan->problem, candidate_index, picks[candidate_index])->memory;
    if (memory == SPM_HOME || candidate->item == resident)
      continue;
    struct berth berth = {candidate->item, plan->areas->pdata[memory], candidate->phase, 0, NULL};
    g_ptr_array_add(berths, arena_copy(placer->arena, &berth, sizeof berth));
    resident = candidate->phase ? NULL : candidate->item;
  }
  return berths;
}

/* What start-up treats alike goes together, so that its fills and copies merge. */
static unsigned group_of(const struct place_item *item) {
  enum { INITIALIZED, ZEROED, LEFT_ALONE, CONSTANT, IN_PROGRAM };
  if (item->in_program || item->section->words)
    return item->in_program ? IN_PROGRAM : CONSTANT;
  if (!item->section->is_zeroed)
    return LEFT_ALONE;
  return item->initialized_words ? INITIALIZED : ZEROED;
}

static struct spm_piece piece_of(const struct place_item *item) {
  return (struct spm_piece){.size_words = item->size_words,
                            .alignment_words = item->section->alignment_words,
                            .page_words = item->section->is_blocked ? ISA_PAGE_WORDS : 0,
                            .group = group_of(item)};
}

/* Gives the berths of one phase, or of none, offsets from `start_words`. Returns their end. */
static unsigned pack_phase(const struct plan *plan, const struct area *area,
                           const struct phase *phase, unsigned start_words) {
  unsigned origin =
      area->origins[area->origins[SPACE_DATA] == NO_ADDRESS ? SPACE_PROGRAM : SPACE_DATA];
  g_autoptr(GPtrArray) berths = g_ptr_array_new();
  g_autofree struct spm_piece *pieces = g_new(struct spm_piece, plan->berths->len);
  FOR_EACH (struct berth, berth, plan->berths)
    if (berth->area == area && berth->phase == phase) {
      pieces[berths->len] = piece_of(berth->item);
      g_ptr_array_add(berths, berth);
    }
  unsigned end = spm_pack(pieces, berths->len, origin + start_words);
  FOR_EACH (struct berth, berth, berths)
    berth->offset_words = pieces[berth_index].address - origin;
  return end - origin;
}

static unsigned pack_area(const struct plan *plan, const struct area *area) {
  unsigned static_words = pack_phase(plan, area, NULL, 0), words = static_words;
  FOR_EACH (struct phase, phase, plan->phases) {
    unsigned end = pack_phase(plan, area, phase, static_words);
    words = MAX(words, end);
  }
  return words;
}

bool plan_pack(const struct plan *plan) {
  bool fits = true;
  FOR_EACH (struct area, area, plan->areas)
    fits &= pack_area(plan, area) <= area->size_words;
  return fits;
}

static unsigned words_wanted(const struct plan *plan, const struct area *area) {
  unsigned words = 0;
  FOR_EACH (struct berth, berth, plan->berths)
    words += berth->area == area ? berth->item->size_words : 0;
  return words;
}

/* Returns whether all fit. Each further try sets more aside, so that there are few. */
static bool pack(struct plan *plan, unsigned try) {
  bool fits = true;
  FOR_EACH (struct area, area, plan->areas) {
    unsigned words = pack_area(plan, area);
    unsigned *room_words = &spm_memory(plan->problem, area_index)->size_words;
    if (words <= area->size_words)
      continue;
    *room_words = MIN(*room_words, words_wanted(plan, area));
    *room_words -= MIN(*room_words, MAX((words - area->size_words + 1) / 2, 1U << try));
    fits = false;
  }
  return fits;
}

struct plan *plan_make(struct placer *placer, GPtrArray *areas, GPtrArray *phases,
                       enum spm_method method) {
  struct plan *plan = ARENA_NEW(placer->arena, struct plan);
  plan->areas = areas;
  plan->phases = phases ? phases : arena_ptr_array(placer->arena);
  plan->stub_run_words = stub_run_words(placer);
  problem_build(placer, plan);
  for (unsigned try = 0; !plan->berths || !pack(plan, try - 1); try++) {
    plan->solution = spm_solve(plan->problem, method);
    if (!plan->solution.picks)
      return NULL;
    arena_own(placer->arena, plan->solution.picks, g_free);
    plan->bound = try ? plan->bound : plan->solution.bound;
    plan->berths = plan_berths(placer, plan, plan->solution.picks);
  }
  FOR_EACH (struct area, area, areas)
    spm_memory(plan->problem, area_index)->size_words = area->size_words;
  plan->saving = cost_saved(placer, plan->berths, NULL);
  return plan;
}
