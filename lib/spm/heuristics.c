/* Good placements without proof: the two simple methods, and the starts for the exact one. */
#include "solver.h"

#include <math.h>

enum { MAX_KNAPSACK_ROUNDS = 7 };

/* Choices are tried from the lowest rank up; `tie` decides between equal ranks. */
struct ranked {
  unsigned object, choice;
  double rank, tie;
};

static int by_rank(gconstpointer left, gconstpointer right) {
  const struct ranked *a = left, *b = right;
  if (a->rank != b->rank)
    return a->rank < b->rank ? -1 : 1;
  return (a->tie > b->tie) - (a->tie < b->tie);
}

/* Every choice, ranked by its present gain for each word. */
static GArray *list_choices(const struct draft *draft) {
  GArray *list = g_array_new(false, false, sizeof(struct ranked));
  for (unsigned i = 0; i < draft->problem->objects->len; i++) {
    const struct spm_object *object = spm_object(draft->problem, i);
    for (unsigned choice = 0; choice < object->choice_count; choice++) {
      double density = (double)draft_change(draft, i, choice) / MAX(object->size_words, 1);
      struct ranked ranked = {i, choice, -density, -density};
      g_array_append_val(list, ranked);
    }
  }
  return list;
}

static bool is_at_home(const struct draft *draft, unsigned object) {
  return draft->picks[object] != UNPICKED && draft->picks[object] == draft_home(draft, object);
}

/* Largest first, each into its smallest memory that has room: the likeliest way to fit all. */
void fill_required(struct draft *draft) {
  g_autoptr(GArray) list = list_choices(draft);
  for (unsigned i = 0; i < list->len; i++) {
    struct ranked *next = &g_array_index(list, struct ranked, i);
    const struct spm_object *object = spm_object(draft->problem, next->object);
    int memory = spm_choice(draft->problem, next->object, next->choice)->memory;
    next->rank = object->choice_count == 1 ? -INFINITY : -(double)object->size_words;
    next->tie = memory == SPM_HOME ? 0 : spm_memory(draft->problem, memory)->size_words;
  }
  g_array_sort(list, by_rank);
  for (unsigned i = 0; i < list->len; i++) {
    const struct ranked *next = &g_array_index(list, struct ranked, i);
    if (draft->picks[next->object] == UNPICKED)
      draft_try(draft, next->object, next->choice);
  }
}

void fill_first_fit(struct draft *draft) {
  for (unsigned object = 0; object < draft->problem->objects->len; object++)
    for (unsigned choice = 0; choice < spm_object(draft->problem, object)->choice_count; choice++)
      if (is_at_home(draft, object) && draft_change(draft, object, choice) > 0)
        draft_try(draft, object, choice);
}

/* The words of a phase count as one in `sharers`. */
static void fill_by_density(struct draft *draft, unsigned sharers) {
  g_autoptr(GArray) list = list_choices(draft);
  for (unsigned i = 0; i < list->len; i++) {
    struct ranked *next = &g_array_index(list, struct ranked, i);
    if (spm_choice(draft->problem, next->object, next->choice)->phase != SPM_STATIC)
      next->rank *= sharers;
  }
  g_array_sort(list, by_rank);
  for (unsigned i = 0; i < list->len; i++) {
    const struct ranked *next = &g_array_index(list, struct ranked, i);
    if (draft_change(draft, next->object, next->choice) > 0)
      draft_try(draft, next->object, next->choice);
  }
}

void fill_greedily(struct draft *draft) {
  fill_by_density(draft, 1);
}

void fill_phases_first(struct draft *draft) {
  fill_by_density(draft, draft->problem->phase_count);
}

/* Each object takes its choice of least regret that has room. Those that would regret staying at
 * home the most, for each word, go first. */
void fill_by_regret(struct draft *draft, const struct dual *dual) {
  g_autoptr(GArray) list = list_choices(draft);
  g_autofree bool *is_done = g_new0(bool, draft->problem->objects->len);
  for (unsigned i = 0; i < list->len; i++) {
    struct ranked *next = &g_array_index(list, struct ranked, i);
    const struct spm_object *object = spm_object(draft->problem, next->object);
    unsigned home = draft_home(draft, next->object);
    next->rank = dual_regret(dual, next->object, next->choice) / MAX(object->size_words, 1);
    if (home != UNPICKED)
      next->tie = -dual_regret(dual, next->object, home) / MAX(object->size_words, 1);
  }
  g_array_sort(list, by_rank);
  for (unsigned i = 0; i < list->len; i++) {
    const struct ranked *next = &g_array_index(list, struct ranked, i);
    if (!is_done[next->object])
      is_done[next->object] = draft_try(draft, next->object, next->choice);
  }
}

static unsigned choice_of(const struct draft *draft, unsigned object, int memory, unsigned phase) {
  for (unsigned i = 0; i < spm_object(draft->problem, object)->choice_count; i++) {
    const struct spm_choice *choice = spm_choice(draft->problem, object, i);
    if (choice->memory == memory && choice->phase == phase)
      return i;
  }
  return UNPICKED;
}

static void empty(struct draft *draft, const bool *is_held, int memory, unsigned phase) {
  for (unsigned object = 0; object < draft->problem->objects->len; object++)
    if (!is_held[object] && draft->picks[object] == choice_of(draft, object, memory, phase) &&
        draft_home(draft, object) != UNPICKED)
      draft_pick(draft, object, draft_home(draft, object));
}

/* Fills a memory in the best way, were there no conflicts among those that move in. */
static void fill_by_knapsack(struct draft *draft, const bool *is_held, int memory, unsigned phase) {
  g_autoptr(GArray) items = g_array_new(false, false, sizeof(struct knapsack_item));
  int room_words = draft_room(draft, memory, phase);
  for (unsigned object = 0; object < draft->problem->objects->len; object++) {
    struct knapsack_item item = {.object = object,
                                 .choice = choice_of(draft, object, memory, phase),
                                 .size_words = spm_object(draft->problem, object)->size_words};
    if (!is_held[object] && item.choice != UNPICKED && (int)item.size_words <= room_words)
      item.profit = (double)draft_change(draft, object, item.choice);
    if (item.profit > 0)
      g_array_append_val(items, item);
  }
  knapsack_solve(items, MAX(room_words, 0));
  for (unsigned i = 0; i < items->len; i++) {
    const struct knapsack_item *item = &g_array_index(items, struct knapsack_item, i);
    if (item->is_taken && draft_change(draft, item->object, item->choice) > 0)
      draft_try(draft, item->object, item->choice);
  }
}

static void refill(struct draft *draft, const bool *is_held, int memory, unsigned phase) {
  g_autofree uint8_t *before = g_memdup2(draft->picks, draft->problem->objects->len);
  int64_t gain_before = draft->gain;
  empty(draft, is_held, memory, phase);
  fill_by_knapsack(draft, is_held, memory, phase);
  if (draft->gain <= gain_before)
    draft_load(draft, before);
}

/* Holds objects in place until no two of the others conflict, so that a knapsack is exact for
 * these. `from_last` says from which end objects are let go. */
static void hold_rivals(const struct draft *draft, bool from_last, bool *is_held) {
  unsigned count = draft->problem->objects->len;
  for (unsigned step = 0; step < count; step++) {
    unsigned object = from_last ? count - 1 - step : step;
    for (unsigned i = draft->first_conflict[object];
         !is_held[object] && i < draft->first_conflict[object + 1]; i++) {
      const struct spm_conflict *conflict = spm_conflict(draft->problem, draft->conflicts[i]);
      is_held[conflict->objects[conflict->objects[0] == object]] = true;
    }
  }
}

void improve_by_knapsacks(struct draft *draft) {
  const struct spm_problem *problem = draft->problem;
  unsigned idle_rounds = 0, patience = problem->conflicts->len ? 3 : 1;
  for (unsigned round = 0; round < MAX_KNAPSACK_ROUNDS && idle_rounds < patience; round++) {
    int64_t gain_before = draft->gain;
    g_autofree bool *is_held = g_new0(bool, problem->objects->len);
    if (round % 3)
      hold_rivals(draft, round % 3 == 2, is_held);
    for (int memory = 0; memory < (int)problem->memories->len; memory++)
      for (unsigned phase = 0; phase <= problem->phase_count; phase++)
        refill(draft, is_held, memory, phase);
    fill_greedily(draft);
    idle_rounds = draft->gain > gain_before ? 0 : idle_rounds + 1;
  }
}
