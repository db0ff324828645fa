/* Pointers that have no address register of their own borrow a free one where they are used. It
 * keeps them for as long as nothing else wants it. */
#include "liveness.h"

struct loans {
  const struct variable *pointers[ISA_AR_COUNT];
  unsigned last_used[ISA_AR_COUNT];
};

struct lender {
  struct function *fn;
  unsigned usable, costless, clock;
  struct loans loans;
};

static int choose_register(struct lender *l, unsigned busy) {
  unsigned available = l->usable & ~busy;
  unsigned cheap = available & l->costless, spare = cheap & ~(1u << FRAME_CURSOR);
  unsigned choices = spare ? spare : cheap ? cheap : available;
  int best = NO_REGISTER;
  for (int reg = ISA_AR_COUNT; reg-- > 0;) {
    if (choices >> reg & 1 &&
        (best == NO_REGISTER || l->loans.last_used[reg] < l->loans.last_used[best]))
      best = reg;
  }
  if (best == NO_REGISTER)
    internal_error("in %s, no address register is free", l->fn->symbol->name);
  l->costless |= 1u << best;
  return best;
}

static void lend(struct lender *l, struct insn *insn) {
  struct operand *operand = &insn->operand;
  int reg = 0;
  while (reg < ISA_AR_COUNT && l->loans.pointers[reg] != operand->variable)
    reg++;
  if (reg == ISA_AR_COUNT) {
    reg = choose_register(l, live_before(insn, insn->live_after) >> REGISTERS_SHIFT);
    struct cursor at = cursor_before(l->fn, insn);
    emit_register(&at, ISA_LAR, reg, variable_operand(operand->variable));
    l->loans.pointers[reg] = operand->variable;
  }
  l->loans.last_used[reg] = ++l->clock;
  operand->kind = OPERAND_REGISTER;
  operand->reg = (int8_t)reg;
  operand->variable = NULL;
}

static void end_loans(struct loans *loans, unsigned registers, const struct variable *changed) {
  for (unsigned reg = 0; reg < ISA_AR_COUNT; reg++) {
    if (registers >> reg & 1 || loans->pointers[reg] == changed) {
      loans->pointers[reg] = NULL;
      loans->last_used[reg] = 0;
    }
  }
}

static struct loans loans_on_entry(const struct loans *at_ends, const struct block *block) {
  struct loans loans = {0};
  FOR_EACH (struct block, from, block->predecessors) {
    const struct loans *other = &at_ends[from->index]; /* empty, if it is still to come */
    if (!from_index)
      loans = *other;
    for (unsigned reg = 0; reg < ISA_AR_COUNT; reg++) {
      if (loans.pointers[reg] != other->pointers[reg])
        end_loans(&loans, 1u << reg, NULL);
    }
  }
  return loans;
}

void load_pointers(struct function *fn) {
  machine_liveness(fn);
  struct lender l = {.fn = fn, .usable = usable_registers(fn), .costless = CALLER_SAVED};
  FOR_EACH (struct variable, variable, fn->variables)
    l.costless |= variable->reg == NO_REGISTER ? 0 : 1u << variable->reg;
  g_autofree struct loans *at_ends = g_new0(struct loans, fn->blocks->len);
  FOR_EACH (struct block, block, fn->blocks) {
    l.loans = loans_on_entry(at_ends, block);
    FOR_LIST (struct insn, insn, block->first) {
      if (insn->operand.kind == OPERAND_POINTER)
        lend(&l, insn);
      end_loans(&l.loans, insn_registers_written(insn),
                insn_writes(insn) & ISA_RES_MEM ? insn->operand.variable : NULL);
    }
    at_ends[block->index] = l.loans;
  }
}
