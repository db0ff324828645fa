/* The replacement list of one macro call: arguments, # and ## (C11 6.10.3.1 to 6.10.3.3). */
#include "preprocess.h"

#include <string.h>

struct call {
  struct preprocessor *pp;
  const struct macro *macro;
  const struct expansion *expansion;
  const GPtrArray *arguments;
  GArray **expanded; /* each argument after macro expansion, once it is needed */
  GArray *out;
  bool pastes;        /* the next piece follows ## */
  bool left_is_empty; /* the standard's placemarker */
};

static const char *keep_text(struct call *call, const struct token *at, const GString *text) {
  spend_tokens(call->pp, at, text->len / BYTES_PER_TOKEN);
  return arena_strndup(call->pp->context->arena, text->str, text->len);
}

static void stringize(struct call *call, const GArray *argument, struct token *result) {
  g_autoptr(GString) text = g_string_new("\"");
  for (unsigned i = 0; i < argument->len; i++) {
    const struct token *token = token_at(argument, i);
    if (i && token->follows_space)
      g_string_append_c(text, ' ');
    bool is_quoted = token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER;
    for (const char *at = token->text; at < token->text + token->length; at++) {
      if (*at == '"' || (*at == '\\' && is_quoted))
        g_string_append_c(text, '\\');
      g_string_append_c(text, *at);
    }
  }
  g_string_append_c(text, '"');
  lex_spelling(call->pp->context, keep_text(call, result, text), result);
}

/* Joins `right` to the last token of the result, if the two make one token. */
static bool paste(struct call *call, const struct token *right, const struct token *place) {
  struct token *left = token_at(call->out, call->out->len - 1), joined = *place;
  g_autoptr(GString) text = g_string_new_len(left->text, left->length);
  g_string_append_len(text, right->text, right->length);
  lex_spelling(call->pp->context, keep_text(call, place, text), &joined);
  if (joined.length != text->len) {
    report_sloppy(call->pp->context, place, "pasting '%.*s' and '%.*s' does not give one token",
                  SPELLING(left), SPELLING(right));
    return false;
  }
  joined.follows_space = left->follows_space;
  *left = joined;
  return true;
}

/* Appends what the body's token `place` has become. */
static void append_piece(struct call *call, const struct token *place, const struct token *tokens,
                         unsigned count) {
  size_t size_bytes = 0;
  for (unsigned i = 0; i < count; i++)
    size_bytes += tokens[i].length;
  spend_tokens(call->pp, place, MAX(count, 1) + size_bytes / BYTES_PER_TOKEN);
  if (count && !call->pp->context->has_stopped) {
    bool was_pasted = call->pastes && !call->left_is_empty && paste(call, tokens, place);
    g_array_append_vals(call->out, tokens + was_pasted, count - was_pasted);
    if (!was_pasted)
      token_at(call->out, call->out->len - count)->follows_space = place->follows_space;
  }
  call->left_is_empty = !count && (!call->pastes || call->left_is_empty);
  call->pastes = false;
}

/* GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no such arguments. */
static bool is_optional_comma(const struct call *call, const struct token *parameter) {
  return call->pastes && call->macro->is_variadic &&
         parameter->parameter + 1 == call->macro->parameter_count &&
         parameter[-2].kind == TOKEN_COMMA;
}

static void append_argument(struct call *call, const struct token *parameter,
                            const struct token *place) {
  GArray *argument = call->arguments->pdata[parameter->parameter];
  bool is_last = parameter + 1 == call->macro->body + call->macro->body_length;
  if (is_optional_comma(call, parameter)) {
    call->pastes = false;
    if (!argument->len)
      g_array_set_size(call->out, call->out->len - 1);
  } else if (!call->pastes && (is_last || parameter[1].kind != TOKEN_HASH_HASH)) {
    GArray **expanded = &call->expanded[parameter->parameter];
    argument = *expanded = *expanded ? *expanded : expand_list(call->pp, argument);
  }
  append_piece(call, place, (struct token *)argument->data, argument->len);
}

static const struct expansion *make_expansion(struct preprocessor *pp, const struct token *use) {
  struct expansion *expansion = ARENA_NEW(pp->context->arena, struct expansion);
  expansion->use = *use;
  expansion->root = token_root(&expansion->use);
  return expansion;
}

GArray *substitute_arguments(struct preprocessor *pp, const struct macro *macro,
                             const struct token *use, const GPtrArray *arguments) {
  struct call call = {.pp = pp,
                      .macro = macro,
                      .expansion = make_expansion(pp, use),
                      .arguments = arguments,
                      .expanded = g_new0(GArray *, macro->parameter_count),
                      .out = token_list_new()};
  for (unsigned i = 0; i < macro->body_length && !pp->context->has_stopped; i++) {
    struct token place = macro->body[i];
    place.expansion = call.expansion;
    place.follows_space &= i > 0;
    if (place.kind == TOKEN_HASH_HASH) {
      call.pastes = true;
    } else if (place.kind == TOKEN_PARAMETER) {
      append_argument(&call, &macro->body[i], &place);
    } else {
      if (place.kind == TOKEN_HASH && macro->is_function_like)
        stringize(&call, arguments->pdata[macro->body[++i].parameter], &place);
      append_piece(&call, &place, &place, 1);
    }
  }
  for (unsigned i = 0; i < macro->parameter_count; i++)
    g_clear_pointer(&call.expanded[i], g_array_unref);
  g_free((void *)call.expanded);
  return call.out;
}
