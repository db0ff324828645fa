/* The quick way through instructions that have run before.
 *
 * An instruction nearly always finds its operand in the same memory as last time. Its slot then
 * already has the place of the word, the cycles and the energy, and all that is left is to check
 * this guess, and that the instruction is still there: code that is overlaid or patched needs no
 * other care. Whatever fails the check, or is rare, is left to core_step(). */
#include "core/core.h"

#include <string.h>

/* Part of the inner loop, whatever the host's compiler thinks of its size. */
#define QUICK static inline __attribute__((always_inline))

static bool is_landmark(const struct machine *m, const struct slot *slot) {
  const struct decoded *instruction = &slot->instruction;
  const struct isa_form *form = &isa_forms[instruction->op];
  struct fragment *const *fragment_at = m->program->fragment_at;
  uint16_t pc = slot->pc;
  bool runs_out = instruction->op != ISA_B && fragment_at[slot->next_pc] != fragment_at[pc];
  return instruction->stack_effect || form->writes & ISA_RES_INTM ||
         form->timing == ISA_TIMING_JUMP || runs_out ||
         (form->timing == ISA_TIMING_BRANCH && fragment_at[slot->constant] != fragment_at[pc]) ||
         (form->writes & ISA_RES_NAMED_AR && instruction->ar == AR_STACK);
}

static enum quickness quickness_of(const struct machine *m, const struct slot *slot) {
  static const enum quickness by_addressing[] = {[ADDRESSING_NONE] = QUICK_PLAIN,
                                                 [ADDRESSING_DIRECT] = QUICK_DIRECT,
                                                 [ADDRESSING_INDIRECT] = QUICK_INDIRECT,
                                                 [ADDRESSING_PAGE_ZERO] = QUICK_NOT,
                                                 [ADDRESSING_UPDATE_LATE] = QUICK_INDIRECT};
  const struct decoded *instruction = &slot->instruction;
  const struct region *data = core_operand_region(m),
                      *code = bus_region(&m->bus, SPACE_PROGRAM, m->step.pc);
  bool is_awkward = instruction->has_other || instruction->op == ISA_CLRC_INTM ||
                    instruction->update == ISA_UPDATE_ADD_REVERSED ||
                    instruction->update == ISA_UPDATE_SUB_REVERSED || m->traps[m->step.pc] ||
                    m->step.pc + ISA_MAX_WORDS >= (int)(code->origin + code->size_words) ||
                    ((instruction->reads_operand || instruction->writes_operand) && !data->window);
  if (is_awkward || (m->observers->len && is_landmark(m, slot)))
    return QUICK_NOT;
  return instruction->update > ISA_UPDATE_INCREMENT ? QUICK_BY_AR0
                                                    : by_addressing[instruction->addressing];
}

/* An access to a register may do more than load or store its cell, so it goes over the bus. */
static void execute_on_register(struct machine *m) {
  struct step *step = &m->step;
  step->cell = NULL;
  if (step->instruction->reads_operand)
    step->operand = bus_read(m, SPACE_DATA, step->address);
  step->instruction->execute(m);
}

void quick_learn(struct machine *machine, struct slot *slot) {
  const struct decoded *instruction = &slot->instruction;
  uint16_t pc = machine->step.pc;
  slot->pc = pc;
  slot->next_pc = pc + instruction->words;
  slot->next = &machine->slots[slot->next_pc];
  slot->code = bus_cell(&machine->bus, SPACE_PROGRAM, pc);
  slot->words[1] = *bus_cell(&machine->bus, SPACE_PROGRAM, pc + 1);
  slot->constant = instruction->reads_operand ? 0
                   : instruction->words == 1  ? instruction->constant
                                              : slot->words[1];
  slot->operand_mask = instruction->reads_operand ? UINT16_MAX : 0;
  bool updates = instruction->addressing == ADDRESSING_INDIRECT;
  slot->ar_step = updates ? core_update_sign(instruction->update) : 0;
  slot->sets_arp = updates && instruction->sets_arp;
  const struct region *data = core_operand_region(machine);
  slot->execute = data->window && !data->plain_writes ? execute_on_register : instruction->execute;
  slot->quickness = quickness_of(machine, slot);
}

/* Each returns false, with nothing changed, if the operand has moved to another region. */
QUICK bool find_operand(struct machine *m, const struct slot *slot, uint16_t address) {
  uint16_t offset = address - slot->origin;
  if (G_UNLIKELY(offset > slot->last_offset))
    return false;
  m->step.address = address;
  m->step.cell = &slot->cells[offset];
  m->step.operand = (*m->step.cell & slot->operand_mask) | slot->constant;
  return true;
}

QUICK bool find_indirect_operand(struct machine *m, const struct slot *slot, int ar_step) {
  struct cpu *cpu = &m->cpu;
  unsigned arp = cpu->arp;
  uint16_t address = cpu->ar[arp];
  if (!find_operand(m, slot, address))
    return false;
  cpu->ar[arp] = address + ar_step;
  if (slot->sets_arp) {
    cpu->arb = arp;
    cpu->arp = slot->instruction.next_arp;
  }
  return true;
}

QUICK bool prepare_operand(struct machine *m, const struct slot *slot) {
  if (G_LIKELY(slot->quickness == QUICK_INDIRECT))
    return find_indirect_operand(m, slot, slot->ar_step);
  m->step.operand = slot->constant;
  if (G_LIKELY(slot->quickness == QUICK_PLAIN))
    return true;
  if (slot->quickness == QUICK_BY_AR0)
    return find_indirect_operand(m, slot, slot->ar_step * m->cpu.ar[0]);
  return find_operand(m, slot, m->cpu.dp << ISA_PAGE_BITS | slot->instruction.offset);
}

QUICK bool run(struct machine *m, bool is_observed) {
  const struct slot *slot = &m->slots[m->cpu.pc];
  uint64_t cycles = m->cycles, count = 0, energy_fj = 0;
  m->step.taken = false;
  while (G_LIKELY(slot->quickness) &&
         G_LIKELY(memcmp(slot->code, slot->words, sizeof slot->words) == 0) &&
         G_LIKELY(prepare_operand(m, slot))) {
    m->step.instruction = &slot->instruction;
    m->step.pc = slot->pc;
    m->cpu.pc = slot->next_pc;
    cycles += slot->cycles; /* before a change of the memory map makes the slot forget them */
    slot->execute(m);
    count++;
    if (is_observed) {
      energy_fj += slot->energy_fj;
      if (G_UNLIKELY(m->cpu.ar[AR_STACK] > m->highest_ar1))
        m->highest_ar1 = m->cpu.ar[AR_STACK];
    }
    const struct slot *next = slot->next;
    if (G_UNLIKELY(m->step.taken)) {
      m->step.taken = false;
      cycles += slot->more_if_taken;
      next = &m->slots[m->cpu.pc];
    }
    slot = next;
    m->cycles = cycles;
    if (G_UNLIKELY(cycles >= m->deadline))
      break;
  }
  m->instructions += count;
  m->access_energy_fj += energy_fj;
  return count && cycles >= m->deadline;
}

bool quick_run(struct machine *machine) {
  return machine->observers->len ? run(machine, true) : run(machine, false);
}
