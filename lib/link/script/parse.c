/* The top level of a command file, and its MEMORY directive. */
#include "parser.h"

#include "c2xx/device.h"

#include <string.h>

struct script *script_new(struct arena *arena) {
  struct script *script = ARENA_NEW(arena, struct script);
  script->arena = arena;
  script->ranges = arena_ptr_array(arena);
  script->rules = arena_ptr_array(arena);
  script->assignments = arena_ptr_array(arena);
  script->input_steps = arena_ptr_array(arena);
  script->symbol_uses = arena_ptr_array(arena);
  script->definitions = arena_ptr_array(arena);
  script->constants = arena_table(arena, g_str_hash, g_str_equal);
  return script;
}

static void add_word(struct script *script, GPtrArray *words, const char *text,
                     struct location where) {
  g_ptr_array_add(words,
                  arena_copy(script->arena, &(struct word){where, text}, sizeof(struct word)));
}

void script_define(struct script *script, const char *name, struct location where) {
  add_word(script, script->definitions, name, where);
}

unsigned script_parse_attributes(struct parser *parser) {
  struct location where = scan_location(parser);
  const char *letters = scan_name(parser);
  unsigned attributes = 0;
  for (const char *letter = letters; letter && *letter; letter++) {
    const char *known = RANGE_ATTRIBUTE_LETTERS, *found = strchr(known, g_ascii_toupper(*letter));
    if (found)
      attributes |= 1U << (found - known);
    else
      script_error(parser, where, "attributes are R, W, I and X, not '%s'", letters);
  }
  scan_expected_mark(parser, ")");
  return attributes;
}

/* One of the `spellings`, then "=" or a number. Without that, it names the next range. */
static bool scan_key(struct parser *parser, const char *const spellings[3]) {
  struct text_cursor start = parser->cursor;
  for (unsigned i = 0; i < 3 && spellings[i]; i++) {
    if (scan_keyword(parser, spellings[i]) &&
        (scan_mark(parser, "=") || g_ascii_isdigit(*parser->cursor.at)))
      return true;
    parser->cursor = start;
  }
  return false;
}

static void parse_range_values(struct parser *parser, struct range *range) {
  bool has_origin = false, has_length = false;
  for (;; scan_mark(parser, ",")) {
    if (scan_key(parser, (const char *[3]){"origin", "org", "o"})) {
      range->origin = script_parse_constant(parser, "an origin", ISA_SPACE_WORDS - 1);
      has_origin = true;
    } else if (scan_key(parser, (const char *[3]){"length", "len", "l"})) {
      range->size_words = script_parse_constant(parser, "a length", INT32_MAX);
      has_length = true;
    } else if (scan_key(parser, (const char *[3]){"fill", "f"})) {
      range->fill = script_parse_fill(parser);
      range->has_fill = true;
    } else {
      break;
    }
  }
  if (!has_origin || !has_length)
    script_expected(parser, has_origin ? "'length ='" : "'origin ='");
}

static void check_range(struct parser *parser, struct range *range) {
  if (range->origin + range->size_words > ISA_SPACE_WORDS) {
    diag_warning(parser->diag, range->where, "range %s runs past address 0xFFFF; it ends there",
                 range->name);
    range->size_words = ISA_SPACE_WORDS - range->origin;
  }
  if (parser->script->ranges->len == SCRIPT_MAX_RANGES)
    script_error(parser, range->where, "more than %d memory ranges", SCRIPT_MAX_RANGES);
  FOR_EACH (struct range, other, parser->script->ranges) {
    if (other->page != range->page)
      continue;
    if (!strcmp(other->name, range->name))
      script_error(parser, range->where, "page %u already has a range %s", range->page,
                   range->name);
    else if (MAX(other->origin, range->origin) <
             MIN(other->origin + other->size_words, range->origin + range->size_words))
      diag_warning(parser->diag, range->where, "range %s overlaps %s", range->name, other->name);
  }
}

static void parse_range(struct parser *parser, unsigned page) {
  struct range *range = ARENA_NEW(parser->script->arena, struct range);
  range->where = scan_location(parser);
  range->page = page;
  range->name = scan_name(parser);
  if (!range->name)
    script_expected(parser, "the name of a memory range");
  range->attributes =
      scan_mark(parser, "(") ? script_parse_attributes(parser) : RANGE_ALL_ATTRIBUTES;
  scan_mark(parser, ":");
  parse_range_values(parser, range);
  if (!parser->failed)
    check_range(parser, range);
  if (!parser->failed)
    g_ptr_array_add(parser->script->ranges, range);
}

/* "PAGE0 : origin = ..." names a range, where "PAGE0 : ROM ..." opens a page. */
static bool scan_page_heading(struct parser *parser, int *page) {
  struct text_cursor start = parser->cursor;
  int number;
  if (!scan_page(parser, &number))
    return false;
  scan_mark(parser, ":");
  struct text_cursor after = parser->cursor;
  bool is_range = scan_name(parser) && scan_mark(parser, "=");
  parser->cursor = is_range ? start : after;
  if (!is_range)
    *page = number;
  return !is_range;
}

static void parse_memory(struct parser *parser) {
  int page = 0;
  parser->script->has_memory = true;
  while (scan_until(parser, "}")) {
    if (!scan_page_heading(parser, &page))
      parse_range(parser, (unsigned)page);
  }
}

static bool scan_directive(struct parser *parser, const char *keyword) {
  struct text_cursor start = parser->cursor;
  if (!scan_keyword(parser, keyword))
    return false;
  if (*parser->cursor.at == '/' || *parser->cursor.at == '\\') {
    parser->cursor = start; /* it is a folder's name */
    return false;
  }
  scan_expected_mark(parser, "{");
  return true;
}

static void parse_top_level(struct parser *parser, GPtrArray *words) {
  struct location where = scan_location(parser);
  struct assignment *assignment;
  const char *word;
  if (scan_mark(parser, ",") || scan_mark(parser, ";"))
    return;
  if (*parser->cursor.at == '#')
    script_error(parser, where, "command files are not preprocessed");
  else if ((assignment = script_parse_assignment(parser)))
    g_ptr_array_add(parser->script->assignments, assignment);
  else if (scan_directive(parser, "MEMORY"))
    parse_memory(parser);
  else if (scan_directive(parser, "SECTIONS"))
    script_parse_rules(parser, parser->script->rules);
  else if ((word = scan_word(parser, ",;{}")))
    add_word(parser->script, words, word, where);
  else
    script_expected(parser, "an option, a file name, an assignment, MEMORY or SECTIONS");
}

GPtrArray *script_parse(struct script *script, struct diagnostics *diag, const char *file_name,
                        const char *text) {
  struct parser parser = {
      .script = script, .diag = diag, .cursor = text_cursor_start(file_name, text)};
  GPtrArray *words = arena_ptr_array(script->arena);
  while (*parser.cursor.at)
    parse_top_level(&parser, words);
  if (!parser.failed && parser.cursor.open_comment.line)
    diag_warning(diag, parser.cursor.open_comment, "this comment never ends");
  return parser.failed ? NULL : words;
}
