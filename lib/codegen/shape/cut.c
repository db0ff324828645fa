/* The last changes to the flow graph before selection. Counters become phis, critical edges get
 * blocks, and long blocks are cut, so that the roots of each fit one set of bits:
 *
 *     SET_COUNTER v, n              ==>     c = PHI n, c
 *     ...  COUNT v                          ...  COUNT c
 */
#include "passes.h"

/* With these, and the roots for registers and labels, a block has fewer than 128. */
enum { MAX_ROOTS_OF_NODES = 64, MAX_PHI_WORDS = 32, MAX_NODES = 600 };
enum { OPEN_VALUE_NODES = 6 }; /* the length of block that one more value across the cut costs */
/* A cover prices a shared value once for each path to it, and the sum has to fit a float. */
enum { MAX_PATHS = 1 << 24 };

static void make_counter(struct function *fn, struct node *count, struct node *set) {
  struct builder b = builder_at(fn, count);
  struct loop *loop = count->block->loop;
  if (loop && !loop_contains(loop, set->block)) {
    struct node *phi = phi_new(fn, loop->header, 1);
    FOR_EACH (struct block, from, loop->header->predecessors)
      set_arg(phi, from_index, dominates(loop->header, from) ? phi : arg(set, 0));
    NODE_ADD(&b, OP_COUNT, 0, phi);
  } else { /* the way back has been folded away */
    NODE_ADD(&b, OP_BRANCH, 0, NODE_ADD(&b, OP_NE, 1, arg(set, 0), constant_node(fn, 1, 0)));
  }
  node_remove(count);
}

static void make_counters(struct function *fn) {
  g_autoptr(GHashTable) sets = g_hash_table_new(NULL, NULL);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if (node->op == OP_COUNT)
        make_counter(fn, node, g_hash_table_lookup(sets, node->variable));
      if (node->op == OP_SET_COUNTER)
        g_hash_table_insert(sets, node->variable, node);
    }
  }
  g_autoptr(GList) all = g_hash_table_get_values(sets);
  for (GList *it = all; it; it = it->next)
    node_remove(it->data);
}

/* Its copies are plain nodes, between which a block can be cut. */
static void isolate_phi(struct function *fn, struct node *phi) {
  struct block *block = phi->block;
  struct node *own = phi_new(fn, block, phi->words);
  FOR_EACH (struct block, from, block->predecessors) {
    struct builder end = builder_at_end(fn, from);
    set_arg(own, from_index, NODE_ADD(&end, OP_COPY, phi->words, arg(phi, from_index)));
  }
  struct builder start = builder_at(fn, phi);
  node_replace(phi, NODE_ADD(&start, OP_COPY, phi->words, own));
}

/* A phi is set at the end of its predecessors, which a branch has no room for. */
static void replace_lone_phis(struct function *fn, struct block *block) {
  while (block->predecessors->len == 1 && block->first_node->op == OP_PHI) {
    struct node *phi = block->first_node, *rest = phi;
    while (rest->op == OP_PHI)
      rest = rest->next;
    struct builder b = builder_at(fn, rest);
    node_replace(phi, NODE_ADD(&b, OP_COPY, phi->words, arg(phi, 0)));
  }
}

static void isolate_excess_phis(struct function *fn, struct block *block) {
  unsigned words = 0, first_new = fn->node_count;
  FOR_LIST (struct node, phi, block->first_node) {
    if (phi->op != OP_PHI || phi->id >= first_new)
      break;
    bool is_counter = false;
    for (unsigned i = 0; i < phi->argument_count; i++)
      is_counter |= arg(phi, i) == phi;
    if ((words += phi->words) > MAX_PHI_WORDS && !is_counter)
      isolate_phi(fn, phi);
  }
}

struct cutter {
  struct function *fn;
  unsigned *positions, *last_uses; /* by node; UINT_MAX for a use in another block */
  unsigned *paths;                 /* by node: to the leaves of its tree in the piece at hand */
};

static void find_last_uses(struct cutter *c) {
  unsigned position = 0;
  FOR_EACH (struct block, block, c->fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      c->positions[node->id] = ++position;
      for (unsigned i = 0; i < node->argument_count; i++) {
        const struct node *value = arg(node, i);
        bool leaves = value->block != block || node->op == OP_PHI;
        c->last_uses[value->id] = MAX(c->last_uses[value->id], leaves ? UINT_MAX : position);
      }
    }
  }
}

static unsigned count_paths(const struct cutter *c, struct node *node, const struct node *first) {
  unsigned paths = 0;
  for (unsigned i = 0; i < node->argument_count && !is_effect(node); i++) {
    const struct node *value = arg(node, i);
    if (value->block == node->block && c->positions[value->id] >= c->positions[first->id])
      paths += c->paths[value->id];
  }
  return c->paths[node->id] = MAX(paths, 1);
}

/* The node before which to cut the block that starts at `first`, or NULL. */
static struct node *find_cut(const struct cutter *c, struct node *first) {
  g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL);
  struct node *best = NULL;
  int best_score = INT_MIN, effects = 0, length = 0;
  for (struct node *node = first; effects <= MAX_ROOTS_OF_NODES && length < MAX_NODES;
       node = node->next) {
    if (node->op == OP_PHI || node->op == OP_PARAMETER)
      continue;
    if (count_paths(c, node, first) > MAX_PATHS && best)
      break;
    for (unsigned i = 0; i < node->argument_count; i++) {
      if (c->last_uses[arg(node, i)->id] == c->positions[node->id])
        g_hash_table_remove(open, arg(node, i));
    }
    if (c->last_uses[node->id])
      g_hash_table_add(open, node);
    effects += is_effect(node) || node->is_volatile || (node->op == OP_LOAD && node->is_volatile);
    int count = (int)g_hash_table_size(open), score = ++length - OPEN_VALUE_NODES * count;
    bool fits = effects + 2 * count <= MAX_ROOTS_OF_NODES;
    if (!node->next)
      return fits ? NULL : best;
    if (fits && score >= best_score && node->next->next) {
      best = node->next;
      best_score = score;
    }
  }
  return best;
}

void cut_blocks(struct function *fn) {
  make_counters(fn);
  edges_split_critical(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    replace_lone_phis(fn, block);
    isolate_excess_phis(fn, block);
  }
  g_autofree unsigned *positions = g_new0(unsigned, 3 * fn->node_count);
  struct cutter c = {fn, positions, positions + fn->node_count, positions + 2 * fn->node_count};
  find_last_uses(&c);
  for (unsigned i = 0, count = fn->blocks->len; i < count; i++) {
    struct block *block = fn->blocks->pdata[i];
    g_autoptr(GPtrArray) cuts = g_ptr_array_new();
    for (struct node *cut = find_cut(&c, block->first_node); cut; cut = find_cut(&c, cut))
      g_ptr_array_add(cuts, cut);
    FOR_EACH_REVERSE (struct node, cut, cuts) {
      struct block *rest = block_split_before(fn, cut);
      rest->is_cut_off = true;
      end_with_jump(fn, block, rest);
    }
  }
  cfg_analyze(fn);
}
