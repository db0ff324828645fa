/* Depth-first branch and bound, with lp_solve's linear program at each node.
 *
 * lp_solve's own search is not used: it can call a worse placement optimal, and it cannot use the
 * knapsack bound. Here a node is dropped only on a bound that dual.c has worked out afresh. */
#include "solver.h"

#include <math.h>

/* How many times a node reads every choice and conflict, as a measure of its work. */
enum { NODE_PASSES = 8 };

struct search {
  struct draft *best;
  struct dual *dual;
  struct model *model;
  int64_t work;
  unsigned node_count;
};

/* An object's allowed choices, divided. */
struct branch {
  unsigned object;
  uint32_t first_set;
  double score;
};

/* Gains are whole, so a node with a lower bound than this holds nothing better. */
static double enough(const struct search *search) {
  return draft_is_valid(search->best) ? (double)search->best->gain + 0.5 : -DBL_MAX;
}

static unsigned largest_share(const struct search *search, unsigned object, bool has_shares) {
  unsigned best = g_bit_nth_lsf(search->dual->allowed[object], -1);
  for (unsigned i = 0; has_shares && i < spm_object(search->dual->problem, object)->choice_count;
       i++)
    if (model_share(search->model, object, i) > model_share(search->model, object, best))
      best = i;
  return best;
}

/* Each object takes what the linear program gave it most of. Those that it divided go last. */
static void round_solution(struct search *search, bool has_shares) {
  struct draft *draft = draft_new(search->dual->problem);
  for (int is_whole = 1; is_whole >= 0; is_whole--)
    for (unsigned object = 0; object < draft->problem->objects->len; object++) {
      unsigned choice = largest_share(search, object, has_shares);
      if (is_whole == (!has_shares || model_share(search->model, object, choice) > 0.999))
        draft_try(draft, object, choice);
    }
  if (search->node_count < 8 || search->node_count % 16 == 0)
    improve_by_knapsacks(draft);
  draft_keep_better(search->best, draft);
}

static double share_of(const struct search *search, unsigned object, uint32_t set) {
  double share = 0;
  for (unsigned choice = 0; choice < spm_object(search->dual->problem, object)->choice_count;
       choice++)
    share += in_set(set, choice) ? model_share(search->model, object, choice) : 0;
  return share;
}

/* Keeps the division if the linear program straddles it with more at stake than so far. */
static void weigh(const struct search *search, struct branch *best, uint32_t set, double stake) {
  double share = share_of(search, best->object, set), score = stake * MIN(share, 1 - share);
  if (score > best->score && MIN(share, 1 - share) > 1e-6)
    *best = (struct branch){best->object, share > 0.5 ? set : ~set, score};
}

/* How far the tolls of the object's conflicts over `set` are from being all or nothing. */
static double tolls_on(const struct search *search, unsigned object, uint32_t set) {
  const struct draft *draft = search->best;
  double tolls = 0;
  for (unsigned i = draft->first_conflict[object]; i < draft->first_conflict[object + 1]; i++) {
    const struct spm_conflict *conflict = spm_conflict(draft->problem, draft->conflicts[i]);
    if (conflict->choices[conflict->objects[1] == object] == set)
      tolls += MIN(search->dual->tolls[draft->conflicts[i]],
                   (double)conflict->loss - search->dual->tolls[draft->conflicts[i]]);
  }
  return tolls;
}

/* A divided object evades a limit or some conflicts. The branch goes where it evades the most. */
static struct branch branch_on(const struct search *search, unsigned object, bool has_shares) {
  const struct dual *dual = search->dual;
  const struct draft *draft = search->best;
  unsigned largest = largest_share(search, object, has_shares);
  struct branch best = {object, 1U << largest, 0};
  if (!has_shares || model_share(search->model, object, largest) > 1 - 1e-6)
    return best;
  unsigned words = spm_object(dual->problem, object)->size_words;
  weigh(search, &best, 1U << largest, 1e-6 * words);
  for (unsigned i = 0; i < dual->limit_count; i++)
    weigh(search, &best, dual->limits[i].choices[object], dual->limits[i].price * words);
  for (unsigned i = draft->first_conflict[object]; i < draft->first_conflict[object + 1]; i++) {
    const struct spm_conflict *conflict = spm_conflict(dual->problem, draft->conflicts[i]);
    uint32_t set = conflict->choices[conflict->objects[1] == object];
    weigh(search, &best, set, tolls_on(search, object, set));
  }
  return best;
}

/* The score is negative if no object has a choice left. */
static struct branch choose_branch(const struct search *search, bool has_shares) {
  struct branch best = {.score = -1};
  for (unsigned object = 0; object < search->dual->problem->objects->len; object++) {
    uint32_t allowed = search->dual->allowed[object];
    if (__builtin_popcount(allowed) == 1)
      continue;
    struct branch branch = branch_on(search, object, has_shares);
    branch.first_set &= allowed;
    if (!branch.first_set || branch.first_set == allowed)
      branch = (struct branch){object, allowed & -allowed, 0};
    if (branch.score > best.score)
      best = branch;
  }
  return best;
}

static double explore(struct search *search, double bound);

static double explore_both(struct search *search, struct branch branch, double bound) {
  struct dual *dual = search->dual;
  size_t size_bytes = dual->problem->objects->len * sizeof *dual->allowed;
  g_autofree uint32_t *allowed = g_memdup2(dual->allowed, size_bytes);
  dual->allowed[branch.object] &= branch.first_set;
  double first = explore(search, bound);
  memcpy(dual->allowed, allowed, size_bytes);
  dual->allowed[branch.object] &= ~branch.first_set;
  double second = explore(search, bound);
  return MAX(first, second);
}

/* `bound` is the parent's. Returns one for what is left unexplored. */
static double explore(struct search *search, double bound) {
  struct dual *dual = search->dual;
  if (bound < enough(search) || search->work < 0)
    return bound;
  search->work -= NODE_PASSES * (dual->problem->choices->len + dual->problem->conflicts->len);
  enum model_status status = model_solve(search->model, &search->work);
  if (status == MODEL_INFEASIBLE)
    return -INFINITY;
  double tight_bound = dual_tight_bound(dual, enough(search));
  bound = MIN(bound, tight_bound);
  if (bound < enough(search))
    return bound;
  round_solution(search, status == MODEL_SOLVED);
  search->node_count++;
  dual_narrow(dual, dual_bound(dual) - enough(search));
  struct branch branch = choose_branch(search, status == MODEL_SOLVED);
  if (branch.score >= 0)
    return explore_both(search, branch, bound);
  round_solution(search, false);
  return -INFINITY;
}

double search_tree(struct draft *best, struct dual *dual, int64_t work) {
  struct search state = {best, dual, model_new(dual), work, 0};
  double bound = explore(&state, INFINITY);
  model_free(state.model);
  return bound;
}
