/* The text of each format as records. Checksums are verified, and a file without its end record
 * counts as truncated. The first error moves to the end of the text, which stops every loop. */
#include "convert.h"

#include <string.h>

enum { DIGIT_BITS = 4 };

static void fail(struct record_parser *parser, const char *message) {
  if (!parser->failed)
    diag_error(parser->diag, (struct location){.file = parser->name, .line = parser->line}, "%s",
               message);
  parser->failed = true;
  parser->at = parser->end;
}

static char peek(const struct record_parser *parser) {
  return parser->at < parser->end ? *parser->at : '\0';
}

/* The next character that is not a blank. */
static char take_mark(struct record_parser *parser) {
  while (g_ascii_isspace(peek(parser))) {
    char blank = *parser->at++;
    parser->line += blank == '\n' || (blank == '\r' && peek(parser) != '\n');
  }
  if (parser->at < parser->end)
    return *parser->at++;
  fail(parser, "the file is truncated: it has no end record");
  return '\0';
}

static bool start_record(struct record_parser *parser, char mark) {
  if (take_mark(parser) != mark)
    fail(parser, "expected the start of a record");
  return !parser->failed;
}

static uint32_t take_digits(struct record_parser *parser, unsigned count) {
  uint32_t number = 0;
  for (; count && g_ascii_isxdigit(peek(parser)); count--)
    number = number << DIGIT_BITS | g_ascii_xdigit_value(*parser->at++);
  if (count)
    fail(parser, "the record is too short, or has a character that is not a hexadecimal digit");
  return number;
}

static uint8_t *take_bytes(struct record_parser *parser, unsigned count) {
  uint8_t *bytes = arena_alloc(parser->arena, count);
  for (unsigned i = 0; i < count; i++)
    bytes[i] = take_digits(parser, 2);
  return bytes;
}

static uint32_t big_endian(const uint8_t *bytes, unsigned count) {
  uint32_t number = 0;
  while (count--)
    number = number << BYTE_BITS | *bytes++;
  return number;
}

static void check_sum(struct record_parser *parser, bool is_right) {
  if (!is_right)
    fail(parser, "the checksum is wrong");
}

static void add(struct record_parser *parser, uint32_t address, const uint8_t *bytes,
                unsigned count) {
  struct record record = {address, bytes, count, parser->line};
  if (parser->records->len > 2 * PAGE_COUNT * MAX_ADDRESSES)
    fail(parser, "the file holds more than the chip can address");
  else if (count)
    g_array_append_val(parser->records, record);
}

void hex_parse_intel(struct record_parser *parser) {
  enum { ADDRESS = 0, TYPE = 2, DATA = 3, SEGMENT_SHIFT = 4 };
  uint32_t base = 0;
  while (start_record(parser, ':')) {
    unsigned count = take_digits(parser, 2);
    const uint8_t *bytes = take_bytes(parser, DATA + count + 1);
    check_sum(parser, !(uint8_t)(count + hex_byte_sum(bytes, DATA + count + 1)));
    if (bytes[TYPE] == INTEL_END)
      return;
    if (bytes[TYPE] == INTEL_DATA)
      add(parser, base + big_endian(bytes + ADDRESS, 2), bytes + DATA, count);
    else if (bytes[TYPE] == INTEL_SEGMENT || bytes[TYPE] == INTEL_LINEAR)
      base = big_endian(bytes + DATA, count)
             << (bytes[TYPE] == INTEL_LINEAR ? ISA_WORD_BITS : SEGMENT_SHIFT);
    else if (bytes[TYPE] > INTEL_LINEAR_START)
      fail(parser, "the record has an unknown type");
  }
}

bool hex_has_more(const struct record_parser *parser) {
  const char *at = parser->at;
  while (at < parser->end && !g_ascii_isgraph(*at))
    at++;
  return at < parser->end;
}

/* A file without a start address may end with its count of records (S5, S6) instead. */
void hex_parse_motorola(struct record_parser *parser) {
  enum { LAST_DATA_TYPE = 3, FIRST_END_TYPE = 7 };
  while (start_record(parser, 'S')) {
    unsigned type = take_digits(parser, 1), count = take_digits(parser, 2);
    const uint8_t *bytes = take_bytes(parser, count);
    unsigned address_bytes = type + 1;
    check_sum(parser, (uint8_t)(count + hex_byte_sum(bytes, count)) == UINT8_MAX);
    if (type >= FIRST_END_TYPE || (type > LAST_DATA_TYPE && !hex_has_more(parser)))
      return;
    if (type && type <= LAST_DATA_TYPE && count <= address_bytes)
      fail(parser, "the record is too short");
    else if (type && type <= LAST_DATA_TYPE)
      add(parser, big_endian(bytes, address_bytes), bytes + address_bytes,
          count - address_bytes - 1);
  }
}

void hex_parse_tektronix(struct record_parser *parser) {
  enum { SYMBOLS = 3, DATA = 6, END = 8, SUM_AT = 3, HEAD_DIGITS = 6 };
  while (start_record(parser, '%')) {
    const char *start = parser->at;
    unsigned length = take_digits(parser, 2), type = take_digits(parser, 1),
             sum = take_digits(parser, 2);
    if (type == SYMBOLS) {
      while (g_ascii_isgraph(peek(parser)))
        parser->at++;
      continue;
    }
    unsigned address_digits = take_digits(parser, 1);
    uint32_t address = take_digits(parser, address_digits);
    unsigned count = (length - MIN(length, HEAD_DIGITS + address_digits)) / 2;
    const uint8_t *bytes = take_bytes(parser, count);
    if (!parser->failed)
      check_sum(parser, sum == (uint8_t)(hex_tektronix_sum(start, parser->at - start) -
                                         hex_tektronix_sum(start + SUM_AT, 2)));
    if (type == END)
      return;
    if (type != DATA)
      fail(parser, "the record has an unknown type");
    add(parser, address, bytes, count);
  }
}

/* In the last two formats, data runs on from one address until the next. */
struct stream {
  uint32_t address;
  GByteArray *bytes;
};

static void move_stream(struct record_parser *parser, struct stream *stream, uint32_t address) {
  unsigned count = stream->bytes->len;
  add(parser, stream->address, arena_copy(parser->arena, stream->bytes->data, count), count);
  g_byte_array_set_size(stream->bytes, 0);
  stream->address = address;
}

static void take_stream_bytes(struct record_parser *parser, struct stream *stream, unsigned count) {
  while (count--)
    g_byte_array_append(stream->bytes, &(uint8_t){take_digits(parser, 2)}, 1);
}

static void skip_characters(struct record_parser *parser, size_t count) {
  parser->at += MIN(count, (size_t)(parser->end - parser->at));
}

static void take_tag(struct record_parser *parser, struct stream *stream, char tag,
                     const char *line) {
  enum { FIELD_DIGITS = 4, HEADER_NAME_BYTES = 8 };
  if (tag == 'B' || tag == '*') {
    take_stream_bytes(parser, stream, tag == 'B' ? ISA_WORD_BYTES : 1);
    return;
  }
  unsigned sum = tag == '7' ? hex_byte_sum(line, parser->at - line) : 0;
  uint32_t field = take_digits(parser, FIELD_DIGITS);
  if (tag == '9')
    move_stream(parser, stream, field);
  else if (tag == '7')
    check_sum(parser, !(uint16_t)(sum + field));
  else if (tag == 'K' || tag == '0')
    skip_characters(parser, tag == '0' ? HEADER_NAME_BYTES : field - MIN(field, 1 + FIELD_DIGITS));
  else if (tag != '8')
    fail(parser, "the record has an unknown tag");
}

void hex_parse_ti_tagged(struct record_parser *parser) {
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  struct stream stream = {0, bytes};
  const char *line = NULL; /* where the next checksum starts */
  for (char tag; (tag = take_mark(parser)) != ':' && !parser->failed;) {
    line = line ? line : parser->at - 1;
    if (tag != 'F')
      take_tag(parser, &stream, tag, line);
    if (tag == 'F' || tag == '7')
      line = NULL;
  }
  move_stream(parser, &stream, 0);
}

void hex_parse_ascii(struct record_parser *parser) {
  enum { MAX_ADDRESS_DIGITS = 8 };
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  struct stream stream = {0, bytes};
  start_record(parser, ASCII_START);
  for (char mark; (mark = take_mark(parser)) != ASCII_END && !parser->failed;) {
    if (mark == '$') {
      char command = take_mark(parser); /* A: an address; S: a checksum */
      uint32_t number = 0;
      for (unsigned i = 0; i < MAX_ADDRESS_DIGITS && g_ascii_isxdigit(peek(parser)); i++)
        number = number << DIGIT_BITS | take_digits(parser, 1);
      if (command == 'A')
        move_stream(parser, &stream, number);
    } else if (!mark || !strchr(",.%'", mark)) {
      parser->at--;
      take_stream_bytes(parser, &stream, 1);
    }
  }
  move_stream(parser, &stream, 0);
}

void hex_parse_binary(struct record_parser *parser) {
  parser->line = 0;
  add(parser, 0, (const uint8_t *)parser->at, parser->end - parser->at);
  parser->at = parser->end;
}
