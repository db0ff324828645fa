/* Little-endian fields, read within bounds and written to a growing array. */
#include "format.h"

#include <limits.h>
#include <string.h>

const struct format coff_formats[COFF_LATEST_VERSION + 1] = {
    {.file_header = 20, .section_header = 40, .relocation = 10, .count = 2, .symbol_index = 2},
    {.file_header = 22, .section_header = 40, .relocation = 12, .count = 2, .symbol_index = 4},
    {.file_header = 22, .section_header = 48, .relocation = 12, .count = 4, .symbol_index = 4},
};

const uint8_t *coff_take_bytes(struct cursor *cursor, uint64_t bytes) {
  if (cursor->at > cursor->size_bytes || bytes > cursor->size_bytes - cursor->at)
    cursor->overrun = true;
  if (cursor->overrun || !cursor->data)
    return NULL;
  cursor->at += bytes;
  return cursor->data + cursor->at - bytes;
}

uint32_t coff_take(struct cursor *cursor, unsigned bytes) {
  const uint8_t *field = coff_take_bytes(cursor, bytes);
  uint32_t value = 0;
  while (field && bytes--)
    value = value << CHAR_BIT | field[bytes];
  return value;
}

const char *coff_take_string(struct cursor *cursor) {
  size_t length = 0;
  while (cursor->at + length < cursor->size_bytes && cursor->data[cursor->at + length])
    length++;
  return (const char *)coff_take_bytes(cursor, length + 1);
}

void coff_put_field(GByteArray *out, uint32_t value, unsigned bytes) {
  uint32_t little_endian = GUINT32_TO_LE(value);
  g_byte_array_append(out, (const uint8_t *)&little_endian, bytes);
}

void coff_put_string(GByteArray *out, const char *text) {
  g_byte_array_append(out, (const uint8_t *)text, strlen(text) + 1);
}
