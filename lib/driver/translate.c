/* The stages that take one source, or one unit of several, to an object. All run in this process
 * and hand their results on in memory. */
#include "plan.h"

#include "c2xx/codegen.h"
#include "c2xx/command.h"
#include "c2xx/estimate.h"
#include "c2xx/front.h"
#include "c2xx/ir.h"
#include "c2xx/irgen.h"
#include "c2xx/opt.h"

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <string.h>

/* Named metadata: the --max-repeat of each source that a module came from. It travels with the IR,
 * so that the bound holds when the code is made at link time. */
static const char max_repeat_metadata[] = "c2xx.max_repeat";

static struct front_options front_options_of(struct plan *plan, const struct settings *settings) {
  GPtrArray *macros = string_list_new(plan);
  if (settings->level)
    g_ptr_array_add(macros, "D__OPTIMIZE__");
  if (settings->level && settings->for_space)
    g_ptr_array_add(macros, "D__OPTIMIZE_SIZE__");
  if (!settings->level || settings->no_inline)
    g_ptr_array_add(macros, "D__NO_INLINE__");
  g_ptr_array_extend(macros, settings->macros, NULL, NULL);

  GPtrArray *system_folders = string_list_new(plan);
  g_ptr_array_extend(system_folders, settings->system_folders, NULL, NULL);
  if (!settings->no_standard_includes)
    g_ptr_array_add(system_folders, arena_own(plan->arena, command_data_path("include"), g_free));
  g_ptr_array_extend(system_folders, settings->late_folders, NULL, NULL);

  return (struct front_options){
      .include_folders = string_list(settings->include_folders),
      .system_folders = string_list(system_folders),
      .macros = string_list(macros),
      .forced_includes = string_list(settings->forced_includes),
      .warnings = string_list(settings->warnings),
      .legacy = settings->legacy,
      .c89 = settings->c89,
      .gnu89_inline = settings->gnu89_inline,
      .unsigned_char = settings->unsigned_char,
      .trigraphs = settings->trigraphs,
      .no_line_markers = settings->no_line_markers,
      .list_macros = settings->list_macros,
  };
}

static struct unit *parse(struct plan *plan, const struct input *source) {
  struct front_options options = front_options_of(plan, source->settings);
  struct front_input input = {.path = source->path, .files_read = plan->files_read};
  return front_parse(&input, &options, &plan->diag);
}

const char *translate_to_text(struct plan *plan, const struct input *source) {
  g_autoptr(GString) text = g_string_new(NULL);
  if (plan->stage <= STAGE_PREPROCESS) {
    struct front_options options = front_options_of(plan, source->settings);
    struct front_input input = {.path = source->path, .files_read = plan->files_read};
    front_preprocess(&input, &options, &plan->diag, text);
  } else {
    struct unit *unit = arena_own(plan->arena, parse(plan, source), (GDestroyNotify)unit_free);
    if (unit && plan->stage == STAGE_TREE)
      unit_dump(unit, text);
  }
  return plan->diag.errors ? NULL : arena_strdup(plan->arena, text->str);
}

static LLVMModuleRef ir_of_c(struct plan *plan, const struct input *source) {
  const struct settings *settings = source->settings;
  struct unit *unit = parse(plan, source);
  if (!unit)
    return NULL;
  struct irgen_options options = {
      .optimize = settings->level > 0,
      .for_space = settings->for_space,
      .no_inline = settings->no_inline,
      .legacy = settings->legacy,
      .debug = settings->debug,
      .line_locations = settings->interleave_source,
      .reserve_ar6 = settings->reserve_ar6,
      .reserve_ar7 = settings->reserve_ar7,
  };
  LLVMModuleRef module = irgen_unit(plan->context, unit, &options);
  unit_free(unit);
  return module;
}

static LLVMModuleRef ir_of_text(struct plan *plan, const struct input *source) {
  g_autofree char *text = file_read_text(&plan->diag, NOWHERE, source->path);
  if (!text)
    return NULL;
  g_ptr_array_add(plan->files_read, g_strdup(source->path));
  /* The layout goes first, on the first line: the parser takes alignments from it. */
  g_autofree char *whole = g_strconcat("target datalayout = \"" IR_DATA_LAYOUT "\" ", text, NULL);
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRangeCopy(whole, strlen(whole), source->path);
  LLVMModuleRef module = NULL;
  char *message = NULL;
  if (LLVMParseIRInContext(plan->context, buffer, &module, &message))
    diag_error(&plan->diag, IN_FILE(source->path), "invalid IR: %s", g_strchomp(message));
  else
    opt_check(module, source->path, &plan->diag);
  LLVMDisposeMessage(message);
  return module;
}

static void record_max_repeat(struct plan *plan, LLVMModuleRef module, unsigned max_repeat) {
  LLVMValueRef number = LLVMConstInt(LLVMInt16TypeInContext(plan->context), max_repeat, false);
  LLVMAddNamedMetadataOperand(module, max_repeat_metadata,
                              LLVMMDNodeInContext(plan->context, &number, 1));
}

static unsigned least_max_repeat(LLVMModuleRef module, unsigned of_link) {
  unsigned count = LLVMGetNamedMetadataNumOperands(module, max_repeat_metadata);
  unsigned least = count && of_link == CODEGEN_DEFAULT_MAX_REPEAT ? CODEGEN_MAX_REPEAT : of_link;
  g_autofree LLVMValueRef *nodes = g_new(LLVMValueRef, count);
  LLVMGetNamedMetadataOperands(module, max_repeat_metadata, nodes);
  for (unsigned i = 0; i < count; i++)
    if (LLVMGetNumOperands(nodes[i]) == 1 && LLVMIsAConstantInt(LLVMGetOperand(nodes[i], 0)))
      least = MIN(least, LLVMConstIntGetZExtValue(LLVMGetOperand(nodes[i], 0)));
  return least;
}

LLVMModuleRef translate_to_ir(struct plan *plan, const struct input *source) {
  LLVMModuleRef module = source->kind == INPUT_C ? ir_of_c(plan, source) : ir_of_text(plan, source);
  if (module && plan->diag.errors)
    g_clear_pointer(&module, LLVMDisposeModule);
  if (module)
    record_max_repeat(plan, module, source->settings->max_repeat);
  return module;
}

bool translate_merge(struct plan *plan, LLVMModuleRef *unit, LLVMModuleRef module) {
  if (*unit)
    return opt_link(*unit, module, &plan->diag);
  *unit = module;
  return true;
}

void translate_optimize(struct plan *plan, LLVMModuleRef module,
                        const struct translation *translation) {
  struct opt_profile profile = {plan->counts, &plan->diag};
  if (translation->outside_names)
    opt_program(module,
                &(struct opt_surroundings){translation->outside_names,
                                           translation->unmaskable_names, translation->ram_words},
                &profile);
  else
    opt_module(module, translation->level, &profile);
}

const char *translate_to_assembly(struct plan *plan, LLVMModuleRef module,
                                  const struct translation *translation) {
  const struct settings *settings = translation->settings;
  struct codegen_options options = {
      .unrolled_size = translation->level >= LEVEL_ONE_UNIT  ? CODEGEN_FULL_UNROLLING
                       : translation->level == LEVEL_DEFAULT ? CODEGEN_MODEST_UNROLLING
                                                             : 0,
      .split_sections = settings->split_sections,
      .interleave_source = settings->interleave_source,
      .max_repeat = least_max_repeat(module, settings->max_repeat),
      .daram_words = translation->daram_words,
      .is_whole_program = translation->outside_names != NULL,
      .has_standard_runtime = translation->has_standard_runtime,
      .may_pool_constants = translation->initializes_before_main,
      .print_after = settings->print_after,
      .verified = verify_results(plan),
  };
  g_autoptr(GString) estimates = g_string_new(NULL);
  estimate_module(module, estimates);
  g_autoptr(GString) text = g_string_new(NULL);
  if (!codegen_module(module, &options, &plan->diag, text) || plan->diag.errors)
    return NULL;
  return arena_printf(plan->arena, "%s%s", text->str, estimates->str);
}

GBytes *translate_to_bytes(struct plan *plan, const struct coff_object *object) {
  if (!object || plan->diag.errors)
    return NULL;
  return arena_own(plan->arena, coff_serialize(&plan->diag, object), (GDestroyNotify)g_bytes_unref);
}

GBytes *translate_to_object(struct plan *plan, LLVMModuleRef module,
                            const struct translation *translation) {
  bool carries_ir = translation->level == LEVEL_WHOLE_PROGRAM && !translation->outside_names;
  g_autoptr(GBytes) bitcode = carries_ir ? opt_write_bitcode(module) : NULL;
  translate_optimize(plan, module, translation);
  const char *text = translate_to_assembly(plan, module, translation);
  g_autoptr(coff_object) object = text ? assemble_generated(plan, text, translation) : NULL;
  if (object && bitcode)
    link_time_store_ir(object, bitcode);
  return translate_to_bytes(plan, object);
}

struct translation translation_of(const struct input *source) {
  return (struct translation){
      .name = source->name, .settings = source->settings, .level = source->settings->level};
}

GBytes *translate_source_to_object(struct plan *plan, const struct input *source) {
  if (source->kind == INPUT_ASSEMBLY) {
    g_autoptr(coff_object) object = assemble_source(plan, source);
    return translate_to_bytes(plan, object);
  }
  LLVMModuleRef module = translate_to_ir(plan, source);
  if (!module)
    return NULL;
  struct translation translation = translation_of(source);
  GBytes *object = translate_to_object(plan, module, &translation);
  LLVMDisposeModule(module);
  return object;
}
