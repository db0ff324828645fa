/* From three builds of the program, one for each variant, to the options of each function.
 *
 * The builds do not have the same functions. The small one says which there are and how often each
 * is entered; the others give a price for one call. A function that has inlined a callee is
 * credited with what the callee would have taken, for the callee's own options go on counting all
 * its calls. */
#include "model.h"

#include "c2xx/place.h"

#include <math.h>

enum { MAX_INLINED_DEPTH = 4 };

/* Guessed counts can make the faster code look slower, as when an unrolled loop is taken to run as
 * often as it did before. Where the compiler has spent words, they are taken to save this much. */
static const double least_gain = 0.01;

struct modeller {
  struct model *model;
  const GPtrArray *functions, *deadlines;
  unsigned workload_count;
  struct ledger ledgers[VARIANT_COUNT];
};

/* Prices */

struct pricing {
  const struct modeller *modeller;
  enum variant variant;
  unsigned workload;
  enum place place;
};

/* NULL unless the function is entered in that build. */
static const struct tally *tally_of(const struct pricing *pricing, enum variant variant,
                                    unsigned function) {
  const struct ledger *ledger = &pricing->modeller->ledgers[variant];
  const struct tally *tallies = ledger->assessment ? ledger->accounts[function].tallies : NULL;
  return tallies && tallies[pricing->workload].calls ? &tallies[pricing->workload] : NULL;
}

/* Of one call, at the best of the variants up to the one being priced. */
static double least_cycles(const struct pricing *pricing, unsigned function) {
  double least = HUGE_VAL;
  for (enum variant variant = 0; variant <= pricing->variant; variant++) {
    const struct tally *tally = tally_of(pricing, variant, function);
    least = tally ? MIN(least, tally->cycles[pricing->place] / tally->entries) : least;
  }
  return least;
}

/* What one call of `function` spends, in the small build, on callees that `own` does not call. */
static double inlined_cycles(const struct pricing *pricing, const struct tally *own,
                             unsigned function, unsigned depth) {
  const struct tally *small = tally_of(pricing, VARIANT_SMALL, function);
  double cycles = 0;
  for (unsigned callee = 0; small && callee < pricing->modeller->functions->len; callee++)
    if (small->calls[callee] > 0 && own->calls[callee] == 0 && callee != function &&
        tally_of(pricing, VARIANT_SMALL, callee) && depth < MAX_INLINED_DEPTH)
      cycles += small->calls[callee] / small->entries *
                (least_cycles(pricing, callee) + inlined_cycles(pricing, own, callee, depth + 1));
  return cycles;
}

static double deadline_of(const struct modeller *modeller, unsigned workload) {
  return (double)((struct timing_limit *)modeller->deadlines->pdata[workload - 1])->cycles;
}

/* Where a variant loses a bound, no function on that path may have it. */
static double cycles_without_bound(const struct pricing *pricing, unsigned function) {
  for (enum variant variant = 0; variant < VARIANT_COUNT; variant++)
    if (tally_of(pricing, variant, function))
      return 2 * deadline_of(pricing->modeller, pricing->workload);
  return 0;
}

static double cycles_of(const struct pricing *pricing, unsigned function) {
  if (!pricing->modeller->ledgers[pricing->variant].assessment->is_bounded[pricing->workload])
    return cycles_without_bound(pricing, function);
  const struct tally *small = tally_of(pricing, VARIANT_SMALL, function);
  const struct tally *own = tally_of(pricing, pricing->variant, function);
  if (!own)
    return small ? small->entries * least_cycles(pricing, function) : 0;
  double per_call = own->cycles[pricing->place] / own->entries;
  if (!small)
    return own->cycles[pricing->place];
  return small->entries * (per_call - MIN(inlined_cycles(pricing, own, function, 0), 2 * per_call));
}

/* Options */

static struct option *option_new(const struct model *model, enum variant variant, enum place place,
                                 double fast_words, bool is_code) {
  struct option *option = ARENA_NEW(model->arena, struct option);
  *option = (struct option){variant, place == PLACED,
                            ARENA_ARRAY(model->arena, double, model->row_count)};
  option->amounts[ROW_FAST_WORDS] = place == PLACED ? fast_words : 0;
  option->amounts[ROW_FAST_CODE_WORDS] = place == PLACED && is_code ? fast_words : 0;
  return option;
}

static void credit_spent_words(const struct unit *unit, struct option *option) {
  FOR_EACH (const struct option, other, unit->options) {
    double cycles = other->amounts[ROW_CYCLES];
    if (other->is_placed == option->is_placed &&
        other->amounts[ROW_WORDS] + 1 < option->amounts[ROW_WORDS])
      option->amounts[ROW_CYCLES] =
          MIN(option->amounts[ROW_CYCLES], cycles - least_gain * fabs(cycles));
  }
}

/* Any variant but the small one takes a word more, as it may keep a call from being inlined. */
static void add_variant(const struct modeller *modeller, struct unit *unit, unsigned function,
                        enum variant variant) {
  double words = modeller->ledgers[variant].accounts[function].words;
  for (enum place place = HOME; place < PLACE_COUNT; place++) {
    struct option *option = option_new(modeller->model, variant, place, words, true);
    option->amounts[ROW_WORDS] = words + (variant != VARIANT_SMALL);
    for (unsigned workload = 0; workload < modeller->workload_count; workload++)
      option->amounts[ROW_CYCLES + workload] =
          cycles_of(&(struct pricing){modeller, variant, workload, place}, function);
    credit_spent_words(unit, option);
    g_ptr_array_add(unit->options, option);
  }
}

static struct unit *add_unit(struct model *model, const struct source_function *function) {
  struct unit *unit = ARENA_NEW(model->arena, struct unit);
  *unit = (struct unit){function, arena_ptr_array(model->arena)};
  g_ptr_array_add(model->units, unit);
  return unit;
}

static void add_functions(const struct modeller *modeller) {
  FOR_EACH (const struct source_function, function, modeller->functions) {
    struct unit *unit = add_unit(modeller->model, function);
    for (enum variant variant = 0; variant < (function->has_own_goal ? 1 : VARIANT_COUNT);
         variant++)
      if (modeller->ledgers[variant].assessment &&
          modeller->ledgers[variant].accounts[function_index].tallies)
        add_variant(modeller, unit, function_index, variant);
  }
}

static void add_rival(const struct modeller *modeller, const struct assessed_section *section) {
  struct model *model = modeller->model;
  struct unit *unit = add_unit(model, NULL);
  for (enum place place = HOME; place < PLACE_COUNT; place++)
    g_ptr_array_add(unit->options, option_new(model, VARIANT_SMALL, place, section->size_words,
                                              section->in_program));
  struct option *at_home = unit->options->pdata[HOME];
  for (unsigned workload = 0; workload < modeller->workload_count; workload++)
    at_home->amounts[ROW_CYCLES + workload] = section->work[workload].penalty_cycles;
}

/* The cycles that no function pays for, such as those of handlers in assembly, are constants. */
static void add_the_rest(const struct modeller *modeller) {
  const struct ledger *ledger = &modeller->ledgers[VARIANT_SMALL];
  double *cycles = &modeller->model->constants[ROW_CYCLES];
  FOR_EACH (const struct assessed_section, section, ledger->assessment->sections) {
    if (ledger->owners[section->index] < 0 && !is_by_product(ledger, section))
      add_rival(modeller, section);
    for (unsigned workload = 0; workload < modeller->workload_count; workload++)
      cycles[workload] += section->work[workload].cycles;
  }
  for (unsigned function = 0; function < modeller->functions->len; function++)
    for (unsigned workload = 0; workload < modeller->workload_count; workload++)
      cycles[workload] -= ledger->accounts[function].tallies[workload].cycles[PLACED];
}

static void set_limits(const struct modeller *modeller) {
  const struct assessment *small = modeller->ledgers[VARIANT_SMALL].assessment;
  double *limits = modeller->model->limits;
  limits[ROW_WORDS] = limits[ROW_CYCLES + WORKLOAD_RUN] = HUGE_VAL;
  limits[ROW_FAST_WORDS] = small->fast_words;
  limits[ROW_FAST_CODE_WORDS] = small->fast_code_words;
  for (unsigned workload = 1; workload < modeller->workload_count; workload++)
    limits[ROW_CYCLES + workload] = deadline_of(modeller, workload);
}

struct model *fit_model_new(struct arena *arena, const GPtrArray *functions,
                            const struct assessment *const assessments[VARIANT_COUNT],
                            const GPtrArray *deadlines) {
  struct model *model = ARENA_NEW(arena, struct model);
  struct modeller modeller = {model,
                              functions_present(arena, functions, assessments[VARIANT_SMALL]),
                              deadlines, .workload_count = 1 + deadlines->len};
  unsigned row_count = ROW_CYCLES + modeller.workload_count;
  *model = (struct model){arena,
                          row_count,
                          arena_ptr_array(arena),
                          modeller.functions->len,
                          ARENA_ARRAY(arena, double, row_count),
                          ARENA_ARRAY(arena, double, row_count),
                          assessments[VARIANT_SMALL]->has_profile};
  struct arena *scratch = arena_new();
  for (enum variant variant = 0; variant < VARIANT_COUNT; variant++)
    if (assessments[variant])
      modeller.ledgers[variant] = ledger_make(scratch, modeller.functions, assessments, variant);
  add_functions(&modeller);
  add_the_rest(&modeller);
  set_limits(&modeller);
  arena_free(scratch);
  return model;
}
