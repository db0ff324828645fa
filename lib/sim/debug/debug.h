/* What the files of the debugger share. */
#ifndef SIM_DEBUG_H
#define SIM_DEBUG_H

#include "debug/values.h"
#include "session.h"

enum point_kind { POINT_BREAK, POINT_WATCH, POINT_READ_WATCH, POINT_ACCESS_WATCH };

/* A breakpoint or watchpoint. */
struct point {
  unsigned number;
  enum point_kind kind;
  bool is_enabled, is_temporary;
  const char *condition;
  GPtrArray *commands; /* lines to run when it stops the program, or NULL */
  uint64_t hits, ignore_count;

  GArray *places; /* of a breakpoint: struct place */

  const char *expression; /* of a watchpoint */
  struct value object;
  GBytes *old_contents;
  char *old_text;
  bool was_read, was_written;
  uint64_t frame_serial; /* of the frame whose local the expression names; else 0 */
};

/* A frame that may have ended since. */
struct frame_mark {
  const struct task *task;
  unsigned height; /* how many of the task's frames reach up to and include it */
  uint64_t serial;
};

struct place {
  const struct extent *function; /* NULL: whichever is there */
  uint16_t address;
  unsigned offset_words; /* in the function */
  bool is_entry;         /* a loop may come back to it, which is no new call */
};

enum goal {
  GOAL_NONE,
  GOAL_INSTRUCTION,
  GOAL_INSTRUCTION_OVER,
  GOAL_LINE,
  GOAL_LINE_OVER,
  GOAL_RETURN,
  GOAL_TIME,
};

struct display {
  unsigned number;
  const char *expression;
  char format;
};

/* Where commands come from. */
struct input {
  FILE *stream; /* or else: */
  const GPtrArray *lines;
  struct location where; /* of the line last read */
  bool prompts;
};

struct debugger {
  const struct setup *setup;
  struct session *session; /* NULL if a restart has failed */
  struct arena *arena;
  struct scope scope; /* of the command under way */
  struct input *input;
  unsigned script_depth;
  bool quits, has_ended;

  GPtrArray *points;
  unsigned last_point_number;
  bool has_breakpoint[ISA_SPACE_WORDS], is_watched[ISA_SPACE_WORDS];
  unsigned stopped_by; /* the number of the point that has just stopped the program, or 0 */
  const GPtrArray *due_commands; /* of the point that has just stopped the program */

  enum goal goal;
  struct frame_mark goal_frame;
  struct source_line goal_line;
  unsigned goal_inlined_depth;
  uint64_t goal_cycle;
  bool reached_goal, reached_breakpoint, touched_watch;
  bool resumes_after_interrupt; /* at an address where breakpoints were already considered */

  /* If set, it is called now and then while the program runs, and returns whether to stop. */
  bool (*interrupts)(void *context);
  void *interrupts_context;
  struct alarm regular_pause;

  uint64_t written_at[ISA_SPACE_WORDS]; /* as in struct scope */
  GHashTable *kept_bits;                /* by the serial of a frame: as in struct view */

  const struct task *task; /* whose frames are shown */
  GArray *views;           /* of it, the innermost first */
  unsigned selected_view;

  GArray *history, *displays;
  unsigned last_display_number;
  GHashTable *sources; /* the lines of each file, or NULL */
  GPtrArray *source_folders;
  struct source_line next_listed;
};

/* A command gets the text after its name, and fails through `debugger->scope`. */
typedef void command_function(struct debugger *debugger, const char *arguments);

static inline struct machine *debugger_machine(const struct debugger *debugger) {
  return debugger->session->machine;
}

/* commands.c */

/* It has no session yet. Freeing it closes the one that it has, and returns false after an error.
 */
struct debugger *debugger_new(const struct setup *setup);
bool debugger_free(struct debugger *debugger);
/* Runs one command, and those that a breakpoint brings up. False after reporting an error. */
bool debugger_execute(struct debugger *debugger, const char *line);
/* Whether a line starts with the name of a command. */
bool debugger_is_command(struct debugger *debugger, const char *line);
/* The next line, which the caller frees; NULL at the end. */
char *input_read_line(struct input *input, const char *prompt);
/* The value of an expression as an integer, or `otherwise` if there is none. */
int64_t debugger_integer(struct debugger *debugger, const char *expression, int64_t otherwise);

/* control.c */

bool control_open_session(struct debugger *debugger);
command_function do_run, do_start, do_continue, do_step, do_next, do_stepi, do_nexti, do_finish,
    do_advance, do_stimulus;

/* points.c */

/* Notes what a step has read or written. */
void points_observe(struct debugger *debugger, const struct step *step);
/* Whether a point stops the program here; if so, says which. */
bool points_stop(struct debugger *debugger);
/* Deletes the watchpoints on the locals of a frame that ends. */
void points_forget_frame(struct debugger *debugger, uint64_t serial);
void points_free(void *item);
/* Before the program goes on. */
void points_refresh(struct debugger *debugger);
/* NULL after a failure. */
struct point *points_add_breakpoint(struct debugger *debugger, const char *text, bool is_temporary,
                                    bool announces);
struct point *points_add_watchpoint(struct debugger *debugger, enum point_kind kind,
                                    const char *text);
command_function do_break, do_tbreak, do_watch, do_rwatch, do_awatch, do_delete, do_enable,
    do_disable, do_condition, do_ignore, do_commands, info_breakpoints;

/* frames.c */

/* Records the parameters of a function at whose first instruction the machine stands. */
void frames_note_entry(struct debugger *debugger, const struct frame *frame);
/* Works out the views of a task, and selects the innermost. */
void frames_look_at(struct debugger *debugger, const struct task *task);
void frames_select(struct debugger *debugger, unsigned number);
/* The function with its arguments, then its line of source. */
void frames_print_selected(struct debugger *debugger, bool with_number);
command_function do_backtrace, do_frame, do_up, do_down, do_thread, info_threads, info_locals,
    info_args;

/* source.c */

/* As program_describe() does, but also of an overlay that is not loaded. */
char *source_describe(const struct debugger *debugger, struct place place);
/* Where the code of a function's first statement is. */
struct place source_body(const struct extent *function);
/* FUNCTION, LINE, FILE:LINE or *ADDRESS, as an array of struct place; empty after a failure. */
GArray *source_find_places(struct debugger *debugger, const char *text);
struct source_line source_line_of(const struct debugger *debugger, struct place place);
/* The path of a source file, which the caller frees; or NULL. */
char *source_find_file(const struct debugger *debugger, const char *file);
/* The line at the selected view, or its instruction if there is none. */
void source_print_current(struct debugger *debugger);
/* Returns its length in words. */
unsigned source_print_instruction(struct debugger *debugger, uint16_t address);
command_function do_list, do_directory, do_disassemble, info_line;

/* inspect.c */

void inspect_print_value(struct debugger *debugger, const char *prefix, struct value value,
                         char format);
void inspect_show_displays(struct debugger *debugger);
command_function do_print, do_output, do_set, do_examine, do_display, do_undisplay, do_whatis,
    do_ptype, info_registers, info_pins;

#endif
