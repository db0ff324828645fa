/* The conversions of printf and scanf for objects that do not say which they need, as formats.h
 * describes: those of assembly, of TI's compiler, or of an earlier release. */
#include "input.h"

#include "c2xx/formats.h"
#include "symbols.h"

#include <string.h>

static unsigned unlisted_groups(const struct object *object) {
  unsigned groups = 0;
  FOR_EACH (struct coff_symbol, symbol, object->coff->symbols) {
    if (symbol->place != COFF_UNDEFINED)
      continue;
    if (strcmp(symbol->name, FORMATS_LISTED) == 0)
      return 0;
    const struct format_function *function = format_function_named(symbol->name);
    if (function)
      groups |= object->is_compiled ? format_groups_of_unknown(function)
                                    : format_groups_of_assembly(function);
  }
  return groups;
}

/* Assembly may pass a float to a function of C that hands its arguments on to vprintf. Either
 * object can come first. */
static bool joins_assembly_to_variadic(struct link *link, const struct object *object) {
  bool joins = false;
  FOR_EACH (const struct note, note, object->notes) {
    if (note->kind != NOTE_VARIADIC || format_function_named(note->subject))
      continue;
    struct symbol *symbol = symbol_intern(link, note->subject);
    symbol->is_variadic = true;
    joins |= symbol->is_used_by_assembly;
  }
  FOR_EACH (struct coff_symbol, coff, object->coff->symbols) {
    if (object->is_compiled || coff->place != COFF_UNDEFINED)
      continue;
    struct symbol *symbol = object->symbols[coff->index];
    symbol->is_used_by_assembly = true;
    joins |= symbol->is_variadic;
  }
  return joins;
}

void formats_request_unlisted(struct link *link, const struct object *object) {
  unsigned groups = unlisted_groups(object);
  if (joins_assembly_to_variadic(link, object))
    groups |= FORMAT_FLOATS;
  while (groups)
    symbol_intern(link, format_take_request(&groups))->is_wanted = true;
}
