/* Reads the files: obeys directives, skips the groups of false conditions, and returns the rest. */
#include "preprocess.h"

#include <string.h>

static void lex(struct preprocessor *pp, struct token *token) {
  lex_token(&pp->file->lexer, token);
  spend_tokens(pp, token, 1);
}

GArray *read_directive_line(struct preprocessor *pp) {
  GArray *tokens = token_list_new();
  for (struct token token; lex(pp, &token), token.kind != TOKEN_END;)
    g_array_append_val(tokens, token);
  return tokens;
}

static void skip_line(struct preprocessor *pp) {
  for (struct token token; lex(pp, &token), token.kind != TOKEN_END;)
    continue;
}

void finish_directive(struct preprocessor *pp, const struct token *directive) {
  struct token extra;
  lex(pp, &extra);
  if (extra.kind != TOKEN_END)
    report_warning(pp->context, WARN_EXTRA_TOKENS, &extra, "extra text after #%s",
                   directive->name->text);
  skip_line(pp);
}

/* Conditional groups (C11 6.10.1) */

static bool in_conditional(const struct preprocessor *pp) {
  return pp->conditionals->len > pp->file->outer_conditionals;
}

static struct conditional *innermost(const struct preprocessor *pp) {
  return &g_array_index(pp->conditionals, struct conditional, pp->conditionals->len - 1);
}

static bool opens_conditional(const struct token *name) {
  return token_is(name, "if") || token_is(name, "ifdef") || token_is(name, "ifndef");
}

static bool continues_conditional(const struct token *name) {
  return token_is(name, "else") || token_is(name, "elif") || token_is(name, "elifdef") ||
         token_is(name, "elifndef");
}

static bool test_condition(struct preprocessor *pp, const struct token *directive) {
  if (token_is(directive, "else")) {
    finish_directive(pp, directive);
    return true;
  }
  if (!g_str_has_suffix(directive->name->text, "def"))
    return read_condition(pp, directive);
  struct token macro;
  if (!read_macro_name(pp, &macro))
    return false;
  finish_directive(pp, directive);
  if (token_is(directive, "ifndef") && pp->conditionals->len == pp->file->outer_conditionals + 1)
    pp->file->guard = macro.name;
  return (macro.name->macro == NULL) == g_str_has_suffix(directive->name->text, "ndef");
}

/* Says whether the group after this #if, #elif or #else is the one to be read. */
static bool enter_group(struct preprocessor *pp, const struct token *directive) {
  struct conditional *conditional = innermost(pp);
  if (conditional->has_else)
    report_error(pp->context, directive, "#%s after #else", directive->name->text);
  conditional->has_else |= token_is(directive, "else");
  if (continues_conditional(directive) && pp->conditionals->len == pp->file->outer_conditionals + 1)
    pp->file->outermost_items++;
  return !conditional->was_taken && (conditional->was_taken = test_condition(pp, directive));
}

static void endif_directive(struct preprocessor *pp, const struct token *directive) {
  if (in_conditional(pp))
    g_array_set_size(pp->conditionals, pp->conditionals->len - 1);
  else
    report_error(pp->context, directive, "#endif without #if");
  finish_directive(pp, directive);
}

/* Moves to the next directive and reads its name. Returns false at the end of the file. */
static bool skip_to_directive(struct preprocessor *pp, struct token *name) {
  skip_line(pp);
  pp->file->lexer.in_directive = false;
  do
    lex(pp, name);
  while (name->kind != TOKEN_END && !(name->kind == TOKEN_HASH && name->starts_line));
  pp->file->lexer.in_directive = true;
  if (name->kind == TOKEN_END)
    return false;
  lex(pp, name);
  return true;
}

static void skip_groups(struct preprocessor *pp) {
  unsigned depth = 0;
  for (struct token name; skip_to_directive(pp, &name);) {
    if (opens_conditional(&name)) {
      depth++;
    } else if (depth) {
      depth -= token_is(&name, "endif");
    } else if (token_is(&name, "endif")) {
      endif_directive(pp, &name);
      return;
    } else if (continues_conditional(&name) && enter_group(pp, &name)) {
      return;
    }
  }
}

static void conditional_directive(struct preprocessor *pp, const struct token *directive) {
  struct conditional conditional = {.start = *directive};
  if (opens_conditional(directive))
    g_array_append_val(pp->conditionals, conditional);
  if (!in_conditional(pp))
    report_error(pp->context, directive, "#%s without #if", directive->name->text);
  else if (!enter_group(pp, directive))
    skip_groups(pp);
}

/* The other directives */

static void undef_directive(struct preprocessor *pp, const struct token *directive) {
  struct token macro;
  if (!read_macro_name(pp, &macro))
    return;
  macro.name->macro = NULL;
  finish_directive(pp, directive);
}

static void message_directive(struct preprocessor *pp, const struct token *directive) {
  g_autoptr(GArray) words = read_directive_line(pp);
  g_autoptr(GString) text = g_string_new(NULL);
  append_spellings(text, (struct token *)words->data, words->len);
  if (token_is(directive, "error"))
    report_error(pp->context, directive, "#error %s", text->str);
  else
    report_warning(pp->context, WARN_CPP, directive, "#warning %s", text->str);
}

/* Also `# 12 "file" 3`, as -E writes it, where 3 marks a system header. */
static void line_directive(struct preprocessor *pp, const struct token *directive) {
  g_autoptr(GArray) line = read_directive_line(pp);
  if (directive->kind == TOKEN_NUMBER)
    g_array_prepend_vals(line, directive, 1);
  g_autoptr(GArray) words = expand_list(pp, line);
  g_autofree char *digits =
      words->len ? g_strndup(token_at(words, 0)->text, token_at(words, 0)->length) : g_strdup("");
  guint64 number;
  if (!g_ascii_string_to_unsigned(digits, 10, 0, INT32_MAX, &number, NULL) ||
      (words->len > 1 && token_at(words, 1)->kind != TOKEN_STRING)) {
    report_error(pp->context, directive,
                 "#line takes a decimal number, then a file name or nothing");
    return;
  }
  struct lexer *lexer = &pp->file->lexer;
  lexer->line.number = number - 1;
  if (words->len > 1)
    lexer->line.file = destringize(pp, token_at(words, 1));
  if (directive->kind == TOKEN_NUMBER)
    lexer->line.is_system = words->len > 2 && token_is(token_at(words, words->len - 1), "3");
}

static void obey(struct preprocessor *pp, const struct token *name) {
  static const struct {
    const char *name;
    void (*run)(struct preprocessor *pp, const struct token *directive);
  } directives[] = {
      {"define", define_directive},   {"undef", undef_directive},
      {"include", include_directive}, {"include_next", include_directive},
      {"endif", endif_directive},     {"line", line_directive},
      {"error", message_directive},   {"warning", message_directive},
      {"warn", message_directive},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(directives); i++) {
    if (token_is(name, directives[i].name)) {
      directives[i].run(pp, name);
      return;
    }
  }
  if (opens_conditional(name) || continues_conditional(name))
    conditional_directive(pp, name);
  else if (name->kind == TOKEN_NUMBER)
    line_directive(pp, name);
  else if (name->kind != TOKEN_END && !token_is(name, "ident"))
    report_error(pp->context, name, "unknown directive '#%.*s'", SPELLING(name));
}

/* Returns true if the directive is a pragma, which `hash` then holds. */
static bool read_directive(struct preprocessor *pp, struct token *hash) {
  struct inclusion *file = pp->file;
  file->lexer.in_directive = true;
  struct token name;
  lex(pp, &name);
  bool is_pragma = token_is(&name, "pragma");
  if (is_pragma) {
    g_autoptr(GArray) words = read_directive_line(pp);
    make_pragma(pp, hash, words);
  } else {
    obey(pp, &name);
  }
  if (pp->file == file)
    skip_line(pp);
  file->lexer.in_directive = false;
  return is_pragma;
}

/* Returns false if this was the main file. */
static bool leave_file(struct preprocessor *pp) {
  struct inclusion *file = pp->file;
  if (in_conditional(pp))
    report_fatal(pp->context, &innermost(pp)->start, "this #%s has no #endif",
                 innermost(pp)->start.name->text);
  g_array_set_size(pp->conditionals, file->outer_conditionals);
  if (file->outermost_items == 1)
    file->lexer.source->guard = file->guard;
  if (file->outer)
    pp->file = file->outer;
  return file->outer != NULL;
}

void read_file_token(struct preprocessor *pp, struct token *token) {
  for (;;) {
    lex(pp, token);
    if (token->kind == TOKEN_END) {
      if (leave_file(pp))
        continue;
      return;
    }
    pp->file->outermost_items += !in_conditional(pp);
    if (token->kind != TOKEN_HASH || !token->starts_line || read_directive(pp, token))
      return;
  }
}
