/* A beam search over the order of a block's roots, and over the form in which each leaves its
 * value.
 *
 * States with as many roots done compete. Each is judged by what it has spent beyond the usual cost
 * of those roots and of the items that it has computed, which is their cost in the order of the
 * source. The width of the beam bounds the work, so the result does not depend on the time that it
 * takes. */
#include "search.h"

#include <math.h>
#include <string.h>

enum { MAX_FIRST_PLACES = 6 };
/* In instructions: a wanted value in ACC; a root that jumps the queue. */
static const float HELD_WORTH = 0.4F, HELD_IN_FORM_WORTH = 0.4F, DISORDER_COST = 0.004F;

struct level {
  unsigned count;
  struct state *states[MAX_BEAM_WIDTH];
};

struct search *search_new(struct dag *dag) {
  struct search *s = ARENA_NEW(dag->arena, struct search);
  s->dag = dag;
  s->fn = dag->s->fn;
  s->state_bytes = (sizeof(struct state) + dag->items->len + _Alignof(struct state) - 1) &
                   -_Alignof(struct state);
  s->at =
      (struct cursor){.fn = s->fn, .frequency = dag->block->frequency, .drafts = dag->s->drafts};
  s->dummy = arena_copy(dag->arena,
                        &(struct variable){.words = 2, .is_static = s->fn->static_frame != NULL},
                        sizeof(struct variable));
  return s;
}

static struct holding holding_of(const struct border *border, struct item **items, unsigned label) {
  return label ? (struct holding){items[label],
                                  g_array_index(border->labels, struct label, label).place}
               : (struct holding){0};
}

static const struct web *only_copy_in(const struct border *border, unsigned label) {
  const struct label *it = label ? &g_array_index(border->labels, struct label, label) : NULL;
  return it && it->is_only_copy ? it->web : NULL;
}

static void mark_exit_items(struct search *s) {
  const struct dag *dag = s->dag;
  FOR_EACH (struct item, item, dag->items)
    item->feeds_exit = item == s->exit.item || item == dag->exit_registers[T_REGISTER];
  FOR_EACH_REVERSE (struct item, item, dag->items) {
    for (unsigned i = 0; i < 2 && item->kids[i] && !item->producer; i++)
      item->kids[i]->feeds_exit |= item->feeds_exit;
  }
}

static void set_goal(struct search *s, unsigned entry_label, unsigned exit_label) {
  const struct dag *dag = s->dag;
  const struct web *arriving = only_copy_in(dag->entry, entry_label),
                   *leaving = only_copy_in(dag->exit, exit_label);
  s->entry = holding_of(dag->entry, dag->entry_labels, entry_label);
  s->exit = holding_of(dag->exit, dag->exit_labels, exit_label);
  s->stale_cell = arriving ? s->entry.item->own_cell : NULL;
  s->goal = 0;
  for (unsigned i = 0; i < dag->root_count; i++) {
    const struct root *root = dag->roots[i];
    bool is_idle = root->kind == ROOT_SET_VARIABLE &&
                   (root->web == leaving || (root->is_copy_back && root->web != arriving));
    s->goal |= is_idle ? 0 : root->bit;
  }
  mark_exit_items(s);
}

static void start(struct search *s, struct state *state) {
  const struct dag *dag = s->dag;
  memset(state, 0, s->state_bytes);
  s->now = state;
  s->at.line = dag->block->first_node->line;
  for (int reg = 0; reg < ISA_AR_COUNT; reg++) {
    if ((state->registers[reg].item = dag->entry_registers[reg]))
      dag->entry_registers[reg]->may_be_in_register = true;
  }
  state->t = dag->entry_registers[T_REGISTER];
  if (s->entry.item)
    hold(s, s->entry.item, s->entry.place);
  /* A register that only passes through, or steps, leaves nothing to choose. */
  for (unsigned i = 0; i < dag->root_count; i++) {
    struct root *root = dag->roots[i];
    int offset;
    if (root->kind == ROOT_SET_REGISTER && !root->after &&
        strip_offsets(root->operands[0], &offset) == dag->entry_registers[root->reg])
      carry_out(s, (struct move){root, PLACE_NONE, false});
  }
}

static unsigned count_roots(root_set roots) {
  return __builtin_popcountll((uint64_t)roots) + __builtin_popcountll((uint64_t)(roots >> 64));
}

static bool is_ready(const struct search *s, const struct state *state, const struct root *root) {
  root_set missing = root->after & s->goal & ~state->done;
  for (unsigned i = 0; missing && s->dag->has_folds && i < s->dag->root_count; i++) {
    const struct root *load = s->dag->roots[i];
    if (load->may_fold && (load->result->users & root->bit ||
                           (root == s->dag->terminator && load->result->feeds_exit)))
      missing &= ~load->bit;
  }
  return !missing;
}

static unsigned wanted_places(const struct search *s, const struct item *item) {
  return item->wanted_places | (item == s->exit.item ? 1u << s->exit.place : 0);
}

static float held_worth(const struct search *s) {
  float worth = 0;
  for (const struct holding *it = s->now->acc; it < s->now->acc + MAX_HOLDINGS && it->item; it++) {
    unsigned places = wanted_places(s, it->item);
    if (is_wanted(s, it->item, ~(root_set)0))
      worth =
          MAX(worth, HELD_WORTH + (!places || places >> it->place & 1 ? HELD_IN_FORM_WORTH : 0));
  }
  return worth * price(s->dag, 1, 1);
}

/* The ways to carry out a root that may pay later. */
static unsigned list_first_places(struct search *s, const struct root *root, enum place *places) {
  unsigned count = 0, wanted = 0;
  struct item *value = stored_item(root);
  places[count++] = PLACE_NONE;
  if (root == s->dag->terminator && root->node->op == OP_BRANCH && s->exit.item)
    places[count++] = s->exit.place;
  if (root->node && root->node->op == OP_LOAD)
    value = root->result;
  if (!value || !s->fn->optimizes)
    return count;
  bool is_in_acc = false, is_busy = false;
  for (const struct holding *it = s->now->acc; it < s->now->acc + MAX_HOLDINGS && it->item; it++) {
    is_in_acc |= it->item == value;
    is_busy |= is_wanted(s, it->item, ~root->bit);
  }
  if (!is_in_acc && is_wanted(s, value, ~root->bit))
    wanted = words_of(value) == 2
                 ? (value->own_cell ? 0 : 1u << PLACE_acc)
                 : wanted_places(s, value) | (is_leaf(value) ? 1u << PLACE_low : 0);
  if (!is_in_acc && is_busy && words_of(value) == 1 && value->own_cell)
    wanted |= 1u << PLACE_mem;
  for (enum place place = 0; place < PLACE_COUNT && count < MAX_FIRST_PLACES; place++) {
    if (wanted >> place & 1)
      places[count++] = place;
  }
  return count;
}

static bool are_alike(const struct state *a, const struct state *b) {
  bool is_same = a->done == b->done && a->t == b->t && a->p == b->p &&
                 a->acc[0].item == b->acc[0].item && a->acc[0].place == b->acc[0].place;
  for (int reg = 0; is_same && reg < ISA_AR_COUNT; reg++)
    is_same = a->registers[reg].item == b->registers[reg].item &&
              a->registers[reg].position == b->registers[reg].position;
  return is_same;
}

struct beam {
  unsigned width;
  struct level levels[MAX_ROOTS + 1];
  char *next_free;
  struct state *spare;
};

static struct state *new_state(const struct search *s, struct beam *beam) {
  struct state *state = (struct state *)beam->next_free;
  beam->next_free += s->state_bytes;
  return state;
}

/* Takes the spare state into its level, if it is good enough. */
static void admit(const struct search *s, struct beam *beam) {
  struct state *state = beam->spare;
  struct level *level = &beam->levels[count_roots(state->done)];
  struct state **rival = NULL;
  bool is_twin = false;
  for (unsigned i = 0; i < level->count && !is_twin; i++) {
    is_twin = are_alike(level->states[i], state);
    if (is_twin || !rival || level->states[i]->score > (*rival)->score)
      rival = &level->states[i];
  }
  if (!is_twin && level->count < beam->width) {
    level->states[level->count++] = state;
    beam->spare = new_state(s, beam);
  } else if (state->score < (*rival)->score) {
    beam->spare = *rival;
    *rival = state;
  }
}

static void try_move(struct search *s, struct beam *beam, const struct state *from,
                     struct move move, unsigned rank) {
  struct state *state = s->now = memcpy(beam->spare, from, s->state_bytes);
  state->parent = from;
  state->move = move;
  carry_out(s, move);
  if (s->has_failed)
    return;
  state->allowance += move.root->usual_cost - DISORDER_COST * price(s->dag, rank, rank);
  for (root_set folded = state->done & ~from->done & ~move.root->bit, i = 0; folded; i++) {
    state->allowance += folded & s->dag->roots[i]->bit ? s->dag->roots[i]->usual_cost : 0;
    folded &= ~s->dag->roots[i]->bit;
  }
  state->score = state->cost - (state->done == s->goal ? 0 : state->allowance + held_worth(s));
  admit(s, beam);
}

static bool takes_from_acc(const struct state *state, const struct root *root) {
  return (state->acc[0].item && state->acc[0].item->users & root->bit) ||
         (state->p && state->p->users & root->bit);
}

/* The next few roots, and the first further one that can use what is at hand. */
static void expand_state(struct search *s, struct beam *beam, struct state *from) {
  const struct dag *dag = s->dag;
  unsigned window = !s->fn->optimizes ? 1 : 2 + beam->width / 2, rank = 0;
  bool has_taker = !s->fn->optimizes;
  for (unsigned i = 0; i < dag->root_count && (rank < window || !has_taker); i++) {
    struct root *root = dag->order[i];
    if (!(root->bit & s->goal & ~from->done) || !is_ready(s, from, root) ||
        (rank >= window && !takes_from_acc(from, root)))
      continue;
    has_taker |= takes_from_acc(from, root);
    enum place places[MAX_FIRST_PLACES];
    s->now = from;
    for (unsigned j = 0, count = list_first_places(s, root, places); j < count; j++)
      try_move(s, beam, from, (struct move){root, places[j], false}, rank);
    rank += !root->may_fold;
  }
}

static double run_beam(struct search *s, struct beam *beam) {
  unsigned last = count_roots(s->goal);
  for (unsigned i = 0; i <= last; i++)
    beam->levels[i].count = 0;
  start(s, beam->spare);
  admit(s, beam);
  for (struct level *level = beam->levels; level < beam->levels + last; level++) {
    for (unsigned i = 0; i < level->count; i++)
      expand_state(s, beam, level->states[i]);
  }
  const struct state *best = NULL;
  for (unsigned i = 0; i < beam->levels[last].count; i++) {
    const struct state *state = beam->levels[last].states[i];
    best = !best || state->score < best->score ? state : best;
  }
  if (!best)
    return INFINITY;
  s->move_count = 0;
  for (const struct state *state = best; state->parent; state = state->parent)
    s->move_count++;
  unsigned i = s->move_count;
  for (const struct state *state = best; state->parent; state = state->parent)
    s->moves[--i] = state->move;
  return best->cost;
}

/* In the order of the source, which is possible if any is. */
static double run_in_order(struct search *s, struct state *state, bool is_stepwise) {
  start(s, state);
  s->move_count = 0;
  for (unsigned i = 0; i < s->dag->root_count; i++) {
    struct root *root = s->dag->order[i];
    if (!(root->bit & s->goal & ~state->done))
      continue;
    float before = state->cost - state->waste - state->allowance;
    carry_out(s, s->moves[s->move_count++] = (struct move){root, PLACE_NONE, is_stepwise});
    if (s->has_failed)
      return INFINITY;
    if (!s->knows_usual_costs)
      root->usual_cost = state->cost - state->waste - state->allowance - before;
  }
  return state->cost;
}

double search_run(struct search *s, unsigned entry_label, unsigned exit_label, unsigned width) {
  g_autofree char *states = g_malloc(s->state_bytes * ((s->dag->root_count + 1) * width + 2));
  struct beam beam;
  beam.width = width;
  beam.next_free = states;
  beam.spare = new_state(s, &beam);
  if (!s->knows_usual_costs && s->dag->root_count > 2) {
    set_goal(s, 0, 0);
    run_in_order(s, beam.spare, false);
  }
  s->knows_usual_costs = true;
  set_goal(s, entry_label, exit_label);
  double cost = run_beam(s, &beam);
  for (unsigned is_stepwise = 0; !isfinite(cost) && !exit_label && is_stepwise < 2; is_stepwise++)
    cost = run_in_order(s, beam.spare, is_stepwise);
  return isfinite(cost) || !exit_label || s->dag->block->successors->len > 1
             ? cost
             : run_in_order(s, beam.spare, true);
}

void search_replay(struct search *s, struct cursor *out, GArray *log) {
  g_autofree struct state *state = g_malloc(s->state_bytes);
  s->out = out;
  s->log = log;
  start(s, state);
  for (unsigned i = 0; i < s->move_count; i++) {
    carry_out(s, s->moves[i]);
    assert(!s->has_failed);
  }
  if (out) {
    finish_spills(s);
    s->dag->s->used_registers |= state->used;
  }
  for (const struct holding *it = state->acc; log && it < state->acc + MAX_HOLDINGS; it++)
    s->last_held[it - state->acc] = *it;
  s->out = NULL;
  s->log = NULL;
}
