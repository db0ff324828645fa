/* The symbol table of the output: each object's symbols in their order, which is what gives debug
 * symbols their meaning, less those of what was dropped; then the linker's own. */
#include "output.h"

#include "split.h"
#include "symbols.h"

#include <string.h>

struct copier {
  struct link *link;
  struct coff_object *image;
  const struct destination *destinations;
  GHashTable *globals;
};

/* The simulator finds the end of a program, and its requests, by these. */
static bool survives_stripping(const char *name) {
  return g_str_has_prefix(name, "C$$") || !strcmp(name, "_main");
}

static bool is_hidden(const struct link *link, const struct symbol *symbol) {
  return link->settings.hides_globals && symbol->section && !survives_stripping(symbol->name) &&
         !g_ptr_array_find_with_equal_func(link->settings.global_names, symbol->name, g_str_equal,
                                           NULL);
}

static struct position position_of(const struct object *object, const struct coff_symbol *coff) {
  return split_position(
      (struct position){object->sections->pdata[coff->section->index], coff_symbol_offset(coff)});
}

static const struct destination *destination_of(const struct copier *copier,
                                                const struct object *object,
                                                const struct coff_symbol *coff) {
  return &copier->destinations[position_of(object, coff).section->index];
}

/* The lines of a function that a fragment of it has, beginning with the one in effect at its start.
 */
static GArray *lines_in(const struct copier *copier, const struct coff_symbol *function,
                        const struct fragment *fragment) {
  GArray *lines = arena_array(copier->image->arena, sizeof(struct coff_line));
  for (guint i = 0; i < function->lines->len; i++) {
    struct coff_line line = g_array_index(function->lines, struct coff_line, i);
    int offset_words =
        (int)(line.address - function->section->run_address - fragment->offset_words);
    if (offset_words <= 0)
      g_array_set_size(lines, 0);
    line.address = copier->destinations[fragment->section->index].run_word + MAX(offset_words, 0);
    if (offset_words < (int)fragment->size_words)
      g_array_append_val(lines, line);
  }
  return lines;
}

/* Each later fragment of a split function gets a label, FUNCTION+OFFSET, which has its lines. The
 * labels stand just before the function's own symbol. */
static void label_fragments(struct copier *copier, const struct coff_symbol *function,
                            const struct split *split) {
  for (guint i = 1; i < split->fragments->len; i++) {
    const struct fragment *fragment = split_fragment(split, i);
    const struct destination *destination = &copier->destinations[fragment->section->index];
    g_autofree char *name =
        g_strdup_printf("%s" COFF_FRAGMENT_MARK "%X", function->name, fragment->offset_words);
    struct coff_symbol *label = coff_add_symbol(copier->image, name, COFF_CLASS_LABEL);
    label->place = COFF_IN_SECTION;
    label->section = destination->section;
    label->value = (int32_t)destination->run_word;
    label->lines = function->lines ? lines_in(copier, function, fragment) : NULL;
  }
}

static bool is_dropped(const struct copier *copier, const struct object *object,
                       const struct coff_symbol *coff) {
  const struct symbol *global = object->symbols[coff->index];
  if (coff->place == COFF_IN_SECTION)
    return !destination_of(copier, object, coff)->section ||
           (coff->names_section && !coff->size_words);
  return global && (coff->place == COFF_UNDEFINED || global->object != object);
}

static struct coff_symbol *copy_symbol(struct copier *copier, const struct object *object,
                                       const struct coff_symbol *coff) {
  struct destination destination = {0};
  int32_t moved_words = 0;
  const struct split *split = NULL;
  if (coff->place == COFF_IN_SECTION) {
    const struct input_section *section = position_of(object, coff).section;
    split = section->split;
    destination = *destination_of(copier, object, coff);
    bool is_load_label = coff->storage_class == COFF_CLASS_LOAD_LABEL ||
                         coff->storage_class == COFF_CLASS_EXTERNAL_LOAD_LABEL;
    moved_words = (int32_t)((is_load_label ? destination.load_word : destination.run_word) -
                            coff->section->run_address - section->offset_in_whole);
  }
  if (split && coff_symbol_is_address(coff))
    label_fragments(copier, coff, split);
  struct coff_symbol *copy =
      coff_copy_symbol(copier->image, coff, destination.section, moved_words);
  if (split && copy->size_words)
    copy->size_words = split_fragment(split, 0)->section->size_words;
  if (split && copy->lines)
    copy->lines = lines_in(copier, coff, split_fragment(split, 0));
  struct symbol *global = object->symbols[coff->index];
  if (global && (global->object != object || is_hidden(copier->link, global)))
    copy->storage_class = COFF_CLASS_STATIC;
  else if (global && copier->image->executable && copy->storage_class == COFF_CLASS_WEAK)
    copy->storage_class = COFF_CLASS_EXTERNAL;
  if (global && global->object == object)
    g_hash_table_insert(copier->globals, global, copy);
  return copy;
}

static bool is_function_mark(const struct coff_symbol *coff, const char *name) {
  return coff->storage_class == COFF_CLASS_FUNCTION && !strcmp(coff->name, name);
}

static void copy_object(struct copier *copier, const struct object *object) {
  const GPtrArray *symbols = object->coff->symbols;
  struct coff_symbol **copies =
      ARENA_ARRAY(copier->link->arena, struct coff_symbol *, symbols->len);
  bool strips = copier->link->settings.strips_symbols && copier->image->executable;
  bool in_dropped_function = false;
  FOR_EACH (struct coff_symbol, coff, symbols) {
    bool drops = is_dropped(copier, object, coff);
    in_dropped_function |= drops && is_function_mark(coff, ".bf");
    /* Types, and static variables that outlive their function, may stand inside it. */
    bool is_local = coff->place == COFF_ABSOLUTE && coff->storage_class != COFF_CLASS_MEMBER &&
                    coff->storage_class != COFF_CLASS_UNION_MEMBER &&
                    coff->storage_class != COFF_CLASS_BIT_FIELD &&
                    coff->storage_class != COFF_CLASS_ENUMERATOR &&
                    coff->storage_class != COFF_CLASS_END_OF_MEMBERS &&
                    !coff_symbol_is_global(coff);
    if (!drops && !(in_dropped_function && is_local) && (!strips || survives_stripping(coff->name)))
      copies[coff->index] = copy_symbol(copier, object, coff);
    in_dropped_function &= !is_function_mark(coff, ".ef");
  }
  FOR_EACH (struct coff_symbol, coff, symbols) {
    if (copies[coff->index] && coff->tag)
      copies[coff->index]->tag = copies[coff->tag->index];
  }
}

static void add_own_symbol(struct copier *copier, struct symbol *symbol) {
  struct coff_section *section = NULL;
  if (symbol->section)
    section = copier->destinations[symbol->section->index].section;
  else if (symbol->output && symbol->output->segments->len)
    section = ((struct segment *)symbol->output->segments->pdata[0])->coff;
  if (symbol->section && !section)
    return;
  struct coff_symbol *coff = coff_add_symbol(copier->image, symbol->name, COFF_CLASS_EXTERNAL);
  g_hash_table_insert(copier->globals, symbol, coff);
  if (!copier->image->executable)
    return;
  coff->place = section ? COFF_IN_SECTION : COFF_ABSOLUTE;
  coff->section = section;
  coff->type = COFF_TYPE_INT;
  coff->value = symbol_value(symbol);
}

GHashTable *image_add_symbols(struct link *link, struct coff_object *image,
                              const struct destination *destinations) {
  struct copier copier = {link, image, destinations, arena_table(link->arena, NULL, NULL)};
  FOR_EACH (struct object, object, link->objects)
    copy_object(&copier, object);
  FOR_EACH (struct symbol, symbol, link->symbols) {
    if (!symbol->object &&
        (!image->executable || (symbol->strength && !link->settings.strips_symbols)))
      add_own_symbol(&copier, symbol);
  }
  return copier.globals;
}
