/* A forward data-flow analysis of the contents of ACC and T. */
#include "contents.h"

#include <string.h>

enum { UNREACHED = UINT8_MAX, EXTENDED = FORM_SEXT | FORM_ZEXT };

bool contents_hold(const struct contents *contents, struct operand word, enum form place) {
  for (unsigned i = 0; i < contents->count; i++) {
    if (contents->copies[i].place == place && operand_equal(&contents->copies[i].word, &word))
      return true;
  }
  return false;
}

bool contents_include(const struct contents *all, const struct contents *part) {
  for (unsigned i = 0; i < part->count; i++) {
    if (!contents_hold(all, part->copies[i].word, part->copies[i].place))
      return false;
  }
  return !(part->shape & ~all->shape);
}

static void forget(struct contents *contents, unsigned index) {
  struct copy *copy = &contents->copies[index];
  memmove(copy, copy + 1, (--contents->count - index) * sizeof *copy);
}

static void learn(struct contents *contents, struct operand word, enum form place) {
  if (contents_hold(contents, word, place))
    return;
  if (contents->count == MAX_COPIES)
    forget(contents,
           MAX_COPIES / 2); /* the oldest may be a constant, and the newest is wanted next */
  contents->copies[contents->count++] = (struct copy){word, place};
}

static bool is_trackable(const struct operand *operand) {
  return !operand->volatile_order && operand->kind != OPERAND_STACK && !operand->update;
}

static bool constant_loaded(const struct insn *insn, struct contents *out) {
  if (insn->form == FORM_LOW || insn->constant.symbol) {
    learn(out,
          (struct operand){.kind = OPERAND_CONSTANT,
                           .symbol = insn->constant.symbol,
                           .offset = (int16_t)insn->constant.value},
          FORM_LOW);
    return insn->form == FORM_LOW;
  }
  int32_t value = (int32_t)((uint32_t)insn->constant.value << insn->shift);
  learn(out, number_operand((int16_t)value), FORM_LOW);
  learn(out, number_operand(value >> WORD_BITS), FORM_HIGH);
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
    learn(out, insn->operand, FORM_LOW);
    out->shape = FORM_SEXT;
    return insn->form == FORM_SEXT;
  case ISA_LACL:
    learn(out, insn->operand, FORM_LOW);
    out->shape = insn->form == FORM_LOW ? 0 : FORM_ZEXT;
    return true;
  case ISA_LACC_16:
    learn(out, insn->operand, FORM_HIGH);
    out->shape = insn->form == FORM_HIGH ? 0 : FORM_SHIFTED;
    return true;
  case PSEUDO_LOAD_LONG:
    learn(out, insn->operand, FORM_LOW);
    learn(out, operand_plus(insn->operand, 1), FORM_HIGH);
    return true;
  case ISA_LT:
    learn(out, insn->operand, FORM_T);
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
    learn(out, insn->operand, FORM_LOW);
  if (insn->op == ISA_SACH || insn->op == PSEUDO_STORE_LONG)
    learn(out, operand_plus(insn->operand, insn->op != ISA_SACH), FORM_HIGH);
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

static bool is_spoiled(const struct copy *copy, const struct insn *insn, uint32_t writes) {
  const struct operand *word = &copy->word;
  if (writes & (copy->place == FORM_T ? ISA_RES_T : ISA_RES_ACC))
    return true;
  if (word->kind == OPERAND_CONSTANT)
    return false;
  if (word->kind == OPERAND_REGISTER && insn_registers_written(insn) >> word->reg & 1)
    return true;
  if (insn->op == PSEUDO_ASM || insn->walk || insn->op == ISA_BLDD_TO || insn->op == ISA_DMOV ||
      insn->op == ISA_LTD || (insn->is_fixed && !insn->operand.kind))
    return !is_temporary(word);
  if (!(writes & ISA_RES_MEM))
    return false;
  if (word->kind == OPERAND_POINTER && insn->operand.kind == OPERAND_VARIABLE &&
      word->variable == insn->operand.variable)
    return true;
  return operands_may_overlap(word, 1, &insn->operand, insn_access_words(insn));
}

void contents_apply(const struct function *fn, struct contents *contents, const struct insn *insn) {
  if (!is_redundant(fn, contents, insn)) {
    uint32_t writes = insn_writes(insn);
    for (unsigned i = contents->count; i-- > 0;) {
      if (is_spoiled(&contents->copies[i], insn, writes))
        forget(contents, i);
    }
    contents->shape &= writes & ISA_RES_ACC ? 0 : UINT8_MAX;
  }
  struct contents news;
  if (contents_loaded(insn, &news) || contents_stored(insn, &news)) {
    contents->shape |= news.shape;
    for (unsigned i = 0; i < news.count; i++)
      learn(contents, news.copies[i].word, news.copies[i].place);
  }
  if (insn->op == ISA_SACL)
    contents->shape |= insn->form & EXTENDED;
}

static void intersect(struct contents *contents, const struct contents *other) {
  contents->shape &= other->shape;
  for (unsigned i = contents->count; i-- > 0;) {
    if (!contents_hold(other, contents->copies[i].word, contents->copies[i].place))
      forget(contents, i);
  }
}

struct contents contents_on_entry(const struct contents *at_ends, const struct block *block) {
  struct contents contents = {.count = block->predecessors->len ? UNREACHED : 0};
  FOR_EACH (struct block, from, block->predecessors) {
    if (contents.count == UNREACHED)
      contents = at_ends[from->index];
    else if (at_ends[from->index].count != UNREACHED)
      intersect(&contents, &at_ends[from->index]);
  }
  return contents;
}

/* What is known only shrinks from one round to the next, so that the rounds end. */
struct contents *contents_analyze(const struct function *fn) {
  struct contents *at_ends = g_new(struct contents, fn->blocks->len);
  for (unsigned i = 0; i < fn->blocks->len; i++)
    at_ends[i].count = UNREACHED;
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH (struct block, block, fn->blocks) {
      struct contents contents = contents_on_entry(at_ends, block), *old = &at_ends[block->index];
      FOR_LIST (struct insn, insn, block->first)
        contents_apply(fn, &contents, insn);
      if (old->count == UNREACHED) {
        *old = contents;
        FOR_EACH (struct block, next, block->successors)
          changed |= next->index <= block->index;
      } else if (!contents_include(&contents, old)) {
        intersect(old, &contents);
        changed = true;
      }
    }
  }
  return at_ends;
}
