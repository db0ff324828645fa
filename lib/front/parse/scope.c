/* Scopes (C11 6.2.1) and the making of symbols. A name points to its innermost binding, which
 * remembers the one that it hides; leaving a scope undoes its bindings. */
#include "parse/declarations.h"

void scope_enter(struct parser *p, struct scope *scope) {
  *scope = (struct scope){.outer = p->scope, .depth = p->scope ? p->scope->depth + 1 : 0};
  p->scope = scope;
}

void scope_reenter(struct parser *p, struct scope *scope) {
  const struct binding *earlier = scope->bindings;
  scope_enter(p, scope);
  for (; earlier; earlier = earlier->next_in_scope) {
    struct binding *binding = bind_in(p, scope, earlier->slot), links = *binding;
    *binding = *earlier;
    binding->hidden = links.hidden;
    binding->next_in_scope = links.next_in_scope;
  }
}

void scope_unbind(const struct scope *scope) {
  for (const struct binding *binding = scope->bindings; binding; binding = binding->next_in_scope)
    *binding->slot = binding->hidden;
}

void scope_leave(struct parser *p) {
  scope_unbind(p->scope);
  p->scope = p->scope->outer;
}

struct binding *bind_in(struct parser *p, struct scope *scope, struct binding **slot) {
  struct binding *binding = ARENA_NEW(p->arena, struct binding);
  *binding = (struct binding){
      .slot = slot, .hidden = *slot, .next_in_scope = scope->bindings, .depth = scope->depth};
  return *slot = scope->bindings = binding;
}

bool is_in_current_scope(const struct parser *p, const struct binding *binding) {
  return binding && binding->depth == p->scope->depth;
}

struct symbol *symbol_named(const struct token *token) {
  return token->kind == TOKEN_NAME && token->name->ordinary ? token->name->ordinary->symbol : NULL;
}

bool is_typedef_name(const struct token *token) {
  const struct symbol *symbol = symbol_named(token);
  return symbol && symbol->kind == SYMBOL_TYPEDEF;
}

struct symbol *symbol_new(struct parser *p, enum symbol_kind kind, const struct token *at,
                          const struct type *type) {
  struct entity *entity = ARENA_NEW(p->arena, struct entity);
  entity->token = at;
  entity->symbol = (struct symbol){.kind = kind,
                                   .name = at->kind == TOKEN_NAME ? at->name->text : NULL,
                                   .type = type,
                                   .where = token_location(at)};
  return &entity->symbol;
}

void symbol_bind(struct parser *p, struct symbol *symbol) {
  const struct token *token = entity_of(symbol)->token;
  const struct symbol *earlier = symbol_named(token);
  if (is_in_current_scope(p, token->name->ordinary)) {
    report_redefinition(p, token, earlier);
  } else if (earlier && earlier->kind == SYMBOL_VARIABLE && p->definition) {
    WARN(p, WARN_SHADOW, token, "'%s' hides a variable of that name", symbol->name);
    NOTE(p, earlier->where, "it is declared here");
  }
  bind_in(p, p->scope, &token->name->ordinary)->symbol = symbol;
}

void symbol_list_in_unit(struct parser *p, struct symbol *symbol) {
  if (entity_of(symbol)->is_listed)
    return;
  entity_of(symbol)->is_listed = true;
  symbol->index = p->unit->symbols->len;
  g_ptr_array_add(p->unit->symbols, symbol);
  if (!symbol->assembler_name)
    symbol->assembler_name =
        symbol->name ? arena_printf(p->arena, "%s$%u", ast_assembler_name(p->arena, symbol->name),
                                    ++p->unique_count)
                     : arena_printf(p->arena, "SL%u", ++p->unique_count);
}

void symbol_list_in_function(struct parser *p, struct symbol *symbol) {
  symbol->storage = STORAGE_AUTOMATIC;
  symbol->is_defined = true;
  symbol->size_words = type_size_words(symbol->type);
  if (!p->definition) /* in sizeof, or in an initializer that will be refused */
    return;
  symbol->owner = p->definition->function;
  symbol->index = symbol->owner->locals->len;
  g_ptr_array_add(symbol->owner->locals, symbol);
}

struct symbol *unnamed_static(struct parser *p, const struct token *at, const struct type *type) {
  struct symbol *symbol = symbol_new(p, SYMBOL_VARIABLE, at, type);
  symbol->name = NULL;
  symbol->is_defined = symbol->is_referenced = true;
  symbol->size_words = type_size_words(type);
  return symbol;
}

struct symbol *unnamed_automatic(struct parser *p, const struct token *at,
                                 const struct type *type) {
  struct symbol *symbol = unnamed_static(p, at, type);
  symbol_list_in_function(p, symbol);
  return symbol;
}

void symbol_move(struct symbol *symbol, const struct token *to) {
  entity_of(symbol)->token = to;
  symbol->where = token_location(to);
}
