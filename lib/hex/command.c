/* c2xx-hex: one range of one page, described by options. */
#include "c2xx/command.h"
#include "c2xx/files.h"
#include "convert.h"

#include <stdlib.h>
#include <string.h>

static const char summary[] =
    "Converts a linked program for a device programmer. Without --format, the output's\n"
    "extension decides: .hex (also the default), .srec or .s19, .tag, .tek, .txt or .bin.";

static const char examples[] =
    "Examples:\n"
    "  c2xx-hex motor.out -o motor.hex\n"
    "  c2xx-hex motor.out --format=motorola --addresses=words -o motor.s19\n"
    "  c2xx-hex motor.out --range=0-0x7FFF --order=high -o flash.bin\n"
    "  c2xx-hex motor.out --width=8 -o low.hex -o high.hex\n"
    "  c2xx-hex motor.out --boot=spi -o eeprom.bin\n";

struct texts {
  char *format, *order, *addresses, *fill, *range, *boot;
  char **outputs, **sections;
  int width_bits, page;
  gboolean from_zero;
};

/* Without --format, the output's extension decides, and failing that Intel's format. */
static enum hex_format format_of_path(const char *path) {
  static const char *const motorola_extensions[] = {".s19", ".s28", ".s37", ".mot", NULL};
  g_autofree char *extension = g_ascii_strdown(file_extension(path ? path : ""), -1);
  for (enum hex_format format = HEX_INTEL; format < HEX_FORMAT_COUNT; format++)
    if (g_str_equal(extension, hex_formats[format].extension))
      return format;
  return g_strv_contains(motorola_extensions, extension) ? HEX_MOTOROLA : HEX_INTEL;
}

static bool parse_range(const char *text, struct rom *rom, GError **error) {
  g_auto(GStrv) ends = g_strsplit(text, "-", 2);
  unsigned last = 0, cells_per_word = ISA_WORD_BITS / rom->memory_bits;
  if (g_strv_length(ends) == 2 && hex_parse_number(ends[0], UINT16_MAX, &rom->origin, NULL) &&
      hex_parse_number(ends[1], UINT16_MAX, &last, NULL) && last >= rom->origin) {
    rom->length = (last + 1 - rom->origin) * cells_per_word;
    rom->origin *= cells_per_word;
    return true;
  }
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
              "'%s' is not a range of word addresses, such as 0-0x7FFF", text);
  return false;
}

static bool parse_texts(const struct texts *texts, struct conversion *conversion, struct rom *rom,
                        GError **error) {
  enum hex_unit unit = HEX_UNIT_DEFAULT;
  conversion->format = format_of_path(texts->outputs ? texts->outputs[0] : NULL);
  if ((texts->format && !hex_parse_format(texts->format, &conversion->format, error)) ||
      (texts->order && !hex_parse_order(texts->order, &conversion->order, error)) ||
      (texts->addresses && !hex_parse_unit(texts->addresses, &unit, error)) ||
      (texts->boot && !hex_parse_boot(texts->boot, &conversion->boot, error)) ||
      (texts->fill && !hex_parse_number(texts->fill, UINT16_MAX, &rom->fill, error)))
    return false;
  bool counts_words =
      unit == HEX_WORD_ADDRESSES ||
      (unit == HEX_UNIT_DEFAULT && conversion->format == HEX_TI_TAGGED && !texts->boot);
  conversion->boot_fill = rom->fill;
  rom->memory_bits = counts_words || texts->width_bits == BYTE_BITS ? ISA_WORD_BITS : BYTE_BITS;
  rom->file_bits = texts->width_bits == BYTE_BITS ? BYTE_BITS : rom->memory_bits;
  return !texts->range || parse_range(texts->range, rom, error);
}

static bool plan(const struct texts *texts, const char *input, struct conversion *conversion,
                 struct rom *rom) {
  struct diagnostics *diag = conversion->diag;
  g_autoptr(GError) error = NULL;
  if (texts->width_bits != BYTE_BITS && texts->width_bits != ISA_WORD_BITS)
    diag_error(diag, NOWHERE, "--width must be 8 or 16");
  else if (texts->page < 0 || texts->page >= PAGE_COUNT)
    diag_error(diag, NOWHERE, "--page must be 0 (program), 1 (data) or 2 (I/O)");
  else if (texts->boot && (texts->order || texts->addresses || texts->range || texts->page ||
                           texts->width_bits != ISA_WORD_BITS))
    diag_error(diag, NOWHERE,
               "a boot packet has one layout, so --boot goes with none of --order, --addresses, "
               "--range, --page and --width");
  else if (!parse_texts(texts, conversion, rom, &error))
    diag_error(diag, NOWHERE, "%s", error->message);
  else if ((texts->outputs ? g_strv_length(texts->outputs) : 1) != hex_file_count(rom))
    diag_error(diag, NOWHERE,
               "give -o twice with --width=8 (low bytes, then high), and otherwise once");
  if (diag->errors)
    return false;
  for (char **path = texts->outputs; path && *path; path++)
    g_ptr_array_add(rom->paths, *path);
  g_autofree char *base_name = g_path_get_basename(input);
  if (!texts->outputs)
    g_ptr_array_add(rom->paths, arena_own(conversion->arena,
                                          file_with_extension(
                                              base_name, hex_formats[conversion->format].extension),
                                          g_free));
  for (char **name = texts->sections; name && *name; name++)
    g_array_append_val(conversion->selections, ((struct selection){.section = *name}));
  g_ptr_array_add(conversion->roms, rom);
  return true;
}

static bool run(const struct texts *texts, char **inputs, struct arena *arena) {
  struct diagnostics diag = {0};
  struct conversion conversion = {&diag, arena, .from_zero = texts->from_zero,
                                  .roms = arena_ptr_array(arena),
                                  .selections = arena_array(arena, sizeof(struct selection))};
  struct rom rom = {.page = texts->page,
                    .is_filled = texts->fill,
                    .fill = ERASED_WORD,
                    .paths = arena_ptr_array(arena)};
  if (g_strv_length(inputs) != 1) {
    diag_error(&diag, NOWHERE, "expected one linked program; see --help");
    return false;
  }
  g_autoptr(coff_object) image =
      plan(texts, inputs[0], &conversion, &rom) ? hex_read_image(&diag, inputs[0], NULL) : NULL;
  return image && (conversion.boot ? hex_convert_to_packet : hex_convert)(&conversion, image);
}

int hex_command(char **argv) {
  struct texts texts = {.width_bits = ISA_WORD_BITS};
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME_ARRAY, &texts.outputs,
       "Write here (default: NAME.hex and so on)", "FILE"},
      {"format", 'f', 0, G_OPTION_ARG_FILENAME, &texts.format, HEX_FORMAT_NAMES, "NAME"},
      {"addresses", 0, 0, G_OPTION_ARG_FILENAME, &texts.addresses,
       "What they count (default: bytes; words for ti-tagged)", "bytes|words"},
      {"order", 0, 0, G_OPTION_ARG_FILENAME, &texts.order,
       "The first byte of a word (default: low; high with words)", "low|high"},
      {"width", 0, 0, G_OPTION_ARG_INT, &texts.width_bits, "8: low and high bytes go to two files",
       "8|16"},
      {"fill", 0, 0, G_OPTION_ARG_FILENAME, &texts.fill,
       "Fill the gaps (default for a raw file: 0xFFFF)", "WORD"},
      {"range", 0, 0, G_OPTION_ARG_FILENAME, &texts.range,
       "Only these word addresses; with --fill, all of them", "FIRST-LAST"},
      {"from-zero", 0, 0, G_OPTION_ARG_NONE, &texts.from_zero,
       "Count addresses from the start of the range", NULL},
      {"page", 0, 0, G_OPTION_ARG_INT, &texts.page, "0: program space (default); 1: data space",
       "N"},
      {"section", 'j', 0, G_OPTION_ARG_FILENAME_ARRAY, &texts.sections,
       "Only this section; may be repeated", "NAME"},
      {"boot", 0, 0, G_OPTION_ARG_FILENAME, &texts.boot,
       "A packet for the LF240x's SPI EEPROM, or for the C203's boot EPROM", "spi|c203"},
      {0},
  };
  const struct command_usage usage = {"PROGRAM.out", summary, examples, .entries = entries};
  int status;
  g_auto(GStrv) inputs = command_parse(&usage, argv, &status);
  struct arena *arena = arena_new();
  if (inputs && !run(&texts, inputs, arena))
    status = EXIT_BAD_INPUT;
  arena_free(arena);
  command_free_values(entries);
  return status;
}
