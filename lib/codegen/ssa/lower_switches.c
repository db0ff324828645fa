/* A switch becomes a table of addresses where its cases are dense, a search where they are many,
 * and a chain of subtractions otherwise. No simplify() may follow: it would undo the chains. */
#include "passes.h"

enum {
  TABLE_WORDS = 14, /* of the range check and the jump */
  CHAIN_WORDS = 3,  /* for each case */
  MIN_FAST_TABLE_CASES = 8,
  MAX_FAST_TABLE_SPREAD = 6, /* entries for each case */
  MAX_FAST_CHAIN_CASES = 7,
};

struct dispatch {
  struct function *fn;
  struct node *selector; /* a long */
  struct block *fallback;
  bool is_complete; /* the selector is always one of the cases */
  struct source_line line;
};

/* Ends the block with a branch to `target`, and goes on in a new block. */
static void leave_if(struct builder *b, struct node *condition, struct block *target,
                     double likelihood) {
  struct block *rest = cfg_add_block(b->fn);
  b->block->likelihood = likelihood;
  end_with_branch(b, condition, target, rest);
  b->block = rest;
}

static struct node *plus(struct builder *b, struct node *x, uint32_t k) {
  return k ? NODE_ADD(b, OP_ADD, 2, x, constant_node(b->fn, 2, k)) : x;
}

static struct node *compare(struct builder *b, enum op op, struct node *x, uint32_t k) {
  return NODE_ADD(b, op, 1, x, constant_node(b->fn, 2, k));
}

static void build_chain(const struct dispatch *d, struct builder *b,
                        const struct switch_case *cases, unsigned count) {
  struct node *rest = d->selector;
  uint32_t subtracted = 0;
  for (unsigned i = 0, run; i < count; i += run) {
    for (run = 1; i + run < count && cases[i + run].target == cases[i].target &&
                  cases[i + run].value == cases[i].value + run;)
      run++;
    if (d->is_complete && i + run == count) {
      end_with_jump(d->fn, b->block, cases[i].target);
      return;
    }
    rest = plus(b, rest, subtracted - cases[i].value);
    subtracted = cases[i].value;
    leave_if(b, run == 1 ? compare(b, OP_EQ, rest, 0) : compare(b, OP_ULT, rest, run),
             cases[i].target, 1.0 / (count - i + 1));
  }
  end_with_jump(d->fn, b->block, d->fallback);
}

static void build_table(const struct dispatch *d, struct builder *b,
                        const struct switch_case *cases, unsigned count) {
  uint32_t first = cases[0].value, size = cases[count - 1].value - first + 1;
  struct node *index = plus(b, d->selector, -first);
  if (!d->is_complete && (first || unsigned_max(index) >= size))
    leave_if(b, compare(b, OP_UGE, index, size), d->fallback, 1.0 / count);
  GArray *entries = arena_array(d->fn->arena, sizeof(struct switch_case));
  for (uint32_t i = 0; i < size; i++) {
    struct switch_case entry = {i, cases->value == first + i ? cases++->target : d->fallback};
    g_array_append_val(entries, entry);
    if (!entry.target->predecessors->len ||
        predecessor(entry.target, entry.target->predecessors->len - 1) != b->block)
      edge_add(b->block, entry.target);
  }
  struct node *offset = build_k(b, OP_SUB, build_low(b, d->selector), first);
  NODE_ADD(b, OP_TABLE, 0, offset)->cases = entries;
}

static bool wants_table(const struct function *fn, const struct switch_case *cases,
                        unsigned count) {
  uint64_t size = (uint64_t)(uint32_t)(cases[count - 1].value - cases[0].value) + 1;
  if (fn->symbol->section) /* it may have to run while .switch cannot be read */
    return false;
  if (fn->prefers_size)
    return TABLE_WORDS + size < (uint64_t)CHAIN_WORDS * count;
  return count >= MIN_FAST_TABLE_CASES && size <= (uint64_t)count * MAX_FAST_TABLE_SPREAD;
}

/* `cases` ascend as signed numbers. */
static void build_dispatch(const struct dispatch *d, struct block *block,
                           const struct switch_case *cases, unsigned count) {
  struct builder b = {d->fn, block, NULL, d->line};
  if (wants_table(d->fn, cases, count)) {
    build_table(d, &b, cases, count);
  } else if (d->fn->prefers_size || count <= MAX_FAST_CHAIN_CASES) {
    build_chain(d, &b, cases, count);
  } else {
    unsigned half = count / 2;
    struct block *lower = cfg_add_block(d->fn);
    leave_if(&b, compare(&b, OP_LT, d->selector, cases[half].value), lower, 0);
    build_dispatch(d, lower, cases, half);
    build_dispatch(d, b.block, cases + half, count - half);
  }
}

static int compare_signed(gconstpointer a, gconstpointer b) {
  int32_t x = (int32_t)((const struct switch_case *)a)->value,
          y = (int32_t)((const struct switch_case *)b)->value;
  return order_of(x, y);
}

/* A word is extended by its sign if that brings the cases closer together. */
static struct node *widen_selector(struct builder *b, struct node *selector, GArray *cases) {
  struct switch_case *items = (struct switch_case *)cases->data;
  bool is_signed = selector->words == 1 && items[cases->len - 1].value > UINT16_MAX - UINT8_MAX;
  for (unsigned i = 0; i < cases->len && is_signed; i++)
    items[i].value = (int16_t)items[i].value;
  g_array_sort(cases, compare_signed);
  return selector->words == 2 ? selector : build1(b, is_signed ? OP_SEXT : OP_ZEXT, selector);
}

static void lower_switch(struct function *fn, struct node *node) {
  struct block *block = node->block;
  /* With a block on each edge, any number of tests can lead there and no phi changes. */
  FOR_EACH (struct block, target, block->successors)
    edge_split(fn, block, target)->is_dead_end = target->first_node->op == OP_UNREACHABLE;
  struct builder b = builder_at(fn, node);
  bool is_complete = successor(block, 0)->is_dead_end;
  struct dispatch d = {fn, widen_selector(&b, arg(node, 0), node->cases),
                       is_complete ? g_array_index(node->cases, struct switch_case, 0).target
                                   : successor(block, 0),
                       is_complete, node->line};
  node_remove(node);
  while (block->successors->len)
    edge_remove(block, successor(block, 0));
  build_dispatch(&d, block, (struct switch_case *)node->cases->data, node->cases->len);
}

void lower_switches(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    if (block->last_node->op == OP_SWITCH)
      lower_switch(fn, block->last_node);
  }
  tidy_graph(fn);
}
