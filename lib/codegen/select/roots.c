/* Cuts each block into trees. A node joins the tree of its only user, and so is computed later than
 * it stands; a load may do that only if no write and, if it is volatile, no other such access comes
 * between. */
#include "select.h"

enum { MAX_TREE_DEPTH = 100, MAX_WRITERS_PASSED = 48 };

struct cutter {
  struct selector *s;
  struct node **users, **roots; /* by node */
  unsigned *positions, *depths;
  unsigned *deadlines; /* the position of the first write to what the node loads */
  GPtrArray *writers;  /* behind the node at hand, the nearest last */
  unsigned barrier;    /* the position at which the next ordered access happens */
};

static unsigned first_clobber(const struct cutter *c, struct node *load) {
  unsigned passed = 0;
  FOR_EACH_REVERSE (struct node, writer, c->writers) {
    if (++passed > MAX_WRITERS_PASSED || may_clobber(writer, arg(load, 0), load->words))
      return c->positions[writer->id];
  }
  return UINT_MAX;
}

static void find_deadlines(struct cutter *c, struct block *block) {
  g_ptr_array_set_size(c->writers, 0);
  FOR_LIST_REVERSE (struct node, node, block->last_node) {
    c->deadlines[node->id] = node->op == OP_LOAD ? first_clobber(c, node) : UINT_MAX;
    if (has_trait(node, WRITES_MEMORY))
      g_ptr_array_add(c->writers, node);
  }
  FOR_LIST (struct node, node, block->first_node) {
    for (unsigned i = 0; node_is_pure(node) && i < node->argument_count; i++) {
      struct node *operand = arg(node, i);
      if (operand->block == block && operand->uses == 1 &&
          c->deadlines[operand->id] > c->positions[node->id])
        c->deadlines[node->id] = MIN(c->deadlines[node->id], c->deadlines[operand->id]);
    }
  }
}

static bool may_wait(const struct cutter *c, struct node *node, struct node *root) {
  unsigned position = c->positions[root->id];
  /* The operands of a repeat are not one tree. */
  if (node->is_volatile && (position > c->barrier || has_trait(root, REPEATS)))
    return false;
  /* Rather than each of its loads, a sum is computed in time, but not a mere operand of one. */
  bool is_operand =
      is_extension(node) || is_word_product(node) ||
      (node->op == OP_SHL && arg(node, 0)->op != OP_ADD && arg(node, 0)->op != OP_SUB);
  return is_operand || position <= c->deadlines[node->id];
}

static struct node *root_for(const struct cutter *c, struct node *node) {
  struct node *user = c->users[node->id];
  if (node->uses != 1 || !user || user->block != node->block || user->op == OP_PHI)
    return node;
  if (node->op == OP_STRUCT)
    return user;
  if (c->depths[user->id] >= MAX_TREE_DEPTH || node->op == OP_PARAMETER)
    return node;
  struct node *root = c->roots[user->id];
  return (node_is_pure(node) || node->op == OP_LOAD) && may_wait(c, node, root) ? root : node;
}

static void cut_block(struct cutter *c, struct block *block) {
  unsigned position = 0;
  FOR_LIST (struct node, node, block->first_node) {
    c->positions[node->id] = ++position;
    c->s->volatile_orders[node->id] = node->is_volatile ? position : 0;
  }
  c->barrier = position;
  find_deadlines(c, block);
  FOR_LIST_REVERSE (struct node, node, block->last_node) {
    struct node *root = c->roots[node->id] = root_for(c, node);
    c->s->is_root[node->id] = root == node;
    c->depths[node->id] = root == node ? 0 : c->depths[c->users[node->id]->id] + 1;
    if (node->is_volatile || has_trait(node, IS_ORDERED))
      c->barrier = MIN(c->barrier, c->positions[root->id]);
    for (unsigned i = 0; i < node->argument_count; i++)
      c->users[arg(node, i)->id] = node;
  }
}

/* The form in which `user` would like to find a word in ACC. */
static uint8_t form_wanted_by(const struct node *user) {
  switch (user->op) {
  case OP_SEXT:
  case OP_LT:
  case OP_GE:
  case OP_ABS:
    return FORM_SEXT;
  case OP_ZEXT:
  case OP_ULT:
  case OP_UGE:
    return FORM_ZEXT;
  case OP_EQ:
  case OP_NE:
    return FORM_SEXT | FORM_ZEXT;
  default:
    return user->op == OP_RETURN ? user->value & (FORM_SEXT | FORM_ZEXT) : 0;
  }
}

void find_roots(struct selector *s) {
  unsigned count = s->fn->node_count;
  g_autoptr(GPtrArray) writers = g_ptr_array_new();
  struct cutter c = {s,
                     ARENA_ARRAY(s->arena, struct node *, count),
                     ARENA_ARRAY(s->arena, struct node *, count),
                     ARENA_ARRAY(s->arena, unsigned, count),
                     ARENA_ARRAY(s->arena, unsigned, count),
                     ARENA_ARRAY(s->arena, unsigned, count),
                     writers,
                     0};
  FOR_EACH_REVERSE (struct block, block, s->fn->blocks) {
    cut_block(&c, block);
    FOR_LIST_REVERSE (struct node, node, block->last_node) {
      for (unsigned i = 0; i < node->argument_count && node->op != OP_PHI; i++) {
        if (form_wanted_by(node))
          s->wanted_forms[arg(node, i)->id] = form_wanted_by(node);
      }
    }
  }
}
