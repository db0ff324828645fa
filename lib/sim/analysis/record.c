/* Observers that only pass steps on: to the placement profile, and to a trace of instructions. */
#include "analysis/analysis.h"

#include "c2xx/profile.h"

#include <inttypes.h>

static void record_step(void *context, const struct step *step) {
  const struct decoded *instruction = step->instruction;
  if (step->kind != STEP_INSTRUCTION || step->pass != 0)
    return;
  bool has_other = instruction->has_other && instruction->other_space != SPACE_IO;
  profile_record(context,
                 &(struct profile_step){
                     .pc = step->pc,
                     .taken = step->taken,
                     .passes = step->passes,
                     .data_address = instruction->reads_operand || instruction->writes_operand
                                         ? step->address
                                         : PROFILE_NONE,
                     .other_address = has_other ? step->other_address : PROFILE_NONE,
                     .other_in_program = has_other && instruction->other_space == SPACE_PROGRAM,
                 });
}

void record_profile(struct machine *machine, struct profile_recorder *recorder) {
  machine_observe(machine, record_step, recorder);
}

struct trace {
  struct machine *machine;
  FILE *stream;
};

static void append_change(GString *text, const char *name, int digits, uint32_t old, uint32_t new) {
  if (old != new)
    g_string_append_printf(text, " %s=%0*x", name, digits, new);
}

static void append_changes(GString *text, struct machine *m, const struct step *step) {
  const struct cpu *old = &m->before, *new = &m->cpu;
  append_change(text, "acc", 8, old->acc, new->acc);
  append_change(text, "p", 8, old->p, new->p);
  append_change(text, "t", 4, old->t, new->t);
  for (unsigned i = 0; i < ISA_AR_COUNT; i++)
    append_change(text, (char[]){'a', 'r', (char)('0' + i), 0}, 4, old->ar[i], new->ar[i]);
  append_change(text, "arp", 1, old->arp, new->arp);
  append_change(text, "dp", 3, old->dp, new->dp);
  append_change(text, "c", 1, old->c, new->c);
  append_change(text, "tc", 1, old->tc, new->tc);
  uint16_t address;
  if (step_wrote_data(step, &address))
    g_string_append_printf(text, " [%04x]=%04x", address, *bus_cell(&m->bus, SPACE_DATA, address));
}

static void trace_step(void *context, const struct step *step) {
  enum { INSTRUCTION_COLUMNS = 24 };
  const struct trace *trace = context;
  struct machine *m = trace->machine;
  if (step->kind != STEP_INSTRUCTION && step->kind != STEP_INTERRUPT)
    return;
  g_autoptr(GString) instruction = g_string_new(NULL), changes = g_string_new(NULL);
  if (step->kind == STEP_INTERRUPT)
    g_string_printf(instruction, "(interrupt %u)", step->operand);
  else
    machine_disassemble(m, step->pc, instruction);
  append_changes(changes, m, step);
  g_autofree char *place = program_describe(m->program, SPACE_PROGRAM, step->pc);
  fprintf(trace->stream, "%" PRIu64 "\t%s\t%-*s%s\n", m->cycles - step->cycles, place,
          changes->len ? INSTRUCTION_COLUMNS : 0, instruction->str, changes->str);
}

void trace_instructions(struct arena *arena, struct machine *machine, FILE *stream) {
  machine_observe(machine, trace_step,
                  arena_copy(arena, &(struct trace){machine, stream}, sizeof(struct trace)));
}
