/* Addresses that are sums of the same terms, but for a small number, share one sum. This is what
 * interpolation in a table needs:
 *
 *     a = ADD i, table                      a = ADD i, table
 *     b = ADD (ADD i, 1), table     ==>     b = ADD a, 1
 */
#include "passes.h"

#include <string.h>

enum { MAX_TERMS = 4, MAX_DEPTH = 3, MAX_RECENT = 16 };

struct address {
  struct node *node;
  struct node *terms[MAX_TERMS]; /* by id; a leaf stands for the start of its object */
  unsigned term_count;
  uint32_t offset;
};

static bool add_terms(struct address *address, struct node *node, unsigned depth) {
  if (node->op == OP_ADD && depth)
    return add_terms(address, arg(node, 0), depth - 1) &&
           add_terms(address, arg(node, 1), depth - 1);
  address->offset += node->op == OP_CONST || is_address(node) ? node->value : 0;
  if (node->op == OP_CONST)
    return true;
  if (address->term_count == MAX_TERMS)
    return false;
  struct node *term = is_address(node) ? node->origin : node;
  unsigned i = address->term_count++;
  for (; i && address->terms[i - 1]->id > term->id; i--)
    address->terms[i] = address->terms[i - 1];
  address->terms[i] = term;
  return true;
}

static bool are_neighbours(const struct address *a, const struct address *b) {
  return !memcmp(a->terms, b->terms, sizeof a->terms) && is_near(a->offset - b->offset);
}

/* Returns whether the access has got another address. */
static bool share_sum(struct function *fn, GArray *recent, struct node *access) {
  struct address own = {.node = arg(access, 0)};
  while (is_offset(own.node) && is_near(arg(own.node, 1)->value))
    own.node = arg(own.node, 0);
  if (own.node->block != access->block || !add_terms(&own, own.node, MAX_DEPTH) ||
      own.term_count < 2)
    return false;
  for (unsigned i = recent->len; i-- > 0 && i + MAX_RECENT >= recent->len;) {
    const struct address *other = &g_array_index(recent, struct address, i);
    if (other->node == own.node)
      return false;
    if (!are_neighbours(other, &own))
      continue;
    uint32_t distance = own.offset - other->offset;
    for (struct node *node = arg(access, 0); node != own.node; node = arg(node, 0))
      distance += arg(node, 1)->value;
    struct builder b = builder_at(fn, access);
    struct node *rest = constant_node(fn, 1, distance);
    set_arg(access, 0, rest->value ? NODE_ADD(&b, OP_ADD, 1, other->node, rest) : other->node);
    return true;
  }
  g_array_append_val(recent, own);
  return false;
}

void share_neighbour_sums(struct function *fn) {
  g_autoptr(GArray) recent = g_array_new(FALSE, FALSE, sizeof(struct address));
  bool changed = false;
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, fn->optimizes ? block->first_node : NULL) {
      if (node->op == OP_LOAD || node->op == OP_STORE || node->op == OP_LOAD_PROGRAM)
        changed |= share_sum(fn, recent, node);
      else if (!node->next || node->op == OP_CALL)
        g_array_set_size(recent, 0);
    }
  }
  if (changed)
    nodes_sweep(fn);
}
