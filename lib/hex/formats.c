/* The table of formats, and the options that choose among them. */
#include "convert.h"

#include "c2xx/number.h"

#include <string.h>

const struct format hex_formats[HEX_FORMAT_COUNT] = {
    [HEX_INTEL] = {"intel", ".hex", 'i', ":", 32, UINT32_MAX, hex_write_intel, hex_parse_intel},
    [HEX_MOTOROLA] = {"motorola", ".srec", 'm', "S", 32, UINT32_MAX, hex_write_motorola,
                      hex_parse_motorola},
    [HEX_TI_TAGGED] = {"ti-tagged", ".tag", 't', "K09", 16, UINT16_MAX, hex_write_ti_tagged,
                       hex_parse_ti_tagged},
    [HEX_TEKTRONIX] = {"tektronix", ".tek", 'x', "%", 32, UINT32_MAX, hex_write_tektronix,
                       hex_parse_tektronix},
    [HEX_ASCII] = {"ascii", ".txt", 'a', "\002", 16, UINT32_MAX, hex_write_ascii, hex_parse_ascii},
    [HEX_BINARY] = {"binary", ".bin", 'b', "", 32, UINT32_MAX, hex_write_binary, hex_parse_binary},
};

static bool reject(GError **error, const char *text, const char *expected) {
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "'%s' is not %s", text, expected);
  return false;
}

bool hex_parse_format(const char *text, enum hex_format *format, GError **error) {
  for (*format = HEX_INTEL; *format < HEX_FORMAT_COUNT; ++*format)
    if (!g_ascii_strcasecmp(text, hex_formats[*format].name))
      return true;
  *format = HEX_DETECT;
  return reject(error, text, "a format: " HEX_FORMAT_NAMES);
}

bool hex_parse_order(const char *text, enum hex_order *order, GError **error) {
  *order = !g_ascii_strcasecmp(text, "low") || !g_ascii_strcasecmp(text, "LS") ? HEX_LOW_FIRST
           : !g_ascii_strcasecmp(text, "high") || !g_ascii_strcasecmp(text, "MS")
               ? HEX_HIGH_FIRST
               : HEX_ORDER_DEFAULT;
  return *order != HEX_ORDER_DEFAULT || reject(error, text, "a byte order: low (LS) or high (MS)");
}

bool hex_parse_unit(const char *text, enum hex_unit *unit, GError **error) {
  *unit = !strcmp(text, "bytes")   ? HEX_BYTE_ADDRESSES
          : !strcmp(text, "words") ? HEX_WORD_ADDRESSES
                                   : HEX_UNIT_DEFAULT;
  return *unit != HEX_UNIT_DEFAULT || reject(error, text, "what addresses count: bytes or words");
}

bool hex_parse_number(const char *text, unsigned max, unsigned *number, GError **error) {
  int64_t value;
  if (!number_parse(text, 0, max, &value)) {
    g_autofree char *expected = g_strdup_printf("a number from 0 to 0x%X", max);
    return reject(error, text, expected);
  }
  *number = value;
  return true;
}

static gboolean take_read_option(const char *name, const char *text, void *data, GError **error) {
  struct hex_read_options *options = data;
  if (!strcmp(name, "--format"))
    return hex_parse_format(text, &options->format, error);
  if (!strcmp(name, "--order"))
    return hex_parse_order(text, &options->order, error);
  if (!strcmp(name, "--addresses"))
    return hex_parse_unit(text, &options->unit, error);
  return hex_parse_number(text, UINT16_MAX, &options->origin, error);
}

GOptionGroup *hex_read_option_group(struct hex_read_options *options) {
  static const GOptionEntry entries[] = {
      {"format", 0, 0, G_OPTION_ARG_CALLBACK, take_read_option, HEX_FORMAT_NAMES, "NAME"},
      {"order", 0, 0, G_OPTION_ARG_CALLBACK, take_read_option, "Which byte of a word comes first",
       "low|high"},
      {"addresses", 0, 0, G_OPTION_ARG_CALLBACK, take_read_option,
       "What the file's addresses count", "bytes|words"},
      {"origin", 0, 0, G_OPTION_ARG_CALLBACK, take_read_option,
       "The word address of the file's address 0", "ADDRESS"},
      {0},
  };
  GOptionGroup *group =
      g_option_group_new("image", "Hex and raw images (by default, found from the file):",
                         "Show the options for hex and raw images", options, NULL);
  g_option_group_add_entries(group, entries);
  return group;
}
