/* Reading the compiler's estimates (lib/opt/estimate.c) from the notes of each object.
 *
 * A note that makes no sense is passed over: its function is then judged by its machine code. */
#include "tracing.h"

#include "counts.h"
#include "probes.h"
#include "sections.h"
#include "symbols.h"

enum { MAX_PARAMETER = 1000 };

struct reader {
  struct placer *placer;
  const struct object *object;
  GHashTable *own_items; /* by the names of the object's symbols and sections */
  GHashTable *global_names;
};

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

/* The first release left the dollar sign of a made-up name out of its notes. */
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

static struct pointee parse_pointee(const struct reader *reader, const char *text) {
  if (g_str_equal(text, "?"))
    return (struct pointee){.kind = POINTEE_UNKNOWN};
  if (g_str_equal(text, "%local"))
    return (struct pointee){.kind = POINTEE_LOCAL};
  if (text[0] == '%')
    return (struct pointee){.kind = POINTEE_PARAMETER,
                            .parameter = MIN(g_ascii_strtoull(text + 1, NULL, 10), MAX_PARAMETER)};
  return (struct pointee){.kind = POINTEE_ITEM, .item = find(reader, text)};
}

static void keep(struct arena *arena, GPtrArray *list, const void *note, size_t size_bytes) {
  g_ptr_array_add(list, arena_copy(arena, note, size_bytes));
}

static struct function_notes *notes_of(struct arena *arena, struct place_item *function) {
  if (!function->notes) {
    function->sites = arena_array(arena, sizeof(struct use));
    function->notes = ARENA_NEW(arena, struct function_notes);
    *function->notes = (struct function_notes){.uses = arena_ptr_array(arena),
                                               .calls = arena_ptr_array(arena),
                                               .passes = arena_ptr_array(arena),
                                               .taken_shares = arena_table(arena, NULL, NULL)};
  }
  return function->notes;
}

static void read_measured_note(struct arena *arena, struct place_item *function,
                               const struct note *note) {
  struct function_notes *notes = notes_of(arena, function);
  if (note->kind == NOTE_MEASURED) {
    notes->is_steered = true;
    notes->entries = note->count;
  } else if (note->kind == NOTE_SOURCE) {
    notes->branches = find_conditional_branches(arena, function->section, note->number);
  } else if (notes->branches && note->number < notes->branches->len) {
    g_hash_table_insert(notes->taken_shares,
                        GUINT_TO_POINTER(g_array_index(notes->branches, unsigned, note->number)),
                        arena_copy(arena, &(double){MIN(note->count, 1)}, sizeof(double)));
  }
}

static void read_note(const struct reader *reader, const struct note *note) {
  struct arena *arena = reader->placer->arena;
  struct place_item *function = note->subject ? find_own(reader, note->subject) : NULL;
  if (!function || !function->in_program || !function->section->words)
    return;
  struct pointee pointee = note->object ? parse_pointee(reader, note->object) : (struct pointee){0};
  struct use_note use = {pointee, note->count, note->may_write, note->escapes};
  struct call_note call = {note->callee ? find(reader, note->callee) : NULL, note->count, pointee,
                           note->number};
  if (note->kind == NOTE_FUNCTION)
    notes_of(arena, function)->mean_frequency = note->count;
  else if (note->kind == NOTE_USE)
    keep(arena, notes_of(arena, function)->uses, &use, sizeof use);
  else if (note->kind == NOTE_CALL)
    keep(arena, notes_of(arena, function)->calls, &call, sizeof call);
  else if (note->kind == NOTE_PASS)
    keep(arena, notes_of(arena, function)->passes, &call, sizeof call);
  else if (note->kind == NOTE_MEASURED || note->kind == NOTE_SOURCE || note->kind == NOTE_SHARE)
    read_measured_note(arena, function, note);
  else if (note->kind == NOTE_WHOLE)
    notes_of(arena, function)->stays_whole = true;
  else if (note->kind == NOTE_TIMED)
    item_hold_unless_pinned(function, "it has a delay, which would get shorter");
}

void notes_read(struct placer *placer) {
  FOR_EACH (struct object, object, placer->link->objects) {
    if (!object->notes->len)
      continue;
    g_autoptr(GHashTable) own_items = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) global_names = g_hash_table_new(g_str_hash, g_str_equal);
    struct reader reader = {placer, object, own_items, global_names};
    index_names(&reader);
    FOR_EACH (struct note, note, object->notes)
      read_note(&reader, note);
  }
}
