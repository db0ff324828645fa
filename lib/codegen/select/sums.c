/* Orders sums for one accumulator. A tree of additions and subtractions becomes a chain that starts
 * with the term that needs ACC, or is likely in it, and takes all others from memory or from P. */
#include "passes.h"

enum { MAX_TERMS = 64 };

enum rank { NEEDS_ACCUMULATOR, IN_VARIABLE, FROM_MEMORY, CONSTANT };

struct term {
  struct node *node;
  bool is_negative;
  enum rank rank;
};

struct sum {
  struct block *block;
  const unsigned *writes; /* by node: how many come before it in its block */
  struct node *top;
  unsigned count;
  struct term terms[MAX_TERMS];
};

static bool is_sum(const struct node *node) {
  return node->op == OP_ADD || node->op == OP_SUB || node->op == OP_NEG;
}

static bool is_inner(const struct node *node, const struct block *block) {
  return node->block == block && node->uses == 1 && node_is_pure(node) && node->op != OP_PARAMETER;
}

static enum rank rank_of(struct node *node, const struct block *block) {
  if (!node->block)
    return CONSTANT;
  if (node->op == OP_LOAD && node->uses == 1)
    return FROM_MEMORY;
  if (!is_inner(node, block))
    return node->block == block ? IN_VARIABLE : FROM_MEMORY;
  struct node *x = arg(node, 0);
  switch (node->op) {
  case OP_MULS:
  case OP_MULU:
  case OP_PAIR:
    return FROM_MEMORY;
  case OP_SHL:
    if (node->words == 2 && x->op != OP_SEXT && x->op != OP_ZEXT)
      return NEEDS_ACCUMULATOR;
    return rank_of(x, block) == NEEDS_ACCUMULATOR ? NEEDS_ACCUMULATOR : FROM_MEMORY;
  case OP_SEXT:
  case OP_ZEXT:
  case OP_LO:
  case OP_HI:
    return rank_of(x, block);
  default:
    return NEEDS_ACCUMULATOR;
  }
}

/* `spare` terms are still to come. */
static void flatten(struct sum *sum, struct node *node, bool is_negative, bool is_top,
                    unsigned spare) {
  if (!is_top && !(is_sum(node) && is_inner(node, sum->block) &&
                   sum->writes[node->id] == sum->writes[sum->top->id] &&
                   sum->count + spare + 2 <= MAX_TERMS)) {
    sum->terms[sum->count++] = (struct term){node, is_negative, rank_of(node, sum->block)};
    return;
  }
  flatten(sum, arg(node, 0), is_negative != (node->op == OP_NEG), false, spare + 1);
  if (node->op != OP_NEG)
    flatten(sum, arg(node, 1), is_negative != (node->op == OP_SUB), false, spare);
}

/* Whether `a` had better start the chain than `b`. Of two variables, that is the later. */
static bool starts_better(const struct term *a, const struct term *b) {
  if (a->rank != b->rank && (a->rank == NEEDS_ACCUMULATOR || b->rank == NEEDS_ACCUMULATOR))
    return a->rank < b->rank;
  if (a->is_negative != b->is_negative)
    return b->is_negative;
  if (a->rank != b->rank)
    return a->rank < b->rank;
  return a->rank == IN_VARIABLE && a->node->id > b->node->id;
}

/* A sum is not carried past a write, which its loads may be unable to pass. */
static void reorder(struct function *fn, struct node *top, const unsigned *writes) {
  struct sum sum = {.block = top->block, .writes = writes, .top = top};
  flatten(&sum, top, false, true, 0);
  if (sum.count < 3)
    return;
  struct term *first = sum.terms, *end = sum.terms + sum.count;
  for (struct term *term = sum.terms; term < end; term++)
    first = starts_better(term, first) ? term : first;
  struct builder b = builder_at(fn, top);
  struct node *chain =
      first->is_negative ? NODE_ADD(&b, OP_NEG, top->words, first->node) : first->node;
  for (int constants = 0; constants < 2; constants++) {
    for (struct term *term = sum.terms; term < end; term++) {
      if (term == first || (term->rank == CONSTANT) != constants)
        continue;
      struct node *node = term->node;
      bool negates = term->is_negative && node->op == OP_CONST;
      chain = NODE_ADD(&b, term->is_negative && !negates ? OP_SUB : OP_ADD, top->words, chain,
                       negates ? constant_node(fn, node->words, -node->value) : node);
    }
  }
  chain->facts =
      (struct facts){top->facts.min, top->facts.max, top->facts.zeros, chain->facts.wrap};
  node_replace(top, chain);
}

void order_sums(struct function *fn) {
  unsigned first_new = fn->node_count;
  g_autofree unsigned *writes = g_new0(unsigned, first_new);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node)
      writes[node->id] =
          node->prev ? writes[node->prev->id] + has_trait(node->prev, WRITES_MEMORY) : 0;
    FOR_LIST_REVERSE (struct node, node, block->last_node) {
      if (is_sum(node) && node->uses && node->id < first_new)
        reorder(fn, node, writes);
    }
  }
  nodes_sweep(fn);
}
