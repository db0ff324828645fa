/* Calls that have no prototype in sight, checked against the definition if the file has it.
 *
 * Where int and long are one size, f(1) may reach a long parameter unharmed. Here it pushes one
 * word for two, and every later argument is out of place too. */
#include "parse/declarations.h"
#include "parse/lint.h"

static bool check_call(const struct expr *call, void *parser) {
  struct parser *p = parser;
  const struct symbol *callee = expr_callee(call);
  if (!callee || !callee->function || call->left->type->base->has_prototype)
    return false;
  const struct function *definition = callee->function;
  for (unsigned i = 0; i < MIN(call->argument_count, definition->parameter_count); i++) {
    const struct expr *argument = call->arguments[i];
    const struct symbol *parameter = definition->locals->pdata[i];
    if (have_same_layout(argument->type, parameter->type))
      continue;
    WARN(p, WARN_ARGUMENT_SIZE, argument->token,
         "'%s' takes '%s' here, and no prototype converts this '%s'", callee->name,
         type_text(p, parameter->type), type_text(p, argument->type));
    NOTE(p, parameter->where, "the parameter is declared here");
    break;
  }
  return false;
}

void search_functions(struct parser *p, const struct search *search) {
  FOR_EACH (const struct symbol, symbol, p->unit->symbols) {
    if (symbol->function)
      stmt_search(symbol->function->body, search);
  }
}

void check_unprototyped_calls(struct parser *p) {
  search_functions(p, &(struct search){.on_expr = check_call, .data = p});
}
