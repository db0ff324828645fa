/* Disassembly of whole sections, with labels, source lines and the targets of relocations.
 *
 * It is a linear sweep that starts afresh at each label, so data among the code cannot swallow the
 * first word of a function. */
#include "c2xx/asm.h"
#include "objdump.h"

#include <string.h>

enum { MIN_FOLDED_WORDS = 16, ERASED_WORD = 0xFFFF };

/* A label or a source line. */
struct mark {
  unsigned section_index, order;
  uint32_t offset_words;
  const char *text; /* the name, or the file */
  uint32_t line;    /* 0 for a label */
};

struct sweep {
  GString *out;
  const struct coff_object *object;
  GArray *marks;     /* by place */
  GHashTable *names; /* from name_key() */
  const struct coff_section *section;
  const struct coff_relocation **relocations; /* of the section, by offset */
  unsigned next_mark;
};

/* Addresses are unique on a page once they are linked, and before that only in their section. */
static void *name_key(unsigned page_or_section, uint16_t address) {
  return GUINT_TO_POINTER(page_or_section << ISA_WORD_BITS | address);
}

static const char *name_at(void *context, unsigned page_or_section, uint16_t address) {
  return g_hash_table_lookup(((struct sweep *)context)->names, name_key(page_or_section, address));
}

static int compare_marks(const void *a, const void *b) {
  const struct mark *one = a, *other = b;
  if (one->section_index != other->section_index)
    return one->section_index < other->section_index ? -1 : 1;
  if (one->offset_words != other->offset_words)
    return one->offset_words < other->offset_words ? -1 : 1;
  return !one->line != !other->line ? !other->line - !one->line : (int)(one->order - other->order);
}

static void add_mark(struct sweep *sweep, const struct coff_section *section, uint32_t address,
                     const char *text, uint32_t line) {
  struct mark mark = {section->index, sweep->marks->len, address - section->run_address, text,
                      line};
  g_array_append_val(sweep->marks, mark);
}

static void add_label(struct sweep *sweep, const struct coff_symbol *symbol) {
  const struct coff_section *section = symbol->section;
  void *key =
      name_key(sweep->object->executable ? section->run_page : section->index, symbol->value);
  if (coff_symbol_is_global(symbol) || !g_hash_table_contains(sweep->names, key))
    g_hash_table_insert(sweep->names, key, (char *)symbol->name);
  add_mark(sweep, section, symbol->value, symbol->name, 0);
}

static void collect_marks(struct sweep *sweep, bool with_lines) {
  const char *file = "?";
  FOR_EACH (const struct coff_symbol, symbol, sweep->object->symbols) {
    if (symbol->storage_class == COFF_CLASS_FILE)
      file = symbol->name;
    if (coff_symbol_is_address(symbol) && *symbol->name != '.') /* not the linker's .text */
      add_label(sweep, symbol);
    for (unsigned k = 0; with_lines && symbol->lines && k < symbol->lines->len; k++) {
      const struct coff_line *line = &g_array_index(symbol->lines, struct coff_line, k);
      if (line->line)
        add_mark(sweep, symbol->section, line->address, line->file ? line->file : file, line->line);
    }
  }
  g_array_sort(sweep->marks, compare_marks);
}

/* Shows the marks up to `offset_words`, and returns the offset of the next one. */
static uint32_t put_marks(struct sweep *sweep, uint32_t offset_words) {
  for (; sweep->next_mark < sweep->marks->len; sweep->next_mark++) {
    const struct mark *mark = &g_array_index(sweep->marks, struct mark, sweep->next_mark);
    if (mark->section_index > sweep->section->index)
      break;
    if (mark->section_index < sweep->section->index)
      continue;
    if (mark->offset_words > offset_words)
      return MIN(mark->offset_words, sweep->section->size_words);
    if (mark->line)
      g_string_append_printf(sweep->out, "; %s:%u\n", mark->text, mark->line);
    else
      g_string_append_printf(sweep->out, "%s:\n", mark->text);
  }
  return sweep->section->size_words;
}

/* The target of the relocation at this offset, or NULL. The caller frees it. */
static char *target_at(struct sweep *sweep, uint32_t offset_words) {
  const struct coff_relocation *relocation = sweep->relocations[offset_words];
  if (!relocation)
    return NULL;
  if (relocation->symbol)
    return objdump_with_offset(relocation->symbol->name, relocation->addend);
  const char *label = sweep->object->executable
                          ? NULL
                          : name_at(sweep, relocation->section->index, relocation->addend);
  return label ? g_strdup(label)
               : objdump_with_offset(relocation->section->name, relocation->addend);
}

static unsigned put_instruction(struct sweep *sweep, uint32_t offset_words, uint32_t end_words) {
  const uint16_t *words = sweep->section->words + offset_words;
  const struct coff_relocation *relocation = sweep->relocations[offset_words];
  bool is_address =
      relocation && (relocation->type == COFF_RELWORD || relocation->type == COFF_RELLONG);
  struct isa_instruction instruction;
  unsigned length = is_address ? 0 : asm_decode(words, end_words - offset_words, &instruction);
  g_string_append_printf(sweep->out, "  %04x: %04x ", sweep->section->run_address + offset_words,
                         words[0]);
  g_string_append_printf(sweep->out, length > 1 ? "%04x  " : "      ", length > 1 ? words[1] : 0);
  g_autofree char *first = target_at(sweep, offset_words),
                  *second = length > 1 ? target_at(sweep, offset_words + 1) : NULL;
  if (!length && first)
    g_string_append_printf(sweep->out, ".word %s", first);
  else if (first || second)
    asm_print(sweep->out, &instruction, first, length > 1 ? second : first);
  else
    asm_disassemble(sweep->out, words, end_words - offset_words,
                    sweep->object->executable ? &(struct asm_namer){name_at, sweep} : NULL);
  g_string_append_c(sweep->out, '\n');
  return MAX(length, 1);
}

/* How many words from here on are erased or zero, if enough to fold into one line; else 0. */
static unsigned folded_words(const uint16_t *words, unsigned available) {
  unsigned count = 0;
  while (count < available && words[count] == words[0] && (!words[0] || words[0] == ERASED_WORD))
    count++;
  return count >= MIN_FOLDED_WORDS ? count : 0;
}

static void put_section(struct sweep *sweep, const struct coff_section *section) {
  g_autofree const struct coff_relocation **relocations =
      g_new0(const struct coff_relocation *, section->size_words);
  for (unsigned i = 0; i < section->relocations->len; i++) {
    const struct coff_relocation *relocation =
        &g_array_index(section->relocations, struct coff_relocation, i);
    relocations[relocation->offset_words] = relocation;
  }
  sweep->section = section;
  sweep->relocations = relocations;
  g_string_append_printf(sweep->out, "\nDisassembly of %s:\n", section->name);
  for (uint32_t offset = 0; offset < section->size_words;) {
    uint32_t end = put_marks(sweep, offset);
    unsigned folded =
        section->relocations->len ? 0 : folded_words(section->words + offset, end - offset);
    if (folded)
      g_string_append_printf(sweep->out, "  %04x: %04x       ; %u times\n",
                             section->run_address + offset, section->words[offset], folded);
    offset += folded ? folded : put_instruction(sweep, offset, end);
  }
}

/* COFF does not say which sections hold code, so this goes by the names of those that do not. */
static bool may_hold_code(const struct coff_section *section) {
  static const char *const data_names[] = {".data", ".const", ".cinit", ".switch", NULL};
  g_autofree char *base = g_strndup(section->name, strcspn(section->name, ":"));
  return section->page == COFF_PAGE_PROGRAM && !g_strv_contains(data_names, base);
}

void objdump_code(GString *out, const struct view *view, const struct coff_object *object) {
  g_autoptr(GArray) marks = g_array_new(false, false, sizeof(struct mark));
  g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
  struct sweep sweep = {out, object, marks, .names = names};
  collect_marks(&sweep, view->lines);
  FOR_EACH (const struct coff_section, section, object->sections) {
    if (section->words && objdump_is_shown(view, section) &&
        (view->all_as_code || view->sections || may_hold_code(section)))
      put_section(&sweep, section);
  }
}

static void put_assembly(GString *out, const struct coff_section *section) {
  enum { COMMENT_COLUMN = 40 };
  g_string_append_printf(out, "\n        .asect \"%s\",0%04Xh\n", section->name,
                         section->run_address);
  for (uint32_t offset = 0, length; offset < section->size_words; offset += length) {
    size_t start = out->len;
    length = asm_disassemble(g_string_append(out, "        "), section->words + offset,
                             section->size_words - offset, NULL);
    g_string_append_printf(out, "%*s; %04x\n",
                           (int)(COMMENT_COLUMN - MIN(out->len - start, COMMENT_COLUMN - 1)), "",
                           section->run_address + offset);
  }
}

void objdump_assembly(GString *out, const struct view *view, const struct coff_object *object) {
  FOR_EACH (const struct coff_section, section, object->sections) {
    if (coff_section_is_loaded(section) && objdump_is_shown(view, section))
      put_assembly(out, section);
  }
}
