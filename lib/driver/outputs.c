/* Writing the driver's own outputs, and the make rules that say what they were made from. */
#include "plan.h"

#include "c2xx/command.h"

#include <errno.h>
#include <string.h>

static bool is_input(const struct plan *plan, const char *path) {
  FOR_EACH (const struct input, input, plan->inputs) {
    if ((input_is_source(input) || input->kind == INPUT_LINKER_FILE) &&
        file_is_same(path, input->path))
      return true;
  }
  const GPtrArray *profiles = plan->placement.profiles;
  for (unsigned i = 0; profiles && i < profiles->len; i++)
    if (file_is_same(path, profiles->pdata[i]))
      return true;
  return (plan->project_path && file_is_same(path, plan->project_path)) ||
         (plan->device_name && file_is_same(path, plan->device_name));
}

static bool is_allowed(struct plan *plan, const char *path) {
  if (!is_input(plan, path))
    return true;
  diag_error(&plan->diag, NOWHERE, "'%s' is an input, and would be overwritten", path);
  return false;
}

/* Standard output, and the likes of /dev/null, may take several outputs. */
static bool is_plain_file(const char *path) {
  return strcmp(path, "-") != 0 &&
         (g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_test(path, G_FILE_TEST_EXISTS));
}

static void check_named(struct plan *plan, GHashTable *named, const char *path) {
  if (path && is_allowed(plan, path) && is_plain_file(path) &&
      !g_hash_table_add(named, g_canonicalize_filename(path, NULL)))
    diag_error(&plan->diag, NOWHERE, "'%s' is named for two outputs", path);
}

void output_check_names(struct plan *plan) {
  g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  check_named(plan, named, plan->output_path);
  check_named(plan, named, plan->link.map_path);
  check_named(plan, named, plan->placement.model_path);
  check_named(plan, named, plan->fit_report_path);
  if (plan->stage != STAGE_DEPENDENCIES) /* where -MF stands in for -o */
    check_named(plan, named, plan->dependencies.path);
  const GPtrArray *reports = plan->placement.reports;
  for (unsigned i = 0; reports && i < reports->len; i++)
    check_named(plan, named, reports->pdata[i]);
}

bool output_make_folder(struct plan *plan, const char *folder) {
  if (!folder || !g_mkdir_with_parents(folder, 0777))
    return true;
  diag_error(&plan->diag, NOWHERE, "cannot make the folder '%s': %s", folder, g_strerror(errno));
  return false;
}

bool output_write(struct plan *plan, const char *path, const void *data, size_t size_bytes) {
  return is_allowed(plan, path) && file_write(&plan->diag, path, data, size_bytes);
}

bool output_write_text(struct plan *plan, const char *path, const char *text) {
  return output_write(plan, path, text, strlen(text));
}

bool output_keep(struct plan *plan, const char *folder, const char *name, const char *extension,
                 const void *data, size_t size_bytes) {
  /* A later step that ignores letter case might read an older file, so that is replaced. */
  g_autofree char *older =
      plan->has_dos_names ? file_find(folder, path_derive(plan, NULL, name, extension)) : NULL;
  const char *path = older ? older : path_derive(plan, folder, name, extension);
  return output_make_folder(plan, folder) && output_write(plan, path, data, size_bytes);
}

static void append_for_make(GString *out, const char *path) {
  for (; *path; path++) {
    if (strchr(" \t#:", *path))
      g_string_append_c(out, '\\');
    else if (*path == '$')
      g_string_append_c(out, '$');
    g_string_append_c(out, *path);
  }
}

static bool is_source(const struct plan *plan, const char *path) {
  for (unsigned i = 0; i < plan->inputs->len; i++)
    if (!strcmp(((const struct input *)plan->inputs->pdata[i])->path, path))
      return true;
  return false;
}

const char *output_dependency_rule(struct plan *plan, const char *product) {
  const struct dependency_options *options = &plan->dependencies;
  g_autofree char *system_folder = command_data_path("include");
  g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GString) rule = g_string_new(options->target);
  g_autoptr(GString) empty_rules = g_string_new(NULL);
  if (!options->target)
    append_for_make(rule, product);
  g_string_append_c(rule, ':');
  for (unsigned i = 0; i < plan->files_read->len; i++) {
    char *path = plan->files_read->pdata[i];
    if ((options->omit_system_headers && g_str_has_prefix(path, system_folder)) ||
        !g_hash_table_add(listed, path))
      continue;
    g_string_append(rule, i ? " \\\n  " : " ");
    append_for_make(rule, path);
    if (options->phony_targets && !is_source(plan, path)) {
      append_for_make(empty_rules, path);
      g_string_append(empty_rules, ":\n");
    }
  }
  g_ptr_array_set_size(plan->files_read, 0);
  return arena_printf(plan->arena, "%s\n%s", rule->str, empty_rules->str);
}

void output_write_dependencies(struct plan *plan, const char *product) {
  const char *path = plan->dependencies.path;
  if (plan->dependencies.wanted)
    output_write_text(plan, path ? path : path_with_extension(plan, product, ".d"),
                      output_dependency_rule(plan, product));
}
