/* Finds the cheapest cover of a tree, bottom up, and emits it, top down. */
#include "select.h"

#include <math.h>

/* What is left of the cost of loading a value that is likely to be in ACC still. */
static const double AT_HAND_SHARE = 0.05;

struct variable *variable_of(struct selector *s, struct node *node) {
  if (!s->variables[node->id])
    s->variables[node->id] =
        node->op == OP_PARAMETER ? node->variable : variable_new(s->fn, node->words);
  return s->variables[node->id];
}

struct operand leaf_operand(struct selector *s, struct node *node) {
  if (node->block)
    return variable_operand(variable_of(s, node));
  return (struct operand){.kind = node->op == OP_FRAME ? OPERAND_FRAME_ADDRESS : OPERAND_CONSTANT,
                          .symbol = node->symbol,
                          .variable = node->variable,
                          .offset = signed_value(node)};
}

static float match_pattern(const struct pattern *pattern, struct tree *tree, struct match *match);

static float match_kids(const struct pattern *pattern, struct tree *first, struct tree *second,
                        struct match *match) {
  float cost = match_pattern(pattern->kids[0], first, match);
  return second && isfinite(cost) ? cost + match_pattern(pattern->kids[1], second, match) : cost;
}

static float match_operation(const struct pattern *pattern, struct tree *tree,
                             struct match *match) {
  if (!tree->kids[0] || uninverted(tree->node->op) != pattern->what ||
      !pattern->kids[1] != !tree->kids[1])
    return INFINITY;
  struct match swapped = *match;
  float cost = match_kids(pattern, tree->kids[0], tree->kids[1], match);
  float other = has_trait(tree->node, COMMUTES)
                    ? match_kids(pattern, tree->kids[1], tree->kids[0], &swapped)
                    : INFINITY;
  if (other < cost)
    *match = swapped;
  return MIN(cost, other);
}

/* The cost of the pattern's leaves, which are added to `match`; infinite if it does not fit. */
static float match_pattern(const struct pattern *pattern, struct tree *tree, struct match *match) {
  const struct node *node = tree->node;
  if ((pattern->is_leaf && !pattern->is_leaf(node)) || (pattern->holds && !pattern->holds(node)))
    return INFINITY;
  if (pattern->kind == PATTERN_OP)
    return match_operation(pattern, tree, match);
  if ((pattern->kind == PATTERN_VALUE && !tree->is_value) ||
      (pattern->kind == PATTERN_RANGE &&
       (node->op != OP_CONST || node->value < pattern->first || node->value > pattern->last)))
    return INFINITY;
  if (!pattern->is_literal)
    match->leaves[match->count++] = (struct binding){tree, pattern};
  return pattern->kind == PATTERN_PLACE ? tree->costs[pattern->what] : 0;
}

static bool loads_accumulator(const struct rule *rule) {
  return place_infos[rule->place].timing == IN_ACC && rule->pattern->kind == PATTERN_PLACE &&
         place_infos[rule->pattern->what].timing == AHEAD && rule->place != PLACE_high;
}

static bool try_rule(struct selector *s, struct tree *tree, const struct rule *rule) {
  unsigned words = place_infos[rule->place].words;
  if (words && words != tree->node->words)
    return false;
  struct match match;
  match.count = 0;
  float cost = match_pattern(rule->pattern, tree, &match);
  if (cost >= tree->costs[rule->place])
    return false;
  double own = code_cost(s->fn, s->at.block, rule->words, rule->cycles);
  if (!rule->has_fixed_cost) {
    struct cursor price = {.fn = s->fn};
    expand_rule(s, &price, rule, tree, &match, (struct operand){0});
    own = code_cost(s->fn, s->at.block, price.words, price.cycles);
  }
  cost += tree->is_at_hand && loads_accumulator(rule) ? own * AT_HAND_SHARE : own;
  if (cost >= tree->costs[rule->place])
    return false;
  tree->costs[rule->place] = cost;
  tree->rules[rule->place] = rule;
  return true;
}

static bool try_rules(struct selector *s, struct tree *tree, const GPtrArray *rules) {
  bool improved = false;
  FOR_EACH (const struct rule, rule, rules)
    improved |= try_rule(s, tree, rule);
  return improved;
}

struct tree *cover(struct selector *s, struct node *node, bool is_top) {
  if (node->op == OP_UNDEFINED)
    node = constant_node(s->fn, node->words, 0);
  struct tree *tree = ARENA_NEW(s->arena, struct tree);
  tree->node = node;
  tree->is_value = node->block && !is_top && s->is_root[node->id];
  tree->is_at_hand =
      tree->is_value && !(node->is_pointer && node->op == OP_PHI) &&
      (node == s->latest || (!s->latest && node->op == OP_PHI && node->block == s->at.block));
  tree->is_at_hand |= !tree->is_value && node->op == OP_LOAD && arg(node, 0) == s->latest_address;
  for (unsigned place = 0; place < PLACE_COUNT; place++)
    tree->costs[place] = INFINITY;
  for (unsigned i = 0; !tree->is_value && i < node->argument_count; i++)
    tree->kids[i] = cover(s, arg(node, i), false);
  try_rules(s, tree, tree->kids[0] ? s->grammar->by_op[uninverted(node->op)] : s->grammar->leaves);
  while (try_rules(s, tree, s->grammar->chains))
    continue;
  return tree;
}

static const struct rule *chosen_rule(struct selector *s, struct tree *tree, enum place place,
                                      struct match *match) {
  const struct rule *rule = tree->rules[place];
  if (!rule)
    internal_error("in %s, no rule leaves %s in %s", s->fn->symbol->name,
                   op_infos[tree->node->op].name, place_infos[place].name);
  match->count = 0;
  match_pattern(rule->pattern, tree, match);
  return rule;
}

/* Brings all that the cover needs in memory there. */
static void prepare(struct selector *s, struct tree *tree, enum place place) {
  struct match match;
  chosen_rule(s, tree, place, &match);
  for (struct binding *leaf = match.leaves; leaf < match.leaves + match.count; leaf++) {
    if (leaf->pattern->kind != PATTERN_PLACE)
      continue;
    if (place_infos[leaf->pattern->what].timing == AHEAD)
      leaf->tree->operand = reduce(s, leaf->tree, leaf->pattern->what, (struct operand){0});
    else
      prepare(s, leaf->tree, leaf->pattern->what);
    if (leaf->pattern->what == PLACE_at) {
      const struct node *object = object_of(leaf->tree->node);
      leaf->tree->operand.object = object ? object->symbol : NULL;
      leaf->tree->operand.volatile_order = s->volatile_orders[tree->node->id];
    }
  }
}

struct operand reduce_prepared(struct selector *s, struct tree *tree, enum place place,
                               struct operand destination) {
  struct match match;
  const struct rule *rule = chosen_rule(s, tree, place, &match);
  for (enum timing timing = BEFORE_ACC; timing <= BESIDE_ACC; timing++) {
    for (struct binding *leaf = match.leaves; leaf < match.leaves + match.count; leaf++) {
      if (leaf->pattern->kind == PATTERN_PLACE && place_infos[leaf->pattern->what].timing == timing)
        reduce_prepared(s, leaf->tree, leaf->pattern->what, (struct operand){0});
    }
  }
  return expand_rule(s, &s->at, rule, tree, &match, destination);
}

struct operand reduce(struct selector *s, struct tree *tree, enum place place,
                      struct operand destination) {
  prepare(s, tree, place);
  return reduce_prepared(s, tree, place, destination);
}
