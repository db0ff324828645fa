/* The passes over the source. Two are enough, unless a symbol is set to one that is defined below
 * it: then silent passes are added for as long as they resolve more such symbols. */
#include "instruction.h"
#include "listing.h"
#include "sections.h"
#include "source.h"
#include "substitution.h"

#include "c2xx/files.h"

enum { MAX_SILENT_PASSES = 16 };

static void free_string(void *string) {
  g_string_free(string, true);
}

static GString *new_string(struct arena *arena) {
  return arena_own(arena, g_string_new(NULL), free_string);
}

static void set_up(struct assembler *as) {
  struct arena *arena = as->arena;
  as->frames = arena_array(arena, sizeof(struct frame));
  as->conditions = as_new_conditions(arena);
  as->files = arena_table(arena, g_str_hash, g_str_equal);
  as->raw_line = new_string(arena);
  as->expanded_line = new_string(arena);
  as->scratch = new_string(arena);
  as->symbols = arena_table(arena, g_str_hash, g_str_equal);
  as->sections = arena_table(arena, g_str_hash, g_str_equal);
  as->symbol_list = arena_ptr_array(arena);
  as->section_list = arena_ptr_array(arena);
  as->fixups = arena_array(arena, sizeof(struct fixup));
  as->debug = as_new_debug(arena);
  as_index_directives(as);
  as_index_spellings(as);
}

static void run_file(struct assembler *as, struct text file) {
  as_push(as, FRAME_FILE, file)->is_listed = true;
  while (as_next_line(as))
    as_run_line(as);
}

static void run_pass(struct assembler *as, struct text source, bool is_final) {
  g_autoptr(GHashTable) substitutions = as_new_substitutions();
  g_autoptr(GHashTable) macros = g_hash_table_new(g_str_hash, g_str_equal);
  as->pass = (struct pass){
      .number = as->pass.number + 1,
      .is_final = is_final,
      .macros = macros,
      .substitutions = substitutions,
      .port = as->options->port,
  };
  as_start_sections(as);
  if (is_final)
    as_start_listing(as, source.file);
  for (const char *const *define = as->options->defines; define && *define; define++)
    as_define_from_option(as, *define);
  struct text included;
  for (const char *const *name = as->options->forced_includes; name && *name; name++)
    if (as_read_forced_include(as, *name, &included))
      run_file(as, included);
  run_file(as, source);
}

static void run_passes(struct assembler *as, struct text source) {
  unsigned unknown_before = UINT_MAX;
  run_pass(as, source, false);
  while (!as->stopped && as->pass.unknown_symbols && as->pass.unknown_symbols < unknown_before &&
         as->pass.number < MAX_SILENT_PASSES) {
    unknown_before = as->pass.unknown_symbols;
    run_pass(as, source, false);
  }
  if (!as->stopped)
    run_pass(as, source, true);
}

struct coff_object *asm_assemble(struct diagnostics *diag, const struct asm_options *options,
                                 const char *name, const char *text) {
  unsigned errors_before = diag->errors;
  g_autoptr(coff_object) object = coff_object_new(name);
  struct assembler as = {diag, options, arena_new(), .object = object};
  set_up(&as);
  run_passes(&as, as_whole_text(name, text));
  if (!as.stopped)
    as_finish_object(&as);
  as_finish_listing(&as);
  arena_free(as.arena);
  return diag->errors == errors_before ? g_steal_pointer(&object) : NULL;
}

struct coff_object *asm_assemble_file(struct diagnostics *diag, const struct asm_options *options,
                                      const char *path) {
  g_autofree char *text = file_read_text(diag, NOWHERE, path);
  return text ? asm_assemble(diag, options, path, text) : NULL;
}
