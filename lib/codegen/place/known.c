/* Uses what a load or a test has shown of ACC, in place of a constant:
 *
 *     LACL n; BCND L,NEQ; LACL #0; RET           LACL n; RETC EQ
 *     LACL x; SPLK #0,y                   ==>    LACL x; SACH y
 */
#include "place.h"

struct known {
  int64_t min, max; /* of ACC, as a signed number */
};

static const struct known ANYTHING = {INT32_MIN, INT32_MAX}, WORD = {0, WORD_MASK},
                          SIGNED_WORD = {INT16_MIN, INT16_MAX};

static bool is_within(struct known inner, struct known outer) {
  return inner.min >= outer.min && inner.max <= outer.max;
}

/* What an instruction that loads, adds or subtracts takes, if SXM cannot make it another number. */
static struct known operand_of(const struct insn *insn) {
  int64_t value = insn->constant.value;
  switch (insn->op) {
  case ISA_LACL:
  case ISA_ADDS:
  case ISA_SUBS:
    return WORD;
  case ISA_LACC:
  case ISA_ADD:
  case ISA_SUB:
    return insn->shift ? ANYTHING
           : insn->sxm ? insn->sxm == NEED_SET ? SIGNED_WORD : WORD
                       : (struct known){INT16_MIN, WORD_MASK};
  case ISA_LACL_IMM:
  case ISA_ADD_IMM:
  case ISA_SUB_IMM:
  case ISA_LACC_IMM:
  case ISA_ADD_LONG:
  case ISA_SUB_LONG:
    return insn->constant.symbol || value < 0 || value > INT16_MAX
               ? ANYTHING
               : (struct known){value << insn->shift, value << insn->shift};
  default:
    return ANYTHING;
  }
}

static struct known after(const struct insn *insn, struct known acc) {
  struct known x = operand_of(insn);
  switch (insn->op) {
  case ISA_LACL:
  case ISA_LACC:
  case ISA_LACL_IMM:
  case ISA_LACC_IMM:
    return x;
  case ISA_ADDS:
  case ISA_ADD:
  case ISA_ADD_IMM:
  case ISA_ADD_LONG:
    x = (struct known){acc.min + x.min, acc.max + x.max};
    break;
  case ISA_SUBS:
  case ISA_SUB:
  case ISA_SUB_IMM:
  case ISA_SUB_LONG:
    x = (struct known){acc.min - x.max, acc.max - x.min};
    break;
  case ISA_AND:
  case ISA_AND_IMM:
    return insn->shift ? ANYTHING : WORD;
  case ISA_OR:
  case ISA_XOR:
  case ISA_OR_IMM:
  case ISA_XOR_IMM:
    return !insn->shift && is_within(acc, WORD) ? WORD : ANYTHING;
  default:
    return insn_writes(insn) & ISA_RES_ACC || insn->op == PSEUDO_ASM ? ANYTHING : acc;
  }
  return is_within(x, ANYTHING) && !insn_is_repeated(insn) ? x : ANYTHING;
}

static struct known on_edge(const struct block *from, const struct block *to, struct known acc) {
  if (!from->last || from->last->op != ISA_BCND || successor(from, 0) == successor(from, 1))
    return acc;
  uint16_t holds = from->last->condition;
  holds = to == successor(from, 0) ? holds : inverse_condition(holds);
  if (holds == ISA_COND_EQ || holds == ISA_COND_GEQ || holds == ISA_COND_GT)
    acc.min = MAX(acc.min, holds == ISA_COND_GT);
  if (holds == ISA_COND_EQ || holds == ISA_COND_LEQ || holds == ISA_COND_LT)
    acc.max = MIN(acc.max, -(holds == ISA_COND_LT));
  return acc.min <= acc.max ? acc : ANYTHING;
}

/* The store that writes `word`, or ISA_NOP. */
static enum isa_op store_of(struct known acc, uint16_t word) {
  if (acc.min == acc.max && (uint16_t)acc.min == word)
    return ISA_SACL;
  bool is_high_known = acc.min >> WORD_BITS == acc.max >> WORD_BITS;
  return is_high_known && (uint16_t)(acc.min >> WORD_BITS) == word ? ISA_SACH : ISA_NOP;
}

/* Whether the constant that `load` puts in ACC is only stored, by the next instruction. */
static bool is_only_stored(const struct insn *load) {
  const struct insn *store = load->next;
  return store && store->op == ISA_SACL && !store->shift && !(store->live_after & ISA_RES_ACC);
}

/* Past a join, verify/ could not tell any more what the test has shown. */
static bool reaches_join(const struct insn *load) {
  FOR_LIST (const struct insn, insn, load->next) {
    if (!(insn->live_after & ISA_RES_ACC))
      return false;
  }
  const struct block *block = load->block;
  return block->successors->len != 1 || !only_returns(successor(block, 0));
}

/* Returns whether the instruction is gone. */
static bool improve(struct insn *insn, struct known acc) {
  if (insn->constant.symbol || insn->is_fixed)
    return false;
  enum isa_op store = store_of(acc, insn->constant.value);
  if (insn->op == ISA_SPLK && store != ISA_NOP && !insn->reader_count) {
    insn->op = store;
    insn->constant.value = 0;
  }
  if (insn->op != ISA_LACL_IMM)
    return false;
  bool is_there = acc.min == acc.max && acc.min == insn->constant.value && !reaches_join(insn);
  if (!is_there && (store == ISA_NOP || !is_only_stored(insn)))
    return false;
  if (!is_there)
    insn->next->op = store;
  insn_remove(insn);
  return true;
}

void use_known_accumulator(struct function *fn) {
  if (!fn->optimizes)
    return;
  g_autofree struct known *exits = g_new(struct known, fn->blocks->len);
  machine_liveness(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    const struct block *from = block->predecessors->len == 1 ? predecessor(block, 0) : NULL;
    struct known acc = from && block->index ? on_edge(from, block, exits[from->index]) : ANYTHING;
    FOR_LIST (struct insn, insn, block->first) {
      if (!improve(insn, acc))
        acc = after(insn, acc);
    }
    exits[block->index] = acc;
  }
}
