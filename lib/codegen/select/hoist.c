/* LLVM sinks a computation towards its use, which on this chip keeps each operand in a word of the
 * frame until then. It is brought back to its operands if that takes no more words and it runs no
 * more often there. */
#include "passes.h"

static const double SAME_FREQUENCY = 1.05;

static void hoist(struct function *fn, struct node *node) {
  struct node *latest = NULL;
  unsigned freed_words = 0;
  for (unsigned i = 0; i < node->argument_count; i++) {
    struct node *operand = arg(node, i);
    if (!operand->block)
      continue;
    if (!latest || dominates(latest->block, operand->block))
      latest = operand;
    freed_words += operand->uses == 1 ? operand->words : 0;
  }
  /* An extension or a product goes along so that the sum can follow. */
  bool widens = node->op == OP_SEXT || node->op == OP_ZEXT || node->op == OP_MULS || node->op == OP_MULU;
  if (!latest || latest->block == node->block || latest->block->loop != node->block->loop ||
      freed_words + widens < node->words || latest->block->frequency > node->block->frequency * SAME_FREQUENCY)
    return;
  struct builder b = builder_at_end(fn, latest->block);
  for (struct node *place = latest->block->last_node; place != latest; place = place->prev) {
    bool is_operand = false;
    for (unsigned i = 0; i < node->argument_count; i++)
      is_operand |= arg(node, i) == place->prev;
    if (is_operand) {
      b = builder_at(fn, place);
      break;
    }
  }
  node_move(node, &b);
}

void hoist_to_operands(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, fn->optimizes ? block->first_node : NULL) {
      if (node_is_pure(node) && !has_trait(node, COMPARES))
        hoist(fn, node);
    }
  }
}
