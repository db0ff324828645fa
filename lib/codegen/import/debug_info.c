/* Source lines, the calls that inlining has brought them through, and the source's variables. */
#include "import.h"

#include "c2xx/ir_debug.h"

#include <llvm-c/DebugInfo.h>

static const char *file_name(struct importer *im, const char *text, unsigned length) {
  const char *name = g_hash_table_lookup(im->file_names, text);
  if (!name) {
    name = arena_strndup(im->module->arena, text, length);
    g_hash_table_insert(im->file_names, (char *)text, (char *)name);
  }
  return name;
}

static const struct inlined_call *inlined_call_of(struct importer *im, LLVMMetadataRef location) {
  LLVMMetadataRef site = location ? LLVMDILocationGetInlinedAt(location) : NULL;
  struct inlined_call *call = site ? g_hash_table_lookup(im->inlined_calls, site) : NULL;
  if (!site || call)
    return call;
  unsigned length = 0;
  const char *file =
      LLVMDIFileGetFilename(LLVMDIScopeGetFile(LLVMDILocationGetScope(site)), &length);
  call = ARENA_NEW(im->module->arena, struct inlined_call);
  call->callee =
      arena_own(im->module->arena, ir_debug_function_name(im->context, location), g_free);
  call->site = (struct source_line){file_name(im, file, length), LLVMDILocationGetLine(site), true,
                                    inlined_call_of(im, site)};
  call->depth = call->site.inlined ? call->site.inlined->depth + 1 : 1;
  g_hash_table_insert(im->inlined_calls, site, call);
  return call;
}

struct source_line line_of(struct importer *im, LLVMValueRef source) {
  unsigned line = LLVMGetDebugLocLine(source), length = 0;
  const char *text = line ? LLVMGetDebugLocFilename(source, &length) : NULL;
  if (!text || !LLVMIsAInstruction(source))
    return (struct source_line){.file = text ? file_name(im, text, length) : NULL,
                                .line = text ? line : 0};
  return (struct source_line){file_name(im, text, length), line, LLVMGetDebugLocColumn(source) != 0,
                              inlined_call_of(im, LLVMInstructionGetDebugLoc(source))};
}

static const struct node *first_part(struct importer *im, LLVMValueRef source) {
  return source && g_hash_table_contains(im->values, source) ? import_value(im, source).parts[0]
                                                             : NULL;
}

/* A function with a convention of its own may get each part of a wide integer in another place. */
static const struct node *whole_argument(struct importer *im, LLVMValueRef source) {
  const struct node *first = first_part(im, source);
  return first && im->b.fn->is_private && import_value(im, source).count > 1 ? NULL : first;
}

void import_debug_variables(struct importer *im, LLVMValueRef source) {
  struct function *fn = im->b.fn;
  fn->returns_long_long = im->result_address != NULL;
  fn->returns_result = !im->result_address && ir_debug_has_result(source);
  fn->debug_variables = arena_array(fn->arena, sizeof(struct debug_variable));
  const GArray *variables = ir_debug_variables(fn->arena, source);
  for (unsigned i = 0; i < variables->len; i++) {
    const struct ir_debug_variable *it = &g_array_index(variables, struct ir_debug_variable, i);
    const struct node *argument = whole_argument(im, it->argument),
                      *object = first_part(im, it->object);
    struct debug_variable variable = {.name = it->name,
                                      .type = it->type,
                                      .scope = it->scope,
                                      .parameter = argument ? argument->variable : NULL,
                                      .is_kept = it->is_kept,
                                      .object = object ? object->variable : NULL,
                                      .static_object = object ? object->symbol : NULL};
    if (it->is_constant)
      variable.constant =
          it->base ? arena_printf(fn->arena, "%s%+d", symbol_of(im, it->base)->name, it->offset)
                   : arena_printf(fn->arena, "%d", it->offset);
    g_array_append_val(fn->debug_variables, variable);
  }
}
