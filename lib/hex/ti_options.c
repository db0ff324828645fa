/* The language of dsphex: options and file names, on the command line or in command files, which
 * may also hold ROMS { } and SECTIONS { }. A file is first cut into tokens. */
#include "convert.h"

#include "c2xx/files.h"
#include "c2xx/text_cursor.h"

#include <string.h>

enum { MAX_COMMAND_FILES = 64, MAX_RANGES = 256, MAX_SELECTIONS = 1024 };

struct token {
  const char *text; /* "" at the end */
  struct location where;
};

struct parser {
  struct ti_request *request;
  const struct token *next;
};

static struct diagnostics *diag_of(const struct parser *parser) {
  return parser->request->conversion.diag;
}

static bool is_done(const struct parser *parser) {
  return !*parser->next->text || diag_of(parser)->errors;
}

static void expected(struct parser *parser, const char *what) {
  if (!diag_of(parser)->errors)
    diag_error(diag_of(parser), parser->next->where, "expected %s", what);
}

static void refuse_more(struct parser *parser, unsigned limit, const char *items) {
  if (!diag_of(parser)->errors)
    diag_error(diag_of(parser), parser->next[-1].where, "more than %u %s", limit, items);
}

static bool accept(struct parser *parser, const char *word) {
  bool matches = !g_ascii_strcasecmp(parser->next->text, word);
  parser->next += matches;
  return matches;
}

static const char *take(struct parser *parser, const char *what) {
  if (*parser->next->text && !strchr("{}=,", *parser->next->text))
    return parser->next++->text;
  expected(parser, what);
  return "";
}

static void report(struct parser *parser, GError *error) {
  if (error && !diag_of(parser)->errors)
    diag_error(diag_of(parser), parser->next[-1].where, "%s", error->message);
  g_clear_error(&error);
}

static unsigned take_number(struct parser *parser, unsigned max) {
  unsigned number = 0;
  GError *error = NULL;
  accept(parser, "=");
  hex_parse_number(take(parser, "a number"), max, &number, &error);
  report(parser, error);
  return number;
}

static unsigned take_width(struct parser *parser) {
  unsigned bits = take_number(parser, UINT16_MAX);
  if (bits != BYTE_BITS && bits != ISA_WORD_BITS && !diag_of(parser)->errors)
    diag_error(diag_of(parser), parser->next[-1].where, "a width must be 8 or 16");
  return bits;
}

static const char *take_path(struct parser *parser) {
  return arena_own(parser->request->conversion.arena,
                   file_dos_path(take(parser, "a file name"), ""), g_free);
}

/* Skips commas, and says whether the list in braces goes on. */
static bool list_continues(struct parser *parser) {
  while (accept(parser, ","))
    continue;
  if (!*parser->next->text)
    expected(parser, "'}'");
  return !diag_of(parser)->errors && !accept(parser, "}");
}

static void open_list(struct parser *parser) {
  if (!accept(parser, "{"))
    expected(parser, "'{'");
}

static void take_files(struct parser *parser, struct rom *rom) {
  accept(parser, "=");
  for (open_list(parser); list_continues(parser);)
    g_ptr_array_add(rom->paths, (char *)take_path(parser));
}

static bool take_rom_property(struct parser *parser, struct rom *rom) {
  if (is_done(parser) || !strcmp(parser->next[1].text, ":")) /* the next range */
    return false;
  if (accept(parser, "origin") || accept(parser, "org") || accept(parser, "o"))
    rom->origin = take_number(parser, MAX_ADDRESSES);
  else if (accept(parser, "length") || accept(parser, "len") || accept(parser, "l"))
    rom->length = take_number(parser, MAX_ADDRESSES);
  else if (accept(parser, "romwidth"))
    rom->file_bits = take_width(parser);
  else if (accept(parser, "memwidth"))
    rom->memory_bits = take_width(parser);
  else if (accept(parser, "fill"))
    rom->fill = take_number(parser, UINT16_MAX);
  else if (accept(parser, "files"))
    take_files(parser, rom);
  else
    return accept(parser, ",");
  return true;
}

/* ROMS { [PAGE n:] NAME: origin = a, length = n, ... } */
static void take_roms(struct parser *parser) {
  struct conversion *conversion = &parser->request->conversion;
  unsigned page = 0;
  for (open_list(parser); list_continues(parser);) {
    if (accept(parser, "PAGE")) {
      page = take_number(parser, PAGE_COUNT - 1);
      accept(parser, ":");
      continue;
    }
    struct rom rom = {take(parser, "the name of a range"), page, .fill = FILL_NOT_GIVEN,
                      .paths = arena_ptr_array(conversion->arena)};
    if (!accept(parser, ":"))
      expected(parser, "':' after the name of a range, or one of origin, length, romwidth, "
                       "memwidth, fill and files");
    while (take_rom_property(parser, &rom))
      continue;
    g_ptr_array_add(conversion->roms, arena_copy(conversion->arena, &rom, sizeof rom));
    if (conversion->roms->len > MAX_RANGES)
      refuse_more(parser, MAX_RANGES, "ranges");
  }
}

/* SECTIONS { NAME[: paddr = a | boot], ... } */
static void take_sections(struct parser *parser) {
  GArray *selections = parser->request->conversion.selections;
  for (open_list(parser); list_continues(parser);) {
    struct selection selection = {.section = take(parser, "the name of a section")};
    accept(parser, ":");
    selection.has_address = accept(parser, "paddr");
    accept(parser, "=");
    if (accept(parser, "boot"))
      parser->request->boot_selections++;
    else if (selection.has_address)
      selection.address = take_number(parser, MAX_ADDRESSES);
    g_array_append_val(selections, selection);
    if (selections->len > MAX_SELECTIONS)
      refuse_more(parser, MAX_SELECTIONS, "sections");
  }
}

/* -i and its like; -m1, -m2 and -m3 also choose the size of an address. */
static bool accept_format(struct parser *parser) {
  struct conversion *conversion = &parser->request->conversion;
  const char *text = parser->next->text;
  for (enum hex_format format = HEX_INTEL; format < HEX_FORMAT_COUNT; format++) {
    if (g_ascii_tolower(text[1]) != hex_formats[format].ti_letter)
      continue;
    bool has_size = format == HEX_MOTOROLA && text[2] >= '1' && text[2] <= '3';
    if (text[2 + has_size])
      return false;
    conversion->format = format;
    conversion->address_bytes = has_size ? text[2] - '0' + 1 : 3;
    parser->next++;
    return true;
  }
  return false;
}

static void ignore_option(struct parser *parser) {
  const struct token *option = parser->next++;
  if (g_hash_table_add(parser->request->ignored_options, (char *)option->text))
    diag_warning(diag_of(parser), option->where, "option %s is ignored", option->text);
}

static void take_order(struct parser *parser) {
  GError *error = NULL;
  hex_parse_order(take(parser, "LS or MS"), &parser->request->conversion.order, &error);
  report(parser, error);
}

static void take_boot_origin(struct parser *parser) {
  struct ti_request *request = parser->request;
  if (accept(parser, "SPI")) {
    request->conversion.boot = BOOT_SPI;
  } else if (accept(parser, "SERIAL")) {
    diag_error(
        diag_of(parser), parser->next[-1].where,
        "-bootorg takes SPI, PARALLEL or an address; c2xx-load boots through the serial port");
  } else if (!accept(parser, "PARALLEL")) {
    request->conversion.boot_origin = take_number(parser, MAX_ADDRESSES);
    request->has_boot_origin = true;
  }
}

static bool accept_boot_option(struct parser *parser) {
  if (accept(parser, "-boot")) {
    parser->request->boots_all = true;
  } else if (accept(parser, "-bootorg")) {
    take_boot_origin(parser);
  } else if (!g_ascii_strcasecmp(parser->next->text, "-bootpage") ||
             !g_ascii_strcasecmp(parser->next->text, "-e")) {
    ignore_option(parser); /* these packets have neither a page nor an entry point */
    take(parser, "a value");
  } else {
    return false;
  }
  return true;
}

static void take_option(struct parser *parser) {
  struct ti_request *request = parser->request;
  if (accept(parser, "-o"))
    g_ptr_array_add(request->output_paths, (char *)take_path(parser));
  else if (accept(parser, "-map"))
    request->conversion.map_path = take_path(parser);
  else if (accept(parser, "-memwidth"))
    request->defaults.memory_bits = take_width(parser);
  else if (accept(parser, "-romwidth"))
    request->defaults.file_bits = take_width(parser);
  else if (accept(parser, "-fill"))
    request->defaults.fill = take_number(parser, UINT16_MAX);
  else if (accept(parser, "-order"))
    take_order(parser);
  else if (accept(parser, "-image"))
    request->defaults.is_filled = true;
  else if (accept(parser, "-zero"))
    request->conversion.from_zero = true;
  else if (accept(parser, "-byte"))
    request->conversion.counts_bytes = true;
  else if (g_str_has_prefix(parser->next->text, "--"))
    diag_error(diag_of(parser), parser->next->where, "unknown option %s; see --help",
               parser->next->text);
  else if (!accept(parser, "-q") && !accept_boot_option(parser) && !accept_format(parser))
    ignore_option(parser);
}

/* A file is the input if it is COFF, and else a command file. */
static void take_file(struct parser *parser) {
  struct ti_request *request = parser->request;
  struct location where = parser->next->where;
  const char *name = take(parser, "an option or a file name");
  char *found = file_find_moved(NULL, name);
  const char *path =
      arena_own(request->conversion.arena, found ? found : file_dos_path(name, ".out"), g_free);
  g_autoptr(GBytes) bytes = *name ? file_read(diag_of(parser), where, path) : NULL;
  if (!bytes)
    return;
  if (coff_is_object(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))) {
    if (request->input)
      diag_error(diag_of(parser), where, "'%s' is a second COFF file; only one can be converted",
                 path);
    request->input = path;
  } else if (++request->command_files > MAX_COMMAND_FILES) {
    diag_error(diag_of(parser), where, "more than %d command files; does one name itself?",
               MAX_COMMAND_FILES);
  } else {
    const char *text = arena_own(request->conversion.arena,
                                 file_text_of(diag_of(parser), where, path, bytes), g_free);
    if (text)
      hex_parse_ti_text(request, path, text);
  }
}

static bool parse_tokens(struct ti_request *request, const GArray *tokens) {
  struct parser parser = {request, &g_array_index(tokens, struct token, 0)};
  while (!is_done(&parser)) {
    if (*parser.next->text == '-')
      take_option(&parser);
    else if (accept(&parser, "ROMS"))
      take_roms(&parser);
    else if (accept(&parser, "SECTIONS"))
      take_sections(&parser);
    else
      take_file(&parser);
  }
  return !diag_of(&parser)->errors;
}

/* A mark or a word; NULL if a quote is not closed. The colon of c:\a is no mark. */
static const char *scan_token(struct text_cursor *cursor, struct arena *arena) {
  const char *at = cursor->at;
  if (strchr("{}=,:", *at)) {
    text_cursor_advance(cursor, 1);
    return arena_strndup(arena, at, 1);
  }
  bool has_drive = file_name_has_drive(at) && at[2] == '\\';
  return text_cursor_take_word(cursor, arena, has_drive ? "{}=," : "{}=,:");
}

bool hex_parse_ti_text(struct ti_request *request, const char *name, const char *text) {
  struct conversion *conversion = &request->conversion;
  GArray *tokens = arena_array(conversion->arena, sizeof(struct token));
  struct text_cursor cursor = text_cursor_start(name, text);
  struct token token = {.where = IN_FILE(name)};
  while (*cursor.at) {
    token.where = text_cursor_location(&cursor);
    token.text = scan_token(&cursor, conversion->arena);
    if (!token.text) {
      diag_error(conversion->diag, token.where, "a closing quote is missing");
      return false;
    }
    if (*token.text)
      g_array_append_val(tokens, token);
  }
  if (cursor.open_comment.line)
    diag_warning(conversion->diag, cursor.open_comment, "this comment never ends");
  g_array_append_val(tokens, ((struct token){"", {.file = name, .line = token.where.line}}));
  return parse_tokens(request, tokens);
}

bool hex_parse_ti_arguments(struct ti_request *request, char **arguments) {
  GArray *tokens = arena_array(request->conversion.arena, sizeof(struct token));
  for (; *arguments; arguments++)
    if (**arguments)
      g_array_append_val(tokens, ((struct token){.text = *arguments}));
  g_array_append_val(tokens, ((struct token){.text = ""}));
  return parse_tokens(request, tokens);
}
