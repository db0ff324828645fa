/* Old firmware indexes arrays past their ends, and works because TI's linker happened to put
 * something unused there. Our layout differs, so such an array is given the room that it uses. */
#include "input.h"

#include "c2xx/isa.h"
#include "sections.h"
#include "symbols.h"

#include <string.h>

static void apply_extent(struct link *link, const struct note *note) {
  const struct symbol *symbol = symbol_find(link, note->subject);
  struct input_section *section = symbol ? symbol->section : NULL;
  if (section && !section->words)
    section->size_words = MAX(section->size_words, (uint16_t)symbol->value + note->number);
}

/* In objects without notes, an address past the end of a .bss section shows the same. Code steps
 * from an address to the fields around it, so that gets a margin. */
static void cover_access(struct link *link, const struct input_section *user,
                         const struct relocation *relocation) {
  enum { MARGIN_WORDS = 32 };
  struct input_section *section = relocation->section;
  if (!section || section->words || !section->size_words || strcmp(section->name, ".bss") != 0)
    return;
  bool is_direct = relocation->type == COFF_PARTLS7;
  unsigned excess_words = (uint16_t)relocation->addend + is_direct - section->size_words;
  if (relocation->type == COFF_PARTMS9 || !excess_words || excess_words > ISA_PAGE_WORDS)
    return;
  excess_words += is_direct ? 0 : MARGIN_WORDS;
  diag_warning(link->diag, IN_FILE(user->object->name),
               "%s is accessed past the end of the variables of %s; %u words are added there",
               relocation->symbol ? relocation->symbol->name : "a variable", section->object->name,
               excess_words);
  section->size_words += excess_words;
}

void extents_apply(struct link *link) {
  FOR_EACH (struct input_section, section, link->sections) {
    for (guint i = 0; section->is_kept && i < section->relocations->len; i++)
      cover_access(link, section, relocation_at(section, i));
  }
  FOR_EACH (struct object, object, link->objects) {
    FOR_EACH (const struct note, note, object->notes) {
      if (note->kind == NOTE_EXTENT)
        apply_extent(link, note);
    }
  }
}

static void check_page(struct link *link, const struct object *user, const struct note *note) {
  const struct symbol *symbol = symbol_find_defined(link, note->subject);
  if (!symbol || (symbol->section && !symbol->section->segment))
    return;
  unsigned address = (uint16_t)symbol_value(symbol);
  if (address % ISA_PAGE_WORDS + note->number <= ISA_PAGE_WORDS)
    return;
  diag_error(link->diag, IN_FILE(symbol->object ? symbol->object->name : user->name),
             "'%s' at 0x%04X crosses a data page, but %s takes its %u words to lie in one",
             symbol->name, address, user->name, note->number);
  diag_note(link->diag, NOWHERE, "reserve it with the blocking flag, as in .bss %s,%u,1",
            symbol->name, note->number);
}

void extents_check(struct link *link) {
  FOR_EACH (struct object, object, link->objects) {
    FOR_EACH (const struct note, note, object->notes) {
      if (note->kind == NOTE_PAGE)
        check_page(link, object, note);
    }
  }
}
