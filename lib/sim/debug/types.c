/* C types, from COFF's encoding of them. */
#include "debug/values.h"

#include <string.h>

#define INTEGER(spelling, words, signedness)                                                       \
  { .kind = TYPE_INTEGER, .name = (spelling), .size_words = (words), .is_signed = (signedness) }
#define CHARACTER(spelling, signedness)                                                            \
  {                                                                                                \
    .kind = TYPE_INTEGER, .name = (spelling), .size_words = 1, .is_signed = (signedness),          \
    .is_character = true                                                                           \
  }

const struct type type_void = {.kind = TYPE_VOID, .name = "void", .size_words = 1};
const struct type type_int = INTEGER("int", 1, true);
const struct type type_unsigned_int = INTEGER("unsigned int", 1, false);
const struct type type_long = INTEGER("long", 2, true);
const struct type type_unsigned_long = INTEGER("unsigned long", 2, false);
const struct type type_long_long = INTEGER("long long", 4, true);
const struct type type_float = {.kind = TYPE_FLOAT, .name = "float", .size_words = 2};

static const struct type unsigned_long_long = INTEGER("unsigned long long", 4, false);

static const struct type octet_types[] = {
    {.kind = TYPE_INTEGER, .name = "uint8_t", .size_words = 1, .is_octet = true},
    {.kind = TYPE_INTEGER, .name = "int8_t", .size_words = 1, .is_octet = true, .is_signed = true},
};

static const struct type *const base_types[1 << COFF_BASE_TYPE_BITS] = {
    [COFF_TYPE_VOID] = &type_void,
    [COFF_TYPE_CHAR] = &(const struct type)CHARACTER("char", true),
    [COFF_TYPE_SHORT] = &(const struct type)INTEGER("short", 1, true),
    [COFF_TYPE_INT] = &type_int,
    [COFF_TYPE_LONG] = &type_long,
    [COFF_TYPE_FLOAT] = &type_float,
    [COFF_TYPE_DOUBLE] =
        &(const struct type){.kind = TYPE_FLOAT, .name = "double", .size_words = 2},
    [COFF_TYPE_UCHAR] = &(const struct type)CHARACTER("unsigned char", false),
    [COFF_TYPE_USHORT] = &(const struct type)INTEGER("unsigned short", 1, false),
    [COFF_TYPE_UINT] = &type_unsigned_int,
    [COFF_TYPE_ULONG] = &type_unsigned_long,
};

static const char *keyword_of(unsigned base) {
  return base == COFF_TYPE_STRUCT  ? "struct"
         : base == COFF_TYPE_UNION ? "union"
         : base == COFF_TYPE_ENUM  ? "enum"
                                   : NULL;
}

static const struct type *tagged_type(struct arena *arena, unsigned base,
                                      const struct coff_symbol *tag) {
  bool is_enum = base == COFF_TYPE_ENUM;
  struct type *type = ARENA_NEW(arena, struct type);
  *type = (struct type){
      .kind = is_enum ? TYPE_ENUM : TYPE_RECORD,
      .name = arena_printf(arena, "%s %s", keyword_of(base),
                           tag && tag->name[0] != '.' ? program_c_name(tag->name) : "{...}"),
      .size_words = is_enum ? 1
                    : tag   ? MIN(tag->size_bits / ISA_WORD_BITS, ISA_SPACE_WORDS)
                            : 0,
      .is_signed = true,
      .tag = tag,
  };
  return type;
}

const struct type *type_derived(struct arena *arena, enum type_kind kind, const struct type *target,
                                unsigned count) {
  struct type *type = ARENA_NEW(arena, struct type);
  *type = (struct type){.kind = kind, .target = target, .count = count};
  type->size_words =
      kind == TYPE_ARRAY ? MIN((uint64_t)count * target->size_words, ISA_SPACE_WORDS) : 1;
  return type;
}

/* COFF has no code for long long: it is a long of four words. `size_words` is 0 if unknown. */
static const struct type *base_type(struct arena *arena, const struct coff_symbol *symbol,
                                    unsigned size_words) {
  unsigned base = symbol->type % (1 << COFF_BASE_TYPE_BITS);
  if (keyword_of(base))
    return tagged_type(arena, base, symbol->tag);
  if (symbol->tag && g_str_equal(symbol->tag->name, ".octet"))
    return &octet_types[base == COFF_TYPE_CHAR];
  if (size_words == type_long_long.size_words &&
      (base == COFF_TYPE_LONG || base == COFF_TYPE_ULONG))
    return base == COFF_TYPE_LONG ? &type_long_long : &unsigned_long_long;
  return base_types[base] ? base_types[base] : &type_int;
}

static const struct type *decode(struct arena *arena, const struct coff_symbol *symbol,
                                 unsigned derivations, unsigned dimension, unsigned size_words) {
  static const enum type_kind kinds[] = {[COFF_POINTER_TO] = TYPE_POINTER,
                                         [COFF_FUNCTION_OF] = TYPE_FUNCTION,
                                         [COFF_ARRAY_OF] = TYPE_ARRAY};
  enum coff_derivation outer = derivations % (1 << COFF_DERIVATION_BITS);
  if (outer == COFF_DERIVED_NONE)
    return base_type(arena, symbol, size_words);
  unsigned count = outer == COFF_ARRAY_OF && dimension < COFF_MAX_DIMENSIONS
                       ? symbol->dimensions[dimension++]
                       : 0;
  return type_derived(arena, kinds[outer],
                      decode(arena, symbol, derivations >> COFF_DERIVATION_BITS, dimension,
                             count ? size_words / count : 0),
                      count);
}

const struct type *type_of_symbol(struct arena *arena, const struct coff_symbol *symbol) {
  return decode(arena, symbol, symbol->type >> COFF_BASE_TYPE_BITS, 0,
                symbol->size_bits / ISA_WORD_BITS);
}

static const struct type *type_declared_by(struct arena *arena, const struct coff_symbol *symbol) {
  switch (symbol->storage_class) {
  case COFF_CLASS_STRUCT_TAG:
    return tagged_type(arena, COFF_TYPE_STRUCT, symbol);
  case COFF_CLASS_UNION_TAG:
    return tagged_type(arena, COFF_TYPE_UNION, symbol);
  case COFF_CLASS_ENUM_TAG:
    return tagged_type(arena, COFF_TYPE_ENUM, symbol);
  case COFF_CLASS_TYPEDEF:
    return type_of_symbol(arena, symbol);
  default:
    return NULL;
  }
}

/* C has several ways to spell most integer types: "signed long int" is "long". */
static const struct type *basic_type_named(const char *name) {
  g_auto(GStrv) words = g_strsplit(name, " ", -1);
  g_autoptr(GString) size = g_string_new(NULL);
  const char *sign = "";
  for (char **word = words; *word; word++)
    if (g_str_equal(*word, "unsigned"))
      sign = "unsigned ";
    else if (!g_str_equal(*word, "signed") && !g_str_equal(*word, "int"))
      g_string_append_printf(size, "%s%s", size->len ? " " : "", *word);
  g_autofree char *usual = g_strconcat(sign, size->len || !*name ? size->str : "int", NULL);
  if (g_str_equal(size->str, "long long"))
    return *sign ? &unsigned_long_long : &type_long_long;
  for (unsigned i = 0; i < G_N_ELEMENTS(octet_types); i++)
    if (g_str_equal(octet_types[i].name, name))
      return &octet_types[i];
  for (unsigned i = 0; i < G_N_ELEMENTS(base_types); i++)
    if (base_types[i] && g_str_equal(base_types[i]->name, usual))
      return base_types[i];
  return NULL;
}

const struct type *type_named(struct scope *scope, const char *name) {
  const struct type *basic = basic_type_named(name);
  if (basic)
    return basic;
  const char *space = strchr(name, ' ');
  const GPtrArray *symbols = scope->machine->program->image->symbols;
  FOR_EACH (const struct coff_symbol, symbol, symbols) {
    if (!g_str_equal(program_c_name(symbol->name), space ? space + 1 : name))
      continue;
    const struct type *type = type_declared_by(scope->arena, symbol);
    if (type &&
        (symbol->storage_class == COFF_CLASS_TYPEDEF ? !space : g_str_equal(type->name, name)))
      return type;
  }
  return NULL;
}

const char *type_spelling(struct arena *arena, const struct type *type, const char *declarator) {
  if (!type->target)
    return *declarator ? arena_printf(arena, "%s %s", type->name, declarator) : type->name;
  if (type->kind == TYPE_POINTER)
    return type_spelling(arena, type->target, arena_printf(arena, "*%s", declarator));
  if (*declarator == '*')
    declarator = arena_printf(arena, "(%s)", declarator);
  return type_spelling(arena, type->target,
                       type->kind == TYPE_ARRAY
                           ? arena_printf(arena, "%s[%u]", declarator, type->count)
                           : arena_printf(arena, "%s()", declarator));
}

const struct coff_symbol *type_member(const struct program *program, const struct type *type,
                                      unsigned index) {
  const GPtrArray *symbols = program->image->symbols;
  if (!type->tag || type->tag->index + 1 + index >= symbols->len)
    return NULL;
  const struct coff_symbol *member = symbols->pdata[type->tag->index + 1 + index];
  enum coff_class class = member->storage_class;
  return class == COFF_CLASS_MEMBER || class == COFF_CLASS_UNION_MEMBER ||
                 class == COFF_CLASS_BIT_FIELD || class == COFF_CLASS_ENUMERATOR
             ? member
             : NULL;
}
