/* What c2xx-objdump is asked to show, and the parts that show it. */
#ifndef C2XX_OBJDUMP_PRIVATE_H
#define C2XX_OBJDUMP_PRIVATE_H

#include "c2xx/coff.h"

struct view {
  gboolean headers, symbols, debug_symbols, relocations, notes, contents;
  gboolean code, all_as_code, lines, assembly;
  char **sections; /* those to show, or NULL for all */
};

/* tables.c */

bool objdump_is_shown(const struct view *view, const struct coff_section *section);
void objdump_headers(GString *out, const struct view *view, const struct coff_object *object);
void objdump_symbols(GString *out, const struct view *view, const struct coff_object *object);
void objdump_relocations(GString *out, const struct view *view, const struct coff_object *object);
void objdump_notes(GString *out, const struct view *view, const struct coff_object *object);
void objdump_contents(GString *out, const struct view *view, const struct coff_object *object);
/* "name+0x1c", "name-1" or "name". The caller frees it. */
char *objdump_with_offset(const char *name, int32_t offset_words);

/* code.c */

void objdump_code(GString *out, const struct view *view, const struct coff_object *object);
void objdump_assembly(GString *out, const struct view *view, const struct coff_object *object);

#endif
