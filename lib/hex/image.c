/* A hex or raw file as an executable.
 *
 * No format says what its addresses count. Consecutive records tell: where the next one starts half
 * a record's length further on, they count words. */
#include "c2xx/files.h"
#include "convert.h"

#include <string.h>

enum { JUMP_HIGH_BYTE = 0x79, BOTH_BYTES = 3 };

struct cell {
  uint8_t bytes[ISA_WORD_BYTES]; /* in the file's order */
  uint8_t present;               /* one bit for each */
};

struct loader {
  struct diagnostics *diag;
  const char *name;
  struct hex_read_options options; /* without defaults */
  struct cell *cells;              /* of all pages, one after the other */
};

static enum hex_format detect_format(const char *name, const char *text, const char *end) {
  if (!g_ascii_strcasecmp(file_extension(name), hex_formats[HEX_BINARY].extension))
    return HEX_BINARY;
  while (text < end && g_ascii_isspace(*text))
    text++;
  for (enum hex_format format = HEX_INTEL; format < HEX_FORMAT_COUNT; format++)
    if (text < end && *text && strchr(hex_formats[format].first_characters, *text))
      return format;
  return HEX_DETECT;
}

static enum hex_unit detect_unit(enum hex_format format, const GArray *records) {
  unsigned word_steps = 0, byte_steps = 0;
  bool splits_words = false; /* if its addresses were to count bytes */
  for (unsigned i = 0; i < records->len; i++) {
    const struct record *record = &g_array_index(records, struct record, i);
    if (record->count % ISA_WORD_BYTES)
      return HEX_BYTE_ADDRESSES;
    splits_words |= record->address % ISA_WORD_BYTES;
    word_steps += i && record->address == record[-1].address + record[-1].count / ISA_WORD_BYTES;
    byte_steps += i && record->address == record[-1].address + record[-1].count;
  }
  bool counts_words = word_steps || splits_words || (format == HEX_TI_TAGGED && !byte_steps);
  return counts_words ? HEX_WORD_ADDRESSES : HEX_BYTE_ADDRESSES;
}

/* TI's converter puts the page above the 16 bits of a Motorola record's word address. */
static bool load_record(struct loader *loader, const struct record *record) {
  struct location where = {.file = loader->name, .line = record->line};
  bool counts_words = loader->options.unit == HEX_WORD_ADDRESSES;
  unsigned pages = counts_words && loader->options.format == HEX_MOTOROLA ? PAGE_COUNT : 1;
  uint64_t first = (uint64_t)record->address * (counts_words ? ISA_WORD_BYTES : 1) +
                   loader->options.origin * ISA_WORD_BYTES;
  if (first + record->count > pages * MAX_ADDRESSES) {
    diag_error(loader->diag, where, "the data goes beyond the %d words that the chip can address",
               ISA_SPACE_WORDS);
    return false;
  }
  for (unsigned i = 0; i < record->count; i++) {
    struct cell *cell = &loader->cells[(first + i) / ISA_WORD_BYTES];
    unsigned half = (first + i) % ISA_WORD_BYTES;
    if (cell->present >> half & 1 && cell->bytes[half] != record->bytes[i]) {
      diag_error(loader->diag, where,
                 "word 0x%04tX is given twice, with different values; see --addresses",
                 cell - loader->cells);
      return false;
    }
    cell->bytes[half] = record->bytes[i];
    cell->present |= 1 << half;
  }
  return true;
}

static uint16_t word_of(const struct loader *loader, const struct cell *cell) {
  unsigned high = loader->options.order == HEX_LOW_FIRST;
  return cell->bytes[high] << BYTE_BITS | cell->bytes[!high];
}

static void add_section(const struct loader *loader, struct coff_object *image, unsigned first,
                        unsigned end) {
  g_autofree char *name = g_strdup_printf(".image%u", image->sections->len + 1);
  struct coff_section *section = coff_add_section(image, name, COFF_DATA);
  section->page = section->run_page = first / ISA_SPACE_WORDS;
  section->load_address = section->run_address = first % ISA_SPACE_WORDS;
  section->size_words = end - first;
  section->words = ARENA_ARRAY(image->arena, uint16_t, section->size_words);
  for (unsigned i = first; i < end; i++)
    section->words[i - first] = word_of(loader, &loader->cells[i]);
}

static struct coff_object *make_image(const struct loader *loader) {
  g_autoptr(coff_object) image = coff_object_new(loader->name);
  image->executable = true;
  for (unsigned first = 0, end; first < PAGE_COUNT * ISA_SPACE_WORDS; first = MAX(end, first + 1)) {
    unsigned page_end = (first / ISA_SPACE_WORDS + 1) * ISA_SPACE_WORDS;
    for (end = first; end < page_end && loader->cells[end].present == BOTH_BYTES;)
      end++;
    if (end > first) {
      add_section(loader, image, first, end);
    } else if (loader->cells[first].present) {
      diag_error(loader->diag, IN_FILE(loader->name),
                 "it holds only one byte of word 0x%04X; an image must hold whole words", first);
      return NULL;
    }
  }
  if (!image->sections->len)
    diag_error(loader->diag, IN_FILE(loader->name), "it holds no data");
  return image->sections->len ? g_steal_pointer(&image) : NULL;
}

/* The reset vector is nearly always a branch. */
static void check_order(const struct loader *loader) {
  uint16_t first = word_of(loader, loader->cells);
  if (first >> BYTE_BITS != JUMP_HIGH_BYTE && (uint8_t)first == JUMP_HIGH_BYTE)
    diag_warning(loader->diag, IN_FILE(loader->name),
                 "the reset vector would be a branch with the other byte order; try --order=%s",
                 loader->options.order == HEX_LOW_FIRST ? "high" : "low");
}

static struct coff_object *load(struct loader *loader, const GArray *records) {
  struct hex_read_options *options = &loader->options;
  bool has_order = options->order != HEX_ORDER_DEFAULT;
  if (options->unit == HEX_UNIT_DEFAULT)
    options->unit = detect_unit(options->format, records);
  if (!has_order)
    options->order = options->unit == HEX_WORD_ADDRESSES ? HEX_HIGH_FIRST : HEX_LOW_FIRST;

  for (unsigned i = 0; i < records->len; i++)
    if (!load_record(loader, &g_array_index(records, struct record, i)))
      return NULL;
  if (!has_order)
    check_order(loader);
  return make_image(loader);
}

struct coff_object *hex_parse_image(struct diagnostics *diag, const char *name, const void *data,
                                    size_t size_bytes, const struct hex_read_options *options) {
  static const char byte_order_mark[] = {'\xEF', '\xBB', '\xBF'};
  struct loader loader = {diag, name, .options = options ? *options : (struct hex_read_options){0}};
  enum hex_format *format = &loader.options.format;
  if (*format == HEX_DETECT &&
      (coff_is_object(data, size_bytes) || coff_is_archive(data, size_bytes)))
    return coff_parse(diag, name, data, size_bytes);
  const char *start = size_bytes ? data : "", *end = start + size_bytes;
  bool has_mark = size_bytes >= sizeof byte_order_mark &&
                  !memcmp(start, byte_order_mark, sizeof byte_order_mark);
  const char *text = has_mark ? start + sizeof byte_order_mark : start;
  if (*format == HEX_DETECT && (*format = detect_format(name, text, end)) == HEX_DETECT) {
    diag_error(diag, IN_FILE(name),
               !size_bytes
                   ? "the file is empty"
                   : "not a COFF file or a hex file; for a raw image, give --format=binary");
    return NULL;
  }
  struct arena *arena = arena_new();
  struct record_parser parser = {.diag = diag,
                                 .arena = arena,
                                 .name = name,
                                 .at = *format == HEX_BINARY ? start : text,
                                 .end = end,
                                 .line = 1,
                                 .records = arena_array(arena, sizeof(struct record))};
  hex_formats[*format].parse(&parser);
  if (*format != HEX_ASCII && hex_has_more(&parser)) /* there, a checksum may follow the end */
    diag_warning(diag, (struct location){.file = name, .line = parser.line},
                 "what follows the end record is ignored");
  loader.cells = ARENA_ARRAY(arena, struct cell, PAGE_COUNT * ISA_SPACE_WORDS);
  struct coff_object *image = parser.failed ? NULL : load(&loader, parser.records);
  arena_free(arena);
  return image;
}

struct coff_object *hex_read_image(struct diagnostics *diag, const char *path,
                                   const struct hex_read_options *options) {
  g_autoptr(GBytes) bytes = file_read(diag, NOWHERE, path);
  return bytes ? hex_parse_image(diag, path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                                 options)
               : NULL;
}
