/* Backtraces, and the locals of each active function.
 *
 * Nothing is unwound: the calls were followed as they were made, so a backtrace is also right in
 * assembly, in optimized code, across interrupts and after the stack has been overwritten. */
#include "debug/debug.h"

#include <string.h>

static bool has_instruction(struct machine *m, uint16_t address, enum isa_op op) {
  struct isa_instruction found;
  return isa_decode(bus_peek(m, SPACE_PROGRAM, address), 0, &found) && found.op == op &&
         found.ar == AR_FRAME && found.update == ISA_UPDATE_INCREMENT;
}

/* TI's full frame starts with POPD *+ and SAR AR0,*+, so its pointer is known even before it is
 * set up and after it is taken down. In a handler, AR0 counts once it points into the frame. */
static void find_frame_pointer(struct machine *m, struct view *view, const struct frame *frame) {
  enum { SAVED_WORDS = 2 };
  uint16_t start = view->function->address, ar0 = view->ar[AR_FRAME];
  bool is_full = view->was_entered && has_instruction(m, start, ISA_POPD) &&
                 has_instruction(m, start + 1, ISA_SAR);
  view->frame_pointer = is_full ? view->entry_ar1 + SAVED_WORDS : ar0;
  view->has_frame_pointer = is_full || (ar0 != frame->ar[AR_FRAME] && ar0 >= view->entry_ar1 &&
                                        ar0 <= view->ar[AR_STACK]);
}

void frames_note_entry(struct debugger *debugger, const struct frame *frame) {
  const GArray *kept = frame->function->marks.kept;
  if (!kept || frame->to != frame->function->address)
    return;
  struct scope scope = debugger->scope;
  scope.arena = arena_new();
  uint64_t *bits = g_new(uint64_t, kept->len);
  for (unsigned i = 0; i < kept->len; i++)
    bits[i] = value_bits(&scope, variable_at_entry(&scope, g_array_index(kept, struct mark, i)));
  g_hash_table_insert(debugger->kept_bits, GSIZE_TO_POINTER(frame->serial), bits);
  arena_free(scope.arena);
}

/* One view for each call that was inlined at the place, and then the function's own. */
static void add_view(struct debugger *d, struct view view, const uint16_t *ar) {
  struct machine *m = debugger_machine(d);
  const struct frame *frame = task_frame(d->task, view.frame_depth);
  bool is_in_frame = extent_holds(frame->function, view.pc);
  view.function = is_in_frame ? frame->function : program_function_at(m->program, view.pc);
  memcpy(view.ar, ar, sizeof view.ar);
  view.was_entered = is_in_frame && frame->to == frame->function->address;
  view.is_at_entry =
      view.was_entered && view.is_innermost && frame->instructions == m->instructions;
  view.entry_ar1 = frame->ar[AR_STACK];
  view.entry_instructions = frame->instructions;
  view.kept_bits = g_hash_table_lookup(d->kept_bits, GSIZE_TO_POINTER(frame->serial));
  find_frame_pointer(m, &view, frame);
  view.line = program_line_in(view.function, view.pc);
  const struct mark *calls[MAX_INLINED_DEPTH];
  unsigned depth =
      marks_inlined_at(&view.function->marks, extent_offset(view.function, view.pc), calls);
  if (view.is_at_entry && depth) { /* the call has yet to begin */
    view.line = mark_call_site(calls[0]);
    depth = 0;
  }
  for (view.inlined_depth = depth; view.inlined_depth; view.inlined_depth--) {
    const struct mark *call = calls[view.inlined_depth - 1];
    view.name = program_c_name(call->symbol->name);
    g_array_append_val(d->views, view);
    view.line = mark_call_site(call);
    view.was_interrupted = false;
  }
  view.name = view.function->name;
  g_array_append_val(d->views, view);
}

static const struct view *view_numbered(const struct debugger *d, unsigned number) {
  return &g_array_index(d->views, struct view, number);
}

void frames_select(struct debugger *debugger, unsigned number) {
  debugger->selected_view = number;
  debugger->scope.view = view_numbered(debugger, number);
  debugger->next_listed = (struct source_line){0};
}

static bool has_reached_main(const struct debugger *d) {
  return d->views->len && g_str_equal(view_numbered(d, d->views->len - 1)->function->name, "main");
}

void frames_look_at(struct debugger *debugger, const struct task *task) {
  const struct cpu *cpu = &debugger_machine(debugger)->cpu;
  debugger->task = task;
  g_array_set_size(debugger->views, 0);
  if (task == debugger->session->calls->task)
    add_view(debugger, (struct view){.pc = cpu->pc, .resumes_at = cpu->pc, .is_innermost = true},
             cpu->ar);
  for (unsigned depth = 0; depth + 1 < task->frames->len && !has_reached_main(debugger); depth++) {
    const struct frame *frame = task_frame(task, depth);
    if (frame->kind != FRAME_JUMP)
      add_view(debugger,
               (struct view){.pc = frame->from,
                             .resumes_at = frame->return_address,
                             .was_interrupted = frame->kind == FRAME_INTERRUPT,
                             .frame_depth = depth + 1},
               frame->ar);
  }
  if (!debugger->views->len) { /* a task that has left without a call */
    const struct frame *top = task_frame(task, 0);
    add_view(debugger,
             (struct view){.pc = top->function->address, .resumes_at = top->function->address},
             top->ar);
  }
  frames_select(debugger, 0);
}

/* A variable that cannot be read does not hide the others. */
static const char *variable_text(const struct scope *scope, const struct coff_symbol *symbol,
                                 bool in_brief) {
  struct scope own = *scope;
  own.error = NULL;
  struct value value = variable_value(&own, symbol);
  const char *text = in_brief && !type_is_scalar(value.type) && value_exists(value)
                         ? "..."
                         : value_text(&own, value, 0);
  return own.error ? arena_printf(own.arena, "<%s>", own.error) : text;
}

static struct scope scope_of(const struct debugger *d, unsigned number) {
  struct scope scope = d->scope;
  scope.view = view_numbered(d, number);
  return scope;
}

static void print_view(const struct debugger *d, unsigned number) {
  struct scope scope = scope_of(d, number);
  const struct view *view = scope.view;
  struct source_line line = view->line;
  if (!view->is_innermost || !line.starts_here)
    printf("0x%04x in ", view->resumes_at);
  printf("%s (", view->name);
  const GPtrArray *arguments = variables_in(&scope, true);
  for (unsigned i = 0; i < arguments->len; i++)
    printf("%s%s=%s", i ? ", " : "", variable_name(scope.arena, arguments->pdata[i]),
           variable_text(&scope, arguments->pdata[i], true));
  if (line.file)
    printf(") at %s:%u%s\n", line.file, line.line, view->inlined_depth ? " [inlined]" : "");
  else
    puts(")");
}

void frames_print_selected(struct debugger *debugger, bool with_number) {
  if (with_number)
    printf("#%-2u ", debugger->selected_view);
  print_view(debugger, debugger->selected_view);
  source_print_current(debugger);
}

static void print_variables(struct scope scope, bool arguments, const char *indent) {
  const GPtrArray *symbols = variables_in(&scope, arguments);
  if (!symbols->len)
    printf("%sNo %s.\n", indent, arguments ? "arguments" : "locals");
  for (unsigned i = 0; i < symbols->len; i++)
    printf("%s%s = %s\n", indent, variable_name(scope.arena, symbols->pdata[i]),
           variable_text(&scope, symbols->pdata[i], false));
}

void info_locals(struct debugger *debugger, const char *arguments) {
  (void)arguments;
  print_variables(debugger->scope, false, "");
}

void info_args(struct debugger *debugger, const char *arguments) {
  (void)arguments;
  print_variables(debugger->scope, true, "");
}

void do_backtrace(struct debugger *debugger, const char *arguments) {
  bool is_full = g_str_equal(arguments, "full");
  int64_t limit = debugger_integer(debugger, is_full ? "" : arguments, INT64_MAX);
  for (unsigned i = 0; i < debugger->views->len && i < limit && !debugger->scope.error; i++) {
    if (view_numbered(debugger, i)->was_interrupted)
      puts("    <interrupt>");
    printf("#%-2u ", i);
    print_view(debugger, i);
    if (is_full)
      print_variables(scope_of(debugger, i), false, "        ");
  }
}

static void go_to_frame(struct debugger *d, int64_t number) {
  if (number < 0 || number >= d->views->len)
    scope_fail(&d->scope, "there is no such frame; they run from 0 to %u", d->views->len - 1);
  if (d->scope.error)
    return;
  frames_select(d, number);
  frames_print_selected(d, true);
}

void do_frame(struct debugger *debugger, const char *arguments) {
  go_to_frame(debugger, debugger_integer(debugger, arguments, debugger->selected_view));
}

void do_up(struct debugger *debugger, const char *arguments) {
  go_to_frame(debugger,
              (int64_t)debugger->selected_view + (int32_t)debugger_integer(debugger, arguments, 1));
}

void do_down(struct debugger *debugger, const char *arguments) {
  go_to_frame(debugger,
              (int64_t)debugger->selected_view - (int32_t)debugger_integer(debugger, arguments, 1));
}

void do_thread(struct debugger *debugger, const char *arguments) {
  const GPtrArray *tasks = debugger->session->calls->tasks;
  int64_t number = debugger_integer(debugger, arguments, 0);
  if (number < 1 || number > tasks->len ||
      !((const struct task *)tasks->pdata[number - 1])->frames->len) {
    scope_fail(&debugger->scope, "there is no such task; see `info threads`");
    return;
  }
  frames_look_at(debugger, tasks->pdata[number - 1]);
  frames_print_selected(debugger, true);
}

void info_threads(struct debugger *debugger, const char *arguments) {
  const struct calls *calls = debugger->session->calls;
  const struct task *shown = debugger->task;
  unsigned selected_view = debugger->selected_view;
  (void)arguments;
  for (unsigned i = 0; i < calls->tasks->len; i++) {
    const struct task *task = calls->tasks->pdata[i];
    if (!task->frames->len)
      continue;
    frames_look_at(debugger, task);
    printf("%c %-3u %-16s ", task == calls->task ? '*' : ' ', i + 1,
           task_frame(task, task->frames->len - 1)->function->name);
    print_view(debugger, 0);
  }
  frames_look_at(debugger, shown);
  frames_select(debugger, selected_view);
}
