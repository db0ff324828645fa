/* The method of --fit.
 *
 * Three builds, one for each variant, give a model. It cannot be exact, since functions share
 * outlined code, data pages and inlined callees. So it only proposes: it is solved for a fixed
 * series of sizes, which gives a ladder of ever faster choices, and real builds find the highest
 * rung that fits.
 *
 * Neither the ladder nor the order in which rungs are tried depends on the budget. Two budgets
 * therefore go the same way until a rung fits only the larger, which then ends at least that high:
 * a larger budget is never slower in the model, even where a higher rung is the smaller. */
#include "fitter.h"

#include <limits.h>
#include <math.h>

/* Each round of two builds leaves a third of the rungs. A large program gets a round less. */
enum { RUNGS = 80, RUNGS_IF_LARGE = 26, LARGE_WORDS = 12000, MAX_DEADLINE_ROUNDS = 4 };

/* The model */

static struct build *survey_of(const struct fitter *fitter, const GPtrArray *kept,
                               enum variant variant) {
  struct build *build = build_new(fitter, variant);
  build->needs_no_link = build->result.choice.keeps_apart = true;
  FOR_EACH (const struct source_function, function, kept)
    variant_choice_list(&build->result.choice, function->symbol, variant);
  return build;
}

/* For space, all that is called once would be inlined, and leave little to choose for. So the
 * functions of the fast build are kept in the other two. */
static struct model *make_model(const struct fitter *fitter) {
  const GPtrArray *functions = fitter->request->functions;
  const struct assessment *fast = build_assess(fitter, fitter->all_fast, false);
  const GPtrArray *kept =
      fast ? functions_present(fitter->arena, functions, fast) : arena_ptr_array(fitter->arena);
  struct build *surveys[] = {survey_of(fitter, kept, VARIANT_SMALL),
                             survey_of(fitter, kept, VARIANT_LEAN)};
  builds_make(fitter, surveys, G_N_ELEMENTS(surveys));
  const struct assessment *assessments[VARIANT_COUNT] = {
      build_assess(fitter, surveys[0], false), build_assess(fitter, surveys[1], false), fast};
  if (!assessments[VARIANT_SMALL])
    assessments[VARIANT_SMALL] = build_assess(fitter, fitter->all_small, false);
  return assessments[VARIANT_SMALL]
             ? fit_model_new(fitter->arena, functions, assessments, fitter->deadlines)
             : NULL;
}

static double *copy_limits(const struct model *model) {
  return arena_copy(model->arena, model->limits, model->row_count * sizeof(double));
}

static double *without_deadlines(const struct model *model) {
  double *limits = copy_limits(model);
  for (unsigned row = ROW_CYCLES; row < model->row_count; row++)
    limits[row] = HUGE_VAL;
  return limits;
}

static void add_uniform_landmark(struct fitter *fitter, struct build *build) {
  double *limits = without_deadlines(fitter->model);
  if (build->result.drops_placement)
    limits[ROW_FAST_WORDS] = 0;
  build->solution = fit_model_solve(
      fitter->model, (struct query){ROW_CYCLES, limits, &build->result.choice.least});
  g_ptr_array_add(fitter->landmarks, build);
}

static void add_landmarks(struct fitter *fitter) {
  add_uniform_landmark(fitter, fitter->all_small);
  add_uniform_landmark(fitter, fitter->all_fast);
  if (!fitter->request->may_drop_placement)
    return;
  struct build *unplaced = build_new(fitter, VARIANT_SMALL);
  unplaced->result = fitter->all_small->result;
  unplaced->result.drops_placement = true;
  builds_make(fitter, &unplaced, 1);
  add_uniform_landmark(fitter, unplaced);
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

static const struct solution *fastest_in(const struct model *model, double words) {
  double *limits = copy_limits(model);
  limits[ROW_WORDS] = words;
  return fit_model_solve(model, (struct query){ROW_CYCLES, limits, NULL});
}

/* Deadlines */

static unsigned deadline_row(unsigned index) {
  return ROW_CYCLES + 1 + index;
}

/* The model is never asked for more than it has: the real build may still be in time. */
static void set_limit(struct model *model, unsigned row, double cycles) {
  const struct solution *best =
      fit_model_solve(model, (struct query){row, without_deadlines(model), NULL});
  model->limits[row] = MAX(cycles, best->totals[row]);
}

/* Lowers the limits by as much as the build is late. Returns false if it is not. */
static bool tighten(const struct fitter *fitter, const struct build *build) {
  bool is_late = false;
  FOR_EACH (const struct timing_limit, deadline, fitter->deadlines) {
    uint64_t bound = build->trial.bound_cycles[deadline_index];
    unsigned row = deadline_row(deadline_index);
    if (bound > deadline->cycles)
      set_limit(fitter->model, row,
                build->solution->totals[row] * (double)deadline->cycles / (double)bound);
    is_late |= bound > deadline->cycles;
  }
  return is_late;
}

/* Looks for the smallest build that meets the deadlines, and leaves the limits that led to it. */
static const struct solution *meet_deadlines(struct fitter *fitter) {
  struct model *model = fitter->model;
  const struct solution *solution = fitter->all_small->solution;
  for (unsigned i = 0; i < fitter->deadlines->len; i++)
    set_limit(model, deadline_row(i), model->limits[deadline_row(i)]);
  for (unsigned round = 0; round < MAX_DEADLINE_ROUNDS; round++) {
    const struct solution *least =
        fit_model_solve(model, (struct query){ROW_WORDS, model->limits, NULL});
    if (!least) {
      model->limits = without_deadlines(model);
      break;
    }
    const struct solution *tuned = fastest_in(model, least->totals[ROW_WORDS]);
    struct build *build = build_of(fitter, solution = tuned ? tuned : least);
    builds_make(fitter, &build, 1);
    g_ptr_array_add(fitter->landmarks, build);
    if (!tighten(fitter, build))
      break;
  }
  return solution;
}

/* The ladder */

static bool have_same_variants(const struct model *model, const struct solution *a,
                               const struct solution *b) {
  for (unsigned i = 0; i < model->function_count; i++)
    if (a->picks[i]->variant != b->picks[i]->variant)
      return false;
  return true;
}

/* The first words buy the most, so the rungs are closest at the bottom. */
static void make_ladder(struct fitter *fitter, const struct solution *bottom) {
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

struct budget {
  unsigned words;
  bool ignores_memory; /* to ask what more of it would buy */
};

static bool fits(const struct build *build, struct budget budget) {
  return build->trial.program_words <= budget.words &&
         (build->is_linked || (budget.ignores_memory && build->trial.overflows));
}

static bool has_room_for(const struct build *build, struct budget budget) {
  return build->trial.program_words <= budget.words &&
         (budget.ignores_memory || !build->trial.overflows);
}

/* The highest rung that is found to fit, or NULL. */
static struct build *climb(const struct fitter *fitter, struct budget budget) {
  struct build **rungs = (struct build **)fitter->ladder->pdata;
  unsigned low = 0, high = fitter->ladder->len; /* those that are left to try */
  if (high && has_room_for(fitter->all_fast, budget)) {
    builds_make(fitter, &rungs[high - 1], 1);
    low = fits(rungs[high - 1], budget) ? high : low;
  }
  while (low < high && has_room_for(fitter->all_small, budget)) {
    unsigned lower = low + (high - low) / 3, upper = low + 2 * (high - low) / 3;
    builds_make(fitter, (struct build *[]){rungs[lower], rungs[upper]}, lower < upper ? 2 : 1);
    if (fits(rungs[upper], budget)) {
      low = upper + 1;
    } else if (fits(rungs[lower], budget)) {
      low = lower + 1;
      high = upper;
    } else {
      high = lower;
    }
  }
  return low ? rungs[low - 1] : NULL;
}

static const struct build *choose(const struct fitter *fitter, struct budget budget) {
  const struct build *best = climb(fitter, budget);
  FOR_EACH (const struct build, build, fitter->landmarks)
    if (fits(build, budget) && (!best || build_cycles(build) < build_cycles(best)))
      best = build;
  return best;
}

/* The outcome */

/* NULL if there is none. */
static const struct build *smallest_within(const struct fitter *fitter, struct budget budget) {
  const struct build *smallest = NULL;
  FOR_EACH (const struct build, build, fitter->landmarks)
    if (fits(build, budget) &&
        (!smallest || build->trial.program_words < smallest->trial.program_words))
      smallest = build;
  return smallest;
}

static const struct fit_result *explain_failure(const struct fitter *fitter,
                                                struct diagnostics *diag) {
  const struct build *linked = smallest_within(fitter, (struct budget){UINT_MAX, false});
  const struct build *smallest = smallest_within(fitter, (struct budget){UINT_MAX, true});
  unsigned budget_words = fitter->request->budget_words;
  if (linked) {
    unsigned words = linked->trial.program_words;
    diag_error(
        diag, NOWHERE,
        "the program does not fit in %u words: its smallest build%s takes %u, which is %u more",
        budget_words, fitter->deadlines->len ? " that meets the deadlines" : "", words,
        words - budget_words);
    return NULL;
  }
  if (!fitter->all_small->trial.overflows)
    return &((struct build *)
                 fitter->landmarks->pdata[fitter->deadlines->len ? fitter->landmarks->len - 1 : 0])
                ->result;
  diag->last_was_dropped = false;
  diag_note(diag, NOWHERE, "--fit: the smallest build takes %u words of program memory",
            smallest->trial.program_words);
  return &smallest->result;
}

static void report(const struct fitter *fitter, const struct build *chosen,
                   struct diagnostics *diag) {
  unsigned budget_words = fitter->request->budget_words;
  unsigned words = budget_words ? budget_words : chosen->trial.program_words;
  const struct build *richer = choose(fitter, (struct budget){words + MORE_WORDS, true});
  struct findings findings = {
      chosen, richer && build_cycles(richer) < build_cycles(chosen) ? richer : chosen,
      smallest_within(fitter, (struct budget){UINT_MAX, false})};
  findings.smallest = findings.smallest ? findings.smallest : chosen;
  report_write(fitter, &findings, diag);
}

const struct fit_result *fit_choose(const struct fit_request *request, struct diagnostics *diag,
                                    struct arena *arena) {
  const GPtrArray *deadlines = request->link->placement->deadlines;
  struct fitter fitter = {request, arena, deadlines ? deadlines : arena_ptr_array(arena),
                          .landmarks = arena_ptr_array(arena), .ladder = arena_ptr_array(arena)};
  fitter.all_small = build_new(&fitter, VARIANT_SMALL);
  fitter.all_fast = build_new(&fitter, VARIANT_FAST);
  builds_make(&fitter, (struct build *[]){fitter.all_small, fitter.all_fast}, 2);
  fitter.model = make_model(&fitter);
  if (!fitter.model)
    return &fitter.all_small->result;
  add_landmarks(&fitter);
  bool may_be_late =
      deadlines && !fitter.all_small->is_linked && !fitter.all_small->trial.overflows;
  make_ladder(&fitter, may_be_late ? meet_deadlines(&fitter) : fitter.all_small->solution);
  const struct build *chosen = choose(
      &fitter, (struct budget){request->budget_words ? request->budget_words : UINT_MAX, false});
  if (!chosen)
    return explain_failure(&fitter, diag);
  if (request->report_path)
    report(&fitter, chosen, diag);
  return &chosen->result;
}
