/* Input sections and their relocations. */
#ifndef C2XX_LINK_SECTIONS_H
#define C2XX_LINK_SECTIONS_H

#include "model.h"

/* A new and empty section at the end of the object. */
struct input_section *section_add(struct link *link, struct object *object, const char *name);
/* A new, empty and kept input section of the linker's own object, in no output section yet. */
struct input_section *section_new(struct link *link, const char *name);
/* Takes a section that the linker has made out of the link again. */
void section_discard(struct input_section *section);

/* Whether its name is `base`, or BASE:anything. */
static inline bool section_is(const struct input_section *section, const char *base) {
  return coff_section_name_matches(section->name, base);
}

bool section_is_vectors(const struct input_section *section);
bool link_has_vectors(const struct link *link);

static inline struct address section_run_address(const struct input_section *section) {
  const struct segment *segment = section->segment;
  return (struct address){segment->run.page, segment->run.word + section->offset_words};
}

static inline struct address section_load_address(const struct input_section *section) {
  const struct segment *segment = section->segment;
  return (struct address){segment->load.page, segment->load.word + section->offset_words};
}

int relocation_compare_offsets(gconstpointer a, gconstpointer b);

static inline struct relocation *relocation_at(const struct input_section *section, unsigned i) {
  return &g_array_index(section->relocations, struct relocation, i);
}

/* The relocation of the word at `offset_words`, or NULL. They must be sorted, as an object's are.
 */
const struct relocation *relocation_find(const struct input_section *section,
                                         unsigned offset_words);
/* What the field is to hold in the latest layout. */
int32_t relocation_value(const struct relocation *relocation);
/* Copies the section's words to `words`, relocated for the latest layout. */
void section_relocate(const struct input_section *section, struct diagnostics *diag,
                      uint16_t *words);

#endif
