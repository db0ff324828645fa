/* Carrying a plan out, as a command file would: by output sections at fixed addresses.
 *
 * Overlaid code moves like any other, but is copied by its phase's stub and not at start-up.
 * Overlaid data keeps its home, and the code of the phase is pointed at a copy. Every change is
 * recorded, so that a plan can be tried and taken back. */
#include "plan.h"

#include "layout/layout.h"
#include "sections.h"
#include "split.h"

enum { STATE_WORDS = 2 };

struct change {
  struct relocation *relocation, before;
};

struct mover {
  struct placer *placer;
  struct plan *plan;
  const struct berth *previous;
  struct output_section *output;
};

static struct input_section *make_section(struct mover *mover, const char *name,
                                          struct output_section *home) {
  struct input_section *section = section_new(mover->placer->link, name);
  output_take(home, section);
  section->home = home;
  g_ptr_array_add(mover->plan->made_sections, section);
  return section;
}

/* Returns the relocation, which may then be changed. */
static struct relocation *record(struct mover *mover, struct relocation *relocation) {
  struct change change = {relocation, *relocation};
  g_ptr_array_add(mover->plan->changed_relocations,
                  arena_copy(mover->placer->arena, &change, sizeof change));
  return relocation;
}

static void redirect(struct mover *mover, const struct place_item *code,
                     const struct place_item *from, struct input_section *to) {
  for (unsigned i = 0; i < code->section->relocations->len; i++)
    if (relocation_at(code->section, i)->section == from->section)
      record(mover, relocation_at(code->section, i))->section = to;
}

static void split_function(struct link *link, struct place_item *first) {
  GArray *fragments = arena_array(link->arena, sizeof(struct fragment));
  for (const struct place_item *item = first; item; item = item->next) {
    unsigned words =
        (item->next ? item->next->offset_words : item->whole->size_words) - item->offset_words;
    g_array_append_vals(
        fragments, &(struct fragment){item->offset_words, words, item->size_words > words, NULL},
        1);
  }
  split_section(link, first->whole->section, fragments);
  struct fragment *fragment = (struct fragment *)fragments->data;
  for (struct place_item *item = first; item; item = item->next)
    item->sections->pdata[0] = item->section = fragment++->section;
}

static void split_functions(struct mover *mover) {
  struct link *link = mover->placer->link;
  FOR_EACH (struct place_item, item, mover->plan->items)
    if (item->next && !item->offset_words)
      split_function(link, item);
  FOR_EACH (struct input_section, section, link->sections)
    for (unsigned i = 0; section->output && i < section->relocations->len; i++) {
      struct relocation *relocation = relocation_at(section, i);
      if (relocation->section && relocation->section->split)
        split_relocation(record(mover, relocation));
    }
}

static bool is_copied(const struct berth *berth) {
  return berth->phase && berth->item->kind != ITEM_CODE;
}

static const char *kind_name(const struct berth *berth) {
  const struct place_item *item = berth->item;
  return is_copied(berth)           ? "copy"
         : item->in_program         ? "text"
         : item->section->words     ? "const"
         : item->kind == ITEM_STACK ? "stack"
                                    : "bss";
}

static bool follows(const struct berth *previous, const struct berth *berth) {
  if (!previous || previous->area != berth->area || previous->phase != berth->phase ||
      !g_str_equal(kind_name(previous), kind_name(berth)) ||
      previous->item->in_program != berth->item->in_program)
    return false;
  unsigned end = berth_address(previous).word + previous->item->size_words;
  return section_next_start(berth->item->section, end) == berth_address(berth).word;
}

static void open_output(struct mover *mover, const struct berth *berth) {
  struct link *link = mover->placer->link;
  g_autoptr(GString) name = g_string_new(".spm.");
  if (berth->phase)
    g_string_append_printf(name, "%s.", berth->phase->name);
  g_string_append_printf(name, "%s.%s", kind_name(berth), berth->area->name);
  /* Debuggers and the simulator find the stack by its name. */
  if (berth->item->kind == ITEM_STACK) {
    g_string_assign(name, berth->item->section->home->rule->name);
    berth->item->section->home->is_vacated = true;
  }
  mover->output = output_add_moved(link, name->str, berth_address(berth));
  mover->output->is_overlaid = berth->phase != NULL;
}

static void make_copy(struct mover *mover, struct berth *berth) {
  const struct place_item *item = berth->item;
  berth->copy = make_section(mover, item->section->name, mover->output);
  berth->copy->size_words = item->size_words;
  berth->copy->alignment_words = item->section->alignment_words;
  berth->copy->is_blocked = item->section->is_blocked;
  FOR_EACH (struct place_item, code, mover->plan->items)
    if (berth->phase->is_inside[code->whole->index])
      redirect(mover, code, item, berth->copy);
}

static void move(struct mover *mover, struct berth *berth) {
  if (!follows(mover->previous, berth))
    open_output(mover, berth);
  mover->previous = berth;
  struct elastic *stack = &mover->placer->link->stack;
  if (berth->item->kind == ITEM_STACK && stack->filler)
    stack->filler->size_words = berth->item->size_words - stack->other_words;
  if (is_copied(berth))
    make_copy(mover, berth);
  else
    FOR_EACH (struct input_section, section, berth->item->sections)
      output_take(mover->output, section);
}

/* A branch that was added to a fragment counts with the instruction before it. */
static void lead_through_stub(struct mover *mover, const struct phase *phase,
                              const struct place_item *code, struct input_section *stub) {
  struct position start =
      split_position((struct position){phase->entry->section, phase->start_words});
  unsigned end = code->next ? code->next->offset_words : code->whole->size_words;
  for (unsigned i = 0; i < code->section->relocations->len; i++) {
    struct relocation *relocation = relocation_at(code->section, i);
    if (position_equals((struct position){relocation->section, relocation->addend}, start) &&
        !phase_holds(phase, code->whole,
                     MIN(code->offset_words + relocation->offset_words, end - 1))) {
      record(mover, relocation)->section = stub;
      relocation->addend = 0;
    }
  }
}

static void add_stubs(struct mover *mover) {
  struct placer *placer = mover->placer;
  struct input_section *state =
      make_section(mover, ".bss:overlay", output_find(placer->link, ".bss"));
  state->size_words = STATE_WORDS;
  state->is_zeroed = true;
  FOR_EACH (struct phase, phase, mover->plan->phases) {
    const char *name = arena_printf(placer->arena, ".text:load:%s", phase->name);
    struct input_section *stub = make_section(mover, name, phase->entry->section->home);
    mover->plan->stubs[phase_index] = stub;
    stub_write(placer, mover->plan, phase_index, state);
    FOR_EACH (struct place_item, code, mover->plan->items)
      lead_through_stub(mover, phase, code, stub);
  }
}

static int phase_number(const struct plan *plan, const struct berth *berth) {
  guint number;
  return g_ptr_array_find(plan->phases, berth->phase, &number) ? (int)number : -1;
}

static int by_place(gconstpointer left, gconstpointer right, gpointer plan) {
  const struct berth *a = *(struct berth *const *)left, *b = *(struct berth *const *)right;
  int phase_order = phase_number(plan, a) - phase_number(plan, b);
  for (unsigned space = G_N_ELEMENTS(a->area->origins); space-- > 0;)
    if (a->area->origins[space] != b->area->origins[space])
      return a->area->origins[space] - b->area->origins[space];
  return phase_order ? phase_order : (int)a->offset_words - (int)b->offset_words;
}

static bool is_as_planned(const struct plan *plan) {
  FOR_EACH (struct berth, berth, plan->berths)
    if (section_run_address(berth->copy ? berth->copy : berth->item->section).word !=
        berth_address(berth).word)
      return false;
  return true;
}

bool apply_plan(struct placer *placer, struct plan *plan) {
  struct link *link = placer->link;
  struct mover mover = {placer, plan, NULL, NULL};
  plan->made_sections = arena_ptr_array(placer->arena);
  plan->changed_relocations = arena_ptr_array(placer->arena);
  g_ptr_array_sort_with_data(plan->berths, by_place, plan);
  split_functions(&mover);
  FOR_EACH (struct berth, berth, plan->berths)
    move(&mover, berth);
  if (plan->phases->len)
    add_stubs(&mover);
  return link_layout(link, false) && is_as_planned(plan) &&
         (!placer->stack || link->stack_words >= placer->stack->size_words) &&
         (!placer->heap || link->heap_words >= placer->heap->size_words);
}

/* The output sections stay, but empty, and so leave no trace. */
void apply_undo(struct plan *plan) {
  FOR_EACH_REVERSE (struct change, change, plan->changed_relocations)
    *change->relocation = change->before;
  FOR_EACH (struct input_section, section, plan->made_sections)
    section_discard(section);
  FOR_EACH (struct berth, berth, plan->berths)
    FOR_EACH (struct input_section, section, berth->item->sections) {
      section->output = section->home;
      section->home->is_vacated = false;
    }
  FOR_EACH (struct place_item, item, plan->items)
    if (item->next && !item->offset_words)
      split_undo(item->section);
}
