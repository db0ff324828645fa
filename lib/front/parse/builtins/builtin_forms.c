/* Builtins that no prototype describes: they take types, lvalues, or operands of any type. */
#include "parse/builtins.h"
#include "parse/declarations.h"
#include "parse/expressions.h"

#include <string.h>

static struct expr *parse_next(struct parser *p) {
  expect_token(p, TOKEN_COMMA);
  return parse_assignment(p);
}

static const struct type *parse_next_type(struct parser *p) {
  expect_token(p, TOKEN_COMMA);
  return parse_type_name(p);
}

static struct expr *as_void(struct parser *p, struct expr *expr) {
  return expr_convert(p, value_of(p, expr), type_basic(TYPE_VOID));
}

/* Variable arguments. A va_list is a char * that walks down the stack. */

static struct expr *parse_va_list(struct parser *p) {
  struct expr *list = parse_assignment(p);
  if (is_error(list) ||
      (is_lvalue(list) && type_is_pointer(list->type) && list->type->base->kind == TYPE_CHAR))
    return list;
  ERROR(p, list->token, "expected a va_list, not '%s'", type_text(p, list->type));
  return expr_error(p, list->token);
}

static struct expr *parse_va_start(struct parser *p, const struct token *at) {
  struct expr *address = build_address(p, at, parse_va_list(p));
  if (p->token->kind == TOKEN_COMMA)
    parse_next(p);
  if (!p->definition || !p->definition->function->symbol->type->is_variadic)
    ERROR(p, at, "va_start needs a function whose parameters end in '...'");
  return build_builtin(p, at, BUILTIN_VA_START, type_basic(TYPE_VOID), &address, 1);
}

static struct expr *parse_va_arg(struct parser *p, const struct token *at) {
  struct expr *list = parse_va_list(p);
  const struct type *type = parse_next_type(p);
  if (type->kind == TYPE_ERROR || !check_complete(p, at, type, "the argument"))
    return expr_error(p, at);
  struct expr *size = expr_int(p, at, (int)type_size_words(type));
  struct expr *moved = build_assignment(p, at, EXPR_SUBTRACT, list, size);
  return value_of(p,
                  build_dereference(p, at, expr_convert(p, moved, type_pointer(p->arena, type))));
}

static struct expr *parse_va_copy(struct parser *p, const struct token *at) {
  struct expr *list = parse_va_list(p);
  return as_void(p, build_assignment(p, at, EXPR_ASSIGN, list, parse_next(p)));
}

static struct expr *parse_va_end(struct parser *p, const struct token *at) {
  struct expr *list = parse_va_list(p);
  return as_void(p, list->has_side_effects ? list : expr_int(p, at, 0));
}

/* Questions that are answered while compiling. */

static struct expr *parse_offsetof(struct parser *p, const struct token *at) {
  const struct type *pointer = type_pointer(p->arena, parse_type_name(p));
  struct expr *object = build_dereference(p, at, expr_integer(p, at, pointer, 0));
  expect_token(p, TOKEN_COMMA);
  do {
    object = parse_member(p, object);
    for (; accept_token(p, TOKEN_LEFT_BRACKET); expect_token(p, TOKEN_RIGHT_BRACKET))
      object = build_index(p, at, object, parse_expression(p));
  } while (accept_token(p, TOKEN_DOT));
  return expr_convert(p, build_address(p, at, object), type_basic(TYPE_UNSIGNED_INT));
}

static struct expr *parse_types_compatible(struct parser *p, const struct token *at) {
  const struct type *first = parse_type_name(p);
  return expr_int(p, at, types_are_compatible_unqualified(first, parse_next_type(p)));
}

static struct expr *parse_constant_p(struct parser *p, const struct token *at) {
  const struct expr *operand = parse_unevaluated(p, true);
  return expr_int(p, at, is_number(operand) || text_of_string(p, operand));
}

static struct expr *parse_choose(struct parser *p, const struct token *at) {
  const struct expr *condition = parse_integer_constant(p, "the condition");
  struct expr *chosen = expr_error(p, at);
  for (int truth = 1; truth >= 0; truth--) {
    bool is_chosen = condition && is_true(condition) == truth;
    expect_token(p, TOKEN_COMMA);
    struct expr *choice = parse_unevaluated(p, !is_chosen);
    chosen = is_chosen ? choice : chosen;
  }
  return chosen;
}

static struct expr *parse_overflow(struct parser *p, const struct token *at) {
  struct expr *a = value_of(p, parse_assignment(p));
  struct expr *b = value_of(p, parse_next(p));
  return build_overflow(p, at, a, b, value_of(p, parse_next(p)));
}

typedef struct expr *form_parser(struct parser *p, const struct token *at);

static form_parser *find_form(const char *name) {
  static const struct {
    const char *name;
    form_parser *parse;
  } forms[] = {
      {"va_start", parse_va_start},     {"va_arg", parse_va_arg},
      {"va_copy", parse_va_copy},       {"va_end", parse_va_end},
      {"offsetof", parse_offsetof},     {"types_compatible_p", parse_types_compatible},
      {"constant_p", parse_constant_p}, {"choose_expr", parse_choose},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
    if (!strcmp(name, forms[i].name))
      return forms[i].parse;
  bool is_overflow =
      g_str_has_suffix(name, "_overflow") &&
      g_regex_match_simple("^([su](add|sub|mul)l?l?|add|sub|mul)_overflow$", name, 0, 0);
  return is_overflow ? parse_overflow : NULL;
}

bool is_builtin_form(const char *name) {
  return find_form(name);
}

struct expr *parse_builtin_form(struct parser *p, const struct token *at, const char *name) {
  expect_token(p, TOKEN_LEFT_PAREN);
  struct expr *expr = find_form(name)(p, at);
  expect_token(p, TOKEN_RIGHT_PAREN);
  return expr;
}
