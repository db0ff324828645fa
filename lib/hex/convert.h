/* Between an image and the records of a file.
 *
 * The model is that of TI's converter. Memory is 16 or 8 bits wide; in the latter a word takes two
 * addresses. A range of it is split over as many files as its width needs. */
#ifndef C2XX_HEX_CONVERT_H
#define C2XX_HEX_CONVERT_H

#include "c2xx/hex.h"

enum {
  BYTE_BITS = 8,
  MAX_ADDRESSES = ISA_SPACE_WORDS * ISA_WORD_BYTES, /* of one page, in memory of any width */
  PAGE_COUNT = 3,
  ERASED_WORD = 0xFFFF,
};

/* Bytes at consecutive addresses. */
struct record {
  uint32_t address;
  const uint8_t *bytes;
  unsigned count;
  unsigned line; /* in the file that it was read from */
};

/* What one output file holds. */
struct records {
  GArray *list;           /* of struct record, in ascending order */
  unsigned address_bytes; /* the fewest that a Motorola record may use */
};

/* A text being parsed into records. */
struct record_parser {
  struct diagnostics *diag;
  struct arena *arena;
  const char *name, *at, *end;
  unsigned line;
  GArray *records;
  bool failed;
};

struct format {
  const char *name;
  const char *extension;
  char ti_letter; /* dsphex's option, and the start of its extensions */
  const char *first_characters;
  unsigned record_bytes;
  uint32_t max_address;
  void (*write)(GString *out, const struct records *records);
  void (*parse)(struct record_parser *parser);
};

/* formats.c */

extern const struct format hex_formats[HEX_FORMAT_COUNT];

/* Each reads the value of an option; false, with `error` set, if it is none of the choices. */
bool hex_parse_format(const char *text, enum hex_format *format, GError **error);
bool hex_parse_order(const char *text, enum hex_order *order, GError **error);
bool hex_parse_unit(const char *text, enum hex_unit *unit, GError **error);
/* 123, 0x7B or 7Bh. */
bool hex_parse_number(const char *text, unsigned max, unsigned *number, GError **error);

/* write_records.c and parse_records.c */

void hex_write_intel(GString *out, const struct records *records);
void hex_write_motorola(GString *out, const struct records *records);
void hex_write_ti_tagged(GString *out, const struct records *records);
void hex_write_tektronix(GString *out, const struct records *records);
void hex_write_ascii(GString *out, const struct records *records);
void hex_write_binary(GString *out, const struct records *records);

void hex_parse_intel(struct record_parser *parser);
void hex_parse_motorola(struct record_parser *parser);
void hex_parse_ti_tagged(struct record_parser *parser);
void hex_parse_tektronix(struct record_parser *parser);
void hex_parse_ascii(struct record_parser *parser);
void hex_parse_binary(struct record_parser *parser);

/* Whether anything but blanks and padding is left. */
bool hex_has_more(const struct record_parser *parser);

/* The sum of the characters' values, as Tektronix counts them. */
unsigned hex_tektronix_sum(const char *text, size_t length);
unsigned hex_byte_sum(const void *bytes, size_t count);

enum intel_type {
  INTEL_DATA,
  INTEL_END,
  INTEL_SEGMENT,
  INTEL_SEGMENT_START,
  INTEL_LINEAR,
  INTEL_LINEAR_START
};
enum { ASCII_START = '\002', ASCII_END = '\003' };

/* convert.c */

/* A range of memory, in addresses of its own width. */
struct rom {
  const char *name; /* or NULL */
  unsigned page;
  unsigned origin, length; /* a length of 0: up to the last word that the image has there */
  unsigned memory_bits, file_bits;
  bool is_filled;
  unsigned fill;
  GPtrArray *paths; /* one for each part of the width, the low bits first */
};

struct selection {
  const char *section;
  bool has_address; /* in place of its load address; in the memory's own units */
  unsigned address;
};

enum boot_kind { BOOT_NONE, BOOT_SPI, BOOT_C203 };

struct conversion {
  struct diagnostics *diag;
  struct arena *arena;
  enum hex_format format;
  enum hex_order order;
  bool counts_bytes; /* addresses in a 16-bit file are doubled */
  bool from_zero;    /* addresses count from the origin of the range */
  bool joins_pages;  /* the one range takes every page, whose number tops the address */
  unsigned address_bytes;
  GPtrArray *roms;
  GArray *selections;   /* of struct selection; all sections if empty */
  const char *map_path; /* if set, gets a description of each file */
  enum boot_kind boot;
  unsigned boot_origin; /* of the packet, in the memory's own units */
  unsigned boot_fill;   /* of the gaps within it */
};

unsigned hex_file_count(const struct rom *rom);
bool hex_is_converted(const struct conversion *conversion, const struct coff_section *section);
/* Warns of selected sections that the image lacks. False, after an error, if it is not linked. */
bool hex_check_selections(const struct conversion *conversion, const struct coff_object *image);
/* Writes the files of every range and the map, once all ranges are converted. */
bool hex_convert(const struct conversion *conversion, const struct coff_object *image);

/* boot.c */

bool hex_parse_boot(const char *text, enum boot_kind *kind, GError **error);
/* Like hex_convert(), but the files hold the image as the packet for a boot ROM. */
bool hex_convert_to_packet(const struct conversion *conversion, const struct coff_object *image);

/* ti_options.c */

/* In a range that the request has not been completed for; its widths are then 0. */
enum { FILL_NOT_GIVEN = 1 << ISA_WORD_BITS };

/* What dsphex is told, by its command line and its command files. */
struct ti_request {
  struct conversion conversion;
  struct rom defaults;
  const char *input;
  GPtrArray *output_paths;
  GHashTable *ignored_options;
  unsigned command_files;
  bool boots_all, has_boot_origin;
  unsigned boot_selections; /* of the sections that SECTIONS marks for the boot table */
};

/* `text` must live as long as the request. */
bool hex_parse_ti_text(struct ti_request *request, const char *name, const char *text);
bool hex_parse_ti_arguments(struct ti_request *request, char **arguments);

#endif
