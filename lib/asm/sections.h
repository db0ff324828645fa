/* The object in the making: sections with their words and relocations, and debug symbols. */
#ifndef C2XX_ASM_SECTIONS_H
#define C2XX_ASM_SECTIONS_H

#include "values.h"

struct section {
  struct coff_section *coff;
  GArray *words; /* NULL if uninitialized */
  uint32_t size_words;
  unsigned field_bits; /* taken by .field, from the top of the last word */
  bool ends_in_code;
  bool is_absolute; /* .asect: labels are numbers, from `origin` on */
  int32_t origin;
  GArray *gaps;  /* of struct gap in sections.c, which blocking left */
  GArray *lines; /* of struct coff_line, for -g */
};

/* A relocation whose target may have no COFF symbol yet. */
struct fixup {
  struct section *section;
  uint32_t offset_words;
  enum coff_relocation_type type;
  struct value target;
};

/* sections.c */

void as_start_sections(struct assembler *as);
struct value as_here(const struct assembler *as);
void as_emit(struct assembler *as, uint16_t word);
/* Records that the next word holds `target`, if that is an address. */
void as_relocate_next(struct assembler *as, enum coff_relocation_type type, struct value target);
extern const struct directive as_section_directives[];

/* data.c */

/* Warns if the value does not fit in `bits`, signed or unsigned. */
void as_check_width(struct assembler *as, const char *at, struct value value, unsigned bits);
extern const struct directive as_data_directives[];

/* debug.c */

struct debug *as_new_debug(struct arena *arena);
/* Under -g, notes that code of the current line starts here. */
void as_record_line(struct assembler *as);
void as_finish_debug(struct assembler *as);
extern const struct directive as_debug_directives[];

/* output.c */

/* Gives a COFF symbol the place and number of `value`. */
void as_place_symbol(struct coff_symbol *symbol, struct value value);
enum coff_class as_storage_class(const struct symbol *symbol);
void as_finish_object(struct assembler *as);

#endif
