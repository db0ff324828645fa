/* The report as JSON (docs/placement.md has its keys). The text and the page are made from it, so
 * that the three always agree. */
#include "report.h"

#include "c2xx/json_text.h"
#include "place/plan.h"
#include "sections.h"

#include <math.h>

enum { REPORT_VERSION = 1, MAX_NEAR_MISSES = 10, SMALLEST_CURVE_WORDS = 16 };

static const char *const kind_names[] = {
    [ITEM_CODE] = "function",     [ITEM_TABLE] = "table",   [ITEM_VARIABLE] = "variable",
    [ITEM_CONSTANT] = "constant", [ITEM_FRAMES] = "frames", [ITEM_STACK] = "stack"};

struct reporter {
  struct placer *placer;
  const struct plan *plan;
  struct cost *savings; /* by item */
};

static json_t *count(double value) {
  return json_integer(llround(CLAMP(value, -1e18, 1e18)));
}

static json_t *memory_name(struct spot spot) {
  return json_text(spot.memory ? spot.memory->name : "none");
}

static json_t *phase_names(const struct plan *plan, const struct place_item *item) {
  json_t *names = json_array();
  FOR_EACH (struct berth, berth, plan->berths)
    if (berth->item == item && berth->phase)
      json_array_append_new(names, json_text(berth->phase->name));
  return names;
}

/* Accesses through pointers are known only for a whole block, and are shared out by size. */
static double part_share(const struct place_item *item, const struct part *part) {
  if (item->parts->len == 1)
    return 1;
  double direct = 0, by_size = (double)part->size_words / item->size_words;
  for (unsigned i = 0; i < item->parts->len; i++)
    direct += g_array_index(item->parts, struct part, i).direct_accesses;
  double all = MAX(item->accesses, direct);
  return all > 0 ? (part->direct_accesses + (all - direct) * by_size) / all : by_size;
}

static json_t *describe_part(const struct reporter *reporter, const struct place_item *item,
                             const struct part *part) {
  const struct berth *berth = plan_berth(reporter->plan, item);
  struct address address = berth ? berth_address(berth) : section_run_address(item->section);
  struct cost saving = reporter->savings[item->index];
  double share = part_share(item, part);
  unsigned words =
      item->kind == ITEM_STACK ? reporter->placer->link->stack_words : part->size_words;
  address.word += part->offset_words;
  enum item_kind kind =
      item->kind == ITEM_FRAMES && part->offset_words ? ITEM_VARIABLE : item->kind;
  json_t *json = json_object();
  json_object_set_new(json, "name", json_text(part->name));
  json_object_set_new(json, "kind", json_text(kind_names[kind]));
  json_object_set_new(json, "words", json_integer(words));
  json_object_set_new(json, "accesses", count(share * item->accesses));
  json_object_set_new(json, "memory", memory_name(spot_at(reporter->placer, address)));
  json_object_set_new(json, "home", memory_name(item->home));
  json_object_set_new(json, "moved", json_boolean(berth));
  json_object_set_new(json, "phases", phase_names(reporter->plan, item));
  json_object_set_new(json, "space", json_text(space_name(address.page)));
  json_object_set_new(json, "address", json_integer(address.word));
  json_object_set_new(json, "cycles_saved", count(share * saving.cycles));
  json_object_set_new(json, "energy_saved_nj", count(share * saving.energy_nj));
  json_object_set_new(json, "section", json_text(item->section->name));
  json_object_set_new(json, "file", json_text(item->section->object->file_name));
  if (item != item->whole) {
    json_object_set_new(json, "function", json_text(item->whole->name));
    json_object_set_new(json, "offset", json_integer(item->offset_words));
  }
  if (item->stays)
    json_object_set_new(json, "stays_because", json_text(item->stays));
  return json;
}

static int by_merit(gconstpointer left, gconstpointer right, gpointer data) {
  const struct reporter *reporter = data;
  const struct place_item *a = *(struct place_item *const *)left,
                          *b = *(struct place_item *const *)right;
  double ahead = cost_in_goal(reporter->placer, reporter->savings[a->index]) -
                 cost_in_goal(reporter->placer, reporter->savings[b->index]);
  ahead = ahead != 0 ? ahead : a->accesses - b->accesses;
  return (ahead < 0) - (ahead > 0);
}

static json_t *describe_objects(struct reporter *reporter) {
  g_autoptr(GPtrArray) items = g_ptr_array_new();
  const struct placer *placer = reporter->placer;
  FOR_EACH (struct place_item, item, placer->items)
    if (!section_is(item->section, ".cinit") && item->section != placer->link->boot_table)
      g_ptr_array_add(items, item);
  g_ptr_array_sort_with_data(items, by_merit, reporter);
  json_t *objects = json_array();
  FOR_EACH (struct place_item, item, items)
    for (unsigned i = 0; i < item->parts->len; i++)
      json_array_append_new(
          objects, describe_part(reporter, item, &g_array_index(item->parts, struct part, i)));
  return objects;
}

static json_t *block_name(const struct place_item *item) {
  g_autoptr(GString) name = g_string_new(item->name);
  if (item->parts->len > 1)
    g_string_append_printf(name, " and %u more", item->parts->len - 1);
  return json_text(name->str);
}

static json_t *describe_area(const struct reporter *reporter, const struct area *area) {
  json_t *contents = json_array();
  unsigned used_words = 0;
  FOR_EACH (struct berth, berth, reporter->plan->berths) {
    if (berth->area != area)
      continue;
    used_words = MAX(used_words, berth->offset_words + berth->item->size_words);
    json_array_append_new(contents,
                          json_pack("{so ss si si so*}", "name", block_name(berth->item), "kind",
                                    kind_names[berth->item->kind], "offset", berth->offset_words,
                                    "words", berth->item->size_words, "phase",
                                    berth->phase ? json_text(berth->phase->name) : NULL));
  }
  json_t *json = json_pack("{so si si so}", "name", json_text(area->name), "free_words",
                           area->size_words, "used_words", used_words, "contents", contents);
  static const char *const keys[] = {"program_origin", "data_origin"};
  for (unsigned space = 0; space < G_N_ELEMENTS(keys); space++)
    if (area->origins[space] != NO_ADDRESS)
      json_object_set_new(json, keys[space], json_integer(area->origins[space]));
  return json;
}

static json_t *describe_areas(const struct reporter *reporter) {
  json_t *areas = json_array();
  FOR_EACH (struct area, area, reporter->plan->areas)
    json_array_append_new(areas, describe_area(reporter, area));
  return areas;
}

static json_t *describe_phases(const struct plan *plan) {
  json_t *phases = json_array();
  FOR_EACH (struct phase, phase, plan->phases)
    json_array_append_new(phases, json_pack("{so so so}", "name", json_text(phase->name), "calls",
                                            count(phase->calls), "loads", count(phase->loads)));
  return phases;
}

struct miss {
  const struct place_item *item;
  struct cost saving;
  double merit;
};

static int by_miss(gconstpointer left, gconstpointer right) {
  const struct miss *a = left, *b = right;
  return (a->merit < b->merit) - (a->merit > b->merit);
}

/* What the item would add to the plan in the best area for it, were there room. */
static struct miss judge_miss(const struct reporter *reporter, struct place_item *item,
                              struct cost base) {
  struct miss best = {.item = item};
  g_autoptr(GPtrArray) berths = g_ptr_array_copy(reporter->plan->berths, NULL, NULL);
  struct berth berth = {.item = item};
  g_ptr_array_add(berths, &berth);
  FOR_EACH (struct area, area, reporter->plan->areas) {
    struct area roomy = *area;
    roomy.size_words = item->size_words;
    if (!area_suits(&roomy, item, false))
      continue;
    berth.area = area;
    struct cost saving = cost_saved(reporter->placer, berths, NULL);
    cost_add(&saving, base, -1);
    cost_add(&saving, cost_of_berth(reporter->placer, &berth), -1);
    double merit = cost_in_goal(reporter->placer, saving) / item->size_words;
    if (merit > best.merit && cost_in_goal(reporter->placer, saving) >= 1)
      best = (struct miss){item, saving, merit};
  }
  return best;
}

/* Only the items with the most accesses for each word are looked at closely. */
static json_t *describe_misses(const struct reporter *reporter) {
  g_autoptr(GArray) misses = g_array_new(false, false, sizeof(struct miss));
  FOR_EACH (struct place_item, item, reporter->placer->items) {
    struct miss miss = {.item = item, .merit = item->accesses / item->size_words};
    if (!item->stays && item->accesses > 0 && !plan_berth(reporter->plan, item))
      g_array_append_val(misses, miss);
  }
  g_array_sort(misses, by_miss);
  g_array_set_size(misses, MIN(misses->len, 3 * MAX_NEAR_MISSES));
  struct miss *all = (struct miss *)misses->data;
  struct cost base = cost_saved(reporter->placer, reporter->plan->berths, NULL);
  for (unsigned i = 0; i < misses->len; i++)
    all[i] = judge_miss(reporter, (struct place_item *)all[i].item, base);
  g_array_sort(misses, by_miss);
  json_t *json = json_array();
  for (unsigned i = 0; i < MIN(misses->len, MAX_NEAR_MISSES) && all[i].merit > 0; i++)
    json_array_append_new(json, json_pack("{so si so so}", "name", block_name(all[i].item), "words",
                                          all[i].item->size_words, "cycles_saved",
                                          count(all[i].saving.cycles), "energy_saved_nj",
                                          count(all[i].saving.energy_nj)));
  return json;
}

/* The model's saving at sizes that double, by the solver's quick method. */
static json_t *describe_curve(const struct plan *plan) {
  struct spm_problem problem = *plan->problem;
  unsigned total_words = 0;
  FOR_EACH (struct area, area, plan->areas)
    total_words += area->size_words;
  json_t *curve = json_array();
  int64_t gain = 0;
  for (unsigned words = SMALLEST_CURVE_WORDS; words / 2 < total_words; words *= 2) {
    problem.limit_words = MIN(words, total_words);
    struct spm_solution solution = spm_solve(&problem, SPM_QUICK);
    gain = MAX(gain, solution.gain);
    if (solution.picks)
      json_array_append_new(curve, json_pack("{si so}", "words", problem.limit_words, "saved",
                                             count((double)gain / plan->unit)));
    g_free(solution.picks);
  }
  return curve;
}

static json_t *describe_remarks(const struct placer *placer) {
  const struct device *device = placer->link->device;
  json_t *remarks = json_array();
  if (placer->remark)
    json_array_append_new(remarks, json_text(placer->remark));
  for (const struct device_memory *memory = device->memories;
       memory < device->memories + device->memory_count; memory++)
    if (placer->is_reserved[memory->index] &&
        (memory->kind == MEMORY_DARAM || memory->kind == MEMORY_SARAM))
      json_array_append_new(
          remarks,
          json_text(arena_printf(placer->arena,
                                 "%s is left alone: the program uses it by number, or unmaps it.",
                                 memory->name)));
  if (placer->options->mode == PLACE_OVERLAY && !placer->plan->phases->len)
    json_array_append_new(remarks, json_text("No safe overlay gains on the static placement."));
  if (placer->stale_items->len)
    json_array_append_new(remarks,
                          json_text("A profile is stale: counts of changed code are estimates."));
  return remarks;
}

static json_t *describe_request(const struct placer *placer) {
  static const char *const modes[] = {[PLACE_DEFAULT] = "off",
                                      [PLACE_OFF] = "off",
                                      [PLACE_STATIC] = "static",
                                      [PLACE_OVERLAY] = "overlay"};
  json_t *stale = json_array();
  FOR_EACH (struct place_item, item, placer->stale_items)
    json_array_append_new(stale, json_text(item->name));
  json_t *json = json_object();
  json_object_set_new(json, "version", json_integer(REPORT_VERSION));
  json_object_set_new(json, "device", json_text(placer->link->device->name));
  json_object_set_new(json, "mode", json_text(modes[placer->options->mode]));
  json_object_set_new(
      json, "goal", json_text((const char *[]){"cycles", "energy", "wcet"}[placer->options->goal]));
  json_object_set_new(json, "counts", json_text(placer->profile_count ? "profile" : "estimate"));
  json_object_set_new(json, "stale", stale);
  return json;
}

json_t *report_make(const struct placer *undivided) {
  const struct plan *plan = undivided->plan;
  struct placer divided = plan_placer(undivided, plan), *placer = &divided;
  struct reporter reporter = {placer, plan,
                              ARENA_ARRAY(placer->arena, struct cost, placer->items->len)};
  cost_saved(placer, plan->berths, reporter.savings);
  struct cost at_home = cost_at_home(placer);
  bool is_optimal = placer->options->mode >= PLACE_STATIC && placer->gap == 0;
  json_t *json = describe_request(placer);
  json_object_set_new(json, "optimal", json_boolean(is_optimal));
  json_object_set_new(json, "gap", json_real(placer->gap));
  json_object_set_new(json, "cycles_before", count(at_home.cycles));
  json_object_set_new(json, "predicted_cycles_saved", count(plan->saving.cycles));
  json_object_set_new(json, "energy_before_nj", count(at_home.energy_nj));
  json_object_set_new(json, "predicted_energy_saved_nj", count(plan->saving.energy_nj));
  json_object_set_new(json, "energy_is_assumed", json_true());
  json_object_set_new(json, "remarks", describe_remarks(placer));
  json_object_set_new(json, "memories", describe_areas(&reporter));
  json_object_set_new(json, "phases", describe_phases(plan));
  json_object_set_new(json, "objects", describe_objects(&reporter));
  json_object_set_new(json, "near_misses", describe_misses(&reporter));
  json_object_set_new(json, "curve", describe_curve(plan));
  return json;
}
