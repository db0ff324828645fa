/* Keeps what is still needed within reach. An item is within reach if it is in a temporary, a
 * register or a cell, or can be computed from items that are. Before a store, a call or a LAR takes
 * one of those away, whatever would be lost is computed or copied:
 *
 *     y = a + b + c; *p = 0; return y;      the sum comes first, as *p may be any of the three
 *     t = *p; *p = *q; *q = t;              t is copied
 */
#include "search.h"

/* The state to come. */
struct hazard {
  root_set done;
  unsigned lost_registers;
  const struct item *gained;
  root_set spared; /* the loads of these roots are taken to be safe */
};

static unsigned words_in_reach(struct search *s, struct item *item, const struct hazard *h);

static bool is_in_reach(struct search *s, struct item *item, const struct hazard *h) {
  return words_in_reach(s, item, h) == all_words(item);
}

/* A load that is still to become possible counts as possible. */
static unsigned words_in_cell(const struct search *s, const struct item *item,
                              const struct cell *cell, const struct hazard *h) {
  root_set done = h->done | (cell == item->own_cell ? cell->after : 0);
  return ((cell_holds(s, cell, done, LOW_WORD) ? LOW_WORD : 0) |
          (cell_holds(s, cell, done, HIGH_WORD) ? HIGH_WORD : 0)) &
         all_words(item);
}

static bool is_computed(const struct item *item) {
  return item->kids[0] && !item->own_cell && !item->producer;
}

static unsigned find_words_in_reach(struct search *s, struct item *item, const struct hazard *h) {
  unsigned all = all_words(item), words = 0;
  if (is_leaf(item) || item == h->gained || has_temporary(s, item) ||
      (item->producer && !(item->producer->bit & s->now->done)) ||
      (item->own_cell && item->users & h->spared))
    return all;
  for (int reg = 0; item->may_be_in_register && reg < ISA_AR_COUNT; reg++) {
    if (s->now->registers[reg].item == item && !(h->lost_registers >> reg & 1))
      return all;
  }
  for (const struct cell *cell = item->cells; cell && words != all; cell = cell->next) {
    if (!cell->address || is_leaf(cell->address) ||
        (cell == item->own_cell && is_in_reach(s, cell->address, h)))
      words |= words_in_cell(s, item, cell, h);
  }
  if (words == all || !is_computed(item))
    return words;
  if (is_half(item))
    return words_in_reach(s, item->kids[0], h) >> (item->op == OP_HI) & LOW_WORD;
  return is_in_reach(s, item->kids[0], h) && (!item->kids[1] || is_in_reach(s, item->kids[1], h))
             ? all
             : words;
}

static unsigned words_in_reach(struct search *s, struct item *item, const struct hazard *h) {
  if (item->walk_stamp != s->walk_stamp) {
    item->walk_result = find_words_in_reach(s, item, h);
    item->walk_stamp = s->walk_stamp;
  }
  return item->walk_result;
}

/* With an empty destination, to the item's temporary. The hardware stack is as quick as ACC. */
void copy_item(struct search *s, struct item *item, struct destination to) {
  unsigned pinned = s->pinned;
  int reg = register_holding(s, item);
  bool is_save = !to.address && !to.operand.kind;
  if (is_save && reg != NO_REGISTER) {
    emit_register(&s->at, ISA_SAR, reg, temporary_of(s, item, LOW_WORD))->reg_offset =
        -s->now->registers[reg].bias;
    commit(s);
    return;
  }
  struct leaf leaves[] = {{item, memory_place(item)}, {to.address, PLACE_ar}};
  struct operand operands[2] = {0};
  if (is_save)
    make_ready(s, item, memory_place(item));
  else
    set_up(s, leaves, to.address && !is_leaf(to.address) ? 2 : 1, operands);
  if (s->has_failed || (is_save && has_temporary(s, item)))
    return;
  struct operand from = is_save ? operand_of_item(s, item) : operands[0];
  struct operand target = is_save      ? temporary_of(s, item, all_words(item))
                          : to.address ? operand_at(s, to.address)
                                       : to.operand;
  target.volatile_order = to.operand.volatile_order;
  for (int word = 0; word < (int)words_of(item); word++) {
    emit_on(&s->at, ISA_PSHD, operand_plus(from, word));
    emit_on(&s->at, ISA_POPD, operand_plus(target, word));
  }
  commit(s);
  s->pinned = pinned;
}

static bool is_held(struct search *s, struct item *item) {
  choose(s, item, PLACE_mem);
  return item->source.holder || register_holding(s, item) != NO_REGISTER;
}

static bool keeps_own_cell(const struct search *s, const struct item *item,
                           const struct hazard *h) {
  return item->own_cell && words_in_cell(s, item, item->own_cell, h) == all_words(item);
}

/* Items are shared, and a second visit finds nothing new until code has been emitted. */
static bool is_to_visit(struct search *s, struct item *item, const struct hazard *h) {
  bool is_new = item->visit_stamp != s->walk_stamp;
  item->visit_stamp = s->walk_stamp;
  return is_new && !s->has_failed && !is_in_reach(s, item, h);
}

static void save(struct search *s, struct item *item, const struct hazard *h) {
  if (!is_to_visit(s, item, h))
    return;
  bool is_in_register = register_holding(s, item) != NO_REGISTER;
  bool follows_long =
      is_half(item) && keeps_own_cell(s, item->kids[0], h) && !is_in_register && !item->cells;
  if ((is_in_register || !keeps_own_cell(s, item, h)) && !follows_long && is_held(s, item)) {
    copy_item(s, item, (struct destination){0});
    s->walk_stamp++;
    return;
  }
  for (unsigned i = 0; i < 2 && item->kids[i] && !item->producer; i++)
    save(s, item->kids[i], h);
}

static bool has_busy_accumulator(const struct search *s) {
  for (unsigned i = 0; i < MAX_HOLDINGS && s->now->acc[i].item; i++) {
    if (is_wanted(s, s->now->acc[i].item, ~(root_set)0))
      return true;
  }
  return false;
}

static bool is_only_a_view(const struct item *item) {
  return is_extension(item->node) || item->op == OP_PAIR || item->is_condition ||
         is_word_product(item->node) || (item->op == OP_SHL && is_extension(item->kids[0]->node));
}

static void compute_early(struct search *s, struct item *item, const struct hazard *h) {
  if (!is_to_visit(s, item, h) || item->producer)
    return;
  bool is_possible = !(item->after & ~s->now->done);
  bool is_worth = is_held(s, item) ? !keeps_own_cell(s, item, h) && !has_busy_accumulator(s)
                                   : is_computed(item) && !is_only_a_view(item);
  if (is_possible && is_worth) {
    materialize(s, item);
    s->walk_stamp++;
  } else {
    for (unsigned i = 0; i < 2 && item->kids[i]; i++)
      compute_early(s, item->kids[i], h);
  }
}

static void for_all_needed(struct search *s, const struct hazard *h,
                           void (*visit)(struct search *, struct item *, const struct hazard *)) {
  const struct dag *dag = s->dag;
  float cost = s->now->cost, waste = s->now->waste;
  s->walk_stamp++;
  for (unsigned i = 0; i < dag->root_count; i++) {
    const struct root *root = dag->order[i];
    for (unsigned j = 0; root->bit & s->goal & ~h->done && j < root->operand_count; j++)
      visit(s, root->operands[j], h);
  }
  if (s->exit.item)
    visit(s, s->exit.item, h);
  if (dag->exit_registers[T_REGISTER])
    visit(s, dag->exit_registers[T_REGISTER], h);
  s->now->waste = waste + (visit == compute_early ? 0 : s->now->cost - cost);
}

static bool has_victims(const struct search *s) {
  for (unsigned i = 0; s->root->victims && i < s->root->victims->len; i++) {
    const struct item *item = s->root->victims->pdata[i];
    if (!has_temporary(s, item) && is_wanted(s, item, ~s->root->bit))
      return true;
  }
  return false;
}

void hasten(struct search *s) {
  if (has_victims(s))
    for_all_needed(s, &(struct hazard){.done = s->now->done | s->root->bit, .spared = s->root->bit},
                   compute_early);
}

void protect(struct search *s) {
  const struct root *root = s->root;
  s->has_protected = true;
  if (root->clobbered_registers || has_victims(s))
    for_all_needed(
        s, &(struct hazard){s->now->done | root->bit, root->clobbered_registers, NULL, 0}, save);
}

/* Only by SAR, so that no further register is needed. */
static void save_pointer(struct search *s, struct item *item, const struct hazard *h) {
  if (!is_to_visit(s, item, h))
    return;
  if (item == s->now->registers[__builtin_ctz(h->lost_registers)].item) {
    copy_item(s, item, (struct destination){0});
    s->walk_stamp++;
    return;
  }
  for (unsigned i = 0; i < 2 && item->kids[i] && !item->producer; i++)
    save_pointer(s, item->kids[i], h);
}

void evict(struct search *s, int reg, struct item *gained) {
  struct item *item = s->now->registers[reg].item;
  struct hazard h = {s->now->done, 1u << reg, gained, 0};
  if (!item || has_temporary(s, item) || !is_wanted(s, item, ~(root_set)0))
    return;
  s->walk_stamp++;
  if (!is_in_reach(s, item, &h))
    for_all_needed(s, &h, save_pointer);
  /* The register may have been all that protected it from the root at hand. */
  h.done |= s->root->bit;
  if (s->has_protected && s->root->victims)
    for_all_needed(s, &h, save_pointer);
}
