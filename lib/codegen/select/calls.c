/* Calls. By TI's convention the caller pushes the arguments from right to left and removes them. A
 * private function takes one in ACC, and the others in its static frame if it has one. */
#include "select.h"

static struct function *callee_of(struct node *call) {
  struct node *target = arg(call, 0);
  return target->op == OP_SYMBOL && !target->value ? known_function(target->symbol) : NULL;
}

/* The callee's parameter for an argument, if the callee is private. The parts of a wide integer are
 * listed in opposite orders, so the position decides. */
static struct variable *private_parameter(struct node *call, unsigned index) {
  struct function *callee = callee_of(call);
  if (!callee || !callee->is_private)
    return NULL;
  int position = 0;
  for (unsigned i = 1; i <= index; i++) {
    if (callee->parameters->pdata[i - 1] != callee->in_accumulator)
      position -= arg(call, i)->words;
    else if (i == index)
      return callee->in_accumulator;
  }
  FOR_EACH (struct variable, parameter, callee->parameters) {
    if (parameter->is_argument && parameter->position == position)
      return parameter;
  }
  internal_error("a call of %s does not fit its parameters", callee->symbol->name);
}

static bool is_pushed(struct node *call, unsigned index) {
  struct variable *parameter = private_parameter(call, index);
  return !parameter || (parameter->is_argument && !parameter->is_static);
}

/* Our own arguments, passed on as they lie. */
static bool forwards_arguments(struct node *call) {
  int position = 0;
  for (unsigned i = 1; i < call->argument_count; i++) {
    struct node *value = arg(call, i);
    if (!is_pushed(call, i))
      continue;
    position -= value->words;
    if (value->op != OP_PARAMETER || !value->variable->is_argument || value->variable->is_static ||
        value->variable->position != position)
      return false;
  }
  return true;
}

bool is_tail_call(const struct function *fn, struct node *call) {
  if (call->op != OP_CALL || !(call->value & CALL_MAY_JUMP) || arg(call, 0)->op != OP_SYMBOL ||
      fn->has_fixed_frame || fn->is_handler || fn->is_reset)
    return false;
  if (effects_of_call(arg(call, 0)->symbol).clobbered_registers & preserved_registers(fn))
    return false;
  struct node *exit = call->next;
  if (exit->op == OP_JUMP && !call->uses)
    exit = successor(exit->block, 0)->first_node;
  if (exit->op != OP_RETURN || !forwards_arguments(call))
    return false;
  const struct function *callee = callee_of(call);
  bool has_our_form = exit->value == FORM_LONG || exit->value == FORM_LOW ||
                      ((call->value & CALL_EXTENDS_ALIKE) && !(callee && callee->is_private));
  return !exit->argument_count || (arg(exit, 0) == call && has_our_form);
}

static void push_struct(struct selector *s, struct node *node) {
  struct function *fn = s->fn;
  struct node *address = arg(node, 0);
  struct operand push = stack_operand(ISA_UPDATE_INCREMENT);
  if (is_link_constant(address) && is_worth_repeating(fn, node->value)) {
    for (unsigned done = 0, run; done < node->value; done += run) {
      run = MIN(node->value - done, max_repeat(fn));
      emit_number(&s->at, ISA_RPT_IMM, (int32_t)run - 1);
      emit_on(&s->at, ISA_BLDD_FROM, push)->constant =
          (struct constant){address->symbol, signed_value(address) + (int)done};
    }
    return;
  }
  struct operand room = variable_operand(variable_new(fn, 1));
  emit_register(&s->at, ISA_SAR, STACK_POINTER, room);
  emit_number(&s->at, PSEUDO_ADJUST_STACK, (int32_t)node->value);
  emit_move(&s->at, push, number_operand((int32_t)node->value), 1);
  select_into(s, address, PLACE_push);
  emit_move(&s->at, push, room, 1);
  emit_call_to(&s->at, runtime_function(fn->module, "___c2xx_move"));
  emit_number(&s->at, PSEUDO_ADJUST_STACK, -3)->is_fixed = true; /* more arguments may follow */
}

/* Returns the number of words pushed. */
static unsigned pass_argument(struct selector *s, struct node *call, unsigned index, bool jumps) {
  struct node *value = arg(call, index);
  struct variable *parameter = private_parameter(call, index);
  if (value->op == OP_STRUCT) {
    push_struct(s, value);
    return value->value;
  }
  if (is_pushed(call, index) && !jumps) {
    select_into(s, value, PLACE_push);
    return value->words;
  }
  if (is_pushed(call, index)) {
    value->variable->is_object = true; /* so that it stays as it is */
  } else if (parameter->is_argument) {
    struct function *callee = callee_of(call);
    select_store(
        s, value,
        direct_operand(callee->static_frame, (int)callee->argument_words + parameter->position));
  }
  return 0;
}

static enum form result_form(struct node *call) {
  const struct function *callee = callee_of(call);
  return call->words == 2                ? FORM_LONG
         : callee && callee->result_form ? callee->result_form
                                         : FORM_LOW;
}

void select_call(struct selector *s, struct node *call) {
  bool jumps = is_tail_call(s->fn, call);
  struct function *callee = callee_of(call);
  struct node *target = arg(call, 0), *in_accumulator = NULL;
  unsigned pushed = 0;
  for (unsigned i = call->argument_count; --i;) {
    pushed += pass_argument(s, call, i, jumps);
    if (callee && callee->in_accumulator && private_parameter(call, i) == callee->in_accumulator)
      in_accumulator = arg(call, i);
  }
  if (in_accumulator || !is_link_constant(target))
    select_accumulator(s, in_accumulator ? in_accumulator : target, FORM_LOW);
  if (jumps)
    emit(&s->at, PSEUDO_LEAVE);
  struct insn *insn =
      is_link_constant(target) ? emit_call_to(&s->at, target->symbol) : emit(&s->at, ISA_CALA);
  if (is_link_constant(target))
    insn->constant.value = target->symbol ? signed_value(target) : (int32_t)target->value;
  insn->reads_accumulator = in_accumulator;
  if (jumps) {
    insn->op = ISA_B;
    return;
  }
  if (pushed)
    emit_number(&s->at, PSEUDO_ADJUST_STACK, -(int32_t)pushed);
  store_result(s, call, result_form(call));
}
