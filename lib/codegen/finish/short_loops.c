/* A short loop without a count, such as a search, spends much of its time on the branch back, which
 * takes four cycles where one that falls through takes two. So its body is repeated:
 *
 *     L: LACL *+; BCND L,NEQ      ==>      L: LACL *+; BCND M,EQ
 *                                             LACL *+; BCND L,NEQ
 *                                          M:
 */
#include "passes.h"

enum { MAX_LOOP_WORDS = 10, MAX_COPIED_WORDS = 12, MAX_COPIES = 4 };

/* A loop that waits gains nothing. */
static bool does_work(const struct loop *loop) {
  bool has_work = false;
  FOR_EACH (struct block, block, loop->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (insn->operand.volatile_order || insn->is_fixed || insn_is_call(insn) || insn->cases ||
          insn->op == PSEUDO_ASM || insn->op == PSEUDO_SPIN || insn_is_repeated(insn))
        return false;
      has_work |= insn->operand.update || insn->op == ISA_LAR;
    }
  }
  return has_work;
}

static bool closes_with_condition(const struct loop *loop) {
  const struct block *last = loop->latch;
  if (last && !last->first && last->predecessors->len == 1)
    last = predecessor(last, 0);
  return last && last->last && last->last->op == ISA_BCND;
}

static unsigned choose_copies(const struct function *fn, const struct loop *loop) {
  const struct block *header = loop->header;
  unsigned words = 0;
  FOR_EACH (struct block, block, loop->blocks)
    words += block_words(block);
  if (!loop->is_innermost || header->stays_rolled || header->is_delay || header->most_runs ||
      words > MAX_LOOP_WORDS || !closes_with_condition(loop) || !does_work(loop) ||
      code_cost(fn, header, 2 * words, -1) >= 0)
    return 1;
  return MIN(MAX_COPIES, 1 + MAX_COPIED_WORDS / words);
}

/* Returns the copy of the latch, which leads to the first header. */
static struct block *copy_body(struct function *fn, const struct loop *loop,
                               struct block **header) {
  g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
  FOR_EACH (struct block, block, loop->blocks)
    g_hash_table_insert(copies, block, cfg_add_block(fn));
  FOR_EACH (struct block, block, loop->blocks) {
    struct cursor end = {.fn = fn, .block = g_hash_table_lookup(copies, block)};
    end.block->likelihood = block->likelihood;
    FOR_LIST (struct insn, insn, block->first)
      emit_like(&end, insn);
    FOR_EACH (struct block, next, block->successors) {
      struct block *copy = g_hash_table_lookup(copies, next);
      edge_add(end.block, copy && next != loop->header ? copy : next);
      *way_at(end.block, next_index) = *way_at(block, next_index);
    }
  }
  *header = g_hash_table_lookup(copies, loop->header);
  return g_hash_table_lookup(copies, loop->latch);
}

static void repeat_body(struct function *fn, const struct loop *loop, unsigned copies) {
  struct block *headers[MAX_COPIES] = {loop->header}, *latches[MAX_COPIES] = {loop->latch};
  for (unsigned i = 1; i < copies; i++)
    latches[i] = copy_body(fn, loop, &headers[i]);
  for (unsigned i = 1; i < copies; i++)
    edge_redirect(latches[i - 1], loop->header, headers[i]);
}

void repeat_short_loops(struct function *fn) {
  if (!prefers_speed(fn) || !fn->module->options->unrolled_size || fn->module->is_legacy)
    return;
  unsigned count = fn->block_count;
  FOR_EACH (struct loop, loop, fn->loops)
    repeat_body(fn, loop, choose_copies(fn, loop));
  if (fn->block_count != count)
    cfg_analyze(fn);
}
