/* The preprocessor as its users see it: a stream of expanded tokens. A pragma is one token of that
 * stream, so that it takes effect in order even from inside a macro. */
#include "preprocess.h"

#include <string.h>

struct preprocessor *preprocessor_new(struct context *context, const struct front_input *input,
                                      struct features features) {
  struct arena *arena = context->arena;
  struct preprocessor *pp = ARENA_NEW(arena, struct preprocessor);
  *pp = (struct preprocessor){.context = context,
                              .features = features,
                              .files_read = input->files_read,
                              .folders = arena_array(arena, sizeof(struct folder)),
                              .sources = arena_table(arena, g_str_hash, g_str_equal),
                              .conditionals = arena_array(arena, sizeof(struct conditional)),
                              .replays = arena_array(arena, sizeof(struct replay)),
                              .saved_warnings = arena_ptr_array(arena),
                              .saved_macros = arena_table(arena, NULL, NULL)};
  g_array_set_clear_func(pp->replays, replay_clear);
  define_computed_macros(pp);
  include_start(pp, input);
  return pp;
}

void spend_tokens(struct preprocessor *pp, const struct token *at, size_t count) {
  pp->token_count += count;
  if (pp->token_count > MAX_TOKENS)
    report_fatal(pp->context, at, "the file grows past %d tokens with its includes and macros",
                 MAX_TOKENS);
}

char *destringize(struct preprocessor *pp, const struct token *string) {
  char *text = arena_alloc(pp->context->arena, string->length), *out = text;
  const char *end = string->text + string->length - 1;
  for (const char *at = strchr(string->text, '"') + 1; at < end; at++) {
    at += *at == '\\' && (at[1] == '\\' || at[1] == '"');
    *out++ = *at;
  }
  return text;
}

/* Macros are expanded after the pragma's name, except in the families of C and GCC. */
void make_pragma(struct preprocessor *pp, struct token *token, GArray *words) {
  if (words->len) {
    struct token *name = token_at(words, 0);
    bool is_literal = token_is(name, "STDC") || token_is(name, "GCC") || token_is(name, "clang");
    for (unsigned i = 0; i < (is_literal ? words->len : 1); i++)
      token_at(words, i)->is_painted = true;
  }
  g_autoptr(GArray) expanded = expand_list(pp, words);
  struct token end = *token;
  lex_spelling(pp->context, "", &end);
  g_array_append_val(expanded, end);
  spend_tokens(pp, token, expanded->len);
  token->kind = TOKEN_PRAGMA;
  token->words = arena_copy(pp->context->arena, expanded->data, expanded->len * sizeof end);
}

/* `words` follow "GCC diagnostic". */
static void diagnostic_pragma(struct preprocessor *pp, const struct token *words) {
  struct context *context = pp->context;
  const char *prefix = token_is(words, "ignored")   ? "no-"
                       : token_is(words, "error")   ? "error="
                       : token_is(words, "warning") ? "no-error="
                                                    : NULL;
  if (token_is(words, "push")) {
    g_ptr_array_add(pp->saved_warnings, (void *)context->warnings);
  } else if (token_is(words, "pop") && pp->saved_warnings->len) {
    context->warnings = g_ptr_array_steal_index(pp->saved_warnings, pp->saved_warnings->len - 1);
  } else if (prefix && words[1].kind == TOKEN_STRING && !strncmp(words[1].text, "\"-W", 3)) {
    struct warning_levels *levels = arena_copy(context->arena, context->warnings, sizeof *levels);
    const char *name = destringize(pp, &words[1]) + strlen("-W");
    warning_apply(levels, name);
    warning_apply(levels, arena_printf(context->arena, "%s%s", prefix, name));
    context->warnings = levels;
  } else {
    report_warning(context, WARN_PRAGMAS, words,
                   "expected push, a pop after it, or ignored, warning or error and \"-Wname\"");
  }
}

/* push_macro("name") or pop_macro("name") */
static void macro_stack_pragma(struct preprocessor *pp, const struct token *words) {
  if (words[1].kind != TOKEN_LEFT_PAREN || words[2].kind != TOKEN_STRING) {
    report_warning(pp->context, WARN_PRAGMAS, words, "expected (\"NAME\") after %.*s",
                   SPELLING(words));
    return;
  }
  struct name *name = name_of(pp->context, destringize(pp, &words[2]));
  GPtrArray *stack = g_hash_table_lookup(pp->saved_macros, name);
  if (!stack)
    g_hash_table_insert(pp->saved_macros, name, stack = arena_ptr_array(pp->context->arena));
  if (token_is(words, "push_macro"))
    g_ptr_array_add(stack, name->macro);
  else if (stack->len)
    name->macro = g_ptr_array_steal_index(stack, stack->len - 1);
}

/* Returns whether the pragma is of no further concern, to the parser or in the output of -E. */
static bool obey_own_pragma(struct preprocessor *pp, const struct token *words) {
  bool is_gnu = token_is(words, "GCC") || token_is(words, "clang");
  if (is_gnu && token_is(words + 1, "diagnostic")) {
    diagnostic_pragma(pp, words + 2);
    return false;
  }
  if (token_is(words, "once"))
    pp->file->lexer.source->is_once = true;
  else if (is_gnu && token_is(words + 1, "system_header"))
    pp->file->lexer.line.is_system = pp->file->depth > 0;
  else if (token_is(words, "push_macro") || token_is(words, "pop_macro"))
    macro_stack_pragma(pp, words);
  else
    return words->kind == TOKEN_END;
  return true;
}

void preprocessor_next(struct preprocessor *pp, struct token *token) {
  do
    read_expanded(pp, token);
  while (token->kind == TOKEN_PRAGMA && obey_own_pragma(pp, token->words));
  token->warnings = pp->context->warnings;
}
