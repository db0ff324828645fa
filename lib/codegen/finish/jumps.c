/* A jump takes four cycles. One to a short stretch of code that ends in a jump or return of its
 * own, or in a branch that is usually taken, is replaced by a copy of that stretch.
 *
 * Needs:   blocks laid out.
 * Ensures: `is_target` is set, and code that nothing reaches is gone. */
#include "passes.h"

enum { MAX_COPIED_WORDS = 16, MAX_COPIES_IN_A_ROW = 3 };

static bool falls_through(const struct block *block) {
  unsigned op = block->last ? block->last->op : ISA_NOP;
  return op != ISA_B && op != ISA_RET && op != ISA_BACC && !block->is_dead_end;
}

static struct block *block_after(const struct function *fn, const struct block *block) {
  return fn->blocks->pdata[block->index + 1];
}

static bool can_be_copied(const struct function *fn, const struct block *block) {
  if (block->most_runs) /* it has to stay in its loop */
    return false;
  FOR_LIST (struct insn, insn, block->first) {
    if (insn->op == PSEUDO_ASM || insn->cases)
      return false;
  }
  return block->first && !block->is_dead_end &&
         (fn->heat || block_words(block) <= MAX_COPIED_WORDS);
}

/* The share of the runs of `block` that go on to the block behind it. */
static double share_falling_through(const struct function *fn, const struct block *block) {
  double share = falls_through(block);
  FOR_EACH (struct block, next, block->successors) {
    struct block *reached = next;
    while (reached->is_passage)
      reached = successor(reached, 0);
    if (share && reached != block_after(fn, block))
      share -= edge_frequency(block, next) / block->frequency;
  }
  return MAX(share, 0);
}

static int advance_of(const struct insn *insn) {
  return !insn                  ? 0
         : insn->op == ISA_ADRK ? insn->constant.value
         : insn->op == ISA_SBRK ? -insn->constant.value
                                : 0;
}

/* Where the copy joins the code before it, two instructions may do as one. */
static void append_joined(struct cursor *end, const struct insn *insn) {
  struct insn *last = end->block->last;
  bool only_selects = insn->op == ISA_MAR && insn->operand.kind == OPERAND_ANY_REGISTER;
  if (only_selects && last && last->next_arp != NO_REGISTER && !(insn_writes(last) & ISA_RES_PC)) {
    last->next_arp = insn->next_arp;
  } else if (advance_of(last) && advance_of(insn)) {
    insn_remove(last);
    emit_advance(end, operand_register(&insn->operand), advance_of(last) + advance_of(insn));
  } else {
    emit_like(end, insn);
  }
}

static void append_copy(struct function *fn, struct block *block, const struct block *original) {
  struct cursor end = {.fn = fn, .block = block, .line = original->last->line};
  FOR_LIST (struct insn, insn, original->first)
    append_joined(&end, insn);
  if (falls_through(original))
    emit_on(&end, ISA_B, (struct operand){.kind = OPERAND_ANY_REGISTER})->target =
        block_after(fn, original);
}

static bool replace_jump(struct function *fn, struct block *block, double *share) {
  struct insn *jump = block->last;
  const struct block *target = jump && jump->op == ISA_B ? jump->target : NULL;
  if (!target || target == block || !can_be_copied(fn, target))
    return false;
  bool keeps_step = jump->operand.kind != OPERAND_ANY_REGISTER || jump->next_arp != NO_REGISTER;
  double staying = share_falling_through(fn, target), jump_words = op_words(ISA_B);
  double words = block_words(target) + keeps_step - (falls_through(target) ? 0 : jump_words);
  double cycles = (keeps_step - op_cycles(ISA_B) * (1 - staying)) * *share;
  /* Estimates of frequency are rough, and words are sure. */
  if (code_cost(fn, block, words * (fn->heat ? 1 : 2), cycles) >= 0)
    return false;
  jump->op = ISA_MAR;
  jump->target = NULL;
  if (!keeps_step)
    insn_remove(jump);
  append_copy(fn, block, target);
  *share *= falls_through(target) ? staying : target->successors->len > 1 ? 0.5 : 1;
  return true;
}

static void reach(GPtrArray *reached, bool *seen, struct block *block, bool by_branch) {
  block->is_target |= by_branch;
  if (!seen[block->index])
    g_ptr_array_add(reached, block);
  seen[block->index] = true;
}

static void drop_unreached(struct function *fn) {
  g_autoptr(GPtrArray) reached = g_ptr_array_new();
  g_autofree bool *seen = g_new0(bool, fn->blocks->len);
  reach(reached, seen, entry_block(fn), false);
  FOR_EACH (struct block, block, reached) {
    FOR_LIST (struct insn, insn, block->first) {
      if (insn->target)
        reach(reached, seen, insn->target, true);
      for (unsigned i = 0; insn->cases && i < insn->cases->len; i++)
        reach(reached, seen, g_array_index(insn->cases, struct switch_case, i).target, true);
    }
    if (falls_through(block))
      reach(reached, seen, block_after(fn, block), false);
  }
  FOR_EACH_REVERSE (struct block, block, fn->blocks) {
    if (!seen[block->index])
      g_ptr_array_remove_index(fn->blocks, block_index);
  }
}

/* CALL and B can do the work of a MAR before them. */
static void absorb_step(struct insn *call) {
  struct insn *step = call->prev;
  if ((call->op != ISA_CALL && call->op != ISA_B) || call->is_fixed || call->operand.update ||
      !step || step->op != ISA_MAR || step->is_fixed || insn_is_repeated(step))
    return;
  call->operand = step->operand;
  call->next_arp = call->next_arp == NO_REGISTER ? step->next_arp : call->next_arp;
  insn_remove(step);
}

void shorten_jumps(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks)
    block->index = block_index;
  FOR_EACH (struct block, block, fn->blocks) {
    /* A block that ends in two branches takes the second at most half of the time. */
    double share = block->successors->len > 1 ? 0.3 : 1;
    for (unsigned i = 0;
         fn->optimizes && i < MAX_COPIES_IN_A_ROW && replace_jump(fn, block, &share); i++)
      continue;
  }
  drop_unreached(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, fn->optimizes ? block->first : NULL)
      absorb_step(insn);
  }
}
