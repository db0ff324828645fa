/* How often each block runs, by the model of c2xx/flow.h. Where opt has given no weights, this adds
 * what the back end has learned of trip counts and conditions. */
#include "node.h"

#include "c2xx/flow.h"

static const double USUAL_TRIP_COUNT = 8;
static const double MAX_TRIP_COUNT = 256; /* so that one long loop does not outweigh all else */
static const double DEAD_END_SHARE = 1.0 / 64, LOOP_ENTRY_SHARE = 4;
/* How likely a block on an edge is to need a jump: out of a loop, and to any other join. */
static const double EXIT_JUMP_SHARE = 0.3, JOIN_JUMP_SHARE = 0.8;

static bool enters_loop(const struct block *from, const struct block *to) {
  const struct block *header =
      to->successors->len == 1 && to->predecessors->len == 1 ? successor(to, 0) : to;
  return loop_depth(header) > loop_depth(from);
}

bool enters_any_loop(const struct block *from) {
  FOR_EACH (struct block, to, from->successors) {
    if (enters_loop(from, to))
      return true;
  }
  return false;
}

static double guess_weight(const struct block *from, const struct block *to) {
  if (from->likelihood && from->successors->len == 2)
    return to == successor(from, 0) ? from->likelihood : 1 - from->likelihood;
  return to->is_dead_end ? DEAD_END_SHARE : enters_loop(from, to) ? LOOP_ENTRY_SHARE : 1;
}

double edge_frequency(const struct block *from, const struct block *to) {
  if (to->predecessors->len == 1)
    return to->frequency;
  double share = from->successors->len > 1 ? way_to(from, to)->share : 1;
  return from->frequency * (share ? share : 1.0 / from->successors->len);
}

/* Of those that come before it. */
struct block *hottest_predecessor(const struct block *block) {
  struct block *best = NULL;
  FOR_EACH (struct block, from, block->predecessors) {
    if (from->index < block->index && (!best || from->frequency > best->frequency))
      best = from;
  }
  return best;
}

/* Weights are a mean over all copies of a loop, so a count in the code knows better. */
static bool ends_counted_loop(const struct block *block) {
  const struct loop *loop = block->loop;
  bool exits = false;
  FOR_EACH (struct block, to, block->successors)
    exits |= loop && !loop_contains(loop, to);
  return exits && loop->header->trip_count && loop->exit_count == 1;
}

static void add_edges(struct flow *flow, const struct block *from) {
  bool is_known = has_weights(from) && !ends_counted_loop(from);
  flow->nodes[from->index].has_known_weights = is_known;
  FOR_EACH (struct block, to, from->successors)
    flow_add_weighted_edge(flow, from->index, to->index,
                           is_known ? way_at(from, to_index)->weight : guess_weight(from, to));
}

static double trips(const struct function *fn, const struct block *header) {
  double known = header->trip_count;
  return !known ? USUAL_TRIP_COUNT : fn->is_measured ? known : MIN(known, MAX_TRIP_COUNT);
}

static void take_frequencies(struct block *block, const struct flow_node *node) {
  block->frequency = node->frequency;
  for (unsigned i = 0; i < block->ways->len; i++)
    way_at(block, i)->share =
        node->frequency > 0 ? MIN(flow_edge_at(node, i)->frequency / node->frequency, 1) : 0;
}

void frequencies_estimate(struct function *fn) {
  struct flow *flow = flow_new(fn->blocks->len);
  FOR_EACH (struct block, block, fn->blocks)
    add_edges(flow, block);
  flow_find_loops(flow);
  FOR_EACH (struct block, block, fn->blocks)
    if (!fn->is_measured || flow->nodes[block->index].exit_count)
      flow->nodes[block->index].trips = trips(fn, block);
  flow_find_frequencies(flow);
  FOR_EACH (struct block, block, fn->blocks)
    take_frequencies(block, &flow->nodes[block->index]);
  flow_free(flow);
}

static bool only_gives_result(const struct block *block) {
  const struct node *node = block->first_node;
  while (node && node->op == OP_PHI)
    node = node->next;
  return node && node->op == OP_RETURN;
}

double cost_of_jump(const struct function *fn, const struct block *block) {
  if (block->predecessors->len != 1 || block->successors->len != 1)
    return 0;
  const struct block *from = predecessor(block, 0), *to = successor(block, 0);
  if (from->successors->len == 1 || to->predecessors->len == 1)
    return 0;
  if (!fn->prefers_size && only_gives_result(to)) /* the jump will be a copy of the return */
    return code_cost(fn, block, isa_forms[ISA_B].words, 0);
  double share = to->index <= block->index              ? 1
                 : loop_depth(to) > loop_depth(block)   ? 0
                 : loop_depth(from) > loop_depth(block) ? EXIT_JUMP_SHARE
                                                        : JOIN_JUMP_SHARE;
  return share * code_cost(fn, block, isa_forms[ISA_B].words, isa_forms[ISA_B].cycles);
}
