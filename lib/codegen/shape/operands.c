/* Puts operands in the shapes that the rules cover best: longs that are used by halves apart,
 * costly constants in memory, and volatile words in the order in which they are read. */
#include "passes.h"

enum { MAX_MULTIPLIER_BITS = 13 };

/* Not folded into an index, so that both halves are reached from one pointer. */
static struct node *half_address(struct builder *b, struct node *address, bool is_high) {
  if (!is_high || !address->block || is_offset(address))
    return build_k(b, OP_ADD, address, is_high);
  return NODE_ADD(b, OP_ADD, 1, address, constant_node(b->fn, 1, 1));
}

/* A long that is only ever used by halves is loaded by halves, which may then go their own ways. */
static void split_loads(struct function *fn) {
  g_autofree unsigned *half_uses = g_new0(unsigned, fn->node_count);
  g_autoptr(GPtrArray) halves = g_ptr_array_new();
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if ((node->op == OP_LO || node->op == OP_HI) && arg(node, 0)->op == OP_LOAD &&
          !arg(node, 0)->is_volatile) {
        half_uses[arg(node, 0)->id]++;
        g_ptr_array_add(halves, node);
      }
    }
  }
  FOR_EACH (struct node, half, halves) {
    struct node *load = arg(half, 0);
    if (half_uses[load->id]-- != load->uses)
      continue;
    struct builder b = builder_at(fn, load);
    node_replace(half, build_load(&b, 1, half_address(&b, arg(load, 0), half->op == OP_HI)));
  }
}

/* The halves of a pair are stored one after the other, so each must be a tree of its own. */
static void split_store(struct function *fn, struct node *store) {
  struct builder b = builder_at(fn, store);
  for (unsigned half = 0; half < 2; half++) {
    struct node *part =
        build_store(&b, half_address(&b, arg(store, 0), half), arg(arg(store, 1), half));
    part->is_volatile = store->is_volatile;
  }
  node_remove(store);
}

static bool is_costly_constant(const struct function *fn, const struct node *user, struct node *k) {
  /* On the stack, a word of its own costs the steps to reach it. */
  if (k->op != OP_CONST || (fn->prefers_size && !fn->static_frame))
    return false;
  return user->op == OP_MULS ? !fits_signed(k, MAX_MULTIPLIER_BITS)
                             : user->op == OP_MULU || user->op == OP_DIVREM;
}

/* The multiplier takes a large constant, and SUBC any, only from memory. In a loop it is put there
 * once. */
static void hoist_constant(struct function *fn, struct node *node) {
  struct loop *loop = node->block->loop;
  if (!loop || !loop->preheader || node->argument_count != 2 ||
      !is_costly_constant(fn, node, arg(node, 1)))
    return;
  struct builder before = builder_at_end(fn, loop->preheader), here = builder_at(fn, node);
  struct node *k = constant_node(fn, 1, arg(node, 1)->value), *copy = before.before->prev;
  while (copy && copy->op == OP_COPY && arg(copy, 0) != k)
    copy = copy->prev;
  copy = copy && copy->op == OP_COPY ? copy : NODE_ADD(&before, OP_COPY, 1, k);
  set_arg(node, 1, arg(node, 1)->words == 2 ? NODE_ADD(&here, OP_ZEXT, 2, copy) : copy);
}

/* Operands that commute are put in the order in which they are read. */
static void order_volatile_operands(struct node *node) {
  struct node *x = arg(node, 0), *y = arg(node, 1);
  if (x->is_volatile && y->is_volatile && x->id > y->id) {
    node->arguments[0] = y;
    node->arguments[1] = x;
  }
}

void shape_operands(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if (has_trait(node, COMMUTES))
        order_volatile_operands(node);
      if (node->op == OP_STORE && arg(node, 1)->op == OP_PAIR)
        split_store(fn, node);
      else if (fn->optimizes)
        hoist_constant(fn, node);
    }
  }
  nodes_sweep(fn);
  split_loads(fn);
}
