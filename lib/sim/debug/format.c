/* Values as text, the way GDB prints them. */
#include "debug/values.h"

#include <inttypes.h>

/* Past this many scalars or this depth, the rest is "...". */
enum { MAX_SCALARS = 200, MAX_DEPTH = 20, MIN_REPEATS = 10 };

struct printer {
  struct scope *scope;
  GString *out;
  char format;
  unsigned scalars, depth;
};

static void append_value(struct printer *printer, struct value value);

static void append_character(GString *out, uint16_t character, char quote) {
  if (character == quote || character == '\\')
    g_string_append_printf(out, "\\%c", character);
  else if (character == '\n' || character == '\r' || character == '\t')
    g_string_append_printf(out, "\\%c", character == '\n' ? 'n' : character == '\r' ? 'r' : 't');
  else if (character <= INT8_MAX && g_ascii_isprint(character))
    g_string_append_c(out, (char)character);
  else
    g_string_append_printf(out, character <= UINT8_MAX ? "\\%03o" : "\\x%04x", character);
}

const char *string_text(struct scope *scope, enum space space, uint16_t address,
                        unsigned max_words) {
  g_autoptr(GString) out = g_string_new("\"");
  unsigned length = 0;
  for (uint16_t word; length < MIN(max_words, MAX_SCALARS) &&
                      (word = bus_peek(scope->machine, space, address + length));
       length++)
    append_character(out, word, '"');
  g_string_append(out, length == MAX_SCALARS && length < max_words ? "\"..." : "\"");
  return arena_strdup(scope->arena, out->str);
}

static void append_binary(GString *out, uint64_t bits) {
  if (bits > 1)
    append_binary(out, bits >> 1);
  g_string_append_c(out, bits & 1 ? '1' : '0');
}

static void append_address(struct printer *printer, enum space space, uint16_t address) {
  g_autofree char *text = program_describe(printer->scope->machine->program, space, address);
  g_string_append(printer->out, text);
}

static void append_integer(struct printer *printer, struct value value, char format) {
  GString *out = printer->out;
  struct type other = *value.type;
  other.is_signed = format == 'd';
  int64_t recast = value_of_integer(&other, value.integer).integer;
  if (format == 'x' || format == 'o')
    g_string_append_printf(out, format == 'x' ? "0x%" PRIx64 : "%#" PRIo64, recast);
  else if (format == 't')
    append_binary(out, recast);
  else if (format == 'a')
    append_address(printer, SPACE_PROGRAM, recast);
  else if (format == 'd' || format == 'u')
    g_string_append_printf(out, format == 'd' ? "%" PRId64 : "%" PRIu64, recast);
  else
    g_string_append_printf(out, value.type->is_signed ? "%" PRId64 : "%" PRIu64, value.integer);
  if (format == 'c' || (!format && value.type->is_character && recast <= INT8_MAX)) {
    g_string_append(out, " '");
    append_character(out, recast, '\'');
    g_string_append_c(out, '\'');
  }
}

static bool append_enumerator(struct printer *printer, struct value value) {
  const struct coff_symbol *member;
  for (unsigned i = 0; (member = type_member(printer->scope->machine->program, value.type, i)); i++)
    if ((uint16_t)member->value == (uint16_t)value.integer) {
      g_string_append(printer->out, program_c_name(member->name));
      return true;
    }
  return false;
}

static void append_pointer(struct printer *printer, struct value pointer) {
  struct value target = value_pointed_to(printer->scope, pointer);
  if (pointer.integer == 0)
    g_string_append(printer->out, "0x0");
  else
    append_address(printer, target.space, target.address);
  if (target.type->is_character && pointer.integer != 0)
    g_string_append_printf(
        printer->out, " %s",
        string_text(printer->scope, target.space, target.address, ISA_SPACE_WORDS));
}

static void append_scalar(struct printer *printer, struct value value) {
  enum type_kind kind = value.type->kind;
  printer->scalars++;
  value = value_fetch(printer->scope, value);
  if (kind == TYPE_FLOAT && !printer->format)
    g_string_append_printf(printer->out, "%.9g", value.real);
  else if (kind == TYPE_FLOAT)
    append_integer(printer, value_convert(printer->scope, value, &type_long), printer->format);
  else if (kind == TYPE_POINTER && !printer->format)
    append_pointer(printer, value);
  else if (kind != TYPE_ENUM || printer->format || !append_enumerator(printer, value))
    append_integer(printer, value, printer->format);
}

static bool words_are_alike(struct machine *m, struct word_home a, struct word_home b) {
  return a.exists && b.exists ? bus_peek(m, a.space, a.address) == bus_peek(m, b.space, b.address)
                              : a.exists == b.exists;
}

/* How many elements from `index` on are the same. */
static unsigned run_length(struct machine *m, struct value array, unsigned index) {
  unsigned size = array.type->target->size_words, start = index * size;
  unsigned words = 0,
           limit = array.type->size_words - MIN((index + 1) * size, array.type->size_words);
  while (words < limit && words_are_alike(m, value_word(array, start + words),
                                          value_word(array, start + size + words)))
    words++;
  return size ? 1 + words / size : array.type->count - index;
}

/* An array of char is text if a zero ends it, and nothing before that is a number in disguise. */
static bool is_text(struct machine *m, struct value array) {
  for (unsigned i = 0; array.type->target->is_character && i < array.type->count; i++) {
    uint16_t word = bus_peek(m, array.space, array.address + i);
    if (word > INT8_MAX || !(g_ascii_isprint(word) || g_ascii_isspace(word)))
      return word == 0 && i > 0;
  }
  return array.type->target->is_character;
}

static bool separate(struct printer *printer, unsigned index) {
  bool goes_on = printer->scalars < MAX_SCALARS;
  g_string_append(printer->out, !goes_on ? "..." : index ? ", " : "");
  return goes_on;
}

static void append_elements(struct printer *printer, struct value array) {
  const struct type *element = array.type->target;
  for (unsigned i = 0; i < array.type->count && separate(printer, i); i++) {
    append_value(printer, value_part(array, element, i * element->size_words));
    unsigned repeats = run_length(printer->scope->machine, array, i);
    if (repeats >= MIN_REPEATS) {
      g_string_append_printf(printer->out, " <repeats %u times>", repeats);
      i += repeats - 1;
    }
  }
}

static void append_members(struct printer *printer, struct value record) {
  const char *name;
  struct value member;
  for (unsigned i = 0;
       value_child(printer->scope, record, i, &name, &member) && separate(printer, i); i++) {
    g_string_append_printf(printer->out, "%s = ", name);
    append_value(printer, member);
  }
}

static void append_value(struct printer *printer, struct value value) {
  const struct type *type = value.type;
  if (!value_exists(value)) {
    printer->scalars++;
    g_string_append(printer->out, "<optimized out>");
  } else if (type_is_scalar(type)) {
    append_scalar(printer, value);
  } else if (type->kind == TYPE_VOID) {
    g_string_append(printer->out, "void");
  } else if (type->kind == TYPE_FUNCTION) {
    append_address(printer, SPACE_PROGRAM, value.address);
  } else if (type->kind == TYPE_ARRAY && !printer->format && value.storage == STORAGE_MEMORY &&
             is_text(printer->scope->machine, value)) {
    g_string_append(printer->out,
                    string_text(printer->scope, value.space, value.address, type->count));
  } else if (printer->depth == MAX_DEPTH) {
    printer->scalars = MAX_SCALARS;
  } else {
    printer->depth++;
    g_string_append_c(printer->out, '{');
    (type->kind == TYPE_ARRAY ? append_elements : append_members)(printer, value);
    g_string_append_c(printer->out, '}');
    printer->depth--;
  }
}

const char *value_text(struct scope *scope, struct value value, char format) {
  g_autoptr(GString) out = g_string_new(NULL);
  append_value(&(struct printer){.scope = scope, .out = out, .format = format}, value);
  return arena_strdup(scope->arena, out->str);
}
