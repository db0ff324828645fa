/* The text of the compiler's notes, written and read by one table. */
#include "c2xx/notes.h"

#include <string.h>

enum { MAX_NUMBER = 1 << 16 };
static const double MAX_COUNT = 1e12;

/* The fields, in order: subject, object, callee (f), number, count and access. */
static const struct {
  const char *keyword, *fields;
} forms[] = {
    [NOTE_PRODUCER] = {"producer", "s"},
    [NOTE_ZERO] = {"zero", "s"},
    [NOTE_DATA] = {"data", "s"},
    [NOTE_EXTENT] = {"extent", "sn"},
    [NOTE_PAGE] = {"page", "sn"},
    [NOTE_BOUND] = {"bound", "s"},
    [NOTE_TIMED] = {"timed", "s"},
    [NOTE_WHOLE] = {"whole", "s"},
    [NOTE_VARIADIC] = {"variadic", "s"},
    [NOTE_FUNCTION] = {"spm.function", "sc"},
    [NOTE_USE] = {"spm.use", "soca"},
    [NOTE_CALL] = {"spm.call", "sfc"},
    [NOTE_PASS] = {"spm.pass", "sofnc"},
    [NOTE_ADDRESS] = {"spm.address", "n"},
    [NOTE_TYPE] = {"type", "so"},
    [NOTE_CALLS_ONLY] = {"calls.only", "sf"},
    [NOTE_CALLS_TYPE] = {"calls.type", "so"},
    [NOTE_ADDRESSES_UP] = {"addresses.up", "n"},
    [NOTE_ADDRESSES_DOWN] = {"addresses.down", "n"},
    [NOTE_MEASURED] = {"spm.measured", "sc"},
    [NOTE_SHARE] = {"spm.share", "snc"},
    [NOTE_SOURCE] = {"profile.source", "son"},
    [NOTE_PACE] = {"profile.pace", "sc"},
    [NOTE_TAKEN] = {"profile.taken", "snoc"},
    [NOTE_NOT_TAKEN] = {"profile.passed", "snoc"},
    [NOTE_TABLED] = {"profile.tabled", "snoc"},
};

static const char **name_field(struct note *note, char field) {
  return field == 's' ? &note->subject : field == 'o' ? &note->object : &note->callee;
}

static void write_field(GString *out, struct note note, char field) {
  if (field == 'n')
    g_string_append_printf(out, " %u", note.number);
  else if (field == 'c')
    g_string_append_printf(out, " %.4g", note.count);
  else if (field == 'a')
    g_string_append_printf(out, " r%s%s", note.may_write ? "w" : "", note.escapes ? "e" : "");
  else
    g_string_append_printf(out, " %s", *name_field(&note, field));
}

void note_write(GString *out, const struct note *note) {
  g_string_append_printf(out, "\t.note\t%s", forms[note->kind].keyword);
  for (const char *field = forms[note->kind].fields; *field; field++)
    write_field(out, *note, *field);
  g_string_append_c(out, '\n');
}

static void read_field(struct arena *arena, struct note *note, char field, const char *text) {
  if (field == 'n') {
    guint64 number = g_ascii_strtoull(text, NULL, 10);
    note->number = MIN(number, MAX_NUMBER);
  } else if (field == 'c') {
    double count = g_ascii_strtod(text, NULL);
    note->count = count > 0 ? MIN(count, MAX_COUNT) : 0;
  } else if (field == 'a') {
    note->may_write = strchr(text, 'w');
    note->escapes = strchr(text, 'e');
  } else {
    *name_field(note, field) = arena_strdup(arena, text);
  }
}

/* The last field takes the rest of the text: the name of a section may hold blanks. */
static struct note *parse(struct arena *arena, const char *text, enum note_kind kind) {
  const char *fields = forms[kind].fields;
  size_t length = strlen(forms[kind].keyword), count = strlen(fields);
  if (strncmp(text, forms[kind].keyword, length) != 0 || text[length] != ' ')
    return NULL;
  g_auto(GStrv) words = g_strsplit(text + length + 1, " ", (int)count);
  if (g_strv_length(words) < count)
    return NULL;
  struct note *note = ARENA_NEW(arena, struct note);
  note->kind = kind;
  for (unsigned i = 0; i < count; i++)
    read_field(arena, note, fields[i], words[i]);
  return note;
}

GPtrArray *notes_parse(struct arena *arena, const GPtrArray *texts) {
  GPtrArray *notes = arena_ptr_array(arena);
  FOR_EACH (const char, text, texts) {
    for (unsigned kind = 0; kind < G_N_ELEMENTS(forms); kind++) {
      struct note *note = parse(arena, text, kind);
      if (note)
        g_ptr_array_add(notes, note);
    }
  }
  return notes;
}

/* Only a compiler makes estimates, and the first release left no other mark. */
bool notes_have_producer(const GPtrArray *notes) {
  FOR_EACH (const struct note, note, notes) {
    if (note->kind == NOTE_PRODUCER || note->kind == NOTE_FUNCTION)
      return true;
  }
  return false;
}
