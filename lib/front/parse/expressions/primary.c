/* Primary expressions (C11 6.5.1), compound literals, and GNU's statement expressions. */
#include "parse/builtins.h"
#include "parse/declarations.h"
#include "parse/expressions.h"
#include "parse/statements.h"

/* The first type that holds the value (C11 6.4.4.1). So 40000 is a long, and 0x9C40 unsigned. C89
 * has no long long, and goes on from a decimal long to an unsigned one. */
static struct expr *parse_integer(struct parser *p, const struct token *at) {
  struct integer_literal literal = literal_integer(p->context, at);
  bool is_c89 = context_is_c89(p->context);
  enum type_kind kind = (enum type_kind[]){TYPE_INT, TYPE_LONG, TYPE_LONG_LONG}[literal.long_count];
  for (; kind < TYPE_UNSIGNED_LONG_LONG; kind++) {
    const struct type *type = type_basic(kind);
    bool may_be_unsigned =
        literal.is_unsigned || !literal.is_decimal || (is_c89 && kind == TYPE_UNSIGNED_LONG);
    if ((type_is_signed(type) ? !literal.is_unsigned : may_be_unsigned) &&
        !(literal.value >> (type_width_bits(type) - type_is_signed(type))))
      break;
  }
  return expr_integer(p, at, type_basic(kind), literal.value);
}

static struct expr *parse_number(struct parser *p) {
  const struct token *at = take_token(p);
  if (!literal_is_floating(at))
    return parse_integer(p, at);
  enum type_kind kind;
  float value = literal_floating(p->context, at, &kind);
  return expr_float(p, at, type_basic(kind), value);
}

static struct expr *parse_character(struct parser *p) {
  const struct token *at = take_token(p);
  enum type_kind kind = *at->text == '\'' ? TYPE_INT : literal_element_kind(at);
  return expr_integer(p, at, type_basic(kind), literal_character(p->context, at));
}

static struct expr *parse_undeclared(struct parser *p, const struct token *at) {
  if (p->definition && (token_is(at, "__func__") || token_is(at, "__FUNCTION__") ||
                        token_is(at, "__PRETTY_FUNCTION__")))
    return string_of_text(p, at, p->definition->function->symbol->name);
  if (p->token->kind == TOKEN_LEFT_PAREN)
    return parse_undeclared_call(p, at);
  struct name *name = at->name;
  if (name->linked && entity_of(name->linked)->is_implicit)
    return expr_symbol(p, at, name->linked);
  const void *place = p->definition ? (void *)p->definition->function : p->unit;
  if (name->missed_in != place)
    ERROR(p, at, "'%s' is not declared", name->text);
  name->missed_in = place;
  return expr_error(p, at);
}

static struct expr *parse_name(struct parser *p) {
  struct expr *builtin = parse_builtin(p);
  if (builtin)
    return builtin;
  const struct token *at = take_token(p);
  struct symbol *symbol = symbol_named(at);
  if (!symbol)
    return parse_undeclared(p, at);
  if (symbol->attributes & ATTRIBUTE_DEPRECATED)
    WARN(p, WARN_DEPRECATED, at, "'%s' is deprecated", symbol->name);
  if (symbol->kind == SYMBOL_ENUM_CONSTANT)
    return expr_integer(p, at, symbol->type, symbol->number);
  entity_of(symbol)->use_count++;
  if (symbol->type)
    return expr_symbol(p, at, symbol);
  ERROR(p, at, "the parameter '%s' has no type yet", symbol->name);
  return expr_error(p, at);
}

static struct expr *parse_statement_expression(struct parser *p, const struct token *at) {
  if (!p->definition) {
    syntax_error(p, "an expression, outside a function,");
    return expr_error(p, at);
  }
  struct scope scope;
  struct block block = block_new(p, p->token);
  block.yields_value = true;
  struct switch_state *in_switch = g_steal_pointer(&p->definition->in_switch);
  unsigned start = measure_start(p);
  struct enclosure *enclosure = ARENA_NEW(p->arena, struct enclosure);
  enclosure->outer = p->definition->enclosure;
  p->definition->enclosure = enclosure;
  scope_enter(p, &scope);
  parse_block(p, &block);
  scope_leave(p);
  p->definition->enclosure = enclosure->outer;
  p->definition->in_switch = in_switch;
  const struct type *type = block.value ? block.value->type : type_basic(TYPE_VOID);
  struct expr *expr = expr_new(p, EXPR_STATEMENTS, at, type, block.value, NULL);
  expr->body = block.stmt;
  measure_end(p, start, expr);
  return expr;
}

static struct expr *parse_parenthesized(struct parser *p) {
  const struct token *at = take_token(p);
  struct expr *expr =
      p->token->kind == TOKEN_LEFT_BRACE ? parse_statement_expression(p, at) : parse_expression(p);
  expect_token(p, TOKEN_RIGHT_PAREN);
  expr->is_parenthesized = true;
  return expr;
}

struct expr *parse_unevaluated(struct parser *p, bool is_unevaluated) {
  p->unevaluated += is_unevaluated;
  struct expr *expr = parse_assignment(p);
  p->unevaluated -= is_unevaluated;
  return expr;
}

/* C11 6.5.1.1 */
static struct expr *parse_generic(struct parser *p) {
  const struct token *at = take_token(p);
  expect_token(p, TOKEN_LEFT_PAREN);
  p->unevaluated++;
  const struct type *type = value_of(p, parse_assignment(p))->type;
  p->unevaluated--;
  struct expr *match = NULL, *fallback = NULL;
  while (accept_token(p, TOKEN_COMMA)) {
    const struct token *start = p->token;
    const struct type *candidate = accept_token(p, TOKEN_DEFAULT) ? NULL : parse_type_name(p);
    expect_token(p, TOKEN_COLON);
    struct expr **slot = !candidate                              ? &fallback
                         : types_are_compatible(type, candidate) ? &match
                                                                 : NULL;
    if (slot && *slot && type->kind != TYPE_ERROR)
      ERROR(p, start, "a second association of _Generic fits");
    struct expr *choice = parse_unevaluated(p, !slot || match);
    if (slot)
      *slot = choice;
  }
  expect_token(p, TOKEN_RIGHT_PAREN);
  if (!match && !fallback)
    ERROR(p, at, "no association of _Generic fits '%s'", type_text(p, type));
  return match ? match : fallback ? fallback : expr_error(p, at);
}

struct expr *parse_primary(struct parser *p) {
  static struct expr *(*const parsers[TOKEN_KIND_COUNT])(struct parser * p) = {
      [TOKEN_NUMBER] = parse_number,   [TOKEN_CHARACTER] = parse_character,
      [TOKEN_STRING] = parse_string,   [TOKEN_NAME] = parse_name,
      [TOKEN_GENERIC] = parse_generic, [TOKEN_LEFT_PAREN] = parse_parenthesized};
  if (parsers[p->token->kind] && !is_typedef_name(p->token))
    return parsers[p->token->kind](p);
  syntax_error(p, "an expression");
  return expr_error(p, p->token);
}

struct symbol *literal_object(struct parser *p, const struct token *at, const struct type *type) {
  if (p->definition && !p->in_static_initializer && !(type->qualifiers & QUALIFIER_FLASH))
    return unnamed_automatic(p, at, type);
  struct symbol *object = unnamed_static(p, at, type);
  symbol_list_in_unit(p, object);
  return object;
}

struct expr *expr_literal(struct parser *p, const struct token *at, struct symbol *object) {
  object->size_words = MAX(object->size_words, type_size_words(object->type));
  struct expr *literal = expr_symbol(p, at, object);
  if (object->storage == STORAGE_AUTOMATIC)
    literal->kind = EXPR_COMPOUND_LITERAL;
  return literal;
}

struct expr *parse_compound_literal(struct parser *p, const struct token *at,
                                    const struct type *type) {
  struct symbol *object = literal_object(p, at, type);
  unsigned start = measure_start(p);
  parse_initializer(p, object);
  struct expr *literal = expr_literal(p, at, object);
  measure_end(p, start, literal);
  literal->has_side_effects = object->storage == STORAGE_AUTOMATIC;
  return literal;
}
