/* Macro calls and rescanning (C11 6.10.3.4).
 *
 * A macro's replacement goes on a stack of replays, which are read before the rest of the file. The
 * macro is disabled until its replay is popped, and its name, if read meanwhile, is painted. */
#include "preprocess.h"

void replay_clear(void *replay) {
  struct replay *ended = replay;
  if (ended->macro)
    ended->macro->is_expanding = false;
  g_array_unref(ended->tokens);
}

/* Takes over `tokens`. */
static void push_replay(struct preprocessor *pp, GArray *tokens, struct macro *macro, bool sealed) {
  struct replay replay = {.tokens = tokens, .macro = macro, .is_sealed = sealed};
  if (macro)
    macro->is_expanding = true;
  g_array_append_val(pp->replays, replay);
}

static void read_unexpanded(struct preprocessor *pp, struct token *token) {
  while (pp->replays->len) {
    struct replay *replay = &g_array_index(pp->replays, struct replay, pp->replays->len - 1);
    if (replay->next < replay->tokens->len && !pp->context->has_stopped) {
      *token = *token_at(replay->tokens, replay->next++);
      if (token->kind == TOKEN_NAME && token->name->macro && token->name->macro->is_expanding)
        token->is_painted = true;
      return;
    }
    if (replay->is_sealed) {
      *token = (struct token){.kind = TOKEN_END};
      return;
    }
    g_array_set_size(pp->replays, pp->replays->len - 1);
  }
  read_file_token(pp, token);
}

bool read_left_paren(struct preprocessor *pp) {
  struct token token;
  read_unexpanded(pp, &token);
  if (token.kind != TOKEN_LEFT_PAREN && token.kind != TOKEN_END)
    push_replay(pp, g_array_append_val(token_list_new(), token), NULL, false);
  return token.kind == TOKEN_LEFT_PAREN;
}

enum token_kind read_argument(struct preprocessor *pp, GArray *argument, bool takes_commas) {
  for (unsigned depth = 0;;) {
    struct token token;
    read_unexpanded(pp, &token);
    bool ends = token.kind == TOKEN_RIGHT_PAREN || (token.kind == TOKEN_COMMA && !takes_commas);
    if (token.kind == TOKEN_END || (ends && !depth))
      return token.kind;
    depth += (token.kind == TOKEN_LEFT_PAREN) - (token.kind == TOKEN_RIGHT_PAREN);
    spend_tokens(pp, &token, 1);
    g_array_append_val(argument, token);
  }
}

static bool read_arguments(struct preprocessor *pp, const struct macro *macro,
                           const struct token *use, GPtrArray *arguments) {
  enum token_kind end;
  GArray *last;
  do {
    g_ptr_array_add(arguments, last = token_list_new());
    end = read_argument(pp, last, macro->is_variadic && arguments->len == macro->parameter_count);
  } while (end == TOKEN_COMMA);
  if (end == TOKEN_END) {
    report_fatal(pp->context, use, "the call of the macro '%s' has no ')'", use->name->text);
    return false;
  }
  if (macro->is_variadic && arguments->len + 1 == macro->parameter_count)
    g_ptr_array_add(arguments, token_list_new());
  if (arguments->len == macro->parameter_count ||
      (!macro->parameter_count && arguments->len == 1 && !last->len))
    return true;
  report_error(pp->context, use, "the macro '%s' takes %u argument%s, not %u", use->name->text,
               macro->parameter_count, macro->parameter_count == 1 ? "" : "s", arguments->len);
  report_note(pp->context, token_location(&macro->definition), "it is defined here");
  return false;
}

/* Returns false if `use` is no call after all, and stays as it is. */
static bool call_macro(struct preprocessor *pp, struct macro *macro, const struct token *use) {
  g_autoptr(GPtrArray) arguments = NULL;
  if (macro->is_function_like) {
    if (!read_left_paren(pp))
      return false;
    arguments = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    if (!read_arguments(pp, macro, use, arguments))
      return false;
  }
  push_replay(pp, substitute_arguments(pp, macro, use, arguments), macro, false);
  return true;
}

static void replace_defined(struct preprocessor *pp, struct token *token) {
  struct token operand, close = {.kind = TOKEN_RIGHT_PAREN};
  bool has_parentheses = read_left_paren(pp);
  read_unexpanded(pp, &operand);
  if (has_parentheses)
    read_unexpanded(pp, &close);
  bool is_valid = operand.kind == TOKEN_NAME && close.kind == TOKEN_RIGHT_PAREN;
  if (!is_valid)
    report_error(pp->context, token, "'defined' takes the name of a macro");
  lex_spelling(pp->context, is_valid && operand.name->macro ? "1" : "0", token);
}

void read_expanded(struct preprocessor *pp, struct token *token) {
  for (bool follows_space = false;; follows_space = token->follows_space) {
    read_unexpanded(pp, token);
    token->follows_space |= follows_space;
    if (token->kind != TOKEN_NAME || token->is_painted)
      return;
    struct macro *macro = token->name->macro;
    if (pp->in_condition && token_is(token, "defined"))
      replace_defined(pp, token);
    else if (macro && macro->compute)
      macro->compute(pp, token);
    else if (macro && call_macro(pp, macro, token))
      continue;
    return;
  }
}

GArray *expand_list(struct preprocessor *pp, GArray *tokens) {
  GArray *result = token_list_new();
  if (!tokens->len)
    return result;
  if (++pp->nesting > MAX_NESTING)
    report_fatal(pp->context, token_at(tokens, 0), "macro calls are nested more than %d deep",
                 MAX_NESTING);
  push_replay(pp, g_array_ref(tokens), NULL, true);
  for (struct token token; read_expanded(pp, &token), token.kind != TOKEN_END;)
    g_array_append_val(result, token);
  g_array_set_size(pp->replays, pp->replays->len - 1);
  pp->nesting--;
  return result;
}
