/* Between the source and the code: places for breakpoints, listings and disassembly. */
#include "debug/debug.h"

#include "c2xx/files.h"
#include "c2xx/number.h"

#include <string.h>

enum { LISTED_LINES = 10 };

static struct place place_in(const struct extent *function, unsigned offset_words) {
  return (struct place){function, extent_address(function, offset_words), offset_words, false};
}

struct place source_body(const struct extent *function) {
  const GArray *lines = function->lines;
  bool is_c = lines->len && function->symbol &&
              coff_outer_derivation(function->symbol->type) == COFF_FUNCTION_OF &&
              function->symbol->name[0] == '_' && !function->marks.is_optimized;
  for (unsigned i = 0; is_c && i < lines->len; i++)
    if ((int32_t)g_array_index(lines, struct coff_line, i).address > 0)
      return place_in(function, g_array_index(lines, struct coff_line, i).address);
  return place_in(function, 0);
}

/* Places */

/* In any letter case, and with or without folders. */
static bool is_file(const char *path, const char *wanted) {
  size_t length = path ? strlen(path) : 0, wanted_length = strlen(wanted);
  if (length < wanted_length || !path)
    return false;
  const char *tail = path + length - wanted_length;
  return g_ascii_strcasecmp(tail, wanted) == 0 &&
         (tail == path || tail[-1] == '/' || tail[-1] == '\\');
}

/* The lowest line from `number` on that has code, or 0; `place` gets its first address. */
static unsigned first_line_from(const struct extent *function, const char *file, unsigned number,
                                struct place *place) {
  const GArray *lines = function->lines;
  unsigned best = 0;
  for (unsigned i = 0; i < lines->len; i++) {
    const struct coff_line *line = &g_array_index(lines, struct coff_line, i);
    if (line->line >= number && (!best || line->line < best) &&
        is_file(line->file ? line->file : function->file, file)) {
      best = line->line;
      *place = place_in(function, MAX(line->address, source_body(function).offset_words));
    }
  }
  return best;
}

/* An inlined line has a place in several functions. */
static void find_line(struct debugger *d, GArray *places, const char *file, unsigned number) {
  const struct program *program = d->setup->program;
  unsigned best = UINT_MAX;
  for (unsigned i = 1; i < program->functions->len; i++) {
    struct place place;
    unsigned line = first_line_from(program_function(program, i), file, number, &place);
    if (!line || line > best)
      continue;
    if (line < best)
      g_array_set_size(places, 0);
    best = line;
    g_array_append_val(places, place);
  }
  if (!places->len)
    scope_fail(&d->scope, "there is no code for line %u of %s; was it built with -g?", number,
               file);
}

/* The first address of each call of `name` that was inlined in a function. */
static void find_inlined(GArray *places, const struct extent *function, const char *file,
                         const char *name) {
  const GArray *marks = function->marks.inlined;
  g_autoptr(GHashTable) seen =
      marks ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) : NULL;
  for (unsigned i = 0; marks && i < marks->len; i++) {
    const struct mark *mark = &g_array_index(marks, struct mark, i), *calls[MAX_INLINED_DEPTH];
    unsigned depth = mark->numbers[0];
    if (!depth || !g_str_equal(program_c_name(mark->symbol->name), name) ||
        marks_inlined_at(&function->marks, mark->offset_words, calls) < depth ||
        (file && !is_file(extent_line(function, mark->offset_words).file, file)))
      continue;
    if (g_hash_table_add(seen, marks_chain_name(calls, depth)))
      g_array_append_vals(places, (struct place[]){place_in(function, mark->offset_words)}, 1);
  }
}

static void find_name(struct debugger *d, GArray *places, const char *file, const char *name) {
  const struct program *program = d->setup->program;
  for (unsigned i = 1; i < program->functions->len; i++) {
    const struct extent *function = program_function(program, i);
    if (g_str_equal(function->name, name) && (!file || is_file(function->file, file))) {
      struct place body = source_body(function);
      body.is_entry = function->marks.is_optimized;
      g_array_append_val(places, body);
    }
    find_inlined(places, function, file, name);
  }
  const struct coff_symbol *label = places->len || file ? NULL : program_find_symbol(program, name);
  if (label && label->section && label->section->run_page == COFF_PAGE_PROGRAM)
    g_array_append_val(places, ((struct place){.address = label->value}));
  if (!places->len)
    scope_fail(&d->scope,
               "the program has no function \"%s\"; if it was inlined or never called, use "
               "FILE:LINE, or build with -O0 or --no_inline",
               name);
}

/* That of the selected frame, else that of main. */
static struct source_line current_line(const struct debugger *d) {
  struct source_line line = d->scope.view->line;
  const struct extent *main_function = program_find_function(d->setup->program, "main");
  return line.file || !main_function ? line : extent_line(main_function, 0);
}

/* A function may be called `each`, which also reads as hexadecimal. */
static bool parse_line_number(const char *text, int64_t *number) {
  return g_ascii_isdigit(*text) && number_parse(text, 1, UINT_MAX, number);
}

GArray *source_find_places(struct debugger *debugger, const char *text) {
  GArray *places = arena_array(debugger->arena, sizeof(struct place));
  const char *colon = strrchr(text, ':'), *name = colon ? colon + 1 : text;
  g_autofree char *file = colon ? g_strndup(text, colon - text) : NULL;
  int64_t number;
  if (!*text || *text == '*')
    g_array_append_val(
        places, ((struct place){.address = debugger_integer(debugger, *text ? text + 1 : text,
                                                            debugger->scope.view->resumes_at)}));
  else if (!parse_line_number(name, &number))
    find_name(debugger, places, file, name);
  else if (file || current_line(debugger).file)
    find_line(debugger, places, file ? file : current_line(debugger).file, number);
  else
    scope_fail(&debugger->scope, "there is no current file: write FILE:LINE, or *ADDRESS");
  return places;
}

struct source_line source_line_of(const struct debugger *debugger, struct place place) {
  return place.function ? extent_line(place.function, place.offset_words)
                        : program_line_at(debugger->setup->program, place.address);
}

char *source_describe(const struct debugger *debugger, struct place place) {
  return place.function ? extent_describe(place.function, place.address, place.offset_words)
                        : program_describe(debugger->setup->program, SPACE_PROGRAM, place.address);
}

void info_line(struct debugger *debugger, const char *arguments) {
  const GArray *places = source_find_places(debugger, arguments);
  for (unsigned i = 0; i < places->len && !debugger->scope.error; i++) {
    struct place place = g_array_index(places, struct place, i);
    struct source_line line = source_line_of(debugger, place);
    g_autofree char *address = source_describe(debugger, place);
    if (line.file)
      printf("Line %u of \"%s\" is at address %s.\n", line.line, line.file, address);
    else
      printf("No line number information for address %s.\n", address);
  }
}

/* Source text */

char *source_find_file(const struct debugger *debugger, const char *file) {
  char *path = NULL;
  for (unsigned i = debugger->source_folders->len; i-- > 0 && !path;)
    path = source_in_folder(debugger->source_folders->pdata[i], file);
  return path ? path : program_find_source(debugger->setup->program, file);
}

/* Empty if the file cannot be found. */
static const GPtrArray *text_of(struct debugger *d, const char *file) {
  GPtrArray *lines = g_hash_table_lookup(d->sources, file);
  if (lines)
    return lines;
  lines = arena_ptr_array(d->arena);
  g_hash_table_insert(d->sources, arena_strdup(d->arena, file), lines);
  g_autofree char *path = source_find_file(d, file);
  char *rest = path && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                   ? arena_own(d->arena, file_read_text(d->setup->diag, NOWHERE, path), g_free)
                   : NULL;
  while (rest && *rest)
    g_ptr_array_add(lines, strsep(&rest, "\n"));
  return lines;
}

void do_directory(struct debugger *debugger, const char *arguments) {
  g_ptr_array_add(debugger->source_folders, arena_strdup(debugger->arena, arguments));
  g_hash_table_remove_all(debugger->sources);
}

void source_print_current(struct debugger *debugger) {
  const struct view *view = debugger->scope.view;
  struct source_line line = view->line;
  const GPtrArray *text = line.file ? text_of(debugger, line.file) : NULL;
  if (!text)
    source_print_instruction(debugger, view->resumes_at);
  else if (line.line - 1 < text->len)
    printf("%u\t%s\n", line.line, (char *)text->pdata[line.line - 1]);
  else
    printf("%u\tin %s\n", line.line, line.file);
}

static struct source_line line_to_list(struct debugger *d, const char *arguments) {
  const char *colon = strrchr(arguments, ':');
  int64_t number;
  if (!*arguments)
    return current_line(d);
  if (!colon && parse_line_number(arguments, &number))
    return (struct source_line){
        .file = d->next_listed.file ? d->next_listed.file : current_line(d).file, .line = number};
  const GArray *places = source_find_places(d, arguments);
  return places->len ? source_line_of(d, g_array_index(places, struct place, 0))
                     : (struct source_line){0};
}

void do_list(struct debugger *debugger, const char *arguments) {
  struct source_line from = debugger->next_listed;
  if (*arguments || !from.file) {
    from = line_to_list(debugger, arguments);
    from.line = from.line > LISTED_LINES / 2 ? from.line - LISTED_LINES / 2 : 1;
  }
  const GPtrArray *text = from.file ? text_of(debugger, from.file) : NULL;
  if (!text)
    scope_fail(&debugger->scope, "there is no line information here; build with -g");
  else if (!text->len)
    scope_fail(&debugger->scope, "cannot find %s; `directory` adds a folder to look in", from.file);
  else if (from.line > text->len)
    scope_fail(&debugger->scope, "%s has only %u lines", from.file, text->len);
  for (unsigned i = 0; !debugger->scope.error && i < LISTED_LINES && from.line <= text->len;
       i++, from.line++)
    printf("%u\t%s\n", from.line, (char *)text->pdata[from.line - 1]);
  debugger->next_listed = from;
}

/* Instructions */

unsigned source_print_instruction(struct debugger *debugger, uint16_t address) {
  struct machine *m = debugger_machine(debugger);
  g_autoptr(GString) text = g_string_new(NULL);
  g_autofree char *place = program_describe(m->program, SPACE_PROGRAM, address);
  unsigned words = machine_disassemble(m, address, text);
  printf("%s %s:\t%s\n", address == debugger->scope.view->resumes_at ? "=>" : "  ", place,
         text->str);
  return words;
}

static void print_instructions(struct debugger *debugger, unsigned first, int64_t end) {
  for (unsigned address = first; address < MIN(end, ISA_SPACE_WORDS) && !debugger->scope.error;)
    address += source_print_instruction(debugger, address);
}

void do_disassemble(struct debugger *debugger, const char *arguments) {
  g_auto(GStrv) bounds = g_strsplit(arguments, ",", 2);
  uint16_t first = debugger_integer(debugger, bounds[0] ? bounds[0] : "", debugger->scope.view->pc);
  const struct extent *function = program_function_at(debugger->setup->program, first);
  if (bounds[0] && bounds[1]) {
    bool is_length = *g_strstrip(bounds[1]) == '+';
    int64_t end = (int32_t)debugger_integer(debugger, bounds[1] + is_length, 0);
    print_instructions(debugger, first, end + (is_length ? first : 0));
  } else if (function->section) {
    FOR_EACH (const struct fragment, fragment, function->fragments)
      print_instructions(debugger, fragment->address, fragment->address + fragment->size_words);
  } else {
    scope_fail(&debugger->scope, "no function holds address 0x%04x; give START,END", first);
  }
}
