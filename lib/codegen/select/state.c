/* The effect of instructions on the state of the search, and their cost.
 *
 * The steps of address registers, LDP and SXM are placed later, over the whole function. What they
 * will cost is estimated here, from the order of the accesses. */
#include "search.h"

#include <string.h>

/* In instructions. The layout of the frame makes most steps through it free. */
static const double FRAME_STEP_SHARE = 0.3, UNKNOWN_MODE_SHARE = 0.3;
enum { SHARED_PAGE = 1 };

static int64_t page_guess(const struct operand *operand) {
  const struct symbol *symbol = operand->symbol;
  if (!symbol)
    return SHARED_PAGE + 1 + (operand->offset >> ISA_PAGE_BITS);
  if (may_share_page(symbol))
    return SHARED_PAGE;
  bool is_one_page = symbol->is_scalar || (symbol->is_defined && !symbol->section);
  return (int64_t)(symbol->id + 1) << LONG_BITS | (is_one_page ? 0 : operand->offset & WORD_MASK);
}

/* From the nearer end, for a long. */
static int distance_to(const struct pointer *pointer, int offset, unsigned words) {
  return MIN(ABS(offset - pointer->position), ABS(offset + (int)words - 1 - pointer->position));
}

float access_cost(const struct search *s, const struct operand *operand, unsigned words) {
  if (operand->kind == OPERAND_VARIABLE)
    return operand->variable->is_static ? 0 : price(s->dag, FRAME_STEP_SHARE, FRAME_STEP_SHARE);
  if (operand->kind == OPERAND_DIRECT) {
    double share = !s->now->page ? UNKNOWN_MODE_SHARE : s->now->page != page_guess(operand);
    return price(s->dag, share, share * op_cycles(ISA_LDP_IMM));
  }
  if (operand->kind != OPERAND_REGISTER)
    return 0;
  const struct pointer *pointer = &s->now->registers[operand->reg];
  int distance = distance_to(pointer, operand->offset, words);
  bool is_free = pointer->aim == AIM_UNKNOWN || distance <= (pointer->aim == AIM_MAY_STEP);
  int steps = is_free ? 0 : (distance + MAX_SHORT - 1) / MAX_SHORT;
  return price(s->dag, steps, steps);
}

float mode_cost(const struct search *s, enum need sxm) {
  double share = !sxm || sxm == s->now->sxm ? 0 : s->now->sxm ? 1 : UNKNOWN_MODE_SHARE;
  return price(s->dag, share, share);
}

static void access(struct search *s, const struct operand *operand, unsigned words, int walk) {
  struct state *now = s->now;
  now->cost += access_cost(s, operand, words);
  if (operand->kind == OPERAND_DIRECT)
    now->page = page_guess(operand);
  if (operand->kind != OPERAND_REGISTER)
    return;
  struct pointer *pointer = &now->registers[operand->reg];
  bool descends = pointer->aim != AIM_UNKNOWN && pointer->position > operand->offset;
  pointer->position = (int16_t)(operand->offset + (descends ? 0 : (int)words - 1) +
                                (walk == WALK_UNKNOWN ? 0 : walk));
  pointer->aim = walk ? AIM_FIXED : AIM_MAY_STEP;
}

/* Each volatile access happens once, and after all that come before it. */
static void check_order(struct search *s, struct root *root) {
  if (root == s->latest_volatile)
    return;
  s->has_failed |= (s->now->done & root->bit) || (root->after & s->goal & ~s->now->done);
  s->latest_volatile = root;
  if (root->result)
    s->now->done |= root->bit;
}

static uint32_t resources_of(uint16_t condition) {
  return (condition & ISA_COND_GROUP_ACC ? ISA_RES_ACC : 0) |
         (condition & ISA_COND_GROUP_C ? ISA_RES_C : 0) |
         (condition & ISA_COND_GROUP_TEST ? ISA_RES_TC : 0);
}

static void forget(struct search *s, uint32_t writes) {
  struct state *now = s->now;
  if (writes & ISA_RES_ACC)
    memset(now->acc, 0, sizeof now->acc);
  if (writes & ISA_RES_T)
    now->t = NULL;
  if (writes & ISA_RES_P)
    now->p = NULL;
  if (writes & ISA_RES_C)
    now->carry.item = NULL;
  if (!s->counter.kind && writes & resources_of(s->condition))
    s->tested = NULL;
}

/* An indirect instruction selects the next register for free. */
static void select_register(struct search *s, const struct insn *insn) {
  struct state *now = s->now;
  if (insn->operand.kind == OPERAND_REGISTER && !now->may_select)
    now->cost += price(s->dag, UNKNOWN_MODE_SHARE, UNKNOWN_MODE_SHARE);
  if (insn->operand.kind == OPERAND_REGISTER || insn->operand.kind == OPERAND_STACK ||
      insn_is_call(insn))
    now->may_select = !insn_is_call(insn);
}

static void run(struct search *s, const struct insn *insn) {
  struct state *now = s->now;
  uint32_t writes = insn_writes(insn);
  if (insn->operand.volatile_order)
    check_order(s, s->dag->roots[insn->operand.volatile_order - 1]);
  access(s, &insn->operand, insn_access_words(insn), insn->walk);
  if (insn->op == ISA_SAR && now->registers[insn->reg].item) {
    struct operand value = register_operand(insn->reg, insn->reg_offset);
    access(s, &value, 1, 0);
    now->registers[insn->reg].aim = AIM_FIXED;
  }
  select_register(s, insn);
  now->cost += mode_cost(s, insn->sxm);
  now->sxm = insn->sxm ? insn->sxm : now->sxm;
  if (now->may_combine && (insn->op == ISA_LT || insn->op == ISA_MPY))
    now->cost -= price(s->dag, 1, 1);
  if ((insn_reads(insn) | writes) & (ISA_RES_T | ISA_RES_P))
    now->may_combine = insn->op == ISA_PAC || insn->op == ISA_APAC || insn->op == ISA_SPAC;
  if (insn_is_call(insn)) {
    now->sxm = NEED_NOTHING;
    now->page = insn->is_helper ? now->page : 0;
  }
  forget(s, writes);
}

void commit(struct search *s) {
  GArray *drafts = s->at.drafts;
  for (unsigned i = 0; i < drafts->len; i++) {
    const struct insn *insn = &g_array_index(drafts, struct insn, i);
    run(s, insn);
    if (s->out)
      emit_like(s->out, insn);
  }
  s->now->cost += price(s->dag, s->at.words, s->at.cycles);
  s->at.words = s->at.cycles = 0;
  drafts->len = 0;
  s->stamp++;
}

bool is_at_hand(const struct search *s, const struct item *item, enum place place) {
  const struct state *now = s->now;
  for (unsigned i = 0; kind_of(place) == IN_ACC && i < MAX_HOLDINGS; i++) {
    if (now->acc[i].item == item && now->acc[i].place == place)
      return true;
  }
  return place == PLACE_t              ? now->t == item
         : place == PLACE_p            ? now->p == item
         : kind_of(place) == CONDITION ? s->tested == item && s->tested_place == place
                                       : now->carry.item == item && now->carry.place == place;
}

bool is_wanted(const struct search *s, const struct item *item, root_set roots) {
  return item->feeds_exit || (item->users & roots & s->goal & ~s->now->done);
}

/* Its operand is filled in, or it goes, once it is known whether anything reads it. */
static void emit_spill(struct search *s, struct item *item, enum place place) {
  bool is_high = place == PLACE_high || place == PLACE_top;
  s->out->line = s->at.line;
  item->spill = emit(s->out, place == PLACE_p     ? PSEUDO_STORE_PRODUCT
                             : place == PLACE_acc ? PSEUDO_STORE_LONG
                             : is_high            ? ISA_SACH
                                                  : ISA_SACL);
}

void hold(struct search *s, struct item *item, enum place place) {
  struct state *now = s->now;
  s->stamp++;
  if (place == PLACE_t) {
    now->t = item;
    return;
  }
  if (place == PLACE_p) {
    now->p = item;
  } else {
    unsigned i = 0;
    while (i + 1 < MAX_HOLDINGS && now->acc[i].item)
      i++;
    now->acc[i] = (struct holding){item, place};
    if (s->log)
      g_array_append_val(s->log, now->acc[i]);
  }
  if (!has_temporary(s, item) && s->out)
    emit_spill(s, item, place);
  now->temporaries[item->index] |= HAS_TEMPORARY;
}

void note_computed(struct search *s, struct item *item, float cost) {
  uint8_t *has = &s->now->temporaries[item->index];
  if (*has & WAS_COMPUTED)
    return;
  *has |= WAS_COMPUTED;
  item->usual_cost = s->knows_usual_costs ? item->usual_cost : cost;
  s->now->allowance += item->usual_cost;
}

struct operand fresh_word(struct search *s) {
  return variable_operand(s->out ? variable_new(s->fn, 1) : s->dummy);
}

struct operand temporary_of(struct search *s, struct item *item, unsigned words) {
  uint8_t *has = &s->now->temporaries[item->index];
  unsigned unpaid = has_temporary(s, item) ? __builtin_popcount(words & ~*has) : 0;
  struct operand operand = variable_operand(s->dummy);
  if (unpaid)
    s->now->cost += price(s->dag, unpaid, unpaid) + access_cost(s, &operand, 1);
  *has |= HAS_TEMPORARY | words;
  if (s->out && !item->temporary)
    item->temporary = variable_new(s->fn, words_of(item));
  return s->out ? variable_operand(item->temporary) : operand;
}

void finish_spills(struct search *s) {
  FOR_EACH (struct item, item, s->dag->items) {
    struct insn *spill = item->spill;
    unsigned words = s->now->temporaries[item->index] & all_words(item);
    if (spill && !words)
      insn_remove(spill);
    if (!spill || !words)
      continue;
    spill->operand = operand_plus(variable_operand(item->temporary), words == HIGH_WORD);
    if (words != all_words(item) && spill->op == PSEUDO_STORE_LONG)
      spill->op = words == HIGH_WORD ? ISA_SACH : ISA_SACL;
    else if (words != all_words(item))
      spill->op = words == HIGH_WORD ? ISA_SPH : ISA_SPL;
  }
}
