/* One run of a program, with all that the options attach to it. */
#ifndef SIM_SESSION_H
#define SIM_SESSION_H

#include "analysis/analysis.h"
#include "options.h"

/* The inputs, which outlive a run: the debugger can start another. */
struct setup {
  struct diagnostics *diag;
  struct options options;
  struct program *program;
  struct device *device;
  const GArray *stimulus;
  FILE *console;    /* the program's standard output */
  bool is_embedded; /* in another program, which has the terminal */
};

/* Parses a command line. Returns false if the command is to end at once, with `*status`. */
bool setup_init(struct setup *setup, struct diagnostics *diag, char **argv, int *status);
/* Reads the files that it names. */
bool setup_read_inputs(struct setup *setup);
void setup_release(struct setup *setup);

/* What the options do not ask for is NULL. */
struct session {
  const struct setup *setup;
  struct arena *arena;
  struct machine *machine;
  struct board *board;
  struct semihost *semihost;
  struct serial_line *serial_line;
  struct player *player;
  struct calls *calls;
  struct costs *costs;
  struct software_stack *software_stack;
  struct hardware_stack *hardware_stack;
  struct unwritten *unwritten;
  struct coverage *coverage;
  struct profile_recorder *recorder;
  struct vcd *vcd;
  GArray *streams; /* the outputs that are written as the run goes */
  struct alarm cycle_limit, pause;
};

/* The machine stands at its entry point. NULL after an error. */
struct session *session_open(const struct setup *setup);

/* Has the run stop with STOP_PAUSE at the end of the instruction in which `cycle` falls. */
void session_pause_at(struct session *session, uint64_t cycle);

/* After a fault, says which calls have led to it. */
void session_note_callers(const struct session *session);

/* Writes the outputs and frees the session. Returns false after an error. */
bool session_close(struct session *session);

#endif
