/* Making and removing instructions and operands. */
#include "insn.h"

#include <string.h>

struct cursor cursor_before(struct function *fn, struct insn *insn) {
  struct insn *first = insn_is_repeated(insn) ? insn->prev : insn;
  return (struct cursor){.fn = fn, .block = insn->block, .before = first, .line = insn->line};
}

struct cursor cursor_after(struct function *fn, struct insn *insn) {
  struct insn *last = insn->next && insn_is_repeated(insn->next) ? insn->next : insn;
  return (struct cursor){.fn = fn, .block = insn->block, .before = last->next, .line = insn->line};
}

struct cursor cursor_at_start(struct function *fn, struct block *block) {
  return block->first ? cursor_before(fn, block->first) : (struct cursor){.fn = fn, .block = block};
}

struct cursor cursor_at_end(struct function *fn, struct block *block) {
  if (!block->last)
    return cursor_at_start(fn, block);
  return (insn_is_branch(block->last) ? cursor_before : cursor_after)(fn, block->last);
}

static void link_insn(struct cursor *at, struct insn *insn) {
  insn->block = at->block;
  insn->next = at->before;
  insn->prev = at->before ? at->before->prev : at->block->last;
  *(insn->prev ? &insn->prev->next : &at->block->first) = insn;
  *(insn->next ? &insn->next->prev : &at->block->last) = insn;
}

void insn_remove(struct insn *insn) {
  *(insn->prev ? &insn->prev->next : &insn->block->first) = insn->next;
  *(insn->next ? &insn->next->prev : &insn->block->last) = insn->prev;
  insn->block = NULL;
}

void insn_move(struct insn *insn, struct cursor *to) {
  insn_remove(insn);
  link_insn(to, insn);
}

struct insn *emit_like(struct cursor *at, const struct insn *model) {
  at->words += op_words(model->op);
  at->cycles += op_cycles(model->op);
  if (at->drafts) {
    g_array_append_vals(at->drafts, model, 1);
    return &g_array_index(at->drafts, struct insn, at->drafts->len - 1);
  }
  if (!at->block) {
    at->scrap = *model;
    return &at->scrap;
  }
  struct insn *insn = arena_copy(at->fn->arena, model, sizeof *model);
  link_insn(at, insn);
  return insn;
}

struct insn *emit_on(struct cursor *at, unsigned op, struct operand operand) {
  struct insn model = {
      .op = op, .operand = operand, .reg = NO_REGISTER, .next_arp = NO_REGISTER, .line = at->line};
  return emit_like(at, &model);
}

struct insn *emit(struct cursor *at, unsigned op) {
  return emit_on(at, op, (struct operand){0});
}

struct insn *emit_number(struct cursor *at, unsigned op, int32_t value) {
  struct insn *insn = emit(at, op);
  insn->constant.value = value;
  return insn;
}

struct insn *emit_call_to(struct cursor *at, struct symbol *callee) {
  struct insn *call = emit_on(at, ISA_CALL, (struct operand){.kind = OPERAND_ANY_REGISTER});
  call->constant.symbol = callee;
  return call;
}

struct insn *emit_register(struct cursor *at, unsigned op, int reg, struct operand operand) {
  struct insn *insn = emit_on(at, op, operand);
  insn->reg = (int8_t)reg;
  return insn;
}

bool insn_equal(const struct insn *a, const struct insn *b) {
  return a->op == b->op && operand_equal(&a->operand, &b->operand) &&
         operand_equal(&a->destination, &b->destination) &&
         a->constant.symbol == b->constant.symbol && a->constant.value == b->constant.value &&
         a->shift == b->shift && a->condition == b->condition && a->reg == b->reg &&
         a->next_arp == b->next_arp && a->reg_offset == b->reg_offset && a->walk == b->walk &&
         a->sxm == b->sxm && a->saturates == b->saturates && a->target == b->target &&
         a->cases == b->cases && a->text == b->text;
}

struct operand number_operand(int32_t value) {
  return (struct operand){.kind = OPERAND_CONSTANT, .offset = value};
}

struct operand direct_operand(struct symbol *symbol, int32_t offset) {
  return (struct operand){.kind = OPERAND_DIRECT, .symbol = symbol, .offset = offset};
}

struct operand variable_operand(struct variable *variable) {
  return (struct operand){.kind = OPERAND_VARIABLE, .variable = variable};
}

struct operand register_operand(int reg, int32_t offset) {
  return (struct operand){.kind = OPERAND_REGISTER, .reg = (int8_t)reg, .offset = offset};
}

struct operand stack_operand(enum isa_update update) {
  return (struct operand){.kind = OPERAND_STACK, .update = update};
}

struct operand operand_plus(struct operand operand, int32_t words) {
  if (operand.kind != OPERAND_STACK)
    operand.offset += words;
  return operand;
}

bool operand_equal(const struct operand *a, const struct operand *b) {
  return a->kind == b->kind && a->offset == b->offset && a->symbol == b->symbol &&
         a->variable == b->variable && a->reg == b->reg && a->update == b->update;
}

static bool names_object(const struct operand *operand) {
  return operand->kind == OPERAND_VARIABLE || (operand->kind == OPERAND_DIRECT && operand->symbol);
}

bool operands_may_overlap(const struct operand *a, unsigned a_words, const struct operand *b,
                          unsigned b_words) {
  if (a->kind == b->kind && a->symbol == b->symbol && a->variable == b->variable &&
      a->reg == b->reg) {
    int distance = (int16_t)(b->offset - a->offset);
    return distance < (int)a_words && -distance < (int)b_words;
  }
  const struct symbol *a_object = a->symbol ? a->symbol : a->object,
                      *b_object = b->symbol ? b->symbol : b->object;
  if (a_object && b_object && a_object != b_object)
    return is_weak_alias(a_object) || is_weak_alias(b_object);
  return !(is_temporary(a) || is_temporary(b) || a->kind == OPERAND_STACK ||
           b->kind == OPERAND_STACK || (names_object(a) && names_object(b)));
}

int operand_register(const struct operand *operand) {
  return operand->kind == OPERAND_STACK      ? STACK_POINTER
         : operand->kind == OPERAND_REGISTER ? operand->reg
                                             : NO_REGISTER;
}
