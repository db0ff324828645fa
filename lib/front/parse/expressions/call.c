/* Function calls (C11 6.5.2.2). */
#include "parse/builtins.h"
#include "parse/declarations.h"
#include "parse/expressions.h"
#include "parse/lint.h"

GPtrArray *parse_arguments(struct parser *p) {
  GPtrArray *arguments = g_ptr_array_new();
  unsigned first_doubt = p->doubts->len;
  expect_token(p, TOKEN_LEFT_PAREN);
  if (is_before(p, TOKEN_RIGHT_PAREN)) {
    do
      g_ptr_array_add(arguments, parse_assignment(p));
    while (accept_token(p, TOKEN_COMMA));
  }
  expect_token(p, TOKEN_RIGHT_PAREN);
  p->first_argument_doubt = first_doubt;
  return arguments;
}

/* The default argument promotions. */
static struct expr *promote_argument(struct parser *p, struct expr *argument) {
  struct expr *value = value_of(p, argument);
  if (value->type->kind == TYPE_VOID) {
    ERROR(p, value->token, "an argument cannot be void");
    return expr_error(p, value->token);
  }
  return value->type->kind == TYPE_FLOAT ? expr_convert(p, value, type_basic(TYPE_DOUBLE))
                                         : expr_promote(p, value);
}

bool accepts_count(const struct type *function, unsigned argument_count) {
  return !function->has_prototype || argument_count == function->parameter_count ||
         (function->is_variadic && argument_count > function->parameter_count);
}

bool convert_arguments(struct parser *p, const struct token *at, const struct type *function,
                       GPtrArray *arguments) {
  unsigned wanted = function->parameter_count;
  if (!accepts_count(function, arguments->len)) {
    ERROR(p, at, "too %s arguments: %u given, and the function takes %s%u",
          arguments->len < wanted ? "few" : "many", arguments->len,
          function->is_variadic ? "at least " : "", wanted);
    return false;
  }
  for (unsigned i = 0; i < arguments->len; i++) {
    struct expr *argument = arguments->pdata[i];
    arguments->pdata[i] =
        i < wanted ? convert_implicitly(p, argument, function->parameters[i], 0, "passing")
                   : promote_argument(p, argument);
  }
  return true;
}

void attach_arguments(struct parser *p, struct expr *call, struct expr *const *arguments,
                      unsigned count) {
  call->argument_count = count;
  call->arguments = ARENA_ARRAY(p->arena, struct expr *, count);
  for (unsigned i = 0; i < count; i++)
    expr_adopt(p, call, call->arguments[i] = arguments[i]);
}

/* A call by name does not count as taking the address. */
static struct expr *pointer_to_callee(struct parser *p, struct expr *callee) {
  if (callee->kind != EXPR_SYMBOL || callee->type->kind != TYPE_FUNCTION)
    return value_of(p, callee);
  return expr_new(p, EXPR_ADDRESS, callee->token, type_pointer(p->arena, callee->type), callee,
                  NULL);
}

struct expr *build_call(struct parser *p, const struct token *at, struct expr *callee,
                        GPtrArray *arguments) {
  struct expr *pointer = pointer_to_callee(p, callee);
  if (!type_is_function_pointer(pointer->type)) {
    if (!is_error(pointer))
      ERROR(p, at, "only a function can be called, not '%s'", type_text(p, pointer->type));
    return expr_error(p, at);
  }
  const struct type *function = pointer->type->base, *result = function->base;
  if (!convert_arguments(p, at, function, arguments)) {
    if (callee->kind == EXPR_SYMBOL)
      NOTE(p, callee->symbol->where, "'%s' is declared here", callee->symbol->name);
    return expr_error(p, at);
  }
  if (result->kind != TYPE_VOID && !check_complete(p, at, result, "the result"))
    return expr_error(p, at);
  struct expr *call = expr_new(p, EXPR_CALL, at, result, pointer, NULL);
  call->has_side_effects = true;
  attach_arguments(p, call, (struct expr **)arguments->pdata, arguments->len);
  check_format(p, call);
  check_counts(p, call);
  adapt_to_octets(p, call);
  return call;
}
