/* Operands for items that are ready, and the address registers that reach them. A register that no
 * web has is loaded when an instruction needs it, and keeps its pointer until it is needed again.
 */
#include "search.h"

#include <math.h>

/* What speaks against a register, in about instructions. */
static const double LIVE_CONTENT = 3, ROOTS_CONTENT = 0.2, WANTED_FOR_EXIT = 0.5, EXIT_HINT = -1,
                    TO_BE_SAVED = 2.5, NEW_IN_HANDLER = 1, LIKELY_CURSOR = 0.3;

int register_holding(const struct search *s, const struct item *item) {
  for (int reg = 0; item->may_be_in_register && reg < ISA_AR_COUNT; reg++) {
    if (s->now->registers[reg].item == item)
      return reg;
  }
  return NO_REGISTER;
}

bool cell_holds(const struct search *s, const struct cell *cell, root_set done, unsigned words) {
  root_set until =
      (words & LOW_WORD ? cell->until[0] : 0) | (words & HIGH_WORD ? cell->until[1] : 0);
  return !(cell->after & ~done) && !(until & done) && cell != s->stale_cell;
}

struct item *strip_offsets(struct item *item, int *offset) {
  *offset = 0;
  for (; item->op == OP_ADD && is_offset(item->node) && is_near(item->kids[1]->node->value);
       item = item->kids[0])
    *offset += signed_value(item->kids[1]->node);
  return item;
}

struct operand word_at(const struct item *leaf) {
  struct operand operand = leaf_operand(leaf->node);
  operand.kind = operand.kind == OPERAND_CONSTANT ? OPERAND_DIRECT : OPERAND_VARIABLE;
  if (!operand.symbol && !operand.variable)
    operand.offset &= WORD_MASK;
  return operand;
}

static bool is_new(const struct search *s, int reg) {
  return !((s->dag->s->used_registers | s->now->used) >> reg & 1);
}

static double objection(const struct search *s, int reg, const struct item *base) {
  const struct item *held = s->now->registers[reg].item;
  struct item *wanted = s->dag->exit_registers[reg];
  root_set current = s->root ? s->root->bit : 0;
  int offset;
  double cost = !held                          ? 0
                : is_wanted(s, held, ~current) ? LIVE_CONTENT
                : is_wanted(s, held, current)  ? ROOTS_CONTENT
                                               : 0;
  if (wanted)
    cost += wanted == base || strip_offsets(wanted, &offset) == base ? EXIT_HINT : WANTED_FOR_EXIT;
  if (is_new(s, reg))
    cost += s->fn->is_handler         ? NEW_IN_HANDLER
            : CALLEE_SAVED >> reg & 1 ? TO_BE_SAVED
            : reg == FRAME_CURSOR     ? LIKELY_CURSOR
                                      : 0;
  return cost;
}

static int pick_register(struct search *s, const struct item *base) {
  static const int order[] = {5, 4, 3, 2, 6, 7, 0};
  unsigned available = s->dag->s->usable_registers & ~s->now->locked & ~s->pinned;
  int best = NO_REGISTER;
  double least = INFINITY;
  for (unsigned i = 0; i < G_N_ELEMENTS(order); i++) {
    double cost = available >> order[i] & 1 ? objection(s, order[i], base) : INFINITY;
    best = cost < least ? order[i] : best;
    least = MIN(cost, least);
  }
  s->has_failed |= best == NO_REGISTER;
  return best == NO_REGISTER ? FRAME_CURSOR : best;
}

static void set_register(struct search *s, int reg, struct pointer pointer) {
  commit(s);
  if (is_new(s, reg))
    s->now->cost += (float)cost_of_opening(s->fn, reg);
  pointer.item->may_be_in_register = true;
  s->now->registers[reg] = pointer;
  s->now->used |= 1u << reg;
}

static int load_base(struct search *s, int reg, struct item *base);

/* A register that holds the base of `item`, and may be changed. It is `reg`, if that is given. */
static int own_register(struct search *s, int reg, struct item *item, int *offset) {
  choose(s, item, PLACE_ar);
  struct item *base = item->base;
  *offset = item->base_offset;
  int holder = register_holding(s, base);
  if (reg == NO_REGISTER && holder != NO_REGISTER && !((s->now->locked | s->pinned) >> holder & 1))
    return holder;
  return reg != NO_REGISTER && s->now->registers[reg].item == base ? reg : load_base(s, reg, base);
}

static int step_by_stride(struct search *s, int reg, struct item *item) {
  int offset;
  reg = own_register(s, reg, item->kids[0], &offset);
  struct pointer pointer = s->now->registers[reg];
  evict(s, reg, item);
  emit(&s->at, PSEUDO_STRIDE)->reg = (int8_t)reg;
  pointer.item = item;
  pointer.bias = (int16_t)(pointer.bias - offset);
  set_register(s, reg, pointer);
  return reg;
}

/* Into `reg`, or any that is free. */
static int load_base(struct search *s, int reg, struct item *base) {
  choose(s, base, PLACE_ar);
  if (base->is_stepped)
    return step_by_stride(s, reg, base);
  unsigned pinned = s->pinned;
  struct operand from = stack_operand(ISA_UPDATE_NONE);
  if (!is_leaf(base)) {
    if (!base->source.holder && register_holding(s, base) != NO_REGISTER)
      copy_item(s, base, (struct destination){0});
    make_ready(s, base, PLACE_mem);
    from = s->has_failed ? from : operand_of_item(s, base);
  }
  unsigned with_source = s->pinned;
  s->pinned = pinned;
  reg = reg == NO_REGISTER ? pick_register(s, base) : reg;
  s->pinned = with_source;
  evict(s, reg, base);
  if (base->op == OP_FRAME)
    emit_on(&s->at, PSEUDO_STORE_ADDRESS, from)->destination = leaf_operand(base->node);
  bool is_constant = is_leaf(base) && base->op != OP_FRAME;
  if (is_constant)
    emit_load_register(&s->at, reg,
                       (struct constant){base->node->symbol, signed_value(base->node)});
  else
    emit_register(&s->at, ISA_LAR, reg, from);
  set_register(s, reg, (struct pointer){base, 0, 0, is_constant ? AIM_UNKNOWN : AIM_FIXED});
  s->pinned = pinned;
  return reg;
}

static struct operand pin(struct search *s, int reg, int offset) {
  s->pinned |= 1u << reg;
  return register_operand(reg, offset - s->now->registers[reg].bias);
}

struct operand point_at(struct search *s, struct item *address) {
  s->has_failed |= !isfinite(choose(s, address, PLACE_ar)->cost);
  if (s->has_failed)
    return register_operand(FRAME_CURSOR, 0);
  int offset = address->base_offset, reg = register_holding(s, address->base);
  return pin(s, reg == NO_REGISTER ? load_base(s, NO_REGISTER, address->base) : reg, offset);
}

struct operand give_up_register(struct search *s, struct item *address) {
  int offset, reg = own_register(s, NO_REGISTER, address, &offset);
  struct operand operand = pin(s, reg, offset);
  evict(s, reg, NULL);
  s->now->registers[reg].item = NULL;
  s->stamp++;
  return operand;
}

struct operand operand_at(struct search *s, struct item *address) {
  if (is_leaf(address))
    return word_at(address);
  struct operand operand = point_at(s, address);
  const struct node *object = s->out ? object_of(address->node) : NULL;
  operand.object = object ? object->symbol : NULL;
  operand.pointees = s->out ? pointees_of(address->node) : NULL;
  return operand;
}

struct operand operand_of_item(struct search *s, struct item *item) {
  choose(s, item, PLACE_mem);
  struct source source = item->source;
  s->has_failed |= !source.holder;
  if (s->has_failed)
    return variable_operand(s->dummy);
  bool is_upper = source.holder != item && item->op == OP_HI;
  const struct cell *cell = source.cell;
  struct operand operand =
      !cell           ? temporary_of(s, source.holder, is_upper ? HIGH_WORD : all_words(item))
                : cell->address ? operand_at(s, cell->address)
                      : cell->operand;
  if (cell && cell == item->own_cell && item->producer)
    operand.volatile_order = item->producer->index + 1;
  return operand_plus(operand, is_upper);
}

void fill_register(struct search *s, int reg, struct item *item) {
  struct pointer *pointer = &s->now->registers[reg];
  int offset = 0;
  if (pointer->item != item && pointer->item != strip_offsets(item, &offset)) {
    make_ready(s, item, PLACE_ar);
    if (s->has_failed)
      return;
    own_register(s, reg, item, &offset);
  }
  int step = offset - pointer->bias;
  if (step) {
    emit_number(&s->at, PSEUDO_STEP, step)->reg = (int8_t)reg;
    commit(s);
  }
  pointer->bias = (int16_t)offset;
  pointer->position = (int16_t)(pointer->position - step);
  s->now->locked |= 1u << reg;
}
