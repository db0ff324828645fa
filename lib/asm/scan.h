/* Names, strings and punctuation in the current line. Each scanner first skips blanks. */
#ifndef C2XX_ASM_SCAN_H
#define C2XX_ASM_SCAN_H

#include <glib.h>
#include <stdbool.h>
#include <string.h>

struct assembler;

/* Part of a line. */
struct span {
  const char *start;
  int length;
};

static inline bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}
static inline bool is_name_start(char c) {
  return g_ascii_isalpha(c) || c == '_' || c == '$' || c == '.';
}
static inline bool is_name_part(char c) {
  return is_name_start(c) || g_ascii_isdigit(c);
}
static inline const char *skip_blanks(const char *text) {
  while (is_blank(*text))
    text++;
  return text;
}
static inline struct span span_of(const char *text) {
  return (struct span){text, (int)strlen(text)};
}

bool as_span_is(struct span span, const char *word); /* in either case */
struct span as_name_at(const char *text);            /* empty if there is none */
/* Past the closing quote of the string that starts at `text`; NULL if it is not closed. */
const char *as_quote_end(const char *text);
/* The span as a string, valid until the next call. */
const char *as_key(struct assembler *as, struct span span);
const char *as_lower_key(struct assembler *as, struct span span);

char as_peek(struct assembler *as);
bool as_at_end(struct assembler *as);         /* of the statement */
bool as_at_operand_end(struct assembler *as); /* or at a comma */
bool as_accept(struct assembler *as, char c);
bool as_expect(struct assembler *as, char c);
/* Skips a comma; true if an operand follows it. */
bool as_optional_operand(struct assembler *as);
struct span as_expect_name(struct assembler *as);
/* The next operand as text: a string without its quotes, or else all up to one of `delimiters` or
 * a comment. The caller frees it. */
char *as_scan_text(struct assembler *as, const char *delimiters);
void as_skip_rest(struct assembler *as);
void as_expect_end(struct assembler *as);

#endif
