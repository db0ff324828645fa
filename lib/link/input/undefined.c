/* The messages for undefined symbols. They name the use as the user wrote it: in the file and
 * function from before the whole program was compiled as one, and with its line if that is known.
 */
#include "input.h"

#include "symbols.h"

#include <string.h>

/* A word of an object that refers to the symbol. */
struct reference {
  const struct object *object;
  const struct coff_section *section; /* NULL in the linker's own object */
  unsigned offset_words;
};

static bool find_reference(const struct object *object, const char *name, struct reference *found) {
  FOR_EACH (struct coff_section, section, object->coff->sections) {
    for (guint i = 0; i < section->relocations->len; i++) {
      const struct coff_relocation *relocation =
          &g_array_index(section->relocations, struct coff_relocation, i);
      if (relocation->symbol && !strcmp(relocation->symbol->name, name)) {
        *found = (struct reference){object, section, relocation->offset_words};
        return true;
      }
    }
  }
  return false;
}

static struct reference reference_at(const struct input_section *section, unsigned offset_words) {
  const struct object *object = section->object;
  guint index;
  bool is_read = object->coff && g_ptr_array_find(object->sections, section, &index);
  return (struct reference){object, is_read ? object->coff->sections->pdata[index] : NULL,
                            offset_words};
}

/* The line that -g has recorded for the word, or else the object. */
static struct location location_of(struct reference reference) {
  struct location where = IN_FILE(reference.object->name);
  if (!reference.section)
    return where;
  uint32_t address = reference.section->run_address + reference.offset_words, nearest = 0;
  const char *file = NULL;
  FOR_EACH (struct coff_symbol, symbol, reference.object->coff->symbols) {
    if (symbol->storage_class == COFF_CLASS_FILE)
      file = symbol->name;
    for (guint i = 0;
         symbol->section == reference.section && symbol->lines && i < symbol->lines->len; i++) {
      const struct coff_line *line = &g_array_index(symbol->lines, struct coff_line, i);
      if (line->address < nearest || line->address > address || !(line->file || file))
        continue;
      nearest = line->address;
      where = (struct location){.file = line->file ? line->file : file, .line = line->line};
    }
  }
  return where;
}

struct use {
  struct location where;
  const char *section_name; /* NULL if it is not known */
};

static struct use use_of(struct reference reference) {
  return (struct use){location_of(reference), reference.section ? reference.section->name : NULL};
}

static bool declares(const struct object *object, const char *name) {
  FOR_EACH (struct coff_symbol, symbol, object->coff->symbols) {
    if (symbol->place == COFF_UNDEFINED && !strcmp(symbol->name, name))
      return true;
  }
  return false;
}

/* An object that was compiled before the link shows the use exactly. A source that was not has only
 * its list of names, and the use may since have been inlined into another file's function. */
static struct use use_in_whole_program(const struct link *link, struct reference reference,
                                       const char *name) {
  struct use use = use_of(reference);
  const char *function = coff_section_subject(use.section_name);
  const struct object *home = function ? symbol_origin(link, link->whole_program, function) : NULL;
  const struct object *source = NULL;
  FOR_EACH (struct object, object, link->replaced_objects) {
    if (declares(object, name) && (!source || object == home))
      source = object;
  }
  if (source && find_reference(source, name, &reference))
    return use_of(reference);
  if (!use.where.line)
    use.where.file = source ? source->name : NULL;
  if (source && home != source && home != link->whole_program)
    use.section_name = NULL;
  return use;
}

/* C and assembly differ by an underscore, which is easily forgotten. */
static void note_near_name(struct link *link, const char *name) {
  g_autofree char *longer = g_strconcat("_", name, NULL);
  const struct symbol *other = symbol_find_defined(link, *name == '_' ? name + 1 : longer);
  if (other && other->object)
    diag_note(link->diag, IN_FILE(symbol_origin(link, other->object, other->name)->name),
              "'%s' is defined here; a C name has one more underscore in assembly", other->name);
}

void undefined_report(struct link *link, const struct input_section *section,
                      const struct relocation *relocation) {
  const char *name = relocation->symbol->name;
  struct reference reference = reference_at(section, relocation->offset_words);
  struct use use = section->object == link->whole_program
                       ? use_in_whole_program(link, reference, name)
                       : use_of(reference);
  const char *subject = use.section_name ? coff_section_subject(use.section_name) : NULL;
  if (!strcmp(name, "_main") && object_is_runtime(section->object))
    diag_error(link->diag, NOWHERE, "undefined symbol '_main': the program has no function main");
  else if (use.section_name)
    diag_error(link->diag, use.where, "undefined symbol '%s', used %s %s", name,
               subject ? "by" : "in", subject ? subject : use.section_name);
  else
    diag_error(link->diag, use.where, "undefined symbol '%s'", name);
  note_near_name(link, name);
}

void undefined_check_commands(struct link *link) {
  const struct settings *settings = &link->settings;
  FOR_EACH (struct expression, use, link->script->symbol_uses) {
    if (!symbol_find_defined(link, use->name))
      diag_error(link->diag, use->where, "undefined symbol '%s'", use->name);
  }
  for (guint i = 0; i < settings->required_names->len; i++) {
    if (!symbol_find_defined(link, settings->required_names->pdata[i]))
      diag_error(link->diag, NOWHERE, "undefined symbol '%s', required by -u",
                 (char *)settings->required_names->pdata[i]);
  }
  const struct symbol *entry = symbol_find(link, resolve_entry_name(link));
  if (entry && entry->is_wanted && !entry->strength)
    diag_error(link->diag, NOWHERE, "the entry point '%s' is undefined", entry->name);
}
