/* Builtins that no prototype describes: they take types, lvalues, or operands of any type. */
#include "parse.h"

#include <string.h>

static struct expr *parse_next(struct parser *p) {
  expect(p, TOKEN_COMMA);
  return parse_assignment(p);
}

static const struct type *parse_next_type(struct parser *p) {
  expect(p, TOKEN_COMMA);
  return parse_type_name(p);
}

static struct expr *as_void(struct parser *p, struct expr *expr) {
  return convert(p, value_of(p, expr), type_basic(TYPE_VOID));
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
  return value_of(p, build_dereference(p, at, convert(p, moved, type_pointer(p->arena, type))));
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
  expect(p, TOKEN_COMMA);
  do {
    object = parse_member(p, object);
    for (; accept(p, TOKEN_LEFT_BRACKET); expect(p, TOKEN_RIGHT_BRACKET))
      object = build_index(p, at, object, parse_expression(p));
  } while (accept(p, TOKEN_DOT));
  return convert(p, build_address(p, at, object), type_basic(TYPE_UNSIGNED_INT));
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
    expect(p, TOKEN_COMMA);
    struct expr *choice = parse_unevaluated(p, !is_chosen);
    chosen = is_chosen ? choice : chosen;
  }
  return chosen;
}

/* Arithmetic that reports overflow. The operation runs in a type that holds both operands and the
 * result, and overflows if that does, or if the result then does not fit. */

static bool holds_all(const struct type *type, const struct expr *value) {
  if (value->kind == EXPR_INTEGER)
    return type_wrap(type, value->integer) == value->integer &&
           (value->integer >= 0 || type_is_signed(type) == type_is_signed(value->type));
  if (type_is_signed(type) == type_is_signed(value->type))
    return type_size_words(type) >= type_size_words(value->type);
  return type_is_signed(type) && type_size_words(type) > type_size_words(value->type);
}

static const struct type *working_type(const struct expr *a, const struct expr *b,
                                       const struct expr *result) {
  for (enum type_kind kind = TYPE_INT; kind <= TYPE_UNSIGNED_LONG_LONG; kind++) {
    const struct type *type = type_basic(kind);
    if (holds_all(type, a) && holds_all(type, b) && holds_all(type, result))
      return type;
  }
  return NULL;
}

static struct expr *build_overflow(struct parser *p, const struct token *at, enum builtin builtin,
                                   struct expr *a, struct expr *b, struct expr *pointer) {
  const struct type *boolean = type_basic(TYPE_BOOL);
  const struct type *type = working_type(a, b, build_dereference(p, at, pointer));
  if (!type) {
    ERROR(p, at, "unsigned long long cannot be mixed with signed types here");
    return expr_error(p, at);
  }
  struct expr *arguments[] = {convert(p, a, type), convert(p, b, type), pointer};
  if (types_are_compatible(type, pointer->type->base))
    return build_builtin(p, at, builtin, boolean, arguments, G_N_ELEMENTS(arguments));

  struct expr *setup = NULL, *wide = expr_symbol(p, at, unnamed_automatic(p, at, type));
  arguments[2] = build_address(p, at, wide);
  struct expr *overflows =
      save(p, build_builtin(p, at, builtin, boolean, arguments, G_N_ELEMENTS(arguments)), &setup);
  struct expr *stored = build_assignment(p, at, EXPR_ASSIGN, build_dereference(p, at, pointer),
                                         build_cast(p, at, pointer->type->base, wide));
  struct expr *differs = build_binary(p, at, EXPR_NOT_EQUAL, convert(p, stored, type), wide);
  return sequence(p, setup, convert(p, build_binary(p, at, EXPR_OR, differs, overflows), boolean));
}

/* Also the forms that name their type, such as __builtin_umull_overflow. */
static struct expr *parse_overflow(struct parser *p, const struct token *at) {
  const char *name = at->name->text;
  enum builtin builtin = strstr(name, "add")   ? BUILTIN_ADD_OVERFLOW
                         : strstr(name, "sub") ? BUILTIN_SUB_OVERFLOW
                                               : BUILTIN_MUL_OVERFLOW;
  struct expr *a = promote(p, value_of(p, parse_assignment(p)));
  struct expr *b = promote(p, value_of(p, parse_next(p))), *pointer = value_of(p, parse_next(p));
  if (is_error(a) || is_error(b) || is_error(pointer))
    return expr_error(p, at);
  if (!type_is_integer(a->type) || !type_is_integer(b->type) || !type_is_pointer(pointer->type) ||
      !type_is_integer(pointer->type->base) || pointer->type->base->kind == TYPE_BOOL) {
    ERROR(p, at, "'%s' takes two integers and a pointer to one", name);
    return expr_error(p, at);
  }
  if (strlen(name) > strlen("__builtin_add_overflow")) {
    a = convert(p, a, pointer->type->base);
    b = convert(p, b, pointer->type->base);
  }
  return build_overflow(p, at, builtin, a, b, pointer);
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
  expect(p, TOKEN_LEFT_PAREN);
  struct expr *expr = find_form(name)(p, at);
  expect(p, TOKEN_RIGHT_PAREN);
  return expr;
}
