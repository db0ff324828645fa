/* A switch becomes a table of addresses where its cases are dense, a search where they are many,
 * and a chain of subtractions otherwise. With weights, the frequent cases are tested first, and a
 * search splits where the weight is halved. No simplify() may follow: it would undo the chains. */
#include "passes.h"

enum {
  TABLE_WORDS = 14, /* of the range check and the jump */
  CHAIN_WORDS = 3,  /* for each case */
  MIN_FAST_TABLE_CASES = 8,
  MAX_FAST_TABLE_SPREAD = 6, /* entries for each case */
  MAX_FAST_CHAIN_CASES = 7,
  /* In cycles: a subtraction and a branch that is not taken; the range check and the jump. */
  TEST_CYCLES = 3,
  TABLE_CYCLES = 14,
};

/* Cases in a row that lead to one place. */
struct run {
  uint32_t first, count;
  struct block *target;
  double weight;
};

struct dispatch {
  struct function *fn;
  struct node *selector; /* a long */
  struct block *first, *fallback;
  bool is_complete; /* the selector is always one of the cases */
  bool is_for_size;
  struct source_line line;
  GHashTable *ways;   /* by target: the switch's way there, with the weight of one case */
  double miss_weight; /* of the fallback; 0 if the switch has no weights */
};

static const struct way *way_of(const struct dispatch *d, const struct block *target) {
  static const struct way none;
  const struct way *way = g_hash_table_lookup(d->ways, target);
  return way ? way : &none;
}

static double weight_of(const struct dispatch *d, const struct switch_case *cases, unsigned count) {
  double weight = 0;
  for (unsigned i = 0; i < count; i++)
    weight += way_of(d, cases[i].target)->weight;
  return weight;
}

/* Ends the block with a branch to `target`, and goes on in a new block. The weights are those of
 * leaving and of going on, and without them `likelihood` is the guess. */
static void leave_if(const struct dispatch *d, struct builder *b, struct node *condition,
                     struct block *target, const double weights[2], double likelihood) {
  struct block *rest = cfg_add_block(b->fn);
  b->block->likelihood = likelihood;
  end_with_branch(b, condition, target, rest);
  way_at(b->block, 0)->tallies = way_of(d, target)->tallies;
  for (unsigned i = 0; d->miss_weight && i < 2; i++)
    way_at(b->block, i)->weight = weights[i];
  b->block = rest;
}

/* The way that led to `block` now leads to `target`, and counts for it. */
static void end_dispatch(const struct dispatch *d, struct block *block, struct block *target) {
  if (block->predecessors->len == 1 && block != d->first)
    way_to(predecessor(block, 0), block)->tallies = way_of(d, target)->tallies;
  end_with_jump(d->fn, block, target);
}

static struct node *plus(struct builder *b, struct node *x, uint32_t k) {
  return k ? NODE_ADD(b, OP_ADD, 2, x, constant_node(b->fn, 2, k)) : x;
}

static struct node *compare(struct builder *b, enum op op, struct node *x, uint32_t k) {
  return NODE_ADD(b, op, 1, x, constant_node(b->fn, 2, k));
}

static int heaviest_first(gconstpointer a, gconstpointer b) {
  return order_of(((const struct run *)b)->weight, ((const struct run *)a)->weight);
}

/* In the order of their tests. Another order than the ascending one may take longer constants. */
static GArray *find_runs(const struct dispatch *d, const struct switch_case *cases,
                         unsigned count) {
  GArray *runs = arena_array(d->fn->arena, sizeof(struct run));
  for (unsigned i = 0, length; i < count; i += length) {
    for (length = 1; i + length < count && cases[i + length].target == cases[i].target &&
                     cases[i + length].value == cases[i].value + length;)
      length++;
    struct run run = {cases[i].value, length, cases[i].target, weight_of(d, cases + i, length)};
    g_array_append_val(runs, run);
  }
  if (!d->is_for_size)
    g_array_sort(runs, heaviest_first);
  return runs;
}

static void build_chain(const struct dispatch *d, struct builder *b,
                        const struct switch_case *cases, unsigned count) {
  const GArray *runs = find_runs(d, cases, count);
  struct node *rest = d->selector;
  uint32_t subtracted = 0;
  double left = weight_of(d, cases, count);
  for (unsigned i = 0; i < runs->len; i++) {
    struct run run = g_array_index(runs, struct run, i);
    if (d->is_complete && i + 1 == runs->len) {
      end_dispatch(d, b->block, run.target);
      return;
    }
    rest = plus(b, rest, subtracted - run.first);
    subtracted = run.first;
    left = MAX(left - run.weight, 0);
    leave_if(d, b,
             run.count == 1 ? compare(b, OP_EQ, rest, 0) : compare(b, OP_ULT, rest, run.count),
             run.target, (double[]){run.weight, left + d->miss_weight}, 1.0 / (count + 1));
    count -= run.count;
  }
  end_dispatch(d, b->block, d->fallback);
}

static void build_table(const struct dispatch *d, struct builder *b,
                        const struct switch_case *cases, unsigned count) {
  uint32_t first = cases[0].value, size = cases[count - 1].value - first + 1;
  struct node *index = plus(b, d->selector, -first);
  if (!d->is_complete && (first || unsigned_max(index) >= size))
    leave_if(d, b, compare(b, OP_UGE, index, size), d->fallback,
             (double[]){d->miss_weight, weight_of(d, cases, count)}, 1.0 / count);
  GArray *entries = arena_array(d->fn->arena, sizeof(struct switch_case));
  for (uint32_t i = 0; i < size; i++) {
    struct block *target = cases->value == first + i ? cases++->target : d->fallback;
    struct switch_case entry = {i, target, way_of(d, target)->tallies};
    g_array_append_val(entries, entry);
    if (!entry.target->predecessors->len ||
        predecessor(entry.target, entry.target->predecessors->len - 1) != b->block)
      edge_add(b->block, entry.target);
    if (d->miss_weight)
      way_to(b->block, entry.target)->weight += way_of(d, entry.target)->weight;
  }
  struct node *offset = build_k(b, OP_SUB, build_low(b, d->selector), first);
  NODE_ADD(b, OP_TABLE, 0, offset)->cases = entries;
}

/* The mean, by the weights. */
static double chain_cycles(const struct dispatch *d, const struct switch_case *cases,
                           unsigned count) {
  const GArray *runs = find_runs(d, cases, count);
  double tests = d->miss_weight * runs->len;
  for (unsigned i = 0; i < runs->len; i++)
    tests += g_array_index(runs, struct run, i).weight * (i + 1);
  return TEST_CYCLES * tests / (weight_of(d, cases, count) + d->miss_weight);
}

static bool wants_chain(const struct dispatch *d, const struct switch_case *cases, unsigned count) {
  return d->is_for_size || count <= MAX_FAST_CHAIN_CASES ||
         (d->miss_weight && chain_cycles(d, cases, count) + TEST_CYCLES < TABLE_CYCLES);
}

static bool wants_table(const struct dispatch *d, const struct switch_case *cases, unsigned count) {
  uint64_t size = (uint64_t)(uint32_t)(cases[count - 1].value - cases[0].value) + 1;
  if (d->fn->symbol->section) /* it may have to run while .switch cannot be read */
    return false;
  if (d->is_for_size)
    return TABLE_WORDS + size < (uint64_t)CHAIN_WORDS * count;
  return count >= MIN_FAST_TABLE_CASES && size <= (uint64_t)count * MAX_FAST_TABLE_SPREAD &&
         !wants_chain(d, cases, count);
}

/* How many cases go to the lower half of a search: at least a quarter, which bounds its depth. */
static unsigned find_middle(const struct dispatch *d, const struct switch_case *cases,
                            unsigned count) {
  unsigned lower = d->miss_weight ? count / 4 : count / 2;
  double half = weight_of(d, cases, count) / 2, weight = weight_of(d, cases, lower);
  while (weight < half && lower < count - count / 4)
    weight += way_of(d, cases[lower++].target)->weight;
  return lower;
}

/* `cases` ascend as signed numbers. */
static void build_dispatch(struct dispatch d, struct block *block, const struct switch_case *cases,
                           unsigned count) {
  struct builder b = {d.fn, block, NULL, d.line};
  if (wants_table(&d, cases, count)) {
    build_table(&d, &b, cases, count);
  } else if (wants_chain(&d, cases, count)) {
    build_chain(&d, &b, cases, count);
  } else {
    unsigned half = find_middle(&d, cases, count);
    struct block *lower = cfg_add_block(d.fn);
    d.miss_weight /= 2;
    leave_if(&d, &b, compare(&b, OP_LT, d.selector, cases[half].value), lower,
             (double[]){weight_of(&d, cases, half) + d.miss_weight,
                        weight_of(&d, cases + half, count - half) + d.miss_weight},
             0);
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

static GHashTable *find_ways(struct function *fn, const struct block *block, const GArray *cases) {
  GHashTable *ways = arena_table(fn->arena, NULL, NULL);
  g_autofree unsigned *case_counts = g_new0(unsigned, fn->block_count);
  for (unsigned i = 0; i < cases->len; i++)
    case_counts[g_array_index(cases, struct switch_case, i).target->id]++;
  bool is_weighted = has_weights(block);
  FOR_EACH (struct block, target, block->successors) {
    struct way way = *way_at(block, target_index);
    way.weight *= is_weighted / (double)MAX(case_counts[target->id] + !target_index, 1);
    g_hash_table_insert(ways, target, arena_copy(fn->arena, &way, sizeof way));
  }
  return ways;
}

static void lower_switch(struct function *fn, struct node *node) {
  struct block *block = node->block;
  /* With a block on each edge, any number of tests can lead there and no phi changes. */
  FOR_EACH (struct block, target, block->successors)
    edge_split(fn, block, target)->is_dead_end = target->first_node->op == OP_UNREACHABLE;
  struct builder b = builder_at(fn, node);
  bool is_complete = successor(block, 0)->is_dead_end;
  struct dispatch d = {.fn = fn,
                       .selector = widen_selector(&b, arg(node, 0), node->cases),
                       .first = block,
                       .fallback = is_complete
                                       ? g_array_index(node->cases, struct switch_case, 0).target
                                       : successor(block, 0),
                       .is_complete = is_complete,
                       .is_for_size = block_prefers_size(fn, block),
                       .line = node->line,
                       .ways = find_ways(fn, block, node->cases)};
  d.miss_weight = way_of(&d, successor(block, 0))->weight;
  node_remove(node);
  while (block->successors->len)
    edge_remove(block, successor(block, 0));
  build_dispatch(d, block, (struct switch_case *)node->cases->data, node->cases->len);
}

void lower_switches(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    if (block->last_node->op == OP_SWITCH)
      lower_switch(fn, block->last_node);
  }
  tidy_graph(fn);
}
