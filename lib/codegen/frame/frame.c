/* Prologue and epilogue, and the register through which the frame is reached.
 *
 * With -O0, -g or asm() that may look at it, the frame is TI's in every word: AR0 rests at its base
 * and AR2 is pointed into it anew after each call. Otherwise one register roves through the frame:
 * AR0, which calls preserve, or any that happens to be free. The return address leaves the hardware
 * stack only if the calls below need the room. */
#include "liveness.h"

enum { MAX_DEFERRED_WORDS = 8, FULL_FRAME_SAVED_WORDS = 2 };

void merge_stack_adjustments(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    struct insn *pending = NULL;
    FOR_LIST (struct insn, insn, fn->has_fixed_frame ? NULL : block->first) {
      struct cursor at = cursor_before(fn, insn);
      if (insn->op == PSEUDO_LEAVE && pending)
        insn_move(pending, &at);
      if (insn->op == PSEUDO_ASM || (insn->op == ISA_SAR && insn->reg == STACK_POINTER))
        pending = NULL;
      if (insn->op != PSEUDO_ADJUST_STACK)
        continue;
      if (pending) {
        insn->constant.value += pending->constant.value;
        insn_remove(pending);
      }
      bool may_wait = insn->constant.value < 0 && insn->constant.value >= -MAX_DEFERRED_WORDS &&
                      !insn->is_fixed && !fn->is_recursive;
      pending = may_wait ? insn : NULL;
    }
  }
}

/* What the body needs of its frame. */
struct plan {
  struct function *fn;
  int cursor; /* or NO_REGISTER */
  unsigned written, saved;
  unsigned levels; /* of the hardware stack, below the function's own */
  unsigned tail_levels;
  bool returns, pops_return_address;
};

static bool is_on_stack(const struct operand *operand) {
  return operand->variable && !operand->variable->is_static && !operand->variable->on_stack_top;
}

static bool uses_frame(const struct insn *insn) {
  return insn->op == PSEUDO_STORE_ADDRESS || is_on_stack(&insn->operand);
}

static void survey(struct plan *plan, const struct insn *insn) {
  plan->written |= insn_registers_written(insn);
  plan->returns |= insn->op == PSEUDO_LEAVE;
  if (uses_frame(insn))
    plan->cursor = plan->fn->has_fixed_frame ? FRAME_CURSOR : plan->fn->frame_register;
  if (insn_is_call(insn)) {
    unsigned *levels = insn->op == ISA_B ? &plan->tail_levels : &plan->levels;
    *levels = MAX(*levels, insn_call_effects(insn).hardware_levels);
  }
}

static unsigned argument_registers(const struct function *fn) {
  unsigned registers = 0;
  FOR_EACH (struct variable, parameter, fn->parameters)
    registers |= parameter->reg == NO_REGISTER ? 0 : 1u << parameter->reg;
  return registers;
}

/* The registers that are in use anywhere before the last access to the frame. */
static unsigned registers_in_the_way(struct function *fn) {
  g_autofree bool *precedes_access = g_new0(bool, fn->blocks->len);
  unsigned registers = argument_registers(fn);
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH_REVERSE (struct block, block, fn->blocks) {
      bool is_needed = false;
      FOR_EACH (struct block, next, block->successors)
        is_needed |= precedes_access[next->index];
      FOR_LIST_REVERSE (struct insn, insn, block->last) {
        registers |= is_needed ? insn_registers_written(insn) : 0;
        is_needed |= uses_frame(insn);
      }
      changed |= is_needed != precedes_access[block->index];
      precedes_access[block->index] = is_needed;
    }
  }
  return registers;
}

static struct plan make_plan(struct function *fn) {
  struct plan plan = {.fn = fn, .cursor = NO_REGISTER, .written = argument_registers(fn)};
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first)
      survey(&plan, insn);
  }
  bool may_choose = plan.cursor != NO_REGISTER && !fn->has_fixed_frame;
  unsigned spare = may_choose ? CALLER_SAVED & ~registers_in_the_way(fn) : 0;
  if (spare)
    plan.cursor = __builtin_ctz(spare);
  if (plan.cursor != NO_REGISTER)
    plan.written |= 1u << plan.cursor;
  if (!fn->has_fixed_frame && !(plan.written & 1u << FRAME_POINTER) &&
      (fn->stride = choose_stride(fn)))
    plan.written |= 1u << FRAME_POINTER;
  bool has_caller = !fn->is_handler && !fn->is_reset;
  if (has_caller && plan.returns)
    plan.saved = plan.written & preserved_registers(fn) & ~fn->reserved_registers;
  plan.pops_return_address = has_caller && (fn->has_fixed_frame || plan.levels >= MAX_HELD_LEVELS);
  return plan;
}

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

static void emit_entry(const struct plan *plan, struct cursor *at) {
  struct function *fn = plan->fn;
  if (fn->is_handler)
    emit_call_to(at, runtime_function(fn->module, "I$$SAVE"))->is_fixed = true;
  if (fn->is_reset) {
    fn->module->stack = fn->module->stack ? fn->module->stack
                                          : module_add_symbol(fn->module, SYMBOL_LABEL, "stack$");
    emit_load_register(at, STACK_POINTER, (struct constant){fn->module->stack, 0});
    emit(at, ISA_CLRC_OVM);
    emit_number(at, ISA_SPM, 0);
  }
  if (plan->pops_return_address)
    emit_stack(at, ISA_POPD, NO_REGISTER, ISA_UPDATE_INCREMENT);
}

static void emit_full_prologue(const struct plan *plan, struct cursor *at) {
  emit_saves(at, plan->pops_return_address << FRAME_POINTER);
  emit_stack(at, ISA_SAR, STACK_POINTER, ISA_UPDATE_NONE);
  emit_load_register(at, FRAME_POINTER,
                     (struct constant){NULL, (int32_t)plan->fn->local_words + 1});
  emit_stack(at, ISA_LAR, FRAME_POINTER, ISA_UPDATE_ADD_AR0);
  emit_saves(at, plan->saved);
}

static void emit_short_prologue(const struct plan *plan, struct cursor *at) {
  struct function *fn = plan->fn;
  int locals = (int)fn->local_words;
  emit_saves(at, plan->saved);
  if (plan->cursor != NO_REGISTER) {
    emit_stack(at, ISA_SAR, STACK_POINTER, ISA_UPDATE_NONE);
    bool steps = locals == 1 || locals == 2;
    emit_stack(at, ISA_LAR, plan->cursor, steps ? ISA_UPDATE_INCREMENT : ISA_UPDATE_NONE)
        ->reg_offset = -(int)fn->saved_words;
    locals -= steps;
  }
  emit_advance(at, STACK_POINTER, locals);
  if (fn->stride)
    emit_load_register(at, FRAME_POINTER, (struct constant){NULL, fn->stride});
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

static void expand_leave(const struct plan *plan, struct insn *leave) {
  struct function *fn = plan->fn;
  struct cursor at = cursor_before(fn, leave);
  int words = (int)fn->local_words;
  if (fn->has_fixed_frame) {
    emit_restores(&at, 0, plan->saved, false);
    emit_restores(&at, words + 1, plan->pops_return_address << FRAME_POINTER,
                  plan->pops_return_address);
  } else {
    if (leave->prev && leave->prev->op == PSEUDO_ADJUST_STACK) {
      words -= leave->prev->constant.value;
      insn_remove(leave->prev);
    }
    emit_restores(&at, words, plan->saved, plan->pops_return_address);
  }
  if (fn->is_handler) {
    emit_call_to(&at, runtime_function(fn->module, "I$$REST"))->op = ISA_B;
    insn_remove(leave->block->last);
  }
  insn_remove(leave);
}

int frame_offset(const struct function *fn, const struct variable *variable) {
  if (fn->has_fixed_frame)
    return variable->position +
           (variable->is_argument || variable->position < 0 ? -FULL_FRAME_SAVED_WORDS : 1);
  return variable->position +
         (variable->is_argument || variable->position < 0 ? 0 : (int)fn->saved_words);
}

static void locate(const struct plan *plan, struct operand *operand) {
  const struct function *fn = plan->fn;
  const struct variable *variable = operand->variable;
  unsigned volatile_order = operand->volatile_order;
  enum isa_update update = operand->update;
  if (variable->on_stack_top)
    *operand = stack_operand(ISA_UPDATE_NONE);
  else if (variable->is_static)
    *operand = direct_operand(fn->static_frame, (int)static_argument_words(fn) +
                                                    variable->position + operand->offset);
  else
    *operand = register_operand(plan->cursor, frame_offset(fn, variable) + operand->offset);
  operand->volatile_order = volatile_order;
  operand->update = update;
}

static void locate_variables(const struct plan *plan, struct block *block, bool *has_cursor) {
  struct function *fn = plan->fn;
  bool is_pointed = block->predecessors->len;
  FOR_EACH (struct block, from, block->predecessors)
    is_pointed &= has_cursor[from->index];
  FOR_LIST (struct insn, insn, block->first) {
    struct cursor at = cursor_before(fn, insn);
    if (fn->has_fixed_frame && uses_frame(insn) && !is_pointed)
      emit(&at, PSEUDO_POINT_INTO_FRAME)->reg = FRAME_CURSOR;
    is_pointed =
        (is_pointed || uses_frame(insn)) && !(insn_registers_written(insn) >> FRAME_CURSOR & 1);
    if (insn->operand.variable)
      locate(plan, &insn->operand);
    if (insn->op == PSEUDO_STORE_ADDRESS) {
      emit_register(&at, ISA_SAR, plan->cursor, insn->operand)->reg_offset =
          frame_offset(fn, insn->destination.variable) + insn->destination.offset;
      insn_remove(insn);
    }
  }
  has_cursor[block->index] = is_pointed;
}

static void expand_stack_operations(const struct plan *plan, struct block *block) {
  FOR_LIST (struct insn, insn, block->first) {
    struct cursor at = cursor_before(plan->fn, insn);
    if (insn->op == PSEUDO_LEAVE) {
      expand_leave(plan, insn);
      break;
    }
    if (insn->op == PSEUDO_ADJUST_STACK &&
        (plan->fn->has_fixed_frame || !insn->next || insn->next->op != PSEUDO_LEAVE)) {
      emit_advance(&at, STACK_POINTER, insn->constant.value);
      insn_remove(insn);
    }
  }
}

static void record_effects(const struct plan *plan) {
  struct function *fn = plan->fn;
  fn->effects = effects_of_call(NULL);
  fn->has_effects = !fn->is_handler && fn->optimizes && !fn->is_recursive;
  fn->effects.clobbered_registers = (plan->written | (fn->has_fixed_frame ? CALLER_SAVED : 0)) &
                                    ~plan->saved & ~fn->reserved_registers;
  fn->effects.hardware_levels =
      MAX(MAX(plan->levels + !plan->pops_return_address, plan->tail_levels), 1);
  if (!plan->returns)
    fn->effects.clobbered_registers = argument_registers(fn);
}

void count_saved_words(struct function *fn) {
  struct plan plan = make_plan(fn);
  fn->saved_words = __builtin_popcount(plan.saved) + plan.pops_return_address;
}

void build_frame(struct function *fn) {
  struct plan plan = make_plan(fn);
  g_autofree bool *has_cursor = g_new0(bool, fn->blocks->len);
  FOR_EACH (struct block, block, fn->blocks) {
    locate_variables(&plan, block, has_cursor);
    expand_stack_operations(&plan, block);
  }
  struct cursor at = cursor_at_start(fn, entry_block(fn));
  at.line = fn->line;
  emit_entry(&plan, &at);
  (fn->has_fixed_frame ? emit_full_prologue : emit_short_prologue)(&plan, &at);
  record_effects(&plan);
}
