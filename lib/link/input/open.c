/* The start of a link, which the survey for -O4 shares. */
#include "input.h"

static struct link *link_new(const struct link_request *request, struct diagnostics *diag,
                             struct arena *arena) {
  struct link *link = ARENA_NEW(arena, struct link);
  *link = (struct link){
      .request = request,
      .device = request->device,
      .diag = diag,
      .earlier_errors = diag->errors,
      .arena = arena,
      .script = script_new(arena),
      .objects = arena_ptr_array(arena),
      .replaced_objects = arena_ptr_array(arena),
      .input_paths = arena_ptr_array(arena),
      .libraries = arena_ptr_array(arena),
      .own_object = ARENA_NEW(arena, struct object),
      .sections = arena_ptr_array(arena),
      .symbols = arena_ptr_array(arena),
      .symbols_by_name = arena_table(arena, g_str_hash, g_str_equal),
      .outputs = arena_ptr_array(arena),
      .outputs_by_name = arena_table(arena, g_str_hash, g_str_equal),
      .cinit_sources = arena_ptr_array(arena),
      .cinit_records = arena_array(arena, sizeof(struct cinit_record)),
      .segments = arena_ptr_array(arena),
  };
  *link->own_object = (struct object){.name = "<linker>",
                                      .file_name = "<linker>",
                                      .sections = arena_ptr_array(arena),
                                      .notes = arena_ptr_array(arena)};
  return link;
}

struct link *link_open(const struct link_request *request, struct diagnostics *diag,
                       struct arena *arena, bool keeps_all) {
  struct link *link = link_new(request, diag, arena);
  settings_start(link);
  inputs_read(link);
  settings_finish(link);
  link->settings.keeps_unused |= keeps_all;
  if (!link_failed(link))
    resolve_sections(link);
  if (!link_failed(link) && !link->objects->len)
    diag_error(diag, NOWHERE, "there are no objects to link");
  return link;
}
