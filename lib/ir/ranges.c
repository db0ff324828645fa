/* The known range of a load or a parameter, in LLVM's own terms so that its passes use it too. */
#include "c2xx/ir_tools.h"

#include <stdlib.h>
#include <string.h>

#define RANGE "range"

void ir_set_range(LLVMValueRef value, int64_t min, int64_t max) {
  LLVMContextRef context = ir_context(value);
  LLVMValueRef ends[] = {LLVMConstInt(LLVMTypeOf(value), min, true),
                         LLVMConstInt(LLVMTypeOf(value), max + 1, true)};
  if (LLVMIsAInstruction(value)) {
    LLVMSetMetadata(value, LLVMGetMDKindIDInContext(context, RANGE, strlen(RANGE)),
                    LLVMMDNodeInContext(context, ends, G_N_ELEMENTS(ends)));
    return;
  }
  uint64_t low = LLVMConstIntGetZExtValue(ends[0]), high = LLVMConstIntGetZExtValue(ends[1]);
  LLVMAddAttributeAtIndex(LLVMGetParamParent(value), ir_parameter_slot(value),
                          LLVMCreateConstantRangeAttribute(
                              context, LLVMGetEnumAttributeKindForName(RANGE, strlen(RANGE)),
                              LLVMGetIntTypeWidth(LLVMTypeOf(value)), &low, &high));
  g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT, min, max);
  ir_add_parameter_tag(value, IR_ATTR_RANGE, text);
}

void ir_clear_range(LLVMValueRef load) {
  LLVMSetMetadata(load, LLVMGetMDKindIDInContext(ir_context(load), RANGE, strlen(RANGE)), NULL);
}

/* The C API cannot read LLVM's attribute, hence a second one beside it. */
static bool get_parameter_range(LLVMValueRef parameter, int64_t *min, int64_t *max) {
  g_autofree char *text = ir_get_parameter_tag(parameter, IR_ATTR_RANGE);
  if (!text)
    return false;
  char *rest = NULL;
  *min = g_ascii_strtoll(text, &rest, 10);
  *max = g_ascii_strtoll(rest, NULL, 10);
  return true;
}

bool ir_get_range(LLVMValueRef value, int64_t *min, int64_t *max) {
  if (LLVMIsAArgument(value))
    return get_parameter_range(value, min, max);
  LLVMValueRef node = LLVMIsALoadInst(value) ? ir_get_metadata(value, RANGE) : NULL;
  if (!node || LLVMGetNumOperands(node) != 2)
    return false;
  LLVMValueRef last =
      LLVMConstSub(LLVMGetOperand(node, 1), LLVMConstInt(LLVMTypeOf(value), 1, false));
  int64_t low = LLVMConstIntGetSExtValue(LLVMGetOperand(node, 0)),
          high = LLVMConstIntGetSExtValue(last);
  if (low > high)
    return false;
  *min = low;
  *max = high;
  return true;
}
