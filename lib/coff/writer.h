/* What the plan of a COFF file (plan.c) tells its writer (write.c). */
#ifndef C2XX_COFF_WRITER_H
#define C2XX_COFF_WRITER_H

#include "format.h"

#include <string.h>

struct section_plan {
  const struct coff_section *section;
  const GByteArray *blob;           /* the contents, if the section stands for a blob */
  const struct coff_symbol *symbol; /* through which other sections refer to it */
  GByteArray *lines;
  uint32_t data_at, relocations_at, lines_at;
};

struct symbol_plan {
  uint32_t index;                    /* in the file, where auxiliary entries count too */
  uint32_t end_index;                /* after its scope; for a file, of the next file */
  uint32_t lines_offset, line_count; /* of a function, within its section's lines */
};

struct writer {
  struct diagnostics *diag;
  const struct coff_object *object;
  const struct format *format;
  struct arena *arena;
  struct section_plan *sections; /* the object's, then the blobs */
  unsigned section_count;
  GPtrArray *symbols; /* the object's, then those made for sections */
  struct symbol_plan *symbol_plans;
  uint32_t entry_count, symbols_at;
  GByteArray *out, *strings;
};

static inline unsigned relocation_count(const struct section_plan *plan) {
  return plan->blob ? 0 : plan->section->relocations->len;
}

static inline unsigned line_count(const struct section_plan *plan) {
  return plan->lines ? plan->lines->len / LINE_BYTES : 0;
}

/* Before COFF2 a file symbol is named ".file", and the file's name is its auxiliary entry. */
static inline bool has_details(const struct writer *writer, const struct coff_symbol *symbol) {
  if (symbol->storage_class == COFF_CLASS_FILE)
    return writer->object->version < COFF_LATEST_VERSION;
  return symbol->has_details || symbol->names_section;
}

static inline bool is_mark(const struct coff_symbol *symbol, const char *name) {
  return symbol->storage_class >= COFF_CLASS_BLOCK && !strcmp(symbol->name, name);
}

/* Fills in all but `out` and `strings`. False after reporting what the version cannot hold. */
bool coff_plan_file(struct writer *writer);

#endif
