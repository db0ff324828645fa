/* A value that leaves its block costs a store, and perhaps a register. So what an instruction gets
 * for free from its operand is repeated in each block that uses it: an extension, a half, a shift,
 * an offset, a comparison.
 *
 *     b1: y = SEXT x                    b1:
 *     b2: z = ADD s, y          ==>     b2: z = ADD s, (SEXT x)
 */
#include "passes.h"

static bool leaves_its_block_anyway(const struct node *node, const struct node *user) {
  return node->op == OP_PHI || node->op == OP_PARAMETER || node->block != user->block ||
         (node->op == OP_LOAD && !node->is_volatile);
}

static bool is_sum(const struct node *node) {
  return node->op == OP_ADD || node->op == OP_SUB;
}

/* To keep a word for a test takes less than to make a 0 or 1 of the test. */
static bool is_seldom_a_number(struct node *test, const struct node *user) {
  return arg(test, 0)->words == 1 && !arg(test, 1)->block && test->uses == 2 &&
         test->block->last_node->op == OP_BRANCH && arg(test->block->last_node, 0) == test &&
         user->block->frequency < test->block->frequency;
}

static bool is_free_to_repeat(struct node *node, struct node *user, unsigned index) {
  struct node *x = node->argument_count ? arg(node, 0) : NULL;
  switch (node->op) {
  case OP_SEXT:
  case OP_ZEXT:
    return true;
  case OP_LO:
  case OP_HI:
    return leaves_its_block_anyway(x, node);
  case OP_PAIR:
    return is_number(x, 0) && is_sum(user);
  case OP_SHL:
    return is_sum(user) && arg(node, 1)->op == OP_CONST &&
           (is_extension(x) || (node->words == 1 && leaves_its_block_anyway(x, node)));
  case OP_ADD:
    return is_offset(node) && is_near(arg(node, 1)->value) && index == 0 &&
           (user->op == OP_LOAD || user->op == OP_STORE);
  default:
    return has_trait(node, COMPARES) && node->block->loop == user->block->loop &&
           (user->op == OP_BRANCH || is_seldom_a_number(node, user));
  }
}

/* Users come before their operands, so that a copy is looked at in its turn. */
void unshare_values(struct function *fn) {
  FOR_EACH_REVERSE (struct block, block, fn->blocks) {
    for (struct node *user = block->last_node; user && user->op != OP_PHI; user = user->prev) {
      for (unsigned i = user->argument_count; i-- && (user->uses || node_is_pinned(user));) {
        struct node *node = arg(user, i);
        if (!node->block || node->block == block || !is_free_to_repeat(node, user, i))
          continue;
        struct builder b = builder_at(fn, user);
        set_arg(user, i, node_clone(&b, node, NULL));
      }
    }
  }
  nodes_sweep(fn);
}
