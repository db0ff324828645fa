/* The files that device programmers take and give: hex records and raw binary. */
#ifndef C2XX_HEX_H
#define C2XX_HEX_H

#include "c2xx/coff.h"

enum hex_format {
  HEX_DETECT, /* only for reading: by the contents; raw binary only if the name ends in .bin */
  HEX_INTEL,
  HEX_MOTOROLA,
  HEX_TI_TAGGED,
  HEX_TEKTRONIX, /* extended */
  HEX_ASCII,
  HEX_BINARY,
  HEX_FORMAT_COUNT
};

#define HEX_FORMAT_NAMES "intel, motorola, ti-tagged, tektronix, ascii or binary"

enum hex_order { HEX_ORDER_DEFAULT, HEX_LOW_FIRST, HEX_HIGH_FIRST };

/* What an address in the file counts. */
enum hex_unit { HEX_UNIT_DEFAULT, HEX_BYTE_ADDRESSES, HEX_WORD_ADDRESSES };

/* Zero-initialized, the reader finds format and unit by itself, and takes the low byte first if
 * addresses count bytes, else the high byte. */
struct hex_read_options {
  enum hex_format format;
  enum hex_order order;
  enum hex_unit unit;
  unsigned origin; /* added to each word address */
};

/* The options --format, --order, --addresses and --origin, for a command that reads images. Add the
 * group to a GOptionContext; parsing then fills in `options`. */
GOptionGroup *hex_read_option_group(struct hex_read_options *options);

/* An executable with one section for each run of words, no symbols, and its entry
 * at 0. A COFF file is returned as it is. NULL after an error. `options` may be NULL. */
struct coff_object *hex_parse_image(struct diagnostics *diag, const char *name, const void *data,
                                    size_t size_bytes, const struct hex_read_options *options);
struct coff_object *hex_read_image(struct diagnostics *diag, const char *path,
                                   const struct hex_read_options *options);

/* Words that a loader stores at consecutive addresses. */
struct hex_block {
  const char *section;
  enum coff_page page;
  uint32_t address, size_words;
  const uint16_t *words;
};

enum { HEX_RESET_VECTOR_WORDS = 2 };

/* Whether these words lie within the vectors and the password behind them. */
bool hex_holds_only_vectors(unsigned page, uint32_t address, uint32_t size_words);
/* Whether the section is the .cinit of a link with -cr, whose records a loader applies. */
bool hex_is_left_to_loader(const struct coff_section *section);
/* Those records and the loaded sections, as struct hex_block. The image owns the array. NULL after
 * an error. */
GArray *hex_blocks_to_load(struct diagnostics *diag, const struct coff_object *image);

/* Parses a command file of dsphex, and the ones that it names, without converting anything. */
bool hex_check_command_file(struct diagnostics *diag, const char *name, const char *text);

/* The commands c2xx-hex and dsphex. Each returns its exit status. */
int hex_command(char **argv);
int hex_ti_command(char **argv);

#endif
