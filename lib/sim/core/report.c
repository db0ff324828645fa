/* Messages about a running program. Each says which instruction it is about, and when. */
#include "core/machine.h"

#include <inttypes.h>

/* A warning is given for at most this many instructions. */
enum { MAX_PLACES = 10 };

static struct location location_of(const struct machine *m, uint16_t address) {
  struct source_line line = program_line_at(m->program, address);
  return (struct location){.file = line.file, .line = line.file ? line.line : 0};
}

void machine_note(struct machine *machine, uint16_t address, const char *text) {
  g_autofree char *place = program_describe(machine->program, SPACE_PROGRAM, address);
  diag_note(machine->diag, location_of(machine, address), "%s %s", text, place);
}

G_GNUC_PRINTF(3, 0)
static void report(struct machine *m, enum severity severity, const char *format,
                   va_list arguments) {
  fflush(stdout); /* so that the message follows what the program has printed */
  diag_report(m->diag, severity, location_of(m, m->step.pc), format, arguments);
  g_autofree char *when = g_strdup_printf("in cycle %" PRIu64 ", at", machine_now(m));
  machine_note(m, m->step.pc, when);
}

/* A warning is known by the address of its text. */
static bool is_news(struct machine *m, const char *text, unsigned max_places) {
  GHashTable *places = g_hash_table_lookup(m->warned, text);
  if (!places) {
    places = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(m->warned, (char *)text, places);
  }
  return g_hash_table_size(places) < max_places &&
         g_hash_table_add(places, GUINT_TO_POINTER(m->step.pc));
}

void machine_warn(struct machine *machine, const char *format, ...) {
  if (!is_news(machine, format, MAX_PLACES))
    return;
  va_list arguments;
  va_start(arguments, format);
  report(machine, SEVERITY_WARNING, format, arguments);
  va_end(arguments);
}

void machine_warn_once(struct machine *machine, const char *format, ...) {
  if (!is_news(machine, format, 1))
    return;
  va_list arguments;
  va_start(arguments, format);
  report(machine, SEVERITY_WARNING, format, arguments);
  va_end(arguments);
}

bool machine_fault(struct machine *machine, const char *format, ...) {
  if (machine->stop == STOP_FAULT)
    return false;
  machine->stop = STOP_FAULT;
  machine_alert(machine);
  va_list arguments;
  va_start(arguments, format);
  report(machine, SEVERITY_ERROR, format, arguments);
  va_end(arguments);
  return true;
}

G_GNUC_PRINTF(2, 3) static void warn_always(struct machine *m, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(m, SEVERITY_WARNING, format, arguments);
  va_end(arguments);
}

void machine_corner(struct machine *machine, const char *text) {
  if (machine->corners_are_faults)
    machine_fault(machine, "%s", text);
  else if (is_news(machine, text, MAX_PLACES))
    warn_always(machine, "%s", text);
}
