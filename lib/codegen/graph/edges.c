/* Edges of the flow graph. Two blocks are joined by one edge at most, and the arguments of a phi
 * are in the order of its block's predecessors. */
#include "node.h"

struct block *cfg_add_block(struct function *fn) {
  struct block *block = ARENA_NEW(fn->arena, struct block);
  *block = (struct block){.id = fn->block_count++,
                          .index = fn->blocks->len,
                          .predecessors = arena_ptr_array(fn->arena),
                          .successors = arena_ptr_array(fn->arena),
                          .ways = arena_array(fn->arena, sizeof(struct way)),
                          .frequency = 1};
  g_ptr_array_add(fn->blocks, block);
  return block;
}

static unsigned index_in(GPtrArray *blocks, const struct block *block) {
  unsigned index = 0;
  if (!g_ptr_array_find(blocks, block, &index))
    internal_error("an edge of the flow graph has one end only");
  return index;
}

unsigned predecessor_index(const struct block *block, const struct block *from) {
  return index_in(block->predecessors, from);
}

struct way *way_to(const struct block *from, const struct block *to) {
  return way_at(from, index_in(from->successors, to));
}

void way_count(struct arena *arena, struct way *way, const struct tally *tallies, unsigned times) {
  for (const struct tally *it = tallies; it; it = it->next) {
    struct tally tally = {it->counter, it->times * times, way->tallies};
    way->tallies = arena_copy(arena, &tally, sizeof tally);
  }
}

bool has_weights(const struct block *block) {
  for (unsigned i = 0; i < block->ways->len; i++)
    if (!way_at(block, i)->weight)
      return false;
  return block->ways->len > 1;
}

static void add_successor(struct block *from, struct block *to, struct way way) {
  g_ptr_array_add(from->successors, to);
  g_array_append_val(from->ways, way);
}

void edge_add(struct block *from, struct block *to) {
  add_successor(from, to, (struct way){0});
  g_ptr_array_add(to->predecessors, from);
}

static void forget_predecessor(struct block *block, const struct block *from) {
  unsigned index = predecessor_index(block, from);
  g_ptr_array_remove_index(block->predecessors, index);
  for (struct node *phi = block->first_node; phi && phi->op == OP_PHI; phi = phi->next)
    phi_remove_arg(phi, index);
}

void edge_remove(struct block *from, struct block *to) {
  g_array_remove_index(from->ways, index_in(from->successors, to));
  g_ptr_array_remove(from->successors, to);
  forget_predecessor(to, from);
}

static void replace_successor(struct block *from, const struct block *old, struct block *new) {
  from->successors->pdata[index_in(from->successors, old)] = new;
  GArray *cases = from->last_node ? from->last_node->cases : NULL;
  for (unsigned i = 0; cases && i < cases->len; i++) {
    struct switch_case *item = &g_array_index(cases, struct switch_case, i);
    if (item->target == old)
      item->target = new;
  }
}

void edge_redirect(struct block *from, struct block *to, struct block *new_to) {
  replace_successor(from, to, new_to);
  forget_predecessor(to, from);
  g_ptr_array_add(new_to->predecessors, from);
}

struct block *edge_split(struct function *fn, struct block *from, struct block *to) {
  struct block *middle = cfg_add_block(fn);
  replace_successor(from, to, middle);
  to->predecessors->pdata[predecessor_index(to, from)] = middle;
  g_ptr_array_add(middle->predecessors, from);
  add_successor(middle, to, (struct way){0});
  if (from->last_node) {
    struct builder b = {fn, middle, NULL, from->last_node->line};
    node_add(&b, OP_JUMP, 0, 0, NULL);
  }
  return middle;
}

void edges_split_critical(struct function *fn) {
  FOR_EACH (struct block, from, fn->blocks) {
    FOR_EACH (struct block, to, from->successors) {
      if (from->successors->len > 1 && to->predecessors->len > 1)
        edge_split(fn, from, to);
    }
  }
}

void swap_successors(struct block *block) {
  struct block *first = successor(block, 0);
  block->successors->pdata[0] = successor(block, 1);
  block->successors->pdata[1] = first;
  struct way first_way = *way_at(block, 0);
  *way_at(block, 0) = *way_at(block, 1);
  *way_at(block, 1) = first_way;
  block->likelihood = block->likelihood ? 1 - block->likelihood : 0;
}

void edges_transfer(struct block *from, struct block *to) {
  FOR_EACH (struct block, next, from->successors) {
    next->predecessors->pdata[predecessor_index(next, from)] = to;
    add_successor(to, next, *way_at(from, next_index));
  }
  g_ptr_array_set_size(from->successors, 0);
  g_array_set_size(from->ways, 0);
  to->likelihood = from->likelihood;
  to->is_dead_end = from->is_dead_end;
  from->likelihood = 0;
  from->is_dead_end = false;
}
