/* Input sections, and the values of their relocations in a layout. */
#include "sections.h"

#include "symbols.h"

#include <string.h>

bool section_is_vectors(const struct input_section *section) {
  static const char *const names[] = {"vectors", "vector", "vecs", "intvecs"};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    if (section->words &&
        coff_section_name_matches(section->name + (*section->name == '.'), names[i]))
      return true;
  }
  return false;
}

struct input_section *section_add(struct link *link, struct object *object, const char *name) {
  struct input_section *section = ARENA_NEW(link->arena, struct input_section);
  section->name = name;
  section->object = object;
  section->index = link->sections->len;
  section->alignment_words = 1;
  section->relocations = arena_array(link->arena, sizeof(struct relocation));
  g_ptr_array_add(object->sections, section);
  g_ptr_array_add(link->sections, section);
  return section;
}

struct input_section *section_new(struct link *link, const char *name) {
  struct input_section *section = section_add(link, link->own_object, name);
  section->is_kept = true;
  return section;
}

void section_discard(struct input_section *section) {
  section->output = section->home = NULL;
  section->segment = NULL;
  section->is_kept = false;
}

bool link_has_vectors(const struct link *link) {
  FOR_EACH (struct input_section, section, link->sections) {
    if (section_is_vectors(section))
      return true;
  }
  return false;
}

int relocation_compare_offsets(gconstpointer a, gconstpointer b) {
  const struct relocation *first = a, *second = b;
  return (int)first->offset_words - (int)second->offset_words;
}

const struct relocation *relocation_find(const struct input_section *section,
                                         unsigned offset_words) {
  guint index;
  struct relocation key = {.offset_words = offset_words};
  bool is_found =
      g_array_binary_search(section->relocations, &key, relocation_compare_offsets, &index);
  return is_found ? relocation_at(section, index) : NULL;
}

int32_t relocation_value(const struct relocation *relocation) {
  const struct input_section *section = relocation->section;
  uint32_t base = 0;
  if (section && section->segment)
    base = relocation->to_load_address ? section_load_address(section).word
                                       : section_run_address(section).word;
  else if (!section && relocation->symbol)
    base = (uint32_t)symbol_value(relocation->symbol);
  return (int32_t)(base + (uint32_t)relocation->addend);
}

void section_relocate(const struct input_section *section, struct diagnostics *diag,
                      uint16_t *words) {
  memcpy(words, section->words, section->size_words * sizeof *words);
  for (guint i = 0; i < section->relocations->len; i++) {
    const struct relocation *relocation = relocation_at(section, i);
    int32_t value = relocation_value(relocation);
    if (!coff_relocate(relocation->type, words + relocation->offset_words, value))
      diag_error(diag, IN_FILE(section->object->name),
                 "the value 0x%X%s%s does not fit the field at %s + 0x%X", (unsigned)value,
                 relocation->symbol ? " of " : "",
                 relocation->symbol ? relocation->symbol->name : "", section->name,
                 relocation->offset_words);
  }
}
