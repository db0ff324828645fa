/* How often each block runs, guessed from the shape of the graph. A loop turns as often as its trip
 * count says, and is left once for each time that it is entered. */
#include "program.h"

static const double USUAL_TRIP_COUNT = 8;
static const double MAX_TRIP_COUNT = 256; /* so that one long loop does not outweigh all else */
static const double MAX_FREQUENCY = 1e12;
static const double DEAD_END_SHARE = 1.0 / 64, LOOP_ENTRY_SHARE = 4;
/* How likely a block on an edge is to need a jump: out of a loop, and to any other join. */
static const double EXIT_JUMP_SHARE = 0.3, JOIN_JUMP_SHARE = 0.8;

static double trips(const struct loop *loop) {
  double known = loop->header->trip_count;
  return known ? MIN(known, MAX_TRIP_COUNT) : USUAL_TRIP_COUNT;
}

static bool leaves_loop(const struct block *from, const struct block *to) {
  return from->loop && !loop_contains(from->loop, to);
}

static double exit_frequency(const struct block *from) {
  const struct loop *loop = from->loop;
  return MIN(loop->header->frequency / trips(loop) / loop->exit_count, from->frequency / 2);
}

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

static double share(const struct block *from, const struct block *to) {
  if (from->likelihood && from->successors->len == 2)
    return to == successor(from, 0) ? from->likelihood : 1 - from->likelihood;
  return to->is_dead_end ? DEAD_END_SHARE : enters_loop(from, to) ? LOOP_ENTRY_SHARE : 1;
}

double edge_frequency(const struct block *from, const struct block *to) {
  if (to->predecessors->len == 1 && to->frequency >= 0)
    return to->frequency;
  if (from->successors->len == 1)
    return from->frequency;
  if (leaves_loop(from, to))
    return exit_frequency(from);
  double staying = from->frequency, shares = 0;
  FOR_EACH (struct block, other, from->successors) {
    if (leaves_loop(from, other))
      staying = MAX(staying - exit_frequency(from), staying / 2);
    else
      shares += share(from, other);
  }
  return staying * share(from, to) / shares;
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

void frequencies_estimate(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    double frequency = block == entry_block(fn);
    block->frequency = -1;
    FOR_EACH (struct block, from, block->predecessors) {
      if (from->index < block->index)
        frequency += edge_frequency(from, block);
    }
    if (block->loop && block->loop->header == block)
      frequency *= trips(block->loop);
    block->frequency = MIN(frequency, MAX_FREQUENCY);
  }
}

double cost_of_jump(const struct function *fn, const struct block *block) {
  if (block->predecessors->len != 1 || block->successors->len != 1)
    return 0;
  const struct block *from = predecessor(block, 0), *to = successor(block, 0);
  if (from->successors->len == 1 || to->predecessors->len == 1)
    return 0;
  double share = to->index <= block->index              ? 1
                 : loop_depth(to) > loop_depth(block)   ? 0
                 : loop_depth(from) > loop_depth(block) ? EXIT_JUMP_SHARE
                                                        : JOIN_JUMP_SHARE;
  return share * code_cost(fn, block, isa_forms[ISA_B].words, isa_forms[ISA_B].cycles);
}
