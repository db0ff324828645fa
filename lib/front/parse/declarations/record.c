/* Tags, and the bodies of structs and unions (C11 6.7.2.1, 6.7.2.3).
 *
 * The layout is TI's: no padding, and bit-fields fill a word from bit 0 without crossing into the
 * next. TI has no wider bit-fields. Ours may touch as many words as their type has, and in a packed
 * struct any bit-field may touch four. Those of an octet fill 8 bits of each word, so that such a
 * struct lies over an array of octets as on other chips. */
#include "parse/declarations.h"
#include "parse/expressions.h"
#include "parse/lint.h"

enum { MAX_PACKED_BITS = 4 * ISA_WORD_BITS };

static const struct type *new_tag(struct parser *p, enum type_kind kind, const struct token *name) {
  struct record *record = ARENA_NEW(p->arena, struct record);
  record->tag = (struct tag){.name = name ? name->name->text : NULL,
                             .where = token_location(name ? name : p->token),
                             .underlying = kind == TYPE_ENUM ? type_basic(TYPE_INT) : NULL};
  struct type *type = ARENA_NEW(p->arena, struct type);
  *type = (struct type){.kind = kind, .tag = &record->tag};
  if (name)
    bind_in(p, p->scope, &name->name->tag)->type = type;
  return type;
}

static const struct type *find_tag(struct parser *p, enum type_kind kind,
                                   const struct token *name) {
  const struct binding *binding = name->name->tag;
  bool has_body = p->token->kind == TOKEN_LEFT_BRACE;
  bool declares = has_body || p->token->kind == TOKEN_SEMICOLON;
  if (!binding || (declares && !is_in_current_scope(p, binding)))
    return new_tag(p, kind, name);
  if (binding->type->kind != kind)
    ERROR(p, name, "'%s' is another kind of tag", type_text(p, binding->type));
  else if (has_body && record_of(binding->type)->is_open)
    ERROR(p, name, "redefinition of '%s'", type_text(p, binding->type));
  else
    return binding->type;
  NOTE(p, binding->type->tag->where, "it was declared here");
  return new_tag(p, kind, name);
}

const struct type *parse_tag(struct parser *p, enum type_kind kind, struct attributes *attributes) {
  take_token(p);
  parse_attributes(p, attributes);
  const struct token *name =
      p->token->kind == TOKEN_LEFT_BRACE ? NULL : expect_name(p, "a tag or '{'");
  const struct type *type = name ? find_tag(p, kind, name) : new_tag(p, kind, NULL);
  if (p->token->kind == TOKEN_LEFT_BRACE) {
    record_of(type)->is_open = true;
    type->tag->where = token_location(name ? name : p->token);
  }
  return type;
}

/* A member before the layout, which waits for the attributes after the closing brace. */
struct field {
  const struct token *at;
  const struct name *name;
  const struct type *type;
  struct attributes attributes;
  int width_bits; /* -1 if it is no bit-field */
};

/* So that it can hold them all, a bit-field is unsigned if no constant of its enum is negative. */
static const struct type *bit_field_type(struct parser *p, const struct type *type) {
  if (type->kind != TYPE_ENUM)
    return type;
  for (const struct symbol *constant = type->tag->constants; constant; constant = constant->next)
    if (constant->number < 0)
      return type;
  return type_qualified(p->arena, type_unsigned(type), type->qualifiers);
}

static void parse_width(struct parser *p, struct field *field) {
  const struct expr *width = parse_integer_constant(p, "the width of a bit-field");
  parse_attributes(p, &field->attributes);
  if (!width || field->type->kind == TYPE_ERROR)
    return;
  unsigned max_bits = field->type->kind == TYPE_BOOL ? 1 : type_width_bits(field->type);
  if (!type_is_integer(field->type) || field->type->qualifiers & QUALIFIER_ATOMIC) {
    ERROR(p, field->at, "a bit-field cannot have the type '%s'", type_text(p, field->type));
  } else if (width->integer < (field->name != NULL) || width->integer > max_bits) {
    ERROR(p, width->token, "the width of a bit-field of type '%s' is from 1 to %u",
          type_text(p, field->type), max_bits);
  } else {
    field->width_bits = (int)width->integer;
    field->type = bit_field_type(p, field->type);
  }
}

static void parse_field(struct parser *p, const struct specifiers *specifiers, GArray *fields) {
  const struct token *start = p->token;
  struct declarator declarator =
      parse_declarator(p, specifiers, start->kind == TOKEN_COLON ? NAME_OPTIONAL : NAME_REQUIRED);
  struct field field = {declarator.name ? declarator.name : start,
                        declarator.name ? declarator.name->name : NULL, declarator.type,
                        declarator.attributes, -1};
  if (field.type->kind == TYPE_FUNCTION || field.type->qualifiers & QUALIFIER_FLASH) {
    ERROR(p, field.at, "a member cannot have the type '%s'", type_text(p, field.type));
    field.type = type_basic(TYPE_ERROR);
  } else if (field.type->kind != TYPE_ARRAY &&
             !check_complete(p, field.at, field.type, "a member")) {
    field.type = type_basic(TYPE_ERROR);
  }
  if (accept_token(p, TOKEN_COLON))
    parse_width(p, &field);
  if (field.name || field.width_bits >= 0)
    g_array_append_val(fields, field);
}

static void parse_fields(struct parser *p, GArray *fields) {
  while (accept_token(p, TOKEN_EXTENSION))
    continue;
  if (p->token->kind == TOKEN_STATIC_ASSERT) {
    parse_static_assert(p);
    return;
  }
  if (accept_token(p, TOKEN_SEMICOLON))
    return;
  struct specifiers specifiers = parse_type_specifiers(p);
  if (p->token->kind != TOKEN_SEMICOLON) {
    do
      parse_field(p, &specifiers, fields);
    while (accept_token(p, TOKEN_COMMA));
  } else if (specifiers.has_record_keyword && type_is_record(specifiers.type) &&
             !specifiers.type->tag->name) {
    struct field field = {specifiers.start, NULL, specifiers.type, specifiers.attributes, -1};
    g_array_append_val(fields, field);
  } else {
    WARN(p, WARN_SLOPPY, specifiers.start, "this declares no member");
  }
  if (p->token->kind == TOKEN_RIGHT_BRACE)
    WARN(p, WARN_SLOPPY, p->token, "the last member lacks its ';'");
  else
    expect_token(p, TOKEN_SEMICOLON);
}

static uint64_t round_up(uint64_t value, uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/* Where a field starts, if the last one ends at `end_bits`. */
static uint64_t field_start_bits(const struct field *field, uint64_t end_bits, unsigned align_words,
                                 bool is_packed) {
  unsigned room_bits =
      is_packed && !type_is_octet(field->type) ? MAX_PACKED_BITS : type_width_bits(field->type);
  bool shares_word = field->width_bits > 0 && !field->attributes.align_words &&
                     end_bits % ISA_WORD_BITS + field->width_bits <= room_bits;
  return shares_word ? end_bits : round_up(end_bits, (uint64_t)align_words * ISA_WORD_BITS);
}

/* Enters `name`, or all names within an anonymous struct, as ways to the member `direct`. */
static void index_member(struct parser *p, struct record *record, const struct member *member,
                         struct member *direct, const struct token *at) {
  if (!member->name) {
    for (const struct member *inner = member->type->tag->members; inner; inner = inner->next)
      index_member(p, record, inner, direct, at);
  } else if (!g_hash_table_insert(record->members, (void *)member->name, direct)) {
    ERROR(p, at, "a second member named '%s'", member->name);
  }
}

static struct member *add_member(struct parser *p, struct record *record, const struct field *field,
                                 uint64_t start_bits) {
  struct member *member = ARENA_NEW(p->arena, struct member);
  *member = (struct member){.name = field->name ? field->name->text : NULL,
                            .type = field->type,
                            .where = token_location(field->at),
                            .offset_words = MIN(start_bits / ISA_WORD_BITS, AST_MAX_OBJECT_WORDS),
                            .offset_bits = start_bits % ISA_WORD_BITS,
                            .width_bits = MAX(field->width_bits, 0)};
  index_member(p, record, member, member, field->at);
  const struct type *element = field->type;
  while (element->kind == TYPE_ARRAY)
    element = element->base;
  const struct record *inner = type_is_record(element) ? record_of(element) : &(struct record){0};
  record->tag.has_const_member |=
      element->qualifiers & QUALIFIER_CONST || inner->tag.has_const_member;
  record->tag.has_volatile_member |=
      element->qualifiers & QUALIFIER_VOLATILE || inner->tag.has_volatile_member;
  record->depth = MAX(record->depth, inner->depth + 1);
  if (record->depth > MAX_NESTING)
    report_fatal(p->context, field->at, "structs are nested more than %d deep", MAX_NESTING);
  return member;
}

/* Returns the size in bits. */
static uint64_t lay_out(struct parser *p, const struct type *type, const GArray *fields,
                        unsigned flags) {
  struct member **tail = &type->tag->members;
  uint64_t end_bits = 0;
  for (unsigned i = 0; i < fields->len; i++) {
    const struct field *field = &g_array_index(fields, struct field, i);
    if (!type_is_complete(field->type) && type->kind == TYPE_STRUCT && i + 1 < fields->len)
      ERROR(p, field->at, "an array of unknown length must be the last member");
    bool is_packed = (flags | field->attributes.flags) & ATTRIBUTE_PACKED;
    unsigned align_words =
        MAX(is_packed ? 1 : type_align_words(field->type), field->attributes.align_words);
    type->tag->align_words = MAX(type->tag->align_words, align_words);
    uint64_t start_bits =
        type->kind == TYPE_UNION ? 0 : field_start_bits(field, end_bits, align_words, is_packed);
    unsigned size_bits = field->width_bits < 0 ? type_size_words(field->type) * ISA_WORD_BITS
                                               : (unsigned)field->width_bits;
    end_bits = MAX(end_bits, start_bits + size_bits);
    if (field->name || field->width_bits < 0) {
      *tail = add_member(p, record_of(type), field, start_bits);
      tail = &(*tail)->next;
    }
  }
  return round_up(end_bits, (uint64_t)type->tag->align_words * ISA_WORD_BITS);
}

const struct type *parse_record(struct parser *p) {
  const struct token *keyword = p->token;
  struct attributes attributes = {0};
  const struct type *type =
      parse_tag(p, keyword->kind == TOKEN_UNION ? TYPE_UNION : TYPE_STRUCT, &attributes);
  if (!accept_token(p, TOKEN_LEFT_BRACE))
    return p->is_lost ? type_basic(TYPE_ERROR) : type;
  g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(struct field));
  for (int depth = p->brace_depth; is_before(p, TOKEN_RIGHT_BRACE); parser_recover(p, depth))
    parse_fields(p, fields);
  expect_token(p, TOKEN_RIGHT_BRACE);
  parse_attributes(p, &attributes);

  record_of(type)->members = arena_table(p->arena, NULL, NULL);
  type->tag->align_words = MAX(attributes.align_words, 1);
  uint64_t size_words = lay_out(p, type, fields, attributes.flags) / ISA_WORD_BITS;
  if (size_words > AST_MAX_OBJECT_WORDS)
    ERROR(p, keyword, "'%s' has %" PRIu64 " words, but an object has at most %d",
          type_text(p, type), size_words, AST_MAX_OBJECT_WORDS);
  type->tag->size_words = size_words > AST_MAX_OBJECT_WORDS ? 1 : size_words;
  type->tag->is_complete = true;
  check_members(p, keyword, type);
  return type;
}

const struct member *find_member(struct parser *p, const struct type *type,
                                 const struct token *name) {
  if (!check_complete(p, name, type, "the object before the member"))
    return NULL;
  const struct member *member = g_hash_table_lookup(record_of(type)->members, name->name->text);
  if (!member)
    ERROR(p, name, "'%s' has no member named '%s'", type_text(p, type), name->name->text);
  return member;
}
