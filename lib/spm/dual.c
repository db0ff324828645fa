/* Upper bounds on the gain, by Lagrangian relaxation (Fisher, Management Science 27, 1981).
 *
 * Each limit on words is replaced by a price for each word. Each conflict is replaced by a toll t
 * between 0 and its loss, as [a][b] * loss is at least ([a] + [b] - 1) * t. Then every object
 * simply takes its best choice, and the sum bounds the gain whatever the prices and tolls are. So a
 * proof never rests on where they came from: lp_solve, or for a large problem the descent below.
 * Keeping one limit exactly, as a knapsack, tightens the bound. */
#include "solver.h"

#include <math.h>

enum { MAX_SWEEPS = 40, FEW_MEMORIES = 4 };

static void add_limit(struct dual *dual, int memory, unsigned phase, unsigned words) {
  const struct spm_problem *problem = dual->problem;
  uint32_t *sets = g_new0(uint32_t, problem->objects->len);
  for (unsigned object = 0; object < problem->objects->len; object++)
    for (unsigned i = 0; i < spm_object(problem, object)->choice_count; i++) {
      const struct spm_choice *choice = spm_choice(problem, object, i);
      if (choice->memory != SPM_HOME && (memory == ALL_MEMORIES || memory == choice->memory) &&
          (choice->phase == SPM_STATIC || choice->phase == phase))
        sets[object] |= 1U << i;
    }
  dual->limits[dual->limit_count++] = (struct limit){memory, words, 0, sets};
}

static void make_limits(struct dual *dual) {
  const struct spm_problem *problem = dual->problem;
  unsigned phase_count = MAX(problem->phase_count, 1);
  dual->limits = g_new0(struct limit, (problem->memories->len + 1) * phase_count);
  for (unsigned phase = 1; phase <= phase_count; phase++) {
    unsigned total_words = 0;
    for (int memory = 0; memory < (int)problem->memories->len; memory++) {
      add_limit(dual, memory, phase, spm_memory(problem, memory)->size_words);
      total_words += spm_memory(problem, memory)->size_words;
    }
    add_limit(dual, ALL_MEMORIES, phase, MIN(total_words, problem->limit_words));
  }
}

static uint32_t possible_choices(const struct spm_problem *problem, unsigned index) {
  const struct spm_object *object = spm_object(problem, index);
  uint32_t set = 0;
  for (unsigned choice = 0; choice < object->choice_count; choice++) {
    int memory = spm_choice(problem, index, choice)->memory;
    if (memory == SPM_HOME ||
        object->size_words <= MIN(spm_memory(problem, memory)->size_words, problem->limit_words))
      set |= 1U << choice;
  }
  return set ? set : 1;
}

struct dual *dual_new(const struct spm_problem *problem) {
  struct dual *dual = g_new0(struct dual, 1);
  dual->problem = problem;
  dual->tolls = g_new0(double, problem->conflicts->len);
  dual->values = g_new(double, problem->choices->len);
  dual->allowed = g_new(uint32_t, problem->objects->len + 1);
  for (unsigned i = 0; i < problem->choices->len; i++)
    dual->values[i] = (double)g_array_index(problem->choices, struct spm_choice, i).gain;
  for (unsigned object = 0; object < problem->objects->len; object++)
    dual->allowed[object] = possible_choices(problem, object);
  make_limits(dual);
  return dual;
}

void dual_free(struct dual *dual) {
  for (unsigned i = 0; i < dual->limit_count; i++)
    g_free(dual->limits[i].choices);
  g_free(dual->limits);
  g_free(dual->tolls);
  g_free(dual->values);
  g_free(dual->allowed);
  g_free(dual);
}

static void charge(struct dual *dual, unsigned index, uint32_t set, double amount) {
  const struct spm_object *object = spm_object(dual->problem, index);
  for (unsigned choice = 0; choice < object->choice_count; choice++)
    if (in_set(set, choice))
      dual->values[object->first_choice + choice] -= amount;
}

static double best_value(const struct dual *dual, unsigned index, uint32_t set) {
  const struct spm_object *object = spm_object(dual->problem, index);
  double best = -INFINITY;
  for (unsigned choice = 0; choice < object->choice_count; choice++)
    if (in_set(set & dual->allowed[index], choice))
      best = MAX(best, dual->values[object->first_choice + choice]);
  return best;
}

/* By how much the object prefers the choices of `set` to the others; may be infinite. */
static double preference(const struct dual *dual, unsigned object, uint32_t set) {
  return best_value(dual, object, set) - best_value(dual, object, ~set);
}

void dual_set_price(struct dual *dual, struct limit *limit, double price) {
  double rise = MAX(price, 0) - limit->price;
  for (unsigned object = 0; rise != 0 && object < dual->problem->objects->len; object++)
    charge(dual, object, limit->choices[object],
           rise * spm_object(dual->problem, object)->size_words);
  dual->constant += rise * limit->words;
  limit->price = MAX(price, 0);
}

void dual_set_toll(struct dual *dual, unsigned index, double toll) {
  const struct spm_conflict *conflict = spm_conflict(dual->problem, index);
  double rise = CLAMP(toll, 0, (double)conflict->loss) - dual->tolls[index];
  for (unsigned side = 0; rise != 0 && side < 2; side++)
    charge(dual, conflict->objects[side], conflict->choices[side], rise);
  dual->constant += rise;
  dual->tolls[index] += rise;
}

/* Any toll between the two sides' preferences for their sets is best; the middle stalls least. */
void dual_adjust_toll(struct dual *dual, unsigned index) {
  const struct spm_conflict *conflict = spm_conflict(dual->problem, index);
  double sum = 0;
  for (unsigned side = 0; side < 2; side++)
    sum += preference(dual, conflict->objects[side], conflict->choices[side]) + dual->tolls[index];
  dual_set_toll(dual, index, isnan(sum) ? 0 : sum / 2);
}

double dual_bound(const struct dual *dual) {
  double bound = dual->constant;
  for (unsigned object = 0; object < dual->problem->objects->len; object++)
    bound += best_value(dual, object, UINT32_MAX);
  return bound;
}

double dual_regret(const struct dual *dual, unsigned object, unsigned choice) {
  return best_value(dual, object, UINT32_MAX) - best_value(dual, object, 1U << choice);
}

void dual_narrow(struct dual *dual, double gap) {
  for (unsigned object = 0; object < dual->problem->objects->len; object++)
    for (unsigned choice = 0; choice < spm_object(dual->problem, object)->choice_count; choice++)
      if (dual_regret(dual, object, choice) > MAX(gap, 0))
        dual->allowed[object] &= ~(1U << choice);
}

/* Some limits of one phase: bit N stands for `first[N]`. */
struct limit_set {
  struct limit *first;
  uint32_t members;
};

static int next_member(struct limit_set limits, int after) {
  return g_bit_nth_lsf(limits.members, after);
}

/* What the objects would pay to be within the limits. Objects that must be there are left out, and
 * so are their words from `room_words`. */
static GArray *list_bids(const struct dual *dual, struct limit_set limits, double *room_words) {
  unsigned object_count = dual->problem->objects->len;
  GArray *bids = g_array_sized_new(false, false, sizeof(struct knapsack_item), object_count);
  g_autofree uint32_t *sets = g_new0(uint32_t, object_count);
  *room_words = 0;
  for (int i = next_member(limits, -1); i >= 0; i = next_member(limits, i)) {
    *room_words += limits.first[i].words;
    for (unsigned object = 0; object < object_count; object++)
      sets[object] |= limits.first[i].choices[object];
  }
  for (unsigned object = 0; object < object_count; object++) {
    struct knapsack_item bid = {.size_words = spm_object(dual->problem, object)->size_words,
                                .profit =
                                    sets[object] ? preference(dual, object, sets[object]) : 0};
    if (bid.profit == INFINITY)
      *room_words -= bid.size_words;
    else if (bid.profit > 0)
      g_array_append_val(bids, bid);
  }
  return bids;
}

static void raise_prices(struct dual *dual, struct limit_set limits, double rise) {
  for (int i = next_member(limits, -1); i >= 0; i = next_member(limits, i))
    dual_set_price(dual, &limits.first[i], limits.first[i].price + rise);
}

/* Moves the prices together, to where demand meets supply. */
static void adjust_prices(struct dual *dual, struct limit_set limits) {
  double lowest = INFINITY, room_words;
  for (int i = next_member(limits, -1); i >= 0; i = next_member(limits, i))
    lowest = MIN(lowest, limits.first[i].price);
  raise_prices(dual, limits, -lowest);
  g_autoptr(GArray) bids = list_bids(dual, limits, &room_words);
  raise_prices(dual, limits, knapsack_word_price(bids, (unsigned)MAX(room_words, 0)));
}

/* Memories that compete for the same objects can only move together. So every set of them is tried,
 * or of many memories every run of neighbours. */
static void sweep_phase(struct dual *dual, struct limit *first) {
  unsigned count = dual->problem->memories->len;
  if (dual->problem->limit_words != SPM_NO_LIMIT)
    adjust_prices(dual, (struct limit_set){&first[count], 1});
  for (uint32_t set = count <= FEW_MEMORIES ? (1U << count) - 1 : 0; set > 0; set--)
    adjust_prices(dual, (struct limit_set){first, set});
  for (unsigned length = count > FEW_MEMORIES ? MIN(count, 31) : 0; length > 0; length--)
    for (unsigned start = 0; start + length <= count; start++)
      adjust_prices(dual, (struct limit_set){&first[start], (1U << length) - 1});
}

static void sweep(struct dual *dual) {
  for (unsigned i = 0; i < dual->limit_count; i += dual->problem->memories->len + 1)
    sweep_phase(dual, &dual->limits[i]);
  for (unsigned i = 0; i < 4 * dual->problem->conflicts->len; i++)
    dual_adjust_toll(dual, i % dual->problem->conflicts->len);
}

void dual_descend(struct dual *dual) {
  double before = INFINITY, bound = dual_bound(dual);
  for (unsigned i = 0; i < MAX_SWEEPS && before - bound > 1e-5 * fabs(bound); i++) {
    sweep(dual);
    before = bound;
    bound = dual_bound(dual);
  }
}

static double bound_with_exact_limit(struct dual *dual, struct limit *limit) {
  double price = limit->price, room_words;
  dual_set_price(dual, limit, 0);
  g_autoptr(GArray) bids = list_bids(dual, (struct limit_set){limit, 1}, &room_words);
  double bound = dual_bound(dual);
  dual_set_price(dual, limit, price);
  for (unsigned i = 0; i < bids->len; i++)
    bound -= g_array_index(bids, struct knapsack_item, i).profit;
  return room_words < 0 ? -INFINITY : bound + knapsack_solve(bids, (unsigned)room_words);
}

double dual_tight_bound(struct dual *dual, double enough) {
  double bound = dual_bound(dual);
  for (unsigned i = 0; i < dual->limit_count && bound >= enough; i++)
    if (dual->limits[i].price > 0) {
      double tighter = bound_with_exact_limit(dual, &dual->limits[i]);
      bound = MIN(bound, tighter);
    }
  return bound;
}
