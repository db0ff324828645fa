/* What the two passes on the masks of int8_t and uint8_t share. */
#ifndef C2XX_OPT_MASKS_H
#define C2XX_OPT_MASKS_H

#include "passes.h"

/* What `value` cuts to an octet of that sign, as irgen writes it, or NULL if it is no such cut. */
LLVMValueRef cut_operand(LLVMValueRef value, bool is_signed);
/* Replaces each cut of `value`, however often repeated, with `value`. */
void drop_cuts(LLVMValueRef value, bool is_signed);

/* counter_masks.c */
void unmask_counters(LLVMValueRef function);

#endif
