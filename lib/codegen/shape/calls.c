/* Makes a node of each argument that a call passes in memory, so that it is scheduled like a store:
 *
 *     CALL f, a, b      ==>     PASS b; PASS a; CALL f
 *
 * By TI's convention the caller pushes the arguments from right to left, and removes them. A
 * private function has chosen to take some in registers, which the call keeps, and takes the others
 * in its static frame if it has one. A call in tail position becomes a jump, and asm() statements
 * in a row become one, so that nothing gets between them. */
#include "passes.h"

struct function *private_callee(struct node *call) {
  struct node *target = arg(call, 0);
  struct function *callee =
      target->op == OP_SYMBOL && !target->value ? known_function(target->symbol) : NULL;
  return callee && callee->is_private ? callee : NULL;
}

bool repeats_struct(const struct function *fn, struct node *pass) {
  return is_link_constant(arg(pass, 0)) && is_worth_repeating(fn, pass->value);
}

unsigned registers_clobbered_by(const struct function *fn, struct node *node) {
  bool is_unseen = (node->op == OP_ASM && node->value == ASM_OPAQUE) ||
                   (node->op == OP_PASS_STRUCT && !repeats_struct(fn, node));
  if (node->op == OP_CALL)
    return effects_of_call(arg(node, 0)->symbol).clobbered_registers;
  return is_unseen ? effects_of_call(NULL).clobbered_registers : 0;
}

static struct variable *private_parameter(struct node *call, unsigned index) {
  const struct function *callee = private_callee(call);
  return callee ? callee->parameters->pdata[index - 1] : NULL;
}

static bool is_pushed(struct node *call, unsigned index) {
  struct variable *parameter = private_parameter(call, index);
  return !parameter || (parameter->is_argument && !parameter->is_static);
}

/* Our own arguments, passed on as they lie. */
static bool forwards_arguments(const struct function *fn, struct node *call) {
  int position = 0;
  for (unsigned i = 1; i < call->argument_count; i++) {
    struct node *value = arg(call, i);
    if (!is_pushed(call, i))
      continue;
    position -= value->words;
    if (chooses_convention(fn) || value->op != OP_PARAMETER || value->variable->is_static ||
        value->variable->position != position)
      return false;
  }
  return true;
}

static bool is_tail_call(const struct function *fn, struct node *call) {
  if (!(call->value & CALL_MAY_JUMP) || arg(call, 0)->op != OP_SYMBOL || fn->has_fixed_frame ||
      fn->is_handler || fn->is_reset)
    return false;
  if (effects_of_call(arg(call, 0)->symbol).clobbered_registers & preserved_registers(fn))
    return false;
  struct node *exit = call->next;
  if (exit->op == OP_JUMP && !call->uses)
    exit = successor(exit->block, 0)->first_node;
  if (exit->op != OP_RETURN || !forwards_arguments(fn, call))
    return false;
  bool has_our_form = exit->value == FORM_LONG || exit->value == FORM_LOW ||
                      (private_callee(call) ? private_callee(call)->result_form == exit->value
                                            : call->value & CALL_EXTENDS_ALIKE && !fn->is_private);
  return !exit->argument_count || (arg(exit, 0) == call && has_our_form);
}

static void end_with_tail_call(struct function *fn, struct node *call) {
  struct block *block = call->block;
  node_remove(block->last_node);
  if (block->successors->len)
    edge_remove(block, successor(block, 0));
  node_add(&(struct builder){fn, block, NULL, call->line}, OP_UNREACHABLE, 0, 0, NULL);
}

/* Returns the number of words pushed. */
static unsigned pass_argument(struct builder *b, struct node *call, unsigned index, bool jumps) {
  struct node *value = arg(call, index);
  struct variable *parameter = private_parameter(call, index);
  if (value->op == OP_STRUCT)
    return NODE_ADD(b, OP_PASS_STRUCT, 0, arg(value, 0))->value = value->value;
  if (is_pushed(call, index) && !jumps) {
    NODE_ADD(b, OP_PASS, 0, value);
    return value->words;
  }
  if (is_pushed(call, index)) {
    value->variable->is_object = true; /* so that it stays as it is */
  } else if (parameter->is_argument) {
    struct function *callee = private_callee(call);
    int offset = (int)callee->argument_words + parameter->position;
    NODE_ADD(b, OP_PASS, 0, symbol_node(b->fn, callee->static_frame, offset), value);
  }
  return 0;
}

static void lower_call(struct function *fn, struct node *call) {
  struct function *callee = private_callee(call);
  bool jumps = is_tail_call(fn, call);
  struct builder b = builder_at(fn, call);
  g_autoptr(GPtrArray) kept = g_ptr_array_new();
  unsigned pushed = 0;
  for (unsigned i = call->argument_count; --i;)
    pushed += pass_argument(&b, call, i, jumps);
  for (unsigned i = 0; i < call->argument_count; i++) {
    const struct variable *parameter = i ? private_parameter(call, i) : NULL;
    if (!i || (parameter && (parameter->reg != NO_REGISTER || parameter == callee->in_accumulator)))
      g_ptr_array_add(kept, arg(call, i));
  }
  struct node *bare = node_add(&b, OP_CALL, call->words, kept->len, (struct node **)kept->pdata);
  bare->value = jumps ? CALL_JUMPS : 0;
  bare->pushed_words = pushed;
  bare->facts = call->facts;
  node_replace(call, bare);
  if (jumps)
    end_with_tail_call(fn, bare);
}

static void join_assembly(struct function *fn, struct node *node) {
  struct node *first = node->prev;
  while (first && node_is_pure(first))
    first = first->prev;
  if (!first || first->op != OP_ASM || first->uses)
    return;
  node->text = arena_printf(fn->arena, "%s%s%s", first->text,
                            *first->text && *node->text ? "\n" : "", node->text);
  node->value = first->value == ASM_OPAQUE ? ASM_OPAQUE : node->value;
  node->line = first->line;
  node_remove(first);
}

void lower_calls(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if (node->op == OP_GET_REGISTER || node->op == OP_SET_REGISTER)
        fn->reserved_registers |= 1 << node->value;
      if (node->op == OP_ASM)
        join_assembly(fn, node);
      if (node->op == OP_CALL)
        lower_call(fn, node);
    }
  }
  cfg_analyze(fn);
  nodes_sweep(fn);
}
