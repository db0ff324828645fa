/* Runs the cover of an item on the state. The cover is a plan that each step may outdate, so it is
 * made again after each: what has just gone through ACC on its way to memory is then at hand. */
#include "search.h"

#include <math.h>

enum { MAX_EFFORT = 20000 }; /* of one move: so that no plan can go round in circles */

static bool may_go_on(struct search *s) {
  s->has_failed |= ++s->effort > MAX_EFFORT;
  return !s->has_failed;
}

static bool is_unready(struct search *s, struct leaf leaf) {
  if (leaf.place == PLACE_NONE ||
      (kind_of(leaf.place) != OPERAND && kind_of(leaf.place) != BESIDE_ACC))
    return false;
  const struct choice *choice = choose(s, leaf.item, leaf.place);
  s->has_failed |= !isfinite(choice->cost);
  return choice->traits & IS_UNREADY;
}

/* Of those that are unready, one that needs what ACC holds comes first. */
static const struct leaf *first_unready(struct search *s, const struct leaf *leaves,
                                        unsigned count) {
  const struct leaf *first = NULL;
  for (const struct leaf *it = leaves; it < leaves + count; it++) {
    if (is_unready(s, *it) && (!first || it->item->choices[it->place].traits & TAKES_ACC))
      first = it;
  }
  return first;
}

/* Puts in memory the first thing that an unready leaf waits for. */
static void prepare(struct search *s, struct leaf leaf) {
  struct item *item = leaf.item;
  const struct choice *choice = choose(s, item, leaf.place);
  if (kind_of(leaf.place) == BESIDE_ACC)
    prepare(s, *first_unready(s, choice->match->leaves, choice->match->leaf_count));
  else if (leaf.place == PLACE_ar && (item->base != item || item->is_stepped))
    prepare(s, (struct leaf){item->kids[0], PLACE_ar});
  else if (leaf.place == PLACE_ar)
    prepare(s, (struct leaf){item, PLACE_mem});
  else if (!choice->match)
    prepare(s, (struct leaf){item->source.cell->address, PLACE_ar});
  else
    materialize(s, item);
}

void make_ready(struct search *s, struct item *item, enum place place) {
  while (is_unready(s, (struct leaf){item, place}) && may_go_on(s))
    prepare(s, (struct leaf){item, place});
}

static bool is_in_register(struct leaf leaf) {
  return leaf.place != PLACE_NONE && kind_of(leaf.place) >= IN_ACC;
}

static bool are_at_hand(const struct search *s, const struct leaf *leaves, unsigned count) {
  for (const struct leaf *it = leaves; it < leaves + count; it++) {
    if (is_in_register(*it) && !is_at_hand(s, it->item, it->place))
      return false;
  }
  return true;
}

static struct operand resolve_leaf(struct search *s, struct leaf leaf) {
  return leaf.place == PLACE_NONE ? leaf_operand(leaf.item->node)
         : leaf.place == PLACE_ar ? point_at(s, leaf.item)
                                  : operand_of_item(s, leaf.item);
}

/* Returns false if it has only come nearer. */
static bool try_set_up(struct search *s, const struct leaf *leaves, unsigned count, bool protects,
                       struct operand *operands) {
  const struct leaf *unready = first_unready(s, leaves, count);
  if (unready && !s->has_failed)
    prepare(s, *unready);
  if (unready || s->has_failed)
    return false;
  for (enum place_kind kind = IN_ACC; kind <= BESIDE_ACC; kind++) {
    for (const struct leaf *it = leaves; it < leaves + count; it++) {
      if (is_in_register(*it) && kind_of(it->place) == kind)
        reduce(s, it->item, it->place);
    }
  }
  if (protects)
    protect(s);
  unsigned pinned = s->pinned;
  bool is_ready = true;
  for (const struct leaf *it = leaves; it < leaves + count && is_ready; it++) {
    is_ready = !is_unready(s, *it) && !s->has_failed;
    if (is_ready && !is_in_register(*it) && it->place != PLACE_push)
      *operands++ = resolve_leaf(s, *it);
  }
  if (is_ready && !s->has_failed && are_at_hand(s, leaves, count))
    return true;
  s->pinned = pinned;
  return false;
}

void set_up(struct search *s, const struct leaf *leaves, unsigned count, struct operand *operands) {
  while (may_go_on(s) && !try_set_up(s, leaves, count, true, operands))
    continue;
}

static bool needs_word(const struct rule *rule, unsigned index) {
  for (const struct step *step = rule->steps; step < rule->steps + rule->step_count; step++) {
    for (unsigned i = 0; i < step->argument_count; i++) {
      if (step->arguments[i].source == FROM_TEMPORARY && step->arguments[i].index == index)
        return true;
    }
  }
  return false;
}

static void expand(struct search *s, struct item *item, const struct match *match,
                   const struct operand *operands, struct operand destination) {
  const struct rule *rule = match->rule;
  bool is_chain = rule->pattern->kind == PATTERN_PLACE;
  struct expansion e = {.at = &s->at,
                        .node = is_chain ? NULL : item->node,
                        .destination = destination,
                        .condition = s->condition};
  unsigned count = 0;
  for (const struct leaf *it = match->leaves; it < match->leaves + match->leaf_count; it++) {
    if (!is_in_register(*it) && it->place != PLACE_push) {
      e.leaves[count] = it->item->node;
      e.operands[count] = operands[count];
      count++;
    }
  }
  for (unsigned i = 0; i < G_N_ELEMENTS(e.temporaries); i++)
    e.temporaries[i] = needs_word(rule, i) ? fresh_word(s) : e.temporaries[i];
  if (rule->step_count) {
    float before = s->now->cost;
    expand_rule(&e, rule);
    commit(s);
    if (!is_chain && (!is_cheap_to_repeat(item) || is_word_product(item->node)))
      note_computed(s, item, s->now->cost - before);
  }
  if (rule->carry != PLACE_NONE)
    s->now->carry = (struct holding){match->leaves[0].item, rule->carry};
  if (kind_of(rule->place) == CONDITION) {
    s->tested = item;
    s->tested_place = rule->place;
    s->condition = e.condition;
    s->counter = e.counter;
  } else if (kind_of(rule->place) != STORED) {
    hold(s, item, rule->place);
  }
}

/* What is pushed cannot be taken back, so this keeps to its rule. */
static void apply_with_push(struct search *s, struct item *item, const struct match *match) {
  struct operand none[MAX_LEAVES];
  for (const struct leaf *it = match->leaves; it < match->leaves + match->leaf_count; it++) {
    if (it->place == PLACE_push)
      store(s, it->item, (struct destination){.operand = stack_operand(ISA_UPDATE_INCREMENT)});
  }
  while (may_go_on(s) && !try_set_up(s, match->leaves, match->leaf_count, false, none))
    continue;
  if (!s->has_failed)
    expand(s, item, match, none, (struct operand){0});
}

static bool pushes(const struct match *match) {
  for (const struct leaf *it = match->leaves; it < match->leaves + match->leaf_count; it++) {
    if (it->place == PLACE_push)
      return true;
  }
  return false;
}

void reduce(struct search *s, struct item *item, enum place place) {
  unsigned pinned = s->pinned;
  struct operand operands[MAX_LEAVES];
  struct source_line line = s->at.line;
  if (s->fn->optimizes && item->op != OP_PHI && item->node->line.line)
    s->at.line = item->node->line;
  while (!is_at_hand(s, item, place) && may_go_on(s)) {
    const struct match *match = choose(s, item, place)->match;
    if (!match)
      s->has_failed = true;
    else if (pushes(match))
      apply_with_push(s, item, match);
    else if (try_set_up(s, match->leaves, match->leaf_count, false, operands))
      expand(s, item, match, operands, (struct operand){0});
    s->pinned = pinned;
  }
  s->at.line = line;
}

/* With `to` NULL, to the item's temporary. */
static bool try_store(struct search *s, struct item *item, const struct destination *to) {
  struct leaf leaves[MAX_LEAVES + 1];
  struct operand operands[MAX_LEAVES + 1];
  const struct match *match = choose(s, item, words_of(item) == 2 ? PLACE_long : PLACE_word)->match;
  if (!match) {
    s->has_failed = true;
    return false;
  }
  unsigned count = match->leaf_count;
  for (unsigned i = 0; i < count; i++)
    leaves[i] = match->leaves[i];
  if (!to && leaves[0].item == item && is_in_register(leaves[0])) {
    reduce(s, item, leaves[0].place);
    return true;
  }
  if (to && to->address && !is_leaf(to->address))
    leaves[count++] = (struct leaf){to->address, PLACE_ar};
  if (!try_set_up(s, leaves, count, to && to->is_of_root, operands))
    return false;
  struct operand destination = !to           ? temporary_of(s, item, all_words(item))
                               : to->address ? operand_at(s, to->address)
                                             : to->operand;
  destination.volatile_order = to ? to->operand.volatile_order : 0;
  expand(s, item, match, operands, destination);
  return true;
}

static void store_to(struct search *s, struct item *item, const struct destination *to) {
  unsigned pinned = s->pinned;
  while (may_go_on(s) && !try_store(s, item, to) && (to || !has_temporary(s, item)))
    continue;
  s->pinned = pinned;
}

void store(struct search *s, struct item *item, struct destination to) {
  if (item->op == OP_PAIR && to.operand.kind == OPERAND_STACK && !is_at_hand(s, item, PLACE_acc) &&
      !has_temporary(s, item)) {
    store(s, item->kids[0], to);
    store(s, item->kids[1], to);
  } else {
    store_to(s, item, &to);
  }
}

void materialize(struct search *s, struct item *item) {
  store_to(s, item, NULL);
}
