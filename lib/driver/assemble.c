/* Running the assembler under a source's settings: on the compiler's text, or on the user's file.
 */
#include "plan.h"

#include "c2xx/asm.h"
#include "c2xx/command.h"

#include <string.h>

/* `path` names the text in messages, and `name` the listing. */
static struct coff_object *assemble(struct plan *plan, const struct settings *settings,
                                    struct asm_options options, const char *name, const char *path,
                                    const char *text) {
  g_autoptr(GString) listing = g_string_new(NULL);
  GPtrArray *folders = string_list_new(plan);
  g_ptr_array_extend(folders, settings->include_folders, NULL, NULL);
  g_ptr_array_extend(folders, settings->late_folders, NULL, NULL);
  g_ptr_array_add(folders, arena_own(plan->arena, command_data_path("include"), g_free));
  options.include_folders = string_list(folders);
  options.keep_labels = settings->keep_labels;
  options.cross_reference = settings->cross_reference;
  options.listing = settings->listing || settings->cross_reference ? listing : NULL;
  options.files_read = plan->files_read;
  struct coff_object *object = asm_assemble(&plan->diag, &options, path, text);
  if (options.listing)
    output_keep(plan, settings->assembly_folder, name, ".lst", listing->str, listing->len);
  return object;
}

struct coff_object *assemble_generated(struct plan *plan, const char *text,
                                       const struct translation *translation) {
  const struct settings *settings = translation->settings;
  const char *name = translation->name;
  if (settings->keep_assembly && !output_keep(plan, settings->assembly_folder, name,
                                              plan->assembly_extension, text, strlen(text)))
    return NULL;
  const char *path = arena_printf(plan->arena, "%s (assembly)", name);
  struct coff_object *object = assemble(plan, settings, (struct asm_options){0}, name, path, text);
  if (!object && !settings->keep_assembly)
    diag_note(&plan->diag, IN_FILE(name), "that is in the compiler's output; --keep-asm writes it");
  return object;
}

/* Whether a later -D or -U has the same name as the one at `index`. */
static bool is_overridden(const GPtrArray *macros, unsigned index) {
  const char *name = (const char *)macros->pdata[index] + 1;
  size_t length = strcspn(name, "=");
  while (++index < macros->len) {
    const char *later = (const char *)macros->pdata[index] + 1;
    if (strcspn(later, "=(") == length && !strncmp(later, name, length))
      return true;
  }
  return false;
}

/* A -D with a number, or with no value, holds for assembly too; but not for TI's old projects. */
static const char *const *assembler_macros(struct plan *plan, const struct settings *settings) {
  static const char numeric[] = "^D[[:alpha:]_]\\w*(=-?(0|[1-9]\\d*|0x[[:xdigit:]]+))?$";
  GPtrArray *macros = string_list_new(plan);
  for (unsigned i = 0; i < settings->macros->len && !settings->legacy; i++) {
    char *macro = settings->macros->pdata[i];
    if (g_regex_match_simple(numeric, macro, G_REGEX_RAW, 0) && !is_overridden(settings->macros, i))
      g_ptr_array_add(macros, macro + 1);
  }
  g_ptr_array_extend(macros, settings->assembler_macros, NULL, NULL);
  return string_list(macros);
}

struct coff_object *assemble_source(struct plan *plan, const struct input *source) {
  const struct settings *settings = source->settings;
  g_autofree char *text = file_read_text(&plan->diag, NOWHERE, source->path);
  if (!text)
    return NULL;
  g_ptr_array_add(plan->files_read, g_strdup(source->path));
  struct asm_options options = {
      .forced_includes = string_list(settings->assembler_includes),
      .defines = assembler_macros(plan, settings),
      .line_numbers = settings->debug,
      .ignore_case = settings->ignore_case,
      .port = settings->port,
      .pipeline_warnings = settings->pipeline_warnings,
  };
  return assemble(plan, settings, options, source->name, source->path, text);
}
