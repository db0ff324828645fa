/* From counts to the solver's problem.
 *
 * Each item is a candidate for staying in fast memory, and one more for each phase in which it may
 * be overlaid. A candidate's gain in an area is what moving it alone would save. That is not all:
 * an instruction and its operand that are both external compete for the bus, which moving either
 * one ends, and in one SARAM block they compete anew. So for each two candidates that meet in an
 * instruction there is a table of corrections, by where each goes, and that is cut into conflicts.
 * Two neighbouring fragments meet likewise, in the branch that they need unless they stay together.
 */
#include "plan.h"

#include <math.h>

/* Option 0 is home, and option N the area N - 1. */
enum { MAX_OPTIONS = MAX_AREAS + 1, NO_CHOICE = -1 };

/* Gains are scaled to stay within this, so that a difference of one can be told in a double. */
static const double max_total_gain = 2e9;

struct entry {
  struct candidate candidate;
  unsigned index;
  uint32_t options;
  double gains[MAX_OPTIONS];
  double hopes[MAX_OPTIONS]; /* the most that corrections could add */
  int object, choices[MAX_OPTIONS];
};

struct meeting {
  struct entry *entries[2];
  double corrections[MAX_OPTIONS][MAX_OPTIONS];
};

struct builder {
  const struct placer *placer;
  struct plan *plan;
  struct arena *arena;
  unsigned option_count;
  GPtrArray *entries, **entries_of; /* all, and by item */
  GPtrArray *meetings;
  GHashTable *meeting_of;
};

static struct berth berth_for(const struct builder *builder, const struct entry *entry,
                              unsigned option) {
  return (struct berth){.item = entry->candidate.item,
                        .area = option ? builder->plan->areas->pdata[option - 1] : NULL,
                        .phase = entry->candidate.phase};
}

static bool has_option(const struct entry *entry, unsigned option) {
  return entry->options >> option & 1;
}

static bool names_area(const char *name, const struct area *area) {
  g_auto(GStrv) parts = g_strsplit(area->name, "+", -1);
  for (char **part = parts; *part; part++)
    if (g_ascii_strcasecmp(*part, name) == 0)
      return true;
  return g_ascii_strcasecmp(area->name, name) == 0;
}

static void add_entry(struct builder *builder, struct place_item *item, const struct phase *phase) {
  struct entry *entry = ARENA_NEW(builder->arena, struct entry);
  *entry = (struct entry){{item, phase}, builder->entries->len, .object = NO_CHOICE};
  for (unsigned option = 1; option < builder->option_count; option++) {
    struct berth berth = berth_for(builder, entry, option);
    if (!area_suits(berth.area, item, phase != NULL) ||
        (item->is_pinned && item->pinned_memory && !names_area(item->pinned_memory, berth.area)))
      continue;
    entry->options |= 1U << option;
    entry->gains[option] = -cost_in_goal(builder->placer, cost_of_berth(builder->placer, &berth));
  }
  if (!entry->options)
    return;
  g_ptr_array_add(builder->entries, entry);
  g_ptr_array_add(builder->entries_of[item->index], entry);
}

static void add_entries(struct builder *builder) {
  FOR_EACH (struct place_item, item, builder->placer->items) {
    builder->entries_of[item->index] = arena_ptr_array(builder->arena);
    if (item->stays || !(item->whole->accesses > 0 || item->is_on_worst_path || item->is_pinned))
      continue;
    add_entry(builder, item, NULL);
    FOR_EACH (struct phase, phase, builder->plan->phases)
      if (phase_may_overlay(phase, item->whole, item->offset_words) && !item->is_pinned)
        add_entry(builder, item, phase);
  }
}

/* The cost of the use with up to two items moved. */
static double cost_with(const struct builder *builder, const struct use *use, struct berth first,
                        struct berth second) {
  const struct place_item *parties[PARTY_COUNT] = {use->code, use->data, use->other};
  struct spot spots[PARTY_COUNT] = {0};
  for (unsigned i = 0; i < PARTY_COUNT; i++)
    if (parties[i])
      spots[i] = parties[i] == first.item    ? first.area->spot
                 : parties[i] == second.item ? second.area->spot
                                             : parties[i]->home;
  return cost_in_goal(builder->placer, cost_of_use(builder->placer, use, spots));
}

static const struct berth nothing = {0};

static void add_gains(const struct builder *builder, const struct use *use, struct entry *entry) {
  double at_home = cost_with(builder, use, nothing, nothing);
  for (unsigned option = 1; option < builder->option_count; option++) {
    struct berth berth = berth_for(builder, entry, option);
    if (has_option(entry, option))
      entry->gains[option] +=
          berth_share(&berth, use->code) * (at_home - cost_with(builder, use, berth, nothing));
  }
}

static struct meeting *meeting_of(struct builder *builder, struct entry *a, struct entry *b) {
  gpointer key = GSIZE_TO_POINTER((size_t)a->index * builder->entries->len + b->index);
  struct meeting *meeting = g_hash_table_lookup(builder->meeting_of, key);
  if (!meeting) {
    meeting = ARENA_NEW(builder->arena, struct meeting);
    meeting->entries[0] = a;
    meeting->entries[1] = b;
    g_hash_table_insert(builder->meeting_of, key, meeting);
    g_ptr_array_add(builder->meetings, meeting);
  }
  return meeting;
}

static void add_corrections(struct builder *builder, const struct use *use, struct entry *a,
                            struct entry *b) {
  struct berth first = berth_for(builder, a, 0), second = berth_for(builder, b, 0);
  double share = MIN(berth_share(&first, use->code), berth_share(&second, use->code));
  if (share == 0 || (first.phase && second.phase && first.phase != second.phase))
    return;
  struct meeting *meeting = meeting_of(builder, a, b);
  double at_home = cost_with(builder, use, nothing, nothing);
  for (unsigned i = 1; i < builder->option_count; i++)
    for (unsigned j = 1; has_option(a, i) && j < builder->option_count; j++) {
      first = berth_for(builder, a, i);
      second = berth_for(builder, b, j);
      if (has_option(b, j))
        meeting->corrections[i][j] += share * (cost_with(builder, use, first, nothing) +
                                               cost_with(builder, use, nothing, second) -
                                               cost_with(builder, use, first, second) - at_home);
    }
}

static void add_use(struct builder *builder, const struct use *use) {
  const struct place_item *parties[PARTY_COUNT] = {use->code, use->data, use->other};
  g_autoptr(GPtrArray) entries = g_ptr_array_new();
  for (unsigned i = 0; i < PARTY_COUNT; i++)
    if (parties[i] && (i != OTHER || (parties[i] != use->code && parties[i] != use->data)))
      g_ptr_array_extend(entries, builder->entries_of[parties[i]->index], NULL, NULL);
  FOR_EACH (struct entry, a, entries) {
    add_gains(builder, use, a);
    FOR_EACH (struct entry, b, entries)
      if (a->candidate.item->index < b->candidate.item->index)
        add_corrections(builder, use, a, b);
  }
}

static double branch_cost(const struct builder *builder, const struct place_item *from,
                          unsigned option) {
  const struct area *area = option ? builder->plan->areas->pdata[option - 1] : NULL;
  return cost_in_goal(builder->placer,
                      cost_of_branch(builder->placer, area ? area->spot : from->home, from->falls));
}

/* Each was charged for the branch as if the other stayed at home. */
static void refund_branch(struct builder *builder, struct entry *a, struct entry *b) {
  const struct place_item *from = a->candidate.item;
  struct meeting *meeting = meeting_of(builder, a, b);
  for (unsigned i = 1; i < builder->option_count; i++)
    for (unsigned j = 1; has_option(a, i) && j < builder->option_count; j++) {
      bool are_together = i == j && a->candidate.phase == b->candidate.phase;
      if (has_option(b, j))
        meeting->corrections[i][j] +=
            branch_cost(builder, from, 0) + (are_together ? branch_cost(builder, from, i) : 0);
    }
}

static void add_branch(struct builder *builder, const struct place_item *from) {
  const GPtrArray *nexts = builder->entries_of[from->next->index];
  for (unsigned option = 1; option < builder->option_count; option++) {
    FOR_EACH (struct entry, a, builder->entries_of[from->index])
      a->gains[option] -= branch_cost(builder, from, option);
    FOR_EACH (struct entry, b, nexts)
      b->gains[option] -= branch_cost(builder, from, 0);
  }
  FOR_EACH (struct entry, a, builder->entries_of[from->index])
    FOR_EACH (struct entry, b, nexts)
      refund_branch(builder, a, b);
}

static void add_hopes(const struct builder *builder, const struct meeting *meeting) {
  for (unsigned i = 1; i < builder->option_count; i++) {
    double most[2] = {0, 0};
    for (unsigned j = 1; j < builder->option_count; j++) {
      most[0] = MAX(most[0], meeting->corrections[i][j]);
      most[1] = MAX(most[1], meeting->corrections[j][i]);
    }
    meeting->entries[0]->hopes[i] += most[0];
    meeting->entries[1]->hopes[i] += most[1];
  }
}

static int64_t whole(const struct builder *builder, double gain) {
  return llround(gain * builder->plan->unit);
}

/* Options that cannot gain are left out, and so is a candidate that has no other. */
static void add_object(struct builder *builder, struct entry *entry) {
  struct plan *plan = builder->plan;
  const struct place_item *item = entry->candidate.item;
  for (unsigned option = 1; option < builder->option_count; option++)
    if (!item->is_pinned && whole(builder, entry->gains[option] + entry->hopes[option]) <= 0)
      entry->options &= ~(1U << option);
  if (!entry->options)
    return;
  entry->options |= !item->is_pinned;
  entry->object = (int)spm_add_object(plan->problem, item->name, item->size_words);
  g_ptr_array_add(plan->candidates,
                  arena_copy(builder->placer->arena, &entry->candidate, sizeof entry->candidate));
  guint phase = 0;
  if (g_ptr_array_find(plan->phases, entry->candidate.phase, &phase))
    phase++;
  for (unsigned option = 0; option < builder->option_count; option++) {
    struct spm_choice choice = {(int)option - 1, option ? phase : SPM_STATIC,
                                whole(builder, entry->gains[option])};
    if (has_option(entry, option))
      entry->choices[option] = (int)spm_add_choice(plan->problem, choice);
  }
}

/* One row of a table becomes a gain for its choices and a staircase of conflicts. */
static void add_row(const struct builder *builder, const struct meeting *meeting, uint32_t row_set,
                    const int64_t *row) {
  struct spm_problem *problem = builder->plan->problem;
  const struct entry *a = meeting->entries[0], *b = meeting->entries[1];
  int64_t level = INT64_MIN;
  for (unsigned j = 0; j < builder->option_count; j++)
    level = has_option(b, j) ? MAX(level, row[j]) : level;
  for (unsigned choice = 0; choice < spm_object(problem, a->object)->choice_count; choice++)
    spm_choice(problem, a->object, choice)->gain += row_set >> choice & 1 ? level : 0;
  for (;;) {
    struct spm_conflict conflict = {{a->object, b->object}, {row_set, 0}, INT64_MAX};
    for (unsigned j = 0; j < builder->option_count; j++)
      if (has_option(b, j) && row[j] < level) {
        conflict.choices[1] |= 1U << b->choices[j];
        conflict.loss = MIN(conflict.loss, level - row[j]);
      }
    if (!conflict.choices[1])
      return;
    spm_add_conflict(problem, conflict);
    level -= conflict.loss;
  }
}

/* Equal rows are taken together. */
static void add_conflicts(const struct builder *builder, const struct meeting *meeting) {
  const struct entry *a = meeting->entries[0], *b = meeting->entries[1];
  int64_t rows[MAX_OPTIONS][MAX_OPTIONS] = {0};
  for (unsigned i = 0; i < builder->option_count; i++)
    for (unsigned j = 0; j < builder->option_count; j++)
      rows[i][j] = has_option(b, j) ? whole(builder, meeting->corrections[i][j]) : 0;
  for (uint32_t left = a->options; left;) {
    const int64_t *row = rows[g_bit_nth_lsf(left, -1)];
    uint32_t row_set = 0;
    for (unsigned i = 0; i < builder->option_count; i++)
      if (left >> i & 1 && memcmp(rows[i], row, sizeof rows[i]) == 0) {
        row_set |= 1U << a->choices[i];
        left &= ~(1U << i);
      }
    add_row(builder, meeting, row_set, row);
  }
}

/* An item that is there all the time gains nothing from being overlaid too. */
static void add_exclusion(const struct builder *builder, const struct entry *overlaid) {
  const struct entry *always = builder->entries_of[overlaid->candidate.item->index]->pdata[0];
  if (always == overlaid || always->object == NO_CHOICE)
    return;
  double most = 0;
  for (unsigned option = 1; option < builder->option_count; option++)
    most = MAX(most, overlaid->gains[option] + 2 * overlaid->hopes[option]);
  spm_add_conflict(builder->plan->problem, (struct spm_conflict){{always->object, overlaid->object},
                                                                 {~1U, ~1U},
                                                                 2 * whole(builder, most) + 1});
}

static void fill_problem(struct builder *builder) {
  FOR_EACH (struct area, area, builder->plan->areas)
    spm_add_memory(builder->plan->problem, area->name, area->size_words);
  FOR_EACH (struct meeting, meeting, builder->meetings)
    add_hopes(builder, meeting);
  FOR_EACH (struct entry, entry, builder->entries)
    add_object(builder, entry);
  FOR_EACH (struct meeting, meeting, builder->meetings)
    if (meeting->entries[0]->object != NO_CHOICE && meeting->entries[1]->object != NO_CHOICE)
      add_conflicts(builder, meeting);
  FOR_EACH (struct entry, entry, builder->entries)
    if (entry->object != NO_CHOICE)
      add_exclusion(builder, entry);
}

void problem_build(const struct placer *placer, struct plan *plan) {
  struct arena *arena = arena_new();
  struct builder builder = {placer,
                            plan,
                            arena,
                            plan->areas->len + 1,
                            .entries = arena_ptr_array(arena),
                            .entries_of = ARENA_ARRAY(arena, GPtrArray *, placer->items->len),
                            .meetings = arena_ptr_array(arena),
                            .meeting_of = arena_table(arena, NULL, NULL)};
  double total = cost_in_goal(placer, cost_at_home(placer));
  plan->unit = MIN(1, max_total_gain / MAX(total, 1));
  plan->items = placer->items;
  plan->uses = placer->uses;
  plan->candidates = arena_ptr_array(placer->arena);
  plan->problem = arena_own(placer->arena, spm_problem_new(), (GDestroyNotify)spm_problem_free);
  if (placer->options->has_size_limit)
    plan->problem->limit_words = placer->options->size_limit_words;
  add_entries(&builder);
  FOR_EACH (struct use, use, placer->uses)
    add_use(&builder, use);
  FOR_EACH (struct place_item, item, placer->items)
    if (item->falls > 0)
      add_branch(&builder, item);
  fill_problem(&builder);
  arena_free(arena);
}
