/* The counts of placement, priced for each section (assessment.h).
 *
 * No plan is made. Each section is priced as if all others that could move had found room, so that
 * the figures of two builds differ by their code alone. */
#include "c2xx/assessment.h"

#include "plan.h"
#include "sections.h"

struct assessor {
  struct placer *placer;
  struct arena *arena;
  struct assessment *assessment;
  unsigned workload_count;
  struct spot *best_spots; /* by item */
};

static struct assessed_section *assessed(const struct assessor *assessor,
                                         const struct place_item *item) {
  return assessor->assessment->sections->pdata[item->index];
}

static void add_section(struct assessor *assessor, const struct place_item *item) {
  struct arena *arena = assessor->arena;
  struct assessed_section *section = ARENA_NEW(arena, struct assessed_section);
  const char *name = arena_strdup(arena, item->section->name);
  const struct device_memory *memory =
      spot_at(assessor->placer, section_run_address(item->section)).memory;
  *section = (struct assessed_section){
      .index = item->index,
      .name = name,
      .subject = coff_section_subject(name) ? coff_section_subject(name) : name,
      .memory = arena_strdup(arena, memory ? memory->name : ""),
      .size_words = item->size_words,
      .in_program = item->in_program,
      .references = arena_ptr_array(arena),
      .work = ARENA_ARRAY(arena, struct assessed_work, assessor->workload_count),
  };
  for (unsigned i = 0; i < assessor->workload_count; i++)
    section->work[i].calls = arena_ptr_array(arena);
  section->work[WORKLOAD_RUN].entries = item->entries;
  g_ptr_array_add(assessor->assessment->sections, section);
}

static void add_references(const struct assessor *assessor, const struct place_item *item) {
  for (unsigned offset = 0; item->in_program && offset < item->size_words; offset++) {
    const struct place_item *target = item_target(assessor->placer, item, offset);
    if (target && target != item)
      g_ptr_array_add(assessed(assessor, item)->references, assessed(assessor, target));
  }
}

static void find_room(struct assessor *assessor) {
  const struct placer *placer = assessor->placer;
  const struct place_options *options = placer->options;
  struct assessment *assessment = assessor->assessment;
  const GPtrArray *areas =
      options->mode >= PLACE_STATIC ? areas_find(placer, false) : arena_ptr_array(placer->arena);
  FOR_EACH (const struct area, area, areas) {
    assessment->fast_words += area->size_words;
    assessment->fast_code_words +=
        area->origins[SPACE_PROGRAM] == NO_ADDRESS ? 0 : area->size_words;
  }
  if (options->has_size_limit)
    assessment->fast_words = MIN(assessment->fast_words, options->size_limit_words);
  FOR_EACH (const struct place_item, item, placer->items) {
    assessor->best_spots[item->index] = item->home;
    FOR_EACH (const struct area, area, areas) {
      struct area endless = *area; /* another variant may be small enough */
      endless.size_words = item->in_program ? ISA_SPACE_WORDS : area->size_words;
      if (!item->stays && area_suits(&endless, item, false))
        assessor->best_spots[item->index] = (struct spot){0};
    }
  }
}

/* With `at_home`, which may be NULL, as the only item that has not moved. */
static double cycles_of(const struct assessor *assessor, const struct use *use,
                        const struct place_item *at_home) {
  const struct place_item *parties[PARTY_COUNT] = {use->code, use->data, use->other};
  struct spot spots[PARTY_COUNT] = {0};
  for (unsigned i = 0; i < PARTY_COUNT; i++)
    if (parties[i])
      spots[i] = parties[i] == at_home ? at_home->home : assessor->best_spots[parties[i]->index];
  return cost_of_use(assessor->placer, use, spots).cycles;
}

static void add_use(const struct assessor *assessor, const struct use *use, unsigned workload) {
  const struct place_item *parties[PARTY_COUNT] = {use->code, use->data, use->other};
  double cycles = cycles_of(assessor, use, NULL);
  assessed(assessor, use->code)->work[workload].cycles += cycles;
  for (unsigned i = 0; i < PARTY_COUNT; i++)
    if (parties[i] && (i != OTHER || (parties[i] != use->code && parties[i] != use->data)))
      assessed(assessor, parties[i])->work[workload].penalty_cycles +=
          cycles_of(assessor, use, parties[i]) - cycles;
}

static int compare_transfers(const void *a, const void *b) {
  const struct transfer *x = a, *y = b;
  return x->from != y->from ? (int)x->from->index - (int)y->from->index
                            : (int)x->to->index - (int)y->to->index;
}

/* From the placer's present counts. */
static void add_workload(const struct assessor *assessor, unsigned workload) {
  FOR_EACH (const struct use, use, assessor->placer->uses)
    add_use(assessor, use, workload);
  g_autoptr(GList) transfers =
      g_list_sort(g_hash_table_get_keys(assessor->placer->calls), compare_transfers);
  for (const GList *node = transfers; node; node = node->next) {
    const struct transfer *transfer = node->data;
    struct assessed_section *callee = assessed(assessor, transfer->to);
    if (transfer->from == transfer->to || !(transfer->count > 0))
      continue;
    struct assessed_call call = {callee, transfer->count};
    g_ptr_array_add(assessed(assessor, transfer->from)->work[workload].calls,
                    arena_copy(assessor->arena, &call, sizeof call));
    if (workload != WORKLOAD_RUN)
      callee->work[workload].entries += transfer->count;
  }
}

static void add_workloads(const struct assessor *assessor) {
  struct placer *placer = assessor->placer;
  assessor->assessment->is_bounded[WORKLOAD_RUN] = true;
  add_workload(assessor, WORKLOAD_RUN);
  for (unsigned workload = 1; workload < assessor->workload_count; workload++) {
    const struct timing_limit *deadline = placer->options->deadlines->pdata[workload - 1];
    counts_start(placer);
    assessor->assessment->is_bounded[workload] = worst_count(placer, deadline->name);
    add_workload(assessor, workload);
  }
}

static struct placer *analysed(struct link *link, bool places) {
  const struct place_options *options = link->request->placement;
  if (places && options->mode >= PLACE_STATIC)
    return place_link(link);
  struct placer *placer = ARENA_NEW(link->arena, struct placer);
  *placer = (struct placer){.link = link, .arena = link->arena, .options = options};
  items_collect(placer);
  place_analyse(placer);
  return placer;
}

const struct assessment *place_assess(struct link *link, bool places, struct arena *arena) {
  struct placer *placer = analysed(link, places);
  const GPtrArray *deadlines = placer->options->deadlines;
  struct assessor assessor = {placer, arena, ARENA_NEW(arena, struct assessment),
                              1 + (deadlines ? deadlines->len : 0),
                              ARENA_ARRAY(link->arena, struct spot, placer->items->len)};
  *assessor.assessment =
      (struct assessment){.sections = arena_ptr_array(arena),
                          .workload_count = assessor.workload_count,
                          .is_bounded = ARENA_ARRAY(arena, bool, assessor.workload_count),
                          .has_profile = placer->profile_count > 0};
  FOR_EACH (const struct place_item, item, placer->items)
    add_section(&assessor, item);
  if (places)
    return assessor.assessment;
  FOR_EACH (const struct place_item, item, placer->items)
    add_references(&assessor, item);
  find_room(&assessor);
  add_workloads(&assessor);
  return assessor.assessment;
}
