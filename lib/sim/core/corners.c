/* Open corners of the instruction set that matter only if later code relies on them.
 *
 * A saturating add, say, is common, and only the carry after it is in doubt. Rather than track such
 * doubts through every instruction, we read ahead from the rare one that raises them, along the
 * path on which no branch is taken. */
#include "core/core.h"

/* The pipeline has fetched this many words beyond the instruction that it is carrying out. */
enum { WORDS_IN_PIPELINE = 2 };

/* What follows an instruction rarely changes, so one look is enough. */
static bool has_looked_ahead(struct machine *m) {
  bool *has_looked = &m->slots[m->step.pc].has_looked_ahead, had_looked = *has_looked;
  *has_looked = true;
  return had_looked;
}

/* Decodes the instruction at `*address`, and moves past it. */
static bool read_ahead(const struct machine *m, uint16_t *address, struct isa_instruction *next) {
  uint16_t word = *bus_cell(&m->bus, SPACE_PROGRAM, *address);
  unsigned words = isa_decode(word, 0, next);
  *address += words;
  return words != 0;
}

/* ADD and SUB with a shift of 16 pass the old carry on, which is not yet a use of it. */
static bool passes_carry_on(enum isa_op op) {
  return op == ISA_ADD_16 || op == ISA_SUB_16;
}

static bool carry_is_used(const struct machine *m) {
  enum { MAX_INSTRUCTIONS = 8 };
  uint16_t address = m->cpu.pc;
  struct isa_instruction next;
  for (unsigned i = 0; i < MAX_INSTRUCTIONS && read_ahead(m, &address, &next); i++) {
    if (passes_carry_on(next.op) || next.op == ISA_SST1)
      continue;
    if (isa_reads(&next) & ISA_RES_C)
      return true;
    if (isa_writes(&next) & (ISA_RES_C | ISA_RES_PC))
      return false;
  }
  return false;
}

/* Whether the low half of ACC is stored or tested before it is replaced. Saturating 16-bit sums go
 * on in the high half alone, and arithmetic merely passes the doubt on. */
static bool low_half_is_used(const struct machine *m) {
  enum { MAX_INSTRUCTIONS = 16 };
  uint16_t address = m->cpu.pc;
  struct isa_instruction next;
  for (unsigned i = 0; i < MAX_INSTRUCTIONS && read_ahead(m, &address, &next); i++) {
    bool reads = isa_reads(&next) & ISA_RES_ACC, writes = isa_writes(&next) & ISA_RES_ACC;
    bool takes_high_half = (next.op == ISA_SACH && !next.shift) || next.condition == ISA_COND_LT ||
                           next.condition == ISA_COND_GEQ;
    if (reads && !writes && !takes_high_half)
      return true;
    if ((writes && !reads) || next.op == ISA_AND_IMM_16 || isa_writes(&next) & ISA_RES_PC)
      return false;
  }
  return false;
}

void corners_after_saturation(struct machine *machine) {
  if (has_looked_ahead(machine))
    return;
  if (passes_carry_on(machine->step.instruction->op) && low_half_is_used(machine))
    machine_corner(
        machine,
        "the low half of ACC is not known after an ADD or SUB with a shift of 16 saturates");
  if (carry_is_used(machine))
    machine_corner(machine, "the carry is not known after an addition or subtraction saturates");
}

static bool disturbs_norm(const struct isa_instruction *next, unsigned arp) {
  uint32_t touched = isa_reads(next) | isa_writes(next);
  return touched & ISA_RES_CURRENT_AR || isa_writes(next) & ISA_RES_ARP ||
         (touched & ISA_RES_NAMED_AR && next->ar == arp);
}

void corners_after_norm(struct machine *machine) {
  if (has_looked_ahead(machine))
    return;
  const struct decoded *norm = machine->step.instruction;
  if (norm->sets_arp)
    machine_corner(machine, "whether a NORM that does not shift selects the next AR is not known");
  uint16_t address = machine->cpu.pc;
  struct isa_instruction next;
  while (norm->update != ISA_UPDATE_NONE &&
         (uint16_t)(address - machine->cpu.pc) < WORDS_IN_PIPELINE &&
         read_ahead(machine, &address, &next))
    if (next.op != ISA_NORM && disturbs_norm(&next, machine->cpu.arp))
      machine_corner(
          machine,
          "NORM updates its AR late: the next two words must not use that AR or change ARP");
}

void corners_after_lst0(struct machine *machine) {
  if (has_looked_ahead(machine))
    return;
  uint16_t address = machine->cpu.pc;
  struct isa_instruction next;
  if (read_ahead(machine, &address, &next) && next.op == ISA_SST1)
    machine_corner(machine, "whether LST #0 keeps ARB is not known, and the next SST #1 stores it");
}

void corners_after_program_write(struct machine *machine, uint16_t address) {
  if ((uint16_t)(address - machine->cpu.pc) < WORDS_IN_PIPELINE)
    machine_corner(machine, "the word that TBLW writes may already have been fetched");
}

void corners_before_cnf_change(struct machine *machine) {
  unsigned switches = machine->bus.switches;
  uint16_t next = machine->cpu.pc + WORDS_IN_PIPELINE - 1;
  if (device_window_at(machine->device, SPACE_PROGRAM, next, switches) !=
      device_window_at(machine->device, SPACE_PROGRAM, next, switches ^ SWITCH_CNF))
    machine_corner(
        machine,
        "CNF changes the memory from which the next two words may already have been fetched");
}
