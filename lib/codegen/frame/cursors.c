/* More cursors for a loop. Selecting another address register is free, where stepping one by more
 * than a word is not. So a register that a loop leaves idle takes over the words of the frame that
 * lie out of the first cursor's way:
 *
 *     LACL *; ADRK #3; ADDS *; SBRK #3; SACL *      ==>     LACL *,AR3; ADDS *,AR2; SACL *
 */
#include "frame.h"

enum { MAX_ACCESSES = 160, SET_UP_WORDS = 3, SET_UP_CYCLES = 5 };

struct access {
  struct insn *insn;
  double weight;
  bool is_moved;
};

/* Follows the loop's blocks in order, and round to the start. */
static double cost_of_steps(const GArray *accesses, bool is_moved) {
  double cost = 0;
  const struct access *last = NULL;
  int rest = 0;
  for (unsigned i = 0; i < 2 * accesses->len; i++) {
    const struct access *it = &g_array_index(accesses, struct access, i % accesses->len);
    if (it->is_moved != is_moved)
      continue;
    int low = it->insn->operand.offset, high = low + (int)insn_access_words(it->insn) - 1;
    bool descends = ABS(high - rest) < ABS(low - rest);
    if (last && i >= accesses->len && ABS((descends ? high : low) - rest) > 1)
      cost += MIN(it->weight, last->weight);
    rest = descends ? low : high;
    last = it;
  }
  return cost;
}

static double total_cost(const GArray *accesses) {
  return cost_of_steps(accesses, false) + cost_of_steps(accesses, true);
}

static void toggle(GArray *accesses, int offset) {
  for (unsigned i = 0; i < accesses->len; i++) {
    struct access *it = &g_array_index(accesses, struct access, i);
    it->is_moved ^= it->insn->operand.offset == offset;
  }
}

/* Returns what it saves. */
static double partition(GArray *accesses) {
  double before = total_cost(accesses), least = before;
  for (bool improves = true; improves;) {
    int best = 0;
    improves = false;
    for (unsigned i = 0; i < accesses->len; i++) {
      int offset = g_array_index(accesses, struct access, i).insn->operand.offset;
      toggle(accesses, offset);
      double cost = total_cost(accesses);
      toggle(accesses, offset);
      improves |= cost < least;
      best = cost < least ? offset : best;
      least = MIN(least, cost);
    }
    if (improves)
      toggle(accesses, best);
  }
  return before - least;
}

/* By way of the word above the top one, which may be live. */
static void point(const struct frame *frame, const struct loop *loop, int reg) {
  struct function *fn = frame->fn;
  struct cursor at = cursor_at_end(fn, loop->preheader);
  int offset = (int)(fn->saved_words + fn->local_words) + 1;
  struct operand word = register_operand(STACK_POINTER, offset);
  emit_register(&at, ISA_SAR, STACK_POINTER, word)->reg_offset = offset;
  emit_register(&at, ISA_LAR, reg, word)->reg_offset = -offset;
}

static bool add_cursor(struct frame *frame, const struct loop *loop) {
  struct function *fn = frame->fn;
  g_autoptr(GArray) accesses = g_array_new(FALSE, FALSE, sizeof(struct access));
  unsigned busy =
      loop->header->live_in >> REGISTERS_SHIFT | fn->reserved_registers | 1u << frame->cursor;
  FOR_EACH (struct block, block, loop->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      busy |= insn_registers_read(insn) | insn_registers_written(insn);
      if (insn->operand.kind == OPERAND_REGISTER && insn->operand.reg == frame->cursor)
        g_array_append_vals(accesses, &(struct access){insn, code_cost(fn, block, 1, 1), false}, 1);
    }
  }
  unsigned idle = CALLER_SAVED & ~busy;
  if (!idle || accesses->len > MAX_ACCESSES ||
      partition(accesses) <= cost_of_adding(fn, loop->preheader, SET_UP_WORDS, SET_UP_CYCLES))
    return false;
  int reg = __builtin_ctz(idle);
  for (unsigned i = 0; i < accesses->len; i++) {
    const struct access *it = &g_array_index(accesses, struct access, i);
    it->insn->operand.reg = (int8_t)(it->is_moved ? reg : frame->cursor);
  }
  point(frame, loop, reg);
  frame->written |= 1u << reg;
  return true;
}

void add_cursors(struct frame *frame) {
  struct function *fn = frame->fn;
  if (frame->cursor == NO_REGISTER || fn->has_fixed_frame || !fn->loops->len)
    return;
  machine_liveness(fn);
  FOR_EACH (struct loop, loop, fn->loops) {
    while (loop->preheader && loop->preheader->successors->len == 1 && add_cursor(frame, loop))
      continue;
  }
}
