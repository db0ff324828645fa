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

#include <float.h>
#include <limits.h>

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

/* Of the landmarks; NULL if none fits. */
static const struct build *smallest_within(const struct fitter *fitter, struct budget budget) {
  const struct build *smallest = NULL;
  FOR_EACH (const struct build, build, fitter->landmarks)
    if (fits(build, budget) &&
        (!smallest || build->trial.program_words < smallest->trial.program_words))
      smallest = build;
  return smallest;
}

/* The highest rung that is found to fit, or NULL. */
static struct build *climb(const struct fitter *fitter, struct budget budget) {
  struct build **rungs = (struct build **)fitter->ladder->pdata;
  unsigned low = 0, high = fitter->ladder->len; /* those that are left to try */
  if (high && has_room_for(fitter->all_fast, budget)) {
    builds_make(fitter, &rungs[high - 1], 1);
    low = fits(rungs[high - 1], budget) ? high : low;
  }
  while (low < high) {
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
  bool is_hopeless = true;
  FOR_EACH (const struct build, build, fitter->landmarks)
    is_hopeless &= !has_room_for(build, budget);
  const struct build *best = is_hopeless ? NULL : climb(fitter, budget);
  FOR_EACH (const struct build, build, fitter->landmarks)
    if (fits(build, budget) && (!best || build_cycles(build) < build_cycles(best)))
      best = build;
  return best;
}

/* The build that is the least late for the deadlines, among those that have room. */
static const struct build *least_late(const struct fitter *fitter) {
  const struct build *best = fitter->all_small;
  double least = DBL_MAX;
  FOR_EACH (const struct build, build, fitter->landmarks) {
    double lateness = 0;
    FOR_EACH (const struct timing_limit, deadline, fitter->deadlines) {
      uint64_t bound = build->trial.bound_cycles[deadline_index];
      lateness += bound ? MAX((double)bound / (double)deadline->cycles, 1) : UINT_MAX;
    }
    if (build->is_compiled && !build->trial.overflows && lateness < least) {
      best = build;
      least = lateness;
    }
  }
  return best;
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
  if (!least_late(fitter)->trial.overflows)
    return &least_late(fitter)->result;
  diag->last_was_dropped = false;
  diag_note(diag, NOWHERE, "--fit: the smallest build takes %u words of program memory",
            smallest->trial.program_words);
  return &smallest->result;
}

static void report(const struct fitter *fitter, const struct build *chosen,
                   struct diagnostics *diag) {
  unsigned budget_words = fitter->request->budget_words, words = chosen->trial.program_words;
  const struct build *richer =
      choose(fitter, (struct budget){MAX(budget_words, words) + MORE_WORDS, true});
  const struct build *smallest = smallest_within(fitter, (struct budget){words, false});
  struct findings findings = {
      chosen, richer && build_cycles(richer) < build_cycles(chosen) ? richer : chosen,
      smallest ? smallest : chosen};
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
  proposals_make(&fitter);
  const struct build *chosen = choose(
      &fitter, (struct budget){request->budget_words ? request->budget_words : UINT_MAX, false});
  if (!chosen)
    return explain_failure(&fitter, diag);
  if (request->report_path)
    report(&fitter, chosen, diag);
  return &chosen->result;
}
