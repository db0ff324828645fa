/* The tokens of command files. */
#include "parser.h"

#include "c2xx/number.h"

#include <string.h>

static bool is_name_character(char c) {
  return g_ascii_isalnum(c) || c == '_' || c == '.' || c == '$';
}

struct location scan_location(const struct parser *parser) {
  return text_cursor_location(&parser->cursor);
}

void scan_give_up(struct parser *parser) {
  parser->failed = true;
  parser->cursor = text_cursor_start(parser->cursor.file, "");
}

void script_error(struct parser *parser, struct location where, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!parser->failed)
    diag_report(parser->diag, SEVERITY_ERROR, where, format, arguments);
  va_end(arguments);
  scan_give_up(parser);
}

void script_expected(struct parser *parser, const char *what) {
  if (*parser->cursor.at)
    script_error(parser, scan_location(parser), "expected %s", what);
  else if (parser->cursor.open_comment.line)
    script_error(parser, parser->cursor.open_comment, "this comment never ends; expected %s", what);
  else
    script_error(parser, (struct location){parser->cursor.file, parser->cursor.line, 0, NULL},
                 "expected %s before the end of the file", what);
}

bool scan_mark(struct parser *parser, const char *mark) {
  size_t length = strlen(mark);
  if (strncmp(parser->cursor.at, mark, length) != 0)
    return false;
  text_cursor_advance(&parser->cursor, length);
  return true;
}

void scan_expected_mark(struct parser *parser, const char *mark) {
  if (!scan_mark(parser, mark))
    script_expected(parser, arena_printf(parser->script->arena, "'%s'", mark));
}

bool scan_until(struct parser *parser, const char *mark) {
  while (scan_mark(parser, ",") || scan_mark(parser, ";"))
    continue;
  if (*parser->cursor.at)
    return !scan_mark(parser, mark);
  scan_expected_mark(parser, mark);
  return false;
}

bool scan_keyword(struct parser *parser, const char *keyword) {
  size_t length = strlen(keyword);
  const char *at = parser->cursor.at;
  if (g_ascii_strncasecmp(at, keyword, length) || is_name_character(at[length]))
    return false;
  text_cursor_advance(&parser->cursor, length);
  return true;
}

const char *scan_name(struct parser *parser) {
  const char *start = parser->cursor.at;
  size_t length = 0;
  while (is_name_character(start[length]))
    length++;
  if (!length)
    return NULL;
  text_cursor_advance(&parser->cursor, length);
  return arena_strndup(parser->script->arena, start, length);
}

const char *scan_word(struct parser *parser, const char *stops) {
  const char *start = parser->cursor.at;
  const char *word = text_cursor_take_word(&parser->cursor, parser->script->arena, stops);
  if (!word)
    script_error(parser, scan_location(parser), "a closing quote is missing");
  return parser->cursor.at == start ? NULL : word;
}

bool scan_page(struct parser *parser, int *page) {
  static const char keyword[] = "PAGE";
  const char *at = parser->cursor.at;
  if (g_ascii_strncasecmp(at, keyword, strlen(keyword)))
    return false;
  at += strlen(keyword);
  if (is_name_character(at[strspn(at, "0123456789")]))
    return false;
  text_cursor_advance(&parser->cursor, strlen(keyword));
  scan_mark(parser, "=");
  *page = (int)script_parse_constant(parser, "a page number", SCRIPT_MAX_PAGE);
  return true;
}

void script_descend(struct parser *parser) {
  if (++parser->nesting > SCRIPT_MAX_NESTING)
    script_error(parser, scan_location(parser), "nested more than %d deep", SCRIPT_MAX_NESTING);
}

bool script_parse_number(const char *text, uint32_t *value) {
  uint64_t number;
  if (!number_parse_ti(text, strlen(text), *text == '0' ? 8 : 10, &number) || number > UINT32_MAX)
    return false;
  *value = (uint32_t)number;
  return true;
}
