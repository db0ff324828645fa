/* Placement, step by step: read the program, count, plan, and keep the plan that saves the most.
 *
 * Each plan is tried on the link itself, which gives its exact cost at start-up and shows whether
 * it fits. Leaving all as it is counts as a plan, so placement cannot make a link fail. */
#include "tracing.h"

#include "c2xx/files.h"
#include "fragments.h"
#include "place/report/report.h"
#include "symbols.h"
#include "timing/hooks.h"

/* Code in B0 is a second problem to solve, and a harder one. */
enum { MAX_ITEMS_FOR_CNF = 1000 };

static const enum spm_method methods[] = {[PLACE_METHOD_ILP] = SPM_EXACT,
                                          [PLACE_METHOD_GREEDY] = SPM_GREEDY,
                                          [PLACE_METHOD_FIRST_FIT] = SPM_FIRST_FIT};

void place_analyse(struct placer *placer) {
  placer->is_reserved = ARENA_ARRAY(placer->arena, bool, placer->link->device->memory_count);
  placer->graph = graph_recover(placer->link);
  if (placer->options->deadlines || placer->options->goal == PLACE_GOAL_WCET)
    placer->timing_values = timing_values(placer->graph);
  placer->values = values_find(placer->graph, EFFORT_GLANCE);
  notes_read(placer);
  trace_program(placer);
  habits_respect(placer);
  counts_start(placer);
  measured_read(placer);
  guess_counts(placer);
  counts_finish(placer);
  rules_apply(placer);
  anatomy_find(placer);
  placer->boot_at_home = cost_of_boot(placer);
}

static void add_plan(GPtrArray *plans, struct plan *plan) {
  if (plan)
    g_ptr_array_add(plans, plan);
}

/* One plan for each setting of CNF. */
static void add_plans(struct placer *placer, GPtrArray *plans) {
  enum spm_method method = methods[placer->options->method];
  bool tries_cnf = method == SPM_EXACT && placer->items->len <= MAX_ITEMS_FOR_CNF;
  for (int with_cnf = 0; with_cnf <= tries_cnf; with_cnf++) {
    GPtrArray *areas = areas_find(placer, with_cnf);
    add_plan(plans, areas ? plan_make(placer, areas, NULL, method) : NULL);
  }
}

static bool keeps_pins(const struct placer *placer, const struct plan *plan) {
  FOR_EACH (struct place_item, item, placer->items)
    if (item->is_pinned && !plan_berth(plan, item))
      return false;
  return true;
}

/* Gives up the largest pinned item that no plan has room for. Returns false if there is none. */
static bool drop_a_pin(struct placer *placer, const GPtrArray *plans) {
  struct place_item *largest = NULL;
  FOR_EACH (struct plan, plan, plans)
    if (keeps_pins(placer, plan))
      return false;
  FOR_EACH (struct place_item, item, placer->items)
    if (item->is_pinned && !(plans->len && plan_berth(plans->pdata[0], item)) &&
        (!largest || item->size_words > largest->size_words))
      largest = item;
  if (!largest)
    return false;
  diag_warning(placer->link->diag, NOWHERE, "--spm-pin: %s has no room for '%s' (%u words)",
               largest->pinned_memory ? largest->pinned_memory : "faster memory", largest->name,
               largest->size_words);
  largest->is_pinned = false;
  return true;
}

/* Room set aside for padding could leave the solver's plan behind one that needs none. */
static void add_greedy_rival(struct placer *placer, GPtrArray *plans) {
  const struct plan *plan = plans->pdata[0];
  if (placer->options->method != PLACE_METHOD_ILP || plan->solution.gain == plan->bound)
    return;
  struct plan *rival = plan_make(placer, plan->areas, NULL, SPM_GREEDY);
  if (rival) {
    rival->bound = plan->bound;
    g_ptr_array_add(plans, rival);
  }
}

/* Starting from a static plan of whole items. */
static void add_finer_plans(struct placer *placer, GPtrArray *plans, const struct plan *whole) {
  const struct place_options *options = placer->options;
  bool splits = !options->keeps_functions_whole && options->method == PLACE_METHOD_ILP;
  struct plan *split = splits ? fragments_improve(placer, whole) : NULL;
  add_plan(plans, split);
  if (options->mode == PLACE_OVERLAY)
    add_plan(plans, overlay_plan(placer, split ? split : whole, splits));
}

static GPtrArray *make_plans(struct placer *placer) {
  GPtrArray *plans = arena_ptr_array(placer->arena);
  do {
    g_ptr_array_set_size(plans, 0);
    add_plans(placer, plans);
  } while (drop_a_pin(placer, plans));
  guint whole_count = plans->len;
  add_greedy_rival(placer, plans);
  for (guint i = 0; i < whole_count; i++)
    add_finer_plans(placer, plans, plans->pdata[i]);
  return plans;
}

bool place_try(struct placer *placer, struct plan *plan) {
  bool fits = apply_plan(placer, plan);
  if (fits) {
    cost_add(&plan->saving, placer->boot_at_home, 1);
    cost_add(&plan->saving, cost_of_boot(placer), -1);
  } else {
    placer->remark = "A better placement did not fit: program memory has no room for its copying.";
  }
  apply_undo(plan);
  return fits;
}

static struct plan *empty_plan(const struct placer *placer, const struct plan *model) {
  struct plan *plan = arena_copy(placer->arena, model, sizeof *model);
  plan->berths = arena_ptr_array(placer->arena);
  plan->saving = (struct cost){0};
  return plan;
}

static bool has_pins(const struct placer *placer) {
  FOR_EACH (struct place_item, item, placer->items)
    if (item->is_pinned)
      return true;
  return false;
}

/* How much more than its plan each problem might give. A plan that was proved best and then lost to
 * another leaves no doubt. */
static double find_gap(const GPtrArray *plans, const struct plan *best) {
  double gain = (double)best->solution.gain, bound = gain;
  FOR_EACH (struct plan, plan, plans)
    if (plan->bound > plan->solution.gain)
      bound = MAX(bound, (double)plan->bound);
  return bound > gain ? (bound - gain) / MAX(bound, 1) : 0;
}

/* NULL if none fits. */
static struct plan *best_of(struct placer *placer, const GPtrArray *plans) {
  struct plan *best = NULL;
  FOR_EACH (struct plan, plan, plans)
    if (keeps_pins(placer, plan) && place_try(placer, plan) &&
        (!best || cost_in_goal(placer, plan->saving) > cost_in_goal(placer, best->saving)))
      best = plan;
  return best;
}

struct plan *place_best_static(struct placer *placer) {
  GPtrArray *plans = arena_ptr_array(placer->arena);
  add_plans(placer, plans);
  return best_of(placer, plans);
}

/* Variables alone need the least of start-up. */
static void hold_all_but_variables(struct placer *placer) {
  FOR_EACH (struct place_item, item, placer->items)
    if (item->section->words) {
      item_hold(item, "program memory has no room for its copying");
      item->is_pinned = false;
      item->code = NULL;
    }
}

/* So that maps, profilers and debuggers do not take a stub for part of the function before it. */
static void name_stubs(struct placer *placer) {
  FOR_EACH (struct phase, phase, placer->plan->phases) {
    const char *name = arena_printf(placer->arena, "LOAD$$%u$%s", phase_index + 1, phase->name);
    symbol_define(placer->link, &(struct symbol){.name = name,
                                                 .strength = DEFINED_WEAKLY,
                                                 .section = placer->plan->stubs[phase_index]});
  }
}

static void choose_plan(struct placer *placer) {
  GPtrArray *plans = make_plans(placer);
  struct plan *best = best_of(placer, plans);
  if (!best) {
    hold_all_but_variables(placer);
    plans = make_plans(placer);
    best = best_of(placer, plans);
  }
  placer->gap = best && !placer->remark ? find_gap(plans, best) : 1;
  if (!best || (cost_in_goal(placer, best->saving) <= 0 && !has_pins(placer)))
    best = empty_plan(placer, plans->pdata[0]);
  if (placer->timing_values)
    best = worst_improve(placer, best);
  placer->plan = best;
  if (!apply_plan(placer, best))
    internal_error("a placement that fitted no longer does");
  name_stubs(placer);
}

static bool is_on(const struct place_options *options) {
  return options && options->mode >= PLACE_STATIC;
}

struct placer *place_link(struct link *link) {
  struct placer *placer = ARENA_NEW(link->arena, struct placer);
  const struct place_options *options = link->request->placement;
  *placer = (struct placer){.link = link, .arena = link->arena, .options = options};
  items_collect(placer);
  if (is_on(options) || (options && (options->reports || options->model_path)))
    place_analyse(placer);
  if (is_on(options) && !link_failed(link))
    choose_plan(placer);
  else if (options && !is_on(options) &&
           ((options->profiles && !measured_steers_code(link)) || options->pins))
    diag_warning(link->diag, NOWHERE, "%s moves nothing while placement is off; add --spm=static",
                 options->pins ? "--spm-pin" : "--profile-use");
  return placer;
}

void place_finish(struct placer *placer, const struct graph *graph, struct coff_object *image,
                  const struct document *timing) {
  const struct place_options *options = placer->options;
  measured_store_layout(placer, graph, image);
  if (!options || !(options->reports || options->model_path))
    return;
  /* With placement off, the reports show what there is to gain. */
  if (!placer->plan)
    placer->plan = empty_plan(placer, make_plans(placer)->pdata[0]);
  if (options->model_path) {
    g_autofree char *text = spm_format_model(placer->plan->problem);
    file_write(placer->link->diag, options->model_path, text, strlen(text));
  }
  if (!options->reports)
    return;
  json_auto_t *report = report_make(placer);
  struct document *document = report_document(placer->arena, report);
  document->sequel = timing;
  FOR_EACH (const char, path, options->reports)
    document_write(placer->link->diag, path, report, document);
}
