/* The check of TI's calling convention.
 *
 * It applies to calls of global functions with a C name. Local labels and helpers such as I$$DIV
 * have rules of their own, and the compiler may give a function that is not global any convention
 * it likes. */
#include "analysis/analysis.h"

#include "c2xx/boot_tables.h"

static const struct {
  uint8_t ar;
  const char *role;
} preserved[] = {{AR_STACK, "the stack pointer"},
                 {AR_FRAME, "the frame pointer"},
                 {6, "a register variable"},
                 {7, "a register variable"}};

/* c_int0 and the handlers c_int1 to c_int9 set up what they need. */
static bool is_entered_in_any_state(const char *name) {
  static const char prefix[] = "c_int";
  return g_str_has_prefix(name, prefix) && g_ascii_isdigit(name[strlen(prefix)]);
}

static bool follows_convention(const struct frame *frame) {
  const struct extent *function = frame->function;
  return frame->kind == FRAME_CALL && frame->to == function->address && function->symbol &&
         function->symbol->name[0] == '_' && coff_symbol_is_global(function->symbol) &&
         !is_entered_in_any_state(function->name);
}

static void check_modes(struct machine *m, const struct frame *frame, const char *moment) {
  const struct cpu *cpu = &m->cpu;
  const struct {
    const char *name;
    unsigned value, wanted;
  } modes[] = {{"ARP", cpu->arp, AR_STACK}, {"OVM", cpu->ovm, 0}, {"PM", cpu->pm, 0}};
  for (unsigned i = 0; i < G_N_ELEMENTS(modes); i++)
    if (modes[i].value != modes[i].wanted)
      machine_fault(m, "calling convention: %s %s with %s = %u, not %u", frame->function->name,
                    moment, modes[i].name, modes[i].value, modes[i].wanted);
}

static void entered(void *context, struct task *task, const struct step *step) {
  (void)step;
  if (follows_convention(task_frame(task, 0)))
    check_modes(context, task_frame(task, 0), "is called");
}

static bool may_change(const struct machine *m, const struct frame *frame, unsigned ar) {
  if (ar == AR_STACK || !g_str_equal(frame->function->name, "main"))
    return false;
  FOR_EACH (const struct coff_symbol, symbol, m->program->image->symbols) {
    if (g_str_equal(symbol->name, BOOT_FREE_MAIN_SYMBOL))
      return true;
  }
  return false;
}

static void leaving(void *context, struct task *task, bool returned) {
  struct machine *m = context;
  const struct frame *frame = task_frame(task, 0);
  if (!returned || !follows_convention(frame))
    return;
  for (unsigned i = 0; i < G_N_ELEMENTS(preserved); i++) {
    unsigned ar = preserved[i].ar;
    if (m->cpu.ar[ar] != frame->ar[ar] && !may_change(m, frame, ar))
      machine_fault(m,
                    "calling convention: %s returns with AR%u, %s, changed from 0x%04x to 0x%04x",
                    frame->function->name, ar, preserved[i].role, frame->ar[ar], m->cpu.ar[ar]);
  }
  check_modes(m, frame, "returns");
}

void convention_check_new(struct calls *calls) {
  calls_listen(calls, (struct call_listener){
                          .context = calls->machine, .entered = entered, .leaving = leaving});
}
