/* Sets of known copies, and their forward data flow. A set is small, and forgets when it is full.
 */
#include "contents.h"

#include <string.h>

enum { UNREACHED = UINT8_MAX };

bool contents_hold(const struct contents *contents, struct operand word, unsigned place) {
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

void contents_forget(struct contents *contents, unsigned index) {
  struct copy *copy = &contents->copies[index];
  memmove(copy, copy + 1, (--contents->count - index) * sizeof *copy);
}

void contents_learn(struct contents *contents, struct operand word, unsigned place) {
  if (contents_hold(contents, word, place))
    return;
  /* The oldest may be a constant, and the newest is wanted next. */
  if (contents->count == MAX_COPIES)
    contents_forget(contents, MAX_COPIES / 2);
  contents->copies[contents->count++] = (struct copy){word, place};
}

bool is_trackable(const struct operand *operand) {
  return !operand->volatile_order && operand->kind != OPERAND_STACK && !operand->update;
}

bool may_change_word(const struct insn *insn, const struct operand *word) {
  if (word->kind == OPERAND_CONSTANT)
    return false;
  if (word->kind == OPERAND_REGISTER && insn_registers_written(insn) >> word->reg & 1)
    return true;
  if (insn_writes_elsewhere(insn))
    return !is_temporary(word);
  if (!(insn_writes(insn) & ISA_RES_MEM))
    return false;
  if (word->kind == OPERAND_POINTER && insn->operand.kind == OPERAND_VARIABLE &&
      word->variable == insn->operand.variable)
    return true;
  return operands_may_overlap(word, 1, &insn->operand, insn_access_words(insn));
}

static void intersect(struct contents *contents, const struct contents *other) {
  contents->shape &= other->shape;
  for (unsigned i = contents->count; i-- > 0;) {
    if (!contents_hold(other, contents->copies[i].word, contents->copies[i].place))
      contents_forget(contents, i);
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
struct contents *contents_analyze(const struct function *fn, contents_step *step) {
  struct contents *at_ends = g_new(struct contents, fn->blocks->len);
  for (unsigned i = 0; i < fn->blocks->len; i++)
    at_ends[i].count = UNREACHED;
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH (struct block, block, fn->blocks) {
      struct contents contents = contents_on_entry(at_ends, block), *old = &at_ends[block->index];
      FOR_LIST (struct insn, insn, block->first)
        step(fn, &contents, insn);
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
