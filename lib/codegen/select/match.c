/* Finds the rules that fit an item. This does not depend on the state of the search, and so is done
 * once. */
#include "dag.h"

enum { MAX_MATCHES = 192 };

/* So that of two forms at one price, the one that more users can take wins. */
static const float VAGUENESS_COST = 0.01F;

/* A match in the making: the parts of the pattern that are still to be tried, and on what. */
struct matcher {
  struct dag *dag;
  struct item *item;
  struct match match;
  unsigned pending_count, count;
  struct pending {
    const struct pattern *pattern;
    struct item *item;
  } pending[2 * MAX_LEAVES];
  struct match found[MAX_MATCHES];
};

static void add_need(struct dag *dag, struct match *match, enum need need) {
  if (need && match->sxm && need != match->sxm)
    match->cost += price(dag, 1, 1);
  match->sxm = match->sxm ? match->sxm : need;
}

static void price_match(struct dag *dag, const struct item *item, struct match *match) {
  const struct rule *rule = match->rule;
  struct expansion e;
  unsigned count = 0;
  for (const struct leaf *it = match->leaves; it < match->leaves + match->leaf_count; it++) {
    if (it->place != PLACE_NONE && kind_of(it->place) != OPERAND)
      continue;
    e.leaves[count] = it->item->node;
    e.operands[count++] = leaf_operand(it->item->node);
  }
  match->cost = price(dag, rule->words, rule->cycles);
  if (!rule->has_fixed_cost) {
    struct cursor at = {.fn = dag->s->fn, .frequency = dag->block->frequency};
    e.at = &at;
    e.node = item->node;
    e.condition = 0;
    e.destination = e.temporaries[0] = e.temporaries[1] = (struct operand){0};
    expand_rule(&e, rule);
    match->cost = price(dag, at.words, at.cycles);
    add_need(dag, match, at.scrap.sxm);
  }
  for (const struct step *step = rule->steps; step < rule->steps + rule->step_count; step++)
    add_need(dag, match, step->sxm ? step_need(step, e.leaves) : NEED_NOTHING);
  unsigned vagueness = rule->place == PLACE_low    ? 1
                       : rule->place == PLACE_top  ? 2
                       : rule->place == PLACE_high ? 3
                                                   : 0;
  if (rule->step_count)
    match->cost += (float)vagueness * price(dag, VAGUENESS_COST, VAGUENESS_COST);
}

static void match_rest(struct matcher *m);

static void match_kids(struct matcher *m, const struct pattern *pattern, struct item *first,
                       struct item *second) {
  unsigned count = m->pending_count;
  if (second)
    m->pending[m->pending_count++] = (struct pending){pattern->kids[1], second};
  m->pending[m->pending_count++] = (struct pending){pattern->kids[0], first};
  match_rest(m);
  m->pending_count = count;
}

static void match_operation(struct matcher *m, const struct pattern *pattern, struct item *item) {
  if (uninverted(item->op) != pattern->what || !pattern->kids[1] != !item->kids[1] ||
      (item->producer && item != m->item))
    return;
  match_kids(m, pattern, item->kids[0], item->kids[1]);
  if (has_trait(item->node, COMMUTES) && item->kids[0] != item->kids[1])
    match_kids(m, pattern, item->kids[1], item->kids[0]);
}

static bool fits(const struct pattern *pattern, const struct item *item) {
  const struct node *node = item->node;
  unsigned words = pattern->kind == PATTERN_PLACE ? place_infos[pattern->what].words : 0;
  if ((words && words != node->words) || (pattern->holds && !pattern->holds(node)))
    return false;
  if (pattern->kind == PATTERN_RANGE)
    return item->op == OP_CONST && node->value >= pattern->first && node->value <= pattern->last;
  return !pattern->is_leaf || (is_leaf(item) && pattern->is_leaf(node));
}

/* Records each way in which all the pending parts fit. */
static void match_rest(struct matcher *m) {
  if (!m->pending_count) {
    assert(m->count < MAX_MATCHES);
    m->found[m->count] = m->match;
    price_match(m->dag, m->item, &m->found[m->count++]);
    return;
  }
  struct pending next = m->pending[--m->pending_count];
  const struct pattern *pattern = next.pattern;
  if (fits(pattern, next.item) && pattern->kind == PATTERN_OP) {
    match_operation(m, pattern, next.item);
  } else if (fits(pattern, next.item)) {
    enum place place = pattern->kind == PATTERN_PLACE ? pattern->what : PLACE_NONE;
    if (!pattern->is_literal)
      m->match.leaves[m->match.leaf_count++] = (struct leaf){next.item, place};
    match_rest(m);
    m->match.leaf_count -= !pattern->is_literal;
  }
  m->pending[m->pending_count++] = next;
}

static void match_rules(struct matcher *m, const GPtrArray *rules) {
  FOR_EACH (const struct rule, rule, rules) {
    if (place_infos[rule->place].words != words_of(m->item) ||
        (kind_of(rule->place) == CONDITION && !m->item->is_condition))
      continue;
    m->match = (struct match){.rule = rule};
    m->pending_count = 1;
    m->pending[0] = (struct pending){rule->pattern, m->item};
    match_rest(m);
  }
}

void find_matches(struct dag *dag, struct item *item) {
  const struct grammar *grammar = dag->s->grammar;
  struct matcher m;
  m.dag = dag;
  m.item = item;
  m.count = 0;
  item->is_condition = has_trait(item->node, COMPARES) || (dag->terminator->node->op == OP_BRANCH &&
                                                           dag->terminator->operands[0] == item);
  if (is_leaf(item))
    match_rules(&m, grammar->leaves);
  else if (item->kids[0])
    match_rules(&m, grammar->by_op[uninverted(item->op)]);
  item->first_chain = m.count;
  match_rules(&m, grammar->chains);
  item->match_count = m.count;
  item->matches = arena_copy(dag->arena, m.found, m.count * sizeof *m.found);
}
