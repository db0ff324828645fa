/* The translation unit (C11 6.9), and what can be settled only at its end. */
#include "parse/declarations.h"
#include "parse/lint.h"
#include "parse/statements.h"

#include <string.h>

static void declare_builtin_type(struct parser *p, const char *name, const struct type *type) {
  struct token *token = arena_copy(p->arena, p->token, sizeof *token);
  token->kind = TOKEN_NAME;
  token->name = name_of(p->context, name);
  symbol_bind(p, symbol_new(p, SYMBOL_TYPEDEF, token, type));
}

static void declare_builtin_types(struct parser *p) {
  declare_builtin_type(p, "__builtin_va_list", type_pointer(p->arena, type_basic(TYPE_CHAR)));
  declare_builtin_type(p, "__c2xx_int8", type_basic(TYPE_INT8));
  declare_builtin_type(p, "__c2xx_uint8", type_basic(TYPE_UINT8));
}

static void parse_external_declaration(struct parser *p) {
  enum token_kind kind = p->token->kind;
  if (kind == TOKEN_SEMICOLON || kind == TOKEN_EXTENSION)
    take_token(p);
  else if (kind == TOKEN_STATIC_ASSERT)
    parse_static_assert(p);
  else if (kind == TOKEN_ASM)
    parse_file_asm(p);
  else if (starts_declaration(p) || kind == TOKEN_NAME || kind == TOKEN_STAR ||
           kind == TOKEN_LEFT_PAREN)
    parse_declaration(p, NULL);
  else
    syntax_error(p, "a declaration");
}

static void apply_pragmas(struct parser *p) {
  FOR_EACH (struct name, name, p->pragma_names) {
    const struct attributes *attributes = g_steal_pointer(&name->from_pragmas);
    if (attributes && name->linked)
      attributes_apply(p, name->linked, attributes);
    else if (attributes)
      WARN(p, WARN_PRAGMAS, attributes->at, "this file declares nothing named '%s'", name->text);
  }
}

static bool is_worth_a_warning(const struct symbol *symbol) {
  enum { EXCUSES = ATTRIBUTE_USED | ATTRIBUTE_UNUSED | ATTRIBUTE_INLINE | ATTRIBUTE_INTERRUPT };
  bool is_shared_constant =
      symbol->type->qualifiers & QUALIFIER_CONST && entity_of(symbol)->token->line->included_from;
  return symbol->name && !symbol->is_referenced && symbol->is_defined &&
         symbol->linkage != LINKAGE_EXTERNAL && !(symbol->attributes & EXCUSES) &&
         !is_shared_constant;
}

void finish_variable(struct parser *p, struct symbol *symbol) {
  const struct entity *entity = entity_of(symbol);
  if (entity->farthest_words > MAX(symbol->size_words, type_size_words(symbol->type)))
    symbol->reach_words = entity->farthest_words;
  if (is_worth_a_warning(symbol))
    WARN(p, symbol->is_parameter ? WARN_UNUSED_PARAMETER : WARN_UNUSED_VARIABLE, entity->token,
         "'%s' is never used", symbol->name);
  symbol->is_only_set = symbol->name && symbol->storage == STORAGE_AUTOMATIC &&
                        type_is_scalar(symbol->type) && symbol->is_referenced && !entity->use_count;
  if (symbol->is_only_set && !(symbol->type->qualifiers & QUALIFIER_VOLATILE) &&
      !(symbol->attributes & ATTRIBUTE_UNUSED) && !symbol->is_parameter)
    WARN(p, WARN_UNUSED_BUT_SET, entity->token, "'%s' is set but never used", symbol->name);
}

/* C11 6.9.2: the type of a tentative definition need not be complete until now. */
static void complete_definition(struct parser *p, struct symbol *symbol) {
  const struct token *at = entity_of(symbol)->token;
  if (symbol->type->kind == TYPE_ARRAY && !type_is_complete(symbol->type)) {
    WARN(p, WARN_SLOPPY, at, "'%s' has no length, so it gets one element", symbol->name);
    symbol->type = type_array(p->arena, symbol->type->base, 1);
  }
  check_complete(p, at, symbol->type, "this variable");
  symbol->size_words = MAX(symbol->size_words, type_size_words(symbol->type));
  if (symbol->initializer && symbol->attributes & ATTRIBUTE_NOINIT)
    ERROR(p, at, "'%s' is noinit, so it cannot have an initializer", symbol->name);
}

static void finish_function(struct parser *p, struct symbol *symbol) {
  const struct entity *entity = entity_of(symbol);
  struct function *function = symbol->function;
  if (symbol->attributes & ATTRIBUTE_RESET)
    symbol->attributes &= ~ATTRIBUTE_INTERRUPT;
  if (function && symbol->attributes & ATTRIBUTE_INTERRUPT && function->parameter_count)
    WARN(p, WARN_INTERRUPT, entity->token, "an interrupt passes no arguments to '%s'",
         symbol->name);
  /* Under --legacy every inline definition is weak, since TI's rules are not C99's. */
  bool is_ordinary = function && function->inline_model == INLINE_WEAK &&
                     entity->needs_external_definition && !p->context->options->legacy;
  if (is_ordinary || (function && symbol->linkage == LINKAGE_INTERNAL))
    function->inline_model = INLINE_NOT;
  if (is_worth_a_warning(symbol))
    WARN(p, WARN_UNUSED_FUNCTION, entity->token, "'%s' is never used", symbol->name);
  if (symbol->linkage == LINKAGE_INTERNAL && !symbol->is_defined) {
    if (symbol->is_referenced)
      WARN(p, WARN_SLOPPY, entity->token, "'%s' is static, but this file does not define it",
           symbol->name);
    symbol->linkage = LINKAGE_EXTERNAL;
  }
}

/* The target is named as in C, or else as the assembler knows it. */
static struct symbol *find_alias_target(struct parser *p, const char *name) {
  struct symbol *target = name_of(p->context, name)->linked;
  return target || *name != '_' ? target : name_of(p->context, name + 1)->linked;
}

static void resolve_alias(struct parser *p, struct symbol *symbol) {
  const struct entity *entity = entity_of(symbol);
  struct symbol *target = symbol;
  for (int i = 0; i < MAX_NESTING && target && entity_of(target)->attributes.alias; i++)
    target = find_alias_target(p, entity_of(target)->attributes.alias);
  if (symbol->function || symbol->initializer) {
    ERROR(p, entity->token, "'%s' is both defined and an alias", symbol->name);
  } else if (!target || !target->is_defined || target->kind != symbol->kind ||
             entity_of(target)->attributes.alias) {
    ERROR(p, entity->token, "'%s' is an alias of '%s', but this file defines no such %s",
          symbol->name, entity->attributes.alias,
          symbol->kind == SYMBOL_FUNCTION ? "function" : "variable");
  } else {
    symbol->alias = target;
    symbol->size_words = target->size_words;
    symbol->is_defined = target->is_referenced = target->is_address_taken = true;
  }
}

static void check_assembler_names(struct parser *p) {
  g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (const struct symbol, symbol, p->unit->symbols) {
    if (symbol->is_defined && !g_hash_table_add(defined, (void *)symbol->assembler_name))
      ERROR(p, entity_of(symbol)->token, "a second definition of the assembler name '%s'",
            symbol->assembler_name);
  }
}

static void finish_unit(struct parser *p) {
  const GPtrArray *symbols = p->unit->symbols;
  apply_pragmas(p);
  for (unsigned i = 0; i < symbols->len; i++)
    if (entity_of(symbols->pdata[i])->attributes.alias)
      resolve_alias(p, symbols->pdata[i]);
  FOR_EACH (struct symbol, symbol, symbols) {
    if (symbol->attributes & ATTRIBUTE_WEAK && symbol->linkage != LINKAGE_EXTERNAL)
      ERROR(p, entity_of(symbol)->token, "'%s' is static, so it cannot be weak", symbol->name);
    if (symbol->kind == SYMBOL_VARIABLE && symbol->is_defined && !symbol->alias)
      complete_definition(p, symbol);
    (symbol->kind == SYMBOL_FUNCTION ? finish_function : finish_variable)(p, symbol);
  }
  if (p->context->diag->errors)
    return;
  check_assembler_names(p);
  check_unprototyped_calls(p);
  check_untyped_arguments(p);
  check_char_splitting(p);
  check_legacy_hazards(p);
}

void parse_unit(struct context *context, struct preprocessor *pp, struct unit *unit) {
  struct arena *arena = context->arena;
  struct parser parser = {.context = context,
                          .arena = arena,
                          .pp = pp,
                          .unit = unit,
                          .saved_defaults = arena_array(arena, sizeof(struct defaults)),
                          .pragma_names = arena_ptr_array(arena),
                          .doubts = arena_array(arena, sizeof(struct doubt)),
                          .strings = arena_table(arena, g_bytes_hash, g_bytes_equal)};
  struct parser *p = &parser;
  struct scope file_scope;
  scope_enter(p, &file_scope);
  cursor_start(p);
  declare_builtin_types(p);
  for (; p->token->kind != TOKEN_END; parser_recover(p, 0)) {
    parse_external_declaration(p);
    report_doubts(p);
  }
  take_token(p); /* for the pragmas before the end */
  finish_unit(p);
}
