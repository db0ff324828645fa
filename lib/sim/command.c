/* The command c2xx-sim: reads the inputs, then runs the program or hands it to the debugger. */
#include "c2xx/sim.h"

#include "debug/debugger.h"
#include "host/stimulus.h"
#include "host/terminal.h"
#include "session.h"

#include "c2xx/files.h"

#include <inttypes.h>
#include <signal.h>

static struct device *device_for(struct diagnostics *diag, const char *name,
                                 const struct coff_object *image) {
  const struct coff_blob *stored =
      name ? NULL : coff_get_blob(diag, image, COFF_BLOB_DEVICE, DEVICE_FORMAT_VERSION);
  if (stored)
    return device_parse(diag, image->name, stored->data, stored->size_bytes);
  return diag->errors ? NULL : device_load(diag, name);
}

static bool read_inputs(struct setup *setup) {
  struct diagnostics *diag = setup->diag;
  const struct options *options = &setup->options;
  struct coff_object *image = hex_read_image(diag, options->image, &options->hex);
  if (!image)
    return false;
  setup->program = program_new(image);
  if (!image->executable) {
    diag_error(diag, IN_FILE(options->image), "this is an object file; link it first");
    return false;
  }
  setup->device = device_for(diag, options->device, image);
  g_autofree char *text =
      options->stimulus ? file_read_text(diag, NOWHERE, options->stimulus) : NULL;
  if (text)
    setup->stimulus = stimulus_parse(options->arena, diag, options->stimulus, text);
  return diag->errors == 0;
}

static void note_callers(struct machine *m, const struct task *task) {
  enum { MAX_NOTES = 12 };
  for (unsigned depth = 0; depth + 1 < task->frames->len && depth < MAX_NOTES; depth++) {
    const struct frame *frame = task_frame(task, depth);
    machine_note(m, frame->from,
                 frame->kind == FRAME_INTERRUPT ? "which has interrupted" : "called from");
  }
}

static void explain_ending(const struct session *session) {
  struct machine *m = session->machine;
  if (m->stop == STOP_FAULT && session->calls)
    note_callers(m, session->calls->task);
  if (m->stop != STOP_CYCLE_LIMIT && m->stop != STOP_INTERRUPTED)
    return;
  g_autofree char *place = program_describe(m->program, SPACE_PROGRAM, m->cpu.pc);
  fflush(stdout);
  if (!session->setup->options.quiet)
    fprintf(stderr, "%s: stopped %s after %" PRIu64 " cycles, at %s\n", g_get_prgname(),
            m->stop == STOP_CYCLE_LIMIT ? "by --max-cycles" : "by a signal", m->cycles, place);
}

static int exit_status_of(const struct machine *m) {
  static const uint8_t statuses[] = {[STOP_INTERRUPTED] = SIM_EXIT_INTERRUPTED,
                                     [STOP_CYCLE_LIMIT] = SIM_EXIT_CYCLE_LIMIT,
                                     [STOP_FAULT] = SIM_EXIT_FAULT};
  return m->stop == STOP_EXIT ? m->exit_status : statuses[m->stop];
}

static int run(const struct setup *setup) {
  struct session *session = session_open(setup);
  if (!session)
    return EXIT_BAD_INPUT;
  progress_catch_signal(SIGINT);
  progress_catch_signal(SIGTERM);
  machine_run(session->machine);
  explain_ending(session);
  int status = exit_status_of(session->machine);
  return session_close(session) ? status : EXIT_BAD_INPUT;
}

static int obey(struct setup *setup) {
  setup->diag->no_warnings = setup->options.quiet;
  if (!read_inputs(setup))
    return EXIT_BAD_INPUT;
  return setup->options.debug ? debugger_run(setup) : run(setup);
}

int sim_command(char **argv) {
  struct diagnostics diag = {0};
  struct arena *arena = arena_new();
  struct setup setup = {.diag = &diag};
  int status;
  if (options_parse(&setup.options, arena, &diag, argv, &status))
    status = obey(&setup);
  if (setup.device)
    device_free(setup.device);
  program_free(setup.program);
  arena_free(arena);
  return status;
}
