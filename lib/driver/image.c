/* The last stage: an image or a library, from all inputs.
 *
 * Sources are linked from memory. From -O3 on, a C source first becomes a placeholder, so that its
 * code is made only once, together with that of the others (link_time.c). */
#include "plan.h"

#include <llvm-c/Core.h>

static bool is_compiled_at_link_time(const struct input *input) {
  return input_has_ir(input) && input->settings->level >= LEVEL_ONE_UNIT;
}

static const char *object_name(struct plan *plan, const struct input *source) {
  return path_with_extension(plan, source->name, plan->object_extension);
}

static void keep_object(struct plan *plan, const struct input *source, GBytes *object) {
  if (object && source->settings->keep_object)
    output_keep(plan, source->settings->object_folder, source->name, plan->object_extension,
                g_bytes_get_data(object, NULL), g_bytes_get_size(object));
}

static GBytes *finished_object(struct plan *plan, const struct input *source) {
  GBytes *object = translate_source_to_object(plan, source);
  keep_object(plan, source, object);
  return object;
}

static GBytes *placeholder(struct plan *plan, const struct input *source) {
  LLVMModuleRef module = translate_to_ir(plan, source);
  if (!module)
    return NULL;
  GBytes *object = link_time_placeholder(plan, module, object_name(plan, source));
  struct translation translation = translation_of(source);
  if (source->settings->keep_object)
    keep_object(plan, source, translate_to_object(plan, module, &translation));
  LLVMDisposeModule(module);
  return object;
}

static struct link_input linker_input(struct plan *plan, const struct input *input) {
  if (input->kind == INPUT_LIBRARY)
    return (struct link_input){.kind = LINK_LIBRARY, .name = input->name};
  if (input->kind == INPUT_LINKER_ARGUMENT)
    return (struct link_input){.kind = LINK_ARGUMENT, .name = input->name};
  if (input->kind == INPUT_LINKER_FILE)
    return (struct link_input){.kind = LINK_FILE, .name = input->name};
  plan_begin_step(plan, input->settings);
  GBytes *object =
      is_compiled_at_link_time(input) ? placeholder(plan, input) : finished_object(plan, input);
  return (struct link_input){LINK_FILE, object_name(plan, input), object, input->path};
}

/* The level of link-time compilation. With no level given, objects that carry IR ask for it. */
static unsigned link_level(const struct plan *plan) {
  unsigned level = plan->settings->level;
  bool may_meet_ir = false;
  FOR_EACH (const struct input, input, plan->inputs) {
    if (input_has_ir(input))
      level = MAX(level, input->settings->level);
    may_meet_ir |= !input_is_source(input);
  }
  bool is_given = plan->settings->level_is_given || level >= LEVEL_ONE_UNIT;
  return may_meet_ir && !is_given ? LEVEL_WHOLE_PROGRAM : level;
}

static bool survey_lists(const struct link_survey *survey, GBytes *contents) {
  for (unsigned i = 0; i < survey->ir_objects->len; i++)
    if (g_bytes_equal(((struct link_ir_object *)survey->ir_objects->pdata[i])->contents, contents))
      return true;
  return false;
}

/* A command file that places an object by name needs it apart from the others. Returns whether
 * there was any such placeholder. */
static bool finish_named_objects(struct plan *plan, const struct link_survey *survey,
                                 struct link_input *inputs) {
  bool found = false;
  for (unsigned i = 0; i < plan->inputs->len; i++) {
    const struct input *source = plan->inputs->pdata[i];
    if (!is_compiled_at_link_time(source) || survey_lists(survey, inputs[i].contents))
      continue;
    LLVMModuleRef module = link_time_load_ir(plan, inputs[i].name, inputs[i].contents);
    struct translation translation = translation_of(source);
    inputs[i].contents = translate_to_object(plan, module, &translation);
    LLVMDisposeModule(module);
    found = true;
  }
  return found;
}

static void compile_at_link_time(struct plan *plan, struct link_input *inputs, unsigned level) {
  const struct link_survey *survey = link_survey(&plan->link, &plan->diag, plan->arena);
  if (survey && finish_named_objects(plan, survey, inputs) && !plan->diag.errors)
    survey = link_survey(&plan->link, &plan->diag, plan->arena);
  if (plan->diag.errors)
    return;
  LLVMModuleRef program = link_time_merge(plan, survey);
  struct translation translation = link_time_translation(plan, survey, level);
  plan->link.whole_program_parts = program ? survey->ir_objects : NULL;
  if (plan->fits && !plan->diag.errors)
    plan->link.whole_program = fit_compile(plan, program, &translation);
  else if (program && !plan->diag.errors)
    plan->link.whole_program = translate_to_object(plan, program, &translation);
  if (program && level == LEVEL_WHOLE_PROGRAM && plan->placement.mode == PLACE_DEFAULT)
    plan->placement.mode = PLACE_STATIC;
  LLVMDisposeModule(program);
}

static void print_totals(const struct link_totals *totals) {
  printf("program: %u words\ndata: %u words, of which stack %u and heap %u\n",
         totals->program_words, totals->data_words, totals->stack_words, totals->heap_words);
}

void build_image(struct plan *plan) {
  struct link_input *inputs = ARENA_ARRAY(plan->arena, struct link_input, plan->inputs->len);
  for (unsigned i = 0; i < plan->inputs->len; i++)
    inputs[i] = linker_input(plan, plan->inputs->pdata[i]);
  plan_begin_step(plan, plan->settings);
  if (plan_has_failed(plan))
    return;

  struct link_request *request = &plan->link;
  request->inputs = inputs;
  request->input_count = plan->inputs->len;
  request->search_folders = string_list(plan->library_folders);
  request->output_path = plan->output_path;
  request->is_c_program = !plan->no_start_files;
  request->placement = &plan->placement;
  unsigned level = link_level(plan);
  if (level >= LEVEL_ONE_UNIT)
    compile_at_link_time(plan, inputs, level);

  struct link_totals totals;
  if (plan->diag.errors || !link_run(request, &plan->diag, &totals))
    return;
  output_write_dependencies(plan, plan->output_path ? plan->output_path : "a.out");
  if (plan->print_totals)
    print_totals(&totals);
}

void build_library(struct plan *plan) {
  g_autoptr(coff_archive) archive = coff_archive_new(plan->output_path);
  FOR_EACH (const struct input, source, plan->inputs) {
    if (!input_is_source(source))
      continue;
    plan_begin_step(plan, source->settings);
    GBytes *object = finished_object(plan, source);
    if (object)
      coff_archive_add(archive, path_derive(plan, NULL, source->name, plan->object_extension),
                       object);
  }
  if (!plan_has_failed(plan))
    coff_archive_write(&plan->diag, archive, plan->output_path);
}
