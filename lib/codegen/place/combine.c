/* Combined forms. The multiplier is a pipeline: the instruction that starts a product can also
 * accumulate the one before, as LTA, LTP, LTS, MPYA, MPYS, SQRA and SQRS do. */
#include "place.h"

enum { MAX_DISTANCE = 6, MAX_DELAY_DISTANCE = 16 };

static const struct combination {
  enum isa_op first, second, both;
} combinations[] = {
    {ISA_APAC, ISA_LT, ISA_LTA},   {ISA_PAC, ISA_LT, ISA_LTP},    {ISA_SPAC, ISA_LT, ISA_LTS},
    {ISA_APAC, ISA_MPY, ISA_MPYA}, {ISA_SPAC, ISA_MPY, ISA_MPYS},
};

/* Whether `late` could be done before `insn`. */
static bool may_pass(const struct insn *late, const struct insn *insn) {
  const uint32_t multiplier = ISA_RES_T | ISA_RES_P;
  if ((insn_reads(insn) | insn_writes(insn)) & multiplier || insn->op == ISA_RPT ||
      insn->op == ISA_RPT_IMM || insn->op == PSEUDO_ASM || insn->is_fixed || insn->op == ISA_DMOV ||
      insn->walk || (insn->operand.volatile_order && late->operand.volatile_order))
    return false;
  /* Changing the order of the accesses through one register would cost steps. */
  bool in_frame = late->operand.kind == OPERAND_VARIABLE && !late->operand.variable->is_static;
  if (insn_registers_read(late) & (insn_registers_read(insn) | insn_registers_written(insn)) ||
      (late->operand.variable && late->operand.variable == insn->operand.variable) ||
      (in_frame && insn->operand.kind == OPERAND_VARIABLE))
    return false;
  return !(insn_writes(insn) & ISA_RES_MEM) ||
         !operands_may_overlap(&late->operand, 1, &insn->operand, insn_access_words(insn));
}

static void combine(struct function *fn, struct insn *second) {
  struct insn *first = second->prev;
  for (unsigned i = 0; first && i < MAX_DISTANCE && may_pass(second, first); i++)
    first = first->prev;
  for (unsigned i = 0; first && i < G_N_ELEMENTS(combinations); i++) {
    const struct combination *it = &combinations[i];
    if (it->first != first->op || it->second != second->op)
      continue;
    struct cursor at = cursor_before(fn, first);
    insn_move(second, &at);
    second->op = it->both;
    second->saturates = first->saturates;
    second->live_after = first->live_after;
    insn_remove(first);
    return;
  }
}

static void combine_square(struct insn *product) {
  struct insn *load = product->prev;
  if (!load || product->operand.volatile_order || !operand_equal(&load->operand, &product->operand))
    return;
  bool is_free = load->op == ISA_LT && !(load->live_after & (ISA_RES_ACC | ISA_RES_C));
  if (load->op == ISA_LTA || load->op == ISA_LTS || is_free) {
    load->cannot_overflow = is_free; /* into an ACC that nothing reads */
    load->op = load->op == ISA_LTS ? ISA_SQRS : ISA_SQRA;
    insn_remove(product);
  }
}

/* A word that moves up by one, in DARAM. */
static void combine_delay(struct function *fn, struct insn *push) {
  struct insn *pop = push->next;
  struct operand above = operand_plus(push->operand, 1);
  bool is_move = push->op == ISA_PSHD || (loads_low_half(push) && pop && pop->op == ISA_SACL &&
                                          !pop->shift && !(pop->live_after & ISA_RES_ACC));
  if (!is_move || !operand_equal(&pop->operand, &above) || push->operand.volatile_order ||
      pop->operand.volatile_order)
    return;
  struct symbol *object =
      push->operand.kind == OPERAND_DIRECT ? push->operand.symbol : push->operand.object;
  if (claim_daram_for(fn->module, object, push->operand.pointees)) {
    push->op = ISA_DMOV;
    push->sxm = NEED_NOTHING;
    insn_remove(pop);
  }
}

/* LTA becomes LTD if the word that it loads moves up soon, and nothing minds that it does so now.
 * So does LT, where ACC is of no use. */
static void combine_delay_with_load(struct insn *move) {
  struct operand above = operand_plus(move->operand, 1);
  struct insn *insn = move->prev;
  for (unsigned i = 0; insn && i < MAX_DELAY_DISTANCE; i++, insn = insn->prev) {
    bool can_add = insn->op == ISA_LTA ||
                   (insn->op == ISA_LT && !(insn->live_after & (ISA_RES_ACC | ISA_RES_C)));
    if (can_add && operand_equal(&insn->operand, &move->operand) && !insn->operand.volatile_order) {
      insn->cannot_overflow = insn->op == ISA_LT;
      insn->op = ISA_LTD;
      insn_remove(move);
      return;
    }
    bool moves_up = insn->op == ISA_DMOV || insn->op == ISA_LTD;
    bool writes = insn_writes(insn) & ISA_RES_MEM,
         accesses = writes || insn_reads(insn) & ISA_RES_MEM;
    struct operand written = operand_plus(insn->operand, moves_up);
    if (insn_is_call(insn) || insn->is_fixed || insn->walk || insn->op == PSEUDO_ASM ||
        insn->op == ISA_BLDD_TO || insn_registers_written(insn) & insn_registers_read(move) ||
        (writes && move->operand.variable && insn->operand.kind == OPERAND_VARIABLE &&
         insn->operand.variable == move->operand.variable) ||
        (accesses &&
         operands_may_overlap(&above, 1, &insn->operand, insn_access_words(insn) + moves_up)) ||
        (writes && operands_may_overlap(&move->operand, 1, &written, insn_access_words(insn))))
      return;
  }
}

static struct insn *skip_steps(struct insn *insn, bool forwards) {
  while (insn && (insn->op == PSEUDO_STEP || insn->op == PSEUDO_STRIDE || insn->op == ISA_BANZ))
    insn = forwards ? insn->next : insn->prev;
  return insn;
}

/* A loop that starts by loading T and ends by adding P leaves each addition to the next turn. */
static void pipeline_loop(struct function *fn, const struct loop *loop) {
  struct block *body = loop->header;
  if (loop->blocks->len != 2 || !loop->preheader || loop->latch->first || !body->last ||
      body->last->op != ISA_BANZ || fn->prefers_size)
    return;
  struct insn *first = skip_steps(body->first, true), *last = skip_steps(body->last, false);
  if (!last || last->op != ISA_APAC || last->saturates ||
      (first->op != ISA_LT && first->op != ISA_MPY) || (body->trip_count && body->trip_count < 3))
    return;
  struct cursor before = cursor_at_end(fn, loop->preheader), start = cursor_before(fn, first);
  struct cursor after = cursor_at_start(fn, successor(body, successor(body, 0) == loop->latch));
  emit_number(&before, ISA_MPY_IMM, 0);
  emit_like(&after, last);
  insn_move(last, &start);
}

void combine_instructions(struct function *fn) {
  if (!fn->optimizes)
    return;
  FOR_EACH (struct loop, loop, fn->loops)
    pipeline_loop(fn, loop);
  machine_liveness(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (insn->op == ISA_MPY)
        combine_square(insn);
      if (insn->block && (insn->op == ISA_LT || insn->op == ISA_MPY))
        combine(fn, insn);
    }
    for (struct insn *insn = block->first; insn; insn = insn->next)
      combine_delay(fn, insn);
    FOR_LIST (struct insn, insn, block->first) {
      if (insn->op == ISA_DMOV && !insn->walk)
        combine_delay_with_load(insn);
    }
  }
}
