/* The calls in progress, followed from outside the program.
 *
 * Return addresses wander between the two stacks, so the machine's state does not say who called
 * whom. We keep a stack of frames instead, and match each return to a frame by its target and by
 * AR1. A return that matches a frame of another task is a task switch. One that matches nothing is
 * a longjmp if it lands in a function that is waiting for a call, and else starts a new task. */
#include "analysis/analysis.h"

#include <stdlib.h>
#include <string.h>

enum {
  /* Helpers pop their operands, so AR1 may differ a little on return; stacks lie further apart. */
  SAME_STACK_WORDS = 16,
  MAX_ARGUMENT_WORDS = 64,
  MAX_FRAMES = 1 << 15, /* past this, calls are not returning, and the oldest are forgotten */
  MAX_TASKS = 256,
};

static const struct call_listener *listener_at(const struct calls *calls, unsigned index) {
  return &g_array_index(calls->listeners, struct call_listener, index);
}

static bool show_if_loaded(struct machine *m, struct fragment *fragment) {
  const uint16_t *words =
      fragment->section->words + (fragment->address - fragment->section->run_address);
  for (unsigned i = 0; i < fragment->size_words; i++)
    if (*bus_cell(&m->bus, SPACE_PROGRAM, fragment->address + i) != words[i])
      return false;
  program_show(m->program, fragment);
  return true;
}

/* Of overlaid code, shows that at the PC which is in memory. */
static void look_at_pc(struct machine *m) {
  struct fragment *shown = m->program->fragment_at[m->cpu.pc];
  if (shown->overlaid && !show_if_loaded(m, shown))
    FOR_EACH (struct fragment, fragment, m->program->fragments)
      if (fragment->overlaid && m->cpu.pc - fragment->address < fragment->size_words &&
          show_if_loaded(m, fragment))
        return;
}

static void enter(struct calls *calls, enum frame_kind kind, const struct step *step) {
  struct machine *m = calls->machine;
  struct task *task = calls->task;
  if (task->frames->len == MAX_FRAMES)
    g_array_remove_range(task->frames, 1, MAX_FRAMES / 2);
  struct frame frame = {
      .kind = kind,
      .function = program_function_at(m->program, m->cpu.pc),
      .from = step->pc,
      .to = m->cpu.pc,
      .return_address = m->cpu.stack[0],
      .instructions = m->instructions,
      .serial = ++calls->frame_count,
      .spent_before = task->spent,
  };
  memcpy(frame.ar, m->cpu.ar, sizeof frame.ar);
  g_array_append_val(task->frames, frame);
  for (unsigned i = 0; i < calls->listeners->len; i++) {
    const struct call_listener *listener = listener_at(calls, i);
    if (listener->entered)
      listener->entered(listener->context, task, step);
  }
}

static void leave(struct calls *calls, struct task *task, bool returned) {
  for (unsigned i = 0; i < calls->listeners->len; i++) {
    const struct call_listener *listener = listener_at(calls, i);
    if (listener->leaving)
      listener->leaving(listener->context, task, returned);
  }
  if (task_frame(task, 0)->kind == FRAME_INTERRUPT)
    task->spent = task_frame(task, 0)->spent_before;
  g_array_set_size(task->frames, task->frames->len - 1);
}

static void abandon_frames(struct calls *calls, struct task *task, unsigned count) {
  while (count--)
    leave(calls, task, false);
}

static void lose_track(struct calls *calls) {
  for (unsigned i = 0; i < calls->listeners->len; i++) {
    const struct call_listener *listener = listener_at(calls, i);
    if (listener->lost_track)
      listener->lost_track(listener->context);
  }
}

/* A task that starts on the stack of an earlier one replaces it. */
static struct task *task_for_stack(struct calls *calls, uint16_t stack_pointer) {
  for (unsigned i = 0; i < calls->tasks->len; i++) {
    struct task *task = calls->tasks->pdata[i];
    if (!task->frames->len || i + 1 == MAX_TASKS ||
        task_frame(task, task->frames->len - 1)->ar[AR_STACK] == stack_pointer)
      return task;
  }
  struct task *task = ARENA_NEW(calls->arena, struct task);
  task->frames = arena_array(calls->arena, sizeof(struct frame));
  g_ptr_array_add(calls->tasks, task);
  return task;
}

static void start_task(struct calls *calls, const struct step *step) {
  calls->task = task_for_stack(calls, calls->machine->cpu.ar[AR_STACK]);
  abandon_frames(calls, calls->task, calls->task->frames->len);
  enter(calls, FRAME_ROOT, step);
}

/* The depth of the frame that the running function will return from. */
static unsigned returning_depth(const struct task *task) {
  unsigned depth = 0;
  while (task_frame(task, depth)->kind == FRAME_JUMP)
    depth++;
  return depth;
}

/* A jump into the middle of a function ends those that it has jumped to, such as a loop's stub. */
static void come_back(struct calls *calls, const struct extent *function) {
  for (unsigned depth = 1; task_frame(calls->task, depth - 1)->kind == FRAME_JUMP; depth++)
    if (task_frame(calls->task, depth)->function == function) {
      while (depth--)
        leave(calls, calls->task, true);
      return;
    }
}

static void jump(struct calls *calls, const struct step *step) {
  struct machine *m = calls->machine;
  const struct extent *target = program_function_at(m->program, m->cpu.pc);
  if (target == program_function_at(m->program, step->pc))
    return;
  if (extent_offset(target, m->cpu.pc)) {
    come_back(calls, target);
    return;
  }
  for (unsigned depth = 0; task_frame(calls->task, depth)->kind == FRAME_JUMP; depth++)
    if (task_frame(calls->task, depth)->function == target) { /* a cycle of jumps */
      abandon_frames(calls, calls->task, depth + 1);
      break;
    }
  enter(calls, FRAME_JUMP, step);
}

static bool returns_to_pc(const struct machine *m, const struct frame *frame) {
  return (frame->kind == FRAME_CALL || frame->kind == FRAME_INTERRUPT) &&
         frame->return_address == m->cpu.pc;
}

static bool is_on_stack_of(const struct machine *m, const struct frame *frame) {
  return abs(m->cpu.ar[AR_STACK] - frame->ar[AR_STACK]) <= SAME_STACK_WORDS;
}

static bool is_resumed(const struct machine *m, const struct frame *frame) {
  return returns_to_pc(m, frame) && is_on_stack_of(m, frame);
}

static bool is_left_by_longjmp(const struct machine *m, const struct frame *frame) {
  int above = frame->ar[AR_STACK] - m->cpu.ar[AR_STACK];
  return frame->kind == FRAME_CALL && above >= -SAME_STACK_WORDS && above <= MAX_ARGUMENT_WORDS &&
         m->program->function_at[frame->from] == m->program->function_at[m->cpu.pc];
}

static bool unwind_task(struct calls *calls, struct task *task,
                        bool (*ends)(const struct machine *, const struct frame *)) {
  for (unsigned depth = 0; depth < task->frames->len; depth++)
    if (ends(calls->machine, task_frame(task, depth))) {
      abandon_frames(calls, task, depth + 1);
      calls->task = task;
      return true;
    }
  return false;
}

/* Ends the first frame that fits, in the running task or else in another, and those above it. */
static bool unwind(struct calls *calls,
                   bool (*ends)(const struct machine *, const struct frame *)) {
  if (unwind_task(calls, calls->task, ends))
    return true;
  for (unsigned i = 0; i < calls->tasks->len; i++)
    if (calls->tasks->pdata[i] != calls->task && unwind_task(calls, calls->tasks->pdata[i], ends))
      return true;
  return false;
}

static void return_from(struct calls *calls, unsigned depth) {
  for (unsigned i = 0; i <= depth; i++)
    leave(calls, calls->task, true);
}

/* After RET, or a BACC that leaves its function. */
static void follow_return(struct calls *calls, const struct step *step) {
  struct machine *m = calls->machine;
  unsigned depth = returning_depth(calls->task);
  const struct frame *frame = task_frame(calls->task, depth);
  const struct extent *target = program_function_at(m->program, m->cpu.pc);
  if (is_resumed(m, frame)) {
    return_from(calls, depth);
  } else if (unwind(calls, is_resumed)) {
    /* another task goes on */
  } else if (returns_to_pc(m, frame)) {
    return_from(calls, depth);
  } else if (target->address != m->cpu.pc && target != program_function_at(m->program, step->pc) &&
             unwind(calls, is_left_by_longjmp)) {
    lose_track(calls);
  } else if (step->instruction->op == ISA_BACC || is_on_stack_of(m, frame) ||
             target->address != m->cpu.pc) {
    jump(calls, step);
  } else {
    start_task(calls, step);
    lose_track(calls);
  }
}

static void follow_transfer(struct calls *calls, const struct step *step) {
  struct machine *m = calls->machine;
  if (m->program->fragment_at[step->pc] != m->program->fragment_at[m->cpu.pc])
    look_at_pc(m);
  if (step->kind == STEP_INTERRUPT) {
    enter(calls, FRAME_INTERRUPT, step);
    return;
  }
  enum isa_op op = step->instruction->op;
  bool leaves_function = m->program->function_at[step->pc] != m->program->function_at[m->cpu.pc];
  if (step->instruction->stack_effect > 0)
    enter(calls, op == ISA_INTR || op == ISA_TRAP || op == ISA_NMI ? FRAME_INTERRUPT : FRAME_CALL,
          step);
  else if (step->instruction->stack_effect < 0 || (op == ISA_BACC && leaves_function))
    follow_return(calls, step);
  else if (leaves_function)
    jump(calls, step);
}

static void observe(void *context, const struct step *step) {
  struct calls *calls = context;
  if (step->taken) {
    follow_transfer(calls, step);
  } else if (step->kind == STEP_RESET && calls->task) {
    calls_finish(calls);
    calls_start(calls);
  }
}

struct calls *calls_new(struct arena *arena, struct machine *machine) {
  struct calls *calls = ARENA_NEW(arena, struct calls);
  calls->machine = machine;
  calls->arena = arena;
  calls->tasks = arena_ptr_array(arena);
  calls->listeners = arena_array(arena, sizeof(struct call_listener));
  return calls;
}

void calls_listen(struct calls *calls, struct call_listener listener) {
  g_array_append_val(calls->listeners, listener);
}

void calls_attach(struct calls *calls) {
  machine_observe_landmarks(calls->machine, observe, calls);
}

void calls_start(struct calls *calls) {
  look_at_pc(calls->machine);
  start_task(calls, &(struct step){.kind = STEP_RESET});
}

void calls_finish(struct calls *calls) {
  FOR_EACH (struct task, task, calls->tasks) {
    abandon_frames(calls, task, task->frames->len);
  }
}
