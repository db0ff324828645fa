/* Best-first branch and bound, with lp_solve's linear program at each node.
 *
 * lp_solve's own search is not used: it can call a worse placement optimal, and it cannot use the
 * knapsack bound. Here a node is dropped only on a bound that dual.c has worked out afresh. */
#include "solver.h"

#include <math.h>

/* How many times a node reads every choice and conflict, as a measure of its work. */
enum { NODE_PASSES = 8 };

/* A dive ends where its lead over the draft is this many times less than the highest. */
enum { DIVE_RATIO = 8 };

/* Below this share of the bound, a gap is not worth the spare work. */
static const double SMALL_GAP = 3e-4;

/* What branches have promised, and by how much they have lowered the bound. */
struct record {
  double score, drop;
};

struct search {
  struct draft *best;
  struct dual *dual;
  struct model *model;
  int64_t work;
  unsigned node_count, postponed_count;
  struct record *records; /* by object, then for all */
  GSequence *open;        /* of struct node */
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

/* As with pseudo-costs, a score counts for as much as the object's earlier ones were worth. */
static double expected_drop(const struct search *search, struct branch branch) {
  const struct record *own = &search->records[branch.object],
                      *all = &search->records[search->dual->problem->objects->len];
  return branch.score * (own->score > 0   ? own->drop / own->score
                         : all->score > 0 ? all->drop / all->score
                                          : 1);
}

static void record_drop(struct search *search, struct branch branch, double drop) {
  unsigned places[] = {branch.object, search->dual->problem->objects->len};
  for (unsigned i = 0; branch.score > 0 && isfinite(drop) && i < G_N_ELEMENTS(places); i++) {
    search->records[places[i]].score += branch.score;
    search->records[places[i]].drop += MAX(drop, 0);
  }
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
    if (best.score < 0 || expected_drop(search, branch) > expected_drop(search, best) ||
        (best.score == 0 && branch.score > 0))
      best = branch;
  }
  return best;
}

/* A part of the problem that is still to be searched. */
struct node {
  double bound;
  struct branch branch; /* that has made it */
  unsigned number;
  uint32_t allowed[];
};

static int highest_first(gconstpointer left, gconstpointer right, G_GNUC_UNUSED gpointer unused) {
  const struct node *a = left, *b = right;
  return a->bound != b->bound ? (a->bound < b->bound) - (a->bound > b->bound)
                              : (a->number < b->number) - (a->number > b->number);
}

static size_t allowed_bytes(const struct search *search) {
  return search->dual->problem->objects->len * sizeof *search->dual->allowed;
}

/* The choices that the dual now allows. */
static void postpone(struct search *search, double bound, struct branch branch) {
  struct node *node = g_malloc(sizeof *node + allowed_bytes(search));
  *node = (struct node){bound, branch, search->postponed_count++};
  memcpy(node->allowed, search->dual->allowed, allowed_bytes(search));
  g_sequence_insert_sorted(search->open, node, highest_first, NULL);
}

static double open_bound(const struct search *search) {
  return g_sequence_is_empty(search->open)
             ? -INFINITY
             : ((struct node *)g_sequence_get(g_sequence_get_begin_iter(search->open)))->bound;
}

/* Lowers `bound` to that of the allowed choices. Returns whether they have to be divided. */
static bool evaluate(struct search *search, double *bound, struct branch *branch) {
  struct dual *dual = search->dual;
  search->work -= NODE_PASSES * (dual->problem->choices->len + dual->problem->conflicts->len);
  enum model_status status = model_solve(search->model, &search->work);
  double tight_bound =
      status == MODEL_INFEASIBLE ? -INFINITY : dual_tight_bound(dual, enough(search));
  record_drop(search, *branch, *bound - MAX(tight_bound, enough(search)));
  *bound = MIN(*bound, tight_bound);
  if (status == MODEL_INFEASIBLE || *bound < enough(search))
    return false;
  round_solution(search, status == MODEL_SOLVED);
  search->node_count++;
  dual_narrow(dual, dual_bound(dual) - enough(search));
  *branch = choose_branch(search, status == MODEL_SOLVED);
  if (branch->score < 0)
    round_solution(search, false);
  return branch->score >= 0;
}

/* A child is quick to solve from its parent's basis, so the search follows first children for as
 * long as they have some promise. */
static void dive(struct search *search, double bound, struct branch branch) {
  while (evaluate(search, &bound, &branch)) {
    uint32_t *allowed = &search->dual->allowed[branch.object];
    uint32_t first_set = *allowed & branch.first_set;
    *allowed &= ~first_set;
    postpone(search, bound, branch);
    *allowed = first_set;
    if (search->work < 0 ||
        bound - enough(search) < (open_bound(search) - enough(search)) / DIVE_RATIO) {
      postpone(search, bound, branch);
      return;
    }
  }
}

double search_tree(struct draft *best, struct dual *dual, int64_t work, int64_t spare_work) {
  struct search search = {best, dual, model_new(dual), work + spare_work,
                          .open = g_sequence_new(g_free)};
  search.records = g_new0(struct record, dual->problem->objects->len + 1);
  postpone(&search, INFINITY, (struct branch){0});
  for (double bound; (bound = open_bound(&search)) >= enough(&search);) {
    if (search.work < (bound - (double)best->gain < SMALL_GAP * bound ? spare_work : 0))
      break;
    GSequenceIter *first = g_sequence_get_begin_iter(search.open);
    const struct node *node = g_sequence_get(first);
    struct branch branch = node->branch;
    memcpy(dual->allowed, node->allowed, allowed_bytes(&search));
    g_sequence_remove(first);
    dive(&search, bound, branch);
  }
  double bound = open_bound(&search);
  g_sequence_free(search.open);
  g_free(search.records);
  model_free(search.model);
  return bound;
}
