/* Shrink-wrapping. The prologue goes to the last place that comes before all that needs it, so that
 * an early return pays for no frame:
 *
 *     POPD *+; ...; BCND L,EQ; CALL f; L: MAR *-; PSHD *; RET
 *     ...; RETC EQ; POPD *+; CALL f; MAR *-; PSHD *; RET
 *
 * Before it, only arguments and the top word are used, and through AR1. */
#include "frame.h"

#include <string.h>

enum { MAX_COPIED_EXIT_WORDS = 6 };

static bool needs_prologue(const struct frame *frame, const struct insn *insn) {
  const struct function *fn = frame->fn;
  bool uses_stack = insn->op != PSEUDO_LEAVE && insn->op != ISA_B && insn_uses_stack(insn) &&
                    (insn->operand.kind != OPERAND_STACK || insn->operand.update);
  if (uses_stack || insn->op == PSEUDO_ASM || (insn->op == ISA_SAR && insn->reg == STACK_POINTER) ||
      insn_registers_written(insn) & frame->saved)
    return true;
  if (!uses_frame(insn))
    return false;
  return !suits_stack_pointer(frame, insn, INT_MIN) ||
         frame_offset(fn, insn->operand.variable) >= 0;
}

static struct insn *first_need(const struct frame *frame, const struct block *block) {
  FOR_LIST (struct insn, insn, block->first) {
    if (needs_prologue(frame, insn))
      return insn;
  }
  return NULL;
}

static struct block *last_common_block(const struct frame *frame) {
  struct block *common = NULL;
  FOR_EACH (struct block, block, frame->fn->blocks) {
    if (!first_need(frame, block))
      continue;
    for (common = common ? common : block; !dominates(common, block);)
      common = common->dominator;
  }
  while (common && common->loop)
    common = common->loop->header->dominator;
  return common;
}

static bool is_small_exit(const struct function *fn, const struct block *block) {
  return !block->successors->len && !fn->prefers_size &&
         block_words(block) <= MAX_COPIED_EXIT_WORDS;
}

/* Whether all that follows `start` is reached through it alone, but for exits that can be copied.
 */
static bool is_closed(const struct function *fn, const struct block *start) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_EACH (struct block, next, block->successors) {
      if (dominates(start, block) &&
          (next == start || (!dominates(start, next) && !is_small_exit(fn, next))))
        return false;
    }
  }
  return true;
}

static unsigned position_of_start(const struct frame *frame) {
  return frame->start ? frame->start->position
                      : frame->live->blocks[frame->start_block->index].end - 1;
}

/* It has left something on a stack, or in the repeat counter, for the next instruction. */
static bool leaves_work_open(const struct insn *insn) {
  return insn->op == ISA_PSHD || insn->op == ISA_RPT || insn->op == ISA_RPT_IMM ||
         insn->operand.kind == OPERAND_STACK;
}

/* Without a cursor it may come late in its block, once the arguments have been read. */
static bool try_start(struct frame *frame, struct block *block) {
  struct insn *need = first_need(frame, block), *last = block->last;
  frame->start_block = block;
  frame->start = frame->cursor != NO_REGISTER   ? block->first
                 : need                         ? need
                 : last && insn_is_branch(last) ? last
                                                : NULL;
  while (frame->start && frame->start->prev && leaves_work_open(frame->start->prev))
    frame->start = frame->start->prev;
  return frame->tops && is_closed(frame->fn, block) &&
         frame->tops[position_of_start(frame)] < (frame->fn->argument_words ? 0 : 1);
}

static bool is_reached_by_stack_pointer(const struct frame *frame, const struct block *block) {
  bool is_inside = block != frame->start_block && dominates(frame->start_block, block);
  bool has_pushed = false;
  int least = frame->fn->saved_words ? (int)frame->fn->saved_words : INT_MIN;
  /* A shared exit is on both sides. */
  is_inside |= !block->successors->len && !dominates(frame->start_block, block) &&
               block->predecessors->len > 1;
  FOR_LIST (struct insn, insn, block->first) {
    is_inside |= insn == frame->start;
    if (uses_frame(insn) && is_inside && (has_pushed || !suits_stack_pointer(frame, insn, least)))
      return false;
    has_pushed = (has_pushed || pushes(insn) ||
                  (insn->op == PSEUDO_ADJUST_STACK && insn->constant.value > 0)) &&
                 (!insn_is_call(insn) || insn->is_helper || (insn->next && insn->next->is_fixed));
  }
  return true;
}

bool place_prologue(struct frame *frame) {
  struct function *fn = frame->fn;
  struct block *entry = entry_block(fn), *start = last_common_block(frame);
  bool is_at_entry = fn->has_fixed_frame || fn->is_handler || fn->is_reset || fn->stride;
  frame->start_block = NULL;
  if (!start && !is_at_entry)
    return true;
  while (!is_at_entry && start && !try_start(frame, start))
    start = start == entry ? NULL : entry;
  if (is_at_entry || !start) {
    frame->start_block = entry;
    frame->start = entry->first;
  }
  FOR_EACH (struct block, block, fn->blocks) {
    if (frame->cursor == NO_REGISTER && !is_reached_by_stack_pointer(frame, block))
      return false;
  }
  return true;
}
