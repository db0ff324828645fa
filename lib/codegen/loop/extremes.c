/* A running minimum or maximum seldom changes: of n values in any order, about ln n are a new
 * record. So the code that keeps it is to fall through, and likewise for what is noted with it. */
#include "loop.h"

static bool is_carried(const struct loop_job *job, const struct node *node) {
  return node->op == OP_PHI && node->block == job->loop->header;
}

/* Whether `test` orders a record and the value that may replace it. */
static bool tests_record(const struct loop_job *job, struct node *test) {
  for (unsigned i = 0; has_trait(test, COMPARES) && uninverted(test->op) != OP_EQ && i < 2; i++) {
    struct node *record = arg(test, i), *value = arg(test, !i);
    struct node *next = is_carried(job, record) ? arg(record, job->back) : NULL;
    if (!next || is_invariant(job, value) ||
        (next->op != OP_MIN && next->op != OP_MAX && next->op != OP_SELECT))
      continue;
    struct node *x = arg(next, next->argument_count - 2), *y = arg(next, next->argument_count - 1);
    if ((x == record && y == value) || (x == value && y == record))
      return true;
  }
  return false;
}

void expect_records_to_stand(struct loop_job *job) {
  for (struct node *phi = job->loop->header->first_node; phi->op == OP_PHI; phi = phi->next) {
    struct node *next = arg(phi, job->back);
    bool is_extreme = next->op == OP_MIN || next->op == OP_MAX;
    if (!is_extreme && !(next->op == OP_SELECT && tests_record(job, arg(next, 0))))
      continue;
    struct node *x = arg(next, next->argument_count - 2), *y = arg(next, next->argument_count - 1);
    if ((x == phi || y == phi) && x->block && y->block)
      next->value = x == phi ? SELECT_USUALLY_TRUE : SELECT_USUALLY_FALSE;
  }
}
