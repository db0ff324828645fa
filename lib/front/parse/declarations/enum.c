/* Enumerations (C11 6.7.2.2). An enum is an int. If a constant does not fit one, as in
 * `enum { TOP = 0x8000 }`, it is the first wider type that holds them all, as in GNU C. */
#include "parse/declarations.h"
#include "parse/expressions.h"

static bool holds(const struct type *type, int64_t value) {
  return type_wrap(type, value) == value;
}

static const struct type *type_for_range(int64_t low, int64_t high) {
  enum type_kind kind = TYPE_INT;
  while (!holds(type_basic(kind), low) || !holds(type_basic(kind), high))
    kind++;
  return type_basic(kind);
}

static struct symbol *parse_enumerator(struct parser *p, const struct token *name, int64_t value) {
  struct attributes attributes = {0};
  parse_attributes(p, &attributes);
  const struct expr *given = accept_token(p, TOKEN_ASSIGN)
                                 ? parse_integer_constant(p, "the value of an enumerator")
                                 : NULL;
  if (given ? given->integer < 0 && !type_is_signed(given->type) : value == INT64_MIN)
    ERROR(p, name, "the value of '%s' does not fit 'long long'", name->name->text);
  value = given ? given->integer : value;
  struct symbol *constant = symbol_new(p, SYMBOL_ENUM_CONSTANT, name, type_for_range(value, value));
  constant->number = value;
  attributes_apply(p, constant, &attributes);
  symbol_bind(p, constant);
  return constant;
}

const struct type *parse_enum(struct parser *p) {
  const struct type *type = parse_tag(p, TYPE_ENUM, &(struct attributes){0});
  if (!accept_token(p, TOKEN_LEFT_BRACE))
    return type;
  struct symbol **tail = &type->tag->constants;
  int64_t next = 0, low = 0, high = 0;
  do {
    const struct token *name = expect_name(p, "the name of an enumerator");
    if (!name)
      break;
    struct symbol *constant = *tail = parse_enumerator(p, name, next);
    tail = &constant->next;
    next = (int64_t)((uint64_t)constant->number + 1);
    low = MIN(low, constant->number);
    high = MAX(high, constant->number);
  } while (accept_token(p, TOKEN_COMMA) && is_before(p, TOKEN_RIGHT_BRACE));
  expect_token(p, TOKEN_RIGHT_BRACE);
  skip_attributes(p);

  struct tag *tag = type->tag;
  tag->underlying = type_for_range(low, high);
  for (struct symbol *constant = tag->constants; constant; constant = constant->next)
    if (constant->type->kind != TYPE_INT)
      constant->type = tag->underlying;
  tag->is_complete = true;
  tag->size_words = type_size_words(tag->underlying);
  tag->align_words = 1;
  return type;
}
