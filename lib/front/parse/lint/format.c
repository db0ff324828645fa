/* Checks the arguments of printf and scanf against a literal format. Only what goes wrong on this
 * machine is reported: an argument of another size or class, such as a long for %d. */
#include "parse/declarations.h"
#include "parse/expressions.h"
#include "parse/lint.h"

#include <string.h>

struct check {
  struct parser *p;
  const struct expr *call;
  enum format_style style;
  unsigned next; /* argument */
};

/* `wanted` is a kind that stands for all of its size and class. */
static void check_argument(struct check *c, const char *start, const char *end,
                           enum type_kind wanted, bool by_address) {
  struct parser *p = c->p;
  int length = (int)(end - start);
  if (c->next++ >= c->call->argument_count) {
    if (c->next == c->call->argument_count + 1)
      WARN(p, WARN_FORMAT, c->call->token, "'%.*s' has no argument", length, start);
    return;
  }
  const struct expr *argument = c->call->arguments[c->next - 1];
  const struct type *type = argument->type;
  bool fits = !by_address ? have_same_layout(type, type_basic(wanted))
                          : type_is_pointer(type) && !(type->base->qualifiers & QUALIFIER_FLASH) &&
                                (type->base->kind == TYPE_VOID || type->base->kind == TYPE_ARRAY ||
                                 have_same_layout(type->base, type_basic(wanted)));
  if (!fits)
    WARN(p, WARN_FORMAT, argument->token, "'%.*s' takes '%s%s', not '%s'", length, start,
         type_text(p, type_basic(wanted)), by_address ? " *" : "", type_text(p, type));
}

static enum type_kind wanted_kind(const char *size, char conversion) {
  if (strchr("aAeEfFgG", conversion))
    return TYPE_DOUBLE;
  if (strchr("cs[", conversion))
    return TYPE_CHAR;
  return *size == 'j' || g_str_has_prefix(size, "ll") ? TYPE_LONG_LONG
         : *size == 'l'                               ? TYPE_LONG
                                                      : TYPE_INT;
}

/* Returns the end of the conversion that begins at `start`, or NULL to give up. */
static const char *check_conversion_at(struct check *c, const char *start) {
  const char *size = start + 1 + strspn(start + 1, "-+ #0123456789.*");
  const char *conversion = size + strspn(size, "hljztL"), *end = conversion + 1;
  if (*conversion == '%')
    return end;
  if (!*conversion || !strchr("diouxXaAeEfFgGcspn[", *conversion)) {
    WARN(c->p, WARN_FORMAT, c->call->token, "the format has an unknown conversion");
    return NULL;
  }
  bool is_scan = c->style == FORMAT_SCANF;
  for (const char *at = start; at < size && !is_scan; at++)
    if (*at == '*')
      check_argument(c, start, end, TYPE_INT, false);
  if (!is_scan || start[1] != '*')
    check_argument(c, start, end, wanted_kind(size, *conversion),
                   is_scan || strchr("sn", *conversion));
  if (*conversion != '[')
    return end;
  end += *end == '^';
  return *end ? strchr(end + 1, ']') : NULL;
}

void check_format(struct parser *p, const struct expr *call) {
  static const char *const printers[] = {"printf", "fprintf", "sprintf", "snprintf", NULL};
  static const char *const scanners[] = {"scanf", "fscanf", "sscanf", NULL};
  const struct symbol *function = expr_callee(call);
  const struct type *type = call->left->type->base;
  if (!function || !type->is_variadic)
    return;
  const struct attributes *attributes = &entity_of(function)->attributes;
  struct check c = {p, call, attributes->format, type->parameter_count};
  unsigned index = c.style ? attributes->format_index : type->parameter_count;
  if (!c.style)
    c.style = g_strv_contains(printers, function->name)   ? FORMAT_PRINTF
              : g_strv_contains(scanners, function->name) ? FORMAT_SCANF
                                                          : FORMAT_NONE;
  if (!c.style || !index || index > type->parameter_count)
    return;
  const char *at = text_of_string(p, call->arguments[index - 1]);
  while (at && strchr(at, '%'))
    at = check_conversion_at(&c, strchr(at, '%'));
  if (at && c.next < call->argument_count)
    WARN(p, WARN_FORMAT, call->arguments[c.next]->token, "the format does not use this argument");
}
