/* Nodes that become RPT and one instruction. A count above the limit on RPT takes several runs,
 * between which interrupts get in. */
#include "select.h"

struct repeat {
  struct insn model;
  int direction;
  struct operand count; /* a variable, if the count is not known */
};

/* With an unknown count the register is lost, so the pointer is a copy. */
static struct operand select_walker(struct selector *s, struct node *address, bool is_lost) {
  if (!is_lost && !is_link_constant(address))
    return select_into(s, address, PLACE_at);
  struct operand at = {.kind = OPERAND_POINTER, .variable = variable_new(s->fn, 1)};
  select_store(s, address, variable_operand(at.variable));
  return at;
}

static void emit_runs(struct selector *s, struct node *last, struct repeat *r) {
  r->model.operand.update = r->direction > 0 ? ISA_UPDATE_INCREMENT : ISA_UPDATE_DECREMENT;
  if (last->op != OP_CONST) {
    emit_on(&s->at, ISA_RPT, r->count);
    emit_like(&s->at, &r->model)->walk = WALK_UNKNOWN;
    return;
  }
  for (int left = (int)last->value + 1, run; left; left -= run) {
    run = MIN(left, (int)max_repeat(s->fn));
    if (r->model.op == ISA_TBLR && left <= (int)last->value)
      emit_add_word_constant(&s->at, (struct constant){NULL, (int)max_repeat(s->fn)});
    if (run > 1)
      emit_number(&s->at, ISA_RPT_IMM, run - 1);
    emit_like(&s->at, &r->model)->walk = run * r->direction;
    r->model.operand.offset += run * r->direction;
    r->model.constant.value += op_words(r->model.op) == 2 ? run : 0;
  }
}

static enum isa_op repeated_op(struct node *node) {
  static const enum isa_op reductions[] = {[REDUCE_SIGNED] = ISA_ADD,
                                           [REDUCE_UNSIGNED] = ISA_ADDS,
                                           [REDUCE_SQUARES] = ISA_SQRA,
                                           [REDUCE_PRODUCTS] = ISA_MAC,
                                           [REDUCE_PRODUCTS_AND_DELAY] = ISA_MACD};
  switch (node->op) {
  case OP_FILL:
    return ISA_SACL;
  case OP_MOVE:
    return is_link_constant(arg(node, 1)) ? ISA_BLDD_FROM : ISA_BLDD_TO;
  case OP_MOVE_PROGRAM:
    return is_link_constant(arg(node, 1)) ? ISA_BLPD : ISA_TBLR;
  case OP_DELAY_LINE:
    return ISA_DMOV;
  default:
    return reductions[node->value & REDUCE_KIND];
  }
}

void select_repeat(struct selector *s, struct node *node) {
  enum isa_op op = repeated_op(node);
  struct node *last = arg(node, 2), *walking = arg(node, op == ISA_BLDD_TO),
              *other = arg(node, op != ISA_BLDD_TO);
  bool descends = op == ISA_DMOV || (node->op == OP_REDUCE && (node->value & REDUCE_DOWNWARDS));
  if (op == ISA_DMOV && is_number(last, 0)) {
    emit_on(&s->at, op, select_into(s, walking, PLACE_at));
    return;
  }
  struct repeat r = {.direction = descends ? -1 : 1};
  r.model = *emit_on(&(struct cursor){.line = s->at.line}, op,
                     select_walker(s, walking, last->op != OP_CONST));
  r.model.sxm = op == ISA_ADD ? NEED_SET : NEED_NOTHING;
  if (op_words(op) == 2)
    r.model.constant = (struct constant){other->symbol, other->symbol ? signed_value(other)
                                                                      : (int32_t)other->value};
  if (last->op != OP_CONST)
    r.count = select_into(s, last, PLACE_ptr);
  if (op == ISA_SACL || op == ISA_TBLR || node->op == OP_REDUCE)
    select_accumulator(s, node->op == OP_REDUCE ? arg(node, 3) : other, FORM_LOW);
  /* Each pass adds the product of the one before. */
  bool multiplies = isa_forms[op].writes & ISA_RES_P;
  if (multiplies)
    emit_number(&s->at, ISA_MPY_IMM, 0);
  emit_runs(s, last, &r);
  if (multiplies)
    emit(&s->at, ISA_APAC);
  store_result(s, node, FORM_LONG);
}

/* The loop stays one instruction to the end, so that no pass changes its timing. */
void select_spin(struct selector *s, struct node *node) {
  struct operand counter = select_walker(s, arg(node, 0), true);
  struct insn *spin = emit_on(&s->at, PSEUDO_SPIN, counter);
  spin->constant.value = (int32_t)node->value;
  spin->walk = WALK_UNKNOWN;
}
