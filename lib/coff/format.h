/* The layout of a TI COFF file, shared by its reader and its writer.
 *
 * All fields are little-endian and unpadded. The order is: file header, optional header, section
 * headers, raw data, relocations, line numbers, symbols, strings. */
#ifndef C2XX_COFF_FORMAT_H
#define C2XX_COFF_FORMAT_H

#include "c2xx/coff.h"

enum {
  MAGIC_COFF1 = 0x00C1, /* COFF0 starts with the target instead */
  MAGIC_COFF2 = 0x00C2,
  TARGET_C2X = 0x0092,
  MAGIC_OPTIONAL_HEADER = 0x0108,

  FILE_NO_RELOCATIONS = 0x0001,
  FILE_EXECUTABLE = 0x0002,
  FILE_C2XX = 0x0080,
  FILE_LITTLE_ENDIAN = 0x0100,

  ALIGNMENT_POSITION = 8, /* in a section's flags */
  ALIGNMENT_MASK = 0x0F00,

  SECTION_UNDEFINED = 0, /* a symbol's section number, beside the real ones from 1 */
  SECTION_ABSOLUTE = -1,
  SECTION_DEBUG = -2,
  SYMBOL_OWN_SECTION = -1, /* a relocation's symbol index */

  NAME_BYTES = 8,
  AUXILIARY_NAME_BYTES = 14,
  OPTIONAL_HEADER_BYTES = 28,
  SYMBOL_BYTES = 18,
  LINE_BYTES = 6,
};

/* The widths, in bytes, that differ between COFF0, COFF1 and COFF2. */
struct format {
  unsigned file_header, section_header, relocation;
  unsigned count;        /* a section's counts and flags; its run page and page are half as wide */
  unsigned symbol_index; /* in a relocation */
};

extern const struct format coff_formats[COFF_LATEST_VERSION + 1];

/* bytes.c: fields of 1 to 4 bytes */

/* Reading past the end gives zeros and sets `overrun`. */
struct cursor {
  const uint8_t *data;
  size_t size_bytes, at;
  bool overrun;
};

uint32_t coff_take(struct cursor *cursor, unsigned bytes);
/* The next `bytes` bytes, or NULL. */
const uint8_t *coff_take_bytes(struct cursor *cursor, uint64_t bytes);
/* A NUL-terminated string, or NULL. */
const char *coff_take_string(struct cursor *cursor);
void coff_put_field(GByteArray *out, uint32_t value, unsigned bytes);
void coff_put_string(GByteArray *out, const char *text); /* with its NUL */

/* relocation.c */

/* 0 for an unknown type. */
unsigned coff_relocation_words(enum coff_relocation_type type);
/* The file keeps an addend in the field, or for some types in the entry's `displacement`. */
int32_t coff_stored_addend(enum coff_relocation_type type, const uint16_t *words,
                           uint16_t displacement);
/* Returns the displacement. */
uint16_t coff_store_addend(enum coff_relocation_type type, uint16_t *words, int32_t addend);

/* blob.c */

#define BLOB_PREFIX ".c2xx."

/* The object's blobs, with those made of its notes and of the lines that COFF cannot hold. */
GPtrArray *coff_blobs_to_write(struct arena *arena, const struct coff_object *object);
/* A blob as the contents of its section. */
GByteArray *coff_blob_pack(const struct coff_blob *blob);
bool coff_blob_unpack(struct coff_object *object, struct cursor contents);
/* Turns the blobs of notes and lines back into what they were made of. */
bool coff_absorb_blobs(struct diagnostics *diag, struct coff_object *object);

/* long_names.c */

/* How much of a section's name COFF0 and COFF1 show: ".text:_main" becomes ".text". */
size_t coff_short_name_length(const char *name);
/* Warns of each name that the object's version cannot hold. NULL if there is none. */
struct coff_blob *coff_long_names_blob(struct diagnostics *diag, struct arena *arena,
                                       const struct coff_object *object);
bool coff_restore_long_names(struct diagnostics *diag, struct coff_object *object);

/* object.c */

/* The line of the function's .bf, or 0. */
uint32_t coff_first_line(const struct coff_object *object, const struct coff_symbol *function);
/* Whether one of COFF's own line entries can hold the line. */
bool coff_line_is_native(const struct coff_line *line, uint32_t first_line);
bool coff_symbol_is_function(const struct coff_symbol *symbol);
bool coff_symbol_is_tag(const struct coff_symbol *symbol);

#endif
