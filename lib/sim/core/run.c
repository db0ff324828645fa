/* The run loop.
 *
 * The inner loop does nothing but instructions, until the cycle of the next alarm. Whatever else
 * needs attention (an interrupt, RPT, IDLE, a stop) pulls that deadline in, and is dealt with by
 * the outer loop. The inner one is compiled twice, with and without observers. */
#include "core/core.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Returns whether to go on with the instruction at PC. */
static bool spring_traps(struct machine *m) {
  uint16_t pc = m->cpu.pc;
  if (!machine_has_code(m, pc)) {
    machine_fault(m, "the program runs into address 0x%04x, where no code was loaded", pc);
    return false;
  }
  unsigned traps = m->traps[pc] &= ~TRAP_NO_CODE;
  m->step.pc = pc;
  if (traps & TRAP_MAIN && !m->in_main) {
    m->in_main = true;
    m->main_cycle = m->resets ? m->main_cycle : m->cycles;
  }
  if (traps & TRAP_REQUEST)
    m->request_handler.observe(m->request_handler.context, &m->step);
  if (traps & TRAP_EXIT) {
    machine_notify(m, &(struct step){.kind = STEP_EXIT, .pc = pc});
    m->exit_status = m->cpu.acc & UINT8_MAX;
    if (m->stop != STOP_FAULT)
      machine_stop(m, STOP_EXIT);
  }
  return m->stop < STOP_FAULT;
}

/* Starts a step with the instruction at PC, and moves PC past it. */
ALWAYS_INLINE void fetch(struct machine *m) {
  uint16_t pc = m->cpu.pc;
  uint16_t word = *bus_cell(&m->bus, SPACE_PROGRAM, pc);
  struct decoded *instruction = &m->decoded[word];
  if (G_UNLIKELY(!instruction->execute))
    core_decode(word, instruction);
  struct step *step = &m->step;
  step->instruction = instruction;
  step->pc = pc;
  step->taken = step->moved = false;
  if (instruction->words == 1) {
    step->operand = instruction->constant;
    step->other_address = m->cpu.acc; /* of TBLR and TBLW */
    m->cpu.pc = pc + 1;
  } else {
    step->operand = step->other_address = *bus_cell(&m->bus, SPACE_PROGRAM, pc + 1);
    m->cpu.pc = pc + 2;
  }
}

ALWAYS_INLINE void execute(struct machine *m) {
  struct cpu *cpu = &m->cpu;
  struct step *step = &m->step;
  const struct decoded *instruction = step->instruction;
  if (instruction->addressing == ADDRESSING_INDIRECT) {
    step->address = cpu->ar[cpu->arp];
    core_update_ar(cpu, instruction);
  } else if (instruction->addressing == ADDRESSING_DIRECT) {
    step->address = cpu->dp << ISA_PAGE_BITS | instruction->offset;
  } else {
    bool late = instruction->addressing == ADDRESSING_UPDATE_LATE;
    step->address = late ? cpu->ar[cpu->arp] : instruction->offset;
  }
  if (instruction->reads_operand)
    step->operand = bus_read(m, SPACE_DATA, step->address);
  instruction->execute(m);
  m->instructions++;
}

ALWAYS_INLINE unsigned operand_region(const struct machine *m) {
  const struct decoded *instruction = m->step.instruction;
  bool accesses = instruction->reads_operand | instruction->writes_operand;
  return m->bus.region_at[SPACE_DATA][m->step.address] * accesses;
}

static struct timing_case timing_of_step(const struct machine *m) {
  const struct step *step = &m->step;
  struct timing_case run = {
      .op = step->instruction->op,
      .taken = step->taken,
      .passes = step->passes,
      .code = bus_region(&m->bus, SPACE_PROGRAM, step->pc)->place,
      .data = m->bus.regions[operand_region(m)].place,
  };
  if (step->instruction->has_other)
    run.other = bus_region(&m->bus, step->instruction->other_space, step->other_address)->place;
  return run;
}

static uint64_t work_out_cycles(const struct machine *m, uint16_t *known) {
  struct timing_case run = timing_of_step(m);
  uint64_t cycles = timing_cycles(&run);
  if (!m->step.instruction->has_other && cycles <= UINT16_MAX)
    *known = cycles;
  return cycles;
}

ALWAYS_INLINE uint64_t cycles_of_step(const struct machine *m) {
  const struct bus *bus = &m->bus;
  unsigned regions =
      bus->region_at[SPACE_PROGRAM][m->step.pc] * bus->region_count + operand_region(m);
  uint16_t *known =
      &bus->known_cycles[(regions * ISA_OP_COUNT + m->step.instruction->op) * 2 + m->step.taken];
  return G_LIKELY(*known) ? *known : work_out_cycles(m, known);
}

ALWAYS_INLINE void run_to_deadline(struct machine *m, bool observed) {
  do {
    if (G_UNLIKELY(m->traps[m->cpu.pc]) && !spring_traps(m))
      return;
    if (observed)
      m->before = m->cpu;
    fetch(m);
    execute(m);
    m->step.cycles = cycles_of_step(m);
    m->cycles += m->step.cycles;
    if (observed)
      machine_notify(m, &m->step);
  } while (m->cycles < m->deadline);
}

/* The instruction after RPT. It is timed by where its operands lie in the first pass. */
static void run_repeat(struct machine *m) {
  struct step *step = &m->step;
  bool observed = m->observers->len > 0;
  struct timing_case run = {0};
  m->before = m->cpu;
  fetch(m);
  step->passes = m->repeat_passes;
  m->repeat_passes = 0;
  if (!isa_forms[step->instruction->op].repeatable) {
    machine_corner(m, "this instruction cannot be repeated; it is run once");
    step->passes = 1;
  }
  for (step->pass = 0; step->pass < step->passes; step->pass++, step->other_address++) {
    execute(m);
    if (step->pass == 0)
      run = timing_of_step(m);
    step->cycles = step->pass + 1 == step->passes ? timing_cycles(&run) : 0;
    m->cycles += step->cycles;
    if (observed) {
      machine_notify(m, step);
      m->before = m->cpu;
    }
  }
  step->pass = step->passes = 0;
}

static void take_interrupt(struct machine *m, unsigned vector) {
  struct cpu *cpu = &m->cpu;
  struct step step = {.kind = STEP_INTERRUPT, .pc = cpu->pc, .operand = vector, .taken = true};
  step.cycles = timing_cycles(&(struct timing_case){
      .op = ISA_INTR, .taken = true, .code = bus_region(&m->bus, SPACE_PROGRAM, cpu->pc)->place});
  if (!machine_has_code(m, vector * VECTOR_WORDS)) {
    machine_fault(m, "INT%u is taken, but the program has no vector for it at 0x%04x", vector,
                  vector * VECTOR_WORDS);
    return;
  }
  m->before = *cpu;
  cpu_push(cpu, cpu->pc);
  cpu->pc = vector * VECTOR_WORDS;
  cpu->intm = true;
  m->asleep = false;
  uint64_t raised_at = vector <= INTERRUPT_LEVELS ? m->raised_at[vector - 1] : NEVER;
  if (vector <= INTERRUPT_LEVELS) {
    cpu->ifr &= ~(1U << (vector - 1));
    m->outside.acknowledge(m->outside.context, vector);
  }
  m->cycles += step.cycles;
  step.raised_at = raised_at;
  machine_notify(m, &step);
}

static void reset_chip(struct machine *m) {
  if (!machine_has_code(m, 0)) {
    machine_fault(m, "the chip is reset, but the program has no reset vector at address 0");
    return;
  }
  m->resets++;
  machine_reset(m);
}

static struct alarm *first_alarm(const struct machine *m) {
  struct alarm *first = NULL;
  for (unsigned i = 0; i < m->alarms->len; i++) {
    struct alarm *alarm = m->alarms->pdata[i];
    if (alarm->due < (first ? first->due : NEVER))
      first = alarm;
  }
  return first;
}

/* Returns the cycle of the next one. */
static uint64_t ring_alarms(struct machine *m) {
  struct alarm *alarm;
  while ((alarm = first_alarm(m)) && alarm->due <= m->cycles) {
    m->now = alarm->due;
    alarm->due = NEVER;
    alarm->ring(alarm->context);
  }
  m->now = NEVER;
  return alarm ? alarm->due : NEVER;
}

static bool can_wake(const struct machine *m) {
  for (unsigned i = 0; i < m->alarms->len; i++) {
    const struct alarm *alarm = m->alarms->pdata[i];
    if (alarm->due != NEVER && !alarm->cannot_wake)
      return true;
  }
  return false;
}

static void sleep_to_deadline(struct machine *m) {
  if (!can_wake(m) && !m->has_cycle_limit) {
    machine_fault(m, "IDLE waits for an interrupt, but nothing is left that could raise one");
    return;
  }
  struct step step = {.kind = STEP_SLEEP, .pc = m->step.pc, .cycles = m->deadline - m->cycles};
  m->cycles += step.cycles;
  machine_notify(m, &step);
}

static void run_on(struct machine *m) {
  const struct cpu *cpu = &m->cpu;
  unsigned requests = cpu->ifr & cpu->imr;
  bool just_unmasked = m->unmasked_at == m->instructions;
  if (m->reset_pending) {
    reset_chip(m);
  } else if (m->repeat_passes) {
    run_repeat(m);
  } else if (m->nmi_pending) {
    m->nmi_pending = false;
    take_interrupt(m, VECTOR_NMI);
  } else if (requests && !cpu->intm && !just_unmasked) {
    take_interrupt(m, g_bit_nth_lsf(requests, -1) + 1);
  } else if (m->asleep && !requests) {
    sleep_to_deadline(m);
  } else {
    m->asleep = false;
    if (requests && just_unmasked)
      machine_alert(m); /* one instruction runs before the interrupt */
    if (m->observers->len)
      run_to_deadline(m, true);
    else
      run_to_deadline(m, false);
  }
}

void machine_run(struct machine *machine) {
  machine->stop = STOP_NONE;
  for (;;) {
    machine->deadline = ring_alarms(machine);
    if (machine->stop)
      return;
    run_on(machine);
  }
}
