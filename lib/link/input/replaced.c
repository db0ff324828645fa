/* Definitions of a library member that another has replaced, while the member is linked for
 * something else. Its own uses must follow, or the link fails.
 *
 * Compiled code names each global that it uses, so its addresses follow by themselves. But it also
 * counts on its variables sharing a data page. They are therefore put behind their replacements:
 *
 *   main.obj: [baud]   member: [baud' parity bits]     =>     [baud baud' parity bits]
 */
#include "input.h"

#include "c2xx/isa.h"
#include "sections.h"
#include "symbols.h"

struct replaced {
  struct symbol *symbol;        /* as it now stands */
  struct input_section *origin; /* where the member has it */
  int32_t offset_words;
};

static void refuse(struct link *link, const struct replaced *it, const char *reason) {
  const struct object *replacer = it->symbol->object;
  diag_error(link->diag, IN_FILE(it->origin->object->name),
             "'%s' cannot be replaced by the one in %s: %s", it->symbol->name,
             replacer ? replacer->name : "a command file", reason);
  diag_note(link->diag, NOWHERE,
            "make it weak in the library, or give it a source file of its own there");
}

static bool is_bound(const struct replaced *it) {
  FOR_EACH (const struct note, note, it->origin->object->notes) {
    if (note->kind == NOTE_BOUND && g_str_equal(note->subject, it->symbol->name))
      return true;
  }
  return false;
}

/* Calls `visit` on the relocations of the member that are kept, until it returns true. */
static bool search_uses(const struct replaced *it,
                        bool (*visit)(const struct replaced *, struct relocation *)) {
  FOR_EACH (struct input_section, section, it->origin->object->sections) {
    for (guint i = 0;
         section->is_kept && !section_is(section, ".cinit") && i < section->relocations->len; i++) {
      if (visit(it, relocation_at(section, i)))
        return true;
    }
  }
  return false;
}

/* Assembly gives an address in its own file by the section, so nothing tells what it means. But the
 * globals of a section that may be discarded are always named. */
static bool is_nameless_use(const struct replaced *it, struct relocation *relocation) {
  return !relocation->symbol && relocation->section == it->origin && !it->origin->is_discardable &&
         relocation->addend == it->offset_words;
}

static bool is_direct_use(const struct replaced *it, struct relocation *relocation) {
  return relocation->symbol == it->symbol &&
         (relocation->type == COFF_PARTLS7 || relocation->type == COFF_PARTMS9);
}

static void append_section(struct link *link, struct input_section *host,
                           struct input_section *guest) {
  int32_t offset_words = (int32_t)host->size_words;
  FOR_EACH (struct input_section, section, link->sections) {
    for (guint i = 0; i < section->relocations->len; i++) {
      struct relocation *relocation = relocation_at(section, i);
      if (relocation->section == guest) {
        relocation->section = host;
        relocation->addend += offset_words;
      }
    }
  }
  FOR_EACH (struct symbol, symbol, link->symbols) {
    if (symbol->section == guest) {
      symbol->section = host;
      symbol->value += offset_words;
    }
  }
  host->size_words += guest->size_words;
  host->has_cinit |= guest->has_cinit;
  guest->is_kept = false;
}

/* It may go anywhere in RAM. */
static bool is_plain(const struct input_section *section) {
  return section_is(section, ".bss") && !section_is(section, DELAY_LINE_SECTION) &&
         section->alignment_words == 1;
}

/* In a section of the user's, what follows may have to stay where it is. */
static bool may_grow(const struct link *link, const struct input_section *host) {
  g_autofree char *base = g_strndup(host->name, strcspn(host->name, ":"));
  for (guint i = host->index + 1; i < link->sections->len && !section_is(host, ".bss"); i++) {
    const struct input_section *later = link->sections->pdata[i];
    if (later->is_kept && section_is(later, base))
      return false;
  }
  return host->is_zeroed;
}

/* Returns the section that holds both, or NULL. */
static struct input_section *share_page(struct link *link, struct input_section *a,
                                        struct input_section *b) {
  struct input_section *host = is_plain(b) ? a : b, *guest = is_plain(b) ? b : a;
  if (a == b)
    return a;
  if (a->words || b->words || !is_plain(guest) || !may_grow(link, host) ||
      a->size_words + b->size_words > ISA_PAGE_WORDS)
    return NULL;
  append_section(link, host, guest);
  return host;
}

/* `mates` maps each section of a member to one replacement that must share its page. */
static void keep_page(struct link *link, const struct replaced *it, GHashTable *mates) {
  const struct symbol *mate = g_hash_table_lookup(mates, it->origin);
  struct input_section *own = it->symbol->section;
  struct input_section *other = mate ? mate->section : it->origin->is_kept ? it->origin : own;
  struct input_section *host = own && other ? share_page(link, own, other) : NULL;
  if (host && (host->is_blocked || host->size_words <= ISA_PAGE_WORDS))
    host->is_blocked = true;
  else if (it->origin->size_words > 1)
    refuse(link, it, "this member needs it in one data page with the words around it");
  g_hash_table_insert(mates, it->origin, it->symbol);
}

static void check_replaced(struct link *link, const struct replaced *it, GHashTable *mates) {
  if (object_is_runtime(it->origin->object) && (it->origin->words || !it->origin->is_blocked))
    return;
  if (is_bound(it) || search_uses(it, is_nameless_use))
    refuse(link, it, "this member is linked too, and has been translated to use its own");
  else if (mates && it->origin->is_blocked && search_uses(it, is_direct_use))
    keep_page(link, it, mates);
}

static void visit_replaced(struct link *link, GHashTable *mates) {
  FOR_EACH (struct object, object, link->objects) {
    FOR_EACH (struct coff_symbol, coff, object->coff->symbols) {
      if (!object_definition_is_replaced(object, coff) || coff->storage_class == COFF_CLASS_WEAK ||
          coff->place != COFF_IN_SECTION)
        continue;
      struct symbol own = object_own_definition(object, coff);
      check_replaced(link, &(struct replaced){object->symbols[coff->index], own.section, own.value},
                     mates);
    }
  }
}

void replaced_check(struct link *link) {
  visit_replaced(link, NULL);
}

void replaced_apply(struct link *link) {
  g_autoptr(GHashTable) mates = g_hash_table_new(NULL, NULL);
  visit_replaced(link, mates);
}
