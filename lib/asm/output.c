/* After the final pass: sections, symbols and relocations go into the COFF object. The order of the
 * symbols is TI's: debug symbols, one symbol for each section, then the rest. */
#include "sections.h"

void as_place_symbol(struct coff_symbol *symbol, struct value value) {
  symbol->place = value.section ? COFF_IN_SECTION : value.symbol ? COFF_UNDEFINED : COFF_ABSOLUTE;
  symbol->section = value.section ? value.section->coff : NULL;
  symbol->value = value.number;
}

/* A name with an underscore is C's, so that profiles and maps can show what is static. */
enum coff_class as_storage_class(const struct symbol *symbol) {
  if (symbol->is_load_label)
    return symbol->is_global ? COFF_CLASS_EXTERNAL_LOAD_LABEL : COFF_CLASS_LOAD_LABEL;
  if (symbol->is_global)
    return symbol->is_weak ? COFF_CLASS_WEAK : COFF_CLASS_EXTERNAL;
  return *symbol->name == '_' ? COFF_CLASS_STATIC : COFF_CLASS_LABEL;
}

static void finish_section(struct assembler *as, struct section *section) {
  struct coff_section *coff = section->coff;
  coff->size_words = section->size_words;
  if (section->words && section->size_words)
    coff->words = arena_copy(as->object->arena, section->words->data,
                             section->size_words * sizeof *coff->words);
  struct coff_symbol *symbol = coff_add_symbol(as->object, coff->name, COFF_CLASS_STATIC);
  as_place_symbol(symbol, (struct value){.section = section});
  symbol->has_details = symbol->names_section = true;
  symbol->size_words = section->size_words;
}

/* As with TI, an external that nothing uses is left out, and so pulls nothing from a library. */
static bool is_kept(const struct assembler *as, const struct symbol *symbol) {
  if (!symbol->pass)
    return symbol->is_global && symbol->is_used;
  if (symbol->is_global || symbol->is_load_label)
    return true;
  return symbol->is_label && !symbol->is_local &&
         (*symbol->name == '_' || as->options->keep_labels);
}

static void finish_symbol(struct assembler *as, struct symbol *symbol) {
  if (symbol->coff || !is_kept(as, symbol))
    return;
  symbol->coff = coff_add_symbol(as->object, symbol->name, as_storage_class(symbol));
  symbol->coff->type = COFF_TYPE_INT;
  if (symbol->pass)
    as_place_symbol(symbol->coff, symbol->value);
}

/* An address in this file is given by its section, unless its label may end up elsewhere. */
static void finish_fixup(const struct fixup *fixup) {
  struct value target = fixup->target;
  const struct symbol *symbol = target.symbol;
  struct coff_relocation relocation = {fixup->offset_words, fixup->type, .addend = target.number};
  if (symbol && (!target.section || symbol->is_weak || symbol->is_load_label ||
                 (symbol->is_global && target.section->coff->flags & COFF_CLINK))) {
    relocation.symbol = symbol->coff;
    relocation.addend = (int32_t)((uint32_t)target.number - symbol->value.number);
  } else {
    relocation.section = target.section->coff;
  }
  g_array_append_val(fixup->section->coff->relocations, relocation);
}

void as_finish_object(struct assembler *as) {
  as_finish_debug(as);
  if (as->errors)
    return;
  for (unsigned i = 0; i < as->section_list->len; i++)
    finish_section(as, as->section_list->pdata[i]);
  for (unsigned i = 0; i < as->symbol_list->len; i++)
    finish_symbol(as, as->symbol_list->pdata[i]);
  for (unsigned i = 0; i < as->fixups->len; i++)
    finish_fixup(&g_array_index(as->fixups, struct fixup, i));
}
