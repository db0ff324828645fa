/* The parser's view of the tokens, and its recovery from syntax errors.
 *
 * A pragma is obeyed when the token after it is consumed, so that looking ahead cannot make it act
 * on the declaration before it. */
#include "parse/parser.h"

#include <string.h>

struct lexeme {
  struct token token;
  struct lexeme *next;
};

static void report_stray(struct parser *p, const struct token *token) {
  char quote = token->text[strspn(token->text, "LuU8")];
  if (quote == '"' || quote == '\'')
    report_error(p->context, token, "missing the closing %c", quote);
  else if (g_ascii_isgraph(*token->text))
    report_error(p->context, token, "stray '%c' in the program", *token->text);
  else
    report_error(p->context, token,
                 "stray byte 0x%02X: outside comments and strings, only letters in UTF-8 can be "
                 "other than ASCII",
                 (unsigned char)*token->text);
}

static struct lexeme *after(struct parser *p, struct lexeme *lexeme) {
  if (lexeme->next)
    return lexeme->next;
  struct lexeme *next = lexeme->next = ARENA_NEW(p->arena, struct lexeme);
  preprocessor_next(p->pp, &next->token);
  if (next->token.kind == TOKEN_NAME)
    next->token.kind = next->token.name->keyword;
  return next;
}

static struct lexeme *skip_pragmas(struct parser *p, struct lexeme *lexeme) {
  while (lexeme->token.kind == TOKEN_PRAGMA)
    lexeme = after(p, lexeme);
  return lexeme;
}

const struct token *peek_second(struct parser *p) {
  return p->is_lost ? p->token : &skip_pragmas(p, after(p, p->current))->token;
}

/* TI's `interrupt` and `ioport` are keywords only where no name could stand, because ISO C
 * programs may use them as names. */
static void recognize_ti_keyword(struct parser *p, struct token *token) {
  enum token_kind keyword = token_is(token, "interrupt") ? TOKEN_INTERRUPT
                            : token_is(token, "ioport")  ? TOKEN_IOPORT
                                                         : TOKEN_NAME;
  enum token_kind before = p->previous->kind;
  if (keyword == TOKEN_NAME || token->name->ordinary || before == TOKEN_DOT ||
      before == TOKEN_ARROW || (before >= TOKEN_STRUCT && before <= TOKEN_ENUM))
    return;
  struct lexeme *second = skip_pragmas(p, after(p, p->current));
  enum token_kind next = second->token.kind;
  bool is_keyword;
  if (next == TOKEN_LEFT_PAREN) /* void interrupt (*vector)(void) */
    is_keyword = before == TOKEN_VOID && after(p, second)->token.kind == TOKEN_STAR;
  else if (next == TOKEN_ATTRIBUTE) /* which may also follow a declared name */
    is_keyword = before == TOKEN_END || before == TOKEN_SEMICOLON || before == TOKEN_RIGHT_BRACE;
  else
    is_keyword = next == TOKEN_NAME || next == TOKEN_STAR ||
                 (next >= TOKEN_TYPEDEF && next < TOKEN_ATTRIBUTE);
  if (is_keyword)
    token->kind = keyword;
}

static void settle(struct parser *p, struct lexeme *first) {
  p->first = first;
  p->current = skip_pragmas(p, first);
  p->token = &p->current->token;
  if (p->token->kind == TOKEN_NAME)
    recognize_ti_keyword(p, &p->current->token);
}

void cursor_start(struct parser *p) {
  struct lexeme *start = ARENA_NEW(p->arena, struct lexeme);
  p->previous = &start->token;
  settle(p, after(p, start));
}

const struct token *take_token(struct parser *p) {
  if (p->is_lost)
    return p->token;
  for (; p->first != p->current; p->first = p->first->next)
    obey_pragma(p, p->first->token.words);
  enum token_kind kind = p->token->kind;
  p->brace_depth += (kind == TOKEN_LEFT_BRACE) - (kind == TOKEN_RIGHT_BRACE);
  p->paren_depth += (kind == TOKEN_LEFT_PAREN) - (kind == TOKEN_RIGHT_PAREN);
  p->previous = p->token;
  settle(p, after(p, p->current));
  return p->previous;
}

bool accept_token(struct parser *p, enum token_kind kind) {
  return p->token->kind == kind && take_token(p);
}

bool is_before(const struct parser *p, enum token_kind close) {
  return p->token->kind != close && p->token->kind != TOKEN_END;
}

static void get_lost(struct parser *p) {
  struct token *end = arena_copy(p->arena, p->token, sizeof *end);
  end->kind = TOKEN_END;
  p->token = end;
  p->is_lost = p->context->is_muted = true;
}

/* Just past the previous token, where something is missing. */
static struct token gap(const struct parser *p) {
  struct token gap = p->previous->line ? *p->previous : *p->token;
  gap.column += gap.length;
  return gap;
}

void syntax_error(struct parser *p, const char *what) {
  if (p->is_lost)
    return;
  struct token end = gap(p);
  if (p->token->kind == TOKEN_OTHER)
    report_stray(p, p->token);
  else if (p->token->kind == TOKEN_END)
    ERROR(p, &end, "expected %s at the end of the file", what);
  else
    ERROR(p, p->token, "expected %s before '%.*s'", what, SPELLING(p->token));
  p->context->has_stopped |= p->token->kind == TOKEN_END;
  get_lost(p);
}

bool expect_token(struct parser *p, enum token_kind kind) {
  if (accept_token(p, kind))
    return true;
  /* A semicolon that is missing at the end of a line is simply supplied. */
  if (kind == TOKEN_SEMICOLON && !p->is_lost && p->token->kind != TOKEN_OTHER &&
      (token_root(p->token)->starts_line || p->token->kind == TOKEN_RIGHT_BRACE)) {
    struct token end = gap(p);
    ERROR(p, &end, "expected ';'");
    return true;
  }
  g_autofree char *quoted = g_strdup_printf("'%s'", token_kind_spelling(kind));
  syntax_error(p, quoted);
  return false;
}

const struct token *expect_name(struct parser *p, const char *what) {
  if (p->token->kind == TOKEN_NAME)
    return take_token(p);
  syntax_error(p, what);
  return NULL;
}

/* Returns whether the parser was lost, and can go on. */
static bool wake(struct parser *p) {
  if (!p->is_lost || p->context->has_stopped)
    return false;
  p->is_lost = p->context->is_muted = false;
  p->token = &p->current->token;
  return true;
}

void parser_recover(struct parser *p, int brace_depth) {
  if (!wake(p))
    return;
  while (p->token->kind != TOKEN_END) {
    if (p->token->kind == TOKEN_RIGHT_BRACE && p->brace_depth == brace_depth && brace_depth > 0)
      return;
    const struct token *skipped = take_token(p);
    p->brace_depth = MAX(p->brace_depth, 0);
    if (p->brace_depth > brace_depth)
      continue;
    /* A string with no end has taken the rest of its line, the semicolon too. */
    bool ends_line = (skipped->kind == TOKEN_RIGHT_BRACE || skipped->kind == TOKEN_OTHER) &&
                     p->token->starts_line && p->token->kind != TOKEN_ELSE;
    if (skipped->kind == TOKEN_SEMICOLON || ends_line)
      return;
  }
}

void close_paren(struct parser *p, int paren_depth) {
  if (expect_token(p, TOKEN_RIGHT_PAREN) || !wake(p))
    return;
  while (p->paren_depth > paren_depth && is_before(p, TOKEN_LEFT_BRACE) &&
         p->token->kind != TOKEN_RIGHT_BRACE)
    take_token(p);
  if (p->paren_depth > paren_depth && p->token->kind != TOKEN_LEFT_BRACE)
    get_lost(p);
}

void parser_nest(struct parser *p) {
  if (++p->nesting <= MAX_NESTING || p->is_lost)
    return;
  report_fatal(p->context, p->token, "this is nested more than %d deep", MAX_NESTING);
  get_lost(p);
}

void parser_unnest(struct parser *p) {
  p->nesting--;
}

const char *type_text(struct parser *p, const struct type *type) {
  return arena_own(p->arena, type_to_string(type), g_free);
}
