/* Carries out one root. */
#include "search.h"

#include <math.h>

/* A copy that keeps ACC is asked for as if the value were put in memory first. */
static void emit_store(struct search *s, struct item *value, struct destination to,
                       enum place first) {
  to.is_of_root = true;
  if (first == PLACE_mem) {
    copy_item(s, value, to);
    return;
  }
  if (first != PLACE_NONE) {
    if (to.address && !is_leaf(to.address))
      make_ready(s, to.address, PLACE_ar);
    reduce(s, value, first);
  }
  store(s, value, to);
}

/* A volatile load that no user has done. */
static void emit_load(struct search *s, struct item *item, enum place first) {
  if (first == PLACE_mem)
    copy_item(s, item, (struct destination){0});
  else if (first != PLACE_NONE)
    reduce(s, item, first);
  else
    materialize(s, item);
}

/* An instruction that no pass may drop. */
static struct insn *emit_special(struct search *s, enum isa_op op, struct operand operand) {
  struct insn *insn = emit_on(&s->at, op, operand);
  insn->is_fixed = true;
  return insn;
}

static void emit_machine_operation(struct search *s, struct root *root) {
  const struct node *node = root->node;
  struct operand operand = {0}, top = stack_operand(ISA_UPDATE_NONE);
  set_up(s, &(struct leaf){root->operand_count ? root->operands[0] : NULL, PLACE_mem},
         root->operand_count, &operand);
  if (root->result)
    operand = temporary_of(s, root->result, LOW_WORD);
  switch (node->op) {
  case OP_IN:
  case OP_OUT:
    emit_special(s, node->op == OP_IN ? ISA_IN : ISA_OUT, operand)->constant.value =
        (int32_t)node->value;
    break;
  case OP_GET_REGISTER:
  case OP_SET_REGISTER:
    emit_special(s, node->op == OP_GET_REGISTER ? ISA_SAR : ISA_LAR, operand)->reg =
        (int8_t)node->value;
    break;
  case OP_SET_STRIDE:
    emit_register(&s->at, ISA_LAR, FRAME_POINTER, operand);
    break;
  case OP_GET_STATUS: /* a direct SST would store to page 0 */
    emit_special(s, ISA_SST0, top);
    emit_on(&s->at, ISA_PSHD, top);
    emit_on(&s->at, ISA_POPD, operand);
    break;
  default:
    emit_special(s, node->value, operand);
  }
  commit(s);
}

static void test_counter(struct search *s, struct item *counter) {
  const struct border *exit = s->dag->exit;
  int reg = register_at(exit, counter->web);
  if (reg == NO_REGISTER) {
    struct operand word = variable_operand(counter->web->variable);
    emit_on(&s->at, ISA_LACL, word);
    emit_add_constant(&s->at, -1);
    emit_on(&s->at, ISA_SACL, word);
  } else {
    emit_number(&s->at, PSEUDO_STEP, -1)->reg = (int8_t)reg;
    s->now->registers[reg].aim = AIM_UNKNOWN;
  }
  commit(s);
  s->counter = reg == NO_REGISTER ? (struct operand){0} : register_operand(reg, 1);
  s->condition = reg == NO_REGISTER ? ISA_COND_GEQ : ISA_COND_NEQ;
  s->tested = counter;
}

static void emit_branch(struct search *s) {
  if (!s->counter.kind) {
    emit(&s->at, ISA_BCND)->condition = s->condition;
    return;
  }
  emit_on(&s->at, ISA_BANZ, s->counter);
  if (s->out && s->condition == ISA_COND_EQ)
    swap_successors(s->dag->block);
}

static void emit_table_jump(struct search *s, struct item *index, GArray *cases) {
  struct function *fn = s->fn;
  struct constant start = {fn->symbol, 0};
  if (s->out)
    start.symbol = module_add_symbol(fn->module, SYMBOL_LABEL,
                                     arena_printf(fn->arena, "%s$table", fn->symbol->name));
  if (index->op == OP_ADD && is_offset(index->node) && index->use_count == 1 && !index->cells) {
    start.value = signed_value(index->kids[1]->node);
    index = index->kids[0];
  }
  struct operand target = fresh_word(s);
  reduce(s, index, PLACE_low);
  if (s->dag->exit_registers[T_REGISTER])
    reduce(s, s->dag->exit_registers[T_REGISTER], PLACE_t);
  s->has_failed |= s->exit.item || !is_at_hand(s, index, PLACE_low);
  emit_add_word_constant(&s->at, start);
  emit_on(&s->at, ISA_TBLR, target);
  emit_on(&s->at, ISA_LACL, target);
  struct insn *jump = emit(&s->at, ISA_BACC);
  jump->constant.symbol = start.symbol;
  jump->cases = cases;
}

/* Loads leave C and TC alone, so T and ACC may get their values for the exit after the test. */
static void leave_block(struct search *s, struct root *root, enum place first) {
  struct item *t = s->dag->exit_registers[T_REGISTER];
  enum op op = root->node->op;
  if (t && !is_at_hand(s, t, PLACE_t))
    make_ready(s, t, PLACE_mem);
  if (first != PLACE_NONE)
    reduce(s, s->exit.item, first);
  if (op == OP_BRANCH)
    reduce(s, root->operands[0], PLACE_flag);
  else if (op == OP_COUNT)
    test_counter(s, root->operands[0]);
  s->now->locked |= s->counter.kind ? 1u << s->counter.reg : 0;
  struct operand counter = s->counter;
  if (s->exit.item)
    reduce(s, s->exit.item, s->exit.place);
  if (t)
    reduce(s, t, PLACE_t);
  s->has_failed |=
      (s->exit.item && !is_at_hand(s, s->exit.item, s->exit.place)) ||
      (op != OP_JUMP && (s->tested != root->operands[0] || !operand_equal(&counter, &s->counter)));
  if (op != OP_JUMP && !s->has_failed)
    emit_branch(s);
}

static void emit_return(struct search *s, struct root *root) {
  if (root->operand_count)
    reduce(s, root->operands[0], place_of_form(root->node->value));
  emit(&s->at, PSEUDO_LEAVE);
  emit(&s->at, ISA_RET)->reads_accumulator = root->operand_count;
}

static struct destination destination_of(struct root *root) {
  if (root->kind == ROOT_SET_VARIABLE)
    return (struct destination){
        .operand = operand_plus(variable_operand(root->web->variable), (int)root->half)};
  if (root->operand_count == 1)
    return (struct destination){.operand = stack_operand(ISA_UPDATE_INCREMENT)};
  bool is_volatile = root->node->op == OP_STORE && root->node->is_volatile;
  return (struct destination){.address = root->operands[0],
                              .operand.volatile_order = is_volatile ? root->index + 1 : 0};
}

static void emit_node(struct search *s, struct root *root, enum place first) {
  switch (root->node->op) {
  case OP_LOAD:
  case OP_LOAD_PROGRAM:
    return emit_load(s, root->result, first);
  case OP_CALL:
    return select_call(s);
  case OP_PASS_STRUCT:
    return select_struct_argument(s);
  case OP_ASM:
    return select_assembly(s);
  case OP_SPIN:
    return select_spin(s);
  case OP_JUMP:
  case OP_BRANCH:
  case OP_COUNT:
    return leave_block(s, root, first);
  case OP_TABLE:
    return emit_table_jump(s, root->operands[0], root->node->cases);
  case OP_RETURN:
    return emit_return(s, root);
  case OP_UNREACHABLE:
    return;
  default:
    return has_trait(root->node, REPEATS) ? select_repeat(s) : emit_machine_operation(s, root);
  }
}

static void compute_stepwise(struct search *s) {
  bool feeds_exit = s->root == s->dag->terminator;
  FOR_EACH (struct item, item, s->dag->items) {
    if (!(item->users & s->root->bit || (feeds_exit && item->feeds_exit)) || !item->kids[0] ||
        item->own_cell || item->producer || item->is_condition || item->op == OP_STRIDE)
      continue;
    s->effort = 0;
    if (isfinite(choose(s, item, memory_place(item))->cost) && !item->source.holder)
      materialize(s, item);
  }
}

void carry_out(struct search *s, struct move move) {
  struct root *root = s->root = move.root;
  s->latest_volatile = NULL;
  s->tested = NULL;
  s->counter = (struct operand){0};
  s->has_failed = s->has_protected = false;
  s->pinned = s->effort = 0;
  s->stamp++;
  if (root->line.line)
    s->at.line = root->line;
  if (move.is_stepwise)
    compute_stepwise(s);
  hasten(s);
  if (root->kind == ROOT_SET_REGISTER)
    fill_register(s, root->reg, root->operands[0]);
  else if (stored_item(root))
    emit_store(s, stored_item(root), destination_of(root), move.first);
  else
    emit_node(s, root, move.first);
  commit(s);
  s->now->done |= root->bit;
  s->has_failed |= (root->after & s->goal & ~s->now->done) != 0;
}
