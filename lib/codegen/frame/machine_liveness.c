/* Liveness of the chip's own registers and flags, which fit one word of bits. */
#include "liveness.h"

enum { TRACKED = ISA_RES_ACC | ISA_RES_P | ISA_RES_T | ISA_RES_C | ISA_RES_TC };

uint32_t machine_writes(const struct insn *insn) {
  return (insn_writes(insn) & TRACKED) | insn_registers_written(insn) << REGISTERS_SHIFT;
}

uint32_t live_before(const struct insn *insn, uint32_t live_after) {
  uint32_t reads = insn_reads(insn) & TRACKED;
  if (insn->op == ISA_ADD_16 || insn->op == ISA_SUB_16) /* they pass C on at most */
    reads &= live_after | ~ISA_RES_C;
  return (live_after & ~machine_writes(insn)) | reads |
         insn_registers_read(insn) << REGISTERS_SHIFT;
}

void machine_liveness(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks)
    block->live_in = 0;
  for (bool changed = true, is_first = true; changed; is_first = false) {
    changed = false;
    FOR_EACH_REVERSE (struct block, block, fn->blocks) {
      uint32_t live = 0;
      FOR_EACH (struct block, next, block->successors)
        live |= next->live_in;
      if (!is_first && live == block->live_out)
        continue;
      block->live_out = live;
      FOR_LIST_REVERSE (struct insn, insn, block->last) {
        insn->live_after = live;
        live = live_before(insn, live);
      }
      changed |= live != block->live_in;
      block->live_in = live;
    }
  }
}
