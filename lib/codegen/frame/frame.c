/* Decides on a function's frame.
 *
 * With -O0, or asm() that may look at it, the frame is TI's in every word: AR0 rests at its base
 * and AR2 is pointed into it anew after each call. Otherwise AR1 itself reaches the variables, if
 * their lives allow, or else one register roves through them: AR0, which calls preserve, or any
 * that happens to be free. The return address leaves the hardware stack only if the calls below
 * need the room. */
#include "frame.h"

enum { MAX_DEFERRED_WORDS = 8, FULL_FRAME_SAVED_WORDS = 2 };

/* The arguments of one call may stay until the next is done. */
static void merge_stack_adjustments(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    struct insn *pending = NULL;
    FOR_LIST (struct insn, insn, fn->has_fixed_frame ? NULL : block->first) {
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

static void survey(struct frame *frame) {
  struct function *fn = frame->fn;
  frame->written = argument_registers(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      frame->written |= insn_registers_written(insn);
      frame->multiplies |= insn_is_call(insn) ? !insn_call_effects(insn).keeps_multiplier
                                              : (insn_writes(insn) & (ISA_RES_T | ISA_RES_P)) != 0;
      frame->returns |= insn->op == PSEUDO_LEAVE;
      unsigned *levels = insn->op == ISA_B ? &frame->tail_levels : &frame->levels;
      if (insn_is_call(insn))
        *levels = MAX(*levels, insn_call_effects(insn).hardware_levels);
    }
  }
  frame->pops_return_address =
      !fn->is_handler && !fn->is_reset &&
      (fn->has_fixed_frame || frame->levels >= MAX_HELD_LEVELS + (unsigned)fn->is_outermost);
  fn->pops_return_address = frame->pops_return_address;
}

static bool has_stacked_variables(const struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (uses_frame(insn))
        return true;
    }
  }
  return false;
}

static int choose_cursor(struct function *fn) {
  if (fn->has_fixed_frame)
    return FRAME_CURSOR;
  unsigned spare = CALLER_SAVED & ~registers_in_the_way(fn);
  return spare ? __builtin_ctz(spare) : fn->frame_register;
}

/* The frame with this cursor. */
static struct frame with_cursor(struct frame frame, int cursor) {
  struct function *fn = frame.fn;
  frame.cursor = cursor;
  frame.written |= cursor == NO_REGISTER ? 0 : 1u << cursor;
  fn->stride = fn->has_fixed_frame || frame.written & 1u << FRAME_POINTER ? 0 : choose_stride(fn);
  frame.written |= (fn->stride != 0) << FRAME_POINTER;
  if (!fn->is_handler && !fn->is_reset && frame.returns)
    frame.saved = frame.written & preserved_registers(fn) & ~fn->reserved_registers;
  fn->saved_words = __builtin_popcount(frame.saved) + frame.pops_return_address;
  return frame;
}

static bool is_workable(struct frame *frame) {
  find_tops(frame);
  return place_prologue(frame);
}

static struct frame decide(struct frame base) {
  struct function *fn = base.fn;
  struct frame frame = with_cursor(base, NO_REGISTER);
  if (!fn->has_fixed_frame && nest_variables(fn, base.live, !fn->saved_words) &&
      is_workable(&frame))
    return frame;
  with_cursor(base, choose_cursor(fn));
  assign_offsets(fn, base.live);
  frame = with_cursor(base, NO_REGISTER);
  if ((!fn->has_fixed_frame || !has_stacked_variables(fn)) && is_workable(&frame))
    return frame;
  frame = with_cursor(base, choose_cursor(fn));
  is_workable(&frame);
  return frame;
}

int frame_offset(const struct function *fn, const struct variable *variable) {
  if (fn->has_fixed_frame)
    return variable->position +
           (variable->is_argument || variable->position < 0 ? -FULL_FRAME_SAVED_WORDS : 1);
  return variable->position +
         (variable->is_argument || variable->position < 0 ? 0 : (int)fn->saved_words);
}

static void record_effects(const struct frame *frame) {
  struct function *fn = frame->fn;
  fn->effects = effects_of_call(NULL);
  fn->has_effects = !fn->is_handler && fn->optimizes && !fn->is_recursive;
  fn->effects.clobbered_registers = (frame->written | (fn->has_fixed_frame ? CALLER_SAVED : 0)) &
                                    ~frame->saved & ~fn->reserved_registers;
  fn->effects.hardware_levels =
      MAX(MAX(frame->levels + !frame->pops_return_address, frame->tail_levels), 1);
  fn->effects.keeps_multiplier = !frame->multiplies;
  if (!frame->returns)
    fn->effects.clobbered_registers = argument_registers(fn);
}

void build_frame(struct function *fn) {
  merge_stack_adjustments(fn);
  g_autoptr(liveness) live = liveness_new(fn);
  struct frame frame = {.fn = fn, .live = live};
  survey(&frame);
  frame = decide(frame);
  write_frame(&frame);
  add_cursors(&frame);
  record_effects(&frame);
}
