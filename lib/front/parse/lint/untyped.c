/* Finds wider objects that become octets on their way through a pointer to void. This needs the
 * whole file, and sees nothing of other files. */
#include "parse/expressions.h"
#include "parse/lint.h"

struct survey {
  struct parser *p;
  GHashTable *streams; /* the callees that some call gives octets */
};

/* The function, or the variable or member that points to it; else NULL. */
static const void *callee_key(const struct expr *call) {
  const struct expr *callee = call->left->left;
  if (!callee)
    return NULL;
  return callee->kind == EXPR_SYMBOL   ? (const void *)callee->symbol
         : callee->kind == EXPR_MEMBER ? callee->member
                                       : NULL;
}

/* What an argument points to, if that type is lost in the call; else NULL. */
static const struct type *hidden_target(const struct expr *argument) {
  const struct expr *typed = typed_pointer(argument);
  return typed == argument ? NULL : typed->type->base;
}

static bool note_stream(const struct expr *call, void *data) {
  const struct survey *survey = data;
  if (call->kind != EXPR_CALL || !callee_key(call) || memory_function_name(call))
    return false;
  for (unsigned i = 0; i < call->argument_count; i++) {
    const struct type *target = hidden_target(call->arguments[i]);
    if (target && contents_of(target) == HOLDS_OCTETS)
      g_hash_table_add(survey->streams, (void *)callee_key(call));
  }
  return false;
}

/* write(&marker, 1); write(&length, sizeof length); */
static bool check_stream(const struct survey *survey, const struct expr *call, unsigned index) {
  const struct expr *argument = call->arguments[index];
  bool has_size = index + 1 < call->argument_count && call->arguments[index + 1]->is_wide_size;
  if (!has_size || !is_wide_number(hidden_target(argument)) ||
      !g_hash_table_contains(survey->streams, callee_key(call)))
    return false;
  WARN(survey->p, WARN_OCTET_VIEW, argument->token,
       "this function takes octets elsewhere, but here the words of '%s'; " PACKING_CURE,
       type_text(survey->p, hidden_target(argument)));
  return true;
}

static void check_parameter(struct parser *p, const struct expr *call, unsigned index) {
  const struct symbol *callee = expr_callee(call);
  if (!callee || !callee->function || index >= callee->function->parameter_count)
    return;
  const struct symbol *parameter = callee->function->locals->pdata[index];
  const struct type *target = hidden_target(call->arguments[index]);
  unsigned view = entity_of(parameter)->viewed_as;
  if (!contents_clash(view, contents_of(target)))
    return;
  WARN(p, WARN_OCTET_VIEW, call->arguments[index]->token,
       "'%s' views this '%s' as %s, but each octet has a word to itself; " PACKING_CURE,
       callee->name, type_text(p, target), view == HOLDS_OCTETS ? "octets" : "a wider type");
  NOTE(p, parameter->where, "it casts this parameter");
}

static bool check_call(const struct expr *call, void *data) {
  const struct survey *survey = data;
  for (unsigned i = 0; call->kind == EXPR_CALL && i < call->argument_count; i++)
    if (hidden_target(call->arguments[i]) && !check_stream(survey, call, i))
      check_parameter(survey->p, call, i);
  return false;
}

void check_untyped_arguments(struct parser *p) {
  struct survey survey = {p, arena_table(p->arena, NULL, NULL)};
  search_functions(p, &(struct search){.on_expr = note_stream, .data = &survey});
  search_functions(p, &(struct search){.on_expr = check_call, .data = &survey});
}
