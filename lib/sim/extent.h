/* A function or a variable of the image.
 *
 * Placement may have split a function into fragments, of which some may even share their addresses.
 * So a place within a function is an offset, which counts through its fragments in order. */
#ifndef SIM_EXTENT_H
#define SIM_EXTENT_H

#include "places.h"

struct fragment {
  const struct coff_section *section;
  unsigned address, size_words;
  unsigned offset_words, function; /* where it is in the function of that index */
  bool overlaid;                   /* other code runs at some of the same addresses */
  uint64_t shown_at;               /* the higher, the later it was found to be in memory */
};

/* It reaches to the next one, or to the end of its section. */
struct extent {
  const char *name;                 /* as C spells it, without the underscore */
  const struct coff_symbol *symbol; /* NULL for a section that starts without one */
  const struct coff_section *section;
  const char *file;             /* of its source, or NULL */
  unsigned index;               /* in the program's list */
  unsigned address, size_words; /* of its start, and of all its fragments */

  /* Of a function: */
  GPtrArray *fragments; /* at least one */
  GArray *lines;        /* of struct coff_line, with offsets for addresses; may be empty */
  struct function_marks marks;
};

struct source_line {
  const char *file; /* NULL: there is no line information */
  unsigned line;
  bool starts_here; /* the address is the first of a line */
};

/* Appends the code of `part`, which may be a copy of the function itself, with its lines. */
struct fragment *extent_add_fragment(struct arena *arena, struct extent *function,
                                     const struct extent *part);
/* Once it has all its fragments. */
void extent_read_marks(const struct coff_object *image, struct extent *function);

/* Each gives the function's size for what lies outside it. */
unsigned extent_offset(const struct extent *function, uint16_t address);
unsigned extent_offset_of(const struct extent *function, const struct coff_symbol *symbol);

static inline bool extent_holds(const struct extent *function, uint16_t address) {
  return extent_offset(function, address) < function->size_words;
}

uint16_t extent_address(const struct extent *function, unsigned offset_words);
uint16_t extent_word(const struct extent *function, unsigned offset_words);
struct source_line extent_line(const struct extent *function, unsigned offset_words);
/* "0x0123 <main+4>", also of a variable. The caller frees it. */
char *extent_describe(const struct extent *extent, uint16_t address, unsigned offset_words);

#endif
