/* I$$SAVE and I$$REST keep the whole context, so that a handler may call anything or switch tasks.
 * One whose calls are all in sight can keep just what it and they change, in a third of the time.
 * It takes as many levels off the hardware stack as it needs, and so leaves an NMI the room that
 * other code does.
 *
 * Needs:   the final code. */
#include "passes.h"

#include "c2xx/inline_asm.h"

#include <string.h>

/* The levels that it is worth taking off, and the words of the runtime's two routines. */
enum { MAX_POPPED_LEVELS = 5, CONTEXT_ROUTINE_WORDS = 47 };

struct changes {
  uint32_t reads, writes; /* sets of enum isa_resource */
  unsigned registers;
  unsigned levels; /* of the hardware stack, the handler's own included */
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

static bool add_changes(const struct function *fn, unsigned level, struct changes *changes);

/* A function that was compiled has told which registers it changes; a fragment has not. */
static bool add_call(const struct insn *call, unsigned level, struct changes *changes) {
  const struct function *callee = known_function(call->constant.symbol);
  unsigned registers = changes->registers;
  changes->reads |= ISA_RES_OVM | ISA_RES_PM;
  changes->writes |= ISA_RES_ACC;
  if (call->is_helper) {
    changes->writes |= ISA_RES_P;
    changes->levels = MAX(changes->levels, level + HELPER_LEVELS);
    return true;
  }
  if (!callee || (callee->source && !callee->has_effects) || callee->has_fixed_frame ||
      !add_changes(callee, level + (call->op != ISA_B), changes))
    return false;
  if (callee->has_effects) {
    changes->registers = registers | callee->effects.clobbered_registers;
    changes->levels = MAX(changes->levels, level + callee->effects.hardware_levels);
  }
  return true;
}

/* Returns false if it runs code that is not in sight, or may be interrupted. */
static bool add_changes(const struct function *fn, unsigned level, struct changes *changes) {
  changes->levels = MAX(changes->levels, level);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (is_entry(insn) || is_exit(insn))
        continue;
      if (insn->op == PSEUDO_ASM || insn->op == ISA_IDLE || insn_writes(insn) & ISA_RES_INTM ||
          changes->levels > MAX_POPPED_LEVELS ||
          (insn_is_call(insn) && !add_call(insn, level, changes)))
        return false;
      if (insn_is_call(insn))
        continue;
      changes->reads |= insn_reads(insn);
      changes->writes |= insn_writes(insn);
      changes->registers |= insn_registers_read(insn) | insn_registers_written(insn);
    }
  }
  return changes->levels <= MAX_POPPED_LEVELS;
}

static bool find_changes(const struct function *fn, struct changes *changes) {
  *changes = (struct changes){0};
  if (!fn->optimizes || fn->has_fixed_frame || !add_changes(fn, 1, changes))
    return false;
  changes->registers &= ~(1u << STACK_POINTER | fn->module->reserved_registers);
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
  for (unsigned i = 0; i < changes.levels; i++)
    push(at, ISA_POPD);
  if (changes.writes & ISA_RES_ACC) {
    push(at, ISA_SACH);
    push(at, ISA_SACL);
  }
  if (changes.reads & ISA_RES_OVM)
    emit(at, ISA_CLRC_OVM);
  if (changes.reads & ISA_RES_PM || changes.writes & ISA_RES_P)
    emit_number(at, ISA_SPM, 0);
  if (changes.writes & ISA_RES_P) {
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
  for (unsigned i = 0; i < changes.levels; i++)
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

static void lighten(struct function *fn, struct changes changes) {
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

/* A kernel's own routines may do more than keep the context. Only the link knows of them, so below
 * -O4 old projects get the calls that TI's compiler made. */
static bool may_pass_by(const struct module *module, const char *name) {
  const struct symbol *symbol = g_hash_table_lookup(module->symbols_by_name, name);
  if (module->options->is_whole_program)
    return is_left_to_runtime(module, name);
  return !module->is_legacy && !(symbol && symbol->is_defined) &&
         !inline_asm_mentions(module->assembly, name);
}

/* Whether it saves words to lighten all handlers, so that the two routines are not linked. */
static bool are_smaller_light(const struct module *module) {
  struct cursor price = {0};
  FOR_EACH (struct function, fn, module->functions) {
    struct changes changes;
    if (!fn->is_handler)
      continue;
    if (!find_changes(fn, &changes))
      return false;
    emit_save(&price, changes);
    price.words -= op_words(ISA_CALL);
    FOR_EACH (struct block, block, fn->blocks) {
      if (block->last && is_exit(block->last)) {
        emit_restore(&price, changes);
        price.words -= op_words(ISA_B);
      }
    }
  }
  return module->options->is_whole_program && price.words <= CONTEXT_ROUTINE_WORDS;
}

void lighten_handlers(struct module *module) {
  if (!may_pass_by(module, "I$$SAVE") || !may_pass_by(module, "I$$REST"))
    return;
  bool for_size_too = are_smaller_light(module);
  FOR_EACH (struct function, fn, module->functions) {
    struct changes changes;
    if (fn->is_handler && (for_size_too || !fn->prefers_size) && find_changes(fn, &changes))
      lighten(fn, changes);
  }
}
