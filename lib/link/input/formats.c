/* The conversions of printf and scanf for objects that do not say which they need, as formats.h
 * describes: those of assembly, of TI's compiler, or of an earlier release. */
#include "input.h"

#include "c2xx/formats.h"
#include "symbols.h"

#include <string.h>

void formats_request_unlisted(struct link *link, const struct object *object) {
  unsigned groups = 0;
  FOR_EACH (struct coff_symbol, symbol, object->coff->symbols) {
    if (symbol->place != COFF_UNDEFINED)
      continue;
    if (strcmp(symbol->name, FORMATS_LISTED) == 0)
      return;
    const struct format_function *function = format_function_named(symbol->name);
    if (function)
      groups |= object->is_compiled ? format_groups_of_unknown(function)
                                    : format_groups_of_assembly(function);
  }
  while (groups)
    symbol_intern(link, format_take_request(&groups))->is_wanted = true;
}
