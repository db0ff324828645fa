/* Stepping through a command file. Its comments are C's: they do not nest, and may hold any bytes.
 */
#include "c2xx/text_cursor.h"

#include <string.h>

struct text_cursor text_cursor_start(const char *file, const char *text) {
  struct text_cursor cursor = {.at = text, .file = file, .line_start = text, .line = 1};
  text_cursor_advance(&cursor, 0);
  return cursor;
}

struct location text_cursor_location(const struct text_cursor *cursor) {
  return (struct location){cursor->file, cursor->line, cursor->at - cursor->line_start + 1,
                           cursor->line_start};
}

static void step_to(struct text_cursor *cursor, const char *end) {
  for (; cursor->at < end; cursor->at++) {
    if (*cursor->at == '\n') {
      cursor->line++;
      cursor->line_start = cursor->at + 1;
    }
  }
}

static const char *end_of_blank(struct text_cursor *cursor) {
  const char *at = cursor->at;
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
  cursor->open_comment = text_cursor_location(cursor);
  return at;
}

void text_cursor_advance(struct text_cursor *cursor, size_t size_bytes) {
  cursor->at += size_bytes;
  for (const char *end; (end = end_of_blank(cursor)) != cursor->at;)
    step_to(cursor, end);
}

const char *text_cursor_take_word(struct text_cursor *cursor, struct arena *arena,
                                  const char *stops) {
  g_autoptr(GString) word = g_string_new(NULL);
  const char *at = cursor->at;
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
    return NULL;
  text_cursor_advance(cursor, at - cursor->at);
  return arena_strdup(arena, word->str);
}
