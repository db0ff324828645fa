/* LLVM sinks a computation towards its use, which on this chip keeps each operand in a word of the
 * frame until then. It is brought back to its operands if that takes no more words and it runs no
 * more often there. */
#include "passes.h"

enum { MIN_FOREIGN_TERMS = 3 };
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
  bool widens = is_extension(node) || is_word_product(node);
  if (!latest || latest->block == node->block || latest->block->loop != node->block->loop ||
      freed_words + widens < node->words ||
      latest->block->frequency > node->block->frequency * SAME_FREQUENCY)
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

/* A helper may report a division by zero that the source avoids. A counter is best stepped where it
 * is tested. */
static bool may_hoist(struct node *node) {
  return node_is_pure(node) && !has_trait(node, COMPARES) && !node->symbol &&
         !(is_offset(node) && arg(node, 0)->op == OP_PHI);
}

/* The long of which `node` is a word that one store takes from ACC; or NULL. */
static struct node *whole_of(struct node *node) {
  struct node *x = node->op == OP_LO || node->op == OP_HI ? arg(node, 0) : NULL;
  bool is_scaled = x && node->op == OP_HI && shifts_by_number(x, OP_SHL) && x->uses == 1;
  return is_scaled ? arg(x, 0) : x;
}

/* If a word of a long is all that other blocks want of it, only that word leaves its block. */
static void hoist_halves(struct function *fn) {
  g_autofree unsigned *far_uses = g_new0(unsigned, fn->node_count);
  g_autoptr(GPtrArray) halves = g_ptr_array_new();
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      for (unsigned i = 0; i < node->argument_count; i++)
        far_uses[arg(node, i)->id] += arg(node, i)->block != block || node->op == OP_PHI;
      if (whole_of(node) && whole_of(node)->block && whole_of(node)->block != block)
        g_ptr_array_add(halves, node);
    }
  }
  FOR_EACH (struct node, half, halves) {
    struct node *whole = whole_of(half);
    if (far_uses[whole->id] != 1 || !node_is_pure(whole) || whole->op == OP_PARAMETER)
      continue;
    struct builder b = builder_at(fn, whole->next);
    if (arg(half, 0) != whole)
      node_move(arg(half, 0), &b);
    node_move(half, &b);
  }
}

static void hoist_all(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if (may_hoist(node))
        hoist(fn, node);
    }
  }
}

static int earliest_block_first(gconstpointer a_key, gconstpointer b_key) {
  const struct block *a = (*(struct node *const *)a_key)->block,
                     *b = (*(struct node *const *)b_key)->block;
  return (int)(a ? a->index : INT_MAX) - (int)(b ? b->index : INT_MAX);
}

/* LLVM may gather a sum from many blocks in any order. In theirs, each step can be hoisted. */
static void order_by_block(struct function *fn, struct node *top, bool *is_inner) {
  g_autoptr(GPtrArray) links = g_ptr_array_new();
  g_autoptr(GPtrArray) terms = g_ptr_array_new();
  unsigned foreign = 0;
  g_ptr_array_add(links, top);
  FOR_EACH (struct node, link, links) {
    for (unsigned i = 0; i < 2; i++) {
      struct node *operand = arg(link, i);
      is_inner[operand->id] =
          operand->op == top->op && operand->block == top->block && operand->uses == 1;
      g_ptr_array_add(is_inner[operand->id] ? links : terms, operand);
      foreign += operand->block && operand->block != top->block && operand->uses == 1;
    }
  }
  if (foreign < MIN_FOREIGN_TERMS)
    return;
  g_ptr_array_sort(terms, earliest_block_first);
  struct builder b = builder_at(fn, top);
  struct node *chain = NULL;
  FOR_EACH (struct node, term, terms)
    chain = chain ? NODE_ADD(&b, top->op, top->words, chain, term) : term;
  node_replace(top, chain);
}

void hoist_to_operands(struct function *fn) {
  if (!fn->optimizes)
    return;
  hoist_halves(fn);
  hoist_all(fn);
  unsigned count = fn->node_count;
  g_autofree bool *is_inner = g_new0(bool, count);
  /* Users come first, so that no operand is a new node. */
  FOR_EACH_REVERSE (struct block, block, fn->blocks) {
    FOR_LIST_REVERSE (struct node, node, block->last_node) {
      if ((node->op == OP_ADD || node->op == OP_XOR || node->op == OP_OR) && node->id < count &&
          !is_inner[node->id])
        order_by_block(fn, node, is_inner);
    }
  }
  if (fn->node_count > count) {
    nodes_sweep(fn);
    hoist_all(fn);
  }
}
