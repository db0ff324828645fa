/* Cycles and energy of what was counted, wherever it is put. The cycles are the simulator's. */
#include "plan.h"

#include "layout/layout.h"

static struct timing_place timing_place_of(struct spot spot) {
  return memory_timing_place(spot.memory, spot.block);
}

static double access_nj(struct spot spot, bool is_read, bool is_write) {
  return spot.memory ? is_read * spot.memory->read_nj + is_write * spot.memory->write_nj : 0;
}

static double operands_nj(enum isa_op op, const struct spot spots[PARTY_COUNT]) {
  const struct isa_form *form = &isa_forms[op];
  bool writes_other = op == ISA_TBLW || op == ISA_BLDD_TO;
  bool is_read = op != ISA_BLDD_FROM && (form->reads & ISA_RES_MEM);
  bool is_written = !writes_other && (form->writes & ISA_RES_MEM);
  return access_nj(spots[DATA], is_read, is_written) +
         access_nj(spots[OTHER], !writes_other, writes_other);
}

struct cost cost_of_use(const struct placer *placer, const struct use *use,
                        const struct spot spots[PARTY_COUNT]) {
  struct timing_case run = {use->op,
                            use->taken,
                            use->passes,
                            timing_place_of(spots[CODE]),
                            timing_place_of(spots[DATA]),
                            timing_place_of(spots[OTHER])};
  double once = (double)timing_cycles(&run), cycles = use->count * once;
  run.passes++;
  if (use->extra_passes > 0)
    cycles += use->extra_passes * ((double)timing_cycles(&run) - once);
  double fetches = use->count * isa_forms[use->op].words;
  double passes = use->count * MAX(use->passes, 1) + use->extra_passes;
  return (struct cost){cycles, cycles * placer->link->device->cycle_nj +
                                   fetches * access_nj(spots[CODE], true, false) +
                                   passes * operands_nj(use->op, spots)};
}

double cost_in_goal(const struct placer *placer, struct cost cost) {
  return placer->options->goal == PLACE_GOAL_ENERGY ? cost.energy_nj : cost.cycles;
}

static struct spot home_of(const struct place_item *item) {
  return item ? item->home : (struct spot){0};
}

/* Adds the repeated instruction that moves `words`, in runs of `run_words`. */
static void add_copy(const struct placer *placer, struct cost *sum, enum isa_op op,
                     const struct spot spots[PARTY_COUNT], double words, unsigned run_words) {
  struct use use = {.op = op, .passes = run_words, .count = words / run_words};
  struct use repeat = {.op = ISA_RPT_IMM, .count = use.count};
  cost_add(sum, cost_of_use(placer, &use, spots), 1);
  cost_add(sum, cost_of_use(placer, &repeat, (struct spot[PARTY_COUNT]){spots[CODE]}), 1);
}

/* Data costs start-up no more in one place than counts_finish has said. */
static struct cost cost_of_boot_copy(const struct placer *placer, const struct berth *berth) {
  enum { RUN_WORDS = 64 };
  const struct place_item *item = berth->item;
  struct spot code = home_of(item_of(placer, placer->link->boot_table)), to = berth->area->spot;
  bool has_data_view = berth->area->origins[SPACE_DATA] != NO_ADDRESS;
  struct spot buffer = has_data_view ? to : home_of(placer->stack);
  struct cost cost = {0};
  if (item->in_program)
    add_copy(placer, &cost, ISA_TBLR, (struct spot[]){code, buffer, item->home}, item->size_words,
             RUN_WORDS);
  if (item->in_program && !has_data_view)
    add_copy(placer, &cost, ISA_TBLW, (struct spot[]){code, buffer, to}, item->size_words,
             RUN_WORDS);
  return cost;
}

struct cost cost_of_berth(const struct placer *placer, const struct berth *berth) {
  const struct place_item *item = berth->item;
  const struct phase *phase = berth->phase;
  if (!phase)
    return cost_of_boot_copy(placer, berth);
  struct spot spots[] = {phase->entry->home, berth->area->spot, item->home};
  double copies = item->kind == ITEM_VARIABLE ? phase->calls : phase->loads;
  unsigned run_words = MIN(stub_run_words(placer), item->size_words);
  struct cost cost = {0};
  add_copy(placer, &cost, item->in_program ? ISA_BLPD : ISA_BLDD_FROM, spots,
           copies * item->size_words, run_words);
  if (phase->is_written[item->whole->index])
    add_copy(placer, &cost, ISA_BLDD_TO, spots, copies * item->size_words, run_words);
  return cost;
}

/* With the return through the stub that only a phase with variables to write back has. */
struct cost cost_of_stub(const struct placer *placer, const struct phase *phase) {
  static const struct use instructions[] = {{.op = ISA_MAR, .count = 8},
                                            {.op = ISA_SAR, .count = 5},
                                            {.op = ISA_LAR, .count = 6},
                                            {.op = ISA_LAR_LONG, .count = 4},
                                            {.op = ISA_B, .taken = true, .count = 3}};
  struct cost cost = {0};
  for (const struct use *use = instructions; use < instructions + G_N_ELEMENTS(instructions);
       use++) {
    bool has_operand = use->op == ISA_SAR || use->op == ISA_LAR;
    struct spot spots[PARTY_COUNT] = {phase->entry->home,
                                      home_of(has_operand ? placer->stack : NULL)};
    cost_add(&cost, cost_of_use(placer, use, spots), phase->calls);
  }
  return cost;
}

struct cost cost_of_branch(const struct placer *placer, struct spot spot, double count) {
  return cost_of_use(placer, &(struct use){.op = ISA_B, .taken = true, .count = count},
                     (struct spot[PARTY_COUNT]){spot});
}

double berth_share(const struct berth *berth, const struct place_item *code) {
  const struct phase *phase = berth->phase;
  if (!phase)
    return 1;
  double share =
      phase_holds(phase, code->whole, code->offset_words) ? 1 : phase->shares[code->whole->index];
  return share > 0 && !phase->is_used_outside[berth->item->whole->index] ? 1 : share;
}

static void find_homes(const struct use *use, struct spot spots[PARTY_COUNT]) {
  spots[CODE] = use->code->home;
  spots[DATA] = home_of(use->data);
  spots[OTHER] = home_of(use->other);
}

struct cost cost_at_home(const struct placer *placer) {
  struct cost cost = {0};
  FOR_EACH (struct use, use, placer->uses) {
    struct spot spots[PARTY_COUNT];
    find_homes(use, spots);
    cost_add(&cost, cost_of_use(placer, use, spots), 1);
  }
  return cost;
}

/* What it saves to move the parties that have one of `berths`, from `spots`, which follow. The
 * saving is credited to them in proportion to what each would save alone. */
static struct cost move_parties(const struct placer *placer, const struct use *use,
                                struct spot spots[PARTY_COUNT], const struct berth *const *berths,
                                struct cost *by_item) {
  const struct place_item *parties[] = {use->code, use->data, use->other};
  struct spot before[PARTY_COUNT] = {spots[CODE], spots[DATA], spots[OTHER]};
  struct cost saved = cost_of_use(placer, use, before);
  double weights[PARTY_COUNT] = {0}, total_weight = 0, share = 0;
  for (unsigned party = 0; party < PARTY_COUNT; party++) {
    const struct berth *berth = parties[party] ? berths[parties[party]->index] : NULL;
    if (!berth || berth_share(berth, use->code) == 0)
      continue;
    struct spot alone[PARTY_COUNT] = {before[CODE], before[DATA], before[OTHER]};
    spots[party] = alone[party] = berth->area->spot;
    double gain =
        cost_in_goal(placer, saved) - cost_in_goal(placer, cost_of_use(placer, use, alone));
    total_weight += weights[party] = MAX(gain, 1e-9);
    share = MAX(share, berth_share(berth, use->code));
  }
  cost_add(&saved, cost_of_use(placer, use, spots), -1);
  saved = (struct cost){share * saved.cycles, share * saved.energy_nj};
  for (unsigned party = 0; by_item && party < PARTY_COUNT; party++)
    if (weights[party] > 0)
      cost_add(&by_item[parties[party]->index], saved, weights[party] / total_weight);
  return saved;
}

/* Numbers the phases from 1, and returns the berths as [phase or 0][item]. */
static const struct berth **index_berths(const struct placer *placer, const GPtrArray *berths,
                                         GPtrArray *phases) {
  const struct berth **index = g_new0(const struct berth *, (MAX_PHASES + 1) * placer->items->len);
  g_ptr_array_add(phases, NULL);
  FOR_EACH (struct berth, berth, berths) {
    guint number = phases->len;
    if (!g_ptr_array_find(phases, berth->phase, &number))
      g_ptr_array_add(phases, (gpointer)berth->phase);
    index[number * placer->items->len + berth->item->index] = berth;
  }
  return index;
}

/* Takes off what the branches between fragments cost. */
static void charge_branches(const struct placer *placer, const GPtrArray *berths,
                            struct cost *saved, struct cost *by_item) {
  g_autofree const struct berth **berth_of = g_new0(const struct berth *, placer->items->len);
  FOR_EACH (struct berth, berth, berths)
    berth_of[berth->item->index] = berth;
  FOR_EACH (struct place_item, item, placer->items) {
    const struct berth *berth = berth_of[item->index];
    if (!item->next || berths_are_alike(berth, berth_of[item->next->index]))
      continue;
    struct cost cost = cost_of_branch(placer, berth ? berth->area->spot : item->home, item->falls);
    cost_add(saved, cost, -1);
    if (by_item)
      cost_add(&by_item[(berth ? item : item->next)->index], cost, -1);
  }
}

struct cost cost_saved(const struct placer *placer, const GPtrArray *berths, struct cost *by_item) {
  g_autoptr(GPtrArray) phases = g_ptr_array_new();
  g_autofree const struct berth **index = index_berths(placer, berths, phases);
  const struct place_item *boot_table = item_of(placer, placer->link->boot_table);
  struct cost saved = {0};
  FOR_EACH (struct use, use, placer->uses) {
    struct spot spots[PARTY_COUNT];
    find_homes(use, spots);
    for (unsigned i = 0; use->code != boot_table && i < phases->len; i++) {
      struct spot in_phase[PARTY_COUNT] = {spots[CODE], spots[DATA], spots[OTHER]};
      cost_add(
          &saved,
          move_parties(placer, use, i ? in_phase : spots, &index[i * placer->items->len], by_item),
          1);
    }
  }
  FOR_EACH (struct berth, berth, berths) {
    struct cost copying = berth->phase ? cost_of_berth(placer, berth) : (struct cost){0};
    cost_add(&saved, copying, -1);
    if (by_item)
      cost_add(&by_item[berth->item->index], copying, -1);
  }
  charge_branches(placer, berths, &saved, by_item);
  for (unsigned i = 1; i < phases->len; i++)
    cost_add(&saved, cost_of_stub(placer, phases->pdata[i]), -1);
  return saved;
}
