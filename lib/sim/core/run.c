/* The run loop.
 *
 * The inner loop does nothing but instructions, until the cycle of the next alarm. Whatever else
 * needs attention (an interrupt, RPT, IDLE, a stop) pulls that deadline in, and is dealt with by
 * the outer loop. */
#include "core/core.h"

/* Returns whether to go on with the instruction at PC. */
static bool spring_traps(struct machine *m) {
  uint16_t pc = m->cpu.pc;
  if (!machine_has_code(m, pc)) {
    machine_fault(m, "the program runs into address 0x%04x, where no code was loaded", pc);
    return false;
  }
  unsigned traps = m->traps[pc] &= ~TRAP_NO_CODE;
  m->step.pc = pc;
  if (traps & TRAP_MAIN && !m->in_main)
    machine_begin_main(m);
  if (traps & TRAP_PAUSE && m->paused_at != m->instructions) {
    m->paused_at = m->instructions;
    machine_meet_event(m);
    return false;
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

static void run_to_deadline(struct machine *m) {
  do {
    if (!m->shows_every_step && quick_run(m))
      return;
    if (G_UNLIKELY(m->traps[m->cpu.pc]) && !spring_traps(m))
      return;
    core_step(m);
  } while (m->cycles < m->deadline);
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
  if (vector == m->pause_level)
    machine_meet_event(m);
  machine_notify(m, &step);
}

static void reset_chip(struct machine *m) {
  enum { MAX_RESETS = 100 };
  if (!machine_has_code(m, 0)) {
    machine_fault(m, "the chip is reset, but the program has no reset vector at address 0");
    return;
  }
  if (++m->resets == MAX_RESETS && !m->has_cycle_limit) {
    machine_fault(m, "the chip has been reset %d times; with --max-cycles it would go on",
                  MAX_RESETS);
    return;
  }
  machine_notify(m, &(struct step){.kind = STEP_PAUSE, .pc = m->cpu.pc});
  machine_reset(m);
}

static struct alarm *first_alarm(const struct machine *m) {
  struct alarm *first = NULL;
  FOR_EACH (struct alarm, alarm, m->alarms) {
    if (alarm->due < (first ? first->due : NEVER))
      first = alarm;
  }
  return first;
}

uint64_t machine_ring_alarms(struct machine *machine) {
  struct machine *m = machine;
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
  FOR_EACH (const struct alarm, alarm, m->alarms) {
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
    core_step(m);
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
    run_to_deadline(m);
  }
}

void machine_run(struct machine *machine) {
  machine->stop = STOP_NONE;
  for (;;) {
    machine->deadline = machine_ring_alarms(machine);
    if (machine->stop)
      break;
    run_on(machine);
  }
  machine_notify(machine, &(struct step){.kind = STEP_PAUSE, .pc = machine->cpu.pc});
}
