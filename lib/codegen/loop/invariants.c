/* Moves what is the same on every iteration before the loop. LLVM has done so, but narrowing makes
 * more of it, such as the `i * n` of an index that was a long. */
#include "loop.h"

enum { MAX_DEPTH = 6 };

static bool is_movable(const struct loop *loop, struct node *node, unsigned depth) {
  if (is_outside(loop, node))
    return true;
  bool is_plain = node_is_pure(node) && !has_trait(node, COMPARES) && !is_division(node) &&
                  !node->symbol && node->op != OP_LOAD_PROGRAM && node->op != OP_DIVREM;
  for (unsigned i = 0; is_plain && i < node->argument_count; i++)
    is_plain = depth && is_movable(loop, arg(node, i), depth - 1);
  return is_plain;
}

/* Whether to compute it takes longer than to read it from a variable. */
static bool is_worth_keeping(struct node *node) {
  if (node->words != 1 || node->argument_count != 2 || node->op == OP_SHL)
    return false;
  return node->op != OP_ADD || arg(node, 1)->op != OP_CONST;
}

static void move_out(const struct loop *loop, struct builder *before, struct node *node) {
  if (is_outside(loop, node))
    return;
  for (unsigned i = 0; i < node->argument_count; i++)
    move_out(loop, before, arg(node, i));
  node->promised_wrap = 0; /* it may have held only under a test */
  node->facts = facts_of(node);
  node_move(node, before);
}

void hoist_invariants(struct function *fn, const struct loop *loop) {
  struct builder before = builder_at_end(fn, loop->preheader);
  FOR_EACH (struct block, block, loop->blocks) {
    if (block->loop != loop || block->frequency <= loop->preheader->frequency)
      continue;
    FOR_LIST (struct node, node, block->first_node) {
      if (node->uses && is_worth_keeping(node) && is_movable(loop, node, MAX_DEPTH))
        move_out(loop, &before, node);
    }
  }
}
