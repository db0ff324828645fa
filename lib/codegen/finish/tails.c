/* Tail merging. Blocks that go on to the same place, or return, and end in the same instructions
 * share one copy of them. The code is final by now, so equal instructions do the same. */
#include "passes.h"

enum { MAX_GROUP = 64 };

/* The first of the instructions that both blocks end with, in `a` and in `b`; and their words. */
struct tail {
  struct insn *in_a, *in_b;
  unsigned words;
};

static struct tail common_tail(const struct block *a, const struct block *b) {
  assert(a != b);
  struct tail tail = {0};
  unsigned words = 0;
  for (struct insn *x = a->last, *y = b->last; x && y && insn_equal(x, y) && x->op != PSEUDO_ASM;
       x = x->prev, y = y->prev) {
    words += op_words(x->op);
    if (!insn_is_repeated(x) && !insn_is_repeated(y))
      tail = (struct tail){x, y, words};
  }
  return tail;
}

/* Moves `first` and all after it into a new block, which its own goes on to. */
static struct block *split_off(struct function *fn, struct insn *first) {
  struct block *head = first->block;
  if (first == head->first && head != entry_block(fn))
    return head;
  struct cursor rest = {.fn = fn, .block = cfg_add_block(fn)};
  edges_transfer(head, rest.block);
  edge_add(head, rest.block);
  FOR_LIST (struct insn, insn, first)
    insn_move(insn, &rest);
  return rest.block;
}

/* Of two blocks that return, one gains a jump; of two that jump, one already has it. */
static unsigned jump_words(const struct block *block, struct tail tail) {
  bool is_whole = tail.in_a == tail.in_a->block->first || tail.in_b == tail.in_b->block->first;
  return block->successors->len || is_whole ? 0 : op_words(ISA_B);
}

static bool merge_best_pair(struct function *fn, GPtrArray *group) {
  struct tail best = {0};
  unsigned best_gain = 0;
  for (unsigned i = 0; i < group->len; i++) {
    for (unsigned j = 0; j < i; j++) {
      struct tail tail = common_tail(group->pdata[i], group->pdata[j]);
      if (tail.words && tail.words > best_gain + jump_words(group->pdata[i], tail)) {
        best_gain = tail.words - jump_words(group->pdata[i], tail);
        best = tail;
      }
    }
  }
  if (!best_gain)
    return false;
  struct block *a = best.in_a->block, *b = best.in_b->block, *shared = split_off(fn, best.in_a);
  FOR_LIST (struct insn, insn, best.in_b)
    insn_remove(insn);
  if (b->successors->len)
    edge_remove(b, successor(b, 0));
  edge_add(b, shared);
  g_ptr_array_remove(group, a);
  g_ptr_array_remove(group, b);
  g_ptr_array_add(group, shared);
  return true;
}

/* The blocks with code whose only way on is `join`, through `via`. Each is found once: the only
 * cycle that the walk can meet is an endless loop through `join` itself. */
static void gather(const struct block *join, const struct block *via, GPtrArray *group,
                   unsigned depth) {
  FOR_EACH (struct block, from, via->predecessors) {
    if (from->successors->len != 1 || group->len >= MAX_GROUP)
      continue;
    if (from->first)
      g_ptr_array_add(group, from);
    else if (depth && from != join)
      gather(join, from, group, depth - 1);
  }
}

void merge_tails(struct function *fn) {
  if (!fn->prefers_size)
    return;
  g_autoptr(GPtrArray) group = g_ptr_array_new();
  FOR_EACH (struct block, block, fn->blocks) {
    if (!block->successors->len && !block->is_dead_end && group->len < MAX_GROUP)
      g_ptr_array_add(group, block);
  }
  while (merge_best_pair(fn, group))
    continue;
  FOR_EACH (struct block, join, fn->blocks) {
    g_ptr_array_set_size(group, 0);
    gather(join, join, group, 8);
    while (merge_best_pair(fn, group))
      continue;
  }
  cfg_analyze(fn);
}
