/* I$$SAVE and I$$REST keep the whole context, so that a handler may call anything or switch tasks.
 * One that calls nothing can keep just what it changes, in a third of the time. It still takes its
 * return address off the hardware stack, and so leaves an NMI the room that other code does.
 *
 * Needs:   the final code. */
#include "passes.h"

#include <string.h>

struct changes {
  uint32_t reads, writes; /* sets of enum isa_resource */
  unsigned registers;
};

static bool goes_to(const struct insn *insn, enum isa_op op, const char *name) {
  return insn->op == op && insn->constant.symbol && !strcmp(insn->constant.symbol->name, name);
}

static bool is_entry(const struct insn *insn) {
  return goes_to(insn, ISA_CALL, "I$$SAVE");
}

static bool is_exit(const struct insn *insn) {
  return goes_to(insn, ISA_B, "I$$REST");
}

/* Returns false if the handler runs code that is not in sight, or may be interrupted. */
static bool find_changes(const struct function *fn, struct changes *changes) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (is_entry(insn) || is_exit(insn))
        continue;
      if (insn_is_call(insn) || insn->op == PSEUDO_ASM || insn->op == ISA_IDLE ||
          insn_writes(insn) & ISA_RES_INTM || (insn_is_branch(insn) && insn->constant.symbol))
        return false;
      changes->reads |= insn_reads(insn);
      changes->writes |= insn_writes(insn);
      changes->registers |= insn_registers_read(insn) | insn_registers_written(insn);
    }
  }
  changes->registers &= ~(1u << STACK_POINTER);
  /* P and T are restored by way of each other and of ACC. */
  if (changes->writes & (ISA_RES_P | ISA_RES_T))
    changes->writes |= ISA_RES_P | ISA_RES_ACC;
  return true;
}

static struct insn *push(struct cursor *at, enum isa_op op) {
  return emit_on(at, op, stack_operand(ISA_UPDATE_INCREMENT));
}

static struct insn *pop(struct cursor *at, enum isa_op op) {
  return emit_on(at, op, stack_operand(ISA_UPDATE_DECREMENT));
}

static void emit_save(struct cursor *at, struct changes changes) {
  /* The interrupted ARP goes to ARB, in ST1. The word at AR1 may be live. */
  emit_on(at, ISA_MAR, stack_operand(ISA_UPDATE_NONE))->next_arp = STACK_POINTER;
  push(at, ISA_MAR);
  push(at, ISA_SST1);
  push(at, ISA_SST0);
  push(at, ISA_POPD);
  if (changes.writes & ISA_RES_ACC) {
    push(at, ISA_SACH);
    push(at, ISA_SACL);
  }
  if (changes.reads & ISA_RES_OVM)
    emit(at, ISA_CLRC_OVM);
  if (changes.writes & ISA_RES_P) {
    emit_number(at, ISA_SPM, 0);
    push(at, ISA_SPH);
    push(at, ISA_SPL);
    emit_number(at, ISA_MPY_IMM, 1);
    push(at, ISA_SPL);
  }
  for (int reg = 0; reg < ISA_AR_COUNT; reg++) {
    if (changes.registers >> reg & 1)
      push(at, ISA_SAR)->reg = (int8_t)reg;
  }
}

static void emit_restore(struct cursor *at, struct changes changes) {
  pop(at, ISA_MAR);
  for (int reg = ISA_AR_COUNT; reg-- > 0;) {
    if (changes.registers >> reg & 1)
      pop(at, ISA_LAR)->reg = (int8_t)reg;
  }
  if (changes.writes & ISA_RES_P) {
    pop(at, ISA_LACL);
    emit_on(at, ISA_LT, stack_operand(ISA_UPDATE_NONE));
    emit_number(at, ISA_MPY_IMM, 1);
    emit_on(at, ISA_SACL, stack_operand(ISA_UPDATE_NONE));
    pop(at, ISA_LT);
    pop(at, ISA_LPH);
  }
  if (changes.writes & ISA_RES_ACC) {
    pop(at, ISA_LACL);
    pop(at, ISA_ADD_16);
  }
  pop(at, ISA_PSHD);
  pop(at, ISA_LST0);
  pop(at, ISA_LST1);
  emit(at, ISA_CLRC_INTM);
  emit(at, ISA_RET);
}

static void replace_exit(struct function *fn, struct insn *jump, struct changes changes) {
  struct cursor at = cursor_before(fn, jump);
  if (jump->operand.update || jump->next_arp != NO_REGISTER)
    emit_on(&at, ISA_MAR, jump->operand)->next_arp = jump->next_arp;
  emit_restore(&at, changes);
  insn_remove(jump);
}

void lighten_handler(struct function *fn) {
  struct changes changes = {0};
  if (!fn->is_handler || !prefers_speed(fn) || fn->has_fixed_frame ||
      !is_left_to_runtime(fn->module, "I$$SAVE") || !is_left_to_runtime(fn->module, "I$$REST") ||
      !find_changes(fn, &changes))
    return;
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      struct cursor at = cursor_before(fn, insn);
      if (is_exit(insn)) {
        replace_exit(fn, insn, changes);
      } else if (is_entry(insn)) {
        emit_save(&at, changes);
        insn_remove(insn);
      }
    }
  }
}
