/* The cheapest way to get an item to each place, by dynamic programming as in Fraser, Hanson and
 * Proebsting, "Engineering a Simple, Efficient Code-Generator Generator". The leaves of the cover
 * are whatever the state has at hand or in memory, so to keep a value, to read it again and to
 * compute it again are all just choices. */
#include "search.h"

#include <math.h>

bool is_cheap_to_repeat(const struct item *item) {
  switch (item->op) {
  case OP_SEXT:
  case OP_ZEXT:
  case OP_LO:
  case OP_HI:
  case OP_PAIR:
  case OP_MULS:
  case OP_MULU:
    return true;
  case OP_SHL:
  case OP_SHR:
  case OP_SAR:
  case OP_ADD:
    return item->kids[1]->op == OP_CONST;
  default:
    return item->is_condition || is_leaf(item);
  }
}

static void offer_source(struct item *item, struct source source, struct choice choice) {
  struct choice *best = &item->choices[memory_place(item)];
  if (choice.cost < best->cost) {
    *best = choice;
    item->source = source;
  }
}

/* A pointer is followed only to an item's own cell. Any other serves if its pointer happens to be
 * in a register. */
static struct choice reach_cell(struct search *s, const struct item *holder,
                                const struct cell *cell, unsigned first_word, unsigned words) {
  struct operand operand = cell->operand;
  if (cell->address && is_leaf(cell->address)) {
    operand = word_at(cell->address);
  } else if (cell->address && cell == holder->own_cell) {
    return *choose(s, cell->address, PLACE_ar);
  } else if (cell->address) {
    int offset, reg = register_holding(s, strip_offsets(cell->address, &offset));
    if (reg == NO_REGISTER)
      return (struct choice){.cost = INFINITY};
    operand = register_operand(reg, offset - s->now->registers[reg].bias);
  }
  operand.offset += (int)first_word;
  return (struct choice){.cost = access_cost(s, &operand, words)};
}

static void find_sources(struct search *s, struct item *item, struct item *holder, unsigned words) {
  unsigned has = s->now->temporaries[holder->index], unpaid = __builtin_popcount(words & ~has);
  if (has & HAS_TEMPORARY) {
    struct operand operand = variable_operand(s->dummy);
    float cost = price(s->dag, unpaid, unpaid) + access_cost(s, &operand, 1) * (unpaid ? 2.F : 1.F);
    offer_source(item, (struct source){NULL, holder}, (struct choice){.cost = cost});
  }
  for (const struct cell *cell = holder->cells; cell; cell = cell->next) {
    const struct root *load = cell == holder->own_cell ? holder->producer : NULL;
    if (!cell_holds(s, cell, s->now->done, words) ||
        (load && (holder != item || (load != s->root && !load->may_fold))))
      continue;
    struct choice choice = reach_cell(s, holder, cell, words == HIGH_WORD, words_of(item));
    if (load) {
      choice.last_volatile = load->index + 1;
      choice.first_volatile = choice.first_volatile ? choice.first_volatile : load->index + 1;
    }
    offer_source(item, (struct source){cell, holder}, choice);
  }
}

/* Adds the volatile reads of `next`, unless they would come too late. */
static bool append_reads(struct choice *all, const struct choice *next) {
  if (next->first_volatile && next->first_volatile < all->last_volatile)
    return false;
  all->first_volatile = all->first_volatile ? all->first_volatile : next->first_volatile;
  all->last_volatile = MAX(all->last_volatile, next->last_volatile);
  return true;
}

static bool reads_in_order(const struct match *match, struct choice *all) {
  for (enum place_kind turn = OPERAND; turn <= STORED; turn++) {
    for (const struct leaf *it = match->leaves; it < match->leaves + match->leaf_count; it++) {
      if (it->place == PLACE_NONE)
        continue;
      const struct choice *leaf = &it->item->choices[it->place];
      enum place_kind kind = kind_of(it->place);
      enum place_kind when = leaf->traits & IS_UNREADY ? OPERAND : kind == OPERAND ? STORED : kind;
      if (when == turn && !append_reads(all, leaf))
        return false;
    }
  }
  return true;
}

static bool try_match(struct search *s, struct item *item, const struct match *match) {
  enum place place = match->rule->place;
  struct choice all = {.cost = match->cost, .match = match};
  unsigned in_acc = 0, ahead = 0;
  for (const struct leaf *it = match->leaves; it < match->leaves + match->leaf_count; it++) {
    if (it->place == PLACE_NONE)
      continue;
    const struct choice *leaf = choose(s, it->item, it->place);
    all.cost += leaf->cost;
    if (all.cost >= item->choices[place].cost)
      return false;
    *(kind_of(it->place) == IN_ACC ? &in_acc : &ahead) |= leaf->traits;
  }
  /* An address register is no adder: it would have to be selected as well. */
  if (match->leaves[0].place == PLACE_ar && match->leaf_count &&
      register_holding(s, match->leaves[0].item->base) == NO_REGISTER)
    all.cost += price(s->dag, 1, 1);
  /* What ACC holds would not survive the work for the other leaves. */
  if (in_acc & TAKES_ACC && ahead & CHANGES_ACC)
    all.cost += price(s->dag, 2, 2) * (float)words_of(item);
  all.cost += match->sxm ? mode_cost(s, match->sxm) : 0;
  if (all.cost >= item->choices[place].cost || (s->dag->has_folds && !reads_in_order(match, &all)))
    return false;
  all.traits = in_acc | ahead;
  if (kind_of(place) == IN_ACC || kind_of(place) == CONDITION)
    all.traits = (all.traits & TAKES_ACC) |
                 (match->rule->step_count ? CHANGES_ACC : all.traits & CHANGES_ACC);
  item->choices[place] = all;
  return true;
}

static bool offer_base(struct search *s, struct item *item, struct item *base, int offset,
                       struct choice choice) {
  int reg = register_holding(s, base);
  float base_cost = choice.cost;
  if (reg != NO_REGISTER) {
    struct operand operand = register_operand(reg, offset - s->now->registers[reg].bias);
    choice.cost += access_cost(s, &operand, 1);
  } else if (offset) {
    unsigned steps = (ABS(offset) + MAX_SHORT - 1) / MAX_SHORT;
    /* A base that has other users is as good as loaded for them. */
    choice.cost += price(s->dag, steps, steps) * (base->use_count > 1 ? 0.5F : 1.F);
  }
  if (choice.cost >= item->choices[PLACE_ar].cost)
    return false;
  choice.match = NULL;
  item->choices[PLACE_ar] = choice;
  item->base = base;
  item->base_offset = offset;
  item->base_cost = base_cost;
  return true;
}

static void find_pointers(struct search *s, struct item *item) {
  int offset;
  if (register_holding(s, item) != NO_REGISTER)
    offer_base(s, item, item, 0, (struct choice){0});
  else if (is_leaf(item))
    offer_base(s, item, item, 0,
               (struct choice){.cost = price(s->dag, item->op == OP_FRAME ? 3 : 1.5,
                                             item->op == OP_FRAME ? 4 : 2)});
  if (item->op != OP_STRIDE && strip_offsets(item, &offset) == item)
    return;
  struct item *kid = item->kids[0];
  struct choice choice = *choose(s, kid, PLACE_ar);
  if (!isfinite(choice.cost))
    return;
  choice.cost = kid->base_cost;
  if (item->op == OP_STRIDE)
    item->is_stepped = offer_base(s, item, item, 0, choice);
  else
    offer_base(s, item, kid->base, kid->base_offset + signed_value(item->kids[1]->node), choice);
}

typedef uint32_t place_set;
_Static_assert(PLACE_COUNT <= 32, "a place_set holds all places");

/* Memory is reached by way of a store, and an address register by way of memory. Returns the places
 * that have become cheaper. */
static place_set close_operands(struct search *s, struct item *item) {
  bool is_long = words_of(item) == 2;
  struct choice *choices = item->choices, stored = choices[is_long ? PLACE_long : PLACE_word];
  struct operand temporary = variable_operand(s->dummy);
  place_set improved = (place_set)(stored.cost < choices[PLACE_push].cost) << PLACE_push;
  choices[PLACE_push] = stored;
  stored.cost += 2 * access_cost(s, &temporary, 1);
  stored.traits |= IS_UNREADY;
  for (unsigned i = 0; i < 2; i++) {
    struct choice *best = &choices[memory_place(item) + i];
    if (stored.cost < best->cost && (i || !item->source.holder)) {
      *best = stored;
      improved |= 1u << (memory_place(item) + i);
    }
  }
  struct choice loaded = choices[PLACE_mem];
  loaded.cost += price(s->dag, op_words(ISA_LAR), op_cycles(ISA_LAR));
  if (!is_long && register_holding(s, item) == NO_REGISTER && !is_leaf(item) &&
      offer_base(s, item, item, 0, loaded)) {
    item->is_stepped = false;
    improved |= 1u << PLACE_ar;
  }
  return improved;
}

/* A chain rule leads from one place of an item to another, and is tried when the first gets
 * cheaper. */
static void close_chains(struct search *s, struct item *item) {
  place_set fresh = 0;
  for (unsigned place = 0; place < PLACE_COUNT; place++)
    fresh |= (place_set)(item->choices[place].cost < INFINITY) << place;
  for (place_set improved; fresh; fresh = improved) {
    improved = close_operands(s, item);
    for (unsigned i = item->first_chain; i < item->match_count; i++) {
      const struct match *match = &item->matches[i];
      if ((fresh | improved) >> match->leaves[0].place & 1 && try_match(s, item, match))
        improved |= 1u << match->rule->place;
    }
  }
}

static void evaluate(struct search *s, struct item *item) {
  const struct state *now = s->now;
  struct choice *choices = item->choices;
  item->stamp = s->stamp;
  item->source.holder = NULL;
  item->is_stepped = false;
  for (unsigned place = 0; place < PLACE_COUNT; place++)
    choices[place] = (struct choice){.cost = INFINITY};
  for (unsigned i = 0; i < MAX_HOLDINGS; i++) {
    if (now->acc[i].item == item)
      choices[now->acc[i].place] = (struct choice){.traits = TAKES_ACC};
  }
  choices[PLACE_t].cost = now->t == item ? 0 : INFINITY;
  choices[PLACE_p].cost = now->p == item ? 0 : INFINITY;
  if (now->carry.item == item)
    choices[now->carry.place] = (struct choice){.traits = TAKES_ACC};
  find_sources(s, item, item, all_words(item));
  if (is_half(item))
    find_sources(s, item, item->kids[0], item->op == OP_HI ? HIGH_WORD : LOW_WORD);
  bool is_read_once = item->producer && item->source.holder &&
                      item->source.cell == item->own_cell && item->own_cell;
  if (!is_read_once)
    choices[memory_place(item) + 1] = choices[memory_place(item)];
  if (words_of(item) == 1)
    find_pointers(s, item);
  bool is_kept = item->source.holder || register_holding(s, item) != NO_REGISTER;
  bool may_compute =
      item->producer ? item->producer == s->root && !is_kept : !is_kept || is_cheap_to_repeat(item);
  for (unsigned i = 0; may_compute && i < item->first_chain; i++)
    try_match(s, item, &item->matches[i]);
  close_chains(s, item);
}

const struct choice *choose(struct search *s, struct item *item, enum place place) {
  if (item->stamp != s->stamp)
    evaluate(s, item);
  return &item->choices[place];
}
