/* Chooses what ACC holds at each border, which carries values through joins and around loops:
 *
 *     LACC x; BCND L,GEQ; NEG; SACL t; B M            LACC x
 *  L: LACL x; SACL t                          ==>     BCND L,GEQ
 *  M: LACL t; ADD #1                                  NEG
 *                                                  L: ADD #1
 *
 * The candidates are what each block would load first, and what it has at hand last. The search
 * prices each block between each pair of candidates, and the labels are then chosen all at once. */
#include "graph/pbqp.h"
#include "search.h"

#include <math.h>

enum { MAX_WISHES = 2, MAX_EXACT_ROOTS = 8, ROUNDS = 2 };
static const unsigned CANDIDATES_BY_EFFORT[MAX_EFFORT_LEVEL + 1] = {0, 1, 3, 5};
static const double LATER_SHARE = 0.4, OTHER_FORM_SHARE = 0.3;
/* For each word: what a caller saves by not storing it, and pays for having it in a given form. */
static const double PASSING_WORTH = 1.2, FORM_COST = 0.4;

struct candidate {
  struct web *web;
  enum place place;
  double weight;
};

struct copy {
  struct web *from, *to;
};

struct labeller {
  struct selector *s;
  GArray **candidates;  /* by border */
  GArray **copies;      /* by block: the webs that get the values of others */
  bool *is_transparent; /* by block: it need not change ACC */
  unsigned *places;     /* by web: all in which it is a candidate */
};

static bool takes_arguments_in_registers(const struct selector *s, const struct border *border) {
  return border->index == 0 && chooses_convention(s->fn);
}

static void suggest(struct labeller *l, const struct border *border, struct candidate candidate) {
  const struct web *web = candidate.web;
  if (!border || !web || web->is_counter || (!border->index && !chooses_convention(l->s->fn)) ||
      !is_live_at_border(web, border) || !is_in_memory_at(border, web) ||
      (!border->index && (candidate.place == PLACE_high || candidate.place == PLACE_top)))
    return;
  GArray *all = l->candidates[border->index];
  l->places[web->id] |= 1u << candidate.place;
  for (unsigned i = 0; i < all->len; i++) {
    struct candidate *it = &g_array_index(all, struct candidate, i);
    if (it->web == web && it->place == candidate.place) {
      it->weight = MAX(it->weight, candidate.weight);
      return;
    }
  }
  g_array_append_val(all, candidate);
}

static void offer(struct labeller *l, const struct dag *dag, struct holding held, double weight) {
  struct item *item = held.item;
  struct web *own = item->web ? item->web : is_leaf(item) ? NULL : l->s->web_of[item->node->id];
  suggest(l, dag->exit, (struct candidate){own, held.place, weight});
  for (unsigned i = 0; i < dag->root_count; i++) {
    const struct root *root = dag->roots[i];
    if (root->kind == ROOT_SET_VARIABLE && root->operands[0] == item &&
        root->web->words == words_of(item))
      suggest(l, dag->exit, (struct candidate){root->web, held.place, weight});
  }
}

static void survey_block(struct labeller *l, struct block *block) {
  g_autoptr(dag) dag = dag_new(l->s, block);
  struct search *search = search_new(dag);
  GArray *log = arena_array(dag->arena, sizeof(struct holding));
  if (!isfinite(search_run(search, 0, 0, 1)))
    return;
  search_replay(search, NULL, log);
  const struct holding *held = (const struct holding *)log->data;
  double weight = price(dag, 1, 1), wish = weight, gift = weight;
  l->is_transparent[block->index] = true;
  for (unsigned i = 0, wishes = 0; i < log->len; i++) {
    bool is_last_form = i + 1 == log->len || held[i + 1].item != held[i].item;
    l->is_transparent[block->index] &= held[i].item->web != NULL;
    if (is_last_form && wishes < MAX_WISHES && held[i].item->web) {
      suggest(l, dag->entry, (struct candidate){held[i].item->web, held[i].place, wish});
      wishes++;
    }
    wish *= is_last_form ? LATER_SHARE : 1;
  }
  for (unsigned i = log->len; i-- > 0 && dag->exit && gift > weight / 64;) {
    bool is_first_form = !i || held[i - 1].item != held[i].item;
    offer(l, dag, held[i], is_first_form ? gift : gift * OTHER_FORM_SHARE);
    gift *= is_first_form ? (1 + LATER_SHARE) / 2 : 1;
  }
  for (unsigned i = 0; i < dag->root_count; i++) {
    const struct root *root = dag->roots[i];
    struct item *value = root->kind == ROOT_SET_VARIABLE ? root->operands[0] : NULL;
    /* Only the high half sheds the bits that are shifted out. */
    if (value && value->op == OP_SHL && words_of(value) == 1 && value->kids[1]->op == OP_CONST) {
      suggest(l, dag->exit, (struct candidate){root->web, PLACE_top, weight});
      suggest(l, dag->entry, (struct candidate){value->kids[0]->web, PLACE_top, weight});
    }
    if (value && value->web && value->web->words == root->web->words)
      g_array_append_vals(l->copies[block->index], &(struct copy){value->web, root->web}, 1);
    else if (value && root->web->words == words_of(value) && block->successors->len == 1)
      suggest(l, dag->exit,
              (struct candidate){root->web, words_of(value) == 2 ? PLACE_acc : PLACE_low,
                                 weight * OTHER_FORM_SHARE});
  }
}

static void carry_through(struct labeller *l, const struct block *block, bool forwards) {
  const struct border *entry = l->s->entry[block->index], *exit = l->s->exit[block->index];
  if (!exit || !l->is_transparent[block->index])
    return;
  const GArray *from = l->candidates[(forwards ? entry : exit)->index],
               *copies = l->copies[block->index];
  for (unsigned i = 0, count = from->len; i < count; i++) {
    struct candidate candidate = g_array_index(from, struct candidate, i);
    const struct web *web = candidate.web;
    candidate.weight *= 0.9;
    suggest(l, forwards ? exit : entry, candidate);
    for (unsigned j = 0; j < copies->len; j++) {
      struct copy copy = g_array_index(copies, struct copy, j);
      candidate.web = forwards ? copy.to : copy.from;
      if (web == (forwards ? copy.from : copy.to))
        suggest(l, forwards ? exit : entry, candidate);
    }
  }
}

static int heaviest_first(gconstpointer a, gconstpointer b) {
  return order_of(((const struct candidate *)b)->weight, ((const struct candidate *)a)->weight);
}

static void make_labels(struct labeller *l, struct border *border) {
  GArray *all = l->candidates[border->index];
  for (unsigned i = 0, count = all->len; i < count; i++) {
    struct candidate other = g_array_index(all, struct candidate, i);
    other.weight *= OTHER_FORM_SHARE;
    for (other.place = 0; other.place < PLACE_COUNT; other.place++) {
      if (l->places[other.web->id] >> other.place & 1)
        suggest(l, border, other);
    }
  }
  g_array_sort(all, heaviest_first);
  for (unsigned i = 0; i < MIN(all->len, CANDIDATES_BY_EFFORT[l->s->effort]); i++) {
    struct candidate it = g_array_index(all, struct candidate, i);
    bool is_in_register = register_at(border, it.web) != NO_REGISTER;
    if (border->index)
      g_array_append_vals(border->labels, &(struct label){it.web, it.place, false}, 1);
    if (it.web->variable && !is_in_register)
      g_array_append_vals(border->labels, &(struct label){it.web, it.place, true}, 1);
  }
}

static void find_labels(struct labeller *l) {
  struct selector *s = l->s;
  FOR_EACH (struct border, border, s->borders)
    l->candidates[border->index] = arena_array(s->arena, sizeof(struct candidate));
  FOR_EACH (struct block, block, s->fn->blocks) {
    l->copies[block->index] = arena_array(s->arena, sizeof(struct copy));
    survey_block(l, block);
  }
  FOR_EACH (struct web, web, s->webs) {
    if (web->parameter)
      suggest(l, s->borders->pdata[0],
              (struct candidate){web, web->words == 2 ? PLACE_acc : PLACE_low, 0});
  }
  for (unsigned round = 0; round < ROUNDS; round++) {
    FOR_EACH (struct block, block, s->fn->blocks)
      carry_through(l, block, true);
    FOR_EACH_REVERSE (struct block, block, s->fn->blocks)
      carry_through(l, block, false);
  }
  FOR_EACH (struct border, border, s->borders)
    make_labels(l, border);
}

/* In a long block, what comes in has little to do with what goes out. */
static double *price_block(struct selector *s, struct block *block, unsigned rows,
                           unsigned columns) {
  double *costs = ARENA_ARRAY(s->arena, double, rows *columns);
  if (rows * columns == 1)
    return costs;
  g_autoptr(dag) dag = dag_new(s, block);
  struct search *search = search_new(dag);
  bool is_long = dag->root_count > MAX_EXACT_ROOTS + (s->effort == MAX_EFFORT_LEVEL ? 8 : 0);
  unsigned width = s->effort == MAX_EFFORT_LEVEL ? 2 : 1;
  for (unsigned i = 0; i < rows; i++) {
    for (unsigned j = 0; j < columns; j++)
      costs[i * columns + j] = i && j && is_long ? costs[i * columns] + costs[j] - costs[0]
                                                 : search_run(search, i, j, width);
  }
  return costs;
}

static bool is_bare(const struct block *block) {
  return block->first_node->op == OP_JUMP;
}

/* The other arm of a diamond whose arms have no code but what the labels ask for. */
static struct block *bare_twin(const struct block *block) {
  const struct block *fork = block->predecessors->len == 1 ? predecessor(block, 0) : NULL;
  if (!is_bare(block) || !fork || fork->successors->len != 2)
    return NULL;
  struct block *twin = successor(fork, successor(fork, 0) == block);
  return is_bare(twin) && successor(twin, 0) == successor(block, 0) ? twin : NULL;
}

/* A block on an edge needs a jump once it has code. Of twins, one is free. */
static void add_jumps(struct selector *s, const struct block *block, double *const *all,
                      double *costs, unsigned count) {
  const struct block *twin = bare_twin(block);
  double jump = is_bare(block) ? cost_of_jump(s->fn, block) : 0;
  for (unsigned i = 0; i < count; i++) {
    costs[i] = all[block->index][i];
    if (costs[i] > 0 && (!twin || all[twin->index][i] > 0))
      costs[i] += twin ? jump / 2 : jump;
  }
}

static void price_arrival(const struct selector *s, const struct border *border, double *costs) {
  double unit = code_cost(s->fn, entry_block(s->fn), 1, 1);
  for (unsigned i = 1; i < border->labels->len; i++) {
    struct label label = g_array_index(border->labels, struct label, i);
    bool is_extended = label.place == PLACE_sext || label.place == PLACE_zext;
    costs[i] = unit * (is_extended * FORM_COST - PASSING_WORTH * label.web->words);
    if (s->fn->prefers_size && s->fn->call_count > 1)
      costs[i] = unit * (is_extended * FORM_COST - label.web->variable->gain_in_accumulator);
  }
}

void choose_labels(struct selector *s) {
  struct function *fn = s->fn;
  struct labeller l = {s, ARENA_ARRAY(s->arena, GArray *, s->borders->len),
                       ARENA_ARRAY(s->arena, GArray *, fn->blocks->len),
                       ARENA_ARRAY(s->arena, bool, fn->blocks->len),
                       ARENA_ARRAY(s->arena, unsigned, s->webs->len)};
  find_labels(&l);
  struct pbqp *problem = pbqp_new(s->arena);
  FOR_EACH (struct border, border, s->borders) {
    double *costs = pbqp_add_node(problem, border->labels->len);
    if (takes_arguments_in_registers(s, border))
      price_arrival(s, border, costs);
  }
  pbqp_add_node(problem, 1); /* for the blocks that have no exit */
  double **all = ARENA_ARRAY(s->arena, double *, fn->blocks->len);
  for (unsigned pass = 0; pass < 2; pass++) {
    FOR_EACH (struct block, block, fn->blocks) {
      const struct border *entry = s->entry[block->index], *exit = s->exit[block->index];
      unsigned rows = entry->labels->len, columns = exit ? exit->labels->len : 1;
      if (!pass) {
        all[block->index] = price_block(s, block, rows, columns);
        continue;
      }
      g_autofree double *costs = g_new(double, rows *columns);
      add_jumps(s, block, all, costs, rows * columns);
      pbqp_add_edge(problem, entry->index, exit ? exit->index : s->borders->len, costs);
    }
  }
  const unsigned *labels = pbqp_solve(problem);
  FOR_EACH (struct border, border, s->borders)
    border->chosen = labels[border->index];
}
