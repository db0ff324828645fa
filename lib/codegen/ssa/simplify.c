/* Folds every node, shares equal ones, and tidies the flow graph.
 * Ensures: no dead node, facts and graph analyses up to date. */
#include "passes.h"

enum { MAX_ROUNDS = 4 };

static struct node *only_value(struct node *phi) {
  struct node *value = NULL;
  for (unsigned i = 0; i < phi->argument_count; i++) {
    struct node *argument = arg(phi, i);
    if (argument == phi || argument == value)
      continue;
    if (value)
      return NULL;
    value = argument;
  }
  return value;
}

static struct node *earlier_twin(GHashTable *seen, struct node *node) {
  if (!node_is_pure(node))
    return NULL;
  struct node *twin = g_hash_table_lookup(seen, node);
  if (twin && twin->block && dominates(twin->block, node->block)) {
    twin->promised_wrap &= node->promised_wrap;
    twin->facts = facts_of(twin);
    return twin;
  }
  g_hash_table_add(seen, node);
  return NULL;
}

/* Sharing nodes may take back a promise, and with it facts; so it is kept apart from folding. */
static bool share_nodes(struct function *fn) {
  g_autoptr(GHashTable) seen = g_hash_table_new(node_hash, node_equal);
  bool changed = false;
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      for (unsigned i = 0; i < node->argument_count; i++)
        arg(node, i);
      struct node *same = node->op == OP_PHI ? only_value(node) : earlier_twin(seen, node);
      if (same)
        node_replace(node, same);
      changed |= same != NULL;
    }
  }
  return changed;
}

static bool fold_nodes(struct function *fn) {
  bool changed = false;
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if (!node->uses || node->op == OP_PHI)
        continue;
      struct builder b = builder_at(fn, node);
      node->facts = facts_of(node);
      struct node *simpler = fold(&b, node);
      if (simpler)
        node_replace(node, simpler);
      changed |= simpler != NULL;
    }
  }
  return changed;
}

static bool is_never_reached(const struct block *block) {
  return (block->first_node->op == OP_JUMP ? successor(block, 0) : block)->first_node->op ==
         OP_UNREACHABLE;
}

static bool fold_branch(struct function *fn, struct block *block) {
  struct node *branch = block->last_node;
  if (branch->op != OP_BRANCH)
    return false;
  bool is_constant = arg(branch, 0)->op == OP_CONST;
  if (!is_constant && !is_never_reached(successor(block, 0)) &&
      !is_never_reached(successor(block, 1)))
    return false;
  edge_remove(block, successor(block, is_constant ? arg(branch, 0)->value != 0
                                                  : is_never_reached(successor(block, 1))));
  struct builder b = builder_at(fn, branch);
  node_add(&b, OP_JUMP, 0, 0, NULL);
  node_remove(branch);
  return true;
}

static bool absorb_successor(struct function *fn, struct block *block) {
  if (!block->last_node || block->last_node->op != OP_JUMP)
    return false;
  struct block *next = successor(block, 0);
  if (next == block || next->predecessors->len != 1)
    return false;
  node_remove(block->last_node);
  struct builder end = {fn, block, NULL, {0}};
  FOR_LIST (struct node, node, next->first_node) {
    if (node->op == OP_PHI)
      node_replace(node, arg(node, 0));
    else
      node_move(node, &end);
  }
  edge_remove(block, next);
  edges_transfer(next, block);
  return true;
}

void tidy_graph(struct function *fn) {
  bool changed = false;
  FOR_EACH (struct block, block, fn->blocks)
    changed |= fold_branch(fn, block);
  if (changed)
    cfg_analyze(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    while (absorb_successor(fn, block))
      continue;
  }
  cfg_analyze(fn);
}

void simplify(struct function *fn) {
  fn->uses_are_counted = true;
  tidy_graph(fn);
  bool changed = true;
  for (unsigned round = 0; changed && round < MAX_ROUNDS; round++) {
    nodes_sweep(fn);
    share_nodes(fn);
    facts_analyze(fn);
    changed = fold_nodes(fn);
  }
  tidy_graph(fn);
  nodes_sweep(fn);
}
