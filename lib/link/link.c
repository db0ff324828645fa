/* A link, step by step. Each step reports all that it can before the link stops. */
#include "c2xx/assessment.h"
#include "c2xx/files.h"
#include "c2xx/place.h"
#include "input/input.h"
#include "layout/layout.h"
#include "numbered.h"
#include "output/output.h"
#include "place/hooks.h"
#include "stack/hooks.h"
#include "startup/startup.h"
#include "timing/hooks.h"

static void choose_paths(struct link *link) {
  struct settings *settings = &link->settings;
  const struct link_request *request = link->request;
  const char *output_name = settings->output_path ? settings->output_path : "a.out";
  settings->output_path =
      request->output_path ? request->output_path : path_for_output(link, output_name);
  if (request->map_path || settings->map_path)
    settings->map_path =
        request->map_path ? request->map_path : path_for_output(link, settings->map_path);
}

static void add_paths(GPtrArray *paths, const GPtrArray *more) {
  if (more)
    g_ptr_array_extend(paths, (GPtrArray *)more, NULL, NULL);
}

/* Neither file need exist yet. */
static bool paths_clash(const char *a, const char *b) {
  g_autofree char *first = g_canonicalize_filename(a, NULL),
                  *second = g_canonicalize_filename(b, NULL);
  return file_is_same(a, b) ||
         (!strcmp(first, second) && strcmp(a, "-") != 0 && !g_file_test(a, G_FILE_TEST_EXISTS));
}

static void check_paths(struct link *link) {
  const struct place_options *placement =
      link->request->placement ? link->request->placement : &(struct place_options){0};
  g_autoptr(GPtrArray) paths = g_ptr_array_new();
  add_paths(paths, link->input_paths);
  add_paths(paths, placement->profiles);
  add_paths(paths, placement->loop_bound_files);
  guint input_count = paths->len;
  const char *outputs[] = {link->settings.output_path, link->settings.map_path,
                           placement->model_path};
  for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
    if (outputs[i])
      g_ptr_array_add(paths, (char *)outputs[i]);
  }
  add_paths(paths, placement->reports);
  add_paths(paths, placement->timing_reports);
  for (guint output = input_count; output < paths->len; output++) {
    for (guint other = 0; other < output; other++) {
      if (paths_clash(paths->pdata[output], paths->pdata[other]))
        diag_error(link->diag, NOWHERE, "the output would overwrite %s '%s'",
                   other < input_count ? "the input" : "another output,",
                   (char *)paths->pdata[other]);
    }
  }
}

static void gather(struct link *link) {
  defaults_add_commands(link);
  defaults_add_sections(link);
  resolve_relocations(link);
  if (link_failed(link))
    return;
  extents_apply(link);
  replaced_apply(link);
  helpers_copy(link);
  cinit_prepare(link);
  outputs_gather(link);
  cinit_leave_to_loader(link);
  targets_resolve(link);
}

static struct link_totals totals_of(const struct link *link) {
  struct link_totals totals = {.stack_words = link->stack_words, .heap_words = link->heap_words};
  FOR_EACH (struct segment, segment, link->segments) {
    if (segment_is_loaded(segment) && segment->load.page == SPACE_PROGRAM)
      totals.program_words += segment->size_words;
    if (segment_is_real(segment) && segment->run.page == SPACE_DATA)
      totals.data_words += segment->size_words;
  }
  return totals;
}

static void write_outputs(struct link *link, const struct coff_object *image,
                          const char *analyses) {
  if (link->request->trial)
    return;
  struct coff_object file = *image;
  file.version = link->settings.coff_version;
  g_autoptr(GBytes) bytes = coff_serialize(link->diag, &file);
  if (bytes && link->settings.map_path && image->executable) {
    g_autoptr(GString) map = map_make(link, image, analyses);
    file_write(link->diag, link->settings.map_path, map->str, map->len);
  }
  if (!link_failed(link))
    file_write(link->diag, link->settings.output_path, g_bytes_get_data(bytes, NULL),
               g_bytes_get_size(bytes));
}

/* The map shows what takes the room. */
static void write_map_of_overflow(struct link *link) {
  struct diagnostics *diag = link->diag, silent = SILENT_DIAGNOSTICS;
  if (!link->settings.map_path || link->request->trial)
    return;
  link->diag = &silent;
  g_autoptr(GString) map = map_make(link, image_make(link), stacks_check(graph_recover(link)));
  link->diag = diag;
  g_string_append(map,
                  "\nTHE LINK FAILED, and no image was written. What did not fit is shown at the\n"
                  "start of its range.\n");
  file_write(diag, link->settings.map_path, map->str, map->len);
}

/* The first layout is a draft, from which the linker learns what the program needs. */
static bool lay_out(struct link *link) {
  link_layout(link, false);
  if (link_infers_device(link))
    device_infer(link);
  struct graph *graph = graph_recover(link);
  stacks_choose_size(graph);
  numbered_keep_clear(graph);
  bool fits = link_layout(link, true);
  numbered_explain(link);
  return fits;
}

static void note_trial(const struct link *link, bool overflows) {
  struct link_trial *trial = link->request->trial;
  if (trial) {
    trial->program_words = totals_of(link).program_words;
    trial->overflows = overflows;
  }
}

static void link_executable(struct link *link) {
  gather(link);
  if (link_failed(link))
    return;
  if (!lay_out(link)) {
    note_trial(link, true);
    write_map_of_overflow(link);
    return;
  }
  struct placer *placer = place_link(link);
  note_trial(link, false);
  layout_check(link);
  extents_check(link);
  struct coff_object *image = image_make(link);
  password_check(link, image);
  if (link_failed(link))
    return;
  struct graph *graph = graph_recover(link);
  g_autoptr(GString) analyses = g_string_new(stacks_check(graph));
  stacks_check_arp(graph);
  const struct document *timing = timing_check(graph);
  if (timing) {
    g_string_append(analyses, "\nWORST-CASE TIMING\n\n");
    document_append_text(analyses, timing);
  }
  timing_store_stated(graph, image);
  place_finish(placer, graph, image, timing);
  if (!link_failed(link))
    write_outputs(link, image, analyses->str);
}

static void link_partly(struct link *link) {
  if (link->settings.map_path)
    diag_warning(link->diag, NOWHERE, "no map is written with -r, which gives nothing an address");
  write_outputs(link, partial_object_make(link), NULL);
}

bool link_run(const struct link_request *request, struct diagnostics *diag,
              struct link_totals *totals) {
  struct arena *arena = arena_new();
  struct link *link = link_open(request, diag, arena, false);
  if (!link_failed(link)) {
    choose_paths(link);
    check_paths(link);
  }
  if (!link_failed(link) && link->settings.is_relocatable)
    link_partly(link);
  else if (!link_failed(link))
    link_executable(link);
  bool succeeded = !link_failed(link);
  if (succeeded && totals)
    *totals = totals_of(link);
  arena_free(arena);
  return succeeded;
}

const struct assessment *link_assess(const struct link_request *request, bool places,
                                     struct arena *arena) {
  struct arena *link_arena = arena_new();
  struct link *link = link_open(request, &SILENT_DIAGNOSTICS, link_arena, false);
  if (!link_failed(link))
    gather(link);
  const struct assessment *assessment = NULL;
  if (!link_failed(link)) {
    lay_out(link);
    link->earlier_errors = link->diag->errors; /* an overflow is no obstacle */
    assessment = place_assess(link, places, arena);
  }
  arena_free(link_arena);
  return assessment;
}
