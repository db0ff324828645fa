/* A place in a command file of the linker or the hex converter, which share their blanks, comments
 * and quotes. To look ahead, copy the cursor. */
#ifndef C2XX_TEXT_CURSOR_H
#define C2XX_TEXT_CURSOR_H

#include "c2xx/arena.h"
#include "c2xx/diag.h"

struct text_cursor {
  const char *at; /* always past blanks and comments */
  const char *file, *line_start;
  unsigned line;
  struct location open_comment; /* of one that ran to the end of the text; else its line is 0 */
};

struct text_cursor text_cursor_start(const char *file, const char *text);
struct location text_cursor_location(const struct text_cursor *cursor);

/* Passes a token of this size, which holds no line end. */
void text_cursor_advance(struct text_cursor *cursor, size_t size_bytes);

/* Takes all up to a blank, a comment or one of `stops`, which may be nothing. Quoted parts may hold
 * those, and lose their quotes. Returns NULL, and stays, if a closing quote is missing. */
const char *text_cursor_take_word(struct text_cursor *cursor, struct arena *arena,
                                  const char *stops);

#endif
