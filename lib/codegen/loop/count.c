/* Counted loops. If every iteration tests a recurrence against a bound, their number is computed
 * before the loop and counted down by BANZ, which needs neither ACC nor memory. */
#include "loop.h"

/* The loop goes on while `start` + turn * `step` is unequal to, below or above `bound`. */
struct exit_test {
  struct node *value, *start, *bound;
  int32_t step;
  enum op op; /* NE, or a comparison with the value on the left unless `is_swapped` */
  bool is_swapped;
};

static bool read_recurrence(struct loop_job *job, struct exit_test *test) {
  struct node *value = test->value, *step;
  struct affine affine;
  if (value->words == 2) {
    struct node *phi = value->op == OP_ADD && arg(value, 1)->op == OP_CONST ? arg(value, 0) : value;
    if (!(step = step_of_phi(job, phi)))
      return false;
    test->start = build_k(&job->before, OP_ADD, arg(phi, job->entry),
                          phi == value ? 0 : arg(value, 1)->value);
  } else {
    if (!affine_of(job, value, &affine))
      return false;
    test->start = affine_start(job, &affine);
    step = affine_step(job, &affine);
  }
  test->step = step->op == OP_CONST ? signed_value(step) : 0;
  return test->step && test->step != INT32_MIN;
}

/* The comparison on which `block` stays in the loop, if it can leave; and which way it holds. */
static struct node *exit_condition(const struct loop_job *job, struct block *block, enum op *op) {
  if (block->last_node->op != OP_BRANCH || block->loop != job->loop)
    return NULL;
  bool goes_on_if_true = loop_contains(job->loop, successor(block, 0));
  struct node *condition = arg(block->last_node, 0);
  if (!has_trait(condition, COMPARES) ||
      loop_contains(job->loop, successor(block, goes_on_if_true)))
    return NULL;
  *op = goes_on_if_true ? condition->op : inverse_comparison(condition->op);
  return condition;
}

static bool read_exit_test(struct loop_job *job, struct node *condition, struct exit_test *test) {
  test->is_swapped = is_invariant(job, arg(condition, 0));
  test->value = arg(condition, test->is_swapped);
  test->bound = arg(condition, !test->is_swapped);
  return test->op != OP_EQ && is_invariant(job, test->bound) && read_recurrence(job, test);
}

/* How far the value has to go. */
static struct node *distance_to_bound(struct loop_job *job, const struct exit_test *test) {
  struct node *distance = test->step > 0 ? build2(&job->before, OP_SUB, test->bound, test->start)
                                         : build2(&job->before, OP_SUB, test->start, test->bound);
  mark_measured(distance);
  return distance;
}

/* If the step is a power of two, the value meets the bound before it wraps or never. */
static struct node *turns_until_equal(struct loop_job *job, const struct exit_test *test) {
  uint32_t stride = ABS(test->step);
  struct node *distance = distance_to_bound(job, test);
  bool is_met = distance->op == OP_CONST ? distance->value % stride == 0
                                         : is_power_of_two(stride) &&
                                               (distance->facts.zeros & (stride - 1)) == stride - 1;
  return is_met ? build_k(&job->before, OP_UDIV, distance, stride) : NULL;
}

static bool cannot_wrap(const struct exit_test *test, bool is_signed, uint32_t overshoot) {
  struct node *bound = test->bound;
  if (test->value->facts.wrap & (is_signed        ? NO_SIGNED_WRAP
                                 : test->step > 0 ? NO_UNSIGNED_WRAP
                                                  : 0) &&
      test->value->op == OP_ADD && arg(test->value, 0)->op == OP_PHI &&
      is_number(arg(test->value, 1), test->step))
    return true;
  int64_t top = is_signed ? mask_of(bound) / 2 : mask_of(bound);
  if (test->step > 0)
    return (is_signed ? bound->facts.max : (int64_t)unsigned_max(bound)) + overshoot <= top;
  return is_signed ? (int64_t)bound->facts.min - overshoot >= ~top
                   : MAX(bound->facts.min, 0) >= (int64_t)overshoot;
}

/* Whether a value that steps by one starts no more than a step beyond the last that passes. */
static bool starts_in_reach(struct loop_job *job, const struct exit_test *test, enum op less,
                            bool is_strict) {
  const struct block *block = job->before.block;
  bool rises = test->step > 0;
  struct node *lower = rises ? test->start : test->bound,
              *upper = rises ? test->bound : test->start;
  struct facts low = facts_in(block, lower), high = facts_in(block, upper);
  return is_known_less(block, less, lower, upper) || (less == OP_ULT && is_number(lower, 0)) ||
         ((less == OP_LT || low.min >= 0) && (int64_t)low.max - !is_strict <= high.min);
}

static struct node *turns_until_passed(struct loop_job *job, const struct exit_test *test) {
  struct builder *b = &job->before;
  bool is_signed = test->op == OP_LT || test->op == OP_GE;
  bool is_strict = test->op == OP_LT || test->op == OP_ULT;
  enum op less = is_signed ? OP_LT : OP_ULT;
  uint32_t stride = ABS(test->step), overshoot = stride - is_strict;
  bool rises = test->step > 0;
  if (rises != (is_strict != test->is_swapped) || !cannot_wrap(test, is_signed, overshoot))
    return NULL;
  struct node *distance = distance_to_bound(job, test);
  if (distance->op != OP_CONST && !is_power_of_two(stride) &&
      (distance->words == 2 || job->fn->prefers_size))
    return NULL;
  struct node *earlier = build_k(b, OP_SUB, test->start, test->step); /* what a guard has tested */
  if (is_known_less(b->block, less, rises ? earlier : test->bound, rises ? test->bound : earlier))
    return build_k(b, OP_UDIV, build_k(b, OP_ADD, distance, overshoot), stride);
  /* The test that fails first is number ceil(distance / stride), or one more if equality passes. */
  struct node *turns =
      stride == 1
          ? build_k(b, OP_ADD, distance, !is_strict)
          : build_k(b, OP_ADD, build_k(b, OP_UDIV, build_k(b, OP_SUB, distance, is_strict), stride),
                    1);
  if (stride == 1 && starts_in_reach(job, test, less, is_strict))
    return turns;
  struct node *passes = build2(b, test->op, test->is_swapped ? test->bound : test->start,
                               test->is_swapped ? test->start : test->bound);
  if (passes->op != OP_CONST && job->fn->prefers_size)
    return NULL;
  return build_select(b, passes, turns, constant_node(job->fn, turns->words, 0));
}

static bool has_two_numbers(const struct loop_job *job, struct node *phi) {
  return phi->op == OP_PHI && phi->block == job->loop->header && arg(phi, 0)->op == OP_CONST &&
         arg(phi, 1)->op == OP_CONST;
}

void restore_two_turn_counters(struct loop_job *job) {
  struct block *latch = job->loop->latch, *header = job->loop->header;
  struct node *branch = latch->last_node;
  if (branch->op != OP_BRANCH || loop_contains(job->loop, successor(latch, 1)))
    return;
  struct node *flag = arg(branch, 0);
  if (!has_two_numbers(job, flag) || !is_number(arg(flag, job->back), 0))
    return;
  struct builder b = builder_at(job->fn, branch);
  set_arg(branch, 0, NODE_ADD(&b, OP_NE, 1, flag, constant_node(job->fn, flag->words, 0)));
  for (struct node *phi = header->first_node; phi->op == OP_PHI; phi = phi->next) {
    if (has_two_numbers(job, phi))
      set_arg(phi, job->back,
              build_k(&b, OP_ADD, phi, arg(phi, job->back)->value - arg(phi, job->entry)->value));
  }
}

/* What `node` was before its first step, if it is a word that goes by `step`; or NULL. */
static struct node *origin_of(struct loop_job *job, struct node *node, int step) {
  struct affine value;
  return affine_of(job, node, &value) && is_number(affine_step(job, &value), step)
             ? build_k(&job->before, OP_SUB, affine_start(job, &value), step)
             : NULL;
}

/* `while (++i < --j)`, where i starts below j. Neither can wrap before they meet. */
static struct node *turns_until_met(struct loop_job *job, struct node *condition, enum op less) {
  struct builder *b = &job->before;
  struct node *low = origin_of(job, arg(condition, 0), 1),
              *high = origin_of(job, arg(condition, 1), -1);
  if (!low || !high || (less != OP_LT && less != OP_ULT))
    return NULL;
  struct facts lower = facts_in(b->block, low), upper = facts_in(b->block, high);
  if (!is_known_less(b->block, less, low, high) && !(lower.min >= 0 && lower.max < upper.min))
    return NULL;
  struct node *distance = build2(b, OP_SUB, high, low);
  mark_measured(distance);
  return build_k(b, OP_SHR, build_k(b, OP_SUB, distance, 1), 1);
}

static struct node *last_turn_by(struct loop_job *job, struct block *block) {
  struct exit_test test;
  struct node *condition = exit_condition(job, block, &test.op);
  if (!condition)
    return NULL;
  if (!read_exit_test(job, condition, &test))
    return job->fn->prefers_size ? NULL : turns_until_met(job, condition, test.op);
  struct node *last =
      test.op == OP_NE ? turns_until_equal(job, &test) : turns_until_passed(job, &test);
  if (!last || !fits_unsigned(last, WORD_BITS))
    return NULL;
  return last->words == 2 ? build_low(&job->before, last) : last;
}

void find_last_turn(struct loop_job *job) {
  for (struct block *block = job->loop->latch; !job->last && block != job->loop->preheader;
       block = block->dominator) {
    job->last = last_turn_by(job, block);
    job->counting = block;
  }
}

void bound_counters(struct loop_job *job) {
  for (struct node *phi = job->loop->header->first_node; phi->op == OP_PHI; phi = phi->next) {
    struct node *start = arg(phi, job->entry), *step = step_of_phi(job, phi);
    if (!step || step->op != OP_CONST || start->op != OP_CONST)
      continue;
    int64_t first = signed_value(start),
            last = first + (int64_t)signed_value(step) * unsigned_max(job->last);
    uint32_t bits = start->value | step->value;
    struct facts bounds = {MIN(first, last), MAX(first, last), (bits & -bits) - 1, 0};
    if (ABS(last) <= mask_of(phi) / 2)
      phi->bounds = arena_copy(job->fn->arena, &bounds, sizeof bounds);
  }
}

void replace_exit_values(struct loop_job *job, bool always) {
  for (unsigned i = 0; i < job->escapes->len; i++) {
    struct use use = g_array_index(job->escapes, struct use, i);
    struct affine value;
    if (!affine_of(job, used_value(use), &value))
      continue;
    struct node *end = affine_end(job, &value);
    if (always || !end->block)
      set_arg(use.user, use.index, end);
  }
}

void end_with_count(struct builder *before, struct builder *b, struct node *last) {
  struct variable *counter = variable_new(b->fn, 1);
  NODE_ADD(before, OP_SET_COUNTER, 0, last)->variable = counter;
  node_add(b, OP_COUNT, 0, 0, NULL)->variable = counter;
}

/* Whether `node` is a recurrence, or its next value, that nothing but one test needs. */
static bool only_counts(const struct loop_job *job, struct node *node) {
  struct node *phi = node->op == OP_ADD ? arg(node, 0) : node;
  return step_of_phi(job, phi) && phi->uses + arg(phi, job->back)->uses == 3;
}

bool count_down(struct loop_job *job) {
  struct block *block = job->counting;
  struct node *branch = block->last_node, *test = arg(branch, 0);
  bool frees_variable =
      test->uses == 1 && (only_counts(job, arg(test, 0)) || only_counts(job, arg(test, 1)));
  struct node *start = is_offset(job->last) ? arg(job->last, 0) : job->last;
  bool is_small = (!start->block || start->uses) && !runs_unseen_code(job->loop->blocks);
  /* A second counter is worth having only in a register. */
  if (!frees_variable && (job->fn->prefers_size ? !is_small : runs_unseen_code(job->loop->blocks)))
    return false;
  struct builder b = builder_at(job->fn, branch);
  end_with_count(&job->before, &b, job->last);
  node_remove(branch);
  if (!loop_contains(job->loop, successor(block, 0)))
    swap_successors(block);
  return true;
}
