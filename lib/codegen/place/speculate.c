/* For size, a short arm of a branch runs before the branch if the other arm undoes its work. It
 * then needs no jump:
 *
 *        BCND L,GEQ                 SFL               The sign goes to C, which loads leave alone.
 *        LACL #1                    LACL #2
 *        B    M           ==>       BCND M,NC
 *     L: LACL #2                    LACL #1
 *     M:                         M:
 */
#include "place.h"

enum { MAX_ARM_WORDS = 5, MAX_EMPTY_BLOCKS = 4 };

static bool may_be_volatile(const struct operand *operand, const struct symbol *symbol) {
  if (!operand->volatile_order)
    return false;
  return operand->kind == OPERAND_DIRECT ? operand->symbol == symbol
                                         : !operand->object || operand->object == symbol;
}

/* Such a variable may be a device's register, whatever its plain accesses say. */
static bool has_volatile_access(const struct function *fn, const struct symbol *symbol) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (may_be_volatile(&insn->operand, symbol) || may_be_volatile(&insn->destination, symbol))
        return true;
    }
  }
  return false;
}

static bool is_harmless(const struct function *fn, const struct insn *insn) {
  const struct operand *operand = &insn->operand;
  uint32_t effects = insn_writes(insn) & ~(ISA_RES_ACC | ISA_RES_C | ISA_RES_OV | ISA_RES_NAMED_AR |
                                           ISA_RES_CURRENT_AR | ISA_RES_ARP);
  if (insn->op > PSEUDO_STORE_LONG || insn->is_fixed || insn->saturates || insn->destination.kind ||
      operand->volatile_order || insn_reads(insn) & ISA_RES_PROGRAM)
    return false;
  if (is_temporary(operand))
    return !(effects & ~ISA_RES_MEM) && insn->op != ISA_DMOV;
  return !effects && (!operand->kind || (operand->kind == OPERAND_DIRECT && operand->symbol &&
                                         !has_volatile_access(fn, operand->symbol)));
}

/* Returns the registers and flags that it writes in `written`. */
static bool may_precede(const struct function *fn, const struct liveness *live,
                        const struct block *arm, const struct block *other, uint32_t *written) {
  *written = 0;
  FOR_LIST (struct insn, insn, arm->first) {
    if (!is_harmless(fn, insn) || (insn_writes(insn) & ISA_RES_MEM &&
                                   is_live_at(live, &insn->operand, insn_access_words(insn),
                                              live->blocks[other->index].start)))
      return false;
    *written |= machine_writes(insn);
  }
  return !(*written & other->live_in);
}

/* Whether another block with code would like to fall through to `join`. */
static bool has_rival(const struct block *join, const struct block *arm, unsigned depth) {
  FOR_EACH (struct block, from, join->predecessors) {
    if (from != arm && from->successors->len == 1 &&
        (from->first || (depth && has_rival(from, arm, depth - 1))))
      return true;
  }
  return false;
}

static bool needs_jump(const struct block *arm) {
  if (!arm->first || arm->successors->len != 1 || arm->predecessors->len != 1)
    return false;
  const struct block *join = successor(arm, 0);
  for (unsigned i = 0; i < MAX_EMPTY_BLOCKS && !join->first && join->successors->len == 1; i++)
    join = successor(join, 0);
  return has_rival(join, arm, MAX_EMPTY_BLOCKS);
}

static bool loads_word(const struct insn *insn, bool may_extend_sign) {
  return insn && (insn->op == ISA_LACL || insn->op == ISA_LACL_IMM ||
                  (may_extend_sign && insn->op == ISA_LACC && !insn->shift));
}

/* Makes the branch test C for what it tested of ACC, in at most one more word. */
static bool test_carry(struct function *fn, struct insn *branch) {
  struct insn *last = branch->prev;
  struct cursor at = cursor_before(fn, branch);
  uint16_t condition = branch->condition;
  if ((condition == ISA_COND_GT || condition == ISA_COND_LEQ) && last &&
      loads_word(last->prev, true) &&
      ((last->op == ISA_SUB_IMM && last->constant.value < MAX_SHORT) ||
       (last->op == ISA_SUB_LONG && !last->shift && !last->constant.symbol &&
        last->constant.value >= 0 && last->constant.value < INT16_MAX))) {
    last->constant.value++;
    condition = condition == ISA_COND_GT ? ISA_COND_GEQ : ISA_COND_LT;
  }
  if (condition == ISA_COND_EQ || condition == ISA_COND_NEQ) {
    emit(&at, ISA_NEG)->cannot_overflow = true;
    branch->condition = condition == ISA_COND_EQ ? ISA_COND_C : ISA_COND_NC;
    return true;
  }
  if (condition != ISA_COND_LT && condition != ISA_COND_GEQ)
    return false;
  bool has_borrow =
      last && (last->op == ISA_SUBS || last->op == ISA_SUB_IMM) && loads_word(last->prev, false);
  if (!has_borrow)
    emit(&at, ISA_SFL);
  branch->condition = (condition == ISA_COND_LT) == has_borrow ? ISA_COND_NC : ISA_COND_C;
  return true;
}

static bool speculate_arm(struct function *fn, const struct liveness *live, struct block *fork,
                          unsigned index) {
  struct block *arm = successor(fork, index), *other = successor(fork, 1 - index);
  uint32_t written;
  if (!needs_jump(arm) || !other->first || block_words(arm) > MAX_ARM_WORDS ||
      !may_precede(fn, live, arm, other, &written))
    return false;
  uint32_t clash = written & insn_reads(fork->last) & (ISA_RES_ACC | ISA_RES_C);
  if (clash && (clash != ISA_RES_ACC || (written | fork->live_out) & ISA_RES_C ||
                fork->live_out & ISA_RES_ACC || !test_carry(fn, fork->last)))
    return false;
  struct cursor at = cursor_before(fn, fork->last);
  FOR_LIST (struct insn, insn, arm->first)
    insn_move(insn, &at);
  return true;
}

void speculate_arms(struct function *fn) {
  if (!fn->prefers_size || !fn->optimizes)
    return;
  machine_liveness(fn);
  g_autoptr(liveness) live = liveness_new(fn);
  FOR_EACH (struct block, fork, fn->blocks) {
    if (!fork->last || fork->last->op != ISA_BCND || fork->successors->len != 2)
      continue;
    unsigned shorter = block_words(successor(fork, 1)) < block_words(successor(fork, 0));
    if (!speculate_arm(fn, live, fork, shorter))
      speculate_arm(fn, live, fork, 1 - shorter);
  }
}
