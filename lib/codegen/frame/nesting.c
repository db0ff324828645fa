/* AR1 can reach a word of the frame itself, if all above that word is dead. Where the lives of the
 * variables nest, no other register is needed:
 *
 *     SAR AR1,*; LAR AR2,*,AR2; MAR *-; LACL *-; ADDS *,AR1     ==>     MAR *-; LACL *-; ADDS *+
 */
#include "frame.h"

enum { MAX_NESTED_VARIABLES = 32 };

static bool is_stacked(const struct liveness *live, const struct variable *variable) {
  return !variable->is_static &&
         (live->references[variable->id] || (variable->is_object && variable->is_argument));
}

/* NULL if there are too many for this to be worth a look. */
static GPtrArray *stacked_variables(const struct function *fn, const struct liveness *live) {
  GPtrArray *variables = arena_ptr_array(live->arena);
  FOR_EACH (struct variable, variable, fn->variables) {
    if (is_stacked(live, variable))
      g_ptr_array_add(variables, variable);
  }
  return variables->len <= MAX_NESTED_VARIABLES ? variables : NULL;
}

static bool is_live_after(const struct liveness *live, const struct variable *variable,
                          const struct insn *insn) {
  struct operand whole = variable_operand((struct variable *)variable);
  return variable->is_object || is_live_at(live, &whole, variable->words, insn->position + 1);
}

/* Returns whether it had to move. */
static bool rise_above_live(const struct liveness *live, struct variable *variable,
                            const GPtrArray *all) {
  const GArray *references = live->references[variable->id];
  int before = variable->position;
  for (unsigned i = 0; i < references->len; i++) {
    FOR_EACH (struct variable, other, all) {
      if (other != variable &&
          is_live_after(live, other, g_array_index(references, struct reference, i).insn))
        variable->position = MAX(variable->position, other->position + (int)other->words);
    }
  }
  if (variable->position < 0 && variable->position + (int)variable->words > 0)
    variable->position = 0;
  return variable->position != before;
}

bool nest_variables(struct function *fn, struct liveness *live, bool may_use_arguments) {
  GPtrArray *all = fn->static_frame ? NULL : stacked_variables(fn, live);
  /* The word of an argument is free only if the function reads it: sloppy callers leave it out. */
  const struct variable *first = fn->parameters->len ? fn->parameters->pdata[0] : NULL;
  int lowest = may_use_arguments && first && first->is_argument && !first->is_object &&
                       live->references[first->id]
                   ? -1
                   : 0;
  for (unsigned round = 0; all && round <= all->len; round++) {
    bool has_moved = false;
    fn->local_words = 0;
    FOR_EACH (struct variable, variable, all) {
      if (variable->is_argument)
        continue;
      variable->position = round ? variable->position : lowest;
      variable->is_in_frame = true;
      has_moved |= !round || rise_above_live(live, variable, all);
      fn->local_words = MAX((int)fn->local_words, variable->position + (int)variable->words);
    }
    if (!has_moved)
      return true;
  }
  return false;
}

void find_tops(struct frame *frame) {
  const struct function *fn = frame->fn;
  const struct liveness *live = frame->live;
  GPtrArray *all = stacked_variables(fn, live);
  frame->tops = all ? ARENA_ARRAY(live->arena, int, live->position_count + 1) : NULL;
  if (!all)
    return;
  int least = fn->static_frame && fn->is_private ? 0 : -(int)fn->argument_words;
  FOR_EACH (struct variable, variable, fn->variables) {
    if (variable->on_stack_top && !is_stacked(live, variable))
      g_ptr_array_add(all, variable);
    if (variable->is_object && variable->is_argument)
      least = MAX(least, variable->position + (int)variable->words - 1);
  }
  for (unsigned position = 0; position <= live->position_count; position++)
    frame->tops[position] = least;
  FOR_EACH (struct variable, variable, all) {
    for (unsigned word = 0; !variable->is_object && word < variable->words; word++) {
      const GArray *ranges = word_ranges(live, variable, word);
      int offset = variable->on_stack_top ? ON_TOP : frame_offset(fn, variable) + (int)word;
      for (unsigned i = 0; i < ranges->len; i++) {
        struct range range = g_array_index(ranges, struct range, i);
        for (unsigned position = range.start; position < range.end; position++)
          frame->tops[position] = MAX(frame->tops[position], offset);
      }
    }
  }
}

/* A long is written from its low word up, and read from its high word down. */
bool suits_stack_pointer(const struct frame *frame, const struct insn *insn, int least) {
  const struct variable *variable = insn->operand.variable;
  if (!frame->tops || insn->op == PSEUDO_STORE_ADDRESS || variable->is_object ||
      insn->op == ISA_DMOV || insn->op == ISA_LTD)
    return false;
  int low = frame_offset(frame->fn, variable) + insn->operand.offset;
  int high = low + (int)insn_access_words(insn) - 1;
  bool writes = insn_writes(insn) & ISA_RES_MEM;
  return low >= least && frame->tops[insn->position] <= (writes ? low : high) &&
         frame->tops[insn->position + 1] <= (writes ? high : low);
}
