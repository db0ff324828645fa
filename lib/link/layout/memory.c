/* Which words are still free. SARAM and B0 appear in two spaces, so each page has two lists: the
 * words that nothing claims at that address, and those of them that nothing claims at the other
 * address either. What the user places comes from the first list, so that a clash is reported and
 * not quietly moved; what the linker places comes from the second. */
#include "layout.h"

struct free_memory {
  GArray *unclaimed[SCRIPT_MAX_PAGE + 1], *free[SCRIPT_MAX_PAGE + 1]; /* of struct span */
};

static void subtract(GArray *spans, struct span taken) {
  for (guint i = spans->len; i-- > 0 && taken.start < taken.end;) {
    struct span span = g_array_index(spans, struct span, i);
    if (span.end <= taken.start || taken.end <= span.start)
      continue;
    g_array_remove_index(spans, i);
    if (taken.end < span.end)
      g_array_insert_vals(spans, i, &(struct span){taken.end, span.end}, 1);
    if (span.start < taken.start)
      g_array_insert_vals(spans, i, &(struct span){span.start, taken.start}, 1);
  }
}

static void fill_with_ranges(const struct link *link, GArray *spans, unsigned page) {
  const struct span everything = {0, ISA_SPACE_WORDS};
  g_autoptr(GArray) outside = g_array_new(FALSE, FALSE, sizeof(struct span));
  g_array_append_val(outside, everything);
  FOR_EACH (struct range, range, link->script->ranges) {
    if (range->page == page)
      subtract(outside, (struct span){range->origin, range->origin + range->size_words});
  }
  g_array_set_size(spans, 0);
  g_array_append_val(spans, everything);
  for (guint i = 0; i < outside->len; i++)
    subtract(spans, g_array_index(outside, struct span, i));
}

static void take_words(struct link *link, struct address start, unsigned size_words,
                       bool is_binding);

void memory_reset(struct link *link) {
  struct free_memory *memory = link->free_memory;
  if (!memory)
    memory = link->free_memory = ARENA_NEW(link->arena, struct free_memory);
  for (unsigned page = 0; page <= SCRIPT_MAX_PAGE; page++) {
    if (!memory->free[page]) {
      memory->unclaimed[page] = arena_array(link->arena, sizeof(struct span));
      memory->free[page] = arena_array(link->arena, sizeof(struct span));
    }
    fill_with_ranges(link, memory->unclaimed[page], page);
    fill_with_ranges(link, memory->free[page], page);
  }
  unsigned password = link->device->password_origin;
  subtract(memory->free[SPACE_PROGRAM],
           (struct span){password, password + link->device->password_words});
  for (guint i = 0; link->numbered && i < link->numbered->len; i++) {
    struct span span = g_array_index(link->numbered, struct span, i);
    take_words(link, (struct address){SPACE_DATA, span.start}, span.end - span.start, false);
  }
}

const GArray *memory_free_spans(const struct link *link, unsigned page) {
  return link->free_memory->free[page];
}

const GArray *memory_unclaimed_spans(const struct link *link, unsigned page) {
  return link->free_memory->unclaimed[page];
}

static bool window_holds(const struct device_window *window, struct address address) {
  return window->space == address.page && address.word - window->origin < window->size_words;
}

/* The memory map is that of reset, unless the range around the address makes sense only with a
 * switch thrown: FF00-FFFF of program space is B0, but as the tail of a long range it is external.
 */
const struct device_window *memory_window_at(const struct link *link, struct address address) {
  const struct device *device = link->device;
  if (address.page >= SPACE_COUNT)
    return NULL;
  const struct device_window *usual =
      device_window_at(device, address.page, address.word, device->reset_switches);
  for (const struct device_window *window = device->windows;
       window < device->windows + device->window_count && window != usual; window++) {
    if (!window_holds(window, address) || !window->needs_on)
      continue;
    const struct range *range = range_at(link, address);
    if (!usual || !range || range->size_words <= window->size_words)
      return window;
  }
  return usual;
}

const struct device_window *memory_run_at(const struct link *link, struct address address,
                                          unsigned size_words, unsigned *run_words) {
  unsigned end = address.word + size_words;
  for (unsigned i = 0; i < link->device->window_count; i++) {
    const struct device_window *window = &link->device->windows[i];
    unsigned edge = window->origin + (window->origin > address.word ? 0 : window->size_words);
    if (window->space == address.page && edge > address.word)
      end = MIN(end, edge);
  }
  *run_words = end - address.word;
  return memory_window_at(link, address);
}

/* Takes the words of `window`'s memory at `words` out of the lists of its other windows. */
static void claim_other_views(struct link *link, const struct device_window *window,
                              struct span words, bool is_binding) {
  for (unsigned i = 0; i < link->device->window_count; i++) {
    const struct device_window *view = &link->device->windows[i];
    if (view == window || view->memory != window->memory)
      continue;
    struct span offsets = {words.start - window->origin + window->offset_words,
                           words.end - window->origin + window->offset_words};
    if (windows_exclude_each_other(window, view))
      offsets = (struct span){0, ISA_SPACE_WORDS};
    offsets.start = MAX(offsets.start, view->offset_words);
    offsets.end = MIN(offsets.end, view->offset_words + view->size_words);
    struct span seen = {view->origin + offsets.start - view->offset_words,
                        view->origin + offsets.end - view->offset_words};
    if (offsets.start >= offsets.end ||
        memory_window_at(link, (struct address){view->space, seen.start}) != view)
      continue;
    subtract(link->free_memory->free[view->space], seen);
    if (is_binding)
      subtract(link->free_memory->unclaimed[view->space], seen);
  }
}

static void take_words(struct link *link, struct address start, unsigned size_words,
                       bool is_binding) {
  struct span words = {start.word, start.word + size_words};
  subtract(link->free_memory->free[start.page], words);
  for (unsigned run_words; start.word < words.end; start.word += run_words) {
    const struct device_window *window =
        memory_run_at(link, start, words.end - start.word, &run_words);
    if (window)
      claim_other_views(link, window, (struct span){start.word, start.word + run_words},
                        is_binding);
  }
}

void memory_claim(struct link *link, struct address start, unsigned size_words,
                  bool in_both_spaces) {
  subtract(link->free_memory->unclaimed[start.page],
           (struct span){start.word, start.word + size_words});
  take_words(link, start, size_words, in_both_spaces);
}

struct timing_place memory_timing_place(const struct device_memory *memory, unsigned block) {
  if (!memory)
    return (struct timing_place){0};
  return (struct timing_place){memory->kind == MEMORY_EXTERNAL ? TIMING_EXTERNAL
                               : memory->kind == MEMORY_SARAM  ? TIMING_SARAM
                                                               : TIMING_ON_CHIP,
                               memory->wait_states, memory->index * ISA_SPACE_WORDS + block};
}
