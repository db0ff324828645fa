/* Records as the text of each format. */
#include "convert.h"

#include <string.h>

static const struct record *record_at(const struct records *records, unsigned index) {
  return &g_array_index(records->list, struct record, index);
}

unsigned hex_byte_sum(const void *bytes, size_t count) {
  unsigned sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += ((const uint8_t *)bytes)[i];
  return sum;
}

unsigned hex_tektronix_sum(const char *text, size_t length) {
  unsigned sum = 0;
  for (size_t i = 0; i < length; i++)
    sum += g_ascii_xdigit_value(text[i]);
  return sum;
}

/* Each of these returns the sum of the bytes that it has written. */
static unsigned put_bytes(GString *out, const uint8_t *bytes, unsigned count) {
  for (unsigned i = 0; i < count; i++)
    g_string_append_printf(out, "%02X", bytes[i]);
  return hex_byte_sum(bytes, count);
}

static unsigned put_number(GString *out, uint32_t number, unsigned count) {
  uint32_t big_endian = GUINT32_TO_BE(number);
  return put_bytes(out, (const uint8_t *)&big_endian + sizeof big_endian - count, count);
}

/* :COUNT ADDRESS TYPE DATA CHECKSUM, where all bytes add up to 0 */
static void put_intel(GString *out, enum intel_type type, const struct record *record) {
  g_string_append_c(out, ':');
  unsigned sum = put_number(out, record->count, 1);
  sum += put_number(out, record->address, 2);
  sum += put_number(out, type, 1);
  sum += put_bytes(out, record->bytes, record->count);
  g_string_append_printf(out, "%02X\n", (uint8_t)-sum);
}

void hex_write_intel(GString *out, const struct records *records) {
  uint8_t upper[2] = {0};
  for (unsigned i = 0; i < records->list->len; i++) {
    const struct record *record = record_at(records, i);
    if (record->address >> ISA_WORD_BITS != upper[1]) {
      upper[1] = record->address >> ISA_WORD_BITS;
      put_intel(out, INTEL_LINEAR, &(struct record){.bytes = upper, .count = sizeof upper});
    }
    put_intel(out, INTEL_DATA, record);
  }
  put_intel(out, INTEL_END, &(struct record){0});
}

/* S TYPE COUNT ADDRESS DATA CHECKSUM, where all bytes add up to FF */
static void put_motorola(GString *out, unsigned type, unsigned address_bytes,
                         const struct record *record) {
  g_string_append_printf(out, "S%u", type);
  unsigned sum = put_number(out, address_bytes + record->count + 1, 1);
  sum += put_number(out, record->address, address_bytes);
  sum += put_bytes(out, record->bytes, record->count);
  g_string_append_printf(out, "%02X\n", (uint8_t)~sum);
}

/* Addresses of 2, 3 and 4 bytes are in the records S1, S2 and S3, and end with S9, S8 and S7. */
void hex_write_motorola(GString *out, const struct records *records) {
  enum { DATA_TYPE_BIAS = 1, END_TYPE_SUM = 11 };
  unsigned count = records->list->len;
  bool is_wide = count && record_at(records, count - 1)->address > UINT16_MAX;
  unsigned address_bytes = MAX(records->address_bytes, is_wide ? 3 : 2);
  put_motorola(out, 0, 2, &(struct record){.bytes = (const uint8_t *)"c2xx", .count = 4});
  for (unsigned i = 0; i < count; i++)
    put_motorola(out, address_bytes - DATA_TYPE_BIAS, address_bytes, record_at(records, i));
  put_motorola(out, END_TYPE_SUM - address_bytes, address_bytes, &(struct record){0});
}

/* The characters of a line, up to the tag 7, add up to 0 with the checksum. */
static void end_tagged_line(GString *out, size_t start) {
  g_string_append_c(out, '7');
  g_string_append_printf(out, "%04XF\n",
                         (uint16_t)-hex_byte_sum(out->str + start, out->len - start));
}

/* Tags: K a name, 9 an address, B two bytes, * one byte, : the end. */
void hex_write_ti_tagged(GString *out, const struct records *records) {
  size_t start = out->len;
  end_tagged_line(g_string_append(out, "K0009c2xx"), start);
  for (unsigned i = 0; i < records->list->len; i++) {
    const struct record *record = record_at(records, i);
    start = out->len;
    put_number(g_string_append_c(out, '9'), record->address, 2);
    for (unsigned k = 0; k < record->count; k += ISA_WORD_BYTES) {
      unsigned count = MIN(record->count - k, ISA_WORD_BYTES);
      put_bytes(g_string_append_c(out, count == ISA_WORD_BYTES ? 'B' : '*'), record->bytes + k,
                count);
    }
    end_tagged_line(out, start);
  }
  g_string_append(out, ":\n");
}

/* %LENGTH TYPE CHECKSUM 8 ADDRESS DATA, where the checksum adds up the other digits */
static void put_tektronix(GString *out, char type, const struct record *record) {
  enum { HEAD_DIGITS = 5 };
  g_autoptr(GString) body = g_string_new("8");
  put_number(body, record->address, 4);
  put_bytes(body, record->bytes, record->count);
  g_autofree char *head = g_strdup_printf("%02zX%c", HEAD_DIGITS + body->len, type);
  unsigned sum = hex_tektronix_sum(head, strlen(head)) + hex_tektronix_sum(body->str, body->len);
  g_string_append_printf(out, "%%%s%02X%s\n", head, (uint8_t)sum, body->str);
}

void hex_write_tektronix(GString *out, const struct records *records) {
  for (unsigned i = 0; i < records->list->len; i++)
    put_tektronix(out, '6', record_at(records, i));
  put_tektronix(out, '8', &(struct record){0});
}

/* Every line has its address, since only that tells a reader what addresses count. */
void hex_write_ascii(GString *out, const struct records *records) {
  g_string_append_c(out, ASCII_START);
  for (unsigned i = 0; i < records->list->len; i++) {
    const struct record *record = record_at(records, i);
    g_string_append_printf(out, " $A%04X,\n", record->address);
    for (unsigned k = 0; k < record->count; k++)
      g_string_append_printf(out, "%02X ", record->bytes[k]);
    g_string_append_c(out, '\n');
  }
  g_string_append_printf(out, "%c\n", ASCII_END);
}

/* The conversion has filled every gap. */
void hex_write_binary(GString *out, const struct records *records) {
  for (unsigned i = 0; i < records->list->len; i++)
    g_string_append_len(out, (const char *)record_at(records, i)->bytes,
                        record_at(records, i)->count);
}
