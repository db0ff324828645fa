/* Removes moves through memory that selection has made before it could know that they are idle:
 *
 *     PSHD x; POPD t                           ==>     nothing, if t is never read
 *     LAR AR3,x; SAR AR3,t; LACL t             ==>     LACL x; LAR AR3,x
 *     LACL t; ADD #4; TBLR a; LACL t; ADD #3   ==>     LACL t; ADD #4; TBLR a; SUB #1
 */
#include "place.h"

static bool is_dead_after(const struct liveness *live, const struct insn *insn) {
  return is_temporary(&insn->operand) &&
         !is_live_at(live, &insn->operand, insn_access_words(insn), insn->position + 1);
}

static bool is_plain(const struct insn *insn) {
  return !insn->is_fixed && !insn->operand.volatile_order && !insn->operand.update &&
         !insn_is_repeated(insn);
}

static bool only_stores(const struct insn *insn) {
  return (insn->op == PSEUDO_STORE_LONG || insn->op == ISA_SACL || insn->op == ISA_SACH ||
          insn->op == ISA_SAR) &&
         is_plain(insn);
}

static void drop_dead_copy(const struct liveness *live, struct insn *pop) {
  struct insn *push = pop->prev;
  if (push && push->op == ISA_PSHD && is_plain(push) && is_dead_after(live, pop)) {
    insn_remove(push);
    insn_remove(pop);
  }
}

static void load_beside_register(struct function *fn, const struct liveness *live,
                                 struct insn *load) {
  struct insn *store = load->prev, *fill = store ? store->prev : NULL;
  if (!fill || fill->op != ISA_LAR || store->op != ISA_SAR || fill->reg != store->reg ||
      fill->reg_offset + store->reg_offset || !is_plain(fill) || store->is_fixed ||
      !operand_equal(&store->operand, &load->operand) || !is_dead_after(live, load))
    return;
  struct cursor at = cursor_before(fn, fill);
  load->operand = fill->operand;
  insn_move(load, &at);
  insn_remove(store);
}

/* The constant that an instruction adds to the low half of ACC. */
static bool adds_constant(const struct insn *insn, struct constant *sum) {
  bool adds = insn->op == ISA_ADD_IMM || insn->op == ISA_ADD_LONG;
  bool subtracts = (insn->op == ISA_SUB_IMM || insn->op == ISA_SUB_LONG) && !insn->constant.symbol;
  if ((!adds && !subtracts) || insn->shift || insn->saturates ||
      (sum->symbol && insn->constant.symbol))
    return false;
  sum->symbol = sum->symbol ? sum->symbol : insn->constant.symbol;
  sum->value += adds ? insn->constant.value : -insn->constant.value;
  return true;
}

static bool stores_low_half(const struct insn *insn) {
  return insn->op == ISA_TBLR || insn->op == ISA_SACL;
}

/* Whether nothing but the low half of what `last` leaves in ACC is used. */
static bool only_low_half_counts(const struct insn *last) {
  while (last->live_after & ISA_RES_ACC && last->next && stores_low_half(last->next))
    last = last->next;
  return !(last->live_after & (ISA_RES_ACC | ISA_RES_C));
}

/* Whether ACC holds the temporary that `load` reads, plus a constant, which is then in `sum`. */
static bool is_near_accumulator(const struct insn *load, struct constant *sum) {
  for (const struct insn *insn = load->prev; insn && !insn_is_repeated(insn); insn = insn->prev) {
    bool is_same = operand_equal(&insn->operand, &load->operand);
    if (is_same && (loads_low_half(insn) || (insn->op == ISA_SACL && !insn->shift)))
      return true;
    if (!adds_constant(insn, sum) && (is_same || !stores_low_half(insn)))
      return false;
  }
  return false;
}

static void step_accumulator(struct function *fn, struct insn *load) {
  struct constant held = {0}, wanted = {0};
  struct insn *last = load->next && adds_constant(load->next, &wanted) ? load->next : load;
  if (!is_temporary(&load->operand) || !only_low_half_counts(last) ||
      !is_near_accumulator(load, &held) || held.symbol != wanted.symbol ||
      !is_near(wanted.value - held.value))
    return;
  struct cursor at = cursor_before(fn, load);
  emit_add_word_constant(&at, (struct constant){NULL, wanted.value - held.value});
  if (last != load)
    insn_remove(last);
  insn_remove(load);
}

static bool starts_value(const struct insn *insn) {
  return loads_low_half(insn) || insn->op == PSEUDO_LOAD_LONG;
}

static bool only_computes(const struct insn *insn) {
  return is_plain(insn) && !insn->saturates && insn->op != PSEUDO_ASM &&
         insn_writes(insn) & ISA_RES_ACC &&
         !(insn_writes(insn) & (ISA_RES_MEM | ISA_RES_T | ISA_RES_P | ISA_RES_TC)) &&
         !insn_is_call(insn);
}

static bool subtracts_by_halves(const struct insn *first, const struct insn *pair) {
  struct operand high = operand_plus(pair->operand, 1);
  return pair->op == PSEUDO_SUB_LONG && first->op == ISA_SUBS && first->next->op == ISA_SUB_16 &&
         operand_equal(&first->operand, &pair->operand) &&
         operand_equal(&first->next->operand, &high);
}

static bool loads_back(const struct insn *store, const struct insn *load) {
  return store->op == PSEUDO_STORE_LONG && load->op == PSEUDO_LOAD_LONG && !store->shift &&
         operand_equal(&store->operand, &load->operand);
}

/* As after `if (x >= y)` on longs, where `x -= y` follows. */
static void keep_tested_value(struct block *block) {
  const struct block *from = block->predecessors->len == 1 ? predecessor(block, 0) : NULL;
  if (!from || !from->last || from->last->op != ISA_BCND)
    return;
  const struct insn *start = from->last->prev;
  while (start && only_computes(start) && !starts_value(start))
    start = start->prev;
  struct insn *again = block->first;
  if (!start || !again || start->next == from->last || !is_plain(again) ||
      !(only_computes(start) ? insn_equal(start, again) : loads_back(start, again)))
    return;
  again = again->next;
  for (const struct insn *insn = start->next; insn != from->last; insn = insn->next) {
    if (!again || !is_plain(again) || live_before(insn, 0) & ISA_RES_C)
      return;
    if (subtracts_by_halves(insn, again))
      insn = insn->next;
    else if (!insn_equal(insn, again))
      return;
    again = again->next;
  }
  while (block->first != again)
    insn_remove(block->first);
}

/* A word that has just been stored is extended by loading it, in one word less than by a mask. */
static void reload_for_mask(struct insn *mask) {
  const struct insn *store = mask->prev;
  if (mask->constant.symbol || (uint16_t)mask->constant.value != WORD_MASK || mask->shift ||
      !store || store->op != ISA_SACL || store->shift || !is_temporary(&store->operand))
    return;
  mask->op = ISA_LACL;
  mask->operand = store->operand;
  mask->constant.value = 0;
}

void drop_idle_copies(struct function *fn) {
  if (!fn->optimizes)
    return;
  FOR_EACH (struct block, block, fn->blocks)
    keep_tested_value(block);
  machine_liveness(fn);
  g_autoptr(liveness) live = liveness_new(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (insn->op == ISA_POPD)
        drop_dead_copy(live, insn);
      else if (only_stores(insn) && is_dead_after(live, insn))
        insn_remove(insn);
      else if (loads_low_half(insn))
        load_beside_register(fn, live, insn);
    }
    FOR_LIST (struct insn, insn, block->first) {
      if (insn->block && loads_low_half(insn))
        step_accumulator(fn, insn);
      else if (insn->block && insn->op == ISA_AND_IMM)
        reload_for_mask(insn);
    }
  }
}

/* Two variables may have got the same word of a static frame. */
void drop_copies_in_place(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, pop, block->first) {
      struct insn *push = pop->op == ISA_POPD ? pop->prev : NULL;
      if (push && push->op == ISA_PSHD && is_plain(push) && is_plain(pop) &&
          pop->operand.kind == OPERAND_DIRECT && operand_equal(&push->operand, &pop->operand)) {
        insn_remove(push);
        insn_remove(pop);
      }
    }
  }
}
