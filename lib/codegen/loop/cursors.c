/* An index that steps on some iterations only gets a pointer, which steps wherever it does.
 *
 *   if (x > 0) a[k++] = x;        ==>        if (x > 0) *p++ = x;
 *   ...  return k;                           ...  return p - a;
 */
#include "loop.h"

enum { MAX_DEPTH = 8 };

struct cursor_web {
  struct loop_job *job;
  struct node *index, *base; /* a phi of the header, and what is added to it */
  GHashTable *pointers;      /* by each value of the index: the sum, or NULL until it is made */
};

/* Whether `node` is the index, after any steps and joins. */
static bool collect(struct cursor_web *web, struct node *node, unsigned depth) {
  if (g_hash_table_contains(web->pointers, node))
    return true;
  const struct loop *loop = web->job->loop;
  bool joins = node->op == OP_PHI && node->block != loop->header;
  if (!depth || !node->block || node->block->loop != loop || !(joins || is_offset(node)))
    return false;
  for (unsigned i = 0; i < (joins ? node->argument_count : 1); i++) {
    if (!collect(web, arg(node, i), depth - 1))
      return false;
  }
  return g_hash_table_insert(web->pointers, node, NULL);
}

static struct node *pointer_for(struct cursor_web *web, struct node *node) {
  struct loop_job *job = web->job;
  struct node *pointer = g_hash_table_lookup(web->pointers, node);
  if (pointer)
    return pointer;
  struct builder b = builder_at(job->fn, node);
  if (node->op != OP_PHI) {
    struct node *before = pointer_for(web, arg(node, 0));
    if ((pointer = g_hash_table_lookup(web->pointers, node))) /* made on the way round the loop */
      return pointer;
    pointer = NODE_ADD(&b, OP_ADD, 1, before, arg(node, 1));
    g_hash_table_insert(web->pointers, node, pointer);
    return pointer;
  }
  pointer = phi_new(job->fn, node->block, 1);
  pointer->is_pointer = true;
  g_hash_table_insert(web->pointers, node, pointer);
  for (unsigned i = 0; i < node->argument_count; i++)
    set_arg(pointer, i,
            node == web->index && i == job->entry
                ? build2(&job->before, OP_ADD, arg(node, i), web->base)
                : pointer_for(web, arg(node, i)));
  return pointer;
}

/* The value of the index in `address`, if that is its sum with the base. The first fixes the base.
 */
static struct node *index_in(struct cursor_web *web, struct node *address) {
  for (unsigned i = 0; address->op == OP_ADD && i < 2; i++) {
    struct node *base = arg(address, !i);
    if (g_hash_table_contains(web->pointers, arg(address, i)) && is_invariant(web->job, base) &&
        base->op != OP_CONST && (!web->base || web->base == base)) {
      web->base = base;
      return arg(address, i);
    }
  }
  return NULL;
}

/* After the loop, the index is a difference, so that it need not step too. */
static void recover_index(struct cursor_web *web) {
  GArray *escapes = web->job->escapes;
  for (unsigned i = 0; i < escapes->len; i++) {
    struct use *use = &g_array_index(escapes, struct use, i);
    struct node *value = used_value(*use);
    if (!g_hash_table_contains(web->pointers, value))
      continue;
    struct builder b = builder_at(web->job->fn, use->user);
    if (use->user->op == OP_PHI) {
      struct block *to = use->user->block, *from = predecessor(to, use->index);
      b = builder_at_end(b.fn,
                         loop_contains(web->job->loop, from) ? edge_split(b.fn, from, to) : from);
    }
    struct node *index = NODE_ADD(&b, OP_SUB, 1, pointer_for(web, value), web->base);
    mark_measured(index);
    set_arg(use->user, use->index, index);
    *use = (struct use){index, 0};
  }
}

static void make_cursor(struct loop_job *job, struct node *phi) {
  g_autoptr(GHashTable) pointers = g_hash_table_new(NULL, NULL);
  struct cursor_web web = {job, phi, NULL, pointers};
  g_hash_table_insert(pointers, phi, NULL);
  if (!collect(&web, arg(phi, job->back), MAX_DEPTH))
    return;
  FOR_EACH (struct block, block, job->loop->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      struct node *index =
          node->op == OP_LOAD || node->op == OP_STORE ? index_in(&web, arg(node, 0)) : NULL;
      if (index)
        set_arg(node, 0, pointer_for(&web, index));
    }
  }
  if (web.base)
    recover_index(&web);
}

void make_cursors(struct loop_job *job) {
  unsigned count = job->fn->node_count;
  for (struct node *phi = job->loop->header->first_node; phi->op == OP_PHI; phi = phi->next) {
    if (phi->id < count && phi->words == 1 && !phi->is_pointer && !step_of_phi(job, phi) &&
        !runs_unseen_code(job->loop->blocks))
      make_cursor(job, phi);
  }
}
