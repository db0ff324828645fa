/* The values of relocations in a layout. */
#include "linker.h"

#include <string.h>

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
