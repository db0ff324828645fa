/* Carries out a plan. Short of an image, each source has an output of its own; only from -O3 on may
 * several go into one, which -o names. */
#include "plan.h"

#include "c2xx/source_profile.h"

#include <llvm-c/Core.h>
#include <string.h>

/* The text of a unit at a stage from STAGE_RAW_IR to STAGE_ASSEMBLY. */
static const char *unit_text(struct plan *plan, LLVMModuleRef module,
                             const struct translation *translation) {
  if (plan->stage >= STAGE_IR)
    translate_optimize(plan, module, translation);
  if (plan->stage == STAGE_ASSEMBLY)
    return translate_to_assembly(plan, module, translation);
  return arena_own(plan->arena, LLVMPrintModuleToString(module),
                   (GDestroyNotify)LLVMDisposeMessage);
}

struct destination {
  const char *folder, *extension;
};

/* Where the product of a source goes without -o. */
static struct destination destination_of(const struct plan *plan, const struct input *source) {
  if (plan->stage == STAGE_OBJECT)
    return (struct destination){source->settings->object_folder, plan->object_extension};
  if (plan->stage == STAGE_ASSEMBLY)
    return (struct destination){source->settings->assembly_folder, plan->assembly_extension};
  return (struct destination){NULL, ".ll"};
}

static const char *default_product(struct plan *plan, const struct input *source) {
  struct destination to = destination_of(plan, source);
  return path_derive(plan, to.folder, source->name, to.extension);
}

static void write_product(struct plan *plan, const struct input *source, const void *data,
                          size_t size_bytes) {
  struct destination to = destination_of(plan, source);
  const char *path = plan->output_path;
  bool is_written =
      path ? output_write(plan, path, data, size_bytes)
           : output_keep(plan, to.folder, source->name, to.extension, data, size_bytes);
  bool is_file = path && strcmp(path, "-") != 0;
  if (is_written)
    output_write_dependencies(plan, is_file ? path : default_product(plan, source));
}

static void write_object(struct plan *plan, const struct input *source, GBytes *object) {
  if (object)
    write_product(plan, source, g_bytes_get_data(object, NULL), g_bytes_get_size(object));
}

static void finish_unit(struct plan *plan, const struct input *first, LLVMModuleRef module) {
  struct translation translation = translation_of(first);
  if (plan->whole_program) {
    translation.level = LEVEL_WHOLE_PROGRAM;
    translation.outside_names = string_list(string_list_new(plan));
    translation.has_standard_runtime = translation.initializes_before_main = true;
  }
  if (plan->stage == STAGE_OBJECT) {
    write_object(plan, first, translate_to_object(plan, module, &translation));
  } else {
    const char *text = unit_text(plan, module, &translation);
    if (text)
      write_product(plan, first, text, strlen(text));
  }
}

static void build_unit(struct plan *plan, struct input *const *sources, unsigned count) {
  LLVMModuleRef unit = NULL;
  bool is_good = true;
  for (unsigned i = 0; i < count; i++) {
    plan_begin_step(plan, sources[i]->settings);
    LLVMModuleRef module = translate_to_ir(plan, sources[i]);
    is_good &= module && translate_merge(plan, &unit, module);
  }
  if (is_good)
    finish_unit(plan, sources[0], unit);
  LLVMDisposeModule(unit);
}

/* The texts or rules of all sources go to one place, but for dspcl's .pp files. */
static void run_front_end(struct plan *plan, const GPtrArray *sources) {
  g_autoptr(GString) all = g_string_new(NULL);
  bool wants_rules = plan->stage == STAGE_DEPENDENCIES;
  FOR_EACH (const struct input, source, sources) {
    plan_begin_step(plan, source->settings);
    const char *text = translate_to_text(plan, source);
    const char *object = path_derive(plan, NULL, source->name, plan->object_extension);
    if (!text)
      continue;
    if (plan->preprocessed_extension)
      output_keep(plan, NULL, source->name, plan->preprocessed_extension, text, strlen(text));
    else
      g_string_append(all, wants_rules ? output_dependency_rule(plan, object) : text);
    if (!wants_rules)
      output_write_dependencies(plan, object);
  }
  const char *path =
      wants_rules && plan->dependencies.path ? plan->dependencies.path : plan->output_path;
  if (!plan_has_failed(plan) && plan->stage != STAGE_CHECK)
    output_write_text(plan, path ? path : "-", all->str);
}

static bool is_needed(const struct plan *plan, const struct input *input) {
  if (plan->stage <= STAGE_TREE)
    return input->kind == INPUT_C;
  return plan->stage < STAGE_OBJECT ? input_has_ir(input) : input_is_source(input);
}

static GPtrArray *needed_sources(struct plan *plan) {
  GPtrArray *sources = arena_ptr_array(plan->arena);
  FOR_EACH (struct input, input, plan->inputs) {
    if (is_needed(plan, input))
      g_ptr_array_add(sources, input);
    else if (!plan->project_path && (input_is_source(input) || input->kind == INPUT_LINKER_FILE))
      diag_warning(&plan->diag, IN_FILE(input->name), "not used, because the build stops earlier");
  }
  return sources;
}

static bool can_be_one_unit(const struct plan *plan, const GPtrArray *sources) {
  for (unsigned i = 0; i < sources->len; i++)
    if (!input_has_ir(sources->pdata[i]))
      return false;
  return plan->whole_program || plan->settings->level >= LEVEL_ONE_UNIT;
}

static bool check_products(struct plan *plan, const GPtrArray *sources) {
  g_autoptr(GHashTable) makers = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (struct input, source, sources) {
    const char *product = default_product(plan, source);
    const struct input *earlier = g_hash_table_lookup(makers, product);
    if (earlier && strcmp(earlier->name, source->name) != 0) {
      diag_error(&plan->diag, IN_FILE(source->name),
                 "its output '%s' would replace that of '%s'; compile it alone, with -o", product,
                 earlier->name);
      return false;
    }
    g_hash_table_insert(makers, (char *)product, source);
  }
  return true;
}

static void build_sources(struct plan *plan, const GPtrArray *sources) {
  struct input *const *each = (struct input *const *)sources->pdata;
  if (sources->len > 1 && (plan->output_path || plan->whole_program)) {
    if (can_be_one_unit(plan, sources))
      build_unit(plan, each, sources->len);
    else
      diag_error(&plan->diag, NOWHERE,
                 "-o names one output for %u sources; only C at -O3 or -O4 makes one of several",
                 sources->len);
    return;
  }
  if (!check_products(plan, sources))
    return;
  for (unsigned i = 0; i < sources->len; i++) {
    g_ptr_array_set_size(plan->files_read, 0);
    plan_begin_step(plan, each[i]->settings);
    if (input_has_ir(each[i]))
      build_unit(plan, &each[i], 1);
    else
      write_object(plan, each[i], translate_source_to_object(plan, each[i]));
  }
}

static bool check_plan(struct plan *plan) {
  if (!plan->inputs->len)
    diag_error(&plan->diag, NOWHERE, "no input files (--help shows how to call it)");
  if (plan->whole_program && plan->stage == STAGE_OBJECT)
    diag_error(&plan->diag, NOWHERE, "--whole-program makes no object; use -O4 -c, then link");
  plan->device_name = device_named(plan->device_name);
  plan->link.infers_device = !plan->device_name && plan->has_dos_names;
  output_check_names(plan);
  if (plan->device_name || plan->stage == STAGE_IMAGE)
    plan->link.device = arena_own(plan->arena, device_load(&plan->diag, plan->device_name),
                                  (GDestroyNotify)device_free);
  if (plan->placement.profiles && plan->stage >= STAGE_IR)
    plan->counts =
        arena_own(plan->arena, source_profile_load(&plan->diag, plan->placement.profiles),
                  (GDestroyNotify)source_profile_free);
  return !plan->diag.errors;
}

void build_run(struct plan *plan) {
  plan_begin_step(plan, plan->settings);
  if (!check_plan(plan))
    return;
  if (plan->stage == STAGE_IMAGE)
    build_image(plan);
  else if (plan->stage == STAGE_LIBRARY)
    build_library(plan);
  else if (plan->stage <= STAGE_TREE)
    run_front_end(plan, needed_sources(plan));
  else
    build_sources(plan, needed_sources(plan));
  verify_write_report(plan);
}
