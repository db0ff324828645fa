/* Preprocessing tokens (C11 6.4). Nothing here is an error but a comment with no end: a stray byte
 * or a lone quote may yet be skipped by #if, so the parser is the one to complain. */
#include "preprocess.h"

#include <string.h>

struct lexer lexer_make(struct context *context, struct source *source) {
  return (struct lexer){.context = context,
                        .source = source,
                        .at = source->joined,
                        .line = {.file = source->path, .text = source->original, .number = 1},
                        .line_start = source->joined,
                        .at_line_start = true};
}

static void start_line(struct lexer *lexer, const char *joined, const char *original) {
  lexer->line.number++;
  lexer->line.text = original;
  lexer->line_start = joined;
  lexer->saved_line = NULL;
}

/* Counts the spliced lines that start at or before `position`. Returns whether there are any. */
static bool pass_splices(struct lexer *lexer, const char *position) {
  const GArray *splices = lexer->source->splices;
  unsigned first = lexer->next_splice;
  for (; lexer->next_splice < splices->len; lexer->next_splice++) {
    struct splice splice = g_array_index(splices, struct splice, lexer->next_splice);
    if (splice.joined > position)
      break;
    start_line(lexer, splice.joined, splice.original);
  }
  return lexer->next_splice > first;
}

static void pass_newline(struct lexer *lexer) {
  pass_splices(lexer, lexer->at++);
  start_line(lexer, lexer->at, lexer->line.text + (lexer->at - lexer->line_start));
}

/* An empty token at the current position. */
static struct token here(struct lexer *lexer) {
  pass_splices(lexer, lexer->at);
  if (!lexer->saved_line)
    lexer->saved_line = arena_copy(lexer->context->arena, &lexer->line, sizeof lexer->line);
  return (struct token){.text = lexer->at,
                        .column = lexer->at - lexer->line_start + 1,
                        .line = lexer->saved_line,
                        .warnings = lexer->context->warnings};
}

static void skip_block_comment(struct lexer *lexer) {
  struct token start = here(lexer);
  for (lexer->at += 2; *(lexer->at += strcspn(lexer->at, "*\n"));) {
    if (*lexer->at == '\n') {
      pass_newline(lexer);
    } else if (*++lexer->at == '/') {
      lexer->at++;
      return;
    }
  }
  report_fatal(lexer->context, &start, "this comment has no end");
}

static void skip_line_comment(struct lexer *lexer) {
  struct token start = here(lexer);
  lexer->at += strcspn(lexer->at, "\n");
  if (!pass_splices(lexer, lexer->at))
    return;
  const char *last_line = lexer->line_start + strspn(lexer->line_start, " \t\r");
  if (last_line < lexer->at && strncmp(last_line, "//", 2) != 0)
    report_warning(lexer->context, WARN_COMMENT, &start,
                   "this comment ends in a backslash, so it hides the next line");
}

static void skip_space(struct lexer *lexer) {
  for (;;) {
    char c = *lexer->at;
    if (c == '\n' && !lexer->in_directive) {
      pass_newline(lexer);
      lexer->at_line_start = true;
    } else if (c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v') {
      lexer->at++;
    } else if (c == '/' && lexer->at[1] == '*') {
      skip_block_comment(lexer);
    } else if (c == '/' && lexer->at[1] == '/') {
      skip_line_comment(lexer);
    } else {
      return;
    }
  }
}

static bool is_name_byte(char c) {
  return g_ascii_isalnum(c) || c == '_' || c == '$';
}

/* A letter, digit or accent beyond ASCII, in UTF-8 or as \u and \U spell it (C11 6.4.3). Returns
 * its length in the text, or 0 if none is at `at`. */
static size_t scan_wide_letter(const char *at, gunichar *letter) {
  size_t digit_count = at[0] != '\\' ? 0 : at[1] == 'u' ? 4 : at[1] == 'U' ? 8 : 0;
  *letter = digit_count ? 0 : g_utf8_get_char_validated(at, -1);
  const char *digits = at + (digit_count ? strlen("\\u") : 0);
  for (size_t i = 0; i < digit_count; i++) {
    if (!g_ascii_isxdigit(digits[i]))
      return 0;
    *letter = *letter * 16 + g_ascii_xdigit_value(digits[i]);
  }
  if (*letter <= ASCII_MAX || !g_unichar_validate(*letter) ||
      !(g_unichar_isalnum(*letter) || g_unichar_ismark(*letter)))
    return 0;
  return (digit_count ? digits + digit_count : g_utf8_next_char(at)) - at;
}

/* By the standard 0x700E+1 is one token, and no number. --legacy reads it as the sum it means. */
static const char *scan_number(struct context *context, const char *at) {
  bool is_old_hex = context->options->legacy && !g_ascii_strncasecmp(at, "0x", strlen("0x"));
  const char *exponents = is_old_hex ? "pP" : "eEpP";
  at++;
  while (is_name_byte(*at) || *at == '.' ||
         ((*at == '+' || *at == '-') && strchr(exponents, at[-1])))
    at++;
  return at;
}

static const char *scan_quoted(const char *at, struct token *token) {
  char quote = *at++;
  for (; *at && *at != '\n' && *at != quote; at++)
    at += *at == '\\' && at[1] && at[1] != '\n';
  token->kind = *at != quote ? TOKEN_OTHER : quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
  return at + (*at == quote);
}

static bool may_be_wide(char c) {
  return c == '\\' || (unsigned char)c > ASCII_MAX;
}

/* Both spellings of a letter give the same name, which is kept in UTF-8. */
static const char *scan_wide_name(struct context *context, const char *at, struct token *token) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (size_t length;; at += length) {
    gunichar letter = (unsigned char)*at;
    length = is_name_byte(*at) ? 1 : scan_wide_letter(at, &letter);
    if (!length)
      break;
    g_string_append_unichar(text, letter);
  }
  token->name = name_intern(context, text->str, text->len);
  return at;
}

static const char *scan_word(struct context *context, const char *start, struct token *token) {
  const char *at = start;
  while (is_name_byte(*at))
    at++;
  bool is_prefix = at == start + 1 ? *start == 'L' || *start == 'u' || *start == 'U'
                                   : at == start + 2 && !strncmp(start, "u8\"", 3);
  if (is_prefix && (*at == '"' || *at == '\''))
    return scan_quoted(at, token);
  token->kind = TOKEN_NAME;
  if (may_be_wide(*at))
    return scan_wide_name(context, start, token);
  token->name = name_intern(context, start, at - start);
  return at;
}

static const char *scan_punctuator(const char *at, struct token *token) {
  static const struct {
    char text[5];
    unsigned char length;
    enum token_kind kind;
  } punctuators[] = {
#define PUNCTUATOR(kind, text) {text, sizeof(text) - 1, TOKEN_##kind},
#define DIGRAPH PUNCTUATOR
#include "tokens.def"
  };
  for (size_t i = 0; i < G_N_ELEMENTS(punctuators); i++) {
    if (*at == punctuators[i].text[0] && !strncmp(at, punctuators[i].text, punctuators[i].length)) {
      token->kind = punctuators[i].kind;
      return at + punctuators[i].length;
    }
  }
  token->kind = TOKEN_OTHER;
  for (at++; (unsigned char)at[-1] > ASCII_MAX && (unsigned char)*at > ASCII_MAX;)
    at++;
  return at;
}

void lex_spelling(struct context *context, const char *text, struct token *token) {
  const char *end = text;
  token->name = NULL;
  if (!*text || *text == '\n') {
    token->kind = TOKEN_END;
  } else if (g_ascii_isdigit(text[*text == '.'])) {
    token->kind = TOKEN_NUMBER;
    end = scan_number(context, text);
  } else if (is_name_byte(*text) ||
             (may_be_wide(*text) && scan_wide_letter(text, &(gunichar){0}))) {
    end = scan_word(context, text, token);
  } else {
    end = *text == '"' || *text == '\'' ? scan_quoted(text, token) : scan_punctuator(text, token);
  }
  token->text = text;
  token->length = end - text;
}

void lex_token(struct lexer *lexer, struct token *token) {
  const char *before = lexer->at;
  skip_space(lexer);
  *token = here(lexer);
  token->follows_space = lexer->at != before;
  token->starts_line = lexer->at_line_start;
  lexer->at_line_start = false;
  if (!lexer->context->has_stopped)
    lex_spelling(lexer->context, lexer->at, token);
  lexer->at += token->length;
}

bool lex_header_name(struct lexer *lexer, struct token *token) {
  skip_space(lexer);
  if (*lexer->at != '<' && *lexer->at != '"')
    return false;
  const char *end = lexer->at + 1 + strcspn(lexer->at + 1, *lexer->at == '<' ? ">\n" : "\"\n");
  if (!*end || *end == '\n')
    return false;
  *token = here(lexer);
  token->kind = TOKEN_HEADER_NAME;
  token->length = end + 1 - lexer->at;
  lexer->at = end + 1;
  return true;
}
