/* The library interface: a session that its caller runs a piece at a time.
 *
 * It attaches no observer of its own, so a closed loop runs as fast as a plain run does. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dladdr */

#include "c2xx/simulator.h"

#include "debug/values.h"
#include "host/capture.h"
#include "host/stimulus.h"
#include "session.h"

#include "c2xx/command.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

struct c2xx_sim {
  struct diagnostics diag;
  struct capture streams[C2XX_SERIAL + 1];
  GQueue sent_frames;
  bool has_setup;
  struct setup setup;
  struct session *session;
  char *json;
  uint64_t duty_since, high_cycles_then[PIN_COUNT];
};

/* The device files are found from where this library lies. */
static void find_own_folder(void) {
  static const char anchor = 0;
  Dl_info library;
  g_autofree char *path = dladdr(&anchor, &library) ? realpath(library.dli_fname, NULL) : NULL;
  g_autofree char *folder = path ? g_path_get_dirname(path) : NULL;
  command_set_folder(folder);
}

struct c2xx_sim *c2xx_sim_new(void) {
  struct c2xx_sim *sim = g_new0(struct c2xx_sim, 1);
  for (unsigned i = 0; i < G_N_ELEMENTS(sim->streams); i++)
    capture_open(&sim->streams[i]);
  sim->diag.stream = sim->streams[C2XX_MESSAGES].stream;
  return sim;
}

G_GNUC_PRINTF(2, 3) static bool fail(struct c2xx_sim *sim, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  diag_report(&sim->diag, SEVERITY_ERROR, NOWHERE, format, arguments);
  va_end(arguments);
  return false;
}

/* Starts each call. */
static bool is_loaded(struct c2xx_sim *sim) {
  sim->diag.errors = 0;
  return sim->session || fail(sim, "the simulator has no program, or has been closed");
}

bool c2xx_sim_load(struct c2xx_sim *sim, const char *const *arguments) {
  if (sim->has_setup)
    return fail(sim, "a simulator is loaded only once");
  find_own_folder();
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add(words, "c2xx-sim");
  g_strv_builder_addv(words, (const char **)arguments);
  g_auto(GStrv) argv = g_strv_builder_end(words);
  struct setup *setup = &sim->setup;
  sim->has_setup = true;
  if (!setup_init(setup, &sim->diag, argv, &(int){0}))
    return sim->diag.errors ? false : fail(sim, "these are not the arguments of a run");
  if (setup->options.debug)
    return fail(sim, "the library has no debugger");
  setup->is_embedded = true;
  setup->console = sim->streams[C2XX_OUTPUT].stream;
  if (!setup_read_inputs(setup) || !(sim->session = session_open(setup)))
    return false;
  struct attachments *attachments = board_attachments(sim->session->board);
  attachments->can_output = &sim->sent_frames;
  if (!setup->options.serial)
    attachments->serial_output = sim->streams[C2XX_SERIAL].stream;
  return true;
}

bool c2xx_sim_finish(struct c2xx_sim *sim) {
  sim->diag.errors = 0;
  return !sim->session || session_close(g_steal_pointer(&sim->session));
}

void c2xx_sim_free(struct c2xx_sim *sim) {
  c2xx_sim_finish(sim);
  if (sim->has_setup)
    setup_release(&sim->setup);
  for (unsigned i = 0; i < G_N_ELEMENTS(sim->streams); i++)
    capture_close(&sim->streams[i]);
  g_queue_clear_full(&sim->sent_frames, g_free);
  free(sim->json);
  g_free(sim);
}

/* Running */

static bool wait_for_function(struct c2xx_sim *sim, const char *name) {
  const struct coff_symbol *symbol = program_find_symbol(sim->setup.program, name);
  if (!symbol || !symbol->section || symbol->section->run_page != COFF_PAGE_PROGRAM)
    return fail(sim, "the program has no function %s; it may have been inlined", name);
  machine_pause_at_address(sim->session->machine, (uint16_t)symbol->value);
  return true;
}

static bool wait_for(struct c2xx_sim *sim, enum c2xx_event event, const char *name) {
  uint64_t level;
  switch (event) {
  case C2XX_FUNCTION:
    return wait_for_function(sim, name);
  case C2XX_INTERRUPT:
    if (g_ascii_strncasecmp(name, "INT", 3) != 0 ||
        !g_ascii_string_to_unsigned(name + 3, 10, 1, INTERRUPT_LEVELS, &level, NULL))
      return fail(sim, "there is no interrupt '%s'; they are INT1 to INT%d", name,
                  INTERRUPT_LEVELS);
    sim->session->machine->pause_level = level;
    return true;
  case C2XX_TIMER:
    return board_pause_at_timer(sim->session->board, name) ||
           fail(sim,
                "%s has no timer event '%s'; they are named as in 'T1 underflow', with period, "
                "compare, underflow or overflow",
                sim->setup.device->name, name);
  default:
    return true;
  }
}

static enum c2xx_stop stop_of(struct c2xx_sim *sim) {
  const struct machine *m = sim->session->machine;
  if (m->stop == STOP_FAULT && !sim->diag.errors)
    fail(sim, "the program cannot go on after its fault");
  return m->stop == STOP_FAULT   ? C2XX_FAILED
         : m->stop == STOP_EXIT  ? C2XX_EXITED
         : m->stop != STOP_PAUSE ? C2XX_ENDED
         : m->has_met_event      ? C2XX_AT_EVENT
                                 : C2XX_AT_CYCLE;
}

enum c2xx_stop c2xx_sim_run(struct c2xx_sim *sim, uint64_t cycle, enum c2xx_event event,
                            const char *name) {
  if (!is_loaded(sim))
    return C2XX_FAILED;
  struct machine *m = sim->session->machine;
  if (m->stop > STOP_INTERRUPTED)
    return stop_of(sim);
  if (!wait_for(sim, event, name ? name : ""))
    return C2XX_FAILED;
  session_pause_at(sim->session, cycle);
  machine_run(m);
  session_pause_at(sim->session, NEVER);
  session_note_callers(sim->session);
  enum c2xx_stop stop = stop_of(sim);
  machine_forget_events(m);
  return stop;
}

uint64_t c2xx_sim_cycles(const struct c2xx_sim *sim) {
  return sim->session ? sim->session->machine->cycles : 0;
}

double c2xx_sim_clock_hz(const struct c2xx_sim *sim) {
  return sim->session ? sim->session->machine->clock_hz : 0;
}

int c2xx_sim_exit_status(const struct c2xx_sim *sim) {
  return sim->session ? sim->session->machine->exit_status : 0;
}

/* Expressions */

static struct scope open_scope(const struct c2xx_sim *sim) {
  return (struct scope){
      .arena = arena_new(), .machine = sim->session->machine, .board = sim->session->board};
}

static bool close_scope(struct c2xx_sim *sim, struct scope *scope, const char *expression) {
  if (scope->error)
    fail(sim, "%s: %s", expression, scope->error);
  arena_free(scope->arena);
  return !sim->diag.errors;
}

bool c2xx_sim_read(struct c2xx_sim *sim, const char *expression, double *value) {
  if (!is_loaded(sim))
    return false;
  struct scope scope = open_scope(sim);
  *value = value_convert(&scope, scope_evaluate(&scope, expression), &type_float).real;
  return close_scope(sim, &scope, expression);
}

bool c2xx_sim_write(struct c2xx_sim *sim, const char *expression, double value) {
  if (!is_loaded(sim))
    return false;
  struct scope scope = open_scope(sim);
  value_assign(&scope, scope_evaluate(&scope, expression),
               (struct value){.type = &type_float, .real = value});
  return close_scope(sim, &scope, expression);
}

const char *c2xx_sim_evaluate(struct c2xx_sim *sim, const char *expression) {
  if (!is_loaded(sim))
    return NULL;
  struct scope scope = open_scope(sim);
  free(sim->json);
  sim->json = value_json(&scope, scope_evaluate(&scope, expression));
  return close_scope(sim, &scope, expression) ? sim->json : NULL;
}

/* Inputs and outputs */

bool c2xx_sim_stimulus(struct c2xx_sim *sim, const char *lines) {
  return is_loaded(sim) && stimulus_apply(sim->session->player, lines) && !sim->diag.errors;
}

bool c2xx_sim_set_adc(struct c2xx_sim *sim, int channel, double volts) {
  if (!is_loaded(sim))
    return false;
  if (!device_has_peripheral(sim->setup.device, "adc"))
    return fail(sim, "the simulator models no adc on %s", sim->setup.device->name);
  if (channel < 0 || channel >= ADC_CHANNELS || !isfinite(volts))
    return fail(sim, "expected a channel from 0 to %d and a finite voltage; not %d and %g",
                ADC_CHANNELS - 1, channel, volts);
  stimulus_set_volts(sim->session->player, channel, volts);
  return true;
}

static bool find_pin(struct c2xx_sim *sim, const char *name, enum pin *pin) {
  return is_loaded(sim) && (pin_find(name, pin) || fail(sim, "there is no pin '%s'", name));
}

bool c2xx_sim_turn_encoder(struct c2xx_sim *sim, const char *first_pin, int counts) {
  enum pin pin;
  if (!find_pin(sim, first_pin, &pin))
    return false;
  if ((pin != PIN_CAP1 && pin != PIN_CAP4) || counts != (int16_t)counts)
    return fail(sim, "expected QEP1 or QEP3, and from %d to %d counts", INT16_MIN, INT16_MAX);
  stimulus_turn_encoder(sim->session->player, pin, counts);
  return true;
}

bool c2xx_sim_read_pin(struct c2xx_sim *sim, const char *pin, bool *level) {
  enum pin found;
  if (!find_pin(sim, pin, &found))
    return false;
  *level = board_pin_level(sim->session->board, found);
  return true;
}

bool c2xx_sim_read_duty(struct c2xx_sim *sim, const char *pin, double *duty) {
  enum pin found;
  if (!find_pin(sim, pin, &found))
    return false;
  const struct board *board = sim->session->board;
  uint64_t cycles = c2xx_sim_cycles(sim) - sim->duty_since;
  *duty = cycles ? (double)(board_high_cycles(board, found) - sim->high_cycles_then[found]) /
                       (double)cycles
                 : board_pin_level(board, found);
  return true;
}

void c2xx_sim_restart_duty(struct c2xx_sim *sim) {
  sim->duty_since = c2xx_sim_cycles(sim);
  for (enum pin pin = 0; sim->session && pin < PIN_COUNT; pin++)
    sim->high_cycles_then[pin] = board_high_cycles(sim->session->board, pin);
}

const char *c2xx_sim_take(struct c2xx_sim *sim, enum c2xx_stream stream, size_t *size_bytes) {
  const GString *text = capture_take(&sim->streams[MIN(stream, C2XX_SERIAL)]);
  if (size_bytes)
    *size_bytes = text->len;
  return text->str;
}

bool c2xx_sim_take_can(struct c2xx_sim *sim, struct c2xx_can_frame *frame) {
  g_autofree struct can_frame *sent = g_queue_pop_head(&sim->sent_frames);
  if (!sent)
    return false;
  *frame = (struct c2xx_can_frame){
      sent->identifier, sent->extended, sent->remote, sent->size_bytes, {0}};
  memcpy(frame->data, sent->data, sizeof frame->data);
  return true;
}
