/* Walking pointers. Addresses that differ only by small constants share one new recurrence, which
 * can then live in an address register and step with the accesses themselves. */
#include "loop.h"

struct walker {
  struct affine address; /* that `pointer` holds */
  struct node *pointer;
  unsigned accesses;
  struct node *inner; /* a phi of an inner loop that starts from it */
};

static struct node *new_recurrence(struct loop_job *job, const struct affine *value) {
  struct node *phi = phi_new(job->fn, job->loop->header, 1);
  struct builder end = builder_at_end(job->fn, job->loop->latch);
  set_arg(phi, job->entry, affine_start(job, value));
  set_arg(phi, job->back, NODE_ADD(&end, OP_ADD, 1, phi, affine_step(job, value)));
  return phi;
}

static struct walker *walker_for(struct loop_job *job, GArray *walkers,
                                 const struct affine *address) {
  for (unsigned i = 0; i < walkers->len; i++) {
    struct walker *walker = &g_array_index(walkers, struct walker, i);
    if (have_same_terms(&walker->address, address) &&
        is_near(address->constant - walker->address.constant))
      return walker;
  }
  struct walker walker = {.address = *address, .pointer = address->terms[0].node};
  if (address->count == 1 && address->terms[0].factor == 1 && walker.pointer->op == OP_PHI &&
      is_near(address->constant))
    walker.address.constant = 0;
  else
    walker.pointer = new_recurrence(job, address);
  g_array_append_val(walkers, walker);
  return &g_array_index(walkers, struct walker, walkers->len - 1);
}

static void rewrite(struct loop_job *job, GArray *walkers, struct node *user, unsigned index) {
  struct affine address;
  if (!affine_of(job, arg(user, index), &address) || !affine_varies(job, &address))
    return;
  struct walker *walker = walker_for(job, walkers, &address);
  struct builder b = user->op == OP_PHI ? builder_at_end(job->fn, predecessor(user->block, index))
                                        : builder_at(job->fn, user);
  set_arg(user, index,
          build_k(&b, OP_ADD, walker->pointer, address.constant - walker->address.constant));
  walker->accesses++;
  walker->inner = user->op == OP_PHI ? user : NULL;
}

static unsigned address_count(const struct node *node) {
  switch (node->op) {
  case OP_MOVE:
  case OP_MOVE_PROGRAM:
    return 2;
  case OP_LOAD:
  case OP_LOAD_PROGRAM:
  case OP_STORE:
  case OP_FILL:
  case OP_REDUCE:
  case OP_DELAY_LINE:
    return 1;
  default:
    return 0;
  }
}

/* An inner loop that makes a known number of turns leaves its pointer a known distance from where
 * it is to start next. Going on from there, both loops need only one register. */
static void continue_from_inner(struct loop_job *job, const struct walker *walker) {
  struct node *inner = walker->inner, *step = step_of_phi(job, walker->pointer);
  struct loop *loop = inner->block->loop;
  struct node *next = arg(inner, predecessor_index(loop->header, loop->latch));
  bool steps = next->op == OP_ADD && arg(next, 0) == inner && arg(next, 1)->op == OP_CONST;
  if (!steps || step->op != OP_CONST || loop->parent != job->loop || loop->exit_count != 1 ||
      !loop->header->trip_count || !dominates(loop->latch, job->loop->latch) ||
      arg(inner, predecessor_index(loop->header, loop->preheader)) != walker->pointer)
    return;
  struct builder end = builder_at_end(job->fn, job->loop->latch);
  uint32_t way = (uint32_t)loop->header->trip_count * arg(next, 1)->value;
  set_arg(walker->pointer, job->back,
          NODE_ADD(&end, OP_ADD, 1, next, constant_node(job->fn, 1, step->value - way)));
}

void walk_pointers(struct loop_job *job) {
  g_autoptr(GArray) walkers = g_array_new(FALSE, FALSE, sizeof(struct walker));
  unsigned first_new = job->fn->node_count;
  FOR_EACH (struct block, block, job->loop->blocks) {
    struct loop *loop = block->loop;
    bool heads_inner = loop != job->loop && loop->header == block && loop->preheader && loop->latch;
    FOR_LIST (struct node, node, block->first_node) {
      for (unsigned i = 0; i < address_count(node); i++)
        rewrite(job, walkers, node, i);
      if (heads_inner && node->op == OP_PHI && node->is_pointer)
        rewrite(job, walkers, node, predecessor_index(block, loop->preheader));
    }
  }
  for (unsigned i = 0; i < walkers->len; i++) {
    struct walker *walker = &g_array_index(walkers, struct walker, i);
    walker->pointer->is_pointer = true;
    if (walker->accesses == 1 && walker->inner && walker->pointer->id >= first_new)
      continue_from_inner(job, walker);
  }
}
