/* Declaration specifiers (C11 6.7.1 to 6.7.5), with TI's `interrupt` and `ioport`. */
#include "parse/declarations.h"
#include "parse/expressions.h"

/* The keywords of a basic type are counted, two bits each, and the sum is looked up. */
#define COUNT(keyword) (1U << 2 * (TOKEN_##keyword - TOKEN_VOID))

struct reading {
  struct specifiers result;
  unsigned counts, qualifiers;
};

bool starts_type_name(const struct token *token) {
  return (token->kind >= TOKEN_VOID && token->kind <= TOKEN_ATTRIBUTE) || is_typedef_name(token);
}

/* Two names in a row can only be a declaration whose type is unknown. */
static bool is_unknown_type(struct parser *p) {
  if (p->token->kind != TOKEN_NAME || p->token->name->ordinary)
    return false;
  const struct token *next = peek_second(p);
  return (next->kind == TOKEN_NAME && !next->starts_line) ||
         (next->kind == TOKEN_STAR && !p->definition) ||
         (next->kind >= TOKEN_VOID && next->kind < TOKEN_ATTRIBUTE && !next->starts_line);
}

bool starts_declaration(struct parser *p) {
  enum token_kind kind = p->token->kind;
  return (kind >= TOKEN_TYPEDEF && kind <= TOKEN_ATTRIBUTE) || is_typedef_name(p->token) ||
         is_unknown_type(p);
}

unsigned qualifier_of(enum token_kind kind) {
  static const unsigned qualifiers[TOKEN_KIND_COUNT] = {
      [TOKEN_CONST] = QUALIFIER_CONST,
      [TOKEN_VOLATILE] = QUALIFIER_VOLATILE,
      [TOKEN_RESTRICT] = QUALIFIER_RESTRICT,
      [TOKEN_ATOMIC] = QUALIFIER_ATOMIC | QUALIFIER_VOLATILE,
      [TOKEN_FLASH] = QUALIFIER_FLASH | QUALIFIER_CONST};
  return qualifiers[kind];
}

bool parse_function_specifier(struct parser *p, struct attributes *attributes) {
  static const unsigned flags[TOKEN_KIND_COUNT] = {[TOKEN_INLINE] = ATTRIBUTE_INLINE,
                                                   [TOKEN_NORETURN] = ATTRIBUTE_NORETURN,
                                                   [TOKEN_INTERRUPT] = ATTRIBUTE_INTERRUPT};
  if (p->token->kind == TOKEN_ATTRIBUTE) {
    parse_attributes(p, attributes);
    return true;
  }
  attributes->flags |= flags[p->token->kind];
  return flags[p->token->kind] && take_token(p);
}

static enum type_kind basic_kind(unsigned counts) {
  static const struct {
    unsigned counts;
    enum type_kind plain, with_signed, with_unsigned;
  } kinds[] = {
      {0, TYPE_INT, TYPE_INT, TYPE_UNSIGNED_INT},
      {COUNT(INT), TYPE_INT, TYPE_INT, TYPE_UNSIGNED_INT},
      {COUNT(CHAR), TYPE_CHAR, TYPE_SIGNED_CHAR, TYPE_UNSIGNED_CHAR},
      {COUNT(SHORT), TYPE_SHORT, TYPE_SHORT, TYPE_UNSIGNED_SHORT},
      {COUNT(SHORT) + COUNT(INT), TYPE_SHORT, TYPE_SHORT, TYPE_UNSIGNED_SHORT},
      {COUNT(LONG), TYPE_LONG, TYPE_LONG, TYPE_UNSIGNED_LONG},
      {COUNT(LONG) + COUNT(INT), TYPE_LONG, TYPE_LONG, TYPE_UNSIGNED_LONG},
      {2 * COUNT(LONG), TYPE_LONG_LONG, TYPE_LONG_LONG, TYPE_UNSIGNED_LONG_LONG},
      {2 * COUNT(LONG) + COUNT(INT), TYPE_LONG_LONG, TYPE_LONG_LONG, TYPE_UNSIGNED_LONG_LONG},
      {COUNT(VOID), .plain = TYPE_VOID},
      {COUNT(BOOL), .plain = TYPE_BOOL},
      {COUNT(FLOAT), .plain = TYPE_FLOAT},
      {COUNT(DOUBLE), .plain = TYPE_DOUBLE},
      {COUNT(LONG) + COUNT(DOUBLE), .plain = TYPE_LONG_DOUBLE},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
    if (counts == kinds[i].counts)
      return kinds[i].plain;
    if (counts == kinds[i].counts + COUNT(SIGNED))
      return kinds[i].with_signed;
    if (counts == kinds[i].counts + COUNT(UNSIGNED))
      return kinds[i].with_unsigned;
  }
  return TYPE_ERROR;
}

static void refuse_second_type(struct parser *p, struct reading *r, const struct token *at) {
  const struct type *type = r->result.type;
  if (!type || type->kind != TYPE_ERROR)
    ERROR(p, at, "'%.*s' does not go with the type before it%s", SPELLING(at),
          type && type->tag && at->starts_line ? "; is a ';' missing?" : "");
  r->result.type = type_basic(TYPE_ERROR);
}

static void set_type(struct parser *p, struct reading *r, const struct token *at,
                     const struct type *type) {
  if (r->result.type || r->counts)
    refuse_second_type(p, r, at);
  else
    r->result.type = type;
}

static void add_basic_keyword(struct parser *p, struct reading *r) {
  const struct token *at = take_token(p);
  r->counts += 1U << 2 * (at->kind - TOKEN_VOID);
  if (r->result.type || basic_kind(r->counts) == TYPE_ERROR)
    refuse_second_type(p, r, at);
}

static const struct type *parse_typeof(struct parser *p) {
  take_token(p);
  expect_token(p, TOKEN_LEFT_PAREN);
  p->unevaluated++;
  const struct type *type =
      starts_type_name(p->token) ? parse_type_name(p) : parse_expression(p)->type;
  p->unevaluated--;
  expect_token(p, TOKEN_RIGHT_PAREN);
  return type;
}

static const struct type *qualify(struct parser *p, const struct token *at, const struct type *type,
                                  unsigned qualifiers) {
  if (qualifiers & QUALIFIER_ATOMIC && (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION))
    ERROR(p, at, "'%s' cannot be atomic", type_text(p, type));
  return type_qualified(p->arena, type, qualifiers);
}

/* _Atomic(type) */
static const struct type *parse_atomic(struct parser *p) {
  const struct token *at = take_token(p);
  take_token(p);
  const struct type *type = parse_type_name(p);
  expect_token(p, TOKEN_RIGHT_PAREN);
  return qualify(p, at, type, qualifier_of(TOKEN_ATOMIC));
}

static void parse_alignas(struct parser *p, struct attributes *attributes) {
  const struct token *at = attributes->at = take_token(p);
  expect_token(p, TOKEN_LEFT_PAREN);
  int64_t words = 0;
  if (starts_type_name(p->token)) {
    words = type_align_words(parse_type_name(p));
  } else {
    const struct expr *constant = parse_integer_constant(p, "an alignment");
    words = constant ? constant->integer : 0;
  }
  expect_token(p, TOKEN_RIGHT_PAREN);
  unsigned checked = words ? checked_alignment(p, at, words) : 0;
  attributes->align_words = MAX(attributes->align_words, checked);
}

static void parse_unknown_type(struct parser *p, struct reading *r) {
  const struct token *name = take_token(p);
  bool is_octet = token_is(name, "uint8_t") || token_is(name, "int8_t");
  ERROR(p, name, "unknown type name '%s'%s", name->name->text,
        is_octet ? "; it is in <stdint.h>" : "");
  r->result.type = type_basic(TYPE_ERROR);
}

static bool parse_type_specifier(struct parser *p, struct reading *r) {
  const struct token *at = p->token;
  bool has_type = r->result.type || r->counts;
  if (at->kind >= TOKEN_VOID && at->kind <= TOKEN_UNSIGNED) {
    add_basic_keyword(p, r);
  } else if (at->kind == TOKEN_STRUCT || at->kind == TOKEN_UNION) {
    set_type(p, r, at, parse_record(p));
    r->result.has_record_keyword = true;
  } else if (at->kind == TOKEN_ENUM) {
    set_type(p, r, at, parse_enum(p));
  } else if (at->kind == TOKEN_TYPEOF) {
    set_type(p, r, at, parse_typeof(p));
  } else if (accept_token(p, TOKEN_AUTO_TYPE)) {
    set_type(p, r, at, type_basic(TYPE_INT));
    r->result.is_inferred = true;
  } else if (!has_type && is_typedef_name(at)) {
    r->result.type = symbol_named(take_token(p))->type;
  } else if (!has_type && is_unknown_type(p)) {
    parse_unknown_type(p, r);
  } else {
    return false;
  }
  return true;
}

static bool parse_specifier(struct parser *p, struct reading *r) {
  enum token_kind kind = p->token->kind;
  if (kind >= TOKEN_TYPEDEF && kind <= TOKEN_REGISTER) {
    if (r->result.storage && r->result.storage != kind)
      ERROR(p, p->token, "a declaration has one storage class at most");
    r->result.storage = take_token(p)->kind;
  } else if (kind == TOKEN_ATOMIC && peek_second(p)->kind == TOKEN_LEFT_PAREN) {
    const struct token *at = p->token;
    set_type(p, r, at, parse_atomic(p));
  } else if (qualifier_of(kind)) {
    r->qualifiers |= qualifier_of(take_token(p)->kind);
  } else if (kind == TOKEN_COMPLEX || kind == TOKEN_THREAD_LOCAL) {
    ERROR(p, take_token(p), "%s are not supported",
          kind == TOKEN_COMPLEX ? "complex numbers" : "thread-local variables");
  } else if (kind == TOKEN_ALIGNAS) {
    parse_alignas(p, &r->result.attributes);
  } else if (accept_token(p, TOKEN_IOPORT)) {
    r->result.is_port = true;
  } else {
    return accept_token(p, TOKEN_EXTENSION) || parse_function_specifier(p, &r->result.attributes) ||
           parse_type_specifier(p, r);
  }
  return true;
}

struct specifiers parse_specifiers(struct parser *p) {
  struct reading r = {.result.start = p->token};
  parser_nest(p);
  while (parse_specifier(p, &r))
    continue;
  parser_unnest(p);
  r.result.lacks_type = !r.result.type && !r.counts;
  const struct type *type = r.result.type ? r.result.type : type_basic(basic_kind(r.counts));
  if (r.qualifiers & QUALIFIER_RESTRICT && !type->base && type->kind != TYPE_ERROR)
    WARN(p, WARN_SLOPPY, r.result.start, "'restrict' is only for pointers");
  r.result.type = qualify(p, r.result.start, type, r.qualifiers);
  return r.result;
}

struct specifiers parse_type_specifiers(struct parser *p) {
  if (!starts_declaration(p))
    syntax_error(p, "a type");
  struct specifiers specifiers = parse_specifiers(p);
  if (specifiers.storage || specifiers.is_port || specifiers.is_inferred)
    ERROR(p, specifiers.start, "only a type may stand here, with no storage class");
  return specifiers;
}
