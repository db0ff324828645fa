/* Function definitions (C11 6.9.1), in both styles. */
#include "parse/declarations.h"
#include "parse/expressions.h"
#include "parse/lint.h"
#include "parse/statements.h"

static void parse_old_parameter(struct parser *p, const struct specifiers *specifiers) {
  struct declarator declarator = parse_declarator(p, specifiers, NAME_OF_PARAMETER);
  if (!declarator.name) {
    syntax_error(p, "the name of a parameter");
    return;
  }
  struct symbol *symbol = symbol_named(declarator.name);
  if (!symbol || !symbol->is_parameter) {
    ERROR(p, declarator.name, "'%s' is not in the list of parameters", declarator.name->name->text);
  } else if (symbol->type) {
    report_redefinition(p, declarator.name, symbol);
  } else {
    symbol->type = adjust_parameter(p, declarator.name, declarator.type);
    symbol->is_declared_register = specifiers->storage == TOKEN_REGISTER;
    attributes_apply(p, symbol, &declarator.attributes);
  }
}

/* The declarations between a K&R parameter list and the body. */
static void parse_old_parameters(struct parser *p, const GPtrArray *parameters) {
  while (starts_declaration(p)) {
    struct specifiers specifiers = parse_specifiers(p);
    do
      parse_old_parameter(p, &specifiers);
    while (accept_token(p, TOKEN_COMMA));
    expect_token(p, TOKEN_SEMICOLON);
  }
  FOR_EACH (struct symbol, symbol, parameters) {
    if (symbol->type)
      continue;
    symbol->type = type_basic(TYPE_INT);
    WARN(p, WARN_IMPLICIT_INT, entity_of(symbol)->token, "no type is given, so it is int");
  }
}

static void check_against_prototype(struct parser *p, const struct symbol *function,
                                    const GPtrArray *parameters) {
  const struct type *type = function->type;
  if (type->has_prototype &&
      !parameters_fit(type, (struct symbol **)parameters->pdata, parameters->len))
    ERROR(p, entity_of(function)->token, "the parameters of '%s' do not match its prototype '%s'",
          function->name, type_text(p, type));
}

static void add_parameters(struct parser *p, struct function *function, struct parameters *list) {
  if (list->is_name_list)
    parse_old_parameters(p, list->symbols);
  check_against_prototype(p, function->symbol, list->symbols);
  FOR_EACH (struct symbol, symbol, list->symbols) {
    if (!check_complete(p, entity_of(symbol)->token, symbol->type, "this parameter"))
      symbol->type = type_basic(TYPE_ERROR);
    symbol_list_in_function(p, symbol);
  }
  function->parameter_count = list->symbols->len;
}

static enum inline_model inline_model_of(const struct parser *p, const struct symbol *symbol,
                                         const struct specifiers *specifiers,
                                         const struct declarator *declarator) {
  if (!(declarator->attributes.flags & ATTRIBUTE_INLINE))
    return INLINE_NOT;
  if (!p->context->options->gnu89_inline && !(symbol->attributes & ATTRIBUTE_GNU_INLINE))
    return INLINE_WEAK; /* unless the end of the file shows otherwise */
  return specifiers->storage == TOKEN_EXTERN ? INLINE_ONLY : INLINE_NOT;
}

static struct function *define_function(struct parser *p, const struct specifiers *specifiers,
                                        struct declarator *declarator) {
  const struct token *name = declarator->name;
  const struct symbol *earlier = name->name->linked;
  bool was_declared = earlier && earlier->type->has_prototype && !entity_of(earlier)->is_implicit;
  struct symbol *symbol = declare_linked(p, specifiers, declarator);
  if (symbol->function && symbol->function->inline_model != INLINE_ONLY)
    report_redefinition(p, name, symbol);
  if (!was_declared && symbol->linkage == LINKAGE_EXTERNAL && !symbol_is_main(symbol))
    WARN(p, WARN_MISSING_PROTOTYPES, name, "'%s' has no prototype before this", symbol->name);
  if (symbol->type->base->kind != TYPE_VOID)
    check_complete(p, name, symbol->type->base, "the result");
  symbol_move(symbol, name);
  symbol->is_defined = true;
  if (!symbol->section)
    symbol->section = p->defaults.code_section;
  if (!(symbol->attributes & (ATTRIBUTE_TIME | ATTRIBUTE_SPACE)))
    attributes_apply(p, symbol, &(struct attributes){.flags = p->defaults.goal});

  struct function *function = symbol->function = ARENA_NEW(p->arena, struct function);
  *function = (struct function){.symbol = symbol,
                                .locals = arena_ptr_array(p->arena),
                                .inline_model = inline_model_of(p, symbol, specifiers, declarator)};
  return function;
}

static void finish_body(struct parser *p, struct block *body) {
  const struct symbol *symbol = p->definition->function->symbol;
  const struct type *result = symbol->type->base;
  const struct token *end = p->previous;
  if (symbol_is_main(symbol) && result->kind == TYPE_INT)
    block_add(body, stmt_new(p, STMT_RETURN, end))->value = expr_int(p, end, 0);
  else if (result->kind > TYPE_VOID && !p->definition->lacks_type && !p->context->diag->errors &&
           can_reach_end(body->stmt))
    WARN(p, WARN_RETURN_TYPE, end, "'%s' can end without returning a value", symbol->name);
}

void parse_function_definition(struct parser *p, const struct specifiers *specifiers,
                               struct declarator *declarator) {
  struct function *function = define_function(p, specifiers, declarator);
  struct definition definition = {.function = function, .lacks_type = specifiers->lacks_type};
  p->definition = &definition;
  start_labels(p);
  scope_reenter(p, &declarator->parameters->scope);
  add_parameters(p, function, declarator->parameters);

  struct block body = block_new(p, p->token);
  parse_block(p, &body);
  function->body = body.stmt;
  finish_body(p, &body);
  if (!p->context->diag->errors)
    check_asm_modes(p, body.stmt);
  finish_labels(p, &body);
  for (unsigned i = 0; i < function->locals->len; i++)
    finish_variable(p, function->locals->pdata[i]);
  scope_leave(p);
  p->definition = NULL;
}
