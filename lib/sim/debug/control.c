/* Running and stepping.
 *
 * The debugger watches every step, so it changes nothing in the program's memory and costs it no
 * cycles. A step or a finish belongs to one frame of one task: interrupts and other tasks run
 * through it unseen, unless they meet a breakpoint. */
#include "debug/debug.h"

#include "host/stimulus.h"
#include "host/terminal.h"

#include <inttypes.h>
#include <signal.h>

static struct frame_mark mark_frame(const struct task *task, unsigned depth) {
  return (struct frame_mark){task, task->frames->len - depth, task_frame(task, depth)->serial};
}

static bool frame_exists(struct frame_mark mark) {
  const GArray *frames = mark.task->frames;
  return mark.height <= frames->len &&
         g_array_index(frames, struct frame, mark.height - 1).serial == mark.serial;
}

static unsigned inlined_depth(const struct machine *m) {
  const struct mark *calls[MAX_INLINED_DEPTH];
  const struct extent *function = program_function_at(m->program, m->cpu.pc);
  return marks_inlined_at(&function->marks, extent_offset(function, m->cpu.pc), calls);
}

static void aim(struct debugger *d, enum goal goal, unsigned depth) {
  const struct machine *m = debugger_machine(d);
  d->goal = goal;
  d->goal_frame = mark_frame(d->session->calls->task, depth);
  d->goal_line = program_line_at(m->program, m->cpu.pc);
  d->goal_inlined_depth = inlined_depth(m);
}

static bool is_interrupted_above(struct frame_mark mark) {
  for (unsigned depth = 0; depth + mark.height < mark.task->frames->len; depth++)
    if (task_frame(mark.task, depth)->kind == FRAME_INTERRUPT)
      return true;
  return false;
}

static bool reaches_line(struct debugger *d) {
  const struct machine *m = debugger_machine(d);
  struct source_line line = program_line_at(m->program, m->cpu.pc);
  if (!frame_exists(d->goal_frame)) { /* go on to the end of the caller's line */
    aim(d, d->goal, 0);
    return !line.file || line.starts_here;
  }
  if (d->goal_frame.height < d->goal_frame.task->frames->len)
    return d->goal == GOAL_LINE && line.file && !is_interrupted_above(d->goal_frame) &&
           m->cpu.pc == source_body(program_function_at(m->program, m->cpu.pc)).address;
  if (d->goal == GOAL_LINE_OVER && inlined_depth(m) > d->goal_inlined_depth)
    return false;
  bool is_new =
      line.file && (line.line != d->goal_line.line || g_strcmp0(line.file, d->goal_line.file) != 0);
  d->goal_line = is_new ? line : d->goal_line;
  return is_new && line.starts_here;
}

static bool reaches_goal(struct debugger *d) {
  const struct task *task = d->session->calls->task;
  if (d->goal == GOAL_NONE || d->goal == GOAL_INSTRUCTION)
    return d->goal == GOAL_INSTRUCTION;
  if (d->goal == GOAL_TIME || task != d->goal_frame.task)
    return false;
  if (d->goal == GOAL_RETURN)
    return !frame_exists(d->goal_frame) ||
           (d->goal_inlined_depth && task->frames->len == d->goal_frame.height &&
            inlined_depth(debugger_machine(d)) < d->goal_inlined_depth);
  if (d->goal == GOAL_INSTRUCTION_OVER)
    return !d->resumes_after_interrupt && !is_interrupted_above(d->goal_frame) &&
           (task->frames->len <= d->goal_frame.height ||
            g_array_index(task->frames, struct frame, d->goal_frame.height).kind == FRAME_JUMP);
  return reaches_line(d);
}

static void observe(void *context, const struct step *step) {
  struct debugger *d = context;
  struct machine *m = debugger_machine(d);
  uint16_t written;
  if (step_wrote_data(step, &written))
    d->written_at[written] = m->instructions;
  points_observe(d, step);
  if (!step_is_whole(step) && step->kind != STEP_INTERRUPT && step->kind != STEP_RESET)
    return;
  if (m->traps[m->cpu.pc] & TRAP_MAIN && !m->in_main) /* before a stop there shows anything */
    machine_begin_main(m);
  d->reached_goal = reaches_goal(d);
  d->reached_breakpoint = d->has_breakpoint[m->cpu.pc] && !d->resumes_after_interrupt;
  d->resumes_after_interrupt = false;
  if (d->reached_goal || d->reached_breakpoint || d->touched_watch)
    machine_stop(m, STOP_PAUSE);
}

static void entered(void *context, struct task *task, const struct step *step) {
  (void)step;
  frames_note_entry(context, task_frame(task, 0));
}

static void leaving(void *context, struct task *task, bool returned) {
  struct debugger *d = context;
  const struct frame *frame = task_frame(task, 0);
  (void)returned;
  points_forget_frame(d, frame->serial);
  g_hash_table_remove(d->kept_bits, GSIZE_TO_POINTER(frame->serial));
  if (frame->kind == FRAME_INTERRUPT && frame->from == frame->return_address &&
      frame->from == debugger_machine(d)->cpu.pc)
    d->resumes_after_interrupt = true;
}

enum { PAUSE_INTERVAL_CYCLES = 1 << 17 };

static void pause_regularly(void *context) {
  struct debugger *d = context;
  struct machine *m = debugger_machine(d);
  machine_stop(m, STOP_PAUSE);
  machine_set_alarm(m, &d->regular_pause, machine_now(m) + PAUSE_INTERVAL_CYCLES);
}

bool control_open_session(struct debugger *debugger) {
  struct session *session = debugger->session = session_open(debugger->setup);
  if (!session)
    return false;
  debugger->has_ended = false;
  memset(debugger->written_at, 0, sizeof debugger->written_at);
  debugger->scope.machine = session->machine;
  debugger->scope.board = session->board;
  machine_observe(session->machine, observe, debugger);
  calls_listen(session->calls,
               (struct call_listener){.context = debugger, .entered = entered, .leaving = leaving});
  frames_look_at(debugger, session->calls->task);
  if (debugger->interrupts) {
    machine_add_alarm(session->machine, &debugger->regular_pause, pause_regularly, debugger);
    debugger->regular_pause.cannot_wake = true;
    machine_set_alarm(session->machine, &debugger->regular_pause, PAUSE_INTERVAL_CYCLES);
  }
  return true;
}

static void announce_stop(struct debugger *d) {
  const struct machine *m = debugger_machine(d);
  d->has_ended =
      m->stop == STOP_EXIT || m->stop == STOP_CYCLE_LIMIT || m->stop == STOP_END_OF_STIMULUS;
  if (m->stop == STOP_EXIT)
    printf("[Program exited with status %d]\n", m->exit_status);
  else if (m->stop == STOP_FAULT)
    puts("Program stopped by a fault.");
  else if (m->stop == STOP_INTERRUPTED)
    puts("Program interrupted.");
  else
    printf("[Program stopped by %s after %" PRIu64 " cycles]\n",
           m->stop == STOP_CYCLE_LIMIT ? "--max-cycles" : "the stimulus", m->cycles);
  if (m->stop != STOP_EXIT)
    frames_print_selected(d, false);
}

static bool is_running(struct debugger *d) {
  if (d->has_ended)
    scope_fail(&d->scope, "the program is not running; `run` starts it again");
  return !d->has_ended;
}

/* Returns true if it has reached the goal, and has printed nothing. */
static bool resume(struct debugger *d) {
  struct machine *m = debugger_machine(d);
  if (!is_running(d))
    return false;
  points_refresh(d);
  progress_catch_signal(SIGINT);
  progress_forget_signal();
  const struct frame *top = task_frame(d->session->calls->task, 0);
  if (top->instructions == m->instructions) /* the user may have changed a parameter */
    frames_note_entry(d, top);
  d->stopped_by = 0;
  bool stopped;
  do {
    d->reached_goal = d->reached_breakpoint = false;
    machine_run(m);
    frames_look_at(d, d->session->calls->task);
    d->reached_goal |= d->goal == GOAL_TIME && m->cycles >= d->goal_cycle;
    stopped = m->stop != STOP_PAUSE || points_stop(d);
    if (!stopped && !d->reached_goal && d->interrupts && d->interrupts(d->interrupts_context)) {
      m->stop = STOP_INTERRUPTED;
      stopped = true;
    }
  } while (!stopped && !d->reached_goal);
  d->goal = GOAL_NONE;
  session_pause_at(d->session, NEVER);
  if (m->stop != STOP_PAUSE)
    announce_stop(d);
  if (stopped && m->stop != STOP_EXIT)
    inspect_show_displays(d);
  return !stopped;
}

/* NEVER for none. */
static uint64_t take_duration(struct debugger *d, const char *text) {
  uint64_t cycles = NEVER;
  if (*text && !stimulus_parse_time(text, debugger_machine(d)->clock_hz, &cycles))
    scope_fail(&d->scope, "expected nothing, or a time with its unit, such as 10ms or 500cycles");
  return cycles;
}

static void resume_for(struct debugger *d, uint64_t cycles) {
  if (cycles != NEVER && is_running(d)) {
    d->goal = GOAL_TIME;
    d->goal_cycle = debugger_machine(d)->cycles + cycles;
    session_pause_at(d->session, d->goal_cycle);
  }
  if (!resume(d))
    return;
  frames_print_selected(d, false);
  inspect_show_displays(d);
}

void do_continue(struct debugger *debugger, const char *arguments) {
  uint64_t cycles = take_duration(debugger, arguments);
  if (!debugger->scope.error)
    resume_for(debugger, cycles);
}

void do_run(struct debugger *debugger, const char *arguments) {
  uint64_t cycles = take_duration(debugger, arguments);
  if (debugger->scope.error)
    return;
  if (debugger_machine(debugger)->cycles || debugger->has_ended) {
    session_close(debugger->session);
    if (!control_open_session(debugger)) {
      scope_fail(&debugger->scope, "the program cannot be started again");
      debugger->quits = true;
      return;
    }
  }
  points_refresh(debugger);
  debugger->reached_breakpoint = true;
  if (!points_stop(debugger))
    resume_for(debugger, cycles);
}

void do_stimulus(struct debugger *debugger, const char *arguments) {
  if (!stimulus_apply(debugger->session->player, arguments))
    debugger->scope.error = ""; /* it has been reported */
  else if (debugger_machine(debugger)->stop == STOP_END_OF_STIMULUS && !debugger->has_ended)
    announce_stop(debugger);
}

void do_start(struct debugger *debugger, const char *arguments) {
  if (points_add_breakpoint(debugger, "main", true, true))
    do_run(debugger, arguments);
}

void do_advance(struct debugger *debugger, const char *arguments) {
  if (!*arguments) {
    scope_fail(&debugger->scope, "`advance` and `until` take a place to run to");
    return;
  }
  struct point *point = points_add_breakpoint(debugger, arguments, true, false);
  if (!point)
    return;
  resume(debugger);
  g_ptr_array_remove(debugger->points, point); /* in case something else has stopped the program */
}

static void step_times(struct debugger *d, enum goal goal, const char *count) {
  for (int64_t left = debugger_integer(d, count, 1); left > 0 && is_running(d) && !d->scope.error;
       left--) {
    frames_look_at(d, d->session->calls->task);
    aim(d, goal, 0);
    struct frame_mark start = d->goal_frame;
    const struct view *from = &g_array_index(d->views, struct view, 0);
    const char *name = from->name;
    if (from->is_at_entry) { /* where it is shown, which is outside any inlined call */
      d->goal_line = from->line;
      d->goal_inlined_depth = 0;
    }
    if (goal >= GOAL_LINE && !d->goal_line.file)
      printf("Running until %s, which has no line information, reaches code that has.\n",
             task_frame(start.task, 0)->function->name);
    if (!resume(d))
      return;
    if (goal >= GOAL_LINE &&
        (task_frame(d->task, 0)->serial != start.serial || !g_str_equal(d->scope.view->name, name)))
      frames_print_selected(d, false);
    else if (goal >= GOAL_LINE)
      source_print_current(d);
    else
      source_print_instruction(d, debugger_machine(d)->cpu.pc);
    inspect_show_displays(d);
  }
}

void do_step(struct debugger *debugger, const char *arguments) {
  step_times(debugger, GOAL_LINE, arguments);
}
void do_next(struct debugger *debugger, const char *arguments) {
  step_times(debugger, GOAL_LINE_OVER, arguments);
}
void do_stepi(struct debugger *debugger, const char *arguments) {
  step_times(debugger, GOAL_INSTRUCTION, arguments);
}
void do_nexti(struct debugger *debugger, const char *arguments) {
  step_times(debugger, GOAL_INSTRUCTION_OVER, arguments);
}

/* A struct is written where a hidden first argument points. */
static void print_result(struct debugger *d, const struct extent *function,
                         uint16_t hidden_argument) {
  const struct type *type =
      function->symbol ? type_of_symbol(d->arena, function->symbol) : &type_void;
  if (type->kind != TYPE_FUNCTION || type->target->kind == TYPE_VOID)
    return;
  if (function->marks.hides_result ||
      (function->marks.is_optimized && type->target->kind == TYPE_RECORD))
    inspect_print_value(d, "Value returned is ", value_optimized_out(type->target), 0);
  else if (type->target->kind != TYPE_RECORD)
    inspect_print_value(d, "Value returned is ",
                        value_of_bits(type->target, debugger_machine(d)->cpu.acc), 0);
  else if (hidden_argument)
    inspect_print_value(d, "Value returned is ",
                        value_at(type->target, SPACE_DATA, hidden_argument), 0);
}

void do_finish(struct debugger *debugger, const char *arguments) {
  const struct view *view = debugger->scope.view;
  const struct extent *function = view->function;
  const struct frame *frame = task_frame(debugger->task, view->frame_depth);
  (void)arguments;
  if (is_running(debugger) && frame->kind == FRAME_ROOT && !view->inlined_depth)
    scope_fail(&debugger->scope, "`finish` has no meaning in the outermost frame");
  if (debugger->scope.error)
    return;
  uint16_t hidden_argument =
      bus_peek(debugger_machine(debugger), SPACE_DATA, frame->ar[AR_STACK] - 1);
  printf("Run till exit from %s\n", view->name);
  debugger->goal = GOAL_RETURN;
  debugger->goal_inlined_depth = view->inlined_depth;
  debugger->goal_frame = mark_frame(debugger->task, view->frame_depth);
  if (!resume(debugger))
    return;
  frames_print_selected(debugger, false);
  if (!debugger->goal_inlined_depth)
    print_result(debugger, function, hidden_argument);
  inspect_show_displays(debugger);
}
