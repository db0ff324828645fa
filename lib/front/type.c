/* Types (C11 6.2.5 to 6.2.7) with TI's sizes: char, short and int are one word, long and every
 * floating type two, and nothing needs more alignment than a word. */
#include "type.h"

static const struct basic {
  struct type type;
  unsigned size_words, rank;
  bool is_signed;
} basics[TYPE_UNION + 1] = {
#define BASIC(name, ...) [name] = {{.kind = (name)}, __VA_ARGS__}
    BASIC(TYPE_ERROR, 1, 0, false),       BASIC(TYPE_VOID, 1, 0, false),
    BASIC(TYPE_BOOL, 1, 1, false),        BASIC(TYPE_CHAR, 1, 2, true),
    BASIC(TYPE_SIGNED_CHAR, 1, 2, true),  BASIC(TYPE_UNSIGNED_CHAR, 1, 2, false),
    BASIC(TYPE_SHORT, 1, 3, true),        BASIC(TYPE_UNSIGNED_SHORT, 1, 3, false),
    BASIC(TYPE_INT, 1, 4, true),          BASIC(TYPE_UNSIGNED_INT, 1, 4, false),
    BASIC(TYPE_LONG, 2, 5, true),         BASIC(TYPE_UNSIGNED_LONG, 2, 5, false),
    BASIC(TYPE_LONG_LONG, 4, 6, true),    BASIC(TYPE_UNSIGNED_LONG_LONG, 4, 6, false),
    BASIC(TYPE_FLOAT, 2, 7, false),       BASIC(TYPE_DOUBLE, 2, 8, false),
    BASIC(TYPE_LONG_DOUBLE, 2, 9, false), BASIC(TYPE_POINTER, 1, 0, false),
    BASIC(TYPE_FUNCTION, 1, 0, false),    BASIC(TYPE_INT8, 1, 2, true),
    BASIC(TYPE_UINT8, 1, 2, false),
#undef BASIC
};

const struct type *type_basic(enum type_kind kind) {
  return &basics[kind].type;
}

/* An enum's underlying type; any other as it is. */
static const struct type *type_underlying(const struct type *type) {
  return type->kind == TYPE_ENUM ? type->tag->underlying : type;
}

static const struct basic *basic_of(const struct type *type) {
  return &basics[type_underlying(type)->kind];
}

bool type_is_integer(const struct type *type) {
  return type->kind >= TYPE_BOOL && type->kind <= TYPE_ENUM;
}

static _Thread_local bool char_is_unsigned;

void type_set_plain_char(bool is_unsigned) {
  char_is_unsigned = is_unsigned;
}

bool type_is_signed(const struct type *type) {
  return basic_of(type)->is_signed && !(type->kind == TYPE_CHAR && char_is_unsigned);
}

bool type_is_octet(const struct type *type) {
  return type->kind == TYPE_INT8 || type->kind == TYPE_UINT8;
}

bool type_is_floating(const struct type *type) {
  return type->kind >= TYPE_FLOAT && type->kind <= TYPE_LONG_DOUBLE;
}

bool type_is_arithmetic(const struct type *type) {
  return type_is_integer(type) || type_is_floating(type);
}

bool type_is_pointer(const struct type *type) {
  return type->kind == TYPE_POINTER;
}

bool type_is_function_pointer(const struct type *type) {
  return type_is_pointer(type) && type->base->kind == TYPE_FUNCTION;
}

bool type_is_scalar(const struct type *type) {
  return type_is_arithmetic(type) || type_is_pointer(type);
}

bool type_is_record(const struct type *type) {
  return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

bool type_is_complete(const struct type *type) {
  if (type->kind == TYPE_ARRAY)
    return type->length != TYPE_UNKNOWN_LENGTH;
  return type_is_record(type) ? type->tag->is_complete : type->kind != TYPE_VOID;
}

unsigned type_size_words(const struct type *type) {
  if (type->kind == TYPE_ARRAY)
    return MAX(type->length, 0) * type_size_words(type->base);
  return type_is_record(type) ? type->tag->size_words : basic_of(type)->size_words;
}

unsigned type_width_bits(const struct type *type) {
  return type_is_octet(type) ? OCTET_BITS : type_size_words(type) * ISA_WORD_BITS;
}

unsigned type_align_words(const struct type *type) {
  unsigned natural = type->kind == TYPE_ARRAY ? type_align_words(type->base)
                     : type_is_record(type)   ? type->tag->align_words
                                              : 1;
  return MAX(MAX(natural, type->align_words), 1);
}

/* An unsigned char or short is as wide as an int, so it becomes unsigned. */
const struct type *type_promoted(const struct type *type) {
  const struct basic *basic = basic_of(type);
  if (!type_is_integer(type) || basic->rank >= basics[TYPE_INT].rank)
    return type_is_arithmetic(type) ? &basic->type : type;
  bool fits_int = type_is_signed(type) || type->kind == TYPE_BOOL || type_is_octet(type);
  return type_basic(fits_int ? TYPE_INT : TYPE_UNSIGNED_INT);
}

/* From int up, each rank is wider than the last, so the higher rank always wins. */
const struct type *type_common(const struct type *a, const struct type *b) {
  a = type_promoted(a);
  b = type_promoted(b);
  if (basic_of(a)->rank != basic_of(b)->rank)
    return basic_of(a)->rank > basic_of(b)->rank ? a : b;
  return type_is_signed(a) ? b : a;
}

const struct type *type_unsigned(const struct type *type) {
  enum type_kind kind = type_underlying(type)->kind;
  return type_basic(kind == TYPE_CHAR ? TYPE_UNSIGNED_CHAR : kind + type_is_signed(type));
}

int64_t type_wrap(const struct type *type, uint64_t value) {
  if (type->kind == TYPE_BOOL)
    return value != 0;
  uint64_t top_bit = UINT64_C(1) << (type_width_bits(type) - 1);
  value &= top_bit | (top_bit - 1);
  return (int64_t)(type_is_signed(type) ? (value ^ top_bit) - top_bit : value);
}

static const struct type *derive(struct arena *arena, const struct type *base, struct type type) {
  type.base = base;
  type.part_count = base->part_count + 1;
  for (unsigned i = 0; i < type.parameter_count; i++)
    type.part_count += type.parameters[i]->part_count;
  return arena_copy(arena, &type, sizeof type);
}

const struct type *type_pointer(struct arena *arena, const struct type *base) {
  return derive(arena, base, (struct type){.kind = TYPE_POINTER});
}

const struct type *type_array(struct arena *arena, const struct type *element, long length) {
  return derive(
      arena, element,
      (struct type){.kind = TYPE_ARRAY, .qualifiers = element->qualifiers, .length = length});
}

const struct type *type_function(struct arena *arena, const struct type *result,
                                 struct type shape) {
  shape.kind = TYPE_FUNCTION;
  return derive(arena, result, shape);
}

static const struct type *type_with_qualifiers(struct arena *arena, const struct type *type,
                                               unsigned qualifiers) {
  if (type->qualifiers == qualifiers || type->kind == TYPE_FUNCTION || type->kind == TYPE_ERROR)
    return type;
  if (!qualifiers && !type->base && !type->tag)
    return type_basic(type->kind);
  struct type *copy = arena_copy(arena, type, sizeof *type);
  copy->qualifiers = qualifiers;
  if (type->kind == TYPE_ARRAY)
    copy->base = type_with_qualifiers(arena, type->base, qualifiers);
  return copy;
}

const struct type *type_qualified(struct arena *arena, const struct type *type, unsigned more) {
  return type_with_qualifiers(arena, type, type->qualifiers | more);
}

const struct type *type_unqualified(struct arena *arena, const struct type *type) {
  return type_with_qualifiers(arena, type, 0);
}

/* No promotion changes a size here, so any fixed parameters agree with an empty list. */
static bool parameters_are_compatible(const struct type *a, const struct type *b) {
  if (!a->has_prototype || !b->has_prototype)
    return true;
  if (a->parameter_count != b->parameter_count || a->is_variadic != b->is_variadic)
    return false;
  for (unsigned i = 0; i < a->parameter_count; i++)
    if (!types_are_compatible(a->parameters[i], b->parameters[i]))
      return false;
  return true;
}

/* Elsewhere the octets are names for signed and unsigned char, and programs mix them freely. */
static enum type_kind compatible_kind(const struct type *type) {
  return type->kind == TYPE_INT8    ? TYPE_SIGNED_CHAR
         : type->kind == TYPE_UINT8 ? TYPE_UNSIGNED_CHAR
                                    : type_underlying(type)->kind;
}

bool types_are_compatible_unqualified(const struct type *a, const struct type *b) {
  if (a == b || a->kind == TYPE_ERROR || b->kind == TYPE_ERROR)
    return true;
  if (a->kind != b->kind)
    return compatible_kind(a) == compatible_kind(b);
  switch (a->kind) {
  case TYPE_POINTER:
    return types_are_compatible(a->base, b->base);
  case TYPE_ARRAY:
    return (a->length == b->length || !type_is_complete(a) || !type_is_complete(b)) &&
           types_are_compatible_unqualified(a->base, b->base);
  case TYPE_FUNCTION:
    return types_are_compatible(a->base, b->base) && parameters_are_compatible(a, b);
  default:
    return a->tag == b->tag;
  }
}

bool types_are_compatible(const struct type *a, const struct type *b) {
  return (a->qualifiers == b->qualifiers || a->kind == TYPE_ERROR || b->kind == TYPE_ERROR) &&
         types_are_compatible_unqualified(a, b);
}

const struct type *type_composite(struct arena *arena, const struct type *a, const struct type *b) {
  if (a == b || a->kind != b->kind || !a->base)
    return a->kind == TYPE_ERROR || (type_is_octet(b) && types_are_compatible(a, b)) ? b : a;
  bool b_says_more = a->kind == TYPE_ARRAY ? !type_is_complete(a) : !a->has_prototype;
  struct type shape = b_says_more ? *b : *a;
  shape.qualifiers = a->qualifiers;
  return derive(arena, type_composite(arena, a->base, b->base), shape);
}
