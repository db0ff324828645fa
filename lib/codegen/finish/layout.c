/* Block layout, as by Pettis and Hansen, "Profile Guided Code Positioning": the edges that gain
 * most by falling through join blocks into chains. Then the jumps are written, with the short forms
 * that the chip has for a conditional return or call.
 *
 * Ensures: `blocks` is in the order of the code, and each branch has its `target`. */
#include "passes.h"

struct edge {
  struct block *from, *to;
  double gain;
};

/* The block that an edge to `block` really leads to. An endless empty loop keeps its last block. */
static struct block *destination(struct block *block) {
  struct block *slow = block;
  for (unsigned i = 0; block->is_passage; i++) {
    block = successor(block, 0);
    slow = i % 2 ? successor(slow, 0) : slow;
    if (block == slow && block->is_passage)
      block->is_passage = false;
  }
  return block;
}

/* The final branch instruction keeps them, in its own order. */
static void record_ways(struct function *fn, struct block *block, bool takes_second) {
  struct way ways[] = {*way_at(block, takes_second), *way_at(block, !takes_second)};
  block->last->ways = arena_copy(fn->arena, ways, sizeof ways);
}

/* Turns "if, call, join" into a conditional call. */
static void make_conditional_call(struct function *fn, struct block *block) {
  for (unsigned i = 0; block->last && block->last->op == ISA_BCND && i < 2; i++) {
    struct block *arm = successor(block, i), *other = successor(block, 1 - i);
    struct insn *call = arm->first;
    if (!call || call != arm->last || call->op != ISA_CALL || call->next_arp != NO_REGISTER ||
        arm->predecessors->len != 1 || arm->successors->len != 1 ||
        destination(successor(arm, 0)) != destination(other))
      continue;
    struct insn *branch = block->last;
    branch->op = ISA_CC;
    branch->constant = call->constant;
    branch->condition = i ? inverse_condition(branch->condition) : branch->condition;
    record_ways(fn, block, i);
    edge_remove(block, arm);
  }
}

static int most_gain_first(gconstpointer a, gconstpointer b) {
  double x = ((const struct edge *)a)->gain, y = ((const struct edge *)b)->gain;
  return order_of(y, x);
}

static void add_edges(struct function *fn, struct block *from, GArray *edges) {
  bool is_conditional = from->successors->len > 1;
  if (from->last && from->last->op == ISA_BACC)
    return;
  FOR_EACH (struct block, next, from->successors) {
    struct block *to = destination(next), weight = {.frequency = edge_frequency(from, next)};
    if (is_conditional && ((to->index <= from->index && !fn->prefers_size) || to == from ||
                           (from->last->op == ISA_BANZ && !next_index) ||
                           (from->last->op == ISA_BCND && only_returns(to))))
      continue;
    if (to == entry_block(fn))
      continue;
    double gain = is_conditional && to->index <= from->index ? 0
                  : is_conditional                           ? code_cost(fn, &weight, 1.5, 2)
                                                             : code_cost(fn, &weight, 2, 4);
    g_array_append_vals(edges, &(struct edge){from, to, gain}, 1);
  }
}

/* By block index. */
struct chains {
  struct block **next, **previous;
  GPtrArray **choices; /* the blocks that one could fall through to */
};

static bool closes_ring(const struct chains *chains, const struct block *from,
                        const struct block *to) {
  while (to && to != from)
    to = chains->next[to->index];
  return to;
}

static void chain_up(struct chains *chains, struct block *from, struct block *to) {
  chains->next[from->index] = to;
  chains->previous[to->index] = from;
}

/* Finds a block for `from` to fall through to, if need be by taking that of one that can find
 * another: an augmenting path, which saves a jump. */
static bool find_follower(struct chains *chains, struct block *from, const struct block *lost,
                          unsigned depth_left) {
  FOR_EACH (struct block, to, chains->choices[from->index]) {
    struct block *rival = chains->previous[to->index];
    if (to == lost || (rival && !depth_left))
      continue;
    if (rival)
      chains->next[rival->index] = NULL;
    if (!closes_ring(chains, from, to)) {
      chain_up(chains, from, to);
      if (!rival || find_follower(chains, rival, to, depth_left - 1))
        return true;
      chains->next[from->index] = NULL;
    }
    if (rival)
      chain_up(chains, rival, to);
  }
  return false;
}

static void chain_greedily(struct chains *chains, GArray *edges, const struct function *fn) {
  g_autofree struct block **other_end =
      g_memdup2(fn->blocks->pdata, fn->blocks->len * sizeof *other_end);
  g_array_sort(edges, most_gain_first);
  for (unsigned i = 0; i < edges->len; i++) {
    struct edge edge = g_array_index(edges, struct edge, i);
    g_ptr_array_add(chains->choices[edge.from->index], edge.to);
    if (chains->next[edge.from->index] || chains->previous[edge.to->index] ||
        other_end[edge.from->index] == edge.to)
      continue;
    struct block *head = other_end[edge.from->index], *tail = other_end[edge.to->index];
    chain_up(chains, edge.from, edge.to);
    other_end[head->index] = tail;
    other_end[tail->index] = head;
  }
}

static GPtrArray *order_blocks(struct function *fn) {
  enum { MAX_PATH = 4, MAX_SEARCHED_BLOCKS = 2000 };
  unsigned count = fn->blocks->len;
  g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
  struct chains chains = {ARENA_ARRAY(fn->arena, struct block *, count),
                          ARENA_ARRAY(fn->arena, struct block *, count),
                          ARENA_ARRAY(fn->arena, GPtrArray *, count)};
  FOR_EACH (struct block, block, fn->blocks) {
    chains.choices[block->index] = arena_ptr_array(fn->arena);
    if (!block->is_passage)
      add_edges(fn, block, edges);
  }
  chain_greedily(&chains, edges, fn);
  FOR_EACH (struct block, block, fn->blocks) {
    if (fn->prefers_size && count <= MAX_SEARCHED_BLOCKS && !chains.next[block->index])
      find_follower(&chains, block, NULL, MAX_PATH);
  }
  GPtrArray *order = arena_ptr_array(fn->arena);
  FOR_EACH (struct block, head, fn->blocks) {
    for (struct block *block = head; block && !chains.previous[head->index] && !head->is_passage;
         block = chains.next[block->index])
      g_ptr_array_add(order, block);
  }
  return order;
}

/* B can do the work of a MAR before it. */
static void emit_jump(struct function *fn, struct block *block, struct block *target) {
  struct cursor end = {
      .fn = fn, .block = block, .line = block->last ? block->last->line : fn->line};
  if (only_returns(target))
    emit_like(&end, target->first);
  else if (block->last && block->last->op == ISA_MAR)
    block->last->op = ISA_B;
  else
    emit_on(&end, ISA_B, (struct operand){.kind = OPERAND_ANY_REGISTER});
  block->last->target = block->last->op == ISA_B ? target : NULL;
}

/* Returns where control goes if the branch is not taken. */
static struct block *aim_branch(struct function *fn, struct block *block, struct block *taken,
                                struct block *other, const struct block *next) {
  struct insn *branch = block->last;
  bool turns = taken == next ||
               (other != next && (only_returns(other) || other->frequency > taken->frequency));
  record_ways(fn, block, branch->op == ISA_BCND && turns);
  if (branch->op == ISA_BCND && turns) {
    struct block *was_taken = taken;
    branch->condition = inverse_condition(branch->condition);
    taken = other;
    other = was_taken;
  }
  if (branch->op == ISA_BCND && only_returns(taken))
    branch->op = ISA_RETC;
  else
    branch->target = taken;
  return other;
}

static void write_jumps(struct function *fn, struct block *block, struct block *next) {
  if (!block->successors->len)
    return;
  GArray *cases = block->last ? block->last->cases : NULL;
  for (unsigned i = 0; cases && i < cases->len; i++) {
    struct switch_case *entry = &g_array_index(cases, struct switch_case, i);
    entry->target = destination(entry->target);
  }
  struct block *target = cases ? next : destination(successor(block, block->successors->len - 1));
  struct block *taken = destination(successor(block, 0));
  if (!cases && block->successors->len == 2 && taken == target && block->last->op == ISA_BCND)
    insn_remove(block->last);
  else if (!cases && block->successors->len == 2)
    target = aim_branch(fn, block, taken, target, next);
  if (target != next)
    emit_jump(fn, block, target);
}

void lay_out_blocks(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks)
    block->is_passage = !block->first && block->successors->len == 1 && block != entry_block(fn);
  FOR_EACH (struct block, block, fn->blocks)
    destination(block);
  FOR_EACH (struct block, block, fn->blocks)
    make_conditional_call(fn, block);
  cfg_analyze(fn);
  GPtrArray *order = order_blocks(fn);
  FOR_EACH (struct block, block, order)
    write_jumps(fn, block, block_index + 1 < order->len ? order->pdata[block_index + 1] : NULL);
  fn->blocks = order;
}
