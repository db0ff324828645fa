/* Offset assignment. A frame is reached through a register that steps by one for free, so variables
 * that are used one after the other should be neighbours (Liao et al., "Storage Assignment to
 * Decrease Code Size"), or share a word where their lives allow (Ottoni et al., "Offset Assignment
 * using Simultaneous Variable Coalescing").
 *
 * The problem is hard, and this is a local search. A variable moves next to one that it is used
 * with, and those in its way take its old place. A move is kept unless it loses more than a
 * threshold, which falls to zero (Dueck and Scheuer, "Threshold Accepting"). The dice are seeded.
 */
#include "slots.h"

#include <math.h>

enum { MAX_CHAIN = 5, MAX_MOVED = 4, SEED = 1 };
enum { MOVES_PER_SLOT = 300, MIN_MOVES_PER_SLOT = 20, MAX_MOVES = 30000 };
/* As shares of the heaviest and of the lightest chain. */
static const double FIRST_THRESHOLD = 1, LAST_THRESHOLD = 0.5;

struct access {
  struct slot *slot;
  int word;
  bool is_pair; /* of that word and the next, in either order */
};

/* Accesses in a row. All but the first and the last are pairs, whose order is still open. */
struct chain {
  unsigned count;
  struct access accesses[MAX_CHAIN];
  double weight, cost, new_cost;
  unsigned move; /* that `new_cost` is for */
};

struct search {
  struct frame_map *map;
  GPtrArray **chains; /* by variable */
  GPtrArray *movable; /* the slots that have some */
  double heaviest, lightest;
  GRand *dice;
};

/* The steps that take an instruction of their own, with the best order for each pair. */
static double cost_of(const struct function *fn, const struct chain *chain) {
  int steps[2] = {0, 0}, rests[2] = {0, 0}; /* by the end at which the last access leaves off */
  for (unsigned i = 0; i < chain->count; i++) {
    const struct access *it = &chain->accesses[i];
    int low = frame_offset(fn, it->slot->variable) + it->word, ends[] = {low, low + it->is_pair};
    int before[] = {steps[0], steps[1]};
    for (unsigned end = 0; i && end < 2; end++)
      steps[end] = MIN(before[0] + (ABS(ends[1 - end] - rests[0]) > 1),
                       before[1] + (ABS(ends[1 - end] - rests[1]) > 1));
    rests[0] = ends[0];
    rests[1] = ends[1];
  }
  return chain->weight * MIN(steps[0], steps[1]);
}

static void add_chain(struct search *s, const struct chain *model) {
  struct arena *arena = s->map->live->arena;
  struct chain *chain = arena_copy(arena, model, sizeof *model);
  chain->cost = cost_of(s->map->fn, chain);
  s->heaviest = MAX(s->heaviest, chain->weight);
  s->lightest = MIN(s->lightest, chain->weight);
  for (unsigned i = 0; i < chain->count; i++) {
    struct slot *slot = chain->accesses[i].slot;
    GPtrArray **chains = &s->chains[slot->variable->id];
    if (!*chains && slot->is_movable)
      g_ptr_array_add(s->movable, slot);
    *chains = *chains ? *chains : arena_ptr_array(arena);
    g_ptr_array_add(*chains, chain);
  }
}

/* Large objects have no place yet, and are far from all else. */
static bool read_access(const struct frame_map *map, const struct insn *insn, struct access *out) {
  struct slot *slot = slot_of(map, insn);
  *out = (struct access){slot, (insn->operand.variable ? insn->operand : insn->destination).offset,
                         insn_access_words(insn) == 2};
  return slot && !slot->variable->on_stack_top;
}

struct ends {
  struct access first, last;
};

static void end_chain(struct search *s, struct chain *chain) {
  if (chain->count > 1)
    add_chain(s, chain);
  chain->count = 0;
}

static struct ends chain_block(struct search *s, const struct block *block) {
  struct chain chain = {.weight = code_cost(s->map->fn, block, 1, 1)};
  struct ends ends = {0};
  struct access access;
  FOR_LIST (struct insn, insn, block->first) {
    if (!read_access(s->map, insn, &access))
      continue;
    ends = (struct ends){ends.first.slot ? ends.first : access, access};
    if (access.slot->is_placed)
      chain.accesses[chain.count++] = access;
    if (access.is_pair && access.slot->is_placed && chain.count < MAX_CHAIN)
      continue;
    end_chain(s, &chain);
    if (access.slot->is_placed)
      chain.accesses[chain.count++] = access;
  }
  end_chain(s, &chain);
  return ends;
}

static bool is_placed(struct access access) {
  return access.slot && access.slot->is_placed;
}

static void find_chains(struct search *s) {
  const struct function *fn = s->map->fn;
  g_autofree struct ends *ends = g_new0(struct ends, fn->blocks->len);
  FOR_EACH (struct block, block, fn->blocks) {
    ends[block->index] = chain_block(s, block);
    if (!ends[block->index].last.slot && block->predecessors->len)
      ends[block->index].last = ends[hottest_predecessor(block)->index].last;
  }
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_EACH (struct block, from, block->predecessors) {
      const struct block *colder = from->frequency < block->frequency ? from : block;
      struct chain chain = {.count = 2,
                            .accesses = {ends[from->index].last, ends[block->index].first},
                            .weight = code_cost(fn, colder, 1, 1)};
      if (is_placed(chain.accesses[0]) && is_placed(chain.accesses[1]))
        add_chain(s, &chain);
    }
  }
}

struct move {
  unsigned count;
  struct slot *slots[MAX_MOVED];
  int origins[MAX_MOVED];
};

static void lift(struct search *s, struct move *move, struct slot *slot) {
  move->origins[move->count] = slot->variable->position;
  move->slots[move->count++] = slot;
  slot_lift(s->map, slot);
}

static bool carry_out(struct search *s, struct move *move, struct slot *slot, int position) {
  int distance = position - slot->variable->position;
  lift(s, move, slot);
  for (struct slot *rival; (rival = slot_rival(s->map, slot, position)); lift(s, move, rival)) {
    if (!rival->is_movable || move->count == MAX_MOVED)
      return false;
  }
  slot_place(s->map, slot, position);
  for (unsigned i = 1; i < move->count; i++) {
    if (!slot_fits(s->map, move->slots[i], move->origins[i] - distance))
      return false;
    slot_place(s->map, move->slots[i], move->origins[i] - distance);
  }
  return true;
}

static void take_back(struct search *s, const struct move *move) {
  for (unsigned i = 0; i < move->count; i++) {
    if (move->slots[i]->is_placed)
      slot_lift(s->map, move->slots[i]);
  }
  for (unsigned i = 0; i < move->count; i++)
    slot_place(s->map, move->slots[i], move->origins[i]);
}

/* Lists the chains that the move touches, with their new costs. */
static double loss_of(struct search *s, const struct move *move, unsigned number,
                      GPtrArray *touched) {
  double loss = 0;
  g_ptr_array_set_size(touched, 0);
  for (unsigned i = 0; i < move->count; i++) {
    const GPtrArray *chains = s->chains[move->slots[i]->variable->id];
    for (unsigned j = 0; chains && j < chains->len; j++) {
      struct chain *chain = chains->pdata[j];
      if (chain->move == number)
        continue;
      chain->move = number;
      chain->new_cost = cost_of(s->map->fn, chain);
      loss += chain->new_cost - chain->cost;
      g_ptr_array_add(touched, chain);
    }
  }
  return loss;
}

static int roll(struct search *s, unsigned sides) {
  return g_rand_int_range(s->dice, 0, (int)sides);
}

/* A place on or beside a variable that `slot` is used with. */
static int place_to_try(struct search *s, const struct slot *slot) {
  const GPtrArray *chains = s->chains[slot->variable->id];
  const struct chain *chain = chains->pdata[roll(s, chains->len)];
  const struct variable *other = chain->accesses[roll(s, chain->count)].slot->variable;
  return other->position - (int)slot->variable->words +
         roll(s, slot->variable->words + other->words + 1);
}

static void search(struct search *s) {
  unsigned count = s->movable->len;
  unsigned moves = CLAMP(MAX_MOVES, MIN_MOVES_PER_SLOT * count, MOVES_PER_SLOT * count);
  int limit = s->map->end + s->map->end / 4 + 1;
  double threshold = FIRST_THRESHOLD * s->heaviest;
  double decay = pow(LAST_THRESHOLD * s->lightest / threshold, 1.0 / moves);
  g_autoptr(GPtrArray) touched = g_ptr_array_new();
  for (unsigned number = 1; number <= moves; number++, threshold *= decay) {
    struct slot *slot = s->movable->pdata[roll(s, count)];
    int position = place_to_try(s, slot);
    if (position == slot->variable->position || position + (int)slot->variable->words > limit ||
        !slot_is_within(s->map, slot, position))
      continue;
    struct move move = {0};
    if (!carry_out(s, &move, slot, position) ||
        loss_of(s, &move, number, touched) > threshold * g_rand_double(s->dice)) {
      take_back(s, &move);
      continue;
    }
    FOR_EACH (struct chain, chain, touched)
      chain->cost = chain->new_cost;
  }
}

void bring_neighbours_together(struct frame_map *map) {
  struct arena *arena = map->live->arena;
  g_autoptr(GRand) dice = g_rand_new_with_seed(SEED);
  struct search s = {.map = map,
                     .chains = ARENA_ARRAY(arena, GPtrArray *, map->fn->variables->len),
                     .movable = arena_ptr_array(arena),
                     .lightest = INFINITY,
                     .dice = dice};
  find_chains(&s);
  if (s.movable->len)
    search(&s);
}
