/* The link's input sections as things to place, under the names that their users know. */
#include "placer.h"

#include "layout/layout.h"
#include "sections.h"
#include "symbols.h"

struct place_item *item_of(const struct placer *placer, const struct input_section *section) {
  return section && section->index < placer->section_count ? placer->item_of[section->index] : NULL;
}

struct place_item *item_target(const struct placer *placer, const struct place_item *item,
                               unsigned offset_words) {
  const struct relocation *relocation = offset_words < item->size_words && item->relocation_at
                                            ? item->relocation_at[offset_words]
                                            : NULL;
  return relocation ? item_of(placer, relocation->section) : NULL;
}

struct spot spot_at(const struct placer *placer, struct address address) {
  const struct device_window *window = memory_window_at(placer->link, address);
  if (!window)
    return (struct spot){0};
  unsigned offset_words = address.word - window->origin + window->offset_words;
  return (struct spot){window->memory, offset_words / window->memory->block_words};
}

void items_spread(const struct placer *placer, bool *is_reached, const struct place_item *barrier) {
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  FOR_EACH (struct place_item, item, placer->items)
    if (is_reached[item->index])
      g_ptr_array_add(pending, item);
  FOR_EACH (struct place_item, item, pending)
    for (unsigned i = 0; i < item->section->relocations->len; i++) {
      const struct relocation *relocation =
          &g_array_index(item->section->relocations, struct relocation, i);
      struct place_item *target = item_of(placer, relocation->section);
      if (target && target != barrier && !is_reached[target->index]) {
        is_reached[target->index] = true;
        g_ptr_array_add(pending, target);
      }
    }
}

/* Without TI's underscore, and without the number that keeps static variables apart. */
static const char *c_name(struct arena *arena, const char *symbol) {
  if (symbol[0] != '_' || !symbol[1])
    return symbol;
  size_t length = strlen(symbol);
  while (g_ascii_isdigit(symbol[length - 1]))
    length--;
  bool is_numbered = symbol[length] && (symbol[length - 1] == '$' || symbol[length - 1] == '.');
  return is_numbered ? arena_strndup(arena, symbol + 1, length - 2) : symbol + 1;
}

static enum item_kind kind_of(const struct place_item *item) {
  if (item->in_program)
    return ITEM_TABLE; /* until it is seen to run */
  if (g_str_has_prefix(item->section->name, ".bss:frames"))
    return ITEM_FRAMES;
  return item->section->words ? ITEM_CONSTANT : ITEM_VARIABLE;
}

static void index_relocations(struct placer *placer, struct place_item *item) {
  GArray *relocations = item->section->relocations;
  if (!item->section->words)
    return;
  item->relocation_at = ARENA_ARRAY(placer->arena, const struct relocation *, item->size_words);
  for (unsigned i = 0; i < relocations->len; i++) {
    const struct relocation *relocation = &g_array_index(relocations, struct relocation, i);
    if (relocation->offset_words < item->size_words)
      item->relocation_at[relocation->offset_words] = relocation;
  }
}

static struct place_item *add_item(struct placer *placer, struct input_section *section,
                                   unsigned size_words) {
  struct place_item *item = ARENA_NEW(placer->arena, struct place_item);
  *item = (struct place_item){.index = placer->items->len,
                              .section = section,
                              .sections = arena_ptr_array(placer->arena),
                              .symbols = arena_ptr_array(placer->arena),
                              .parts = arena_array(placer->arena, sizeof(struct part)),
                              .routines = arena_ptr_array(placer->arena),
                              .size_words = size_words,
                              .in_program = section->segment->run.page == SPACE_PROGRAM,
                              .home = spot_at(placer, section_run_address(section))};
  item->kind = kind_of(item);
  item->whole = item;
  g_ptr_array_add(item->sections, section);
  g_ptr_array_add(placer->items, item);
  placer->item_of[section->index] = item;
  return item;
}

/* The stack and the heap are as large as their output sections, whose inputs are mere labels. */
static struct place_item *add_whole_segment(struct placer *placer, const struct segment *segment,
                                            const char *name) {
  struct place_item *item = add_item(placer, segment->inputs->pdata[0], segment->size_words);
  item->name = name;
  for (unsigned i = 1; i < segment->inputs->len; i++) {
    struct input_section *input = segment->inputs->pdata[i];
    g_ptr_array_add(item->sections, input);
    placer->item_of[input->index] = item;
  }
  return item;
}

/* A command file may have put other sections in with the stack or the heap. */
static bool holds_only(const struct segment *segment, const char *name) {
  FOR_EACH (struct input_section, input, segment->inputs)
    if (input->size_words && (input->words || !section_is(input, name)))
      return false;
  return g_str_equal(segment->output->rule->name, name);
}

static void add_segment(struct placer *placer, const struct segment *segment) {
  if (segment->run.page > SPACE_DATA || !segment->inputs->len || !segment_is_real(segment))
    return;
  if (holds_only(segment, ".stack")) {
    placer->stack = add_whole_segment(placer, segment, "(stack)");
    placer->stack->kind = ITEM_STACK;
  } else if (holds_only(segment, ".sysmem")) {
    placer->heap = add_whole_segment(placer, segment, "(heap)");
  } else {
    FOR_EACH (struct input_section, input, segment->inputs)
      if (input->size_words)
        index_relocations(placer, add_item(placer, input, input->size_words));
  }
}

static void add_parts(struct placer *placer, const struct object *object) {
  FOR_EACH (struct coff_symbol, symbol, object->coff->symbols) {
    if (!coff_symbol_is_address(symbol))
      continue;
    struct place_item *item = item_of(placer, object->sections->pdata[symbol->section->index]);
    struct part part = {c_name(placer->arena, symbol->name), coff_symbol_offset(symbol), 0, 0};
    if (!item || item->name || part.offset_words >= item->size_words)
      continue;
    g_array_append_val(item->parts, part);
    g_ptr_array_add(item->symbols, (char *)part.name);
  }
}

static int by_offset(gconstpointer left, gconstpointer right) {
  return (int)((const struct part *)left)->offset_words -
         (int)((const struct part *)right)->offset_words;
}

static const char *fallback_name(struct placer *placer, const struct place_item *item) {
  const char *name = item->section->name, *subject = coff_section_subject(name);
  if (item->kind == ITEM_FRAMES)
    return strstr(name, "$_")
               ? arena_printf(placer->arena, "(frames of %s)", strstr(name, "$_") + 2)
               : "(frames)";
  if (subject && subject[1] == '_' && !coff_section_name_matches(name, ".switch") &&
      !coff_section_name_matches(name, ".cinit"))
    return c_name(placer->arena, subject);
  if (subject || !item->section->object->coff)
    return name;
  return arena_printf(placer->arena, "%s(%s)", item->section->object->file_name, name);
}

/* A block of variables is reported part by part. Code is one part, under one name. */
static void name_item(struct placer *placer, struct place_item *item) {
  g_array_sort(item->parts, by_offset);
  const struct part *first = item->parts->len ? &g_array_index(item->parts, struct part, 0) : NULL;
  bool is_named = first && first->offset_words == 0;
  if (!item->name)
    item->name = is_named ? first->name : fallback_name(placer, item);
  if (item->in_program)
    g_array_set_size(item->parts, 0);
  if (!is_named || item->in_program)
    g_array_prepend_vals(item->parts, &(struct part){.name = item->name}, 1);
  struct part *parts = (struct part *)item->parts->data;
  for (unsigned i = 0; i < item->parts->len; i++)
    parts[i].size_words =
        (i + 1 < item->parts->len ? parts[i + 1].offset_words : item->size_words) -
        parts[i].offset_words;
}

void items_collect(struct placer *placer) {
  struct link *link = placer->link;
  placer->items = arena_ptr_array(placer->arena);
  placer->section_count = link->sections->len;
  placer->item_of = ARENA_ARRAY(placer->arena, struct place_item *, placer->section_count);
  FOR_EACH (struct segment, segment, link->segments)
    add_segment(placer, segment);
  FOR_EACH (struct object, object, link->objects)
    if (object->coff)
      add_parts(placer, object);
  FOR_EACH (struct place_item, item, placer->items)
    name_item(placer, item);
  const struct symbol *main = symbol_find(link, "_main");
  placer->main = main ? item_of(placer, main->section) : NULL;
}
