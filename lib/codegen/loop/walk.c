/* Walking pointers. Addresses that differ only by small constants share one new recurrence, which
 * can then live in an address register and step with the accesses themselves. It also serves after
 * the loop, if the index is needed there only for an address:
 *
 *   while (i < n && a[i] < x) i++;        p = a; while (n-- && *p < x) p++;
 *   return a[i];                          return *p; */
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

static struct walker *find_walker(GArray *walkers, const struct affine *address) {
  for (unsigned i = 0; i < walkers->len; i++) {
    struct walker *walker = &g_array_index(walkers, struct walker, i);
    if (have_same_terms(&walker->address, address) &&
        is_near(address->constant - walker->address.constant))
      return walker;
  }
  return NULL;
}

static struct walker *walker_for(struct loop_job *job, GArray *walkers,
                                 const struct affine *address) {
  struct walker *known = find_walker(walkers, address);
  if (known)
    return known;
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

/* The uses of values that grow by the same amount on each iteration, but for those that only make
 * other such values, or count. */
static GArray *find_data_uses(struct loop_job *job) {
  GArray *uses = g_array_new(FALSE, FALSE, sizeof(struct use));
  struct node *test = job->last ? arg(job->counting->last_node, 0) : NULL;
  struct affine value;
  FOR_EACH (struct block, block, job->loop->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if ((!node->uses && !node_is_pinned(node)) || node == test || block->loop != job->loop ||
          node->op == OP_PHI || affine_of(job, node, &value))
        continue;
      for (struct use use = {node, address_count(node)}; use.index < node->argument_count;
           use.index++) {
        if (affine_of(job, used_value(use), &value) && affine_varies(job, &value))
          g_array_append_val(uses, use);
      }
    }
  }
  return uses;
}

static bool takes_product(const struct loop_job *job, const struct affine *value) {
  for (unsigned i = 0; i < value->count; i++) {
    struct affine_term term = value->terms[i];
    if (!is_invariant(job, term.node) &&
        (term.node->op == OP_MUL ||
         !(is_power_of_two(term.factor) || is_power_of_two((uint16_t)-term.factor))))
      return true;
  }
  return false;
}

/* A number gets a recurrence too if that saves a product, or takes the place of the index. */
static void reduce_numbers(struct loop_job *job, GArray *walkers) {
  g_autoptr(GArray) uses = find_data_uses(job);
  bool are_alike = job->last;
  struct affine first, value;
  for (unsigned i = 0; i < uses->len; i++) {
    affine_of(job, used_value(g_array_index(uses, struct use, i)), i ? &value : &first);
    are_alike &= !i || have_same_terms(&first, &value);
  }
  for (unsigned i = 0; i < job->escapes->len; i++)
    are_alike &= !affine_of(job, used_value(g_array_index(job->escapes, struct use, i)), &value);
  for (unsigned i = 0; i < uses->len; i++) {
    struct use use = g_array_index(uses, struct use, i);
    affine_of(job, used_value(use), &value);
    bool is_index = value.count == 1 && value.terms[0].factor == 1;
    if (takes_product(job, &value) || (are_alike && !is_index))
      rewrite(job, walkers, use.user, use.index);
  }
}

/* The one user of `node`, if that is a word of arithmetic in the same block. */
static struct node *only_user(struct node *node) {
  for (struct node *user = node->next; node->uses == 1 && user; user = user->next) {
    bool scales = user->op == OP_MUL || user->op == OP_SHL;
    if (user->uses && (user->op == OP_ADD || (scales && arg(user, 1)->op == OP_CONST)) &&
        (arg(user, 0) == node || arg(user, 1) == node))
      return user;
  }
  return NULL;
}

/* An address after a loop: `base` + `index` * `scale`, where the index is a phi. */
struct element {
  struct node *address, *base, *index;
  uint16_t scale;
};

static bool read_element(const struct loop_job *job, struct node *phi, struct element *out) {
  struct node *offset = phi, *user = phi->words == 1 ? only_user(phi) : NULL;
  *out = (struct element){.index = phi, .scale = 1};
  if (user && user->op != OP_ADD) {
    out->scale = user->op == OP_MUL ? arg(user, 1)->value : 1u << arg(user, 1)->value % WORD_BITS;
    user = only_user(offset = user);
  }
  if (!user || user->op != OP_ADD)
    return false;
  out->address = user;
  out->base = arg(user, arg(user, 0) == offset);
  struct block *home = out->base->block;
  return !home || (home != phi->block && dominates(home, phi->block) &&
                   dominates(home, job->loop->preheader));
}

/* LLVM passes on the bound, where a counter has met it. Returns the counter. */
static struct node *counter_for(const struct loop_job *job, struct node *value, struct block *from,
                                struct block *to) {
  struct node *test = from->last_node->op == OP_BRANCH ? arg(from->last_node, 0) : NULL;
  if (!is_invariant(job, value) || !test || test->op != (successor(from, 0) == to ? OP_EQ : OP_NE))
    return value;
  return arg(test, 0) == value ? arg(test, 1) : arg(test, 1) == value ? arg(test, 0) : value;
}

static struct node *build_element(struct builder *b, const struct element *element,
                                  struct node *index) {
  return build2(b, OP_ADD, element->base, build_k(b, OP_MUL, index, element->scale));
}

/* The address as it is on an edge into the block of its index. Out of the loop, it must come from a
 * walker. */
static struct node *element_on_edge(struct loop_job *job, GArray *walkers,
                                    const struct element *element, unsigned edge) {
  struct block *to = element->index->block, *from = predecessor(to, edge);
  if (loop_contains(job->loop, from))
    from = edge_split(job->fn, from, to);
  struct builder b = builder_at_end(job->fn, from);
  struct node *index = arg(element->index, edge);
  bool is_exit = from->predecessors->len == 1 && loop_contains(job->loop, predecessor(from, 0));
  index = is_exit ? counter_for(job, index, predecessor(from, 0), from) : index;
  if (!is_exit)
    return is_invariant(job, index) ? build_element(&b, element, index) : NULL;
  struct builder within = builder_at_end(job->fn, predecessor(from, 0)); /* only to be analyzed */
  struct affine value;
  struct walker *walker = affine_of(job, build_element(&within, element, index), &value)
                              ? find_walker(walkers, &value)
                              : NULL;
  return walker ? build_k(&b, OP_ADD, walker->pointer, value.constant - walker->address.constant)
                : NULL;
}

static void pass_on_pointer(struct loop_job *job, GArray *walkers, struct node *phi) {
  struct element element;
  if (phi->op != OP_PHI || !phi->block || !read_element(job, phi, &element))
    return;
  g_autoptr(GPtrArray) addresses = g_ptr_array_new();
  for (unsigned edge = 0; edge < phi->argument_count; edge++) {
    struct node *address = element_on_edge(job, walkers, &element, edge);
    if (!address)
      return;
    g_ptr_array_add(addresses, address);
  }
  struct node *pointer = phi_new(job->fn, phi->block, 1);
  pointer->is_pointer = true;
  FOR_EACH (struct node, address, addresses) {
    set_arg(pointer, address_index, address);
    set_arg(phi, address_index, undefined_node(job->fn, 1));
  }
  node_replace(element.address, pointer);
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
  unsigned pointer_count = walkers->len;
  reduce_numbers(job, walkers);
  for (unsigned i = 0; i < job->escapes->len && job->loop->exit_count > 1; i++)
    pass_on_pointer(job, walkers, g_array_index(job->escapes, struct use, i).user);
  for (unsigned i = 0; i < pointer_count; i++) {
    struct walker *walker = &g_array_index(walkers, struct walker, i);
    walker->pointer->is_pointer = true;
    if (walker->accesses == 1 && walker->inner && walker->pointer->id >= first_new)
      continue_from_inner(job, walker);
  }
}
