/* Warnings that what is read later may excuse. Folding leaves no tree to look back at, so they are
 * listed when they arise, and those that stand are reported after the external declaration. */
#include "parse/lint.h"

static struct doubt *doubt_at(const struct parser *p, unsigned index) {
  return &g_array_index(p->doubts, struct doubt, index);
}

void add_doubt(struct parser *p, enum warning warning, const struct token *at, const char *format,
               ...) {
  if (p->unevaluated || p->is_lost)
    return;
  va_list arguments;
  va_start(arguments, format);
  struct doubt doubt = {warning, at,
                        arena_own(p->arena, g_strdup_vprintf(format, arguments), g_free)};
  va_end(arguments);
  g_array_append_val(p->doubts, doubt);
}

void excuse_doubts_at(struct parser *p, const struct token *at) {
  for (unsigned i = p->doubts->len; i-- > 0;)
    if (doubt_at(p, i)->at == at) {
      doubt_at(p, i)->text = NULL;
      return;
    }
}

void excuse_doubts_from(struct parser *p, unsigned first, enum warning warning) {
  for (unsigned i = first; i < p->doubts->len; i++)
    if (doubt_at(p, i)->warning == warning)
      doubt_at(p, i)->text = NULL;
}

void report_doubts(struct parser *p) {
  for (unsigned i = 0; i < p->doubts->len; i++)
    if (doubt_at(p, i)->text)
      WARN(p, doubt_at(p, i)->warning, doubt_at(p, i)->at, "%s", doubt_at(p, i)->text);
  g_array_set_size(p->doubts, 0);
}
