/* The parser of command files. What a token is depends on where it stands (a file name may hold
 * nearly anything), so the parser asks the scanner for the kind that it expects.
 *
 * The first error moves the cursor to the end of the text. Every loop then stops by itself, and
 * later errors are dropped. */
#ifndef C2XX_LINK_PARSER_H
#define C2XX_LINK_PARSER_H

#include "script.h"

#include "c2xx/text_cursor.h"

struct parser {
  struct script *script;
  struct diagnostics *diag;
  struct text_cursor cursor;
  unsigned nesting;
  bool failed;
};

/* scan.c */

/* Ends the parse, after an error has been reported. */
void scan_give_up(struct parser *parser);
struct location scan_location(const struct parser *parser);
void script_error(struct parser *parser, struct location where, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void script_expected(struct parser *parser, const char *what);

/* Each of these consumes its token only if it is next. */
bool scan_mark(struct parser *parser, const char *mark);
bool scan_keyword(struct parser *parser, const char *keyword); /* in any letter case */
const char *scan_name(struct parser *parser);
/* Up to a blank or one of `stops`. Quoted parts may hold those, and lose their quotes. */
const char *scan_word(struct parser *parser, const char *stops);
/* "PAGE 1", "PAGE = 1" or "PAGE1". */
bool scan_page(struct parser *parser, int *page);

void scan_expected_mark(struct parser *parser, const char *mark);
/* Consumes the `mark` that ends a list, and says whether the list goes on instead. */
bool scan_until(struct parser *parser, const char *mark);
/* Counts one level of nesting; the caller takes it off again. */
void script_descend(struct parser *parser);

/* expression.c */

/* An assignment, if one is next. */
struct assignment *script_parse_assignment(struct parser *parser);
/* A constant from 0 to `max`. Only a parenthesized one may hold operators weaker than + and -,
 * since ">" and "|" mean something else after it. */
unsigned script_parse_constant(struct parser *parser, const char *what, unsigned max);
uint16_t script_parse_fill(struct parser *parser);

/* parse.c */

void script_define(struct script *script, const char *name, struct location where);
/* "RWX)", after its opening parenthesis. */
unsigned script_parse_attributes(struct parser *parser);

/* sections.c */

/* The rules up to the closing brace. */
void script_parse_rules(struct parser *parser, GPtrArray *rules);

#endif
