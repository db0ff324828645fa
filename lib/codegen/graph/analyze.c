/* Order, dominators and natural loops of a flow graph. Dominators are found as by Cooper, Harvey
 * and Kennedy, "A Simple, Fast Dominance Algorithm". A cycle with two entries is no loop. */
#include "node.h"

#include <limits.h>

enum { UNREACHED = INT_MAX };

struct visit {
  struct block *block;
  unsigned successors_left;
};

static GPtrArray *postorder(struct function *fn) {
  GPtrArray *order = g_ptr_array_new();
  g_autofree struct visit *stack = g_new(struct visit, fn->blocks->len);
  FOR_EACH (struct block, block, fn->blocks)
    block->index = UNREACHED;
  struct block *entry = entry_block(fn);
  unsigned depth = 0;
  entry->index = 0;
  stack[depth++] = (struct visit){entry, entry->successors->len};
  while (depth) {
    struct visit *top = &stack[depth - 1];
    if (!top->successors_left) {
      g_ptr_array_add(order, stack[--depth].block);
      continue;
    }
    struct block *next = successor(top->block, --top->successors_left);
    if (next->index == UNREACHED) {
      next->index = 0;
      stack[depth++] = (struct visit){next, next->successors->len};
    }
  }
  return order;
}

static void order_blocks(struct function *fn) {
  g_autoptr(GPtrArray) order = postorder(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    if (block->index != UNREACHED)
      continue;
    while (block->successors->len)
      edge_remove(block, successor(block, 0));
    FOR_LIST_REVERSE (struct node, node, block->last_node)
      node_remove(node);
  }
  g_ptr_array_set_size(fn->blocks, 0);
  FOR_EACH_REVERSE (struct block, block, order) {
    block->index = fn->blocks->len;
    block->dominator = NULL;
    block->loop = NULL;
    g_ptr_array_add(fn->blocks, block);
  }
}

static struct block *common_dominator(struct block *a, struct block *b) {
  while (a != b) {
    if (a->index > b->index)
      a = a->dominator;
    else
      b = b->dominator;
  }
  return a;
}

static void number_dominator_tree(struct function *fn) {
  g_autofree unsigned *sizes = g_new0(unsigned, fn->blocks->len);
  g_autofree unsigned *next_free = g_new0(unsigned, fn->blocks->len);
  FOR_EACH_REVERSE (struct block, block, fn->blocks) {
    sizes[block->index]++;
    if (block->dominator)
      sizes[block->dominator->index] += sizes[block->index];
  }
  FOR_EACH (struct block, block, fn->blocks) {
    block->dominator_first = block->dominator ? next_free[block->dominator->index] : 0;
    block->dominator_last = block->dominator_first + sizes[block->index] - 1;
    next_free[block->index] = block->dominator_first + 1;
    if (block->dominator)
      next_free[block->dominator->index] = block->dominator_last + 1;
  }
}

static void find_dominators(struct function *fn) {
  struct block *entry = entry_block(fn);
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH (struct block, block, fn->blocks) {
      struct block *dominator = NULL;
      FOR_EACH (struct block, from, block->predecessors) {
        if (from == entry || from->dominator)
          dominator = dominator ? common_dominator(dominator, from) : from;
      }
      changed |= dominator != block->dominator;
      block->dominator = dominator;
    }
  }
  number_dominator_tree(fn);
}

bool dominates(const struct block *a, const struct block *b) {
  return a->dominator_first <= b->dominator_first && b->dominator_first <= a->dominator_last;
}

/* Walks back from the latches. Inner loops are complete by then, and are taken over whole. */
static void find_loop(struct function *fn, struct block *header) {
  g_autoptr(GPtrArray) work = g_ptr_array_new();
  FOR_EACH (struct block, from, header->predecessors) {
    if (dominates(header, from))
      g_ptr_array_add(work, from);
  }
  if (!work->len)
    return;
  struct loop *loop = header->loop = ARENA_NEW(fn->arena, struct loop);
  *loop = (struct loop){.header = header,
                        .latch = work->len == 1 ? work->pdata[0] : NULL,
                        .blocks = arena_ptr_array(fn->arena),
                        .is_innermost = true};
  g_ptr_array_add(fn->loops, loop);
  FOR_EACH (struct block, from, header->predecessors) {
    if (header->predecessors->len == work->len + 1 && !dominates(header, from) &&
        from->successors->len == 1)
      loop->preheader = from;
  }
  FOR_EACH (struct block, block, work) {
    struct loop *inner = block->loop;
    while (inner && inner->parent)
      inner = inner->parent;
    if (inner == loop)
      continue;
    if (inner) {
      inner->parent = loop;
      loop->is_innermost = false;
    } else {
      block->loop = loop;
    }
    g_ptr_array_extend(work, (inner ? inner->header : block)->predecessors, NULL, NULL);
  }
}

static void find_loops(struct function *fn) {
  g_ptr_array_set_size(fn->loops, 0);
  FOR_EACH_REVERSE (struct block, block, fn->blocks)
    find_loop(fn, block);
  FOR_EACH_REVERSE (struct loop, loop, fn->loops)
    loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
  FOR_EACH (struct block, block, fn->blocks) {
    for (struct loop *loop = block->loop; loop; loop = loop->parent)
      g_ptr_array_add(loop->blocks, block);
    FOR_EACH (struct block, to, block->successors) {
      for (struct loop *loop = block->loop; loop && !loop_contains(loop, to); loop = loop->parent)
        loop->exit_count++;
    }
  }
}

bool loop_contains(const struct loop *loop, const struct block *block) {
  const struct loop *around = block->loop;
  while (around && around->depth > loop->depth)
    around = around->parent;
  return around == loop;
}

unsigned loop_depth(const struct block *block) {
  return block->loop ? block->loop->depth : 0;
}

void cfg_analyze(struct function *fn) {
  order_blocks(fn);
  find_dominators(fn);
  find_loops(fn);
  frequencies_estimate(fn);
}
