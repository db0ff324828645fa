/* Upper bounds on the gain, by Lagrangian relaxation (Fisher, Management Science 27, 1981).
 *
 * Each limit on words is replaced by a price for each word. Each conflict is replaced by a toll t
 * between 0 and its loss, as [a][b] * loss is at least ([a] + [b] - 1) * t. Then every object
 * simply takes its best choice, and the sum bounds the gain whatever the prices and tolls are. So a
 * proof never rests on where they came from: lp_solve, or for a large problem the descent below.
 * Keeping one limit exactly, as a knapsack, tightens the bound. */
#include "solver.h"

#include <math.h>

enum { MAX_SWEEPS = 40 };

static void make_limits(struct dual *dual) {
  const struct spm_problem *problem = dual->problem;
  unsigned phase_count = MAX(problem->phase_count, 1);
  dual->limits = g_new0(struct limit, (problem->memories->len + 1) * phase_count);
  for (unsigned phase = 1; phase <= phase_count; phase++) {
    unsigned total_words = 0;
    for (int memory = 0; memory < (int)problem->memories->len; memory++) {
      unsigned words = spm_memory(problem, memory)->size_words;
      dual->limits[dual->limit_count++] = (struct limit){memory, phase, words, 0};
      total_words += words;
    }
    dual->limits[dual->limit_count++] =
        (struct limit){ALL_MEMORIES, phase, MIN(total_words, problem->limit_words), 0};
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
  g_free(dual->limits);
  g_free(dual->tolls);
  g_free(dual->values);
  g_free(dual->allowed);
  g_free(dual);
}

uint32_t dual_choices_in(const struct dual *dual, unsigned object, const struct limit *limit) {
  uint32_t set = 0;
  for (unsigned i = 0; i < spm_object(dual->problem, object)->choice_count; i++) {
    const struct spm_choice *choice = spm_choice(dual->problem, object, i);
    if (choice->memory != SPM_HOME &&
        (limit->memory == ALL_MEMORIES || limit->memory == choice->memory) &&
        (choice->phase == SPM_STATIC || choice->phase == limit->phase))
      set |= 1U << i;
  }
  return set;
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
    charge(dual, object, dual_choices_in(dual, object, limit),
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
  for (unsigned side = 0; side < 2; side++) {
    double untolled =
        preference(dual, conflict->objects[side], conflict->choices[side]) + dual->tolls[index];
    sum += CLAMP(untolled, 0, (double)conflict->loss);
  }
  dual_set_toll(dual, index, sum / 2);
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

/* What the objects would pay to be within a run of limits, were those free. Objects that must be
 * there are left out, and so are their words from `room_words`. */
static GArray *list_bids(const struct dual *dual, const struct limit *first, unsigned count,
                         double *room_words) {
  GArray *bids = g_array_new(false, false, sizeof(struct knapsack_item));
  *room_words = 0;
  for (unsigned i = 0; i < count; i++)
    *room_words += first[i].words;
  for (unsigned object = 0; object < dual->problem->objects->len; object++) {
    uint32_t set = 0;
    for (unsigned i = 0; i < count; i++)
      set |= dual_choices_in(dual, object, &first[i]);
    struct knapsack_item bid = {.size_words = spm_object(dual->problem, object)->size_words,
                                .profit = preference(dual, object, set)};
    if (bid.profit == INFINITY)
      *room_words -= bid.size_words;
    else if (bid.profit > 0)
      g_array_append_val(bids, bid);
  }
  return bids;
}

static void raise_prices(struct dual *dual, struct limit *first, unsigned count, double rise) {
  for (unsigned i = 0; i < count; i++)
    dual_set_price(dual, &first[i], first[i].price + rise);
}

/* Moves the prices of a run of limits together, to where demand meets supply. */
static void adjust_prices(struct dual *dual, struct limit *first, unsigned count) {
  double lowest = INFINITY, room_words;
  for (unsigned i = 0; i < count; i++)
    lowest = MIN(lowest, first[i].price);
  raise_prices(dual, first, count, -lowest);
  g_autoptr(GArray) bids = list_bids(dual, first, count, &room_words);
  raise_prices(dual, first, count, knapsack_word_price(bids, (unsigned)MAX(room_words, 0)));
}

/* Memories that compete for the same objects can only move together, so every run is tried. */
static void sweep(struct dual *dual) {
  unsigned memory_count = dual->problem->memories->len;
  for (struct limit *phase = dual->limits; phase < dual->limits + dual->limit_count;
       phase += memory_count + 1) {
    if (dual->problem->limit_words != SPM_NO_LIMIT)
      adjust_prices(dual, &phase[memory_count], 1);
    for (unsigned count = memory_count; count > 0; count--)
      for (unsigned first = 0; first + count <= memory_count; first++)
        adjust_prices(dual, &phase[first], count);
  }
  for (unsigned i = 0; i < 4 * dual->problem->conflicts->len; i++)
    dual_adjust_toll(dual, i % dual->problem->conflicts->len);
}

void dual_descend(struct dual *dual) {
  double before = INFINITY, bound = dual_bound(dual);
  for (unsigned i = 0; i < MAX_SWEEPS && before - bound > 1e-6 * fabs(bound); i++) {
    sweep(dual);
    before = bound;
    bound = dual_bound(dual);
  }
}

static double bound_with_exact_limit(struct dual *dual, struct limit *limit) {
  double price = limit->price, room_words;
  dual_set_price(dual, limit, 0);
  g_autoptr(GArray) bids = list_bids(dual, limit, 1, &room_words);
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
