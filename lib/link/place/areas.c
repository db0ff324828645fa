/* The RAM that placement may use: what the MEMORY ranges declare and the link has left free.
 *
 * SARAM is one resource with an address in each space. B0 is too, but shows in only one of them at
 * a time, by the bit CNF; so there is one list of areas for each setting. */
#include "plan.h"

#include "layout/layout.h"

struct finder {
  const struct placer *placer;
  unsigned switches;
  GPtrArray *areas;
};

struct address berth_address(const struct berth *berth) {
  enum space space = berth->item->in_program ? SPACE_PROGRAM : SPACE_DATA;
  return (struct address){space, berth->area->origins[space] + berth->offset_words};
}

/* Stubs copy through data space. */
bool area_suits(const struct area *area, const struct place_item *item, bool is_overlaid) {
  const struct device_memory *memory = area->spot.memory;
  return area->origins[item->in_program ? SPACE_PROGRAM : SPACE_DATA] != NO_ADDRESS &&
         (!is_overlaid || area->origins[SPACE_DATA] != NO_ADDRESS) &&
         item->size_words <= area->size_words && memory != item->home.memory &&
         (memory->kind == MEMORY_DARAM || !item->needs_daram) &&
         (memory->kind != MEMORY_EXTERNAL || memory->wait_states < item->home.memory->wait_states);
}

/* The program may throw CNF itself, or a task's first context may. */
static bool is_dependable(const struct finder *finder, const struct device_window *window) {
  const bool *has_op = finder->placer->graph->has_op;
  return !window->is_alias && !(window->needs_off & SWITCH_CNF && has_op[ISA_SETC_CNF]) &&
         !(window->needs_on & SWITCH_CNF && (has_op[ISA_CLRC_CNF] || has_op[ISA_LST1]));
}

/* Enters the free addresses of the window, by the memory's word. */
static void add_window(const struct finder *finder, const struct device_window *window,
                       int *addresses) {
  const struct link *link = finder->placer->link;
  const GArray *spans = memory_free_spans(link, window->space);
  for (unsigned i = 0; i < spans->len && is_dependable(finder, window); i++) {
    struct span span = g_array_index(spans, struct span, i);
    for (unsigned word = MAX(span.start, window->origin);
         word < MIN(span.end, window->origin + window->size_words); word++)
      if (device_window_at(link->device, window->space, word, finder->switches) == window &&
          memory_window_at(link, (struct address){window->space, word}) == window)
        addresses[word - window->origin + window->offset_words] = (int)word;
  }
}

static bool continues(const struct area *area, const struct area *next) {
  const struct device_memory *a = area->spot.memory, *b = next->spot.memory;
  for (unsigned space = 0; space < G_N_ELEMENTS(area->origins); space++)
    if (next->origins[space] != (area->origins[space] == NO_ADDRESS
                                     ? NO_ADDRESS
                                     : area->origins[space] + (int)area->size_words))
      return false;
  if (a == b)
    return area->spot.block == next->spot.block;
  return a->kind == MEMORY_DARAM && b->kind == MEMORY_DARAM && a->wait_states == b->wait_states &&
         a->read_nj == b->read_nj && a->write_nj == b->write_nj;
}

/* B0 and B1 are alike and adjacent, so that an array may lie across both. */
static void add_word(const struct finder *finder, struct area word) {
  struct arena *arena = finder->placer->arena;
  struct area *last = finder->areas->len ? finder->areas->pdata[finder->areas->len - 1] : NULL;
  if (!last || !continues(last, &word)) {
    g_ptr_array_add(finder->areas, arena_copy(arena, &word, sizeof word));
    return;
  }
  last->size_words++;
  if (!g_str_has_suffix(last->name, word.name))
    last->name = arena_printf(arena, "%s+%s", last->name, word.name);
}

static bool could_be_faster(const struct placer *placer, const struct device_memory *memory) {
  if (memory->kind != MEMORY_EXTERNAL)
    return memory->kind == MEMORY_DARAM || memory->kind == MEMORY_SARAM;
  FOR_EACH (struct place_item, item, placer->items)
    if (!item->stays && item->home.memory->wait_states > memory->wait_states)
      return true;
  return false;
}

static void add_memory(const struct finder *finder, const struct device_memory *memory) {
  const struct device *device = finder->placer->link->device;
  if (finder->placer->is_reserved[memory->index] || !could_be_faster(finder->placer, memory))
    return;
  g_autofree int *addresses = g_new(int, 2 * memory->size_words);
  for (unsigned i = 0; i < 2 * memory->size_words; i++)
    addresses[i] = NO_ADDRESS;
  for (unsigned i = 0; i < device->window_count; i++)
    if (device->windows[i].memory == memory && device->windows[i].space <= SPACE_DATA)
      add_window(finder, &device->windows[i],
                 &addresses[device->windows[i].space * memory->size_words]);
  for (unsigned word = 0; word < memory->size_words; word++) {
    struct area area = {memory->name,
                        {memory, word / memory->block_words},
                        {addresses[word], addresses[memory->size_words + word]},
                        1};
    if (area.origins[SPACE_PROGRAM] != NO_ADDRESS || area.origins[SPACE_DATA] != NO_ADDRESS)
      add_word(finder, area);
  }
}

static int by_size(gconstpointer left, gconstpointer right) {
  return (int)(*(struct area *const *)right)->size_words -
         (int)(*(struct area *const *)left)->size_words;
}

static int by_speed(gconstpointer left, gconstpointer right) {
  const struct device_memory *a = (*(struct area *const *)left)->spot.memory,
                             *b = (*(struct area *const *)right)->spot.memory;
  if (a->wait_states != b->wait_states)
    return (int)a->wait_states - (int)b->wait_states;
  if (a->kind != b->kind)
    return (int)a->kind - (int)b->kind;
  return (a->read_nj > b->read_nj) - (a->read_nj < b->read_nj);
}

static bool runs_code_with_cnf(const struct finder *finder) {
  FOR_EACH (struct area, area, finder->areas) {
    struct address start = {SPACE_PROGRAM, area->origins[SPACE_PROGRAM]};
    if (area->origins[SPACE_PROGRAM] != NO_ADDRESS &&
        memory_window_at(finder->placer->link, start)->needs_on & SWITCH_CNF)
      return true;
  }
  return false;
}

GPtrArray *areas_find(const struct placer *placer, bool with_cnf) {
  const struct link *link = placer->link;
  struct finder finder = {placer, link->device->reset_switches, arena_ptr_array(placer->arena)};
  for (unsigned i = 0; link->boot_table && i < link->device->boot_write_count; i++)
    finder.switches |= link->device->boot_writes[i].for_switches;
  finder.switches |=
      with_cnf && link->boot_table && !link->settings.allows_shared_ram ? SWITCH_CNF : 0;
  for (unsigned i = 0; i < link->device->memory_count; i++)
    add_memory(&finder, &link->device->memories[i]);
  g_ptr_array_sort(finder.areas, by_size);
  g_ptr_array_set_size(finder.areas, MIN(finder.areas->len, MAX_AREAS));
  g_ptr_array_sort(finder.areas, by_speed);
  return with_cnf && !runs_code_with_cnf(&finder) ? NULL : finder.areas;
}
