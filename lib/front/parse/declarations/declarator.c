/* Declarators and type names (C11 6.7.6, 6.7.7).
 *
 * A declarator reads from the name outwards, but its type is built from the specifiers inwards. So
 * it is first parsed into a list of derivations, the outermost first, which is then applied. */
#include "parse/declarations.h"
#include "parse/expressions.h"

enum { MAX_PARAMETERS = 1024 };

struct derivation {
  const struct token *at;
  struct type shape; /* its kind, with the qualifiers, the length or the parameter types */
  struct parameters *parameters;
  struct derivation *next;
};

static struct derivation *derivation_new(struct parser *p, enum type_kind kind) {
  struct derivation *derivation = ARENA_NEW(p->arena, struct derivation);
  derivation->at = take_token(p);
  derivation->shape.kind = kind;
  return derivation;
}

const struct type *adjust_parameter(struct parser *p, const struct token *at,
                                    const struct type *type) {
  if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)
    return type_pointer(p->arena, type->kind == TYPE_ARRAY ? type->base : type);
  if (type->kind != TYPE_VOID && !(type->qualifiers & QUALIFIER_FLASH))
    return type;
  ERROR(p, at, "a parameter cannot have the type '%s'", type_text(p, type));
  return type_basic(TYPE_ERROR);
}

static void add_parameter(struct parser *p, struct parameters *parameters, const struct token *at,
                          const struct type *type, bool is_named) {
  struct symbol *symbol = symbol_new(p, SYMBOL_VARIABLE, at, type);
  symbol->storage = STORAGE_AUTOMATIC;
  symbol->is_parameter = true;
  if (is_named)
    symbol_bind(p, symbol);
  else
    symbol->name = NULL;
  g_ptr_array_add(parameters->symbols, symbol);
  if (parameters->symbols->len > MAX_PARAMETERS)
    report_fatal(p->context, at, "a function has at most %d parameters", MAX_PARAMETERS);
}

static void parse_parameter(struct parser *p, struct parameters *parameters) {
  if (!starts_declaration(p) && p->token->kind != TOKEN_NAME)
    syntax_error(p, "a parameter");
  struct specifiers specifiers = parse_specifiers(p);
  if ((specifiers.storage && specifiers.storage != TOKEN_REGISTER) || specifiers.is_port)
    ERROR(p, specifiers.start, "the only storage class of a parameter is 'register'");
  struct declarator declarator = parse_declarator(p, &specifiers, NAME_OF_PARAMETER);
  if (declarator.type->kind == TYPE_VOID && !declarator.name && !parameters->symbols->len &&
      p->token->kind == TOKEN_RIGHT_PAREN)
    return;
  const struct token *at = declarator.name ? declarator.name : specifiers.start;
  add_parameter(p, parameters, at, adjust_parameter(p, at, declarator.type), declarator.name);
  struct symbol *symbol = parameters->symbols->pdata[parameters->symbols->len - 1];
  symbol->is_declared_register = specifiers.storage == TOKEN_REGISTER;
  attributes_apply(p, symbol, &declarator.attributes);
}

static void parse_prototype(struct parser *p, struct parameters *parameters, struct type *shape) {
  do {
    shape->is_variadic = parameters->symbols->len && accept_token(p, TOKEN_ELLIPSIS);
    if (!shape->is_variadic)
      parse_parameter(p, parameters);
  } while (!shape->is_variadic && accept_token(p, TOKEN_COMMA));
  shape->has_prototype = true;
  shape->parameter_count = parameters->symbols->len;
  shape->parameters = ARENA_ARRAY(p->arena, const struct type *, shape->parameter_count);
  for (unsigned i = 0; i < shape->parameter_count; i++) {
    const struct symbol *symbol = parameters->symbols->pdata[i];
    shape->parameters[i] = type_unqualified(p->arena, symbol->type);
  }
}

/* A tag that first appears in a prototype is a new type, which no caller can name. */
static void warn_of_private_tags(struct parser *p, const struct derivation *function) {
  for (unsigned i = 0; i < function->shape.parameter_count; i++) {
    const struct type *type = function->shape.parameters[i];
    const struct tag *tag = type_is_pointer(type) ? type->base->tag : NULL;
    if (tag && tag->name && !name_of(p->context, tag->name)->tag)
      WARN(p, WARN_SLOPPY, entity_of(function->parameters->symbols->pdata[i])->token,
           "'%s' is known only inside this parameter list", type_text(p, type->base));
  }
}

static struct derivation *parse_parameters(struct parser *p) {
  struct derivation *derivation = derivation_new(p, TYPE_FUNCTION);
  struct parameters *parameters = derivation->parameters = ARENA_NEW(p->arena, struct parameters);
  parameters->symbols = arena_ptr_array(p->arena);
  scope_enter(p, &parameters->scope);
  parameters->is_name_list = p->token->kind == TOKEN_NAME && !starts_declaration(p);
  if (parameters->is_name_list) {
    /* Their types come later, and are NULL until then. */
    for (const struct token *name; (name = expect_name(p, "the name of a parameter"));) {
      add_parameter(p, parameters, name, NULL, true);
      if (!accept_token(p, TOKEN_COMMA))
        break;
    }
  } else if (is_before(p, TOKEN_RIGHT_PAREN)) {
    parse_prototype(p, parameters, &derivation->shape);
  }
  scope_leave(p);
  if (!p->scope->depth)
    warn_of_private_tags(p, derivation);
  expect_token(p, TOKEN_RIGHT_PAREN);
  return derivation;
}

/* If `decays`, the array is a parameter, whose length does not matter. */
static int64_t parse_length(struct parser *p, bool decays) {
  if (decays && p->token->kind == TOKEN_STAR && peek_second(p)->kind == TOKEN_RIGHT_BRACKET)
    take_token(p);
  if (!is_before(p, TOKEN_RIGHT_BRACKET))
    return TYPE_UNKNOWN_LENGTH;
  struct expr *length = value_of(p, parse_assignment(p));
  const struct expr *constant = expr_evaluate(p, length);
  if (is_error(length))
    return 1;
  if (!type_is_integer(length->type))
    ERROR(p, length->token, "the length of an array must be an integer");
  else if (decays && !length->has_side_effects && (!constant || constant->integer >= 0))
    return TYPE_UNKNOWN_LENGTH;
  else if (!constant || constant->kind != EXPR_INTEGER)
    ERROR(p, length->token, "variable-length arrays are not supported");
  else if (constant->integer < 0)
    ERROR(p, length->token, "the length of an array is negative");
  else
    return constant->integer;
  return 1;
}

static struct derivation *parse_array(struct parser *p, bool decays) {
  struct derivation *derivation = derivation_new(p, TYPE_ARRAY);
  while (decays && (qualifier_of(p->token->kind) || p->token->kind == TOKEN_STATIC))
    derivation->shape.qualifiers |= qualifier_of(take_token(p)->kind);
  derivation->shape.length = parse_length(p, decays);
  expect_token(p, TOKEN_RIGHT_BRACKET);
  return derivation;
}

static struct derivation *parse_pointer(struct parser *p, struct attributes *attributes) {
  struct derivation *derivation = derivation_new(p, TYPE_POINTER);
  do {
    while (qualifier_of(p->token->kind))
      derivation->shape.qualifiers |= qualifier_of(take_token(p)->kind);
  } while (parse_function_specifier(p, attributes));
  return derivation;
}

/* At '(': whether it groups a declarator, rather than starting the parameters of an unnamed one. */
static bool opens_group(struct parser *p, enum naming naming) {
  const struct token *next = peek_second(p);
  if (naming == NAME_REQUIRED || next->kind == TOKEN_ATTRIBUTE)
    return true;
  if (next->kind == TOKEN_NAME)
    return !is_typedef_name(next);
  return next->kind == TOKEN_STAR || next->kind == TOKEN_LEFT_PAREN ||
         next->kind == TOKEN_LEFT_BRACKET;
}

static struct derivation *parse_derivations(struct parser *p, struct declarator *declarator,
                                            enum naming naming) {
  parser_nest(p);
  struct derivation *pointers = NULL, **tail = &pointers, *rest = NULL;
  while (parse_function_specifier(p, &declarator->attributes))
    continue;
  for (; p->token->kind == TOKEN_STAR; tail = &(*tail)->next)
    *tail = parse_pointer(p, &declarator->attributes);

  if (p->token->kind == TOKEN_LEFT_PAREN && opens_group(p, naming)) {
    take_token(p);
    rest = parse_derivations(p, declarator, naming);
    expect_token(p, TOKEN_RIGHT_PAREN);
  } else if (naming == NAME_REQUIRED ||
             (naming != NAME_FORBIDDEN && p->token->kind == TOKEN_NAME)) {
    declarator->name = expect_name(p, "a name");
  }

  while (p->token->kind == TOKEN_LEFT_PAREN || p->token->kind == TOKEN_LEFT_BRACKET) {
    struct derivation *suffix = p->token->kind == TOKEN_LEFT_PAREN
                                    ? parse_parameters(p)
                                    : parse_array(p, naming == NAME_OF_PARAMETER && !rest);
    suffix->next = rest;
    rest = suffix;
  }
  *tail = rest;
  parser_unnest(p);
  return pointers;
}

const struct type *checked_array(struct parser *p, const struct token *at,
                                 const struct type *element, int64_t length) {
  if (element->kind == TYPE_FUNCTION)
    ERROR(p, at, "an array cannot hold functions, only pointers to them");
  else if (length > AST_MAX_OBJECT_WORDS / MAX(type_size_words(element), 1))
    ERROR(p, at, "this array is too large: an object has at most %d words", AST_MAX_OBJECT_WORDS);
  else if (check_complete(p, at, element, "an element"))
    return type_array(p->arena, element, length);
  return type_basic(TYPE_ERROR);
}

static const struct type *apply(struct parser *p, const struct derivation *derivation,
                                const struct type *base) {
  struct type shape = derivation->shape;
  if (shape.kind == TYPE_FUNCTION) {
    if (base->kind == TYPE_ARRAY || base->kind == TYPE_FUNCTION) {
      ERROR(p, derivation->at, "a function cannot return '%s'", type_text(p, base));
      base = type_basic(TYPE_ERROR);
    }
    return type_function(p->arena, type_unqualified(p->arena, base), shape);
  }
  if (base->kind == TYPE_ERROR)
    return base;
  if (shape.kind == TYPE_POINTER)
    return type_qualified(p->arena, type_pointer(p->arena, base), shape.qualifiers);
  const struct type *array = checked_array(p, derivation->at, base, shape.length);
  /* Only a parameter has qualifiers in its brackets, and they are those of the pointer. */
  return shape.qualifiers ? type_qualified(p->arena, type_pointer(p->arena, base), shape.qualifiers)
                          : array;
}

struct declarator parse_declarator(struct parser *p, const struct specifiers *specifiers,
                                   enum naming naming) {
  struct declarator declarator = {.type = specifiers->type, .attributes = specifiers->attributes};
  for (const struct derivation *derivation = parse_derivations(p, &declarator, naming); derivation;
       derivation = derivation->next) {
    declarator.type = apply(p, derivation, declarator.type);
    if (declarator.type->part_count > AST_MAX_DEPTH) {
      report_fatal(p->context, derivation->at, "a type has at most %d parts", AST_MAX_DEPTH);
      declarator.type = type_basic(TYPE_ERROR);
    }
    declarator.parameters = declarator.type->kind == TYPE_FUNCTION ? derivation->parameters : NULL;
  }
  parse_attributes(p, &declarator.attributes);
  if (naming == NAME_REQUIRED && p->token->kind == TOKEN_ASM) {
    take_token(p);
    expect_token(p, TOKEN_LEFT_PAREN);
    declarator.asm_label = parse_text(p);
    expect_token(p, TOKEN_RIGHT_PAREN);
    parse_attributes(p, &declarator.attributes);
  }
  if (specifiers->lacks_type)
    WARN(p, WARN_IMPLICIT_INT, declarator.name ? declarator.name : specifiers->start,
         "no type is given, so it is int");
  return declarator;
}

const struct type *parse_type_name(struct parser *p) {
  struct specifiers specifiers = parse_type_specifiers(p);
  const struct type *type = parse_declarator(p, &specifiers, NAME_FORBIDDEN).type;
  return p->is_lost ? type_basic(TYPE_ERROR) : type;
}
