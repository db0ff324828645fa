/* Attributes and metadata by name, the same for functions, globals and instructions. */
#include "c2xx/ir_tools.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static unsigned flag_kind(const char *name) {
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  g_assert(kind != 0);
  return kind;
}

LLVMAttributeRef ir_flag(LLVMContextRef context, const char *name, uint64_t value) {
  return LLVMCreateEnumAttribute(context, flag_kind(name), value);
}

void ir_add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, LLVMAttributeRef attribute) {
  if (LLVMIsAFunction(holder))
    LLVMAddAttributeAtIndex(holder, index, attribute);
  else
    LLVMAddCallSiteAttribute(holder, index, attribute);
}

void ir_add_flag(LLVMValueRef holder, const char *name) {
  ir_add_attribute(holder, LLVMAttributeFunctionIndex, ir_flag(ir_context(holder), name, 0));
}

bool ir_has_flag(LLVMValueRef holder, const char *name) {
  return (LLVMIsAFunction(holder) ? LLVMGetEnumAttributeAtIndex : LLVMGetCallSiteEnumAttribute)(
      holder, LLVMAttributeFunctionIndex, flag_kind(name));
}

void ir_remove_flag(LLVMValueRef function, const char *name) {
  LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, flag_kind(name));
}

void ir_add_tag(LLVMValueRef holder, const char *name, const char *value) {
  LLVMAttributeRef tag =
      LLVMCreateStringAttribute(ir_context(holder), name, strlen(name), value, strlen(value));
  ir_add_attribute(holder, LLVMAttributeFunctionIndex, tag);
}

bool ir_has_tag(LLVMValueRef function, const char *name) {
  return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
}

void ir_remove_tag(LLVMValueRef function, const char *name) {
  LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
}

LLVMAttributeIndex ir_parameter_slot(LLVMValueRef parameter) {
  LLVMAttributeIndex slot = 1;
  while ((parameter = LLVMGetPreviousParam(parameter)))
    slot++;
  return slot;
}

bool ir_parameter_has_flag(LLVMValueRef parameter, const char *name) {
  return LLVMGetEnumAttributeAtIndex(LLVMGetParamParent(parameter), ir_parameter_slot(parameter),
                                     flag_kind(name));
}

void ir_add_parameter_tag(LLVMValueRef parameter, const char *name, const char *value) {
  ir_add_attribute(
      LLVMGetParamParent(parameter), ir_parameter_slot(parameter),
      LLVMCreateStringAttribute(ir_context(parameter), name, strlen(name), value, strlen(value)));
}

char *ir_get_parameter_tag(LLVMValueRef parameter, const char *name) {
  LLVMAttributeRef tag = LLVMGetStringAttributeAtIndex(
      LLVMGetParamParent(parameter), ir_parameter_slot(parameter), name, strlen(name));
  unsigned length = 0;
  const char *text = tag ? LLVMGetStringAttributeValue(tag, &length) : NULL;
  return g_strndup(text, length);
}

static LLVMMetadataRef string(LLVMContextRef context, const char *text) {
  return LLVMMDStringInContext2(context, text, strlen(text));
}

LLVMMetadataRef ir_string_node(LLVMContextRef context, const char *const *strings) {
  g_autoptr(GPtrArray) operands = g_ptr_array_new();
  for (; strings && *strings; strings++)
    g_ptr_array_add(operands, string(context, *strings));
  return LLVMMDNodeInContext2(context, (LLVMMetadataRef *)operands->pdata, operands->len);
}

GStrv ir_node_strings(LLVMValueRef node) {
  unsigned count = LLVMGetMDNodeNumOperands(node);
  GStrv strings = g_new0(char *, count + 1);
  for (unsigned i = 0; i < count; i++) {
    unsigned length = 0;
    const char *text = LLVMGetMDString(LLVMGetOperand(node, i), &length);
    strings[i] = g_strndup(text ? text : "", length);
  }
  return strings;
}

static unsigned metadata_kind(LLVMValueRef holder, const char *name) {
  return LLVMGetMDKindIDInContext(ir_context(holder), name, strlen(name));
}

static void attach(LLVMValueRef holder, const char *kind, LLVMMetadataRef node) {
  if (LLVMIsAInstruction(holder))
    LLVMSetMetadata(holder, metadata_kind(holder, kind),
                    LLVMMetadataAsValue(ir_context(holder), node));
  else
    LLVMGlobalSetMetadata(holder, metadata_kind(holder, kind), node);
}

void ir_set_metadata(LLVMValueRef holder, const char *kind, const char *const *strings) {
  attach(holder, kind, ir_string_node(ir_context(holder), strings));
}

LLVMValueRef ir_get_metadata(LLVMValueRef holder, const char *kind) {
  unsigned wanted = metadata_kind(holder, kind);
  if (LLVMIsAInstruction(holder))
    return LLVMGetMetadata(holder, wanted);
  size_t count = 0;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(holder, &count);
  LLVMValueRef node = NULL;
  for (unsigned i = 0; i < count; i++)
    if (LLVMValueMetadataEntriesGetKind(entries, i) == wanted)
      node =
          LLVMMetadataAsValue(ir_context(holder), LLVMValueMetadataEntriesGetMetadata(entries, i));
  LLVMDisposeValueMetadataEntries(entries);
  return node;
}

/* A loop's node names itself first, which takes a placeholder to build. */
void ir_add_loop_property(LLVMValueRef branch, const char *name, LLVMValueRef value) {
  LLVMContextRef context = ir_context(branch);
  LLVMValueRef old = ir_get_metadata(branch, "llvm.loop");
  LLVMMetadataRef self = LLVMTemporaryMDNode(context, NULL, 0);
  LLVMMetadataRef property[] = {string(context, name), value ? LLVMValueAsMetadata(value) : NULL};
  g_autoptr(GPtrArray) operands = g_ptr_array_new();
  g_ptr_array_add(operands, self);
  for (int i = 1; old && i < LLVMGetNumOperands(old); i++)
    g_ptr_array_add(operands, LLVMValueAsMetadata(LLVMGetOperand(old, i)));
  g_ptr_array_add(operands, LLVMMDNodeInContext2(context, property, value ? 2 : 1));
  LLVMMetadataRef node =
      LLVMMDNodeInContext2(context, (LLVMMetadataRef *)operands->pdata, operands->len);
  LLVMMetadataReplaceAllUsesWith(self, node);
  attach(branch, "llvm.loop", node);
}

void ir_set_unrolling(LLVMValueRef branch, unsigned copies) {
  if (copies == IR_NEVER_UNROLL)
    ir_add_loop_property(branch, "llvm.loop.unroll.disable", NULL);
  else
    ir_add_loop_property(branch, "llvm.loop.unroll.count",
                         LLVMConstInt(LLVMInt32TypeInContext(ir_context(branch)), copies, false));
}

bool ir_has_loop_property(LLVMValueRef branch, const char *prefix) {
  LLVMValueRef loop = ir_get_metadata(branch, "llvm.loop");
  for (int i = 1; loop && i < LLVMGetNumOperands(loop); i++) {
    g_auto(GStrv) property = ir_node_strings(LLVMGetOperand(loop, i));
    if (g_str_has_prefix(property[0], prefix))
      return true;
  }
  return false;
}

bool ir_has_unrolling(LLVMValueRef branch) {
  return ir_has_loop_property(branch, "llvm.loop.unroll.");
}
