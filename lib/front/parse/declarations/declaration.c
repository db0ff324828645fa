/* Declarations (C11 6.7), at file scope and in blocks. */
#include "parse/declarations.h"
#include "parse/expressions.h"
#include "parse/statements.h"

bool check_complete(struct parser *p, const struct token *at, const struct type *type,
                    const char *what) {
  if (!type_is_complete(type))
    ERROR(p, at, "%s has the incomplete type '%s'", what, type_text(p, type));
  return type_is_complete(type);
}

void parse_static_assert(struct parser *p) {
  const struct token *at = take_token(p);
  expect_token(p, TOKEN_LEFT_PAREN);
  const struct expr *condition = parse_integer_constant(p, "a static assertion");
  const char *message = accept_token(p, TOKEN_COMMA) ? parse_text(p) : "";
  expect_token(p, TOKEN_RIGHT_PAREN);
  if (condition && !condition->integer)
    ERROR(p, at, "static assertion failed%s%s", *message ? ": " : "", message);
  expect_token(p, TOKEN_SEMICOLON);
}

/* Programs for this chip have long had a uint8_t of their own, which outranks that of <stdint.h>.
 */
static bool is_default_octet(const struct token *name, const struct type *type) {
  return type_is_octet(type) && token_root(name)->line->is_system;
}

static void declare_typedef(struct parser *p, const struct declarator *declarator) {
  const struct token *name = declarator->name;
  const struct type *type = declarator->type;
  if (is_in_current_scope(p, name->name->ordinary) && is_typedef_name(name)) {
    struct symbol *earlier = symbol_named(name);
    if (is_default_octet(entity_of(earlier)->token, earlier->type)) {
      earlier->type = type;
      symbol_move(earlier, name);
    }
    if (is_default_octet(name, type) || types_are_compatible(earlier->type, type))
      return;
  }
  if (declarator->attributes.align_words) {
    struct type *aligned = arena_copy(p->arena, type, sizeof *type);
    aligned->align_words = declarator->attributes.align_words;
    type = aligned;
  }
  symbol_bind(p, symbol_new(p, SYMBOL_TYPEDEF, name, type));
}

static const char *default_section(const struct parser *p, const struct symbol *variable) {
  if (variable->type->qualifiers & QUALIFIER_FLASH)
    return NULL;
  if (variable->type->qualifiers & QUALIFIER_CONST)
    return p->defaults.rodata_section;
  return variable->initializer || !p->defaults.zidata_section ? p->defaults.rwdata_section
                                                              : p->defaults.zidata_section;
}

/* Gives a static variable its size and section, once its initializer is known. */
static void define_static(struct parser *p, struct symbol *symbol) {
  symbol->is_defined = true;
  symbol->size_words = MAX(symbol->size_words, type_size_words(symbol->type));
  const char *section = default_section(p, symbol);
  if (section && !entity_of(symbol)->attributes.section && !(symbol->attributes & ATTRIBUTE_NOINIT))
    symbol->section = section;
}

static void check_variable_type(struct parser *p, struct symbol *symbol) {
  if (!check_complete(p, entity_of(symbol)->token, symbol->type, "this variable"))
    symbol->type = type_basic(TYPE_ERROR);
}

/* `inferred` is the initializer of an __auto_type variable, which has been read already. */
static bool initialize(struct parser *p, struct symbol *symbol, struct expr *inferred) {
  if (inferred)
    initialize_with(p, symbol, inferred);
  else if (accept_token(p, TOKEN_ASSIGN))
    parse_initializer(p, symbol);
  else
    return false;
  return true;
}

static void declare_global(struct parser *p, const struct specifiers *specifiers,
                           const struct declarator *declarator, struct expr *inferred) {
  const struct token *name = declarator->name;
  struct symbol *symbol = declare_linked(p, specifiers, declarator);
  bool has_storage = symbol->kind == SYMBOL_VARIABLE && symbol->storage == STORAGE_STATIC;
  if (!inferred && p->token->kind != TOKEN_ASSIGN) {
    if (has_storage && specifiers->storage != TOKEN_EXTERN && !symbol->initializer &&
        !entity_of(symbol)->attributes.alias) {
      symbol_move(symbol, name);
      define_static(p, symbol);
    }
    return;
  }
  if (!has_storage || p->scope->depth) {
    ERROR(p, name, "'%s' cannot have an initializer%s", symbol->name, has_storage ? " here" : "");
    symbol = unnamed_static(p, name, type_basic(TYPE_ERROR));
  } else if (symbol->initializer) {
    report_redefinition(p, name, symbol);
  }
  symbol_move(symbol, name);
  initialize(p, symbol, inferred);
  define_static(p, symbol);
}

static void declare_static_local(struct parser *p, struct symbol *symbol,
                                 const struct declarator *declarator, struct expr *inferred) {
  symbol->owner = p->definition->function;
  if (declarator->asm_label && check_assembler_name(p, declarator->name, declarator->asm_label))
    symbol->assembler_name = declarator->asm_label;
  symbol_list_in_unit(p, symbol);
  attributes_apply(p, symbol, &declarator->attributes);
  struct name *name = declarator->name->name;
  if (name->from_pragmas && !name->linked)
    attributes_apply(p, symbol, g_steal_pointer(&name->from_pragmas));
  initialize(p, symbol, inferred);
  check_variable_type(p, symbol);
  define_static(p, symbol);
}

static void declare_automatic(struct parser *p, struct block *block, struct symbol *symbol,
                              const struct declarator *declarator, struct expr *inferred) {
  if (symbol->type->qualifiers & QUALIFIER_FLASH)
    ERROR(p, declarator->name, "a __flash variable must be static");
  if (declarator->asm_label)
    ERROR(p, declarator->name, "a local variable cannot be given a register or an asm label");
  symbol_list_in_function(p, symbol);
  attributes_apply(p, symbol, &declarator->attributes);
  initialize(p, symbol, inferred);
  check_variable_type(p, symbol);
  symbol->size_words = type_size_words(symbol->type);
  *block->variables_tail = symbol;
  block->variables_tail = &symbol->next;
  block_add(block, stmt_new(p, STMT_DECLARATION, declarator->name))->symbol = symbol;
}

static struct expr *infer_type(struct parser *p, struct declarator *declarator) {
  if (declarator->type->base)
    ERROR(p, declarator->name, "__auto_type declares a plain name");
  expect_token(p, TOKEN_ASSIGN);
  struct expr *value = value_of(p, parse_assignment(p));
  declarator->type = type_qualified(p->arena, value->type, declarator->type->qualifiers);
  return value;
}

static void declare(struct parser *p, struct block *block, struct specifiers specifiers,
                    struct declarator *declarator) {
  const struct token *name = declarator->name;
  bool is_function = declarator->type->kind == TYPE_FUNCTION;
  if (declarator->parameters && declarator->parameters->is_name_list)
    WARN(p, WARN_SLOPPY, name, "the parameters of '%s' have names but no types", name->name->text);
  if (specifiers.storage == TOKEN_TYPEDEF) {
    declare_typedef(p, declarator);
    return;
  }
  struct expr *inferred = specifiers.is_inferred ? infer_type(p, declarator) : NULL;
  if (!block || is_function || specifiers.storage == TOKEN_EXTERN || specifiers.is_port) {
    declare_global(p, &specifiers, declarator, inferred);
    return;
  }
  struct symbol *symbol = symbol_new(p, SYMBOL_VARIABLE, name, declarator->type);
  symbol->is_declared_register = specifiers.storage == TOKEN_REGISTER;
  symbol_bind(p, symbol);
  if (specifiers.storage == TOKEN_STATIC)
    declare_static_local(p, symbol, declarator, inferred);
  else
    declare_automatic(p, block, symbol, declarator, inferred);
}

static bool starts_body(struct parser *p, const struct declarator *declarator) {
  return declarator->parameters &&
         (p->token->kind == TOKEN_LEFT_BRACE ||
          (declarator->parameters->is_name_list && starts_declaration(p)));
}

void parse_declaration(struct parser *p, struct block *block) {
  struct specifiers specifiers = parse_specifiers(p);
  if (accept_token(p, TOKEN_SEMICOLON)) {
    if (!specifiers.type->tag && !specifiers.lacks_type && specifiers.type->kind != TYPE_ERROR)
      WARN(p, WARN_SLOPPY, specifiers.start, "this declares nothing");
    return;
  }
  bool is_first = true;
  do {
    struct declarator declarator = parse_declarator(p, &specifiers, NAME_REQUIRED);
    if (p->is_lost)
      return;
    if (is_first && starts_body(p, &declarator) && specifiers.storage != TOKEN_TYPEDEF) {
      if (block)
        report_fatal(p->context, declarator.name,
                     "a function cannot be defined inside another; is a '}' missing above?");
      else
        parse_function_definition(p, &specifiers, &declarator);
      return;
    }
    declare(p, block, specifiers, &declarator);
    is_first = false;
  } while (accept_token(p, TOKEN_COMMA));
  expect_token(p, TOKEN_SEMICOLON);
}
