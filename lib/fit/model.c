/* From three builds of the program, one for each variant, to the options of each function.
 *
 * The builds do not have the same functions. The small one says which there are and how often each
 * is entered; the others give a price for one call. Before prices can be compared:
 *
 * - A function pays its share of what it calls that is no function of the source: outlined code,
 *   helpers, the library. It pays for their words too, unless all builds have the same.
 * - A function that has inlined a callee is credited with what the callee would have taken, for the
 *   callee's own options go on counting all of its calls. */
#include "model.h"

#include "c2xx/place.h"

#include <math.h>
#include <string.h>

enum { MAX_DEPTH = 8 };
enum place { HOME, PLACED, PLACE_COUNT };

/* Guessed counts can make the faster code look slower, as when an unrolled loop is taken to run as
 * often as it did before. Where the compiler has spent words, they are taken to save this much. */
static const double least_gain = 0.01;

/* What one function takes of one workload, in one build. */
struct tally {
  double entries, cycles[PLACE_COUNT];
  double *calls; /* by function; NULL if it is not entered */
};

struct account {
  double words;
  struct tally *tallies; /* by workload; NULL if the build does not have the function */
};

struct build_view {
  const struct assessment *assessment;
  struct account *accounts; /* by function */
  /* By section: */
  int *owners; /* a function, or -1 */
  bool *is_common, *is_on_path;
  double *mentions, *incoming_calls;
};

struct modeller {
  struct model *model;
  struct arena *arena; /* for what is not kept */
  const GPtrArray *functions, *deadlines;
  unsigned workload_count;
  struct build_view views[VARIANT_COUNT];
};

GHashTable *functions_index(struct arena *arena, const GPtrArray *functions) {
  GHashTable *index = arena_table(arena, g_str_hash, g_str_equal);
  FOR_EACH (struct source_function, function, functions)
    g_hash_table_insert(index, (char *)function->symbol, function);
  return index;
}

const struct source_function *function_of_section(GHashTable *index,
                                                  const struct assessed_section *section) {
  if (!section->in_program || g_str_has_prefix(section->name, ".switch") ||
      g_str_has_prefix(section->name, ".const") || g_str_has_prefix(section->name, ".cinit"))
    return NULL;
  g_autofree char *symbol = g_strdup(section->subject);
  char *suffix = strstr(symbol, "$specialized");
  if (suffix)
    *suffix = '\0';
  return g_hash_table_lookup(index, symbol);
}

GPtrArray *functions_present(struct arena *arena, const GPtrArray *functions,
                             const struct assessment *assessment) {
  GHashTable *index = functions_index(arena, functions), *found = arena_table(arena, NULL, NULL);
  FOR_EACH (const struct assessed_section, section, assessment->sections)
    g_hash_table_add(found, (void *)function_of_section(index, section));
  GPtrArray *present = arena_ptr_array(arena);
  FOR_EACH (struct source_function, function, functions)
    if (g_hash_table_contains(found, function))
      g_ptr_array_add(present, function);
  return present;
}

/* Accounts */

static const char *signature(struct arena *arena, const struct assessed_section *section) {
  return arena_printf(arena, "%s %u", section->name, section->size_words);
}

static void find_common(struct modeller *modeller, struct build_view *view) {
  for (guint i = 0; i < view->assessment->sections->len; i++)
    view->is_common[i] = true;
  for (enum variant variant = 0; variant < VARIANT_COUNT; variant++) {
    const struct assessment *other = modeller->views[variant].assessment;
    GHashTable *signatures = arena_table(modeller->arena, g_str_hash, g_str_equal);
    if (!other)
      continue;
    FOR_EACH (const struct assessed_section, section, other->sections)
      g_hash_table_add(signatures, (char *)signature(modeller->arena, section));
    FOR_EACH (const struct assessed_section, section, view->assessment->sections)
      view->is_common[section->index] &=
          g_hash_table_contains(signatures, signature(modeller->arena, section));
  }
}

static void open_view(struct modeller *modeller, struct build_view *view) {
  struct arena *arena = modeller->arena;
  guint count = view->assessment->sections->len;
  *view = (struct build_view){view->assessment,
                              ARENA_ARRAY(arena, struct account, modeller->functions->len),
                              ARENA_ARRAY(arena, int, count),
                              ARENA_ARRAY(arena, bool, count),
                              ARENA_ARRAY(arena, bool, count),
                              ARENA_ARRAY(arena, double, count),
                              ARENA_ARRAY(arena, double, count)};
  GHashTable *index = functions_index(arena, modeller->functions);
  FOR_EACH (const struct assessed_section, section, view->assessment->sections) {
    guint owner;
    bool is_owned = g_ptr_array_find((GPtrArray *)modeller->functions,
                                     function_of_section(index, section), &owner);
    view->owners[section->index] = is_owned ? (int)owner : -1;
    if (is_owned && !view->accounts[owner].tallies)
      view->accounts[owner].tallies = ARENA_ARRAY(arena, struct tally, modeller->workload_count);
    FOR_EACH (const struct assessed_section, target, section->references)
      view->mentions[target->index]++;
  }
  find_common(modeller, view);
}

/* Whether it exists only because of how some functions were compiled. */
static bool is_by_product(const struct build_view *view, const struct assessed_section *section) {
  return section->in_program && view->owners[section->index] < 0 &&
         !view->is_common[section->index];
}

static double words_with_by_products(const struct build_view *view,
                                     const struct assessed_section *section, unsigned depth) {
  double words = section->size_words;
  FOR_EACH (struct assessed_section, target, section->references) {
    if (!is_by_product(view, target) || view->is_on_path[target->index] || depth == MAX_DEPTH)
      continue;
    view->is_on_path[target->index] = true;
    words += words_with_by_products(view, target, depth + 1) / view->mentions[target->index];
    view->is_on_path[target->index] = false;
  }
  return words;
}

struct tallying {
  const struct build_view *view;
  unsigned workload;
  struct tally *tally;
};

/* A common section has options of its own, which pay for its staying at home. */
static void add_work(const struct tallying *job, const struct assessed_section *section,
                     double share, unsigned depth) {
  const struct build_view *view = job->view;
  const struct assessed_work *work = &section->work[job->workload];
  bool moves_along = !depth || is_by_product(view, section);
  job->tally->cycles[PLACED] += share * work->cycles;
  job->tally->cycles[HOME] += share * (work->cycles + (moves_along ? work->penalty_cycles : 0));
  view->is_on_path[section->index] = true;
  for (guint i = 0; i < work->calls->len; i++) {
    struct assessed_call call = g_array_index(work->calls, struct assessed_call, i);
    unsigned callee = call.callee->index;
    if (view->owners[callee] >= 0)
      job->tally->calls[view->owners[callee]] += share * call.count;
    else if (!view->is_on_path[callee] && depth < MAX_DEPTH)
      add_work(job, call.callee, share * call.count / view->incoming_calls[callee], depth + 1);
  }
  view->is_on_path[section->index] = false;
}

static void count_incoming_calls(const struct build_view *view, unsigned workload) {
  memset(view->incoming_calls, 0, view->assessment->sections->len * sizeof(double));
  FOR_EACH (const struct assessed_section, section, view->assessment->sections) {
    const GArray *calls = section->work[workload].calls;
    for (guint i = 0; i < calls->len; i++)
      view->incoming_calls[g_array_index(calls, struct assessed_call, i).callee->index] +=
          g_array_index(calls, struct assessed_call, i).count;
  }
}

static void tally_workload(const struct modeller *modeller, const struct build_view *view,
                           unsigned workload) {
  count_incoming_calls(view, workload);
  FOR_EACH (const struct assessed_section, section, view->assessment->sections) {
    const struct assessed_work *work = &section->work[workload];
    if (view->owners[section->index] < 0 || !(work->cycles > 0))
      continue;
    struct tally *tally = &view->accounts[view->owners[section->index]].tallies[workload];
    if (!tally->calls)
      tally->calls = ARENA_ARRAY(modeller->arena, double, modeller->functions->len);
    tally->entries += work->entries > 0 ? work->entries : 1;
    add_work(&(struct tallying){view, workload, tally}, section, 1, 0);
  }
}

static void make_accounts(struct modeller *modeller, struct build_view *view) {
  open_view(modeller, view);
  FOR_EACH (const struct assessed_section, section, view->assessment->sections)
    if (view->owners[section->index] >= 0)
      view->accounts[view->owners[section->index]].words +=
          words_with_by_products(view, section, 0);
  for (unsigned workload = 0; workload < modeller->workload_count; workload++)
    tally_workload(modeller, view, workload);
}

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
  const struct build_view *view = &pricing->modeller->views[variant];
  const struct tally *tallies = view->assessment ? view->accounts[function].tallies : NULL;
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
        tally_of(pricing, VARIANT_SMALL, callee) && depth < MAX_DEPTH / 2)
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
  if (!pricing->modeller->views[pricing->variant].assessment->is_bounded[pricing->workload])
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

/* Any other variant takes a word more than the small one, as it may keep a call from being
 * inlined. */
static void add_variant(const struct modeller *modeller, struct unit *unit, unsigned function,
                        enum variant variant) {
  double words = modeller->views[variant].accounts[function].words;
  double small_words = modeller->views[VARIANT_SMALL].accounts[function].words;
  for (enum place place = HOME; place < PLACE_COUNT; place++) {
    struct option *option = option_new(modeller->model, variant, place, words, true);
    option->amounts[ROW_WORDS] = variant == VARIANT_SMALL ? words : MAX(words, small_words + 1);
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
      if (modeller->views[variant].assessment &&
          modeller->views[variant].accounts[function_index].tallies)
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
  const struct build_view *view = &modeller->views[VARIANT_SMALL];
  double *cycles = &modeller->model->constants[ROW_CYCLES];
  FOR_EACH (const struct assessed_section, section, view->assessment->sections) {
    if (view->owners[section->index] < 0 && !is_by_product(view, section))
      add_rival(modeller, section);
    for (unsigned workload = 0; workload < modeller->workload_count; workload++)
      cycles[workload] += section->work[workload].cycles;
  }
  for (unsigned function = 0; function < modeller->functions->len; function++)
    for (unsigned workload = 0; workload < modeller->workload_count; workload++)
      cycles[workload] -= view->accounts[function].tallies[workload].cycles[PLACED];
}

static void set_limits(const struct modeller *modeller) {
  const struct assessment *small = modeller->views[VARIANT_SMALL].assessment;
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
  struct modeller modeller = {model, arena_new(),
                              functions_present(arena, functions, assessments[VARIANT_SMALL]),
                              deadlines, .workload_count = 1 + (deadlines ? deadlines->len : 0)};
  unsigned row_count = ROW_CYCLES + modeller.workload_count;
  *model = (struct model){arena,
                          row_count,
                          arena_ptr_array(arena),
                          modeller.functions->len,
                          ARENA_ARRAY(arena, double, row_count),
                          ARENA_ARRAY(arena, double, row_count),
                          assessments[VARIANT_SMALL]->has_profile};
  for (enum variant variant = 0; variant < VARIANT_COUNT; variant++)
    modeller.views[variant].assessment = assessments[variant];
  for (enum variant variant = 0; variant < VARIANT_COUNT; variant++)
    if (assessments[variant])
      make_accounts(&modeller, &modeller.views[variant]);
  add_functions(&modeller);
  add_the_rest(&modeller);
  set_limits(&modeller);
  arena_free(modeller.arena);
  return model;
}
