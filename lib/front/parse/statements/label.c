/* Labels and goto (C11 6.8.1, 6.8.6.1).
 *
 * GNU's &&label is a small number, and `goto *pointer` a switch over those numbers, so that nothing
 * after the front end needs to know of them. */
#include "parse/declarations.h"
#include "parse/expressions.h"
#include "parse/statements.h"

#include <string.h>

struct jump {
  const struct token *at;
  const struct target *to;
  const struct enclosure *from;
};

void start_labels(struct parser *p) {
  p->definition->targets = arena_ptr_array(p->arena);
  p->definition->jumps = arena_array(p->arena, sizeof(struct jump));
}

static struct target *target_new(struct parser *p, const struct token *at) {
  struct target *target = ARENA_NEW(p->arena, struct target);
  target->token = at;
  target->label = (struct label){.name = at->kind == TOKEN_NAME ? at->name->text : NULL,
                                 .where = token_location(at),
                                 .index = p->definition->function->label_count++};
  if (target->label.name)
    g_ptr_array_add(p->definition->targets, target);
  return target;
}

static struct target *target_named(struct parser *p, const struct token *name) {
  if (!name->name->label)
    bind_in(p, &p->definition->labels, &name->name->label)->target = target_new(p, name);
  return name->name->label->target;
}

void parse_local_labels(struct parser *p) {
  take_token(p);
  do {
    const struct token *name = expect_name(p, "the name of a label");
    if (name)
      bind_in(p, p->scope, &name->name->label)->target = target_new(p, name);
  } while (accept_token(p, TOKEN_COMMA));
  expect_token(p, TOKEN_SEMICOLON);
}

static struct target *parse_target(struct parser *p) {
  const struct token *name = expect_name(p, "the name of a label");
  struct target *target = name ? target_named(p, name) : NULL;
  if (target)
    target->is_used = true;
  return target;
}

struct expr *parse_label_address(struct parser *p) {
  const struct token *at = p->previous;
  if (!p->definition)
    syntax_error(p, "a function around this label,");
  struct target *target = parse_target(p);
  if (!target)
    return expr_error(p, at);
  if (!target->address)
    target->address = ++p->definition->address_count;
  if (target->address > INT16_MAX)
    report_fatal(p->context, at, "at most %d labels can have their address taken", INT16_MAX);
  return expr_integer(p, at, type_pointer(p->arena, type_basic(TYPE_VOID)), target->address);
}

/* All computed gotos of a function store their pointer, and jump to one switch at its end. */
static struct target *parse_computed_goto(struct parser *p, struct block *block) {
  struct definition *definition = p->definition;
  const struct token *at = p->previous;
  const struct type *type =
      type_pointer(p->arena, type_qualified(p->arena, type_basic(TYPE_VOID), QUALIFIER_CONST));
  if (!definition->dispatch) {
    definition->dispatch = target_new(p, at);
    definition->destination = expr_symbol(p, at, unnamed_automatic(p, at, type));
  }
  block_add_expression(
      p, block, build_assignment(p, at, EXPR_ASSIGN, definition->destination, parse_expression(p)));
  return definition->dispatch;
}

void parse_goto(struct parser *p, struct block *block) {
  struct stmt *stmt = stmt_new(p, STMT_GOTO, take_token(p));
  struct target *to = accept_token(p, TOKEN_STAR) ? parse_computed_goto(p, block) : parse_target(p);
  if (to) {
    stmt->label = &to->label;
    struct jump jump = {stmt->token, to, p->definition->enclosure};
    g_array_append_val(p->definition->jumps, jump);
  }
  block_add(block, stmt);
  expect_token(p, TOKEN_SEMICOLON);
}

static void place(struct parser *p, struct block *block, struct target *target) {
  block_add(block, stmt_new(p, STMT_LABEL, target->token))->label = &target->label;
}

/* The operands that were computed before the statement expression would be missing. */
static void check_jump(struct parser *p, struct jump jump) {
  while (jump.from && jump.from != jump.to->enclosure)
    jump.from = jump.from->outer;
  if (jump.from != jump.to->enclosure)
    ERROR(p, jump.at, "a jump to '%s' would enter a statement expression", jump.to->label.name);
}

static void add_dispatch(struct parser *p, struct block *body) {
  struct definition *definition = p->definition;
  const struct token *at = definition->dispatch->token;
  block_add(body, stmt_new(p, STMT_RETURN, p->previous));
  place(p, body, definition->dispatch);
  struct stmt *stmt = block_add(body, stmt_new(p, STMT_SWITCH, at));
  stmt->value = expr_convert(p, value_of(p, definition->destination), type_basic(TYPE_INT));
  stmt->body = block_new(p, at).stmt;
  stmt->case_count = definition->address_count;
  stmt->cases = ARENA_ARRAY(p->arena, struct switch_case, stmt->case_count);
  FOR_EACH (struct target, target, definition->targets) {
    if (!target->address)
      continue;
    check_jump(p, (struct jump){.at = target->token, .to = target});
    stmt->cases[target->address - 1] =
        (struct switch_case){target->address, target->address, &target->label};
  }
}

/* Whether a name is within about two slips of "default". */
static bool resembles_default(const char *name) {
  static const char word[] = "default";
  size_t common = 0, length = strlen(name);
  for (const char *letter = word; *letter; letter++)
    common += strchr(name, *letter) || strchr(name, g_ascii_toupper(*letter));
  return common + 1 >= strlen(word) && length <= strlen(word) + 1;
}

void finish_labels(struct parser *p, struct block *body) {
  const GPtrArray *targets = p->definition->targets;
  FOR_EACH (const struct target, target, targets) {
    const char *name = target->label.name;
    if (target->is_used && !target->is_defined)
      ERROR(p, target->token, "there is no label '%s' in this function", name);
    else if (!target->is_used && resembles_default(name))
      WARN(p, WARN_MISSPELT_DEFAULT, target->token, "'%s' is only a label; did you mean 'default'?",
           name);
    else if (!target->is_used)
      WARN(p, WARN_UNUSED_LABEL, target->token, "the label '%s' is never used", name);
  }
  for (unsigned i = 0; i < p->definition->jumps->len; i++)
    check_jump(p, g_array_index(p->definition->jumps, struct jump, i));
  if (p->definition->dispatch)
    add_dispatch(p, body);
  scope_unbind(&p->definition->labels);
}

static void parse_named_label(struct parser *p, struct block *block) {
  const struct token *name = take_token(p);
  struct target *target = target_named(p, name);
  if (target->is_defined) {
    ERROR(p, name, "a second label named '%s'", target->label.name);
    NOTE(p, target->label.where, "the first is here");
  }
  target->is_defined = true;
  target->enclosure = p->definition->enclosure;
  target->token = name;
  target->label.where = token_location(name);
  place(p, block, target);
  take_token(p);
  struct attributes attributes = {0};
  parse_attributes(p, &attributes);
  target->is_used |= (attributes.flags & ATTRIBUTE_UNUSED) != 0;
}

bool parse_label(struct parser *p, struct block *block) {
  if (p->token->kind == TOKEN_CASE || p->token->kind == TOKEN_DEFAULT) {
    struct target *target = target_new(p, p->token);
    parse_case(p, target);
    place(p, block, target);
  } else if (p->token->kind == TOKEN_NAME && peek_second(p)->kind == TOKEN_COLON) {
    parse_named_label(p, block);
  } else {
    return false;
  }
  return true;
}
