/* LLVM likes a latch to test the old value of a variable, which then has to outlive the new one and
 * costs a move on every turn. Here the test goes back to the new value. */
#include "loop.h"

/* "phi `op` k", or with `k_first` the other way round, as a test of `next`; or NULL. */
static struct node *on_next_value(struct builder *b, enum op op, struct node *next, struct node *k,
                                  bool k_first) {
  struct node *amount = arg(next, 1);
  bool is_equality = op == OP_EQ || op == OP_NE, is_unsigned = op == OP_ULT || op == OP_UGE;
  if (next->op == OP_SHR || next->op == OP_SAR) {
    bool is_logical = next->op == OP_SHR || is_nonnegative(arg(next, 0));
    bool asks_zero = (op == OP_ULT) != k_first;
    return is_unsigned && is_logical && k->value + k_first == 1u << amount->value
               ? build_k(b, asks_zero ? OP_EQ : OP_NE, next, 0)
               : NULL;
  }
  struct node *moved = NODE_ADD(b, OP_ADD, k->words, k, amount); /* for its facts */
  unsigned exact = is_unsigned ? NO_UNSIGNED_WRAP : NO_SIGNED_WRAP;
  if (!is_equality && !(next->facts.wrap & moved->facts.wrap & exact))
    return NULL;
  moved = build2(b, OP_ADD, k, amount);
  return build2(b, op, k_first ? moved : next, k_first ? next : moved);
}

void test_next_value(struct loop_job *job) {
  struct node *branch = job->loop->latch->last_node;
  if (branch->op != OP_BRANCH || !has_trait(arg(branch, 0), COMPARES))
    return;
  struct node *test = arg(branch, 0);
  bool k_first = arg(test, 0)->op == OP_CONST;
  struct node *k = arg(test, !k_first), *phi = arg(test, k_first);
  if (k->op != OP_CONST || phi->op != OP_PHI || phi->block != job->loop->header)
    return;
  struct node *next = arg(phi, job->back);
  if ((next->op != OP_ADD && next->op != OP_SHR && next->op != OP_SAR) || arg(next, 0) != phi ||
      arg(next, 1)->op != OP_CONST)
    return;
  /* A promise that it does not wrap may hold only for the turns that go on. */
  next->promised_wrap = 0;
  if (phi->bounds)
    phi->facts = *phi->bounds;
  next->facts = facts_of(next);
  struct builder b = builder_at(job->fn, branch);
  struct node *condition = on_next_value(&b, test->op, next, k, k_first);
  if (condition)
    set_arg(branch, 0, condition);
}
