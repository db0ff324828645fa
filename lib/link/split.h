/* Functions whose words lie in several places. */
#ifndef C2XX_LINK_SPLIT_H
#define C2XX_LINK_SPLIT_H

#include "model.h"

/* Of the branch that ends a fragment whose last instruction may go on to the next. */
enum { SPLIT_BRANCH_WORDS = 2 };

/* Consecutive instructions of a function, in a section of their own. */
struct fragment {
  unsigned offset_words, size_words; /* in the whole function, so without the branch */
  bool falls_through;
  struct input_section *section;
};

struct split {
  struct input_section whole; /* as it was */
  GArray *fragments;          /* in order; the first has the function's own section */
};

static inline const struct fragment *split_fragment(const struct split *split, unsigned index) {
  return &g_array_index(split->fragments, struct fragment, index);
}

/* Gives each of the fragments, which must cover the section, a section in the same output section.
 * Relocations point into the whole until split_relocation() has seen them. */
void split_section(struct link *link, struct input_section *section, GArray *fragments);
void split_relocation(struct relocation *relocation);
/* Makes the section whole again. The relocations of other sections are the caller's to restore. */
void split_undo(struct input_section *section);

/* Where a word of a function lies now that it may have been split, and the other way round. */
struct position split_position(struct position in_whole);
struct position unsplit_position(struct position at);

/* With the words and the relocations that the object gave it. */
static inline const struct input_section *section_unsplit(const struct input_section *section) {
  return section->split ? &section->split->whole : section;
}

#endif
