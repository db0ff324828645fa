/* The library's functions on memory work on whole words, and know no types. On octets they must
 * behave as on other chips, where memset(bytes, -1, n) stores 255, and -1 and 255 compare equal.
 * The call is the last place that knows the type. */
#include "parse/builtins.h"
#include "parse/declarations.h"
#include "parse/expressions.h"
#include "parse/lint.h"

#include <string.h>

/* The type of the octets that the argument points to, or NULL if it points to anything else. */
static const struct type *octets_behind(const struct expr *argument) {
  const struct type *type = typed_pointer(argument)->type->base;
  if (!type || contents_of(type) != HOLDS_OCTETS)
    return NULL;
  while (type->kind == TYPE_ARRAY)
    type = type->base;
  return type_is_octet(type) ? type : type_basic(TYPE_UINT8);
}

static void redirect(struct parser *p, struct expr *call, const char *name) {
  const struct type *type = call->left->type->base;
  struct symbol *function = declare_implicitly(p, call->token, name_of(p->context, name), type);
  call->left->left = expr_symbol(p, call->token, function);
}

void adapt_to_octets(struct parser *p, struct expr *call) {
  const char *name = memory_function_name(call);
  if (!name)
    return;
  struct expr **arguments = call->arguments;
  const struct type *octet = octets_behind(arguments[0]);
  if (octet && !strcmp(name, "memset"))
    arguments[1] = expr_promote(p, expr_convert(p, arguments[1], octet));
  else if (octet && !strcmp(name, "memchr"))
    redirect(p, call, "__c2xx_find_octet");
  else if (!strcmp(name, "memcmp") && (octet || octets_behind(arguments[1])))
    redirect(p, call, "__c2xx_compare_octets");
}
