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

bool ir_has_flag(LLVMValueRef function, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, flag_kind(name));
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

static LLVMMetadataRef unrolling_property(LLVMContextRef context, unsigned copies) {
  if (copies == IR_NEVER_UNROLL)
    return ir_string_node(context, (const char *[]){"llvm.loop.unroll.disable", NULL});
  LLVMValueRef count = LLVMConstInt(LLVMInt32TypeInContext(context), copies, false);
  LLVMMetadataRef operands[] = {string(context, "llvm.loop.unroll.count"),
                                LLVMValueAsMetadata(count)};
  return LLVMMDNodeInContext2(context, operands, G_N_ELEMENTS(operands));
}

/* A loop's node names itself first, which takes a placeholder to build. */
void ir_set_unrolling(LLVMValueRef branch, unsigned copies) {
  LLVMContextRef context = ir_context(branch);
  LLVMMetadataRef self = LLVMTemporaryMDNode(context, NULL, 0);
  LLVMMetadataRef operands[] = {self, unrolling_property(context, copies)};
  LLVMMetadataRef node = LLVMMDNodeInContext2(context, operands, G_N_ELEMENTS(operands));
  LLVMMetadataReplaceAllUsesWith(self, node);
  attach(branch, "llvm.loop", node);
}
