/* The builds that the model proposes, none of which depends on the budget.
 *
 * Landmarks are always made: all small, all fast, the model's smallest that meets the deadlines,
 * and the smallest without placement. The ladder has the fastest choice for each of a series of
 * sizes. */
#include "fitter.h"

#include <math.h>

/* Each round of two builds leaves a third of the rungs. A large program gets a round less. */
enum { RUNGS = 80, RUNGS_IF_LARGE = 26, LARGE_WORDS = 12000, MAX_DEADLINE_ROUNDS = 4 };

static double *copy_limits(const struct model *model) {
  return arena_copy(model->arena, model->limits, model->row_count * sizeof(double));
}

static double *without_deadlines(const struct model *model) {
  double *limits = copy_limits(model);
  for (unsigned row = ROW_CYCLES; row < model->row_count; row++)
    limits[row] = HUGE_VAL;
  return limits;
}

static const struct solution *fastest_in(const struct model *model, double words) {
  double *limits = copy_limits(model);
  limits[ROW_WORDS] = words;
  return fit_model_solve(model, (struct query){ROW_CYCLES, limits, NULL});
}

static bool have_same_variants(const struct model *model, const struct solution *a,
                               const struct solution *b) {
  for (unsigned i = 0; i < model->function_count; i++)
    if (a->picks[i]->variant != b->picks[i]->variant)
      return false;
  return true;
}

static struct build *build_of(const struct fitter *fitter, const struct solution *solution) {
  struct build *build = build_new(fitter, VARIANT_SMALL);
  build->solution = solution;
  FOR_EACH (const struct unit, unit, fitter->model->units)
    if (unit->function && !unit->function->has_own_goal)
      variant_choice_list(&build->result.choice, unit->function->symbol,
                          solution->picks[unit_index]->variant);
  return build;
}

static void add_landmark(struct fitter *fitter, struct build *build) {
  double *limits = without_deadlines(fitter->model);
  if (build->result.drops_placement)
    limits[ROW_FAST_WORDS] = 0;
  if (!build->solution)
    build->solution =
        fit_model_solve(fitter->model, (struct query){ROW_CYCLES, limits, &build->result.choice});
  builds_make(fitter, &build, 1);
  g_ptr_array_add(fitter->landmarks, build);
}

/* The smallest build */

/* The model is never asked for more than it has, as the real build may still be in time; nor for
 * more than what is known to be. */
static void set_limit(const struct fitter *fitter, unsigned row, double cycles) {
  struct model *model = fitter->model;
  const struct solution *enough =
      fitter->all_small->is_linked
          ? fitter->all_small->solution
          : fit_model_solve(model, (struct query){row, without_deadlines(model), NULL});
  model->limits[row] = MAX(cycles, enough->totals[row]);
}

/* Lowers the limits by as much as the build is late. Returns false if it is not. */
static bool tighten(const struct fitter *fitter, const struct solution *solution,
                    const struct build *build) {
  bool is_late = false;
  FOR_EACH (const struct timing_limit, deadline, fitter->deadlines) {
    uint64_t bound = build->trial.bound_cycles[deadline_index];
    unsigned row = ROW_DEADLINES + deadline_index;
    if (bound > deadline->cycles)
      set_limit(fitter, row, solution->totals[row] * (double)deadline->cycles / (double)bound);
    is_late |= bound > deadline->cycles;
  }
  return is_late;
}

/* Gives the deadlines up if the model cannot meet them all; the builds are still held to them. */
static const struct solution *solve_for_size(struct model *model) {
  const struct solution *least =
      fit_model_solve(model, (struct query){ROW_WORDS, model->limits, NULL});
  if (!least) {
    model->limits = without_deadlines(model);
    return solve_for_size(model);
  }
  const struct solution *tuned = fastest_in(model, least->totals[ROW_WORDS]);
  return tuned ? tuned : least;
}

/* Leaves the limits of the deadlines as they had to be for it. */
static const struct solution *add_smallest(struct fitter *fitter) {
  struct model *model = fitter->model;
  for (unsigned row = ROW_DEADLINES; row < model->row_count; row++)
    set_limit(fitter, row, model->limits[row]);
  struct build *build = fitter->all_small;
  for (unsigned round = 1;; round++) {
    const struct solution *solution = solve_for_size(model);
    if (!have_same_variants(model, solution, build->solution))
      add_landmark(fitter, build = build_of(fitter, solution));
    if (round == MAX_DEADLINE_ROUNDS || !tighten(fitter, solution, build))
      return solution;
  }
}

static void add_unplaced(struct fitter *fitter) {
  const struct build *smallest = fitter->all_small;
  FOR_EACH (const struct build, build, fitter->landmarks)
    if (build->is_compiled && build->trial.program_words < smallest->trial.program_words)
      smallest = build;
  struct build *unplaced = build_new(fitter, VARIANT_SMALL);
  unplaced->result = smallest->result;
  unplaced->result.drops_placement = true;
  add_landmark(fitter, unplaced);
}

/* The first words buy the most, so the rungs are closest at the bottom. */
static void add_ladder(struct fitter *fitter, const struct solution *bottom) {
  const struct model *model = fitter->model;
  const struct solution *top = fastest_in(model, HUGE_VAL), *last = bottom;
  unsigned count = fitter->all_small->trial.program_words > LARGE_WORDS ? RUNGS_IF_LARGE : RUNGS;
  for (unsigned rung = 1; top && rung <= count; rung++) {
    double span = top->totals[ROW_WORDS] - bottom->totals[ROW_WORDS];
    double words = bottom->totals[ROW_WORDS] + span * pow((double)rung / count, 2);
    const struct solution *next = rung == count ? top : fastest_in(model, words);
    if (!next || next->totals[ROW_CYCLES] >= last->totals[ROW_CYCLES] ||
        have_same_variants(model, next, last))
      continue;
    g_ptr_array_add(fitter->ladder, build_of(fitter, next));
    last = next;
  }
}

void proposals_make(struct fitter *fitter) {
  add_landmark(fitter, fitter->all_small);
  add_landmark(fitter, fitter->all_fast);
  const struct solution *bottom = add_smallest(fitter);
  if (fitter->request->may_drop_placement)
    add_unplaced(fitter);
  add_ladder(fitter, bottom);
}
