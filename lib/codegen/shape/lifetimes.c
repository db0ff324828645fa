/* Moves nodes so that an old value is dead by the time that its successor is made, and both can
 * have the same word or register. */
#include "passes.h"

enum { MAX_DELAY = 256 };

static bool is_step(struct node *node) {
  return is_offset(node) || node->op == OP_STRIDE;
}

static void mark_pointer(struct node *node, unsigned depth) {
  if (!node->block || node->is_pointer)
    return;
  node->is_pointer = true;
  for (unsigned i = 0; depth && i < (node->op == OP_PHI ? node->argument_count : is_step(node));
       i++)
    mark_pointer(arg(node, i), depth - 1);
}

static bool uses(struct node *user, const struct node *node) {
  for (unsigned i = 0; i < user->argument_count; i++) {
    if (arg(user, i) == node)
      return true;
  }
  return false;
}

/* A pointer or a recurrence steps as late as it can, so that its old and new values can share a
 * variable.  */
static void delay_step(struct function *fn, struct node *next) {
  struct node *old = arg(next, 0), *place = next->next;
  const struct loop *loop = old->op == OP_PHI ? old->block->loop : NULL;
  bool recurs = loop && loop->latch && loop->header == old->block &&
                arg(old, predecessor_index(loop->header, loop->latch)) == next;
  if (!recurs && !old->is_pointer)
    return;
  if (recurs && next->uses == 1 && next->block->loop == loop)
    place = loop->latch->last_node;
  for (unsigned i = 0; i < MAX_DELAY && place->next && !uses(place, next); i++)
    place = place->next;
  struct builder b = builder_at(fn, place);
  node_move(next, &b);
}

/* The next value of `phi`, if it is a constant step further and at hand at `block`, after its loop.
 */
static struct node *next_value_at(struct node *phi, const struct block *block) {
  const struct loop *loop = phi->op == OP_PHI ? phi->block->loop : NULL;
  if (!loop || loop->header != phi->block || !loop->latch || loop_contains(loop, block))
    return NULL;
  struct node *next = arg(phi, predecessor_index(loop->header, loop->latch));
  return is_offset(next) && arg(next, 0) == phi && dominates(loop->latch, block) ? next : NULL;
}

/* A promise not to wrap says nothing of the last step, whose result the source does not use. */
static bool may_wrap_last(const struct node *phi, struct node *next) {
  int32_t step = signed_value(arg(next, 1));
  return next->promised_wrap &&
         (phi->facts.min + MIN(step, 0) < 0 || phi->facts.max + step > INT16_MAX);
}

/* After its loop, a recurrence is taken from its next value, so that the old one need not be kept.
 */
static void use_next_values(struct function *fn, struct node *user) {
  for (unsigned i = 0; i < user->argument_count; i++) {
    struct block *block = user->op == OP_PHI ? predecessor(user->block, i) : user->block;
    struct node *next = next_value_at(arg(user, i), block);
    if (!next)
      continue;
    struct builder b = user->op == OP_PHI ? builder_at_end(fn, block) : builder_at(fn, user);
    bool absorbs = is_offset(user);
    struct node *back =
        constant_node(fn, 1, (absorbs ? arg(user, 1)->value : 0) - arg(next, 1)->value);
    struct node *value = back->value ? NODE_ADD(&b, OP_ADD, 1, next, back) : next;
    if (value != next && may_wrap_last(arg(user, i), next)) {
      const struct facts *old = &(absorbs ? user : arg(user, i))->facts;
      value->facts = (struct facts){old->min, old->max, old->zeros, 0};
    }
    if (absorbs) {
      node_replace(user, value);
      return;
    }
    set_arg(user, i, value);
  }
}

void delay_steps(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node)
      node->is_pointer = false;
  }
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if (node->op == OP_LOAD || node->op == OP_STORE || has_trait(node, REPEATS))
        mark_pointer(arg(node, 0), MAX_DELAY);
    }
  }
  FOR_EACH_REVERSE (struct block, block, fn->blocks) {
    FOR_LIST_REVERSE (struct node, node, block->last_node) {
      if (is_step(node))
        delay_step(fn, node);
    }
  }
}

void end_old_values(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      use_next_values(fn, node);
    }
  }
}
