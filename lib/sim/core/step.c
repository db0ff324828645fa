/* One instruction, in full: any form, any memory, repeated or not, and seen by the observers. */
#include "core/core.h"

static uint16_t reversed(uint16_t word) {
  uint16_t result = 0;
  for (unsigned i = 0; i < ISA_WORD_BITS; i++)
    result = result << 1 | (word >> i & 1);
  return result;
}

uint16_t core_add_reversed(uint16_t ar, uint16_t index, int sign) {
  return reversed(reversed(ar) + sign * reversed(index));
}

/* Starts a step with the instruction at PC, and moves PC past it. */
static struct slot *fetch(struct machine *m) {
  uint16_t pc = m->cpu.pc;
  uint16_t first = *bus_cell(&m->bus, SPACE_PROGRAM, pc);
  struct slot *slot = &m->slots[pc];
  const struct decoded *instruction = &slot->instruction;
  if (G_UNLIKELY(!instruction->execute || slot->words[0] != first)) {
    core_decode(first, &slot->instruction);
    slot->words[0] = first;
    slot->has_looked_ahead = false;
    slot->quickness = QUICK_NOT;
    slot->cycles = 0;
  }
  struct step *step = &m->step;
  step->instruction = instruction;
  step->pc = pc;
  step->cell = NULL;
  step->taken = step->moved = false;
  if (instruction->words == 1) {
    step->operand = instruction->constant;
    step->other_address = m->cpu.acc; /* of TBLR and TBLW */
  } else {
    step->operand = step->other_address = *bus_cell(&m->bus, SPACE_PROGRAM, pc + 1);
  }
  m->cpu.pc = pc + instruction->words;
  return slot;
}

static inline void execute(struct machine *m) {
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

static struct timing_case timing_of_step(const struct machine *machine) {
  const struct step *step = &machine->step;
  const struct bus *bus = &machine->bus;
  struct timing_case run = {
      .op = step->instruction->op,
      .taken = step->taken,
      .passes = step->passes,
      .code = bus_region(bus, SPACE_PROGRAM, step->pc)->place,
      .data = core_operand_region(machine)->place,
  };
  if (step->instruction->has_other)
    run.other = bus_region(bus, step->instruction->other_space, step->other_address)->place;
  return run;
}

static uint32_t energy_of_step_fj(const struct machine *m) {
  const struct step *step = &m->step;
  const struct decoded *instruction = step->instruction;
  const struct region *data = core_operand_region(m);
  unsigned fetches = step->pass == 0 ? instruction->words : 0;
  uint32_t energy = fetches * bus_region(&m->bus, SPACE_PROGRAM, step->pc)->read_fj +
                    instruction->reads_operand * data->read_fj +
                    (instruction->writes_operand | step->moved) * data->write_fj;
  if (!instruction->has_other)
    return energy;
  const struct region *other = bus_region(&m->bus, instruction->other_space, step->other_address);
  return energy + (instruction->writes_other ? other->write_fj : other->read_fj);
}

/* Fills in the slot's figures for the step just made. */
static void work_out_costs(struct machine *m, struct slot *slot) {
  const struct region *region = core_operand_region(m);
  struct timing_case run = timing_of_step(m);
  run.taken = false;
  slot->cycles = timing_cycles(&run);
  run.taken = isa_forms[run.op].writes & ISA_RES_PC;
  slot->more_if_taken = timing_cycles(&run) - slot->cycles;
  slot->energy_fj = energy_of_step_fj(m);
  slot->cells = region->words;
  slot->origin = region->origin;
  slot->last_offset = region->size_words - 1;
  if (!slot->is_listed)
    g_array_append_val(m->costed_addresses, m->step.pc);
  slot->is_listed = true;
}

void core_forget_costs(struct machine *machine) {
  for (unsigned i = 0; i < machine->costed_addresses->len; i++) {
    struct slot *slot = &machine->slots[g_array_index(machine->costed_addresses, uint16_t, i)];
    slot->cycles = 0;
    slot->quickness = QUICK_NOT;
    slot->is_listed = false;
  }
  g_array_set_size(machine->costed_addresses, 0);
}

static void run_once(struct machine *m) {
  struct step *step = &m->step;
  struct slot *slot = fetch(m);
  execute(m);
  const struct region *region = core_operand_region(m);
  bool is_new = !slot->cycles || slot->cells != region->words || slot->origin != region->origin ||
                slot->instruction.has_other;
  if (is_new)
    work_out_costs(m, slot);
  if ((is_new || slot->quickness) && !m->shows_every_step)
    quick_learn(m, slot);
  step->cycles = slot->cycles + (step->taken ? slot->more_if_taken : 0);
  m->cycles += step->cycles;
  m->access_energy_fj += slot->energy_fj;
  machine_notify(m, step);
}

/* The instruction after RPT. Its cost goes by where its operands lie as it begins. */
static void run_repeated(struct machine *m) {
  struct step *step = &m->step;
  uint32_t energy_fj = 0;
  struct timing_case run = {0};
  fetch(m);
  step->passes = m->repeat_passes;
  m->repeat_passes = 0;
  if (!isa_forms[step->instruction->op].repeatable) {
    machine_corner(m, "this instruction cannot be repeated; it is run once");
    step->passes = 1;
  }
  bool shows_passes = m->shows_every_step || step->instruction->stack_effect;
  for (step->pass = 0; step->pass < step->passes; step->pass++, step->other_address++) {
    execute(m);
    if (step->pass == 0)
      run = timing_of_step(m);
    if (step->pass <= 1) /* only the first fetches */
      energy_fj = energy_of_step_fj(m);
    bool is_last = step->pass + 1 == step->passes;
    step->cycles = is_last ? timing_cycles(&run) : 0;
    m->cycles += step->cycles;
    m->access_energy_fj += energy_fj;
    if (is_last || shows_passes) {
      machine_notify(m, step);
      m->before = m->cpu;
    }
  }
  step->pass = step->passes = 0;
}

void core_step(struct machine *machine) {
  machine->before = machine->cpu;
  if (machine->repeat_passes)
    run_repeated(machine);
  else
    run_once(machine);
}
