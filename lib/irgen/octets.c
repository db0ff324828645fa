/* int8_t and uint8_t, on a chip that has only words.
 *
 *   uint8_t *p, sum;        %old = and i16 (load %sum), 255
 *   sum += *p;              %add = add i16 %old, (and i16 (load %p), 255)
 *                           store (and i16 %add, 255), %sum
 *
 * Only the low 8 bits of the word count, since memset, memcpy and pointers of other types may leave
 * anything above them. So every conversion from an octet cuts it. Every conversion to one does too,
 * so that the word holds the plain number for a pointer to char, assembly or the debugger.
 *
 * A move from one octet to another converts nothing, and carries the whole word. That makes a
 * loop that copies or swaps "bytes" right for any object, as it is elsewhere. A move is cut where
 * the high bits could be a device's or another member's: in a volatile access, and from a union. */
#include "generator.h"

LLVMValueRef cut_to_octet(struct generator *gen, LLVMValueRef value, const struct type *type) {
  if (!type_is_octet(type))
    return value;
  if (!type_is_signed(type))
    return LLVMBuildAnd(gen->builder, value, word_constant(gen, UINT8_MAX), "");
  LLVMValueRef spare_bits = word_constant(gen, IR_BITS_PER_WORD - OCTET_BITS);
  return LLVMBuildAShr(gen->builder, LLVMBuildShl(gen->builder, value, spare_bits, ""), spare_bits,
                       "");
}

static bool note_counter(const struct expr *expr, void *data) {
  struct frame *frame = data;
  const struct symbol *counter = expr_count(expr).counter;
  if (counter && counter->storage == STORAGE_AUTOMATIC && type_is_octet(counter->type))
    g_hash_table_add(frame->octet_counters, frame->locals[counter->index]);
  return false;
}

/* A move into a counter is cut as well, before its loop, or each iteration would have to. */
void find_octet_counters(struct generator *gen) {
  stmt_search(gen->frame.function->body,
              &(struct search){.on_expr = note_counter, .data = &gen->frame});
}
