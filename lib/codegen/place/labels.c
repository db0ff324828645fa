/* Chooses the state at each border between blocks. All edges out of a block and into a block share
 * one state, so that changes happen inside blocks; critical edges have blocks of their own.
 *
 * This is a minimum multiway cut, which is hard. Borders are relabelled in groups while that lowers
 * the cost: first the groups that indifferent blocks connect, then those within ever deeper loops,
 * and last each border by itself. That gives each border a few candidates, with those that its
 * neighbours suggest, and the best choice among them is then made for all at once. */
#include "graph/pbqp.h"
#include "place.h"

enum { MAX_CANDIDATES = 8, MAX_GROUP_DEPTH = 3, NO_DEPTH = 1000 };

/* So small that it only makes a known state win over an unknown one. */
static const double IGNORANCE_COST = 1e-6;

/* A side is 2 * block index, plus one for the block's end. */
struct solver {
  const struct function *fn;
  const struct demand *demands;
  const int64_t *unknown;
  unsigned side_count;
  int64_t *labels;
  unsigned *borders, *groups; /* union-find forests over sides */
  int64_t *shifts;            /* of a side's label from that of its parent in `groups` */
  unsigned *first, *next;     /* the sides of each group, the hottest first */
  GPtrArray *coldest_first;
};

/* Leaves `side` right below its root, which it returns. */
static unsigned find(unsigned *forest, int64_t *shifts, unsigned side) {
  while (forest[forest[side]] != forest[side]) {
    shifts[side] += shifts[forest[side]];
    forest[side] = forest[forest[side]];
  }
  return forest[side];
}

/* The label of `b` is to be that of `a` plus `drift`. The lowest side leads, so that groups come in
 * the order of the blocks. */
static void unite(unsigned *forest, int64_t *shifts, unsigned a, unsigned b, int64_t drift) {
  unsigned a_root = find(forest, shifts, a), b_root = find(forest, shifts, b);
  drift += shifts[a] - shifts[b];
  if (a_root == b_root)
    return;
  forest[MAX(a_root, b_root)] = MIN(a_root, b_root);
  shifts[MAX(a_root, b_root)] = a_root < b_root ? drift : -drift;
}

static bool is_unknown(const struct solver *s, int64_t label) {
  return s->unknown && label == *s->unknown;
}

static double block_cost(const struct solver *s, const struct demand *d, int64_t in, int64_t out) {
  if (d->has_floors && (in < d->floor || out < d->exit_floor))
    return IMPOSSIBLE;
  if (d->is_idle)
    return 0;
  double cost = d->has_need && in != d->need ? d->cost : 0;
  int64_t exit = d->has_exit ? d->exit : in + d->drift;
  if (is_unknown(s, out))
    return cost + IGNORANCE_COST;
  return ABS(out - exit) <= d->slack || ABS(out - exit) == d->stride ? cost : cost + d->exit_cost;
}

/* With `label` NULL, as things stand. */
static double group_cost(const struct solver *s, unsigned group, const int64_t *label) {
  double cost = 0;
  for (unsigned side = s->first[group]; side != s->side_count; side = s->next[side]) {
    unsigned start = side & ~1u;
    bool has_start = s->groups[start] == group, has_end = s->groups[start + 1] == group;
    if (side == start || !has_start)
      cost += block_cost(s, &s->demands[side / 2],
                         label && has_start ? *label + s->shifts[start] : s->labels[start],
                         label && has_end ? *label + s->shifts[start + 1] : s->labels[start + 1]);
  }
  return cost;
}

struct candidates {
  unsigned count;
  int64_t labels[MAX_CANDIDATES];
};

static void suggest(struct candidates *c, int64_t label) {
  for (unsigned i = 0; i < c->count; i++) {
    if (c->labels[i] == label)
      return;
  }
  if (c->count < MAX_CANDIDATES)
    c->labels[c->count++] = label;
}

static void suggest_for_side(const struct solver *s, struct candidates *c, unsigned side) {
  const struct demand *d = &s->demands[side / 2];
  if (d->is_idle)
    return;
  if (side % 2 == 0 && d->has_need)
    suggest(c, d->need - s->shifts[side]);
  if (side % 2 == 1 && d->has_exit)
    suggest(c, d->exit - s->shifts[side]);
  if (!d->has_exit)
    suggest(c, (side % 2 ? s->labels[side - 1] + d->drift : s->labels[side + 1] - d->drift) -
                   s->shifts[side]);
}

static void improve_group(struct solver *s, unsigned group) {
  struct candidates c = {0};
  if (s->unknown)
    suggest(&c, *s->unknown);
  for (unsigned side = s->first[group]; side != s->side_count; side = s->next[side])
    suggest_for_side(s, &c, side);
  const int64_t *best = NULL;
  double best_cost = c.count ? group_cost(s, group, NULL) : 0;
  for (unsigned i = 0; i < c.count; i++) {
    double cost = group_cost(s, group, &c.labels[i]);
    if (cost < best_cost) {
      best = &c.labels[i];
      best_cost = cost;
    }
  }
  for (unsigned side = s->first[group]; best && side != s->side_count; side = s->next[side])
    s->labels[side] = *best + s->shifts[side];
}

static void form_groups(struct solver *s, unsigned least_depth) {
  for (unsigned side = 0; side < s->side_count; side++) {
    s->groups[side] = s->borders[side];
    s->shifts[side] = 0;
    s->first[side] = s->side_count;
  }
  FOR_EACH_REVERSE (struct block, block, s->coldest_first) {
    const struct demand *d = &s->demands[block->index];
    if (block->index && !d->is_idle && !d->has_exit && loop_depth(block) >= least_depth)
      unite(s->groups, s->shifts, 2 * block->index, 2 * block->index + 1, d->drift);
  }
  FOR_EACH (struct block, block, s->coldest_first) {
    for (unsigned side = 2 * block->index; side < 2 * block->index + 2; side++) {
      unsigned group = find(s->groups, s->shifts, side);
      s->next[side] = s->first[group];
      s->first[group] = side;
    }
  }
}

/* Group 0 is the entry of the function, which is given. */
static void sweep(struct solver *s, unsigned least_depth) {
  form_groups(s, least_depth);
  for (unsigned i = 1; i < 2 * s->side_count - 1; i++) {
    unsigned group = i < s->side_count ? i : 2 * s->side_count - 1 - i;
    if (s->groups[group] == group)
      improve_group(s, group);
  }
}

/* A label also suits the other side of a block that leaves the state alone. */
static void pass_on(const struct solver *s, struct candidates *all, unsigned side) {
  const struct demand *d = &s->demands[side / 2];
  const struct candidates from = all[s->borders[side]];
  for (unsigned i = 0; !d->is_idle && !d->has_exit && s->borders[side ^ 1] && i < from.count; i++) {
    if (!is_unknown(s, from.labels[i]))
      suggest(&all[s->borders[side ^ 1]], from.labels[i] + (side % 2 ? -d->drift : d->drift));
  }
}

static struct candidates *find_candidates(struct solver *s, struct arena *arena) {
  struct candidates *all = ARENA_ARRAY(arena, struct candidates, s->side_count);
  for (unsigned side = 0; side < s->side_count; side++) {
    s->shifts[side] = 0;
    suggest(&all[s->borders[side]], s->labels[side]);
    if (s->unknown && s->borders[side])
      suggest(&all[s->borders[side]], *s->unknown);
  }
  FOR_EACH_REVERSE (struct block, block, s->coldest_first) {
    for (unsigned side = 2 * block->index; side < 2 * block->index + 2; side++) {
      if (s->borders[side])
        suggest_for_side(s, &all[s->borders[side]], side);
    }
  }
  for (unsigned side = s->side_count - 1; side < s->side_count; side -= 2)
    pass_on(s, all, side);
  for (unsigned side = 0; side < s->side_count; side += 2)
    pass_on(s, all, side);
  return all;
}

static void choose_at_once(struct solver *s) {
  struct arena *arena = arena_new();
  const struct candidates *all = find_candidates(s, arena);
  struct pbqp *problem = pbqp_new(arena);
  unsigned *nodes = ARENA_ARRAY(arena, unsigned, s->side_count), count = 0;
  for (unsigned side = 0; side < s->side_count; side++) {
    if (s->borders[side] == side)
      pbqp_add_node(problem, all[side].count);
    nodes[side] = s->borders[side] == side ? count++ : nodes[s->borders[side]];
  }
  double before = 0, after = 0, costs[MAX_CANDIDATES * MAX_CANDIDATES];
  for (unsigned side = 0; side < s->side_count; side += 2) {
    const struct candidates *in = &all[s->borders[side]], *out = &all[s->borders[side + 1]];
    for (unsigned i = 0; i < in->count * out->count; i++)
      costs[i] = block_cost(s, &s->demands[side / 2], in->labels[i / out->count],
                            out->labels[i % out->count]);
    before += costs[0];
    pbqp_add_edge(problem, nodes[side], nodes[side + 1], costs);
  }
  const unsigned *chosen = pbqp_solve(problem);
  int64_t *labels = ARENA_ARRAY(arena, int64_t, s->side_count);
  for (unsigned side = 0; side < s->side_count; side++) {
    labels[side] = all[s->borders[side]].labels[chosen[nodes[side]]];
    after += side % 2 ? block_cost(s, &s->demands[side / 2], labels[side - 1], labels[side]) : 0;
  }
  for (unsigned side = 0; after < before && side < s->side_count; side++)
    s->labels[side] = labels[side];
  arena_free(arena);
}

static int compare_frequencies(gconstpointer a, gconstpointer b) {
  double x = (*(struct block *const *)a)->frequency, y = (*(struct block *const *)b)->frequency;
  return order_of(x, y);
}

static void raise_to_floors(struct solver *s) {
  for (unsigned side = 0; side < s->side_count; side++) {
    const struct demand *d = &s->demands[side / 2];
    int64_t *label = &s->labels[s->borders[side]];
    if (d->has_floors)
      *label = MAX(*label, side % 2 ? d->exit_floor : d->floor);
  }
  for (unsigned side = 0; side < s->side_count; side++)
    s->labels[side] = s->labels[s->borders[side]];
}

struct labels *find_labels(const struct function *fn, const struct demand *demands,
                           int64_t on_entry, const int64_t *unknown) {
  unsigned count = 2 * fn->blocks->len, deepest = 0;
  g_autofree unsigned *forests = g_new(unsigned, 4 * count);
  g_autofree int64_t *shifts = g_new0(int64_t, count);
  g_autoptr(GPtrArray) coldest_first = g_ptr_array_new();
  g_ptr_array_extend(coldest_first, fn->blocks, NULL, NULL);
  g_ptr_array_sort(coldest_first, compare_frequencies);
  struct solver s = {fn,
                     demands,
                     unknown,
                     count,
                     g_new(int64_t, count),
                     forests,
                     forests + count,
                     shifts,
                     forests + 2 * count,
                     forests + 3 * count,
                     coldest_first};
  for (unsigned side = 0; side < count; side++) {
    s.borders[side] = side;
    s.labels[side] = side && unknown ? *unknown : on_entry;
  }
  FOR_EACH (struct block, block, fn->blocks) {
    deepest = MAX(deepest, loop_depth(block));
    FOR_EACH (struct block, next, block->successors)
      unite(s.borders, shifts, 2 * block->index + 1, 2 * next->index, 0);
  }
  for (unsigned side = 0; side < count; side++)
    find(s.borders, shifts, side);
  raise_to_floors(&s);
  for (unsigned depth = 0; depth <= MIN(deepest, MAX_GROUP_DEPTH); depth++)
    sweep(&s, depth);
  sweep(&s, NO_DEPTH);
  if (fn->optimizes && fn->blocks->len > 1)
    choose_at_once(&s);
  return (struct labels *)s.labels;
}
