/* Compilation at link time.
 *
 * An -O4 object carries its unoptimized IR beside its code. Before the link, the linker surveys the
 * inputs and says which objects may be replaced, and which names the rest refer to. Their IR is
 * merged and compiled as one object, which the link takes in their place. */
#include "plan.h"

#include "c2xx/ir_tools.h"
#include "c2xx/opt.h"

#include <llvm-c/Core.h>

void link_time_store_ir(struct coff_object *object, GBytes *bitcode) {
  coff_put_blob(object, COFF_BLOB_IR, COFF_IR_VERSION, g_bytes_get_data(bitcode, NULL),
                g_bytes_get_size(bitcode));
}

LLVMModuleRef link_time_load_ir(struct plan *plan, const char *name, GBytes *contents) {
  g_autoptr(coff_object) object =
      coff_parse(&plan->diag, name, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents));
  const struct coff_blob *blob =
      object ? coff_get_blob(&plan->diag, object, COFF_BLOB_IR, COFF_IR_VERSION) : NULL;
  if (!blob)
    return NULL;
  g_autoptr(GBytes) bitcode = g_bytes_new(blob->data, blob->size_bytes);
  return opt_read_bitcode(plan->context, bitcode, name, &plan->diag);
}

static void add_symbol(struct coff_object *object, LLVMValueRef global) {
  size_t length;
  const char *name = LLVMGetValueName2(global, &length);
  LLVMLinkage linkage = LLVMGetLinkage(global);
  bool is_defined = !LLVMIsDeclaration(global) && linkage != LLVMAvailableExternallyLinkage;
  if (linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage ||
      g_str_has_prefix(name, "llvm.") || (!is_defined && !LLVMGetFirstUse(global)))
    return;
  bool is_weak = linkage != LLVMExternalLinkage && linkage != LLVMAvailableExternallyLinkage;
  struct coff_symbol *symbol =
      coff_add_symbol(object, name, is_weak ? COFF_CLASS_WEAK : COFF_CLASS_EXTERNAL);
  if (is_defined) {
    symbol->place = COFF_IN_SECTION;
    symbol->section = object->sections->pdata[0];
  }
}

GBytes *link_time_placeholder(struct plan *plan, LLVMModuleRef module, const char *name) {
  g_autoptr(coff_object) object = coff_object_new(name);
  coff_add_section(object, ".text", COFF_TEXT);
  IR_FOR_FUNCTIONS (function, module)
    add_symbol(object, function);
  IR_FOR_GLOBALS (variable, module)
    add_symbol(object, variable);
  for (LLVMValueRef a = LLVMGetFirstGlobalAlias(module); a; a = LLVMGetNextGlobalAlias(a))
    add_symbol(object, a);
  g_autoptr(GBytes) bitcode = opt_write_bitcode(module);
  link_time_store_ir(object, bitcode);
  return translate_to_bytes(plan, object);
}

static const char *const *names_of(struct plan *plan, GPtrArray *names) {
  GPtrArray *list = string_list_new(plan);
  g_ptr_array_extend(list, names, NULL, NULL);
  return string_list(list);
}

LLVMModuleRef link_time_merge(struct plan *plan, const struct link_survey *survey) {
  LLVMModuleRef program = NULL;
  FOR_EACH (const struct link_ir_object, object, survey->ir_objects) {
    LLVMModuleRef module = link_time_load_ir(plan, object->name, object->contents);
    for (guint i = 0; module && i < object->replaced_names->len; i++)
      opt_drop_definition(module, object->replaced_names->pdata[i]);
    if (module)
      translate_merge(plan, &program, module);
  }
  for (guint i = 0; program && i < survey->synonyms->len; i += 2)
    opt_identify(program, survey->synonyms->pdata[i], survey->synonyms->pdata[i + 1]);
  return program;
}

struct translation link_time_translation(struct plan *plan, const struct link_survey *survey,
                                         unsigned level) {
  struct translation translation = {
      .name = plan->output_path ? plan->output_path : "a.out",
      .settings = plan->settings,
      .level = level,
  };
  if (level == LEVEL_WHOLE_PROGRAM) {
    translation.outside_names = names_of(plan, survey->outside_names);
    translation.unmaskable_names = names_of(plan, survey->unmaskable_names);
    translation.daram_words = survey->daram_words;
    translation.ram_words = survey->ram_words;
    translation.has_standard_runtime = survey->has_standard_runtime;
    translation.initializes_before_main = survey->initializes_before_main;
  }
  return translation;
}
