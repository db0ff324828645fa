/* Scanning the operands of the current line. There is no token stream: what a character means
 * depends on its place (`*` multiplies, addresses and starts a comment), so each parser asks for
 * what it expects. */
#include "assembler.h"

bool as_span_is(struct span span, const char *word) {
  return strlen(word) == (size_t)span.length && !g_ascii_strncasecmp(span.start, word, span.length);
}

struct span as_name_at(const char *text) {
  const char *end = text;
  if (is_name_start(*text)) {
    while (is_name_part(*end))
      end++;
    end += *end == '?';
  }
  return (struct span){text, (int)(end - text)};
}

const char *as_quote_end(const char *text) {
  const char *end = text;
  do {
    end = strchr(end + 1, *text);
  } while (end && *++end == *text); /* a doubled quote stands for itself */
  return end;
}

const char *as_key(struct assembler *as, struct span span) {
  return g_string_append_len(g_string_truncate(as->scratch, 0), span.start, span.length)->str;
}

const char *as_lower_key(struct assembler *as, struct span span) {
  as_key(as, span);
  return g_string_ascii_down(as->scratch)->str;
}

char as_peek(struct assembler *as) {
  as->at = skip_blanks(as->at);
  return *as->at;
}

bool as_at_end(struct assembler *as) {
  return !as_peek(as) || *as->at == ';';
}

bool as_at_operand_end(struct assembler *as) {
  return as_at_end(as) || *as->at == ',';
}

bool as_accept(struct assembler *as, char c) {
  if (as_peek(as) != c)
    return false;
  as->at++;
  return true;
}

bool as_expect(struct assembler *as, char c) {
  if (as_accept(as, c))
    return true;
  as_error(as, as->at, "expected '%c'", c);
  return false;
}

bool as_optional_operand(struct assembler *as) {
  return as_accept(as, ',') && !as_at_operand_end(as);
}

struct span as_expect_name(struct assembler *as) {
  struct span name = as_name_at(skip_blanks(as->at));
  as->at = name.start + name.length;
  if (!name.length)
    as_error(as, as->at, "expected a name");
  return name;
}

static char *scan_string(struct assembler *as) {
  const char *end = as_quote_end(as->at);
  GString *text = g_string_new(NULL);
  if (!end) {
    as_error(as, as->at, "the string is not closed");
    as_skip_rest(as);
    return g_string_free(text, false);
  }
  for (const char *c = as->at + 1; c < end - 1; c += *c == '"' ? 2 : 1)
    g_string_append_c(text, *c);
  as->at = end;
  return g_string_free(text, false);
}

/* A delimiter within a string or a character constant is not one. A lone quote is an apostrophe. */
static const char *piece_end(const char *text) {
  if (text[0] == '\'' && text[1] && text[2] == '\'')
    return text + strlen("'c'");
  const char *end = *text == '"' ? as_quote_end(text) : NULL;
  return end ? end : text + 1;
}

char *as_scan_text(struct assembler *as, const char *delimiters) {
  if (as_peek(as) == '"')
    return scan_string(as);
  const char *start = as->at;
  for (int depth = 0; *as->at && *as->at != ';' && (depth > 0 || !strchr(delimiters, *as->at));) {
    depth += (*as->at == '(') - (*as->at == ')');
    as->at = piece_end(as->at);
  }
  return g_strchomp(g_strndup(start, as->at - start));
}

void as_skip_rest(struct assembler *as) {
  as->at += strlen(as->at);
}

/* TI's assembler takes whatever follows the operands and a blank as a comment. What starts like an
 * operand is more likely a forgotten comma. */
void as_expect_end(struct assembler *as) {
  if (as_at_end(as))
    return;
  if (as->at > as->line && is_blank(as->at[-1]) && !g_ascii_isdigit(*as->at) &&
      !strchr("#,", *as->at))
    as_warning(as, as->at, "this is taken as a comment; write ';' before it");
  else
    as_error(as, as->at, "expected the end of the statement");
}
