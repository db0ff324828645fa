/* What the files of the debug adapter share. */
#ifndef SIM_DAP_H
#define SIM_DAP_H

#include "debug/debug.h"
#include "host/capture.h"

#include "c2xx/json_text.h"

enum { THREAD_FRAMES = 1 << 20 }; /* a frame's id is its thread's times this, plus its number */

/* The sets that a request replaces as a whole, besides the breakpoints of each source. */
#define FUNCTION_POINTS "\1function"
#define INSTRUCTION_POINTS "\1instruction"
#define DATA_POINTS "\1data"

struct adapter {
  GString *input; /* read, but not yet parsed */
  FILE *output;
  bool input_has_ended;
  unsigned sequence;
  struct capture console, messages, program_output;

  char **argv;
  const char *image; /* that it names, or NULL */
  struct diagnostics diag;
  struct setup setup;
  struct debugger *debugger; /* NULL until `launch` */
  int first_line;            /* the number that the client gives it */
  bool stops_on_entry, has_started, is_running, wants_pause, quits;

  /* Of the request under way */
  const char *error;
  char *command;           /* of the debugger: to run once the request is answered */
  const char *stop_reason; /* if that command reaches its goal */

  struct arena *stop_arena; /* lasts until the program goes on */
  GArray *references;       /* of variables, in that arena */
  GHashTable *point_sets;   /* of GArray: the numbers of the points, by source path or as above */
};

/* A handler gets the request's arguments, and returns the body of its response, which may be NULL.
 * It fails through `adapter_fail`. */
typedef json_t *request_handler(struct adapter *adapter, const json_t *arguments);

/* Returns NULL. */
json_t *adapter_fail(struct adapter *adapter, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Arguments. One that is missing or of another type is "", `otherwise` or false. */

static inline const char *text_argument(const json_t *arguments, const char *key) {
  const char *text = json_string_value(json_object_get(arguments, key));
  return text ? text : "";
}

static inline int integer_argument(const json_t *arguments, const char *key, int otherwise) {
  const json_t *value = json_object_get(arguments, key);
  return json_is_integer(value) ? (int)CLAMP(json_integer_value(value), -INT_MAX, INT_MAX)
                                : otherwise;
}

static inline bool flag_argument(const json_t *arguments, const char *key) {
  return json_is_true(json_object_get(arguments, key));
}

/* transport.c */

/* The next message; or NULL if the input has ended or, unless it `waits`, has none yet. Answers
 * those that are malformed. */
json_t *transport_receive(struct adapter *adapter, bool waits);
/* Each takes over `body`, which may be NULL. `request` is NULL if it could not be read. */
void transport_respond(struct adapter *adapter, const json_t *request, const char *error,
                       json_t *body);
void transport_event(struct adapter *adapter, const char *name, json_t *body);

/* stack.c */

/* Each makes that the debugger's choice, and fails if there is none. */
bool stack_select_thread(struct adapter *adapter, int thread);
bool stack_select_frame(struct adapter *adapter, int frame);
int stack_running_thread(const struct adapter *adapter);
/* Adds `line` and the source, under `source_key`, if they are known. */
void stack_add_location(const struct adapter *adapter, json_t *object, const char *source_key,
                        struct source_line line);
request_handler handle_threads, handle_stack_trace;

/* breakpoints.c */

/* "breakpoint", "data breakpoint" and so on. */
const char *breakpoint_reason(const struct adapter *adapter, unsigned number);
request_handler handle_set_breakpoints, handle_set_function_breakpoints,
    handle_set_instruction_breakpoints, handle_set_data_breakpoints;

/* variables.c */

void variables_forget(struct adapter *adapter);
request_handler handle_scopes, handle_variables, handle_set_variable, handle_evaluate,
    handle_data_breakpoint_info;

/* memory.c */

json_t *memory_reference(enum space space, uint16_t address);
request_handler handle_read_memory, handle_write_memory, handle_disassemble;

#endif
