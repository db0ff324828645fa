/* Declarations with linkage (C11 6.2.2), and how one agrees with those before it (6.2.7). All of
 * them share a symbol, which their name remembers even out of scope.
 *
 * TI's ports and global register variables are declared here too. */
#include "parse/declarations.h"

#include <string.h>

enum { MAX_PORT = 0xFFFF };

void report_redefinition(struct parser *p, const struct token *at, const struct symbol *earlier) {
  if (earlier->type && earlier->type->kind == TYPE_ERROR)
    return;
  ERROR(p, at, "redefinition of '%s'", earlier->name);
  NOTE(p, earlier->where, "it was declared here");
}

/* Attributes that TI's compiler, or any, knows by the name alone. */
static unsigned attributes_by_name(const char *name) {
  static const char *const setjmp_names[] = {"setjmp", "_setjmp", NULL};
  if (g_str_has_prefix(name, "c_int") && strlen(name) == strlen("c_intN") &&
      g_ascii_isdigit(name[strlen("c_int")]))
    return strcmp(name, "c_int0") ? ATTRIBUTE_INTERRUPT : ATTRIBUTE_RESET;
  return g_strv_contains(setjmp_names, name) ? ATTRIBUTE_RETURNS_TWICE : 0;
}

static struct symbol *linked_new(struct parser *p, const struct token *at, struct name *name,
                                 const struct type *type) {
  bool is_function = type->kind == TYPE_FUNCTION;
  struct symbol *symbol = symbol_new(p, is_function ? SYMBOL_FUNCTION : SYMBOL_VARIABLE, at, type);
  symbol->name = name->text;
  symbol->linkage = LINKAGE_EXTERNAL;
  symbol->assembler_name = ast_assembler_name(p->arena, name->text);
  if (is_function)
    attributes_apply(p, symbol, &(struct attributes){.flags = attributes_by_name(name->text)});
  symbol_list_in_unit(p, symbol);
  return name->linked = symbol;
}

struct symbol *declare_implicitly(struct parser *p, const struct token *at, struct name *name,
                                  const struct type *type) {
  if (name->linked)
    return name->linked;
  struct symbol *symbol = linked_new(p, at, name, type);
  entity_of(symbol)->is_implicit = true;
  return symbol;
}

bool have_same_layout(const struct type *a, const struct type *b) {
  if (a->kind == TYPE_FUNCTION && b->kind == TYPE_FUNCTION) {
    bool compares = a->has_prototype && b->has_prototype;
    bool is_same = !compares || a->parameter_count == b->parameter_count;
    for (unsigned i = 0; compares && is_same && i < a->parameter_count; i++)
      is_same = have_same_layout(a->parameters[i], b->parameters[i]);
    return is_same && have_same_layout(a->base, b->base);
  }
  if (a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY)
    return (a->length == b->length || !type_is_complete(a) || !type_is_complete(b)) &&
           have_same_layout(a->base, b->base);
  if (type_is_scalar(a) && type_is_scalar(b))
    return type_size_words(a) == type_size_words(b) && type_is_floating(a) == type_is_floating(b) &&
           !((a->qualifiers ^ b->qualifiers) & QUALIFIER_FLASH);
  return types_are_compatible_unqualified(a, b);
}

static void replace_implicit_type(struct parser *p, struct symbol *symbol, const struct token *at,
                                  const struct type *type) {
  const struct type *assumed = symbol->type->base, *result = type->base;
  symbol->type = type;
  if (result->kind == TYPE_VOID || have_same_layout(assumed, result))
    return;
  if (type_is_record(result))
    ERROR(p, at, "'%s' returns '%s', but was called with no declaration", symbol->name,
          type_text(p, result));
  else
    WARN(p, WARN_REDECLARATION, at, "'%s' returns '%s', but an earlier call took it to return '%s'",
         symbol->name, type_text(p, result), type_text(p, assumed));
  NOTE(p, symbol->where, "it was called here");
}

bool parameters_fit(const struct type *prototype, struct symbol *const *parameters,
                    unsigned count) {
  bool fit = prototype->parameter_count == count;
  for (unsigned i = 0; fit && i < count; i++)
    fit = have_same_layout(parameters[i]->type, prototype->parameters[i]);
  return fit;
}

static void check_late_prototype(struct parser *p, const struct symbol *symbol,
                                 const struct token *at, const struct type *type) {
  const struct function *definition = symbol->function;
  if (!definition || symbol->type->has_prototype || !type->has_prototype ||
      parameters_fit(type, (struct symbol **)definition->locals->pdata,
                     definition->parameter_count))
    return;
  WARN(p, WARN_REDECLARATION, at, "this prototype does not match the parameters of '%s'",
       symbol->name);
  NOTE(p, symbol->where, "it is defined here");
}

static void merge_type(struct parser *p, struct symbol *symbol, const struct token *at,
                       const struct type *type) {
  if (entity_of(symbol)->is_implicit) {
    replace_implicit_type(p, symbol, at, type);
    return;
  }
  check_late_prototype(p, symbol, at, type);
  const struct type *other = type;
  if (!types_are_compatible(symbol->type, type)) {
    bool is_harmless = have_same_layout(symbol->type, type);
    (is_harmless ? report_sloppy : report_error)(
        p->context, at, "conflicting types for '%s': '%s' here, and '%s' before", symbol->name,
        type_text(p, type), type_text(p, symbol->type));
    NOTE(p, symbol->where, "it was declared here");
    /* The definition knows best, and failing that the nearer declaration. */
    if (!symbol->is_defined) {
      other = symbol->type;
      symbol->type = type;
    }
    if (!is_harmless)
      return;
  }
  symbol->type = type_qualified(p->arena, type_composite(p->arena, symbol->type, other),
                                other->qualifiers & QUALIFIER_VOLATILE);
}

static void merge_linkage(struct parser *p, struct symbol *symbol, const struct token *at,
                          enum token_kind storage) {
  if (storage == TOKEN_STATIC && symbol->linkage == LINKAGE_EXTERNAL) {
    WARN(p, WARN_REDECLARATION, at, "'%s' becomes static after being %s", symbol->name,
         entity_of(symbol)->is_implicit ? "called with no declaration" : "declared external");
    NOTE(p, symbol->where, "that was here");
  } else if (!storage && symbol->kind == SYMBOL_VARIABLE && symbol->linkage == LINKAGE_INTERNAL) {
    SLOPPY(p, at, "'%s' was declared static before", symbol->name);
    NOTE(p, symbol->where, "that was here");
  }
}

static bool is_one_word(const struct type *type) {
  return type->kind == TYPE_ERROR || (type_is_scalar(type) && type_size_words(type) == 1);
}

static void make_port(struct parser *p, struct symbol *symbol, const struct token *at) {
  guint64 port = 0;
  if (g_ascii_strncasecmp(symbol->name, "port", strlen("port")) ||
      !g_ascii_string_to_unsigned(symbol->name + strlen("port"), 16, 0, MAX_PORT, &port, NULL))
    ERROR(p, at, "the name of an ioport is 'port' and its address in hex, as in 'port1F'");
  else if (!is_one_word(symbol->type) || type_is_pointer(symbol->type))
    ERROR(p, at, "an ioport must have an integer type of one word");
  symbol->storage = STORAGE_PORT;
  symbol->number = (int64_t)port;
}

/* TI's `register int AR6;`, or GNU's `register int name asm("AR6");`. */
static void make_register(struct parser *p, struct symbol *symbol, const struct token *at,
                          const char *name) {
  if (g_ascii_strcasecmp(name, "AR6") && g_ascii_strcasecmp(name, "AR7")) {
    SLOPPY(p, at, "'register' outside a function is only for AR6 and AR7");
    return;
  }
  if (!is_one_word(symbol->type))
    ERROR(p, at, "a register variable must be an integer of one word, or a pointer");
  symbol->storage = STORAGE_REGISTER;
  symbol->number = g_ascii_digit_value(name[strlen("AR")]);
  p->unit->reserved_registers |= 1U << symbol->number;
}

static void apply_storage(struct parser *p, struct symbol *symbol,
                          const struct specifiers *specifiers,
                          const struct declarator *declarator) {
  const struct token *at = declarator->name;
  const char *label = declarator->asm_label;
  if (specifiers->storage == TOKEN_STATIC)
    symbol->linkage = LINKAGE_INTERNAL;
  if (specifiers->is_port)
    make_port(p, symbol, at);
  else if (specifiers->storage == TOKEN_REGISTER && symbol->kind == SYMBOL_VARIABLE)
    make_register(p, symbol, at, label ? label : symbol->name);
  else if (specifiers->storage == TOKEN_REGISTER || specifiers->storage == TOKEN_AUTO)
    ERROR(p, at, "'%s' cannot be '%s'", symbol->name, token_kind_spelling(specifiers->storage));
  else if (label && check_assembler_name(p, at, label))
    symbol->assembler_name = label;
  if (symbol->storage != STORAGE_STATIC && symbol->is_defined)
    report_redefinition(p, at, symbol);
}

bool check_assembler_name(struct parser *p, const struct token *at, const char *name) {
  bool is_valid = *name && !g_ascii_isdigit(*name) &&
                  !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$")];
  if (!is_valid)
    ERROR(p, at, "an asm label must be a name that the assembler accepts");
  return is_valid;
}

/* The symbol that this declaration continues, if any. */
static struct symbol *find_earlier(struct parser *p, const struct declarator *declarator) {
  const struct token *at = declarator->name;
  struct symbol *earlier = at->name->linked;
  if (is_in_current_scope(p, at->name->ordinary) && symbol_named(at) != earlier) {
    report_redefinition(p, at, symbol_named(at));
  } else if (earlier &&
             (earlier->kind == SYMBOL_FUNCTION) != (declarator->type->kind == TYPE_FUNCTION)) {
    ERROR(p, at, "'%s' is declared both as a function and as a variable", earlier->name);
    NOTE(p, earlier->where, "it was declared here");
    return NULL;
  }
  return earlier;
}

struct symbol *declare_linked(struct parser *p, const struct specifiers *specifiers,
                              const struct declarator *declarator) {
  const struct token *at = declarator->name;
  struct symbol *symbol = find_earlier(p, declarator);
  if (symbol) {
    merge_linkage(p, symbol, at, specifiers->storage);
    merge_type(p, symbol, at, declarator->type);
  } else {
    symbol = linked_new(p, at, at->name, declarator->type);
  }
  struct entity *entity = entity_of(symbol);
  if (entity->is_implicit)
    symbol_move(symbol, at);
  entity->is_implicit = false;
  entity->needs_external_definition |=
      !p->scope->depth &&
      (specifiers->storage == TOKEN_EXTERN || !(declarator->attributes.flags & ATTRIBUTE_INLINE));
  if (symbol->kind == SYMBOL_FUNCTION && !symbol->type->has_prototype)
    WARN(p, WARN_STRICT_PROTOTYPES, at, "'%s' is declared with no prototype", symbol->name);
  apply_storage(p, symbol, specifiers, declarator);
  attributes_apply(p, symbol, &declarator->attributes);
  if (!is_in_current_scope(p, at->name->ordinary) || symbol_named(at) != symbol)
    bind_in(p, p->scope, &at->name->ordinary)->symbol = symbol;
  return symbol;
}
