/* Finds code that takes a wider object for an array of octets, or the reverse: by a cast or by a
 * union. Here each octet has a word to itself, so the two never lie over each other as they do on
 * other chips. */
#include "parse/declarations.h"
#include "parse/expressions.h"
#include "parse/lint.h"

static const struct type *element_of(const struct type *type) {
  while (type->kind == TYPE_ARRAY)
    type = type->base;
  return type;
}

bool is_wide_number(const struct type *type) {
  return type_is_arithmetic(type) && type->kind > TYPE_UNSIGNED_CHAR;
}

unsigned contents_of(const struct type *type) {
  type = element_of(type);
  if (type_is_record(type))
    return record_of(type)->contents;
  return type_is_octet(type)                             ? HOLDS_OCTETS
         : is_wide_number(type) || type_is_pointer(type) ? HOLDS_WIDER
                                                         : 0;
}

bool contents_clash(unsigned a, unsigned b) {
  return (a == HOLDS_OCTETS && b & HOLDS_WIDER) || (b == HOLDS_OCTETS && a & HOLDS_WIDER);
}

/* Casts */

static bool is_pointer_cast(const struct expr *expr) {
  return expr->kind == EXPR_CONVERT && type_is_pointer(expr->left->type);
}

static bool points_to_void(const struct type *type) {
  return type_is_pointer(type) && type->base->kind == TYPE_VOID;
}

const struct expr *typed_pointer(const struct expr *pointer) {
  while (points_to_void(pointer->type) && is_pointer_cast(pointer))
    pointer = pointer->left;
  return pointer;
}

/* An offset that is written as a number counts octets, so it stays. */
static const struct expr *without_offsets(const struct expr *pointer) {
  while ((pointer->kind == EXPR_POINTER_ADD || pointer->kind == EXPR_POINTER_SUBTRACT) &&
         pointer->right->token->kind != TOKEN_NUMBER)
    pointer = pointer->left;
  return pointer;
}

/* (struct node *)((uint8_t *)link - offsetof(struct node, link)) only counts addresses. */
static bool excuse_round_trip(struct parser *p, const struct expr *value) {
  const struct expr *cast = without_offsets(value);
  if (!is_pointer_cast(cast) || contents_of(cast->type->base) != HOLDS_OCTETS ||
      contents_of(typed_pointer(cast->left)->type->base) == HOLDS_OCTETS)
    return false;
  excuse_doubts_at(p, cast->token);
  return true;
}

/* Portable code takes unsigned char for an octet. It also copies any object by it, so only the view
 * of a single number shows that. Old projects know their chip. */
static bool views_number_as_chars(const struct parser *p, const struct expr *value,
                                  const struct type *to) {
  return !p->context->options->legacy && to->kind == TYPE_UNSIGNED_CHAR &&
         value->kind == EXPR_ADDRESS && value->left->kind != EXPR_DEREFERENCE &&
         is_wide_number(value->left->type);
}

void check_view(struct parser *p, const struct token *at, const struct expr *value,
                const struct type *type) {
  value = typed_pointer(value);
  if (!type_is_pointer(value->type) || !type_is_pointer(type))
    return;
  const struct type *from = value->type->base, *to = type->base;
  if (from->kind == TYPE_VOID && expr_variable(value) && !p->unevaluated)
    entity_of(expr_variable(value))->viewed_as |= contents_of(to);
  if (views_number_as_chars(p, value, to))
    add_doubt(p, WARN_OCTET_VIEW, at,
              "this views '%s' as 'unsigned char', but that has 16 bits; " PACKING_CURE,
              type_text(p, from));
  /* One struct may be the header of the other. */
  if (!contents_clash(contents_of(from), contents_of(to)) ||
      (type_is_record(from) && type_is_record(to)) ||
      (contents_of(from) == HOLDS_OCTETS && excuse_round_trip(p, value)))
    return;
  add_doubt(p, WARN_OCTET_VIEW, at,
            "this views '%s' as '%s', but each octet has a word to itself; " PACKING_CURE,
            type_text(p, from), type_text(p, to));
}

/* A char is the chip's own name for a word, so ((char *)&x)[i] is wrong only past the end of x. */
void check_char_view(struct parser *p, const struct expr *lvalue) {
  const struct expr *sum = lvalue->kind == EXPR_DEREFERENCE ? lvalue->left : lvalue;
  if (sum->kind != EXPR_POINTER_ADD || sum->right->kind != EXPR_INTEGER ||
      !is_pointer_cast(sum->left) || contents_of(lvalue->type) || !type_is_integer(lvalue->type))
    return;
  const struct expr *address = typed_pointer(sum->left->left);
  const struct type *type = address->kind == EXPR_ADDRESS ? address->left->type : lvalue->type;
  if (is_wide_number(type) && sum->right->integer >= type_size_words(type))
    WARN(p, WARN_OCTET_VIEW, lvalue->token,
         "this views '%s' as more than its %u words, but a char has 16 bits; " PACKING_CURE,
         type_text(p, type), type_size_words(type));
}

/* Unions */

/* The size on a chip with bytes and a 16-bit int. */
static unsigned octet_count(const struct type *type) {
  if (type->kind == TYPE_ARRAY)
    return MAX(type->length, 0) * octet_count(type->base);
  if (type_is_record(type))
    return record_of(type)->octet_count;
  return type_size_words(type) * (contents_of(type) == HOLDS_WIDER ? 2 : 1);
}

static unsigned member_contents(const struct member *member) {
  bool is_in_low_octet =
      member->width_bits && member->offset_bits + member->width_bits <= OCTET_BITS;
  return contents_of(member->type) & (is_in_low_octet ? HOLDS_OCTETS : ~0U);
}

static unsigned member_bits(const struct member *member) {
  return member->width_bits ? member->width_bits : octet_count(member->type) * OCTET_BITS;
}

/* Members of other sizes are more likely to be variants, which take turns. So are the members of
 * a union of many, and char is the chip's own name for a word. */
static bool is_view(const struct member *narrow, const struct member *wide, bool are_alone) {
  unsigned contents = member_contents(narrow), words = type_size_words(narrow->type);
  if (contents & HOLDS_WIDER || !(member_contents(wide) & HOLDS_WIDER) ||
      member_bits(narrow) < 2 * OCTET_BITS || words < 2)
    return false;
  if (member_bits(narrow) == member_bits(wide))
    return true;
  return contents == HOLDS_OCTETS && narrow->type->kind == TYPE_ARRAY &&
         (words == type_size_words(wide->type) || (are_alone && type_is_record(wide->type)));
}

static void check_union(struct parser *p, const struct token *at, const struct member *first) {
  enum { MAX_COMPARED = 64 };
  bool is_pair = first && first->next && !first->next->next;
  unsigned count = 0;
  for (const struct member *narrow = first; narrow && count++ < MAX_COMPARED; narrow = narrow->next)
    for (const struct member *wide = first; wide; wide = wide->next)
      if (is_view(narrow, wide, is_pair)) {
        WARN(p, WARN_OCTET_VIEW, at,
             "this union views '%s' as '%s', but each octet has a word to itself; " PACKING_CURE,
             type_text(p, wide->type), type_text(p, narrow->type));
        return;
      }
}

void check_members(struct parser *p, const struct token *at, const struct type *type) {
  struct record *record = record_of(type);
  unsigned bits = 0;
  for (const struct member *member = type->tag->members; member; member = member->next) {
    record->contents |= member_contents(member);
    bits = type->kind == TYPE_UNION ? MAX(bits, member_bits(member)) : bits + member_bits(member);
  }
  record->octet_count = (bits + OCTET_BITS - 1) / OCTET_BITS;
  if (type->kind == TYPE_UNION)
    check_union(p, at, type->tag->members);
}
