/* The command c2xx-sim: reads the inputs, then runs the program or hands it to the debugger. */
#include "c2xx/sim.h"

#include "debug/debugger.h"
#include "host/terminal.h"
#include "session.h"

#include <inttypes.h>
#include <signal.h>

static void explain_ending(const struct session *session) {
  struct machine *m = session->machine;
  session_note_callers(session);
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

static int obey(struct setup *setup, char **argv) {
  if (setup->options.dap)
    return dap_serve(argv, setup->options.image);
  if (!setup_read_inputs(setup))
    return EXIT_BAD_INPUT;
  return setup->options.debug ? debugger_run(setup) : run(setup);
}

int sim_command(char **argv) {
  struct diagnostics diag = {0};
  struct setup setup;
  int status;
  if (setup_init(&setup, &diag, argv, &status))
    status = obey(&setup, argv);
  setup_release(&setup);
  return status;
}
