/* #define (C11 6.10.3), with GNU's named variable arguments. */
#include "preprocess.h"

#include <string.h>

bool read_macro_name(struct preprocessor *pp, struct token *token) {
  lex_token(&pp->file->lexer, token);
  if (token->kind != TOKEN_NAME)
    report_error(pp->context, token, "expected the name of a macro");
  else if (token_is(token, "defined"))
    report_error(pp->context, token, "'defined' cannot be the name of a macro");
  else
    return true;
  return false;
}

static bool read_parameter(struct preprocessor *pp, struct macro *macro, GPtrArray *names,
                           struct token *token) {
  macro->is_variadic = token->kind == TOKEN_ELLIPSIS;
  if (!macro->is_variadic && token->kind != TOKEN_NAME) {
    report_error(pp->context, token, "expected the name of a macro parameter");
    return false;
  }
  struct name *name = macro->is_variadic ? name_of(pp->context, "__VA_ARGS__") : token->name;
  if (g_ptr_array_find(names, name, NULL)) {
    report_error(pp->context, token, "a second macro parameter named '%s'", name->text);
    return false;
  }
  if (names->len == MAX_MACRO_PARAMETERS) {
    report_error(pp->context, token, "a macro has at most %d parameters", MAX_MACRO_PARAMETERS);
    return false;
  }
  g_ptr_array_add(names, name);
  lex_token(&pp->file->lexer, token);
  if (token->kind == TOKEN_ELLIPSIS && !macro->is_variadic) {
    macro->is_variadic = true;
    lex_token(&pp->file->lexer, token);
  }
  return true;
}

static bool read_parameters(struct preprocessor *pp, struct macro *macro, GPtrArray *names) {
  struct token token;
  lex_token(&pp->file->lexer, &token);
  do {
    lex_token(&pp->file->lexer, &token);
    if (token.kind == TOKEN_RIGHT_PAREN && !names->len)
      return true;
    if (!read_parameter(pp, macro, names, &token))
      return false;
  } while (token.kind == TOKEN_COMMA && !macro->is_variadic);
  if (token.kind != TOKEN_RIGHT_PAREN)
    report_error(pp->context, &token, "expected ')' after the parameters of the macro");
  return token.kind == TOKEN_RIGHT_PAREN;
}

static void mark_parameters(GArray *body, GPtrArray *names) {
  for (unsigned i = 0, index; i < body->len; i++) {
    struct token *token = token_at(body, i);
    if (token->kind == TOKEN_NAME && g_ptr_array_find(names, token->name, &index)) {
      token->kind = TOKEN_PARAMETER;
      token->parameter = index;
    }
  }
}

static bool check_operators(struct preprocessor *pp, const struct macro *macro) {
  for (unsigned i = 0; i < macro->body_length; i++) {
    const struct token *token = &macro->body[i];
    bool is_last = i + 1 == macro->body_length;
    if (token->kind == TOKEN_HASH_HASH && (!i || is_last)) {
      report_error(pp->context, token, "'##' cannot be at either end of a macro");
      return false;
    }
    if (token->kind == TOKEN_HASH && macro->is_function_like &&
        (is_last || token[1].kind != TOKEN_PARAMETER)) {
      report_error(pp->context, token, "'#' must be followed by a macro parameter");
      return false;
    }
  }
  return true;
}

static bool macros_agree(const struct macro *a, const struct macro *b) {
  if (a->compute || a->is_function_like != b->is_function_like ||
      a->parameter_count != b->parameter_count || a->body_length != b->body_length)
    return false;
  for (unsigned i = 0; i < a->body_length; i++) {
    const struct token *left = &a->body[i], *right = &b->body[i];
    if (left->kind != right->kind ||
        (left->kind == TOKEN_PARAMETER
             ? left->parameter != right->parameter
             : left->length != right->length || memcmp(left->text, right->text, left->length) != 0))
      return false;
  }
  return true;
}

void define_directive(struct preprocessor *pp, const struct token *directive) {
  (void)directive;
  struct arena *arena = pp->context->arena;
  struct macro *macro = ARENA_NEW(arena, struct macro);
  if (!read_macro_name(pp, &macro->definition))
    return;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  macro->is_function_like = *pp->file->lexer.at == '(';
  if (macro->is_function_like && !read_parameters(pp, macro, names))
    return;
  g_autoptr(GArray) body = read_directive_line(pp);
  mark_parameters(body, names);
  macro->parameter_count = names->len;
  macro->parameters =
      (struct name **)arena_copy(arena, (void *)names->pdata, names->len * sizeof(void *));
  macro->body_length = body->len;
  macro->body = arena_copy(arena, body->data, body->len * sizeof(struct token));
  if (!check_operators(pp, macro))
    return;

  struct name *name = macro->definition.name;
  if (name->macro && !macros_agree(name->macro, macro)) {
    report_warning(pp->context, WARN_MACRO_REDEFINED, &macro->definition,
                   "the macro '%s' is redefined", name->text);
    if (!name->macro->compute)
      report_note(pp->context, token_location(&name->macro->definition), "it was defined here");
  }
  name->macro = macro;
}
