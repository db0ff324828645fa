/* Putting a run together from the options, and writing its results. */
#include "session.h"

#include "debug/vcd.h"
#include "host/semihost.h"
#include "host/stimulus.h"
#include "host/terminal.h"
#include "peripherals/boot_rom.h"

#include "c2xx/number.h"
#include "c2xx/profile.h"

#include <errno.h>

struct stream {
  FILE *file;
  const char *path;
};

/* Leaves `file` alone if there is no path. */
static bool open_stream(struct session *session, const char *path, const char *first_line,
                        FILE **file) {
  if (!path)
    return true;
  struct stream stream = {g_str_equal(path, "-") ? stdout : fopen(path, "w"), path};
  if (!stream.file) {
    diag_error(session->setup->diag, NOWHERE, "cannot write '%s': %s", path, g_strerror(errno));
    return false;
  }
  g_array_append_val(session->streams, stream);
  fputs(first_line, stream.file);
  *file = stream.file;
  return true;
}

static bool close_stream(struct diagnostics *diag, struct stream stream) {
  bool failed = fflush(stream.file) != 0 || ferror(stream.file);
  if (failed)
    diag_error(diag, NOWHERE, "cannot write '%s': %s", stream.path, g_strerror(errno));
  if (stream.file != stdout)
    fclose(stream.file);
  return !failed;
}

static const struct extent *function_named(const struct setup *setup, const char *option,
                                           const char *name) {
  const struct extent *function = program_find_function(setup->program, name);
  if (!function)
    diag_error(setup->diag, NOWHERE, "%s: the program has no function %s; it may have been inlined",
               option, name);
  return function;
}

static bool mark_functions(struct session *session) {
  const struct setup *setup = session->setup;
  unsigned errors = setup->diag->errors;
  FOR_EACH (const char, name, setup->options.idle_functions) {
    const struct extent *function = function_named(setup, "--idle", name);
    if (function && session->costs)
      session->costs->functions[function->index].is_idle = true;
  }
  FOR_EACH (const char, name, setup->options.unwritten_readers) {
    const struct extent *function = function_named(setup, "--reads-unwritten", name);
    if (function && session->unwritten)
      unwritten_exempt(session->unwritten, function);
  }
  return setup->diag->errors == errors;
}

/* The order matters: each observer relies on those before it having seen the step. */
static void attach_analyses(struct session *session) {
  const struct options *options = &session->setup->options;
  struct arena *arena = session->arena;
  unsigned checks = options->checks;
  struct calls *calls = session->calls = calls_new(arena, session->machine);
  if (options->stats || options->callgrind)
    session->costs = costs_new(arena, calls, options->callgrind != NULL);
  calls_attach(calls);
  if (checks & CHECK_CONVENTION)
    convention_check_new(calls);
  if (checks & CHECK_LOOP_BOUNDS)
    loop_bounds_check_new(calls);
  if (options->stats || checks) {
    session->software_stack = software_stack_new(
        arena, calls, checks & (CHECK_STACK | CHECK_UNWRITTEN | CHECK_STORM), checks & CHECK_STACK);
    session->hardware_stack = hardware_stack_new(arena, calls, checks & CHECK_HARDWARE_STACK);
  }
  if (checks & CHECK_UNWRITTEN)
    session->unwritten =
        unwritten_check_new(arena, calls, checks & CHECK_STORM ? NULL : session->software_stack);
  if (checks & CHECK_STORM)
    storm_new(arena, session->software_stack, session->hardware_stack, session->unwritten);
}

static bool attach_recorder(struct session *session) {
  struct diagnostics *diag = session->setup->diag;
  const struct coff_object *image = session->setup->program->image;
  unsigned errors = diag->errors;
  const struct coff_blob *layout =
      coff_get_blob(diag, image, PROFILE_LAYOUT_SECTION, PROFILE_VERSION);
  if (diag->errors == errors)
    session->recorder = profile_recorder_new(diag, image->name, layout ? layout->data : NULL,
                                             layout ? layout->size_bytes : 0);
  if (session->recorder)
    record_profile(session->machine, session->recorder);
  return session->recorder != NULL;
}

static bool attach_serial_port(struct session *session) {
  const char *where = session->setup->options.serial;
  FILE **output = &board_attachments(session->board)->serial_output;
  if (!where || g_str_equal(where, "stdout")) {
    *output = session->setup->console;
  } else if (g_str_equal(where, "terminal") || g_str_equal(where, "pty")) {
    session->serial_line =
        serial_line_open(session->machine, session->board, g_str_equal(where, "pty"));
    return session->serial_line != NULL;
  } else if (!g_str_equal(where, "none")) {
    return open_stream(session, where, "", output);
  }
  return true;
}

/* Comes last, so that a mistake in the inputs leaves earlier outputs whole. */
static bool open_outputs(struct session *session) {
  const struct options *options = &session->setup->options;
  FILE *trace = NULL, *vcd = NULL;
  if (!open_stream(session, options->trace, "# c2xx instruction trace, version 1\n", &trace) ||
      !open_stream(session, options->trace_writes,
                   "# c2xx write trace, version 1: cycle, pc, space, address, value, name\n",
                   &board_attachments(session->board)->write_log) ||
      !open_stream(session, options->vcd, "", &vcd) || !attach_serial_port(session))
    return false;
  if (trace)
    trace_instructions(session->arena, session->machine, trace);
  if (vcd)
    vcd_start(session->vcd, vcd);
  return true;
}

static bool go_to_entry(struct session *session) {
  const struct setup *setup = session->setup;
  const char *entry = setup->options.entry;
  int64_t address = setup->program->image->entry_address;
  const struct coff_symbol *symbol = entry ? program_find_symbol(setup->program, entry) : NULL;
  if (symbol) {
    address = symbol->value;
  } else if (entry && !number_parse(entry, 0, UINT16_MAX, &address)) {
    diag_error(setup->diag, NOWHERE,
               "--entry: '%s' is neither a symbol of the program nor an address", entry);
    return false;
  }
  session->machine->cpu.pc = session->machine->step.pc = address;
  if (session->calls)
    calls_start(session->calls);
  return true;
}

static void reach_cycle_limit(void *machine) {
  machine_stop(machine, STOP_CYCLE_LIMIT);
}

static void reach_pause(void *machine) {
  machine_stop(machine, STOP_PAUSE);
}

void session_pause_at(struct session *session, uint64_t cycle) {
  machine_set_alarm(session->machine, &session->pause, cycle);
}

static void configure(struct session *session) {
  const struct options *options = &session->setup->options;
  struct machine *m = session->machine;
  m->clock_is_given = options->clock_hz != 0;
  if (options->clock_hz)
    m->clock_hz = (double)options->clock_hz;
  m->corners_are_faults = options->checks & CHECK_CORNERS;
  m->has_cycle_limit = options->max_cycles != NEVER;
  machine_add_alarm(m, &session->cycle_limit, reach_cycle_limit, m);
  machine_set_alarm(m, &session->cycle_limit, options->max_cycles);
  machine_add_alarm(m, &session->pause, reach_pause, m);
  session->board = board_new(m);
  board_attachments(session->board)->watchdog = options->watchdog;
  bool is_interactive =
      options->debug || session->setup->is_embedded || g_strcmp0(options->serial, "terminal") == 0;
  progress_watch(session->arena, m, options->max_cycles, !options->quiet && !is_interactive);
  if (options->stats || options->callgrind || options->coverage ||
      options->checks & ~CHECK_CORNERS || options->debug)
    attach_analyses(session);
}

static bool prepare(struct session *session) {
  const struct setup *setup = session->setup;
  const struct options *options = &setup->options;
  struct machine *m = session->machine =
      machine_new(setup->diag, setup->device, setup->program, options->fill);
  if (!m)
    return false;
  configure(session);
  if (!machine_load(m))
    return false;
  machine_reset(m);
  session->player = stimulus_player_new(session->arena, m, session->board);
  return (session->semihost = semihost_new(m, options->files, setup->console)) &&
         (!options->coverage ||
          (session->coverage = coverage_new(session->arena, session->calls))) &&
         mark_functions(session) && go_to_entry(session) &&
         (!options->boot_rom || boot_rom_start(session->arena, m, options->boot_rom)) &&
         (!options->profile || attach_recorder(session)) &&
         (!setup->stimulus || stimulus_play(session->player, setup->stimulus)) &&
         (!options->vcd ||
          (session->vcd = vcd_new(session->arena, m, session->board, options->vcd_signals))) &&
         open_outputs(session);
}

static bool release(struct session *session) {
  bool written = true;
  for (unsigned i = 0; i < session->streams->len; i++)
    written &=
        close_stream(session->setup->diag, g_array_index(session->streams, struct stream, i));
  if (session->recorder)
    profile_recorder_free(session->recorder);
  serial_line_close(session->serial_line);
  semihost_free(session->semihost);
  board_free(session->board);
  machine_free(session->machine);
  arena_free(session->arena);
  return written;
}

struct session *session_open(const struct setup *setup) {
  struct arena *arena = arena_new();
  struct session *session = ARENA_NEW(arena, struct session);
  session->setup = setup;
  session->arena = arena;
  session->streams = arena_array(arena, sizeof(struct stream));
  if (prepare(session))
    return session;
  release(session);
  return NULL;
}

void session_note_callers(const struct session *session) {
  enum { MAX_NOTES = 12 };
  if (session->machine->stop != STOP_FAULT || !session->calls)
    return;
  const struct task *task = session->calls->task;
  for (unsigned depth = 0; depth + 1 < task->frames->len && depth < MAX_NOTES; depth++) {
    const struct frame *frame = task_frame(task, depth);
    machine_note(session->machine, frame->from,
                 frame->kind == FRAME_INTERRUPT ? "which has interrupted" : "called from");
  }
}

static bool write_reports(struct session *session) {
  const struct options *options = &session->setup->options;
  struct diagnostics *diag = session->setup->diag;
  bool written = close_stream(diag, (struct stream){stdout, "standard output"});
  if (session->calls)
    calls_finish(session->calls);
  if (session->vcd)
    vcd_finish(session->vcd);
  if (options->stats)
    written &= stats_write(options->stats, session->costs, session->software_stack,
                           session->hardware_stack);
  if (options->callgrind)
    written &= callgrind_write(options->callgrind, session->costs);
  if (options->coverage)
    written &= coverage_write(session->coverage, options->coverage);
  if (options->profile)
    written &=
        profile_recorder_write(session->recorder, diag, session->machine->cycles, options->profile);
  return written;
}

bool session_close(struct session *session) {
  board_finish(session->board);
  bool written = write_reports(session);
  return release(session) && written;
}
