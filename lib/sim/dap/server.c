/* The debug adapter: the debugger of the command line, driven by an editor.
 *
 * A request that lets the program run is answered first, and then carried out as the debugger's own
 * command. While that runs, the debugger calls back now and then, so that the editor can still
 * pause it or move a breakpoint. All that the debugger and the program print becomes output events.
 */
#include "dap/dap.h"

#include "debug/debugger.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

json_t *adapter_fail(struct adapter *adapter, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!adapter->error)
    adapter->error = arena_own(adapter->stop_arena, g_strdup_vprintf(format, arguments), g_free);
  va_end(arguments);
  return NULL;
}

/* Events */

static void send_text(struct adapter *a, struct capture *capture, const char *category) {
  const GString *text = capture_take(capture);
  if (!text->len)
    return;
  g_autofree char *valid = g_utf8_make_valid(text->str, (gssize)text->len);
  transport_event(a, "output", json_pack("{ss ss}", "category", category, "output", valid));
}

static void send_output(struct adapter *a) {
  send_text(a, &a->program_output, "stdout");
  send_text(a, &a->messages, "stderr");
  send_text(a, &a->console, "console");
}

static void send_stop(struct adapter *a, const char *usual_reason) {
  const struct debugger *d = a->debugger;
  enum stop stop = debugger_machine(d)->stop;
  if (stop == STOP_EXIT) {
    transport_event(a, "exited", json_pack("{si}", "exitCode", debugger_machine(d)->exit_status));
    transport_event(a, "terminated", NULL);
    return;
  }
  const char *at_point = stop == STOP_PAUSE ? breakpoint_reason(a, d->stopped_by) : NULL;
  const char *reason = stop == STOP_FAULT   ? "exception"
                       : stop != STOP_PAUSE ? "pause"
                       : at_point           ? at_point
                                            : usual_reason;
  json_t *body = json_pack("{ss si sb}", "reason", reason, "threadId", stack_running_thread(a),
                           "allThreadsStopped", true);
  if (at_point)
    json_object_set_new(body, "hitBreakpointIds", json_pack("[i]", d->stopped_by));
  transport_event(a, "stopped", body);
}

/* Starting and ending */

static json_t *handle_initialize(struct adapter *adapter, const json_t *arguments) {
  static const char *const abilities[] = {
      "supportsConfigurationDoneRequest",  "supportsConditionalBreakpoints",
      "supportsHitConditionalBreakpoints", "supportsFunctionBreakpoints",
      "supportsInstructionBreakpoints",    "supportsDataBreakpoints",
      "supportsEvaluateForHovers",         "supportsSetVariable",
      "supportsSteppingGranularity",       "supportsDisassembleRequest",
      "supportsReadMemoryRequest",         "supportsWriteMemoryRequest",
      "supportsTerminateRequest"};
  if (*text_argument(arguments, "pathFormat") &&
      !g_str_equal(text_argument(arguments, "pathFormat"), "path"))
    return adapter_fail(adapter, "sources are named by paths only");
  adapter->first_line = !json_is_false(json_object_get(arguments, "linesStartAt1"));
  json_t *body = json_object();
  for (unsigned i = 0; i < G_N_ELEMENTS(abilities); i++)
    json_object_set_new(body, abilities[i], json_true());
  return body;
}

static char **command_line(struct adapter *a, const json_t *arguments) {
  static const char *const options[] = {"stimulus", "device"};
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_addv(words, (const char **)a->argv);
  const json_t *more = json_object_get(arguments, "args");
  if (more && !json_is_array(more))
    adapter_fail(a, "`args` must be a list of options of c2xx-sim");
  for (size_t i = 0; i < json_array_size(more); i++)
    if (json_is_string(json_array_get(more, i)))
      g_strv_builder_add(words, json_string_value(json_array_get(more, i)));
    else
      adapter_fail(a, "`args` must be a list of strings");
  for (unsigned i = 0; i < G_N_ELEMENTS(options); i++)
    if (*text_argument(arguments, options[i]))
      g_strv_builder_add(words, arena_printf(a->stop_arena, "--%s=%s", options[i],
                                             text_argument(arguments, options[i])));
  if (!a->image && !*text_argument(arguments, "program"))
    adapter_fail(a, "`launch` needs `program`, the path of an image");
  else if (!a->image)
    g_strv_builder_add(words, text_argument(arguments, "program"));
  return g_strv_builder_end(words);
}

static bool serve_while_running(void *context);

static bool open_debugger(struct adapter *a, char **argv) {
  a->diag.errors = 0;
  bool parsed = setup_init(&a->setup, &a->diag, argv, &(int){0});
  a->setup.console = a->program_output.stream;
  if (parsed && g_strcmp0(a->setup.options.serial, "terminal") == 0)
    diag_error(&a->diag, NOWHERE, "the terminal carries the protocol; use --serial=pty");
  else if (parsed && setup_read_inputs(&a->setup))
    a->debugger = debugger_new(&a->setup);
  if (a->debugger) {
    a->debugger->interrupts = serve_while_running;
    a->debugger->interrupts_context = a;
    if (control_open_session(a->debugger))
      return true;
    debugger_free(g_steal_pointer(&a->debugger));
  }
  setup_release(&a->setup);
  return false;
}

static json_t *handle_launch(struct adapter *adapter, const json_t *arguments) {
  const char *folder = text_argument(arguments, "cwd");
  if (adapter->debugger)
    return adapter_fail(adapter, "a program has been launched already");
  if (*folder && chdir(folder) != 0)
    return adapter_fail(adapter, "cannot enter '%s': %s", folder, g_strerror(errno));
  g_auto(GStrv) argv = command_line(adapter, arguments);
  if (adapter->error)
    return NULL;
  if (!open_debugger(adapter, argv)) {
    const GString *reason = capture_take(&adapter->messages);
    return adapter_fail(adapter, "%s",
                        reason->len ? g_strchomp(reason->str) : "`args` are not options of a run");
  }
  adapter->stops_on_entry = flag_argument(arguments, "stopOnEntry");
  return NULL;
}

static json_t *carry_out(struct adapter *a, const char *command, const char *stop_reason) {
  if (a->debugger->has_ended)
    return adapter_fail(a, "the program has ended");
  a->command = g_strdup(command);
  a->stop_reason = stop_reason;
  return NULL;
}

static json_t *handle_configuration_done(struct adapter *adapter, const json_t *arguments) {
  (void)arguments;
  bool had_started = adapter->has_started || adapter->is_running;
  adapter->has_started = true;
  if (had_started)
    return NULL;
  if (!adapter->stops_on_entry)
    return carry_out(adapter, "run", "pause");
  return carry_out(adapter, debugger_machine(adapter->debugger)->has_main ? "start" : "run 0cycles",
                   "entry");
}

static json_t *handle_disconnect(struct adapter *adapter, const json_t *arguments) {
  (void)arguments;
  adapter->quits = true;
  return NULL;
}

static json_t *handle_terminate(struct adapter *adapter, const json_t *arguments) {
  (void)arguments;
  adapter->wants_pause = adapter->is_running;
  adapter->debugger->quits = true;
  if (!adapter->is_running)
    transport_event(adapter, "terminated", NULL);
  return NULL;
}

/* Running */

static json_t *handle_continue(struct adapter *adapter, const json_t *arguments) {
  (void)arguments;
  carry_out(adapter, "continue", "pause");
  return json_pack("{sb}", "allThreadsContinued", true);
}

static bool steps_instructions(const json_t *arguments) {
  return g_str_equal(text_argument(arguments, "granularity"), "instruction");
}

static json_t *handle_next(struct adapter *adapter, const json_t *arguments) {
  return carry_out(adapter, steps_instructions(arguments) ? "nexti" : "next", "step");
}

static json_t *handle_step_in(struct adapter *adapter, const json_t *arguments) {
  return carry_out(adapter, steps_instructions(arguments) ? "stepi" : "step", "step");
}

static json_t *handle_step_out(struct adapter *adapter, const json_t *arguments) {
  int thread = integer_argument(arguments, "threadId", stack_running_thread(adapter));
  return stack_select_thread(adapter, thread) ? carry_out(adapter, "finish", "step") : NULL;
}

static json_t *handle_pause(struct adapter *adapter, const json_t *arguments) {
  (void)arguments;
  adapter->wants_pause = adapter->is_running;
  return NULL;
}

static json_t *handle_nothing(struct adapter *adapter, const json_t *arguments) {
  (void)adapter, (void)arguments;
  return NULL;
}

/* Requests */

enum need { NEEDS_NOTHING, NEEDS_PROGRAM, NEEDS_STOP };

static const struct request {
  const char *name;
  request_handler *handle;
  enum need need;
} requests[] = {
    {"initialize", handle_initialize, NEEDS_NOTHING},
    {"launch", handle_launch, NEEDS_NOTHING},
    {"disconnect", handle_disconnect, NEEDS_NOTHING},
    {"setExceptionBreakpoints", handle_nothing, NEEDS_NOTHING},
    {"configurationDone", handle_configuration_done, NEEDS_PROGRAM},
    {"terminate", handle_terminate, NEEDS_PROGRAM},
    {"pause", handle_pause, NEEDS_PROGRAM},
    {"continue", handle_continue, NEEDS_STOP},
    {"next", handle_next, NEEDS_STOP},
    {"stepIn", handle_step_in, NEEDS_STOP},
    {"stepOut", handle_step_out, NEEDS_STOP},
    {"setBreakpoints", handle_set_breakpoints, NEEDS_PROGRAM},
    {"setFunctionBreakpoints", handle_set_function_breakpoints, NEEDS_PROGRAM},
    {"setInstructionBreakpoints", handle_set_instruction_breakpoints, NEEDS_PROGRAM},
    {"dataBreakpointInfo", handle_data_breakpoint_info, NEEDS_PROGRAM},
    {"setDataBreakpoints", handle_set_data_breakpoints, NEEDS_PROGRAM},
    {"threads", handle_threads, NEEDS_PROGRAM},
    {"stackTrace", handle_stack_trace, NEEDS_PROGRAM},
    {"scopes", handle_scopes, NEEDS_PROGRAM},
    {"variables", handle_variables, NEEDS_PROGRAM},
    {"setVariable", handle_set_variable, NEEDS_PROGRAM},
    {"evaluate", handle_evaluate, NEEDS_PROGRAM},
    {"readMemory", handle_read_memory, NEEDS_PROGRAM},
    {"writeMemory", handle_write_memory, NEEDS_PROGRAM},
    {"disassemble", handle_disassemble, NEEDS_PROGRAM},
};

static json_t *handle(struct adapter *a, const char *name, const json_t *arguments) {
  for (const struct request *request = requests; request < requests + G_N_ELEMENTS(requests);
       request++) {
    if (!g_str_equal(request->name, name))
      continue;
    if (request->need >= NEEDS_PROGRAM && !a->debugger)
      return adapter_fail(a, "`%s` needs a program; send `launch` first", name);
    if (request->need == NEEDS_STOP && a->is_running)
      return adapter_fail(a, "the program is running");
    if (arguments && !json_is_object(arguments) && !json_is_null(arguments))
      return adapter_fail(a, "the arguments must be an object");
    return request->handle(a, arguments);
  }
  return adapter_fail(a, "there is no request `%s`", name);
}

static void answer(struct adapter *a, json_t *request) {
  bool had_program = a->debugger != NULL;
  a->error = NULL;
  json_t *body =
      handle(a, text_argument(request, "command"), json_object_get(request, "arguments"));
  if (a->debugger)
    a->debugger->scope.error = NULL;
  send_output(a);
  transport_respond(a, request, a->error, body);
  if (a->debugger && !had_program)
    transport_event(a, "initialized", NULL);
  json_decref(request);
}

static bool serve_while_running(void *context) {
  struct adapter *a = context;
  send_output(a);
  for (json_t *request; !a->quits && !a->wants_pause && (request = transport_receive(a, false));) {
    answer(a, request);
    points_refresh(a->debugger);
    frames_look_at(a->debugger, a->debugger->session->calls->task);
  }
  return a->wants_pause || a->quits || a->input_has_ended;
}

/* One that was typed has no reason to stop for, unless it has moved the program. */
static void run_command(struct adapter *a) {
  struct debugger *d = a->debugger;
  g_autofree char *command = g_steal_pointer(&a->command);
  const char *reason = g_steal_pointer(&a->stop_reason);
  uint64_t cycles = debugger_machine(d)->cycles;
  d->stopped_by = 0;
  a->is_running = true;
  debugger_execute(d, command);
  a->is_running = a->wants_pause = false;
  send_output(a);
  a->quits |= !d->session;
  if (d->quits) {
    transport_event(a, "terminated", NULL);
  } else if (!a->quits && (reason || debugger_machine(d)->cycles != cycles)) {
    variables_forget(a);
    send_stop(a, reason ? reason : "step");
  }
}

static void serve(struct adapter *a) {
  for (json_t *request; !a->quits && (request = transport_receive(a, true));) {
    answer(a, request);
    if (a->command)
      run_command(a);
  }
  if (!a->debugger)
    return;
  debugger_free(a->debugger);
  setup_release(&a->setup);
  send_output(a);
}

/* The C library lets a program set its standard streams, and so the protocol has them to itself. */
int dap_serve(char **argv, const char *image) {
  struct adapter a = {
      .input = g_string_new(NULL), .output = stdout, .argv = argv, .image = image, .first_line = 1};
  struct capture *captures[] = {&a.console, &a.messages, &a.program_output};
  for (unsigned i = 0; i < G_N_ELEMENTS(captures); i++)
    capture_open(captures[i]);
  a.diag.stream = a.messages.stream;
  a.point_sets =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
  variables_forget(&a);
  FILE *real_input = stdin;
  stdin = fopen("/dev/null", "r");
  stdout = a.console.stream;
  signal(SIGPIPE, SIG_IGN);
  serve(&a);
  fclose(stdin);
  stdin = real_input;
  stdout = a.output;
  for (unsigned i = 0; i < G_N_ELEMENTS(captures); i++)
    capture_close(captures[i]);
  g_hash_table_destroy(a.point_sets);
  arena_free(a.stop_arena);
  g_string_free(a.input, true);
  return EXIT_SUCCESS;
}
