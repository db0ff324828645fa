/* The code of a call, once shape/calls.c has made roots of the arguments that go to memory. */
#include "search.h"

static void lose_registers(struct search *s) {
  commit(s);
  for (int reg = 0; reg < ISA_AR_COUNT; reg++) {
    if (s->root->clobbered_registers >> reg & 1)
      s->now->registers[reg] = (struct pointer){0};
  }
  s->now->locked &= ~s->root->clobbered_registers;
}

/* Returns the set of registers. What goes in ACC, if anything, is left in `in_acc`. */
static unsigned load_arguments(struct search *s, const struct function *callee,
                               struct leaf *in_acc) {
  struct item **next = s->root->operands + 1;
  unsigned registers = 0;
  for (unsigned i = 0; callee && i < callee->parameters->len; i++) {
    const struct variable *parameter = callee->parameters->pdata[i];
    if (parameter == callee->in_accumulator) {
      *in_acc = (struct leaf){*next++, place_of_form(callee->accumulator_form)};
    } else if (parameter->reg != NO_REGISTER) {
      fill_register(s, parameter->reg, *next++);
      registers |= 1u << parameter->reg;
    }
  }
  return registers;
}

void select_call(struct search *s) {
  struct root *root = s->root;
  const struct node *call = root->node, *target = root->operands[0]->node;
  const struct function *callee = private_callee(root->node);
  bool is_direct = is_leaf(root->operands[0]) && is_link_constant(target);
  struct leaf in_acc = {is_direct ? NULL : root->operands[0], PLACE_low};
  unsigned registers = load_arguments(s, callee, &in_acc);
  set_up(s, &in_acc, in_acc.item != NULL, NULL);
  if (call->value & CALL_JUMPS)
    emit(&s->at, PSEUDO_LEAVE);
  struct insn *insn = is_direct ? emit_call_to(&s->at, target->symbol) : emit(&s->at, ISA_CALA);
  if (is_direct)
    insn->constant.value = target->symbol ? signed_value(target) : (int32_t)target->value;
  insn->reads_accumulator = is_direct && in_acc.item;
  insn->argument_registers = registers;
  if (call->value & CALL_JUMPS)
    insn->op = ISA_B;
  else if (call->pushed_words)
    emit_number(&s->at, PSEUDO_ADJUST_STACK, -(int32_t)call->pushed_words);
  lose_registers(s);
  const struct function *known = target->value ? NULL : known_function(target->symbol);
  if (root->result && !(call->value & CALL_JUMPS))
    hold(s, root->result,
         call->words == 2 ? PLACE_acc
         : known && known->result_form && known->result_form != FORM_LONG
             ? place_of_form(known->result_form)
             : PLACE_low);
}

void select_struct_argument(struct search *s) {
  struct function *fn = s->fn;
  struct item *address = s->root->operands[0];
  struct operand push = stack_operand(ISA_UPDATE_INCREMENT);
  unsigned words = s->root->node->value;
  if (!s->root->clobbered_registers) {
    for (unsigned done = 0, run; done < words; done += run) {
      run = MIN(words - done, max_repeat(fn));
      emit_number(&s->at, ISA_RPT_IMM, (int32_t)run - 1);
      emit_on(&s->at, ISA_BLDD_FROM, push)->constant =
          (struct constant){address->node->symbol, signed_value(address->node) + (int)done};
    }
    return;
  }
  struct operand room = fresh_word(s);
  emit_register(&s->at, ISA_SAR, STACK_POINTER, room);
  emit_number(&s->at, PSEUDO_ADJUST_STACK, (int32_t)words);
  emit_on(&s->at, ISA_SPLK, push)->constant.value = (int32_t)words;
  commit(s);
  store(s, address, (struct destination){.operand = push});
  emit_on(&s->at, ISA_LACL, room);
  emit_on(&s->at, ISA_SACL, push);
  commit(s);
  protect(s);
  emit_call_to(&s->at, runtime_function(fn->module, "___c2xx_move"));
  emit_number(&s->at, PSEUDO_ADJUST_STACK, -3)->is_fixed = true; /* more arguments may follow */
  lose_registers(s);
}

void select_assembly(struct search *s) {
  const struct node *node = s->root->node;
  protect(s);
  emit_number(&s->at, PSEUDO_ASM, (int32_t)node->value)->text = node->text;
  lose_registers(s);
  if (s->root->result)
    hold(s, s->root->result, PLACE_acc);
}
