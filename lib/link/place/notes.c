/* Reading the compiler's estimates (lib/opt/estimate.c) from the notes of each object.
 *
 * A note that makes no sense is passed over: its function is then judged by its machine code. */
#include "tracing.h"

#include "sections.h"
#include "symbols.h"

enum { MAX_PARAMETER = 1000 };

static const double max_count = 1e12;

struct reader {
  struct placer *placer;
  const struct object *object;
  GHashTable *own_items; /* by the names of the object's symbols and sections */
  GHashTable *global_names;
};

bool notes_exist(const struct object *object) {
  for (unsigned i = 0; object->coff && i < object->coff->notes->len; i++)
    if (g_str_has_prefix(object->coff->notes->pdata[i], "spm.function "))
      return true;
  return false;
}

static void index_names(struct reader *reader) {
  FOR_EACH (struct input_section, section, reader->object->sections) {
    const char *subject = coff_section_subject(section->name);
    if (subject && !section_is(section, ".cinit") && !section_is(section, ".switch"))
      g_hash_table_insert(reader->own_items, (char *)subject, item_of(reader->placer, section));
  }
  FOR_EACH (struct coff_symbol, symbol, reader->object->coff->symbols)
    if (coff_symbol_is_global(symbol))
      g_hash_table_add(reader->global_names, (char *)symbol->name);
  FOR_EACH (struct coff_symbol, symbol, reader->object->coff->symbols)
    if (coff_symbol_is_address(symbol))
      g_hash_table_insert(
          reader->own_items, (char *)symbol->name,
          item_of(reader->placer, reader->object->sections->pdata[symbol->section->index]));
}

/* The code generator puts a dollar sign before the names that it makes up. */
static struct place_item *find_own(const struct reader *reader, const char *name) {
  g_autofree char *marked = g_strconcat("$", name, NULL);
  struct place_item *item = g_hash_table_lookup(reader->own_items, name);
  return item ? item : g_hash_table_lookup(reader->own_items, marked);
}

/* A global definition of the object's own may have yielded to another. */
static struct place_item *find(const struct reader *reader, const char *name) {
  if (!g_hash_table_contains(reader->global_names, name))
    return find_own(reader, name);
  const struct symbol *symbol = symbol_find(reader->placer->link, name);
  return symbol ? item_of(reader->placer, symbol->section) : NULL;
}

static double parse_count(const char *text) {
  double count = g_ascii_strtod(text, NULL);
  return count > 0 ? MIN(count, max_count) : 0;
}

static unsigned parse_parameter(const char *text) {
  guint64 number = g_ascii_strtoull(text, NULL, 10);
  return MIN(number, MAX_PARAMETER);
}

static struct pointee parse_pointee(const struct reader *reader, const char *text) {
  if (g_str_equal(text, "?"))
    return (struct pointee){.kind = POINTEE_UNKNOWN};
  if (g_str_equal(text, "%local"))
    return (struct pointee){.kind = POINTEE_LOCAL};
  if (text[0] == '%')
    return (struct pointee){.kind = POINTEE_PARAMETER, .parameter = parse_parameter(text + 1)};
  return (struct pointee){.kind = POINTEE_ITEM, .item = find(reader, text)};
}

static void keep(struct arena *arena, GPtrArray *list, const void *note, size_t size_bytes) {
  g_ptr_array_add(list, arena_copy(arena, note, size_bytes));
}

static void read_function(const struct reader *reader, struct function_notes *notes, char **words) {
  (void)reader;
  notes->mean_frequency = parse_count(words[0]);
}

static void read_use(const struct reader *reader, struct function_notes *notes, char **words) {
  struct use_note use = {parse_pointee(reader, words[0]), parse_count(words[1]),
                         strchr(words[2], 'w') != NULL, strchr(words[2], 'e') != NULL};
  keep(reader->placer->arena, notes->uses, &use, sizeof use);
}

static void read_call(const struct reader *reader, struct function_notes *notes, char **words) {
  struct call_note call = {.callee = find(reader, words[0]), .count = parse_count(words[1])};
  keep(reader->placer->arena, notes->calls, &call, sizeof call);
}

static void read_pass(const struct reader *reader, struct function_notes *notes, char **words) {
  struct call_note pass = {find(reader, words[1]), parse_count(words[3]),
                           parse_pointee(reader, words[0]), parse_parameter(words[2])};
  keep(reader->placer->arena, notes->passes, &pass, sizeof pass);
}

/* Each has the function's name, and then this many words. */
static const struct kind {
  const char *name;
  unsigned word_count;
  void (*read)(const struct reader *reader, struct function_notes *notes, char **words);
} kinds[] = {{"spm.function", 1, read_function},
             {"spm.use", 3, read_use},
             {"spm.call", 2, read_call},
             {"spm.pass", 4, read_pass}};

static struct function_notes *notes_of(struct arena *arena, struct place_item *function) {
  if (!function->notes) {
    function->notes = ARENA_NEW(arena, struct function_notes);
    *function->notes = (struct function_notes){0, arena_ptr_array(arena), arena_ptr_array(arena),
                                               arena_ptr_array(arena)};
  }
  return function->notes;
}

static void read_note(const struct reader *reader, const char *text) {
  g_auto(GStrv) words = g_strsplit(text, " ", -1);
  unsigned count = g_strv_length(words);
  if (count == 2 && g_str_equal(words[0], "spm.address"))
    rules_reserve_address(reader->placer, g_ascii_strtoull(words[1], NULL, 10));
  for (const struct kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++) {
    if (count < kind->word_count + 2 || !g_str_equal(words[0], kind->name))
      continue;
    struct place_item *function = find_own(reader, words[1]);
    if (function && function->in_program && function->section->words)
      kind->read(reader, notes_of(reader->placer->arena, function), words + 2);
  }
}

void notes_read(struct placer *placer) {
  FOR_EACH (struct object, object, placer->link->objects) {
    if (!object->coff->notes->len)
      continue;
    g_autoptr(GHashTable) own_items = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) global_names = g_hash_table_new(g_str_hash, g_str_equal);
    struct reader reader = {placer, object, own_items, global_names};
    index_names(&reader);
    for (unsigned i = 0; i < object->coff->notes->len; i++)
      read_note(&reader, object->coff->notes->pdata[i]);
  }
}
