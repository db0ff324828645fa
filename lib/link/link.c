/* A link, step by step. Each step reports all that it can before the link stops. */
#include "c2xx/files.h"
#include "input/input.h"
#include "layout/layout.h"
#include "output/output.h"
#include "place/hooks.h"
#include "stack/hooks.h"
#include "startup/startup.h"

static void choose_paths(struct link *link) {
  struct settings *settings = &link->settings;
  const struct link_request *request = link->request;
  const char *output_name = settings->output_path ? settings->output_path : "a.out";
  settings->output_path =
      request->output_path ? request->output_path : path_for_output(link, output_name);
  if (request->map_path || settings->map_path)
    settings->map_path =
        request->map_path ? request->map_path : path_for_output(link, settings->map_path);
  for (guint i = 0; i < link->input_paths->len; i++) {
    const char *path = link->input_paths->pdata[i];
    if (file_is_same(path, settings->output_path) ||
        (settings->map_path && file_is_same(path, settings->map_path)))
      diag_error(link->diag, NOWHERE, "the output would overwrite the input '%s'", path);
  }
}

static void gather(struct link *link) {
  defaults_add_commands(link);
  defaults_add_sections(link);
  resolve_relocations(link);
  if (link_failed(link))
    return;
  extents_apply(link);
  cinit_prepare(link);
  outputs_gather(link);
  cinit_leave_to_loader(link);
  targets_resolve(link);
}

static struct link_totals totals_of(const struct link *link) {
  struct link_totals totals = {.stack_words = link->stack_words, .heap_words = link->heap_words};
  FOR_EACH (segment, segment, link->segments) {
    if (segment_is_loaded(segment) && segment->load.page == SPACE_PROGRAM)
      totals.program_words += segment->size_words;
    if (segment_is_real(segment) && segment->run.page == SPACE_DATA)
      totals.data_words += segment->size_words;
  }
  return totals;
}

static void write_outputs(struct link *link, const struct coff_object *image,
                          const char *stack_table) {
  g_autoptr(GBytes) bytes = coff_serialize(link->diag, image);
  if (bytes && link->settings.map_path && image->executable) {
    g_autoptr(GString) map = map_make(link, image, stack_table);
    file_write(link->diag, link->settings.map_path, map->str, map->len);
  }
  if (!link_failed(link))
    file_write(link->diag, link->settings.output_path, g_bytes_get_data(bytes, NULL),
               g_bytes_get_size(bytes));
}

static void link_executable(struct link *link) {
  gather(link);
  if (link_failed(link))
    return;
  if (!link_layout(link, true))
    return;
  struct placer *placer = place_link(link);
  layout_check(link);
  struct coff_object *image = image_make(link);
  password_check(link, image);
  if (link_failed(link))
    return;
  const char *stack_table = stacks_check(link);
  place_finish(placer, image);
  if (!link_failed(link))
    write_outputs(link, image, stack_table);
}

bool link_run(const struct link_request *request, struct diagnostics *diag,
              struct link_totals *totals) {
  struct arena *arena = arena_new();
  struct link *link = link_open(request, diag, arena, false);
  if (!link_failed(link))
    choose_paths(link);
  if (!link_failed(link) && link->settings.is_relocatable)
    write_outputs(link, partial_object_make(link), NULL);
  else if (!link_failed(link))
    link_executable(link);
  bool succeeded = !link_failed(link);
  if (succeeded && totals)
    *totals = totals_of(link);
  arena_free(arena);
  return succeeded;
}
