/* The tokens of command files. Comments do not nest, and may hold any bytes. */
#include "parser.h"

#include "c2xx/number.h"

#include <string.h>

static bool is_name_character(char c) {
  return g_ascii_isalnum(c) || c == '_' || c == '.' || c == '$';
}

struct location scan_location(const struct parser *parser) {
  const struct cursor *cursor = &parser->cursor;
  return (struct location){parser->file_name, cursor->line, cursor->at - cursor->line_start + 1,
                           cursor->line_start};
}

static void step_to(struct cursor *cursor, const char *end) {
  for (; cursor->at < end; cursor->at++) {
    if (*cursor->at == '\n') {
      cursor->line++;
      cursor->line_start = cursor->at + 1;
    }
  }
}

static const char *end_of_blank(struct parser *parser) {
  const char *at = parser->cursor.at;
  if (g_ascii_isspace(*at))
    return at + 1;
  if (at[0] == '/' && at[1] == '/')
    return at + strcspn(at, "\n");
  if (at[0] != '/' || at[1] != '*')
    return at;
  for (at += 2; *at; at++) {
    if (at[0] == '*' && at[1] == '/')
      return at + 2;
  }
  parser->open_comment = scan_location(parser);
  return at;
}

static void advance(struct parser *parser, size_t bytes) {
  parser->cursor.at += bytes;
  for (const char *end; (end = end_of_blank(parser)) != parser->cursor.at;)
    step_to(&parser->cursor, end);
}

void scan_start(struct parser *parser, const char *text) {
  parser->cursor = (struct cursor){text, text, 1};
  advance(parser, 0);
}

void script_error(struct parser *parser, struct location where, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!parser->failed)
    diag_report(parser->diag, SEVERITY_ERROR, where, format, arguments);
  va_end(arguments);
  parser->failed = true;
  scan_start(parser, "");
}

void script_expected(struct parser *parser, const char *what) {
  if (*parser->cursor.at)
    script_error(parser, scan_location(parser), "expected %s", what);
  else if (parser->open_comment.line)
    script_error(parser, parser->open_comment, "this comment never ends; expected %s", what);
  else
    script_error(parser, (struct location){parser->file_name, parser->cursor.line, 0, NULL},
                 "expected %s before the end of the file", what);
}

bool scan_mark(struct parser *parser, const char *mark) {
  size_t length = strlen(mark);
  if (strncmp(parser->cursor.at, mark, length) != 0)
    return false;
  advance(parser, length);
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
  advance(parser, length);
  return true;
}

const char *scan_name(struct parser *parser) {
  const char *start = parser->cursor.at;
  size_t length = 0;
  while (is_name_character(start[length]))
    length++;
  if (!length)
    return NULL;
  advance(parser, length);
  return arena_strndup(parser->script->arena, start, length);
}

const char *scan_word(struct parser *parser, const char *stops) {
  g_autoptr(GString) word = g_string_new(NULL);
  const char *at = parser->cursor.at;
  bool is_quoted = false;
  for (; *at && *at != '\n'; at++) {
    if (!is_quoted && (g_ascii_isspace(*at) || strchr(stops, *at) || !strncmp(at, "/*", 2)))
      break;
    if (*at == '"')
      is_quoted = !is_quoted;
    else
      g_string_append_c(word, *at);
  }
  if (is_quoted)
    script_error(parser, scan_location(parser), "a closing quote is missing");
  if (is_quoted || at == parser->cursor.at)
    return NULL;
  advance(parser, at - parser->cursor.at);
  return arena_strdup(parser->script->arena, word->str);
}

bool scan_page(struct parser *parser, int *page) {
  static const char keyword[] = "PAGE";
  const char *at = parser->cursor.at;
  if (g_ascii_strncasecmp(at, keyword, strlen(keyword)))
    return false;
  at += strlen(keyword);
  if (is_name_character(at[strspn(at, "0123456789")]))
    return false;
  advance(parser, strlen(keyword));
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
