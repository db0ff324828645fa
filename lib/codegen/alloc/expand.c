/* Now that it is known which variables are in address registers, moves become instructions, and any
 * other use of such a variable as data goes through a word of memory. */
#include "passes.h"

static int register_of(const struct operand *operand) {
  return operand->kind == OPERAND_VARIABLE ? operand->variable->reg : NO_REGISTER;
}

static void address_through_register(struct operand *operand) {
  if (operand->kind != OPERAND_POINTER || operand->variable->reg == NO_REGISTER)
    return;
  operand->kind = OPERAND_REGISTER;
  operand->reg = (int8_t)operand->variable->reg;
  operand->variable = NULL;
}

static struct operand spill(struct cursor *at, int reg, int32_t addend) {
  struct operand word = variable_operand(variable_new(at->fn, 1));
  emit_register(at, ISA_SAR, reg, word)->reg_offset = addend;
  return word;
}

static void move_to_register(struct cursor *at, int reg, struct operand from, int32_t addend) {
  if (from.kind == OPERAND_CONSTANT) {
    emit_load_register(at, reg, (struct constant){from.symbol, from.offset});
  } else if (register_of(&from) == reg) {
    emit_number(at, PSEUDO_STEP, addend)->reg = (int8_t)reg;
  } else {
    if (register_of(&from) != NO_REGISTER)
      from = spill(at, register_of(&from), 0);
    emit_register(at, ISA_LAR, reg, from)->reg_offset = addend;
  }
}

static void move_through_accumulator(struct cursor *at, struct operand to, struct operand from,
                                     const struct insn *move) {
  enum form form = move->words == 2 ? FORM_LONG : FORM_LOW;
  emit_load_as(at, from, form);
  emit_add_word_constant(at, move->constant);
  emit_on(at, form == FORM_LONG ? PSEUDO_STORE_LONG : ISA_SACL, to)->form = form;
}

/* As quick as a load and a store, and ACC is kept. */
static void move_through_hardware_stack(struct cursor *at, struct operand to, struct operand from) {
  emit_on(at, ISA_PSHD, from);
  emit_on(at, ISA_POPD, to);
}

static void expand_move(struct cursor *at, struct insn *move) {
  struct operand to = move->destination, from = move->operand;
  if (from.kind == OPERAND_FRAME_ADDRESS) {
    /* The frame's register cannot point at the object and at the destination at once. */
    bool is_direct =
        to.kind != OPERAND_VARIABLE || (to.variable->is_static && to.variable->reg == NO_REGISTER);
    emit_on(at, PSEUDO_STORE_ADDRESS, is_direct ? to : stack_operand(ISA_UPDATE_NONE))
        ->destination = from;
    if (is_direct)
      return;
    from = stack_operand(ISA_UPDATE_NONE);
  }
  int source = register_of(&from);
  if (register_of(&to) != NO_REGISTER)
    move_to_register(at, register_of(&to), from, move->constant.value);
  else if (from.kind == OPERAND_CONSTANT)
    emit_on(at, ISA_SPLK, to)->constant = (struct constant){from.symbol, from.offset};
  else if (source != NO_REGISTER && source != operand_register(&to))
    emit_register(at, ISA_SAR, source, to)->reg_offset = move->constant.value;
  else if (source == NO_REGISTER && move->words == 1 && !move->constant.value && at->fn->optimizes)
    move_through_hardware_stack(at, to, from);
  else
    move_through_accumulator(at, to, source == NO_REGISTER ? from : spill(at, source, 0), move);
}

static void expand_count(struct cursor *at, struct insn *branch) {
  struct operand counter = branch->operand;
  if (register_of(&counter) != NO_REGISTER) {
    branch->operand = register_operand(register_of(&counter), 0);
    branch->operand.update = ISA_UPDATE_DECREMENT;
    return;
  }
  emit_load_as(at, counter, FORM_ZEXT);
  emit_add_constant(at, -1);
  emit_on(at, ISA_SACL, counter);
  emit(at, ISA_BCND)->condition = ISA_COND_GEQ;
  insn_remove(branch);
}

static void expand_stride(struct cursor *at, struct operand pointer) {
  if (register_of(&pointer) != NO_REGISTER) {
    emit(at, PSEUDO_STRIDE)->reg = (int8_t)register_of(&pointer);
    return;
  }
  struct operand stride = spill(at, FRAME_POINTER, 0);
  emit_load_as(at, pointer, FORM_LOW);
  emit_on(at, ISA_ADDS, stride);
  emit_on(at, ISA_SACL, pointer)->form = FORM_LOW;
}

static void expand_data_use(struct cursor *at, struct insn *insn) {
  int reg = register_of(&insn->operand);
  if (insn_reads(insn) & ISA_RES_MEM) {
    insn->operand = spill(at, reg, 0);
    return;
  }
  insn->operand = variable_operand(variable_new(at->fn, 1));
  struct cursor after = cursor_after(at->fn, insn);
  emit_register(&after, ISA_LAR, reg, insn->operand);
}

/* An argument in a register is loaded on entry, from a variable that takes over its place. */
static void load_arguments(struct function *fn) {
  struct cursor at = cursor_at_start(fn, entry_block(fn));
  at.line = fn->line;
  FOR_EACH (struct variable, parameter, fn->parameters) {
    if (!parameter->is_argument || parameter->reg == NO_REGISTER)
      continue;
    struct variable *home = variable_new(fn, 1);
    home->is_argument = true;
    home->is_static = parameter->is_static;
    home->position = parameter->position;
    emit_register(&at, ISA_LAR, parameter->reg, variable_operand(home));
  }
}

void expand_moves(struct function *fn) {
  load_arguments(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      struct cursor at = cursor_before(fn, insn);
      address_through_register(&insn->operand);
      address_through_register(&insn->destination);
      if (insn->op == PSEUDO_MOVE) {
        expand_move(&at, insn);
        insn_remove(insn);
      } else if (insn->op == PSEUDO_ADD_STRIDE) {
        expand_stride(&at, insn->operand);
        insn_remove(insn);
      } else if (insn->op == ISA_BANZ) {
        expand_count(&at, insn);
      } else if (register_of(&insn->operand) != NO_REGISTER) {
        expand_data_use(&at, insn);
      }
    }
  }
}
