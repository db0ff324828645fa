/* Removes stores to variables that are not read again, and then what only they needed. */
#include "liveness.h"

static void trim_store(const struct liveness *live, struct insn *store) {
  unsigned after = store->position + 2;
  if (!is_live_at(live, &store->operand, insn_access_words(store), after)) {
    insn_remove(store);
    return;
  }
  if (insn_access_words(store) == 1)
    return;
  bool is_product = store->op == PSEUDO_STORE_PRODUCT;
  struct operand high = operand_plus(store->operand, 1);
  if (!is_live_at(live, &high, 1, after)) {
    store->op = is_product ? ISA_SPL : ISA_SACL;
  } else if (!is_live_at(live, &store->operand, 1, after)) {
    store->op = is_product ? ISA_SPH : ISA_SACH;
    store->operand = high;
  }
}

static void trim_move(const struct liveness *live, struct insn *pop) {
  if (is_live_at(live, &pop->operand, 1, pop->position + 2) || pop->prev->operand.volatile_order)
    return;
  insn_remove(pop->prev);
  insn_remove(pop);
}

static bool only_writes_registers(const struct insn *insn) {
  const uint32_t harmless =
      ISA_RES_ACC | ISA_RES_P | ISA_RES_T | ISA_RES_C | ISA_RES_TC | ISA_RES_OV | ISA_RES_NAMED_AR;
  uint32_t writes = insn_writes(insn);
  return writes && !(writes & ~harmless) && !insn->is_fixed && !insn->operand.volatile_order &&
         !insn_is_call(insn) && !insn_is_repeated(insn);
}

void remove_dead_code(struct function *fn) {
  g_autoptr(liveness) variables = liveness_new(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (is_temporary(&insn->operand) && insn_writes(insn) == ISA_RES_MEM && !insn->is_fixed)
        trim_store(variables, insn);
      else if (insn->op == ISA_POPD && is_temporary(&insn->operand))
        trim_move(variables, insn);
    }
  }
  machine_liveness(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    uint32_t live = block->live_out;
    FOR_LIST_REVERSE (struct insn, insn, block->last) {
      if (only_writes_registers(insn) && !(machine_writes(insn) & live))
        insn_remove(insn);
      else
        live = live_before(insn, live);
    }
  }
}
