/* Building values. Each is folded as it is made, so that a caller may spell out the general case.
 */
#include "node.h"

static struct node *folded(struct builder *b, struct node *node) {
  struct builder before = {b->fn, node->block, node, b->line};
  struct node *simpler = fold(&before, node);
  if (!simpler)
    return node;
  node_remove(node);
  return simpler;
}

static unsigned result_words(enum op op, const struct node *x) {
  return op_infos[op].words == LIKE_ARGUMENT ? x->words : op_infos[op].words;
}

struct node *build1(struct builder *b, enum op op, struct node *x) {
  return folded(b, NODE_ADD(b, op, result_words(op, x), x));
}

/* As its second argument, whatever the first is. */
static bool takes_word(enum op op) {
  return op == OP_SHL || op == OP_SHR || op == OP_SAR || op == OP_SHLT || op == OP_DIVREM;
}

struct node *build2(struct builder *b, enum op op, struct node *x, struct node *y) {
  assert(y->words == (takes_word(op) ? 1 : x->words));
  return folded(b, NODE_ADD(b, op, result_words(op, x), x, y));
}

struct node *build_k(struct builder *b, enum op op, struct node *x, uint32_t k) {
  return build2(b, op, x, constant_node(b->fn, takes_word(op) ? 1 : x->words, k));
}

struct node *build_select(struct builder *b, struct node *condition, struct node *x,
                          struct node *y) {
  return folded(b, NODE_ADD(b, OP_SELECT, x->words, condition, x, y));
}

struct node *build_usually(struct builder *b, struct node *condition, struct node *x,
                           struct node *y) {
  struct node *select = NODE_ADD(b, OP_SELECT, x->words, condition, x, y);
  select->value = SELECT_USUALLY_TRUE;
  return folded(b, select);
}

struct node *build_low(struct builder *b, struct node *x) {
  return build1(b, OP_LO, x);
}

struct node *build_high(struct builder *b, struct node *x) {
  return build1(b, OP_HI, x);
}

struct node *build_raised(struct builder *b, struct node *word) {
  return build2(b, OP_PAIR, constant_node(b->fn, 1, 0), word);
}

struct node *build_not(struct builder *b, struct node *truth) {
  return build_k(b, OP_EQ, truth, 0);
}

struct node *build_load(struct builder *b, unsigned words, struct node *address) {
  return NODE_ADD(b, OP_LOAD, words, address);
}

struct node *build_store(struct builder *b, struct node *address, struct node *value) {
  return NODE_ADD(b, OP_STORE, 0, address, value);
}

struct node *build_helper(struct builder *b, const char *name, struct node *x, struct node *y) {
  struct node *node = node_add(b, OP_HELPER, 2, y ? 2 : 1, (struct node *[]){x, y});
  node->symbol = runtime_function(b->fn->module, name);
  return node;
}

enum op inverse_comparison(enum op op) {
  return OP_EQ + ((op - OP_EQ) ^ 1);
}
