/* Selects the current address register. Nearly every indirect instruction can name the next one for
 * free, and so can a call; a MAR is needed only where none comes before. */
#include "place.h"

static int need_of(const struct insn *insn) {
  if (insn->op == ISA_RET || insn->op == ISA_CALA || (insn->op == PSEUDO_ASM && insn_is_call(insn)))
    return STACK_POINTER;
  return operand_register(&insn->operand);
}

static bool can_select_next(const struct insn *insn) {
  return operand_register(&insn->operand) != NO_REGISTER && !insn_is_repeated(insn) &&
         insn->op != ISA_ADRK && insn->op != ISA_SBRK && insn->op != ISA_SST0 &&
         insn->op != PSEUDO_SPIN;
}

/* Old assembly may return with another ARP, where TI's code happened to select AR1 again. */
static bool returns_with_stack_pointer(const struct module *module, const struct insn *call) {
  return call->op != PSEUDO_ASM && (!module->is_legacy || call->is_helper || call->is_fixed ||
                                    known_function(call->constant.symbol));
}

struct tracker {
  int current;
  struct insn *selector; /* the last instruction that used it, if that can name another */
};

/* Returns whether the state is now the doing of `insn`. */
static bool pass(const struct function *fn, struct tracker *t, struct insn *insn) {
  if (insn_is_call(insn))
    *t = (struct tracker){
        returns_with_stack_pointer(fn->module, insn) ? STACK_POINTER : NO_REGISTER, NULL};
  else if (need_of(insn) != NO_REGISTER)
    *t = (struct tracker){need_of(insn), can_select_next(insn) ? insn : NULL};
  else
    return false;
  return true;
}

static struct demand demand_of(struct function *fn, struct block *block) {
  struct demand d = {.cost = cost_of_adding(fn, block, 1, 1)};
  struct tracker t = {NO_REGISTER, NULL};
  FOR_LIST (struct insn, insn, block->first) {
    if (!d.has_exit && need_of(insn) != NO_REGISTER) {
      d.has_need = true;
      d.need = need_of(insn);
    }
    d.has_exit |= pass(fn, &t, insn);
  }
  d.exit = t.current;
  d.slack = t.selector ? ANY_SLACK : 0;
  d.exit_cost = d.cost;
  return d;
}

static void select_register(struct tracker *t, struct cursor at, int reg) {
  if (reg == NO_REGISTER || reg == t->current)
    return;
  if (!t->selector)
    t->selector = emit_on(&at, ISA_MAR, (struct operand){.kind = OPERAND_ANY_REGISTER});
  t->selector->next_arp = (int8_t)(t->current = reg);
}

static void select_in_block(struct function *fn, struct block *block, struct labels labels) {
  struct tracker t = {(int)labels.in, NULL};
  FOR_LIST (struct insn, insn, block->first) {
    select_register(&t, cursor_before(fn, insn), need_of(insn));
    /* I$$SAVE must find the ARP of the interrupted code. */
    if (insn->operand.kind == OPERAND_ANY_REGISTER && t.current != STACK_POINTER && !insn->is_fixed)
      (t.selector ? t.selector : insn)->next_arp = STACK_POINTER;
    pass(fn, &t, insn);
  }
  if (block->successors->len)
    select_register(&t, cursor_at_end(fn, block), (int)labels.out);
}

void place_register_pointer(struct function *fn) {
  g_autofree struct demand *demands = g_new(struct demand, fn->blocks->len);
  FOR_EACH (struct block, block, fn->blocks)
    demands[block->index] = demand_of(fn, block);
  int on_entry = fn->is_handler || fn->is_reset ? NO_REGISTER : STACK_POINTER;
  g_autofree struct labels *labels = find_labels(fn, demands, on_entry, &(int64_t){NO_REGISTER});
  FOR_EACH (struct block, block, fn->blocks)
    select_in_block(fn, block, labels[block->index]);
}
