/* dsphex: completes what its options have said with TI's defaults, and converts. */
#include "c2xx/command.h"
#include "c2xx/files.h"
#include "convert.h"

#include <stdlib.h>

static const char help[] =
    "Usage: dsphex [OPTIONS] PROGRAM[.out] | COMMAND_FILE...\n\n"
    "Converts a linked program, with the options and the command files (ROMS, SECTIONS) of TI's\n"
    "converter.\n\n"
    "  -a, -i, -m, -t, -x  ASCII-hex, Intel, Motorola, TI-tagged, Tektronix (default)\n"
    "  -m1, -m2, -m3, -b   Motorola with addresses of 2, 3 or 4 bytes; raw binary\n"
    "  -memwidth 8|16      The width of the memory (default: 16)\n"
    "  -romwidth 8|16      The width of one file (default: 8; 16 for -t)\n"
    "  -order LS|MS        Which byte of a word comes first in 8-bit memory (default: LS)\n"
    "  -o FILE             The next output, the low bits first\n"
    "  -map FILE           Describe the outputs\n"
    "  -image, -fill WORD  Fill the gaps, with this word (default: 0)\n"
    "  -zero               Count addresses from the start of each range\n"
    "  -byte               Count addresses in bytes\n"
    "  -boot               Write the image as the boot table of a C203\n"
    "  -bootorg SPI|ADDR   Write it for an LF240x's SPI EEPROM; put it at this address\n"
    "  -q                  Accepted: there is no banner\n"
    "  --help, --version\n\n"
    "Examples:\n"
    "  dsphex -i -romwidth 16 -o motor.hex motor.out\n"
    "  dsphex eproms.cmd\n";

static struct ti_request new_request(struct diagnostics *diag, struct arena *arena) {
  return (struct ti_request){
      .conversion = {diag, arena, HEX_TEKTRONIX, .roms = arena_ptr_array(arena),
                     .selections = arena_array(arena, sizeof(struct selection))},
      .output_paths = arena_ptr_array(arena),
      .ignored_options = arena_table(arena, g_str_hash, g_str_equal),
  };
}

static bool has_page(const struct conversion *conversion, const struct coff_object *image,
                     unsigned page) {
  FOR_EACH (const struct coff_section, section, image->sections) {
    if (section->page == page && hex_is_converted(conversion, section))
      return true;
  }
  return false;
}

/* Without ROMS each page is a range, unless a Motorola address has room for the page. */
static void add_default_roms(struct ti_request *request, const struct coff_object *image) {
  struct conversion *conversion = &request->conversion;
  conversion->joins_pages = conversion->format == HEX_MOTOROLA && conversion->address_bytes > 2 &&
                            request->defaults.memory_bits == ISA_WORD_BITS &&
                            !conversion->counts_bytes;
  for (unsigned page = 0; page < PAGE_COUNT; page++) {
    struct rom rom = {
        .page = page, .fill = FILL_NOT_GIVEN, .paths = arena_ptr_array(conversion->arena)};
    if (!page ||
        (!conversion->joins_pages && !conversion->boot && has_page(conversion, image, page)))
      g_ptr_array_add(conversion->roms, arena_copy(conversion->arena, &rom, sizeof rom));
  }
}

static void complete_rom(const struct ti_request *request, struct rom *rom) {
  const struct rom *defaults = &request->defaults;
  rom->memory_bits = rom->memory_bits ? rom->memory_bits : defaults->memory_bits;
  rom->file_bits = rom->file_bits ? rom->file_bits : defaults->file_bits;
  if (!rom->file_bits)
    rom->file_bits = request->conversion.format == HEX_TI_TAGGED ? ISA_WORD_BITS : BYTE_BITS;
  rom->file_bits = MIN(rom->file_bits, rom->memory_bits);
  rom->is_filled = defaults->is_filled;
  rom->fill = rom->fill == FILL_NOT_GIVEN ? defaults->fill : rom->fill;
}

/* A file that its range does not name takes the next -o, or else a name like motor.i0: the range's
 * or the program's, with the format's letter and a number. `unnamed` counts the latter. */
static void name_files(struct ti_request *request, struct rom *rom, unsigned *unnamed) {
  struct arena *arena = request->conversion.arena;
  while (rom->paths->len < hex_file_count(rom) && request->output_paths->len)
    g_ptr_array_add(rom->paths, g_ptr_array_steal_index(request->output_paths, 0));
  while (rom->paths->len < hex_file_count(rom)) {
    g_autofree char *extension =
        g_strdup_printf(".%c%u", hex_formats[request->conversion.format].ti_letter,
                        rom->name ? rom->paths->len : (*unnamed)++);
    g_ptr_array_add(
        rom->paths,
        arena_own(arena, file_with_extension(rom->name ? rom->name : request->input, extension),
                  g_free));
  }
}

/* The table lies at the start of the first range, unless -bootorg says otherwise. */
static bool complete_boot(struct ti_request *request) {
  struct conversion *conversion = &request->conversion;
  if (!request->boots_all && !request->boot_selections) {
    conversion->boot = BOOT_NONE;
    return true;
  }
  conversion->boot = conversion->boot ? conversion->boot : BOOT_C203;
  conversion->boot_fill = request->defaults.fill;
  if (!request->has_boot_origin && conversion->roms->len)
    conversion->boot_origin = ((const struct rom *)conversion->roms->pdata[0])->origin;
  if (request->boots_all || request->boot_selections == conversion->selections->len)
    return true;
  diag_error(conversion->diag, NOWHERE,
             "SECTIONS marks only some sections for the boot table; convert the others in a run of "
             "their own");
  return false;
}

static bool convert(struct ti_request *request) {
  struct conversion *conversion = &request->conversion;
  g_autoptr(coff_object) image = coff_read(conversion->diag, NOWHERE, request->input);
  if (!image || !complete_boot(request))
    return false;
  if (!request->defaults.memory_bits)
    request->defaults.memory_bits = conversion->boot ? BYTE_BITS : ISA_WORD_BITS;
  if (!conversion->roms->len)
    add_default_roms(request, image);
  /* -order is about narrow memory; TI always writes a 16-bit value high byte first. */
  conversion->order = conversion->order == HEX_HIGH_FIRST ? HEX_HIGH_FIRST : HEX_ORDER_DEFAULT;
  unsigned unnamed = 0;
  for (unsigned i = 0; i < conversion->roms->len; i++) {
    complete_rom(request, conversion->roms->pdata[i]);
    name_files(request, conversion->roms->pdata[i], &unnamed);
  }
  for (unsigned i = 0; i < request->output_paths->len; i++)
    diag_warning(conversion->diag, NOWHERE, "nothing is left to write to '%s'",
                 (const char *)request->output_paths->pdata[i]);
  return (conversion->boot ? hex_convert_to_packet : hex_convert)(conversion, image);
}

bool hex_check_command_file(struct diagnostics *diag, const char *name, const char *text) {
  struct arena *arena = arena_new();
  struct ti_request request = new_request(diag, arena);
  bool is_sound = hex_parse_ti_text(&request, name, text);
  arena_free(arena);
  return is_sound;
}

int hex_ti_command(char **argv) {
  if (command_answers(argv, help))
    return EXIT_SUCCESS;
  struct diagnostics diag = {0};
  struct arena *arena = arena_new();
  struct ti_request request = new_request(&diag, arena);
  if (hex_parse_ti_arguments(&request, argv + 1) && !request.input)
    diag_error(&diag, NOWHERE, "expected a linked program; see --help");
  bool succeeded = !diag.errors && convert(&request);
  arena_free(arena);
  return succeeded ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}
