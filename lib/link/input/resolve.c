/* What goes into the image. A section is kept if it is not discardable or a kept one refers to it,
 * and a library member is pulled only by a reference that is kept. A new member may replace a weak
 * definition, so the marking starts afresh after each round of pulling. Libraries are searched in
 * their order for every name, as with TI's -x. */
#include "input.h"

#include "c2xx/boot_tables.h"
#include "c2xx/files.h"
#include "layout/layout.h"
#include "sections.h"
#include "symbols.h"

#include <string.h>

static struct input_section *target_of(const struct relocation *relocation) {
  return relocation->section || !relocation->symbol ? relocation->section
                                                    : relocation->symbol->section;
}

/* The section that the first record of a .cinit:NAME section points into, or NULL. */
static struct input_section *cinit_target(const struct input_section *section) {
  enum { ADDRESS_OFFSET_WORDS = 1 };
  const struct relocation *relocation = g_str_has_prefix(section->name, ".cinit:")
                                            ? relocation_find(section, ADDRESS_OFFSET_WORDS)
                                            : NULL;
  return relocation ? target_of(relocation) : NULL;
}

static void keep(GPtrArray *work, struct input_section *section) {
  if (section && !section->is_kept) {
    section->is_kept = true;
    g_ptr_array_add(work, section);
  }
}

/* Variables in a section that the user places may be there for their addresses' sake. */
static bool is_root(const struct link *link, const struct input_section *section) {
  if (cinit_target(section) || section == link->boot_table)
    return false;
  if (!section->is_discardable || link->settings.keeps_unused || section_is_vectors(section))
    return true;
  static const char *const standard[] = {".bss", ".const", ".stack", ".sysmem"};
  for (size_t i = 0; i < G_N_ELEMENTS(standard); i++) {
    if (section_is(section, standard[i]))
      return false;
  }
  return (!section->words || section->is_data) && rules_list_section(link, section);
}

static void mark_sections(struct link *link) {
  g_autoptr(GPtrArray) work = g_ptr_array_new();
  GSList **initializers = g_new0(GSList *, link->sections->len);
  FOR_EACH (struct input_section, section, link->sections) {
    struct input_section *target = cinit_target(section);
    if (target)
      initializers[target->index] = g_slist_prepend(initializers[target->index], section);
    section->is_kept = false;
    if (is_root(link, section))
      keep(work, section);
  }
  FOR_EACH (struct symbol, symbol, link->symbols) {
    if (symbol->is_wanted)
      keep(work, symbol->section);
  }
  FOR_EACH (struct input_section, section, work) {
    for (GSList *item = initializers[section->index]; item; item = item->next)
      keep(work, item->data);
    section->has_cinit = initializers[section->index] != NULL;
    for (guint i = 0; i < section->relocations->len; i++) {
      const struct relocation *relocation = relocation_at(section, i);
      keep(work, target_of(relocation));
      if (relocation->symbol && !relocation->is_weak)
        relocation->symbol->is_wanted = true;
    }
  }
  for (guint i = 0; i < link->sections->len; i++)
    g_slist_free(initializers[i]);
  g_free((void *)initializers);
}

static bool is_in_whole_program(const struct link *link, const struct coff_member *member) {
  const GPtrArray *parts = link->request->whole_program_parts;
  for (guint i = 0; parts && i < parts->len; i++) {
    if (g_bytes_equal(((struct link_ir_object *)parts->pdata[i])->contents, member->data))
      return true;
  }
  return false;
}

/* The whole program lacks a symbol of a member that it stands for if another has replaced it. */
static const struct coff_member *find_member(const struct link *link,
                                             const struct coff_archive *archive, const char *name) {
  const struct coff_member *first = coff_archive_find(archive, name);
  if (!first || !is_in_whole_program(link, first))
    return first;
  FOR_EACH (const struct coff_member, member, archive->members) {
    g_autoptr(GPtrArray) names = coff_member_definitions(&SILENT_DIAGNOSTICS, archive, member);
    if (names && !is_in_whole_program(link, member) &&
        g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
      return member;
  }
  return NULL;
}

static bool pull_member(struct link *link, const struct symbol *symbol, GHashTable *pulled) {
  FOR_EACH (struct coff_archive, archive, link->libraries) {
    const struct coff_member *member = find_member(link, archive, symbol->name);
    if (!member || !g_hash_table_add(pulled, (void *)member))
      continue;
    struct coff_object *coff = coff_archive_load(link->diag, archive, member);
    if (coff)
      object_add(link,
                 object_new(link, coff, member->data, member->name, file_base_name(archive->name)));
    return true;
  }
  return false;
}

static bool pull_members(struct link *link, GHashTable *pulled) {
  bool has_pulled = false;
  FOR_EACH (struct symbol, symbol, link->symbols) {
    if (symbol->is_wanted && !symbol->strength)
      has_pulled |= pull_member(link, symbol, pulled);
  }
  return has_pulled;
}

/* Without -c, a program is taken for C unless it shows a start of its own. */
static bool needs_c_start(const struct link *link) {
  bool has_main = symbol_find_defined(link, "_main"), is_asked = link->request->is_c_program;
  if (link->settings.is_c_program || link->settings.entry_symbol)
    return link->settings.is_c_program;
  return link_has_vectors(link) ? has_main && is_asked : has_main || is_asked;
}

static void want(struct link *link, const char *name) {
  symbol_intern(link, name)->is_wanted = true;
}

static void want_roots(struct link *link) {
  const struct settings *settings = &link->settings;
  for (guint i = 0; i < settings->required_names->len; i++)
    want(link, settings->required_names->pdata[i]);
  FOR_EACH (struct expression, use, link->script->symbol_uses)
    want(link, use->name);
  if (settings->is_relocatable)
    return;
  if (needs_c_start(link) || symbol_find_defined(link, BOOT_ENTRY_SYMBOL))
    want(link, BOOT_ENTRY_SYMBOL);
  if (settings->entry_symbol)
    want(link, settings->entry_symbol);
  for (unsigned level = 1; defaults_supply_vectors(link) && level <= INTERRUPT_LEVELS; level++) {
    struct symbol *handler = defaults_handler(link, level);
    if (handler)
      handler->is_wanted = true;
  }
}

const char *resolve_entry_name(const struct link *link) {
  return link->settings.entry_symbol ? link->settings.entry_symbol : BOOT_ENTRY_SYMBOL;
}

static void offer_boot_table(struct link *link) {
  link->boot_table = section_new(link, ".text:" BOOT_TABLE_SYMBOL);
  symbol_define(link, &(struct symbol){.name = BOOT_TABLE_SYMBOL,
                                       .strength = DEFINED_WEAKLY,
                                       .section = link->boot_table});
}

void resolve_sections(struct link *link) {
  want_roots(link);
  /* With no start at all, everything would be unused. */
  if (!symbol_find(link, resolve_entry_name(link)) && !link_has_vectors(link))
    link->settings.keeps_unused = true;
  if (!link->settings.is_relocatable)
    offer_boot_table(link);
  g_autoptr(GHashTable) pulled = g_hash_table_new(NULL, NULL);
  do
    mark_sections(link);
  while (!link_failed(link) && pull_members(link, pulled));
  if (link->boot_table && !link->boot_table->is_kept)
    link->boot_table = NULL;
  if (!link->settings.is_relocatable)
    standard_symbols_define(link);
  link->entry = symbol_find_defined(link, resolve_entry_name(link));
}

void resolve_relocations(struct link *link) {
  g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
  FOR_EACH (struct input_section, section, link->sections) {
    for (guint i = 0; section->is_kept && i < section->relocations->len; i++) {
      struct relocation *relocation = relocation_at(section, i);
      struct symbol *symbol = relocation->symbol;
      if (symbol && symbol->section) {
        relocation->section = symbol->section;
        relocation->addend = (int32_t)((uint32_t)relocation->addend + (uint32_t)symbol->value);
        relocation->to_load_address = symbol->is_load_label;
      } else if (symbol && !symbol->strength && !relocation->is_weak &&
                 g_hash_table_add(reported, symbol)) {
        undefined_report(link, section, relocation);
      }
    }
  }
  undefined_check_commands(link);
}
