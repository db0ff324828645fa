/* What each instruction does to the known contents of ACC and T. */
#include "contents.h"

enum { EXTENDED = FORM_SEXT | FORM_ZEXT };

static bool constant_loaded(const struct insn *insn, struct contents *out) {
  if (insn->form == FORM_LOW || insn->constant.symbol) {
    contents_learn(out,
                   (struct operand){.kind = OPERAND_CONSTANT,
                                    .symbol = insn->constant.symbol,
                                    .offset = (int16_t)insn->constant.value},
                   FORM_LOW);
    return insn->form == FORM_LOW;
  }
  int32_t value = (int32_t)((uint32_t)insn->constant.value << insn->shift);
  contents_learn(out, number_operand((int16_t)value), FORM_LOW);
  contents_learn(out, number_operand(value >> WORD_BITS), FORM_HIGH);
  out->shape =
      (value == (int16_t)value ? FORM_SEXT : 0) | (value == (uint16_t)value ? FORM_ZEXT : 0);
  return true;
}

bool contents_loaded(const struct insn *insn, struct contents *out) {
  out->count = out->shape = 0;
  if (insn->op == ISA_LACL_IMM || insn->op == ISA_LACC_IMM)
    return constant_loaded(insn, out);
  switch (is_trackable(&insn->operand) ? insn->op : ISA_NOP) {
  case ISA_LACC:
    contents_learn(out, insn->operand, FORM_LOW);
    out->shape = FORM_SEXT;
    return insn->form == FORM_SEXT;
  case ISA_LACL:
    contents_learn(out, insn->operand, FORM_LOW);
    out->shape = insn->form == FORM_LOW ? 0 : FORM_ZEXT;
    return true;
  case ISA_LACC_16:
    contents_learn(out, insn->operand, FORM_HIGH);
    out->shape = insn->form == FORM_HIGH ? 0 : FORM_SHIFTED;
    return true;
  case PSEUDO_LOAD_LONG:
    contents_learn(out, insn->operand, FORM_LOW);
    contents_learn(out, operand_plus(insn->operand, 1), FORM_HIGH);
    return true;
  case ISA_LT:
    contents_learn(out, insn->operand, FORM_T);
    return true;
  default:
    return false;
  }
}

static bool contents_stored(const struct insn *insn, struct contents *out) {
  out->count = out->shape = 0;
  if (insn->shift || !is_trackable(&insn->operand))
    return false;
  if (insn->op == ISA_SACL || insn->op == PSEUDO_STORE_LONG)
    contents_learn(out, insn->operand, FORM_LOW);
  if (insn->op == ISA_SACH || insn->op == PSEUDO_STORE_LONG)
    contents_learn(out, operand_plus(insn->operand, insn->op != ISA_SACH), FORM_HIGH);
  return out->count;
}

bool is_redundant(const struct function *fn, const struct contents *contents,
                  const struct insn *insn) {
  struct contents goal;
  /* Unoptimized code reads and writes its variables as the source does, for the debugger. */
  return (fn->optimizes || is_temporary(&insn->operand)) &&
         (contents_loaded(insn, &goal) || contents_stored(insn, &goal)) &&
         contents_include(contents, &goal);
}

uint8_t shape_after(const struct insn *insn, uint8_t shape) {
  bool is_small = !insn->constant.symbol && (uint16_t)insn->constant.value <= INT16_MAX;
  switch (insn->shift ? ISA_NOP : insn->op) {
  case ISA_AND:
    return FORM_ZEXT;
  case ISA_AND_IMM:
    return is_small ? EXTENDED : FORM_ZEXT;
  case ISA_OR:
  case ISA_XOR:
    return shape & FORM_ZEXT;
  case ISA_OR_IMM:
  case ISA_XOR_IMM:
    return shape & (is_small ? EXTENDED : FORM_ZEXT);
  case ISA_SFR:
    return shape & FORM_ZEXT ? EXTENDED : insn->sxm == NEED_SET ? shape & FORM_SEXT : 0;
  case ISA_CMPL:
    return shape & FORM_SEXT;
  default:
    return 0;
  }
}

void contents_apply(const struct function *fn, struct contents *contents, const struct insn *insn) {
  if (!is_redundant(fn, contents, insn)) {
    uint32_t writes = insn_writes(insn);
    for (unsigned i = contents->count; i-- > 0;) {
      const struct copy *copy = &contents->copies[i];
      if (writes & (copy->place == FORM_T ? ISA_RES_T : ISA_RES_ACC) ||
          may_change_word(insn, &copy->word))
        contents_forget(contents, i);
    }
    if (writes & ISA_RES_ACC)
      contents->shape = shape_after(insn, contents->shape);
  }
  struct contents news;
  if (contents_loaded(insn, &news) || contents_stored(insn, &news)) {
    contents->shape |= news.shape;
    for (unsigned i = 0; i < news.count; i++)
      contents_learn(contents, news.copies[i].word, news.copies[i].place);
  }
  if (insn->op == ISA_SACL)
    contents->shape |= insn->form & EXTENDED;
}
