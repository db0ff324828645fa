/* Which functions may start a phase, and what may be overlaid in it.
 *
 * "Foreign" is all that can run or be reached without main calling it: start-up code, handlers,
 * tasks, and whatever has its address taken. None of it is overlaid, or calls a phase.
 *
 * Code is inside a phase if main reaches it through the phase's entry alone. Data has a home and a
 * copy, of which the code inside sees the copy and all other code the home. That is sound only if
 * no address of either outlives a call or crosses the entry, which the compiler's notes must show.
 * They say nothing of single loops, so a loop's phase has no data.
 */
#include "tracing.h"

#include "fragments.h"
#include "layout/layout.h"
#include "sections.h"
#include "symbols.h"

#include <string.h>

static struct place_item *item_named(const struct placer *placer, const char *name) {
  const struct symbol *symbol = symbol_find(placer->link, name);
  return symbol ? item_of(placer, symbol->section) : NULL;
}

struct phase_finder {
  struct placer *placer;
  bool *is_foreign;
  bool *escapes; /* by item: data whose uses cannot all be seen */
  bool **reached_from;
  struct phase **phases;
  bool *is_judged;
};

static bool *new_marks(const struct placer *placer) {
  return ARENA_ARRAY(placer->arena, bool, placer->items->len);
}

static bool *reach(const struct placer *placer, const struct place_item *from,
                   const struct place_item *barrier) {
  bool *is_reached = new_marks(placer);
  is_reached[from->index] = true;
  items_spread(placer, is_reached, barrier);
  return is_reached;
}

static const bool *reached_from(struct phase_finder *finder, const struct place_item *from) {
  if (!finder->reached_from[from->index])
    finder->reached_from[from->index] = reach(finder->placer, from, NULL);
  return finder->reached_from[from->index];
}

static bool phases_reach(struct phase_finder *finder, const struct place_item *from,
                         const struct place_item *to) {
  return reached_from(finder, from)[to->index];
}

static bool refers_to(const struct place_item *from, const struct place_item *to,
                      enum coff_relocation_type type) {
  for (unsigned i = 0; i < from->section->relocations->len; i++) {
    const struct relocation *relocation = relocation_at(from->section, i);
    if (relocation->section == to->section && (!type || relocation->type == type))
      return true;
  }
  return false;
}

/* What happens to an address in a function and in all that it is passed on to. */
struct fate {
  bool may_write, escapes;
};

static bool is_same(struct pointee a, struct pointee b) {
  return a.kind == b.kind && a.item == b.item && a.parameter == b.parameter;
}

/* `seen` is the set of passes that were followed already. */
static void follow(const struct place_item *function, struct pointee address, GHashTable *seen,
                   struct fate *fate) {
  bool is_noted = false;
  if (function && function->notes) {
    FOR_EACH (struct use_note, use, function->notes->uses) {
      /* A symbol that was not found could be anything. */
      bool is_lost = use->pointee.kind == POINTEE_ITEM && !use->pointee.item;
      is_noted |= is_same(use->pointee, address);
      if (is_same(use->pointee, address) || (is_lost && address.item)) {
        fate->may_write |= use->may_write;
        fate->escapes |= use->escapes;
      }
    }
    FOR_EACH (struct call_note, pass, function->notes->passes)
      if (is_same(pass->pointee, address) && g_hash_table_add(seen, pass))
        follow(pass->callee, (struct pointee){POINTEE_PARAMETER, NULL, pass->parameter}, seen,
               fate);
  }
  fate->escapes |= !is_noted;
}

static struct fate fate_in(const struct place_item *function, struct place_item *data) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  struct fate fate = {0};
  follow(function, (struct pointee){POINTEE_ITEM, data, 0}, seen, &fate);
  return fate;
}

/* The data that the item refers to, each once. The caller frees it. */
static GPtrArray *data_of(const struct placer *placer, const struct place_item *item) {
  GPtrArray *data = g_ptr_array_new();
  for (unsigned i = 0; i < item->section->relocations->len; i++) {
    struct place_item *target = item_of(placer, relocation_at(item->section, i)->section);
    if (target && target->kind != ITEM_CODE && !g_ptr_array_find(data, target, NULL))
      g_ptr_array_add(data, target);
  }
  return data;
}

static void find_escapes(struct phase_finder *finder) {
  FOR_EACH (struct place_item, item, finder->placer->items) {
    finder->escapes[item->index] |= item->is_address_taken;
    if (section_is(item->section, ".cinit"))
      continue;
    g_autoptr(GPtrArray) referred = data_of(finder->placer, item);
    FOR_EACH (struct place_item, data, referred)
      finder->escapes[data->index] |= fate_in(item, data).escapes;
  }
}

/* Only the start-up code that calls the boot table may call main. */
static bool find_foreign(struct phase_finder *finder) {
  const struct placer *placer = finder->placer;
  const struct place_item *boot_table = item_of(placer, placer->link->boot_table);
  FOR_EACH (struct place_item, item, placer->items)
    finder->is_foreign[item->index] = !section_is(item->section, ".cinit") &&
                                      (!phases_reach(finder, placer->main, item) ||
                                       (item->is_address_taken && item->kind == ITEM_CODE));
  /* A host watches these addresses, so no other code may come to lie there. */
  static const char *const hooks[] = {"C$$EXIT", "C$$IO$$"};
  for (size_t i = 0; i < G_N_ELEMENTS(hooks); i++)
    if (item_named(placer, hooks[i]))
      finder->is_foreign[item_named(placer, hooks[i])->index] = true;
  items_spread(placer, finder->is_foreign, placer->main);
  FOR_EACH (struct place_item, item, placer->items)
    if (item != placer->main && refers_to(item, placer->main, 0) && !refers_to(item, boot_table, 0))
      return false;
  return !finder->is_foreign[placer->main->index];
}

struct phase_finder *phases_start(struct placer *placer) {
  if (!placer->main || !item_of(placer, placer->link->boot_table) || !placer->stack ||
      !output_find(placer->link, ".bss"))
    return NULL;
  struct phase_finder *finder = ARENA_NEW(placer->arena, struct phase_finder);
  *finder = (struct phase_finder){
      .placer = placer,
      .is_foreign = new_marks(placer),
      .escapes = new_marks(placer),
      .reached_from = ARENA_ARRAY(placer->arena, bool *, placer->items->len),
      .phases = ARENA_ARRAY(placer->arena, struct phase *, placer->items->len),
      .is_judged = new_marks(placer)};
  find_escapes(finder);
  return find_foreign(finder) ? finder : NULL;
}

/* Its own branches are not redirected, so it may loop but must not call itself. */
static bool is_recursive(struct phase_finder *finder, const struct place_item *entry) {
  FOR_EACH (struct traced_routine, routine, entry->routines)
    for (unsigned i = 0; i < routine->steps->len; i++) {
      const struct traced_routine *callee = g_array_index(routine->steps, struct traced, i).callee;
      if (callee && phases_reach(finder, callee->item, entry))
        return true;
    }
  return false;
}

/* A longjmp could leave the phase without its variables going home, or enter it without its code.
 */
static bool may_jump(struct phase_finder *finder, const struct place_item *entry) {
  static const char *const names[] = {"_longjmp", "_setjmp", "__setjmp"};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    const struct place_item *item = item_named(finder->placer, names[i]);
    if (item && (phases_reach(finder, entry, item) || finder->is_foreign[item->index]))
      return true;
  }
  return false;
}

static bool may_hold_phases(struct phase_finder *finder, const struct place_item *item) {
  return item->notes && item->routines->len == 1 && !finder->is_foreign[item->index] &&
         !is_recursive(finder, item) && !may_jump(finder, item) &&
         g_str_equal(item->section->home->rule->name, ".text");
}

/* As gprof does: a function's work is shared out by who calls it. A few rounds are enough. */
static void find_shares(struct phase_finder *finder, struct phase *phase) {
  enum { ROUNDS = 4 };
  const struct placer *placer = finder->placer;
  for (unsigned round = 0; round < ROUNDS; round++)
    FOR_EACH (struct place_item, callee, placer->items) {
      if (callee->kind != ITEM_CODE || !phases_reach(finder, phase->entry, callee))
        continue;
      double all = 0, in_phase = 0;
      for (unsigned i = 0; !phase->is_inside[callee->index] && i < placer->items->len; i++) {
        double count = counted_transfers(placer->calls, placer->items->pdata[i], callee);
        all += i == callee->index ? 0 : count;
        in_phase += i == callee->index ? 0 : count * phase->shares[i];
      }
      phase->shares[callee->index] = phase->is_inside[callee->index] ? 1
                                     : all > 0                       ? in_phase / all
                                                                     : 0;
    }
}

/* A function that leads to the phase must not hand the home's address to it. Nor may it access the
 * data directly, as it might count on the page that the phase has left selected. */
static bool is_harmless_caller(struct phase_finder *finder, const struct phase *phase,
                               const struct place_item *function, const struct place_item *data) {
  FOR_EACH (struct call_note, pass, function->notes->passes)
    if (pass->pointee.item == data && phases_reach(finder, pass->callee, phase->entry))
      return false;
  return !phases_reach(finder, function, phase->entry) || !refers_to(function, data, COFF_PARTLS7);
}

static void judge_data(struct phase_finder *finder, struct phase *phase,
                       const struct place_item *code) {
  g_autoptr(GPtrArray) referred = data_of(finder->placer, code);
  FOR_EACH (struct place_item, data, referred) {
    if (!phase->may_overlay[data->index])
      continue;
    if (phase->is_inside[code->index]) {
      phase->is_written[data->index] |=
          data->kind == ITEM_VARIABLE && fate_in(code, data).may_write;
      continue;
    }
    phase->is_used_outside[data->index] = true;
    phase->may_overlay[data->index] =
        !phases_reach(finder, phase->entry, code) && is_harmless_caller(finder, phase, code, data);
  }
}

static struct phase *new_phase(const struct placer *placer, struct place_item *entry) {
  struct phase *phase = ARENA_NEW(placer->arena, struct phase);
  *phase = (struct phase){.name = entry->name,
                          .entry = entry,
                          .shares = ARENA_ARRAY(placer->arena, double, placer->items->len),
                          .is_inside = new_marks(placer),
                          .may_overlay = new_marks(placer),
                          .is_written = new_marks(placer),
                          .is_used_outside = new_marks(placer)};
  return phase;
}

static struct phase *make_phase(struct phase_finder *finder, struct place_item *entry) {
  struct placer *placer = finder->placer;
  struct phase *phase = new_phase(placer, entry);
  phase->calls = entry->entries;
  phase->reaches = reached_from(finder, entry);
  const bool *is_outside = reach(placer, placer->main, entry);
  FOR_EACH (struct place_item, item, placer->items) {
    unsigned i = item->index;
    if (!phases_reach(finder, entry, item) || finder->is_foreign[i])
      continue;
    bool is_code = item->kind == ITEM_CODE || section_is(item->section, ".switch");
    phase->is_inside[i] = is_code && !is_outside[i];
    /* Also where they share a section with a delay line: callers may select their page. */
    bool has_frames = strstr(item->section->name, ":frames");
    phase->may_overlay[i] = item->kind == ITEM_CODE
                                ? !is_outside[i] && item->section->is_discardable
                                : !is_code && !has_frames && !finder->escapes[i];
  }
  FOR_EACH (struct place_item, code, placer->items)
    if (code->kind == ITEM_CODE)
      judge_data(finder, phase, code);
  find_shares(finder, phase);
  return phase;
}

struct phase *phase_of(struct phase_finder *finder, struct place_item *entry) {
  if (!finder->is_judged[entry->index] && entry != finder->placer->main &&
      may_hold_phases(finder, entry))
    finder->phases[entry->index] = make_phase(finder, entry);
  finder->is_judged[entry->index] = true;
  return finder->phases[entry->index];
}

/* Loops */

/* Whether the loop is entered at its start alone, and by branches that can be led to a stub. */
static bool has_one_entrance(const struct routine *routine, const struct loop *loop) {
  const struct step_of_code *start = loop_start(routine, loop);
  FOR_EACH (struct edge, edge, routine->edges) {
    bool enters = loop_holds(loop, edge->to) && !loop_holds(loop, edge->from);
    if (edge->from->at.section != routine->entry.section || (enters && edge->to != start) ||
        (edge->to == start && edge->from->instruction.op == ISA_BACC))
      return false;
  }
  return !routine->trouble && start->at.offset_words;
}

/* NULL if the function cannot be cut around the loop. */
static bool *words_of_loop(const struct placer *placer, const struct place_item *function,
                           const struct routine *routine, const struct loop *loop) {
  bool *holds = ARENA_ARRAY(placer->arena, bool, function->size_words);
  FOR_EACH (struct step_of_code, step, routine->steps)
    memset(&holds[step->at.offset_words], loop_holds(loop, step),
           isa_forms[step->instruction.op].words);
  unsigned start = loop_start(routine, loop)->at.offset_words;
  for (unsigned offset = 1; offset < function->size_words; offset++)
    if ((holds[offset] != holds[offset - 1] || offset == start) && !function->code[offset].may_cut)
      return NULL;
  return holds;
}

/* Marks what the function refers to within the loop or outside it, and all that that leads to. */
static bool *spread_from(const struct placer *placer, const struct phase *phase, bool is_within,
                         bool *is_reached) {
  for (unsigned offset = 0; offset < phase->entry->size_words; offset++) {
    const struct place_item *target = item_target(placer, phase->entry, offset);
    if (target && phase->holds[offset] == is_within)
      is_reached[target->index] = true;
  }
  is_reached[phase->entry->index] = false;
  items_spread(placer, is_reached, phase->entry);
  return is_reached;
}

static double count_entries(const struct phase *phase) {
  const struct place_item *function = phase->entry;
  unsigned start = phase->start_words;
  double count = phase->holds[start - 1] ? 0 : function->code[start].falls;
  for (guint i = 0; i < function->sites->len; i++) {
    const struct use *site = &g_array_index(function->sites, struct use, i);
    const struct relocation *target = function->code[site->offset_words].is_branch
                                          ? function->relocation_at[site->offset_words + 1]
                                          : NULL;
    if (site->taken && !phase->holds[site->offset_words] && target &&
        target->section == function->section && target->addend == (int32_t)start)
      count += site->count;
  }
  return count;
}

struct phase *phase_of_loop(struct phase_finder *finder, struct place_item *function,
                            const struct loop *loop) {
  const struct placer *placer = finder->placer;
  if (!function->code || !may_hold_phases(finder, function))
    return NULL;
  const struct routine *routine = ((struct traced_routine *)function->routines->pdata[0])->routine;
  struct phase *phase = new_phase(placer, function);
  phase->holds =
      has_one_entrance(routine, loop) ? words_of_loop(placer, function, routine, loop) : NULL;
  if (!phase->holds)
    return NULL;
  phase->start_words = loop_start(routine, loop)->at.offset_words;
  phase->arp = loop_start(routine, loop)->arp;
  phase->name = arena_printf(placer->arena, "%s@0x%X", function->name, phase->start_words);
  phase->calls = count_entries(phase);
  phase->reaches = spread_from(placer, phase, true, new_marks(placer));
  const bool *is_outside = spread_from(
      placer, phase, false,
      function == placer->main ? new_marks(placer) : reach(placer, placer->main, function));
  FOR_EACH (struct place_item, item, placer->items) {
    unsigned i = item->index;
    phase->is_inside[i] =
        item->kind == ITEM_CODE && phase->reaches[i] && !is_outside[i] && !finder->is_foreign[i];
    phase->may_overlay[i] = phase->is_inside[i] && item->section->is_discardable;
  }
  return phase;
}
