/* Induction analysis. Words wrap as addresses do, so there is no overflow to reason about. */
#include "loop.h"

#include <string.h>

enum { MAX_DEPTH = 8 };

struct node *step_of_phi(const struct loop_job *job, struct node *phi) {
  if (phi->op != OP_PHI || phi->block != job->loop->header)
    return NULL;
  struct node *next = arg(phi, job->back);
  for (unsigned i = 0; next->op == OP_ADD && i < 2; i++) {
    if (arg(next, i) == phi && is_invariant(job, arg(next, 1 - i)))
      return arg(next, 1 - i);
  }
  return NULL;
}

static bool add_term(struct affine *sum, struct node *node, uint16_t factor) {
  unsigned at = 0;
  while (at < sum->count && sum->terms[at].node->id < node->id)
    at++;
  struct affine_term *term = &sum->terms[at];
  if (at == sum->count || term->node != node) {
    if (sum->count == MAX_AFFINE_TERMS)
      return false;
    memmove(term + 1, term, (sum->count++ - at) * sizeof *term);
    *term = (struct affine_term){node, 0};
  }
  term->factor += factor;
  if (!term->factor)
    memmove(term, term + 1, (--sum->count - at) * sizeof *term);
  return true;
}

static bool accumulate(const struct loop_job *job, struct affine *sum, struct node *node,
                       uint32_t factor, unsigned depth);

/* A product of something affine and something invariant. Returns the index of the first, or -1. */
static int varying_factor(const struct loop_job *job, struct node *product, unsigned depth) {
  int varying = is_invariant(job, arg(product, 0));
  return is_invariant(job, arg(product, 1 - varying)) &&
                 accumulate(job, &(struct affine){0}, arg(product, varying), 1, depth)
             ? varying
             : -1;
}

static bool accumulate_leaf(struct affine *sum, struct node *leaf, uint32_t factor) {
  sum->constant += leaf->value * factor;
  return leaf->op == OP_CONST || add_term(sum, is_address(leaf) ? leaf->origin : leaf, factor);
}

static bool accumulate(const struct loop_job *job, struct affine *sum, struct node *node,
                       uint32_t factor, unsigned depth) {
  if (!node->block)
    return accumulate_leaf(sum, node, factor);
  bool has_number = node->argument_count == 2 && arg(node, 1)->op == OP_CONST;
  if (step_of_phi(job, node) || (node->op == OP_LO && step_of_phi(job, arg(node, 0))) ||
      (is_invariant(job, node) && !(node->op == OP_ADD && has_number && depth)))
    return add_term(sum, node, factor);
  if (!depth--)
    return false;
  switch (node->op) {
  case OP_ADD:
  case OP_SUB:
    return accumulate(job, sum, arg(node, 0), factor, depth) &&
           accumulate(job, sum, arg(node, 1), node->op == OP_ADD ? factor : -factor, depth);
  case OP_NEG:
    return accumulate(job, sum, arg(node, 0), -factor, depth);
  case OP_XOR: /* LLVM writes x + 8000h so; and ~x is -x - 1 */
    if (is_number(arg(node, 1), -INT16_MIN))
      return accumulate(job, sum, arg(node, 0), factor, depth) &&
             accumulate_leaf(sum, arg(node, 1), factor);
    sum->constant -= factor;
    return is_number(arg(node, 1), WORD_MASK) && accumulate(job, sum, arg(node, 0), -factor, depth);
  case OP_SHL:
    return has_number && accumulate(job, sum, arg(node, 0), factor << arg(node, 1)->value, depth);
  case OP_MUL:
    if (has_number)
      return accumulate(job, sum, arg(node, 0), factor * arg(node, 1)->value, depth);
    return varying_factor(job, node, depth) >= 0 && add_term(sum, node, factor);
  default:
    return false;
  }
}

bool affine_of(const struct loop_job *job, struct node *node, struct affine *out) {
  *out = (struct affine){0};
  return node->words == 1 && accumulate(job, out, node, 1, MAX_DEPTH);
}

bool have_same_terms(const struct affine *a, const struct affine *b) {
  for (unsigned i = 0; i < a->count && i < b->count; i++) {
    if (a->terms[i].node != b->terms[i].node || a->terms[i].factor != b->terms[i].factor)
      return false;
  }
  return a->count == b->count;
}

bool affine_varies(const struct loop_job *job, const struct affine *value) {
  for (unsigned i = 0; i < value->count; i++) {
    if (!is_invariant(job, value->terms[i].node))
      return true;
  }
  return false;
}

static struct node *evaluate(struct loop_job *job, const struct affine *value, bool step);

static struct node *evaluate_term(struct loop_job *job, struct node *node, bool step) {
  if (is_invariant(job, node))
    return step ? constant_node(job->fn, 1, 0) : node;
  if (node->op == OP_PHI)
    return step ? step_of_phi(job, node) : arg(node, job->entry);
  if (node->op == OP_LO)
    return build_low(&job->before, evaluate_term(job, arg(node, 0), step));
  unsigned varying = varying_factor(job, node, MAX_DEPTH);
  struct affine factor;
  affine_of(job, arg(node, varying), &factor);
  return build2(&job->before, OP_MUL, evaluate(job, &factor, step), arg(node, 1 - varying));
}

static struct node *evaluate(struct loop_job *job, const struct affine *value, bool step) {
  struct builder *b = &job->before;
  struct node *sum = constant_node(job->fn, 1, step ? 0 : value->constant);
  for (unsigned i = 0; i < value->count; i++) {
    struct node *term = evaluate_term(job, value->terms[i].node, step);
    sum = build2(b, OP_ADD, sum, build_k(b, OP_MUL, term, value->terms[i].factor));
  }
  return sum;
}

struct node *affine_start(struct loop_job *job, const struct affine *value) {
  return evaluate(job, value, false);
}

struct node *affine_step(struct loop_job *job, const struct affine *value) {
  return evaluate(job, value, true);
}

struct node *affine_end(struct loop_job *job, const struct affine *value) {
  struct node *way = build2(&job->before, OP_MUL, job->last, affine_step(job, value));
  return build2(&job->before, OP_ADD, affine_start(job, value), way);
}
