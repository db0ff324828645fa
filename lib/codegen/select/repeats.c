/* Nodes that become RPT and one instruction. A count above the limit on RPT takes several runs,
 * between which interrupts get in. */
#include "search.h"

struct repeat {
  struct insn model;
  int direction;
  struct operand count; /* a variable, if the count is not known */
};

static void emit_runs(struct search *s, const struct node *last, struct repeat *r) {
  r->model.operand.update = r->direction > 0 ? ISA_UPDATE_INCREMENT : ISA_UPDATE_DECREMENT;
  if (!last) {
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

/* RPT reads its count before the register for the next instruction is in place, so it must not go
 * through that register. */
static void bring_into_frame(struct search *s, struct item *count) {
  make_ready(s, count, PLACE_slot);
  if (!s->has_failed && !has_temporary(s, count))
    copy_item(s, count, (struct destination){0});
}

void select_repeat(struct search *s) {
  struct root *root = s->root;
  struct node *node = root->node;
  enum isa_op op = repeated_op(node);
  struct item *last = root->operands[2], *walking = root->operands[op == ISA_BLDD_TO],
              *other = root->operands[op != ISA_BLDD_TO];
  bool is_counted = last->op == OP_CONST, is_single = op == ISA_DMOV && is_number(last->node, 0);
  bool descends = op == ISA_DMOV || (node->op == OP_REDUCE && (node->value & REDUCE_DOWNWARDS));
  struct leaf leaves[] = {{walking, is_single && is_leaf(walking) ? PLACE_NONE : PLACE_ar},
                          {node->op == OP_REDUCE ? root->operands[3] : other, PLACE_low}};
  bool needs_acc = op == ISA_SACL || op == ISA_TBLR || node->op == OP_REDUCE;
  leaves[1].place = words_of(leaves[1].item) == 2 ? PLACE_acc : PLACE_low;
  struct operand walker;
  if (!is_counted)
    bring_into_frame(s, last);
  set_up(s, leaves, 1 + needs_acc, &walker);
  if (s->has_failed)
    return;
  if (is_single) {
    emit_on(&s->at, op, operand_at(s, walking));
    return;
  }
  struct repeat r = {.direction = descends ? -1 : 1};
  if (!is_counted) {
    s->pinned = 0;
    r.count = temporary_of(s, last, LOW_WORD);
    walker = give_up_register(s, walking);
    s->has_failed |= needs_acc && !is_at_hand(s, leaves[1].item, leaves[1].place);
  }
  r.model = *emit_on(&(struct cursor){.line = s->at.line}, op, walker);
  r.model.sxm = op == ISA_ADD ? NEED_SET : NEED_NOTHING;
  if (op_words(op) == 2)
    r.model.constant =
        (struct constant){other->node->symbol, other->node->symbol ? signed_value(other->node)
                                                                   : (int32_t)other->node->value};
  /* Each pass adds the product of the one before. */
  bool multiplies = isa_forms[op].writes & ISA_RES_P;
  if (multiplies)
    emit_number(&s->at, ISA_MPY_IMM, 0);
  emit_runs(s, is_counted ? last->node : NULL, &r);
  if (multiplies)
    emit(&s->at, ISA_APAC);
  commit(s);
  if (root->result)
    hold(s, root->result, PLACE_acc);
}

/* The loop stays one instruction to the end, so that no pass changes its timing. */
void select_spin(struct search *s) {
  struct item *last = s->root->operands[0];
  protect(s);
  make_ready(s, last, PLACE_ar);
  if (s->has_failed)
    return;
  struct insn *spin = emit_on(&s->at, PSEUDO_SPIN, give_up_register(s, last));
  spin->constant.value = (int32_t)s->root->node->value;
  spin->walk = WALK_UNKNOWN;
}
