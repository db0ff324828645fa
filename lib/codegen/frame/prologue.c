/* Writes the prologue and the epilogues, and gives each variable its operand.
 *
 * Outside TI's full frame, every use of AR1 names the offset that AR1 must have there. It is then
 * stepped like any other register, but never to below a word that is live. */
#include "frame.h"

static struct insn *emit_stack(struct cursor *at, enum isa_op op, int reg, enum isa_update update) {
  struct insn *insn = emit_register(at, op, reg, stack_operand(update));
  insn->is_fixed = true;
  return insn;
}

static void emit_saves(struct cursor *at, unsigned registers) {
  for (int reg = 0; reg < ISA_AR_COUNT; reg++) {
    if (registers >> reg & 1)
      emit_stack(at, ISA_SAR, reg, ISA_UPDATE_INCREMENT);
  }
}

static void emit_entry(struct function *fn, struct cursor *at) {
  if (fn->is_handler)
    emit_call_to(at, runtime_function(fn->module, "I$$SAVE"))->is_fixed = true;
  if (fn->is_reset) {
    fn->module->stack = fn->module->stack ? fn->module->stack
                                          : module_add_symbol(fn->module, SYMBOL_LABEL, "stack$");
    emit_load_register(at, STACK_POINTER, (struct constant){fn->module->stack, 0});
    emit(at, ISA_CLRC_OVM);
    emit_number(at, ISA_SPM, 0);
  }
}

static void end_handler(struct function *fn, struct insn *leave) {
  struct cursor at = cursor_before(fn, leave);
  emit_call_to(&at, runtime_function(fn->module, "I$$REST"))->op = ISA_B;
  insn_remove(leave->block->last);
}

/* `top` is the offset of the word at AR1, and `base` the register for the others. */
static void locate(const struct function *fn, struct operand *operand, int base,
                   struct operand top) {
  const struct variable *variable = operand->variable;
  struct operand located =
      variable->on_stack_top ? top
      : variable->is_static
          ? direct_operand(fn->static_frame,
                           (int)static_argument_words(fn) + variable->position + operand->offset)
          : register_operand(base, frame_offset(fn, variable) + operand->offset);
  located.volatile_order = operand->volatile_order;
  *operand = located;
}

static void store_address(const struct frame *frame, struct insn *insn) {
  struct cursor at = cursor_before(frame->fn, insn);
  emit_register(&at, ISA_SAR, frame->cursor, insn->operand)->reg_offset =
      frame_offset(frame->fn, insn->destination.variable) + insn->destination.offset;
  insn_remove(insn);
}

/* TI's full frame */

static void emit_full_prologue(const struct frame *frame, struct cursor *at) {
  if (frame->pops_return_address)
    emit_stack(at, ISA_POPD, NO_REGISTER, ISA_UPDATE_INCREMENT);
  emit_saves(at, frame->pops_return_address << FRAME_POINTER);
  emit_stack(at, ISA_SAR, STACK_POINTER, ISA_UPDATE_NONE);
  emit_load_register(at, FRAME_POINTER,
                     (struct constant){NULL, (int32_t)frame->fn->local_words + 1});
  emit_stack(at, ISA_LAR, FRAME_POINTER, ISA_UPDATE_ADD_AR0);
  emit_saves(at, frame->saved);
}

/* `words` lie above the saved registers. AR1 rests on the last word that is still to be read. */
static void emit_restores(struct cursor *at, int words, unsigned registers,
                          bool pushes_return_address) {
  unsigned left = __builtin_popcount(registers) + pushes_return_address;
  emit_advance(at, STACK_POINTER, -words - (left > 0));
  for (int reg = ISA_AR_COUNT; reg-- > 0;) {
    if (registers >> reg & 1)
      emit_stack(at, ISA_LAR, reg, --left ? ISA_UPDATE_DECREMENT : ISA_UPDATE_NONE);
  }
  if (pushes_return_address)
    emit_stack(at, ISA_PSHD, NO_REGISTER, ISA_UPDATE_NONE);
}

static void write_full_block(const struct frame *frame, struct block *block, bool *has_cursor) {
  struct function *fn = frame->fn;
  bool is_pointed = block->predecessors->len;
  FOR_EACH (struct block, from, block->predecessors)
    is_pointed &= has_cursor[from->index];
  FOR_LIST (struct insn, insn, block->first) {
    struct cursor at = cursor_before(fn, insn);
    if (uses_frame(insn) && !is_pointed)
      emit(&at, PSEUDO_POINT_INTO_FRAME)->reg = FRAME_CURSOR;
    is_pointed =
        (is_pointed || uses_frame(insn)) && !(insn_registers_written(insn) >> FRAME_CURSOR & 1);
    if (insn->operand.variable)
      locate(fn, &insn->operand, FRAME_CURSOR, stack_operand(ISA_UPDATE_NONE));
    if (insn->op == PSEUDO_STORE_ADDRESS) {
      store_address(frame, insn);
    } else if (insn->op == PSEUDO_ADJUST_STACK) {
      emit_advance(&at, STACK_POINTER, insn->constant.value);
      insn_remove(insn);
    } else if (insn->op == PSEUDO_LEAVE) {
      emit_restores(&at, 0, frame->saved, false);
      emit_restores(&at, (int)fn->local_words + 1, frame->pops_return_address << FRAME_POINTER,
                    frame->pops_return_address);
      if (fn->is_handler)
        end_handler(fn, insn);
      insn_remove(insn);
      break;
    }
  }
  has_cursor[block->index] = is_pointed;
}

static void write_full_frame(const struct frame *frame) {
  struct function *fn = frame->fn;
  g_autofree bool *has_cursor = g_new0(bool, fn->blocks->len);
  FOR_EACH (struct block, block, fn->blocks)
    write_full_block(frame, block, has_cursor);
  struct cursor at = cursor_at_start(fn, entry_block(fn));
  at.line = fn->line;
  emit_entry(fn, &at);
  emit_full_prologue(frame, &at);
}

/* Short frames */

static struct insn *emit_at(struct cursor *at, enum isa_op op, int reg, int offset) {
  struct insn *insn = emit_register(at, op, reg, register_operand(STACK_POINTER, offset));
  insn->is_fixed = true;
  return insn;
}

static int top_offset(const struct function *fn) {
  return (int)(fn->saved_words + fn->local_words);
}

/* Where AR1 rests while a cursor is in use: on the top word, or if that is idle just below. */
static int resting_offset(const struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if ((insn_uses_stack(insn) && insn->op != PSEUDO_LEAVE) ||
          (insn->operand.variable && insn->operand.variable->on_stack_top))
        return top_offset(fn);
    }
  }
  return top_offset(fn) - (fn->local_words > 0);
}

static void emit_short_prologue(const struct frame *frame, struct cursor *at, int rest) {
  const struct function *fn = frame->fn;
  int offset = 0;
  if (frame->pops_return_address)
    emit_at(at, ISA_POPD, NO_REGISTER, offset++);
  for (int reg = 0; reg < ISA_AR_COUNT; reg++) {
    if (frame->saved >> reg & 1)
      emit_at(at, ISA_SAR, reg, offset++);
  }
  if (frame->cursor != NO_REGISTER) {
    emit_at(at, ISA_SAR, STACK_POINTER, offset)->reg_offset = offset;
    emit_at(at, ISA_LAR, frame->cursor, offset)->reg_offset = -offset;
    emit(at, PSEUDO_RESERVE)->stack_offset = rest;
  }
  if (fn->stride)
    emit_load_register(at, FRAME_POINTER, (struct constant){NULL, fn->stride});
}

static void emit_short_epilogue(const struct frame *frame, struct cursor *at) {
  int offset = (int)frame->fn->saved_words;
  for (int reg = ISA_AR_COUNT; reg-- > 0;) {
    if (frame->saved >> reg & 1)
      emit_at(at, ISA_LAR, reg, --offset);
  }
  if (frame->pops_return_address)
    emit_at(at, ISA_PSHD, NO_REGISTER, --offset);
}

static void split_long(struct function *fn, struct insn *insn) {
  if (insn_access_words(insn) == 2 && insn->operand.kind == OPERAND_REGISTER &&
      insn->operand.reg == STACK_POINTER)
    split_pair(fn, insn, !(insn_writes(insn) & ISA_RES_MEM));
}

/* Returns the offset of the free word after `insn`. */
static int address_stack(const struct frame *frame, struct insn *insn, int free, bool is_inside) {
  struct function *fn = frame->fn;
  struct operand top = register_operand(STACK_POINTER, free);
  bool is_push = pushes(insn);
  insn->stack_offset = insn->op == ISA_RET || insn->op == ISA_B ? 0 : free;
  if (insn->op == ISA_SAR && insn->reg == STACK_POINTER)
    insn->reg_offset = free;
  if (insn->operand.variable)
    locate(fn, &insn->operand,
           is_inside && frame->cursor != NO_REGISTER ? frame->cursor : STACK_POINTER, top);
  else if (insn->operand.kind == OPERAND_STACK)
    insn->operand = top;
  if (is_push && insn_is_repeated(insn)) {
    insn->operand.update = ISA_UPDATE_INCREMENT;
    return free + (insn->walk = insn->prev->constant.value + 1);
  }
  free += is_push ? (int)insn_access_words(insn) : 0;
  free += insn->op == PSEUDO_ADJUST_STACK ? insn->constant.value : -insn->popped_words;
  if (insn->op == PSEUDO_ADJUST_STACK && insn->constant.value > 0) {
    struct cursor at = cursor_before(fn, insn);
    emit(&at, PSEUDO_RESERVE)->stack_offset = free;
  }
  if (insn->op == PSEUDO_ADJUST_STACK)
    insn_remove(insn);
  else if (insn->op == PSEUDO_STORE_ADDRESS)
    store_address(frame, insn);
  else
    split_long(fn, insn);
  return free;
}

static void write_short_block(const struct frame *frame, struct block *block, int rest) {
  struct function *fn = frame->fn;
  bool is_inside = frame->is_inside[block->id];
  int free = is_inside ? top_offset(fn) : 0;
  FOR_LIST (struct insn, insn, block->first) {
    struct cursor at = cursor_before(fn, insn);
    if (block == frame->start_block && insn == frame->start) {
      at.line = block == entry_block(fn) && insn == block->first ? fn->line : at.line;
      emit_short_prologue(frame, &at, rest);
      is_inside = true;
      free = top_offset(fn);
    }
    if (insn->op != PSEUDO_LEAVE) {
      free = address_stack(frame, insn, free, is_inside);
      continue;
    }
    if (is_inside)
      emit_short_epilogue(frame, &at);
    if (fn->is_handler)
      end_handler(fn, insn);
    insn_remove(insn);
    break;
  }
  if (block == frame->start_block && !frame->start)
    emit_short_prologue(frame, &(struct cursor){.fn = fn, .block = block, .line = fn->line}, rest);
}

static int floor_at(const struct frame *frame, unsigned position, bool is_inside, int rest) {
  const struct function *fn = frame->fn;
  int top = frame->tops ? frame->tops[position] : ON_TOP;
  if (!is_inside) /* where a local is live only if it is read before it is set */
    return MIN(top, 0);
  if (top == ON_TOP)
    return top_offset(fn);
  if (frame->cursor != NO_REGISTER)
    return rest;
  return fn->saved_words ? MAX(top, (int)fn->saved_words - 1) : top;
}

/* An exit that is reached with the frame and without gets a copy. */
static void copy_shared_exit(struct frame *frame, struct block *exit) {
  struct function *fn = frame->fn;
  struct block *copy = NULL;
  FOR_EACH_REVERSE (struct block, from, exit->predecessors) {
    if (!frame->is_inside[from->id] && from != frame->start_block)
      continue;
    copy = copy ? copy : cfg_add_block(fn);
    edge_redirect(from, exit, copy);
  }
  if (!copy)
    return;
  FOR_LIST (struct insn, insn, exit->first)
    emit_like(&(struct cursor){.fn = fn, .block = copy}, insn);
  copy->is_dead_end = exit->is_dead_end;
  copy->stack_floor = exit->stack_floor;
  frame->is_inside[copy->id] = true;
}

static void write_short_frame(struct frame *frame) {
  struct function *fn = frame->fn;
  const struct block *start = frame->start_block;
  unsigned count = fn->blocks->len;
  int rest = resting_offset(fn);
  frame->is_inside = ARENA_ARRAY(frame->live->arena, bool, fn->block_count + count);
  FOR_EACH (struct block, block, fn->blocks) {
    bool is_inside = frame->is_inside[block->id] =
        start && block != start && dominates(start, block);
    struct range range = frame->live->blocks[block->index];
    block->stack_floor = floor_at(frame, range.start, is_inside, rest);
    block->exit_stack_floor = floor_at(frame, range.end - 1, is_inside || block == start, rest);
  }
  for (unsigned i = 0; start && i < count; i++) {
    struct block *block = fn->blocks->pdata[i];
    if (!block->successors->len && block != start && !frame->is_inside[block->id])
      copy_shared_exit(frame, block);
  }
  FOR_EACH (struct block, block, fn->blocks)
    write_short_block(frame, block, rest);
  struct cursor at = cursor_at_start(fn, entry_block(fn));
  at.line = fn->line;
  emit_entry(fn, &at);
  if (fn->blocks->len != count)
    cfg_analyze(fn);
}

void write_frame(struct frame *frame) {
  if (frame->fn->has_fixed_frame)
    write_full_frame(frame);
  else
    write_short_frame(frame);
}
