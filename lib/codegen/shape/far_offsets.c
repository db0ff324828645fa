/* An address register reaches an offset by steps of at most 255, so `*(int *)(0x7200 + i)` must add
 * in ACC. Here the accesses that lie close to one another, far from their base, share one sum. */
#include "passes.h"

enum { MAX_ANCHORS = 16 };

/* The latest far addresses that were accessed. */
struct anchors {
  struct node *addresses[MAX_ANCHORS];
  unsigned count;
};

static uint32_t offset_of(struct node *address) {
  return arg(address, 1)->value;
}

static struct node *anchor_for(const struct anchors *anchors, struct node *access) {
  struct node *address = arg(access, 0);
  for (unsigned i = 0; i < MIN(anchors->count, MAX_ANCHORS); i++) {
    struct node *anchor = anchors->addresses[i];
    if (arg(anchor, 0) == arg(address, 0) && is_near(offset_of(address) - offset_of(anchor)) &&
        dominates(anchor->block, access->block))
      return anchor;
  }
  return NULL;
}

static void rebase(struct function *fn, struct anchors *anchors, struct node *access) {
  struct node *address = arg(access, 0), *anchor = anchor_for(anchors, access);
  if (!anchor) {
    anchors->addresses[anchors->count++ % MAX_ANCHORS] = address;
    return;
  }
  struct builder b = builder_at(fn, access);
  struct node *rest = constant_node(fn, 1, offset_of(address) - offset_of(anchor));
  set_arg(access, 0, rest->value ? NODE_ADD(&b, OP_ADD, 1, anchor, rest) : anchor);
}

void share_far_offsets(struct function *fn) {
  struct anchors anchors = {0};
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, fn->optimizes ? block->first_node : NULL) {
      if ((node->op == OP_LOAD || node->op == OP_STORE) && is_offset(arg(node, 0)) &&
          !is_near(offset_of(arg(node, 0))))
        rebase(fn, &anchors, node);
    }
  }
  if (anchors.count)
    nodes_sweep(fn);
}
