/* Functions and variables, found from the symbol table.
 *
 * Only code built with -g states where a function ends, so sections are cut at symbols instead.
 * In code, a global symbol or one with C's underscore starts a function, and so does an input
 * section; other labels are jump targets, and at most lend a name to their section. */
#include "program.h"

#include "c2xx/asm.h"
#include "c2xx/files.h"

#include <string.h>

/* Of the symbols at one address, the highest rank gives the name. */
enum rank { RANK_SECTION, RANK_LABEL, RANK_GLOBAL, RANK_C_NAME, RANK_DESCRIBED };

struct start {
  struct extent extent;
  enum rank rank;
};

const char *program_c_name(const char *symbol_name) {
  return symbol_name + (symbol_name[0] == '_' && symbol_name[1]);
}

static bool is_code(const struct coff_section *section) {
  return section->run_page == COFF_PAGE_PROGRAM && section->words;
}

static bool labels_fragment(const struct coff_symbol *symbol) {
  return symbol->storage_class == COFF_CLASS_LABEL && strstr(symbol->name, COFF_FRAGMENT_MARK);
}

static enum rank rank_of(const struct coff_symbol *symbol) {
  if (labels_fragment(symbol))
    return RANK_DESCRIBED;
  if (symbol->names_section)
    return RANK_SECTION;
  if (g_str_has_prefix(symbol->name, "C$$") || symbol->name[0] == '.' || symbol->name[0] == '$')
    return RANK_LABEL;
  if (symbol->has_details)
    return RANK_DESCRIBED;
  if (symbol->name[0] == '_')
    return RANK_C_NAME;
  return coff_symbol_is_global(symbol) || !is_code(symbol->section) ? RANK_GLOBAL : RANK_LABEL;
}

/* The section ".text:_f" is named for its function. */
static const char *name_from_section(const char *section_name) {
  const char *subject = coff_section_subject(section_name);
  return subject ? program_c_name(subject) : section_name;
}

static void add_start(GArray *starts, struct extent extent, enum rank rank) {
  const struct coff_section *section = extent.section;
  if (!(section->flags & (COFF_DSECT | COFF_COPY)) && extent.address < ISA_SPACE_WORDS &&
      extent.address - section->run_address < section->size_words)
    g_array_append_val(starts, ((struct start){extent, rank}));
}

static void add_symbol_starts(GArray *starts, const struct program *program) {
  FOR_EACH (const struct coff_symbol, symbol, program->image->symbols) {
    if (!symbol->section || !(symbol->names_section || coff_symbol_is_address(symbol)))
      continue;
    struct extent extent = {.section = symbol->section, .address = symbol->value};
    extent.name = (symbol->names_section ? name_from_section : program_c_name)(symbol->name);
    extent.symbol = symbol->names_section ? NULL : symbol;
    extent.file =
        symbol->has_details && !symbol->names_section ? program_file_of(program, symbol) : NULL;
    add_start(starts, extent, rank_of(symbol));
  }
}

static int compare_starts(const void *left, const void *right) {
  const struct start *a = left, *b = right;
  if (a->extent.section != b->extent.section)
    return (int)a->extent.section->index - (int)b->extent.section->index;
  if (a->extent.address != b->extent.address)
    return (int)a->extent.address - (int)b->extent.address;
  return (int)a->rank - (int)b->rank;
}

static GArray *sorted_starts(const struct program *program) {
  GArray *starts = g_array_new(false, false, sizeof(struct start));
  FOR_EACH (const struct coff_section, section, program->image->sections) {
    struct extent extent = {.name = section->name, .section = section};
    extent.address = section->run_address;
    add_start(starts, extent, RANK_SECTION);
  }
  add_symbol_starts(starts, program);
  g_array_sort(starts, compare_starts);
  return starts;
}

/* Starts come in order: each cuts the extent before it short, or gives it a better name. */
static void add_extent(GArray *extents, const struct start *start) {
  struct extent extent = start->extent;
  const struct coff_section *section = extent.section;
  struct extent *last =
      extents->len ? &g_array_index(extents, struct extent, extents->len - 1) : NULL;
  if (last && last->section == section) {
    if (last->address == extent.address)
      g_array_set_size(extents, extents->len - 1);
    else if (start->rank == RANK_LABEL)
      return;
    else
      last->size_words = extent.address - last->address;
  }
  extent.index = extents->len;
  extent.size_words =
      MIN(section->run_address + section->size_words, ISA_SPACE_WORDS) - extent.address;
  if (extent.index <= UINT16_MAX)
    g_array_append_val(extents, extent);
}

void program_show(struct program *program, struct fragment *fragment) {
  fragment->shown_at = ++program->showings;
  for (unsigned address = fragment->address; address - fragment->address < fragment->size_words;
       address++) {
    struct fragment *shown = program->fragment_at[address];
    if (shown && shown->section && shown != fragment)
      shown->overlaid = fragment->overlaid = true;
    program->fragment_at[address] = fragment;
    program->function_at[address] = fragment->function;
  }
}

static void add_fragment(struct program *program, struct extent *function, struct extent part) {
  struct fragment *fragment = extent_add_fragment(program->image->arena, function, &part);
  g_ptr_array_add(program->fragments, fragment);
  program_show(program, fragment);
}

/* `parts` has the extents of code by their symbols. */
static void add_function(struct program *program, struct extent function, GHashTable *parts) {
  const GPtrArray *symbols = program->image->symbols;
  unsigned end = function.symbol ? function.symbol->index : 0, first = end;
  while (first && labels_fragment(symbols->pdata[first - 1]))
    first--;
  function.index = program->functions->len;
  add_fragment(program, &function, function);
  for (unsigned i = first; i < end; i++) {
    const struct extent *part = g_hash_table_lookup(parts, symbols->pdata[i]);
    if (part)
      add_fragment(program, &function, *part);
  }
  extent_read_marks(program->image, &function);
  g_array_append_val(program->functions, function);
}

static void add_functions(struct program *program, const GArray *code) {
  g_autoptr(GHashTable) parts = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < code->len; i++) {
    struct extent *part = &g_array_index(code, struct extent, i);
    g_hash_table_insert(parts, (void *)part->symbol, part);
  }
  add_function(program, (struct extent){.name = "??", .size_words = ISA_SPACE_WORDS}, parts);
  g_array_index(program->functions, struct extent, 0).size_words = 0;
  for (unsigned i = 0; i < code->len && program->functions->len <= UINT16_MAX; i++) {
    struct extent part = g_array_index(code, struct extent, i);
    if (!part.symbol || !labels_fragment(part.symbol))
      add_function(program, part, parts);
  }
}

static void index_symbols(struct program *program) {
  struct arena *arena = program->image->arena;
  const char *file = NULL;
  program->namesakes = arena_table(arena, g_str_hash, g_str_equal);
  program->files = ARENA_ARRAY(arena, const char *, program->image->symbols->len);
  FOR_EACH (struct coff_symbol, symbol, program->image->symbols) {
    if (symbol->storage_class == COFF_CLASS_FILE)
      file = symbol->name;
    program->files[symbol->index] = file;
    const char *name = program_c_name(symbol->name);
    GPtrArray *namesakes = g_hash_table_lookup(program->namesakes, name);
    if (!namesakes)
      g_hash_table_insert(program->namesakes, (char *)name, namesakes = arena_ptr_array(arena));
    g_ptr_array_add(namesakes, symbol);
  }
}

struct program *program_new(struct coff_object *image) {
  struct program *program = g_new0(struct program, 1);
  program->image = image;
  index_symbols(program);
  program->functions = arena_array(image->arena, sizeof(struct extent));
  program->variables = arena_array(image->arena, sizeof(struct extent));
  program->fragments = arena_ptr_array(image->arena);

  g_autoptr(GArray) code = g_array_new(false, false, sizeof(struct extent));
  g_autoptr(GArray) starts = sorted_starts(program);
  for (unsigned i = 0; i < starts->len; i++) {
    const struct start *start = &g_array_index(starts, struct start, i);
    if (is_code(start->extent.section))
      add_extent(code, start);
    else if (start->extent.section->run_page == COFF_PAGE_DATA)
      add_extent(program->variables, start);
  }
  add_functions(program, code);

  const struct coff_section *stack = coff_find_section(image, ".stack");
  program->stack = stack && stack->size_words ? stack : NULL;
  return program;
}

void program_free(struct program *program) {
  if (program)
    coff_object_free(program->image);
  g_free(program);
}

const struct extent *program_variable_at(const struct program *program, uint16_t address) {
  for (unsigned i = 0; i < program->variables->len; i++) {
    const struct extent *variable = &g_array_index(program->variables, struct extent, i);
    if (address - variable->address < variable->size_words)
      return variable;
  }
  return NULL;
}

const struct extent *program_find_function(const struct program *program, const char *name) {
  const struct extent *found = NULL;
  for (unsigned i = 1; i < program->functions->len; i++) {
    const struct extent *function = program_function(program, i);
    if (g_str_equal(function->name, name))
      return function;
    if (function->symbol && g_str_equal(function->symbol->name, name))
      found = function;
  }
  return found;
}

const GPtrArray *program_symbols_named(const struct program *program, const char *name) {
  return g_hash_table_lookup(program->namesakes, name);
}

/* A global one is preferred. */
static const struct coff_symbol *find_exactly(const struct program *program, const char *name) {
  const GPtrArray *namesakes = program_symbols_named(program, program_c_name(name));
  const struct coff_symbol *local = NULL;
  for (unsigned i = 0; namesakes && i < namesakes->len; i++) {
    const struct coff_symbol *symbol = namesakes->pdata[i];
    if (!g_str_equal(symbol->name, name))
      continue;
    if (coff_symbol_is_global(symbol) && symbol->place != COFF_UNDEFINED)
      return symbol;
    if (!local && coff_symbol_is_address(symbol))
      local = symbol;
  }
  return local;
}

const struct coff_symbol *program_find_symbol(const struct program *program, const char *name) {
  g_autofree char *c_symbol = g_strconcat("_", name, NULL);
  const struct coff_symbol *symbol = find_exactly(program, c_symbol);
  return symbol ? symbol : find_exactly(program, name);
}

const char *program_file_of(const struct program *program, const struct coff_symbol *symbol) {
  return program->files[symbol->index];
}

char *source_in_folder(const char *folder, const char *file) {
  char *path = file_find(folder, file);
  return path ? path : file_find(folder, file_base_name(file));
}

char *program_find_source(const struct program *program, const char *file) {
  g_autofree char *beside = g_path_get_dirname(program->image->name);
  g_autofree char *above = g_build_filename(beside, "..", NULL);
  char *path = source_in_folder(".", file);
  path = path ? path : source_in_folder(beside, file);
  return path ? path : source_in_folder(above, file);
}

struct source_line program_line_in(const struct extent *function, uint16_t address) {
  return extent_line(function, extent_offset(function, address));
}

struct source_line program_function_start(const struct program *program,
                                          const struct extent *function) {
  const GPtrArray *symbols = program->image->symbols;
  const struct coff_symbol *begin = function->file && function->symbol->index + 1 < symbols->len
                                        ? symbols->pdata[function->symbol->index + 1]
                                        : NULL;
  if (begin && begin->storage_class == COFF_CLASS_FUNCTION && begin->line > 1)
    return (struct source_line){function->file, begin->line, true};
  return extent_line(function, 0);
}

struct source_line program_line_at(const struct program *program, uint16_t address) {
  return program_line_in(program_function_at(program, address), address);
}

char *program_describe(const struct program *program, enum space space, uint16_t address) {
  const struct extent *extent = space == SPACE_PROGRAM ? program_function_at(program, address)
                                : space == SPACE_DATA  ? program_variable_at(program, address)
                                                       : NULL;
  if (!extent || !extent->section)
    return g_strdup_printf("0x%04x", address);
  unsigned offset_words =
      extent->fragments ? extent_offset(extent, address) : address - extent->address;
  return extent_describe(extent, address, offset_words);
}

struct namer {
  const struct program *program;
  char *name;
};

/* A number that is loaded into an AR need not be an address, so only code gets names. */
static const char *name_code(void *context, unsigned page, uint16_t address) {
  struct namer *namer = context;
  if (page == COFF_PAGE_PROGRAM)
    namer->name = program_describe(namer->program, SPACE_PROGRAM, address);
  return namer->name;
}

unsigned program_disassemble(const struct program *program, const uint16_t *words, GString *text) {
  struct namer namer = {.program = program};
  unsigned length =
      asm_disassemble(text, words, ISA_MAX_WORDS, &(struct asm_namer){name_code, &namer});
  g_free(namer.name);
  return length;
}
