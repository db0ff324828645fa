/* The tables of an object as text, one row a line, for people and for grep. */
#include "objdump.h"

enum { MIN_HEX_OFFSET = 10 };

struct name {
  unsigned value;
  const char *text;
};

static const struct name flag_names[] = {
    {COFF_TEXT, "text"},       {COFF_DATA, "data"},     {COFF_BSS, "bss"},
    {COFF_DSECT, "dsect"},     {COFF_NOLOAD, "noload"}, {COFF_COPY, "copy"},
    {COFF_BLOCKED, "blocked"}, {COFF_CLINK, "clink"},   {0},
};

static const struct name relocation_names[] = {
    {COFF_RELBYTE, "RELBYTE"},
    {COFF_RELWORD, "RELWORD"},
    {COFF_RELLONG, "RELLONG"},
    {COFF_PARTLS7, "PARTLS7"},
    {COFF_PARTMS9, "PARTMS9"},
    {COFF_REL13, "REL13"},
    {0},
};

static const struct name class_names[] = {
    {COFF_CLASS_AUTO, "auto"},
    {COFF_CLASS_EXTERNAL, "global"},
    {COFF_CLASS_STATIC, "static"},
    {COFF_CLASS_REGISTER, "register"},
    {COFF_CLASS_LABEL, "label"},
    {COFF_CLASS_PLACE, "place"},
    {COFF_CLASS_LOOP_BOUND, "loop bound"},
    {COFF_CLASS_MEMBER, "member"},
    {COFF_CLASS_ARGUMENT, "argument"},
    {COFF_CLASS_STRUCT_TAG, "struct"},
    {COFF_CLASS_UNION_MEMBER, "member"},
    {COFF_CLASS_UNION_TAG, "union"},
    {COFF_CLASS_TYPEDEF, "typedef"},
    {COFF_CLASS_ENUM_TAG, "enum"},
    {COFF_CLASS_ENUMERATOR, "enumerator"},
    {COFF_CLASS_REGISTER_ARGUMENT, "register-arg"},
    {COFF_CLASS_BIT_FIELD, "bit-field"},
    {COFF_CLASS_LOAD_LABEL, "load-label"},
    {COFF_CLASS_EXTERNAL_LOAD_LABEL, "global-load"},
    {COFF_CLASS_BLOCK, "block"},
    {COFF_CLASS_FUNCTION, "function"},
    {COFF_CLASS_END_OF_MEMBERS, "end"},
    {COFF_CLASS_FILE, "file"},
    {COFF_CLASS_WEAK, "weak"},
    {0},
};

static const char *name_of(const struct name *names, unsigned value) {
  while (names->text && names->value != value)
    names++;
  return names->text ? names->text : "other";
}

bool objdump_is_shown(const struct view *view, const struct coff_section *section) {
  return !view->sections || g_strv_contains((const char *const *)view->sections, section->name);
}

char *objdump_with_offset(const char *name, int32_t offset_words) {
  if (offset_words >= MIN_HEX_OFFSET)
    return g_strdup_printf("%s+0x%x", name, (unsigned)offset_words);
  return offset_words ? g_strdup_printf("%s%+d", name, offset_words) : g_strdup(name);
}

static void put_header(GString *out, const struct coff_section *section) {
  g_string_append_printf(out, "  %-20s %6u  %u:%04x  %u:%04x ", section->name, section->size_words,
                         section->page, section->load_address, section->run_page,
                         section->run_address);
  for (const struct name *flag = flag_names; flag->text; flag++)
    if (section->flags & flag->value)
      g_string_append_printf(out, " %s", flag->text);
  if (section->alignment_log2)
    g_string_append_printf(out, " align=%u", 1U << section->alignment_log2);
  g_string_append_c(out, '\n');
}

void objdump_headers(GString *out, const struct view *view, const struct coff_object *object) {
  g_string_append_printf(out, "\nSections:\n  %-20s %6s  %-6s  %-6s  %s\n", "Name", "Words", "Load",
                         "Run", "Flags");
  for (unsigned i = 0; i < object->sections->len; i++)
    if (objdump_is_shown(view, object->sections->pdata[i]))
      put_header(out, object->sections->pdata[i]);
  FOR_EACH (const struct coff_blob, blob, object->blobs) {
    g_string_append_printf(out, "  %-20s version %u, %zu bytes, not loaded\n", blob->name,
                           blob->version, blob->size_bytes);
  }
}

static void put_details(GString *out, const struct coff_symbol *symbol) {
  const struct name counts[] = {{symbol->type, "type"},
                                {symbol->size_words, "words"},
                                {symbol->size_bits, "bits"},
                                {symbol->line, "line"},
                                {symbol->frame_words, "frame"}};
  for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
    if (counts[i].value)
      g_string_append_printf(out, " %s=%u", counts[i].text, counts[i].value);
  if (symbol->tag)
    g_string_append_printf(out, " tag=%s", symbol->tag->name);
  for (unsigned i = 0; i < COFF_MAX_DIMENSIONS && symbol->dimensions[i]; i++)
    g_string_append_printf(out, "%s[%u]", i ? "" : " ", symbol->dimensions[i]);
}

static void put_symbol(GString *out, const struct view *view, const struct coff_symbol *symbol) {
  static const char *const places[] = {
      [COFF_UNDEFINED] = "(undefined)", [COFF_ABSOLUTE] = "(absolute)", [COFF_DEBUG] = "(debug)"};
  g_string_append_printf(out, symbol->value < 0 ? "  %4d" : "  %04x", symbol->value);
  g_string_append_printf(
      out, " %-12s %-16s %s",
      symbol->names_section ? "section" : name_of(class_names, symbol->storage_class),
      symbol->place == COFF_IN_SECTION ? symbol->section->name : places[symbol->place],
      symbol->name);
  if (view->debug_symbols && symbol->has_details)
    put_details(out, symbol);
  g_string_append_c(out, '\n');
}

void objdump_symbols(GString *out, const struct view *view, const struct coff_object *object) {
  g_string_append(out, "\nSymbols:\n");
  FOR_EACH (const struct coff_symbol, symbol, object->symbols) {
    bool is_label =
        symbol->storage_class == COFF_CLASS_STATIC || symbol->storage_class == COFF_CLASS_LABEL;
    bool is_wanted = view->debug_symbols || coff_symbol_is_global(symbol) ||
                     coff_symbol_is_address(symbol) || (is_label && symbol->place == COFF_ABSOLUTE);
    if (is_wanted && (symbol->section ? objdump_is_shown(view, symbol->section) : !view->sections))
      put_symbol(out, view, symbol);
  }
}

void objdump_relocations(GString *out, const struct view *view, const struct coff_object *object) {
  FOR_EACH (const struct coff_section, section, object->sections) {
    unsigned count = objdump_is_shown(view, section) ? section->relocations->len : 0;
    if (count)
      g_string_append_printf(out, "\nRelocations of %s:\n", section->name);
    for (unsigned k = 0; k < count; k++) {
      const struct coff_relocation *relocation =
          &g_array_index(section->relocations, struct coff_relocation, k);
      g_autofree char *target = objdump_with_offset(relocation->symbol ? relocation->symbol->name
                                                                       : relocation->section->name,
                                                    relocation->addend);
      g_string_append_printf(out, "  %04x %-7s %s\n",
                             section->run_address + relocation->offset_words,
                             name_of(relocation_names, relocation->type), target);
    }
  }
}

void objdump_notes(GString *out, G_GNUC_UNUSED const struct view *view,
                   const struct coff_object *object) {
  g_string_append(out, "\nNotes:\n");
  for (unsigned i = 0; i < object->notes->len; i++)
    g_string_append_printf(out, "  %s\n", (const char *)object->notes->pdata[i]);
}

static void put_words(GString *out, const struct coff_section *section) {
  enum { ROW_WORDS = 8 };
  g_string_append_printf(out, "\nContents of %s:", section->name);
  for (unsigned i = 0; i < section->size_words; i++) {
    if (i % ROW_WORDS == 0)
      g_string_append_printf(out, "\n  %04x:", section->run_address + i);
    g_string_append_printf(out, " %04x", section->words[i]);
  }
  g_string_append_c(out, '\n');
}

void objdump_contents(GString *out, const struct view *view, const struct coff_object *object) {
  FOR_EACH (const struct coff_section, section, object->sections) {
    if (section->words && objdump_is_shown(view, section))
      put_words(out, section);
  }
}
