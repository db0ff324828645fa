/* _Atomic objects (C11 6.2.6.1), for one core, where only an interrupt can come between two steps.
 *
 *   _Atomic long ticks;     %state = disable interrupts
 *   ticks++;                store volatile (add (load volatile %ticks), 1), %ticks
 *                           restore interrupts %state
 *
 * One instruction reads or writes one word, so that needs no masking. It gets a fence on each
 * side instead, because every atomic operation also keeps the order of plain accesses. */
#include "generator.h"

bool is_atomic(const struct type *type) {
  return type->qualifiers & QUALIFIER_ATOMIC;
}

LLVMValueRef begin_atomic(struct generator *gen, const struct type *type, bool is_update) {
  if (!is_atomic(type))
    return NULL;
  bool takes_steps = is_update || type_size_words(type) > 1;
  return build_machine_op(gen, takes_steps ? MACHINE_DISABLE_INTERRUPTS : MACHINE_FENCE, 0, NULL);
}

void end_atomic(struct generator *gen, const struct type *type, LLVMValueRef state) {
  if (is_atomic(type))
    build_machine_op(gen, state ? MACHINE_RESTORE_INTERRUPTS : MACHINE_FENCE, 0, state);
}
