/* The output file: an executable with one section for each segment, or for -r one object with all
 * the input sections. */
#include "output.h"

#include "layout/layout.h"
#include "sections.h"
#include "symbols.h"

#include <string.h>

static struct coff_object *image_new(struct link *link) {
  return arena_own(link->arena, coff_object_new(link->settings.output_path),
                   (GDestroyNotify)coff_object_free);
}

static uint16_t *filled_words(struct coff_object *image, unsigned size_words, uint16_t fill) {
  uint16_t *words = ARENA_ARRAY(image->arena, uint16_t, size_words);
  for (unsigned i = 0; i < size_words; i++)
    words[i] = fill;
  return words;
}

static struct coff_section *add_section(struct coff_object *image, const char *name, uint32_t flags,
                                        struct address load, struct address run) {
  struct coff_section *section = coff_add_section(image, name, flags);
  section->page = load.page;
  section->load_address = load.word;
  section->run_page = run.page;
  section->run_address = run.word;
  return section;
}

static uint32_t flags_of(const struct segment *segment) {
  bool is_text = false;
  FOR_EACH (struct input_section, input, segment->inputs)
    is_text |= input->size_words && section_is(input, ".text");
  uint32_t kind = !segment->is_initialized ? COFF_BSS : is_text ? COFF_TEXT : COFF_DATA;
  return (segment->inputs->len || segment->size_words ? kind : 0) | segment->output->type_flags;
}

static void add_segment(struct link *link, struct coff_object *image, struct segment *segment) {
  const struct rule *rule = segment->output->rule;
  segment->coff = add_section(image, rule->name, flags_of(segment), segment->load, segment->run);
  if (segment->size_words > COFF_MAX_SECTION_WORDS) {
    diag_error(link->diag, rule->where, "'%s' is larger than an address space", rule->name);
    return;
  }
  segment->coff->size_words = segment->size_words;
  if (!segment->is_initialized || !segment->size_words ||
      segment->output->type_flags & (COFF_DSECT | COFF_NOLOAD))
    return;
  segment->words = segment->coff->words =
      filled_words(image, segment->size_words, rule->has_fill ? rule->fill : link->settings.fill);
  FOR_EACH (struct input_section, input, segment->inputs) {
    if (input->words && input->size_words)
      section_relocate(input, link->diag, segment->words + input->offset_words);
  }
}

static void add_range_fills(struct link *link, struct coff_object *image) {
  unsigned count = 0;
  FOR_EACH (struct range, range, link->script->ranges) {
    const GArray *spans = memory_unclaimed_spans(link, range->page);
    for (guint i = 0; range->has_fill && i < spans->len; i++) {
      struct span span = g_array_index(spans, struct span, i);
      struct address start = {range->page, MAX(span.start, range->origin)};
      unsigned end = MIN(span.end, range->origin + range->size_words);
      if (start.word >= end)
        continue;
      const char *name = arena_printf(link->arena, "$fill%03u", count++);
      struct coff_section *section = add_section(image, name, COFF_DATA, start, start);
      section->size_words = end - start.word;
      section->words = filled_words(image, section->size_words, range->fill);
    }
  }
}

/* With no symbol to say so, a program starts at the reset vector if it has one. */
static uint32_t entry_address(const struct link *link) {
  if (link->entry)
    return (uint16_t)symbol_value(link->entry);
  FOR_EACH (struct segment, segment, link->segments) {
    if (segment_is_loaded(segment) && segment->load.page == SPACE_PROGRAM && !segment->load.word)
      return 0;
  }
  const struct output_section *text = output_find(link, ".text");
  return text ? text->run.word : 0;
}

struct coff_object *image_make(struct link *link) {
  struct coff_object *image = image_new(link);
  image->executable = true;
  image->entry_address = entry_address(link);
  struct destination *destinations =
      ARENA_ARRAY(link->arena, struct destination, link->sections->len);
  FOR_EACH (struct segment, segment, link->segments) {
    add_segment(link, image, segment);
    FOR_EACH (struct input_section, input, segment->inputs)
      destinations[input->index] = (struct destination){
          segment->coff, section_run_address(input).word, section_load_address(input).word};
  }
  add_range_fills(link, image);
  image_add_symbols(link, image, destinations);
  coff_put_blob(image, COFF_BLOB_DEVICE, DEVICE_FORMAT_VERSION, link->device->json,
                strlen(link->device->json));
  return image;
}

static struct coff_relocation export_relocation(const struct relocation *relocation,
                                                const struct destination *destinations,
                                                GHashTable *globals, struct coff_object *image) {
  struct coff_relocation coff = {relocation->offset_words, relocation->type, NULL, NULL,
                                 relocation->addend};
  const struct symbol *symbol = relocation->symbol;
  const struct input_section *section = relocation->section;
  bool is_load = relocation->to_load_address;
  if (symbol && symbol->section && symbol->strength != DEFINED_WEAKLY) {
    section = symbol->section;
    coff.addend = (int32_t)((uint32_t)coff.addend + (uint32_t)symbol->value);
    is_load = symbol->is_load_label;
  }
  if (section && !is_load) {
    coff.section = destinations[section->index].section;
  } else if (symbol && !section) {
    coff.symbol = g_hash_table_lookup(globals, symbol);
    if (coff.symbol->place == COFF_UNDEFINED && relocation->is_weak && !symbol->is_wanted)
      coff.symbol->storage_class = COFF_CLASS_WEAK;
  } else {
    coff.symbol =
        coff_add_symbol(image, "$base", section ? COFF_CLASS_LOAD_LABEL : COFF_CLASS_STATIC);
    coff.symbol->place = section ? COFF_IN_SECTION : COFF_ABSOLUTE;
    coff.symbol->section = section ? destinations[section->index].section : NULL;
  }
  return coff;
}

/* Placement trusts all code of an object that has the compiler's estimates, and finds its functions
 * and variables by name. Neither is safe once objects are joined. */
static bool holds_for_whole_object(const char *note) {
  return (g_str_has_prefix(note, "spm.") && !g_str_has_prefix(note, "spm.address ")) ||
         g_str_has_prefix(note, "producer ") || g_str_has_prefix(note, "type ") ||
         g_str_has_prefix(note, "calls.type ");
}

static void copy_notes(const struct link *link, struct coff_object *image) {
  FOR_EACH (struct object, object, link->objects) {
    FOR_EACH (const char, note, object->coff->notes) {
      if (link->objects->len == 1 || !holds_for_whole_object(note))
        coff_add_note(image, note);
    }
  }
}

/* The sections stay apart, so that the final link can still drop and place each by itself. */
struct coff_object *partial_object_make(struct link *link) {
  struct coff_object *image = image_new(link);
  struct destination *destinations =
      ARENA_ARRAY(link->arena, struct destination, link->sections->len);
  FOR_EACH (struct object, object, link->objects) {
    FOR_EACH (struct coff_section, old, object->coff->sections) {
      struct coff_section *new = coff_add_section(image, old->name, old->flags);
      new->size_words = old->size_words;
      new->alignment_log2 = old->alignment_log2;
      new->words = old->words;
      destinations[((struct input_section *)object->sections->pdata[old->index])->index].section =
          new;
    }
  }
  copy_notes(link, image);
  GHashTable *globals = image_add_symbols(link, image, destinations);
  FOR_EACH (struct input_section, section, link->sections) {
    for (guint i = 0; i < section->relocations->len; i++) {
      struct coff_relocation relocation =
          export_relocation(relocation_at(section, i), destinations, globals, image);
      g_array_append_val(destinations[section->index].section->relocations, relocation);
    }
  }
  return image;
}
