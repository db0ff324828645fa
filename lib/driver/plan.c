/* The build plan: its defaults, its inputs, and its count of errors. */
#include "plan.h"

#include "c2xx/codegen.h"

#include <llvm-c/Core.h>
#include <string.h>

GPtrArray *string_list_new(struct plan *plan) {
  return arena_own(plan->arena, g_ptr_array_new_null_terminated(1, NULL, TRUE),
                   (GDestroyNotify)g_ptr_array_unref);
}

const char *const *string_list(const GPtrArray *list) {
  return (const char *const *)list->pdata;
}

struct settings *settings_new(struct plan *plan) {
  struct settings *settings = ARENA_NEW(plan->arena, struct settings);
  *settings = (struct settings){
      .level = LEVEL_DEFAULT,
      .max_repeat = CODEGEN_DEFAULT_MAX_REPEAT,
      .include_folders = string_list_new(plan),
      .system_folders = string_list_new(plan),
      .late_folders = string_list_new(plan),
      .macros = string_list_new(plan),
      .forced_includes = string_list_new(plan),
      .warnings = string_list_new(plan),
      .assembler_macros = string_list_new(plan),
      .assembler_includes = string_list_new(plan),
  };
  return settings;
}

struct plan *plan_new(void) {
  struct arena *arena = arena_new();
  struct plan *plan = ARENA_NEW(arena, struct plan);
  plan->arena = arena;
  plan->stage = STAGE_IMAGE;
  plan->inputs = arena_ptr_array(arena);
  plan->settings = settings_new(plan);
  plan->settings_words = string_list_new(plan);
  plan->assembly_extension = ".asm";
  plan->object_extension = ".obj";
  plan->library_folders = string_list_new(plan);
  plan->ignored_options = arena_table(arena, g_str_hash, g_str_equal);
  plan->context = arena_own(arena, LLVMContextCreate(), (GDestroyNotify)LLVMContextDispose);
  plan->files_read =
      arena_own(arena, g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref);
  return plan;
}

void plan_free(struct plan *plan) {
  place_options_clear(&plan->placement);
  arena_free(plan->arena);
}

/* Anything else goes to the linker, which tells files apart by their contents. */
static enum input_kind kind_by_extension(const struct plan *plan, const char *name) {
  static const struct {
    const char *extension;
    enum input_kind kind;
  } kinds[] = {{".c", INPUT_C},   {".i", INPUT_C},          {".h", INPUT_C},
               {".ll", INPUT_IR}, {".asm", INPUT_ASSEMBLY}, {".s", INPUT_ASSEMBLY}};
  const char *extension = file_extension(name);
  if (!g_ascii_strcasecmp(extension, plan->assembly_extension))
    return INPUT_ASSEMBLY;
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (!g_ascii_strcasecmp(extension, kinds[i].extension))
      return kinds[i].kind;
  return strcmp(name, "-") ? INPUT_LINKER_FILE : INPUT_C;
}

const struct input *plan_add_input(struct plan *plan, enum input_kind kind, const char *name,
                                   const struct settings *settings) {
  struct input *input = ARENA_NEW(plan->arena, struct input);
  *input = (struct input){kind ? kind : kind_by_extension(plan, name), name, name, settings};
  if (input_is_source(input)) {
    const char *found = strcmp(name, "-") ? path_find(plan, name) : "/dev/stdin";
    input->path = found ? found : name;
  }
  g_ptr_array_add(plan->inputs, input);
  return input;
}

bool input_has_ir(const struct input *input) {
  return input->kind == INPUT_C || input->kind == INPUT_IR;
}

bool input_is_source(const struct input *input) {
  return input_has_ir(input) || input->kind == INPUT_ASSEMBLY;
}

bool plan_has_failed(const struct plan *plan) {
  return plan->failed_earlier || plan->diag.errors;
}

void plan_begin_step(struct plan *plan, const struct settings *settings) {
  plan->failed_earlier = plan_has_failed(plan);
  plan->diag = (struct diagnostics){.no_warnings = settings->no_warnings,
                                    .warnings_are_errors = settings->warnings_are_errors};
}

void plan_report_ignored(struct plan *plan, struct location where, const char *option,
                         const char *reason) {
  if (g_hash_table_add(plan->ignored_options, arena_strdup(plan->arena, option)))
    diag_note(&plan->diag, where, "'%s' is ignored: %s", option, reason);
}
