/* A loop that goes round a ring buffer runs in stretches, in none of which the index wraps. Within
 * one, the address is a walking pointer like any other:
 *
 *   for (i = 0; i < n; i++)                  for (at = start & 31; n; n -= run, at = 0)
 *     sum += ring[(start + i) & 31];    ==>    for (run = min(n, 32 - at), k = 0; k < run; k++)
 *                                                sum += ring[at + k];
 */
#include "loop.h"

enum { MIN_RING_WORDS = 8, MIN_ITERATIONS = 8, USUAL_STRETCHES = 2 };

struct ring {
  struct node *index; /* AND of `position` and `mask` */
  struct affine position;
  uint32_t mask;
  bool descends;
};

static bool is_part_of(struct node *address, const struct node *index, unsigned depth) {
  if (address == index || !depth || (address->op != OP_ADD && address->op != OP_SHL))
    return address == index;
  return is_part_of(arg(address, 0), index, depth - 1) ||
         is_part_of(arg(address, 1), index, depth - 1);
}

static bool is_index(const struct loop *loop, const struct node *node) {
  FOR_LIST (struct node, access, loop->header->first_node) {
    bool is_access =
        access->op == OP_LOAD || access->op == OP_STORE || access->op == OP_LOAD_PROGRAM;
    if (is_access && is_part_of(arg(access, 0), node, 3))
      return true;
  }
  return false;
}

static bool read_ring(struct loop_job *job, struct node *node, struct ring *ring) {
  if (node->op != OP_AND || !node->uses || arg(node, 1)->op != OP_CONST)
    return false;
  *ring = (struct ring){node, .mask = arg(node, 1)->value};
  if (ring->mask + 1 < MIN_RING_WORDS || ring->mask > INT16_MAX ||
      !is_power_of_two(ring->mask + 1) || !affine_of(job, arg(node, 0), &ring->position) ||
      !is_index(job->loop, node))
    return false;
  struct node *step = affine_step(job, &ring->position);
  ring->descends = step->op == OP_CONST && (step->value & ring->mask) == ring->mask;
  return ring->descends || (step->op == OP_CONST && (step->value & ring->mask) == 1);
}

static struct node *new_recurrence(struct loop_job *job, struct node *start, int step) {
  struct node *phi = phi_new(job->fn, job->loop->header, 1);
  struct builder end = builder_at_end(job->fn, job->loop->latch);
  set_arg(phi, job->entry, start);
  set_arg(phi, job->back, NODE_ADD(&end, OP_ADD, 1, phi, constant_node(job->fn, 1, step)));
  return phi;
}

static struct node *outer_phi(struct function *fn, struct block *head, struct node *first) {
  struct node *phi = phi_new(fn, head, first->words);
  set_arg(phi, 0, first);
  return phi;
}

/* Each variable of the loop goes on from where the last stretch has left it. */
static void carry_around(struct loop_job *job, struct block *head, struct builder *tail,
                         struct node *count) {
  for (struct node *phi = job->loop->header->first_node; phi->op == OP_PHI; phi = phi->next) {
    struct node *outer = outer_phi(job->fn, head, arg(phi, job->entry));
    struct node *step = phi->words == 1 && !phi->is_pointer ? step_of_phi(job, phi) : NULL;
    set_arg(outer, 1,
            step ? NODE_ADD(tail, OP_ADD, 1, outer, build2(tail, OP_MUL, count, step))
                 : arg(phi, job->back));
    set_arg(phi, job->entry, outer);
  }
}

static void split(struct loop_job *job, const struct ring *ring) {
  struct function *fn = job->fn;
  struct block *header = job->loop->header, *latch = job->loop->latch;
  struct node *start =
      build_k(&job->before, OP_AND, affine_start(job, &ring->position), ring->mask);
  if (successor(latch, 0) != header)
    swap_successors(latch);
  struct block *head = edge_split(fn, job->loop->preheader, header);
  struct block *tail = edge_split(fn, latch, successor(latch, 1));
  edge_add(tail, head);
  way_at(tail, 0)->tallies = g_steal_pointer(&way_at(latch, 1)->tallies);
  way_at(tail, 1)->tallies = way_at(latch, 0)->tallies;
  struct node *left = outer_phi(fn, head, job->last), *first = outer_phi(fn, head, start);
  set_arg(first, 1, constant_node(fn, 1, ring->descends ? ring->mask : 0));

  struct builder b = builder_at_end(fn, head), end = builder_at_end(fn, tail);
  struct node *room =
      ring->descends ? first : NODE_ADD(&b, OP_SUB, 1, constant_node(fn, 1, ring->mask), first);
  struct node *last = NODE_ADD(&b, OP_SELECT, 1, NODE_ADD(&b, OP_ULT, 1, left, room), left, room);
  struct node *count = NODE_ADD(&end, OP_ADD, 1, last, constant_node(fn, 1, 1));
  set_arg(left, 1, NODE_ADD(&end, OP_SUB, 1, left, count));
  carry_around(job, head, &end, count);
  NODE_ADD(&end, OP_BRANCH, 0, NODE_ADD(&end, OP_EQ, 1, left, last));
  node_remove(tail->last_node);

  node_replace(ring->index, new_recurrence(job, first, ring->descends ? -1 : 1));
  b = builder_at_end(fn, latch);
  set_arg(latch->last_node, 0,
          NODE_ADD(&b, OP_NE, 1, new_recurrence(job, last, -1), constant_node(fn, 1, 0)));
  head->trip_count = USUAL_STRETCHES;
  head->is_optimized = true;
  header->is_optimized = false;
}

bool split_at_ring_end(struct loop_job *job) {
  const struct loop *loop = job->loop;
  if (!prefers_speed(job->fn) || loop->blocks->len > 1 || loop->header->stays_rolled ||
      runs_unseen_code(loop->blocks) || unsigned_max(job->last) + 1 < MIN_ITERATIONS)
    return false;
  FOR_LIST (struct node, node, loop->header->first_node) {
    struct ring ring;
    if (read_ring(job, node, &ring)) {
      split(job, &ring);
      return true;
    }
  }
  return false;
}
