/* Selection stores every root and loads it again. Here each instruction makes use of what ACC and T
 * are known to hold already. */
#include "contents.h"

enum { MAX_SCAN = 24 };

static struct operand constant_of(const struct insn *insn) {
  return (struct operand){.kind = OPERAND_CONSTANT,
                          .symbol = insn->constant.symbol,
                          .offset = (int16_t)insn->constant.value};
}

static void store_constant_from_accumulator(const struct contents *contents, struct insn *insn) {
  bool is_low = contents_hold(contents, constant_of(insn), FORM_LOW);
  if (is_low || contents_hold(contents, constant_of(insn), FORM_HIGH)) {
    insn->op = is_low ? ISA_SACL : ISA_SACH;
    insn->constant = (struct constant){0};
  }
}

/* The near load that ACC goes back to, through instructions that would keep it in `shape`. */
static struct insn *source_of_accumulator(const struct insn *user, uint8_t shape) {
  struct insn *insn = user->prev;
  for (unsigned i = 0; insn && i < MAX_SCAN; i++, insn = insn->prev) {
    if (insn_writes(insn) & ISA_RES_ACC && !(shape_after(insn, shape) & shape))
      return insn->op == ISA_LACL && insn->form == FORM_LOW ? insn : NULL;
  }
  return NULL;
}

/* A word is in ACC, but is loaded to have it extended. If it came there by a load, that load can
 * extend it. Else it is read from where the program has stored it, which saves a temporary. */
static void extend_earlier(struct contents *contents, struct insn *load) {
  struct contents goal;
  if (!contents_loaded(load, &goal) || !(goal.shape & (FORM_SEXT | FORM_ZEXT)) ||
      !load->operand.kind || contents_include(contents, &goal) ||
      !contents_hold(contents, load->operand, FORM_LOW))
    return;
  struct insn *writer = source_of_accumulator(load, goal.shape);
  if (writer) {
    writer->op = load->op;
    writer->sxm = load->sxm;
    writer->form = contents->shape = goal.shape;
    return;
  }
  for (unsigned i = 0; i < contents->count && is_temporary(&load->operand); i++) {
    const struct copy *copy = &contents->copies[i];
    if (copy->place == FORM_LOW && copy->word.kind == OPERAND_DIRECT)
      load->operand = copy->word;
  }
}

void move_by_accumulator(struct insn *push) {
  push->op = ISA_LACL;
  push->next->op = ISA_SACL;
  push->form = push->next->form = FORM_LOW;
}

/* Returns whether the PSHD is of no more use. */
static bool move_from_accumulator(const struct contents *contents, struct insn *push) {
  if (push->operand.volatile_order)
    return false;
  if (contents_hold(contents, push->operand, FORM_LOW))
    move_by_accumulator(push);
  else if (contents_hold(contents, push->operand, FORM_HIGH))
    push->next->op = ISA_SACH;
  return push->next->op == ISA_SACH;
}

/* The sign of a word that is in ACC needs no BIT. Returns whether the branch now does without. */
static bool test_sign_in_accumulator(const struct contents *contents, struct insn *test) {
  struct insn *branch = test->next;
  bool is_held = contents_hold(contents, test->operand, FORM_HIGH) ||
                 (contents_hold(contents, test->operand, FORM_LOW) && contents->shape & FORM_SEXT);
  if (!is_held || test->constant.value || test->shift || test->operand.volatile_order || !branch ||
      branch->op != ISA_BCND)
    return false;
  branch->condition = branch->condition == ISA_COND_TC ? ISA_COND_LT : ISA_COND_GEQ;
  return true;
}

/* A constant is loaded to be combined with a word that ACC holds, and can be the operand instead.
 * Returns whether the load is of no more use. */
static bool combine_with_accumulator(const struct contents *contents, struct insn *load) {
  struct insn *user = load->next;
  if (!user || load->constant.symbol || user->operand.volatile_order ||
      !is_temporary(&user->operand) || !contents_hold(contents, user->operand, FORM_LOW) ||
      !(user->op == ISA_AND || (user->op == ISA_OR && contents->shape & FORM_ZEXT)))
    return false;
  user->op = user->op == ISA_AND ? ISA_AND_IMM : ISA_OR_IMM;
  user->operand = (struct operand){0};
  user->constant = load->constant;
  return true;
}

/* Lets `insn` use what ACC holds. Returns whether that has made it needless. */
static bool use_contents(struct contents *contents, struct insn *insn) {
  switch (insn->op) {
  case ISA_SPLK:
    store_constant_from_accumulator(contents, insn);
    return false;
  case ISA_PSHD:
    return move_from_accumulator(contents, insn);
  case ISA_LACL_IMM:
    return combine_with_accumulator(contents, insn);
  case ISA_BIT:
    return test_sign_in_accumulator(contents, insn);
  default:
    extend_earlier(contents, insn);
    return false;
  }
}

void remove_redundant(struct function *fn) {
  g_autofree struct contents *at_ends = contents_analyze(fn, contents_apply);
  FOR_EACH (struct block, block, fn->blocks) {
    struct contents contents = contents_on_entry(at_ends, block);
    FOR_LIST (struct insn, insn, block->first) {
      bool is_replaced = fn->optimizes && use_contents(&contents, insn);
      bool goes = is_replaced || is_redundant(fn, &contents, insn);
      if (!is_replaced)
        contents_apply(fn, &contents, insn);
      if (goes)
        insn_remove(insn);
    }
  }
  remove_dead_code(fn);
}
