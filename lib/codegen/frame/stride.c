/* Where AR0 is not needed for the frame, it can hold a distance, which `*0+` and `*0-` then add for
 * free. This finds the distance that the accesses of a function step by most. */
#include "passes.h"

enum { MAX_STRIDE = 255 };

/* What it would save to have each distance in AR0, for `*0+` and `*0-` to step by. */
static void weigh_strides(const struct function *fn, const struct block *block, double *gains) {
  int last[ISA_AR_COUNT] = {0}, first[ISA_AR_COUNT] = {0};
  unsigned seen = 0;
  FOR_LIST (struct insn, insn, block->first) {
    int reg = insn->op == PSEUDO_STEP                  ? insn->reg
              : insn->operand.kind == OPERAND_REGISTER ? insn->operand.reg
                                                       : NO_REGISTER;
    if (insn->op == PSEUDO_STEP) {
      last[reg] -= insn->constant.value;
    } else if (reg != NO_REGISTER && insn->op != ISA_BANZ) {
      int distance = ABS(insn->operand.offset - last[reg]);
      if (!(seen >> reg & 1))
        first[reg] = insn->operand.offset;
      else if (distance <= MAX_STRIDE)
        gains[distance] += code_cost(fn, block, 1, 1);
      last[reg] = insn->operand.offset + (int)insn_access_words(insn) - 1;
      seen |= 1u << reg;
    }
    seen &= insn->op == PSEUDO_STEP ? UINT8_MAX : ~insn_registers_written(insn);
  }
  for (int reg = 0; reg < ISA_AR_COUNT && block->loop && block->loop->blocks->len <= 2; reg++) {
    if (seen >> reg & 1 && ABS(first[reg] - last[reg]) <= MAX_STRIDE)
      gains[ABS(first[reg] - last[reg])] += code_cost(fn, block, 1, 1);
  }
}

int choose_stride(const struct function *fn) {
  double gains[MAX_STRIDE + 1] = {0};
  FOR_EACH (struct block, block, fn->blocks)
    weigh_strides(fn, block, gains);
  int best = 0;
  gains[0] = code_cost(fn, entry_block(fn), 5, 7); /* to save, load and restore AR0 */
  for (int stride = 2; stride <= MAX_STRIDE; stride++)
    best = gains[stride] > gains[best] ? stride : best;
  return best;
}
