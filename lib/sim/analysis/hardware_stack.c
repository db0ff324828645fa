/* How many of the eight hardware levels are in use.
 *
 * The stack has no pointer, and a context save pops and pushes levels whether they hold anything or
 * not. So each level is marked live or empty, and the mark goes with it through memory. */
#include "analysis/analysis.h"

#include <string.h>

/* What POPD last stored at an address. */
struct saved_level {
  uint16_t value;
  uint8_t use;
  bool valid;
};

static enum level_use use_of_pushed(struct hardware_stack *stack, const struct step *step) {
  if (step->kind != STEP_INSTRUCTION || step->instruction->op != ISA_PSHD)
    return LEVEL_LIVE;
  struct saved_level *saved = &stack->saved[step->address];
  bool is_saved = saved->valid && saved->value == step->operand;
  saved->valid = false;
  return is_saved ? saved->use : LEVEL_LIVE;
}

static void push(struct hardware_stack *stack, const struct step *step) {
  if (stack->checks && stack->uses[ISA_STACK_LEVELS - 1] == LEVEL_LIVE)
    machine_fault(stack->machine,
                  "the hardware stack overflows its %d levels, and loses the address 0x%04x",
                  ISA_STACK_LEVELS, stack->machine->before.stack[ISA_STACK_LEVELS - 1]);
  memmove(stack->uses + 1, stack->uses, ISA_STACK_LEVELS - 1);
  stack->uses[0] = use_of_pushed(stack, step);
  if (stack->depth || stack->uses[0] == LEVEL_LIVE)
    stack->depth++;
}

static void pop(struct hardware_stack *stack, const struct step *step) {
  enum level_use use = stack->uses[0];
  if (stack->checks && step->taken && use == LEVEL_EMPTY)
    machine_fault(stack->machine,
                  "the hardware stack underflows: no call has put this return address there");
  if (step->instruction->op == ISA_POPD)
    stack->saved[step->address] = (struct saved_level){stack->machine->before.stack[0], use, true};
  memmove(stack->uses, stack->uses + 1, ISA_STACK_LEVELS - 1);
  stack->uses[ISA_STACK_LEVELS - 1] = LEVEL_EMPTY;
  stack->depth = MIN(stack->depth, ISA_STACK_LEVELS);
  stack->depth -= stack->depth > 0;
}

static void observe(void *context, const struct step *step) {
  struct hardware_stack *stack = context;
  int effect = step_stack_effect(step);
  if (effect > 0) {
    push(stack, step);
  } else if (effect < 0) {
    pop(stack, step);
  } else if (step->kind == STEP_RESET) {
    memset(stack->uses, LEVEL_EMPTY, sizeof stack->uses);
    stack->depth = 0;
  }
  /* The levels of a first frame that a kernel has built look live, but only the top one is. That
   * shows only as the task begins, so a run of PSHDs is not counted until something else happens.
   */
  if (effect && (step->taken || step->instruction->op != ISA_PSHD))
    stack->deepest = MAX(stack->deepest, stack->depth + (effect < 0 && stack->depth));
}

static void lost_track(void *context) {
  struct hardware_stack *stack = context;
  memset(stack->uses, LEVEL_UNKNOWN, sizeof stack->uses);
  stack->depth = 0;
}

struct hardware_stack *hardware_stack_new(struct arena *arena, struct calls *calls, bool checks) {
  struct hardware_stack *stack = ARENA_NEW(arena, struct hardware_stack);
  stack->machine = calls->machine;
  stack->checks = checks;
  stack->saved = arena_own(arena, g_new0(struct saved_level, ISA_SPACE_WORDS), g_free);
  machine_observe_landmarks(calls->machine, observe, stack);
  calls_listen(calls, (struct call_listener){.context = stack, .lost_track = lost_track});
  return stack;
}
