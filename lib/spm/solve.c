/* The plan of the solver.
 *
 * lp_solve alone stalls on some problems of only 50 objects, so it gets help. Heuristics and
 * knapsack dynamic programming give a start, and a relaxation gives a bound. If the two meet, that
 * is the proof. If not, every choice whose regret exceeds the gap is ruled out, and what is left is
 * searched. The effort is limited by counting steps, never by the clock. */
#include "solver.h"

#include <math.h>

/* With more open choices than this, the search sees only the most promising and proves nothing. */
enum { MAX_OPEN_CHOICES = 1000, CORE_CHOICES = 100 };

/* In rows and columns, summed over simplex steps. */
enum { QUICK_WORK = 300000, CORE_WORK = 4000000, PROOF_WORK = 30000000, SPARE_WORK = 270000000 };

/* Gains are whole. Half a unit is left for rounding errors. */
static int64_t whole_bound(double bound, const struct draft *best) {
  return bound < (double)best->gain + 0.5 ? best->gain : (int64_t)floor(bound + 0.5);
}

static unsigned count_open_choices(const struct dual *dual) {
  unsigned count = 0;
  for (unsigned object = 0; object < dual->problem->objects->len; object++)
    count += __builtin_popcount(dual->allowed[object]) - 1;
  return count;
}

/* Leaves a draft that holds the objects that must be placed, if they fit. */
static bool place_required(struct draft *draft) {
  fill_required(draft);
  if (draft_is_valid(draft))
    return true;
  struct dual *dual = dual_new(draft->problem);
  for (unsigned object = 0; object < draft->problem->objects->len; object++)
    if (draft_home(draft, object) != UNPICKED)
      dual->allowed[object] = 1U << draft_home(draft, object);
  search_tree(draft, dual, PROOF_WORK, 0);
  dual_free(dual);
  return draft_is_valid(draft);
}

struct alternative {
  unsigned object, choice;
  double regret;
};

static int by_regret(gconstpointer left, gconstpointer right) {
  const struct alternative *a = left, *b = right;
  return (a->regret > b->regret) - (a->regret < b->regret);
}

/* Allows only the draft's picks, and the other choices of least regret. */
static void narrow_to_core(struct dual *dual, const struct draft *draft) {
  g_autoptr(GArray) others = g_array_new(false, false, sizeof(struct alternative));
  for (unsigned object = 0; object < dual->problem->objects->len; object++) {
    for (unsigned choice = 0; choice < spm_object(dual->problem, object)->choice_count; choice++) {
      struct alternative other = {object, choice, dual_regret(dual, object, choice)};
      if (choice != draft->picks[object] && in_set(dual->allowed[object], choice))
        g_array_append_val(others, other);
    }
    dual->allowed[object] = 1U << draft->picks[object];
  }
  g_array_sort(others, by_regret);
  for (unsigned i = 0; i < MIN(others->len, CORE_CHOICES); i++) {
    const struct alternative *other = &g_array_index(others, struct alternative, i);
    dual->allowed[other->object] |= 1U << other->choice;
  }
}

static double search_what_is_open(struct draft *best, struct dual *dual, int64_t work) {
  dual_narrow(dual, dual_bound(dual) - (double)best->gain - 0.5);
  if (count_open_choices(dual) <= MAX_OPEN_CHOICES)
    return search_tree(best, dual, work, work == PROOF_WORK ? SPARE_WORK : 0);
  narrow_to_core(dual, best);
  search_tree(best, dual, MIN(work, CORE_WORK), 0);
  return INFINITY;
}

static void fill_well(struct draft *best, const struct dual *dual) {
  struct draft *first_fit = draft_copy(best), *guided = draft_copy(best);
  struct draft *overlaid = draft_copy(best);
  fill_first_fit(first_fit);
  fill_greedily(best);
  draft_keep_better(best, first_fit);
  improve_by_knapsacks(best);
  fill_by_regret(guided, dual);
  improve_by_knapsacks(guided);
  draft_keep_better(best, guided);
  if (best->problem->phase_count) {
    fill_phases_first(overlaid);
    improve_by_knapsacks(overlaid);
  }
  draft_keep_better(best, overlaid);
}

/* Returns the bound. */
static int64_t fill(struct draft *best, enum spm_method method) {
  struct dual *dual = dual_new(best->problem);
  dual_descend(dual);
  if (method == SPM_FIRST_FIT)
    fill_first_fit(best);
  else if (method == SPM_GREEDY)
    fill_greedily(best);
  else
    fill_well(best, dual);
  double bound = dual_tight_bound(dual, (double)best->gain + 0.5);
  if ((method == SPM_EXACT || method == SPM_QUICK) && whole_bound(bound, best) > best->gain) {
    double searched =
        search_what_is_open(best, dual, method == SPM_EXACT ? PROOF_WORK : QUICK_WORK);
    bound = MIN(bound, searched);
  }
  dual_free(dual);
  return whole_bound(bound, best);
}

struct spm_solution spm_solve(const struct spm_problem *problem, enum spm_method method) {
  struct spm_solution solution = {0};
  struct draft *draft = draft_new(problem);
  if (place_required(draft)) {
    solution.bound = fill(draft, method);
    solution.gain = draft->gain;
    solution.picks = g_steal_pointer(&draft->picks);
  }
  draft_free(draft);
  return solution;
}
