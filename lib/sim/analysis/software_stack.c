/* How far AR1 goes, in .stack and in the stack of each task.
 *
 * A program changes stacks by loading AR1, and grows one by stepping it. So a load looks for the
 * area that AR1 is now in, and a step out of that area is an overflow. A task's area runs from
 * where AR1 stood as it began to the next such place, or to the end of the variable there. */
#include "analysis/analysis.h"

static void find_area(struct software_stack *stack) {
  unsigned pointer = stack->machine->cpu.ar[AR_STACK];
  struct stack_area *found = NULL;
  FOR_EACH (struct stack_area, area, stack->areas) {
    if (area->base <= pointer && pointer <= area->end && (!found || area->base > found->base))
      found = area;
  }
  if (found != stack->area)
    stack->used_top = pointer;
  stack->area = found;
  stack->deepest_before_load = found ? found->deepest : 0;
}

static void add_area(struct software_stack *stack, struct stack_area area) {
  FOR_EACH (struct stack_area, other, stack->areas) {
    if (other->base == area.base)
      return;
    if (other->base > area.base)
      area.end = MIN(area.end, other->base);
    else if (other->task)
      other->end = MIN(other->end, area.base);
  }
  area.deepest = area.base;
  g_ptr_array_add(stack->areas, arena_copy(stack->arena, &area, sizeof area));
}

static void entered(void *context, struct task *task, const struct step *step) {
  struct software_stack *stack = context;
  const struct frame *frame = task_frame(task, 0);
  if (frame->kind != FRAME_ROOT || step->kind == STEP_RESET)
    return;
  const struct extent *variable = program_variable_at(stack->machine->program, frame->ar[AR_STACK]);
  if (stack->area && variable) /* AR1 has been in the new stack since it was loaded */
    stack->area->deepest = stack->deepest_before_load;
  if (variable)
    add_area(stack, (struct stack_area){.task = frame->function,
                                        .base = frame->ar[AR_STACK],
                                        .end = variable->address + variable->size_words});
  find_area(stack);
  stack->machine->highest_ar1 = frame->ar[AR_STACK];
}

static void report_overflow(struct software_stack *stack) {
  const struct stack_area *area = stack->area;
  if (area->task)
    machine_fault(stack->machine, "the stack of task %s overflows its %u words at 0x%04x",
                  area->task->name, area->end - area->base, area->base);
  else
    machine_fault(stack->machine,
                  "the software stack overflows its %u words at 0x%04x; the linker's option "
                  "--stack sets its size",
                  area->end - area->base, area->base);
}

static void check_bounds(struct software_stack *stack) {
  const struct machine *m = stack->machine;
  const struct stack_area *area = stack->area;
  int unwrapped = m->before.ar[AR_STACK] + (int16_t)(m->cpu.ar[AR_STACK] - m->before.ar[AR_STACK]);
  if (unwrapped > (int)area->end)
    report_overflow(stack);
  else if (unwrapped < (int)area->base && !area->task) /* below a task's area lie its arguments */
    machine_fault(stack->machine, "the software stack underflows: AR1 is below its start at 0x%04x",
                  area->base);
}

static void follow_write(struct software_stack *stack, const struct step *step, uint16_t address) {
  const struct machine *m = stack->machine;
  const struct stack_area *area = stack->area;
  unsigned reach =
      area->task ? MIN(area->end, m->cpu.ar[AR_STACK] + (unsigned)CONTEXT_WORDS) : area->end;
  if (address < reach)
    stack->used_top = MAX(stack->used_top, address);
  bool through_ar1 = step->kind == STEP_INSTRUCTION && m->before.arp == AR_STACK &&
                     address == m->before.ar[AR_STACK];
  if (stack->checks && address == area->end && through_ar1)
    report_overflow(stack);
}

static bool loads_ar1(const struct decoded *instruction) {
  return instruction->ar == AR_STACK && isa_forms[instruction->op].writes & ISA_RES_NAMED_AR;
}

static void observe(void *context, const struct step *step) {
  struct software_stack *stack = context;
  const struct machine *m = stack->machine;
  unsigned pointer = m->cpu.ar[AR_STACK];
  uint16_t written;
  if (stack->area && step_wrote_data(step, &written) && written >= m->before.ar[AR_STACK])
    follow_write(stack, step, written);
  if (step->kind != STEP_INSTRUCTION || pointer == m->before.ar[AR_STACK])
    return;
  if (loads_ar1(step->instruction))
    find_area(stack);
  struct stack_area *area = stack->area;
  if (!area)
    return;
  if (stack->checks && (pointer < area->base || pointer > area->end))
    check_bounds(stack);
  area->deepest = MAX(area->deepest, pointer);
  stack->used_top = MAX(stack->used_top, pointer);
}

/* Enough to know the depth. */
static void observe_landmark(void *context, const struct step *step) {
  struct software_stack *stack = context;
  struct machine *m = stack->machine;
  bool loads = step->kind == STEP_INSTRUCTION && loads_ar1(step->instruction);
  if (stack->area)
    stack->area->deepest = MAX(stack->area->deepest, m->highest_ar1);
  if (loads)
    find_area(stack);
  m->highest_ar1 = m->cpu.ar[AR_STACK];
}

unsigned software_stack_take_dead_words(struct software_stack *stack) {
  unsigned pointer = stack->machine->cpu.ar[AR_STACK];
  if (!stack->area || pointer < stack->area->base)
    return 0;
  unsigned top = MIN(stack->used_top, stack->area->end - 1);
  stack->used_top = pointer;
  return top > pointer ? top - pointer : 0;
}

struct software_stack *software_stack_new(struct arena *arena, struct calls *calls,
                                          bool follows_use, bool checks) {
  struct software_stack *stack = ARENA_NEW(arena, struct software_stack);
  *stack = (struct software_stack){
      .machine = calls->machine, .arena = arena, .areas = arena_ptr_array(arena), .checks = checks};
  const struct coff_section *section = calls->machine->program->stack;
  if (section)
    add_area(stack, (struct stack_area){.base = section->run_address,
                                        .end = section->run_address + section->size_words});
  if (follows_use)
    machine_observe(calls->machine, observe, stack);
  else
    machine_observe_landmarks(calls->machine, observe_landmark, stack);
  calls_listen(calls, (struct call_listener){.context = stack, .entered = entered});
  return stack;
}
