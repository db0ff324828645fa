/* What the files of the core share, and nothing else needs. */
#ifndef SIM_CORE_H
#define SIM_CORE_H

#include "core/machine.h"

/* The effect of each form. The run loop has already advanced PC, worked out the addresses, read
 * the operand and updated the current AR. */
extern void (*const core_effects[ISA_OP_COUNT])(struct machine *machine);

void core_decode(uint16_t word, struct decoded *decoded);

/* corners.c: each looks at the code after the current instruction, and warns if that matters. */
void corners_after_saturation(struct machine *machine);
void corners_after_norm(struct machine *machine);
void corners_after_lst0(struct machine *machine);
void corners_after_program_write(struct machine *machine, uint16_t address);
void corners_before_cnf_change(struct machine *machine);

uint16_t core_add_reversed(uint16_t ar, uint16_t index, int sign);

/* What an indirect operand does after giving its address. */
static inline void core_update_ar(struct cpu *cpu, const struct decoded *instruction) {
  static const int8_t step_of[ISA_UPDATE_COUNT] = {
      [ISA_UPDATE_DECREMENT] = -1,   [ISA_UPDATE_INCREMENT] = 1, [ISA_UPDATE_SUB_REVERSED] = -1,
      [ISA_UPDATE_ADD_REVERSED] = 1, [ISA_UPDATE_SUB_AR0] = -1,  [ISA_UPDATE_ADD_AR0] = 1,
  };
  uint16_t *ar = &cpu->ar[cpu->arp];
  unsigned update = instruction->update;
  if (update <= ISA_UPDATE_INCREMENT)
    *ar += step_of[update];
  else if (update == ISA_UPDATE_ADD_AR0 || update == ISA_UPDATE_SUB_AR0)
    *ar += step_of[update] * cpu->ar[0];
  else
    *ar = core_add_reversed(*ar, cpu->ar[0], step_of[update]);
  if (instruction->sets_arp) {
    cpu->arb = cpu->arp;
    cpu->arp = instruction->next_arp;
  }
}

#endif
