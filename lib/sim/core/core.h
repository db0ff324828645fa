/* What the files of the core share, and nothing else needs. */
#ifndef SIM_CORE_H
#define SIM_CORE_H

#include "core/machine.h"

/* The effect of each form. The run loop has already advanced PC, worked out the addresses, read
 * the operand and updated the current AR. */
extern void (*const core_effects[ISA_OP_COUNT])(struct machine *machine);

/* What a condition may test, besides OV. Each combination is a bit of `passing_states`. */
enum {
  STATE_ZERO = 1 << 0,
  STATE_NEGATIVE = 1 << 1,
  STATE_C = 1 << 2,
  STATE_TC = 1 << 3,
  STATE_BIO_LOW = 1 << 4,
  STATE_COUNT = 1 << 5,
};

void core_decode(uint16_t word, struct decoded *decoded);

enum quickness { QUICK_NOT, QUICK_PLAIN, QUICK_DIRECT, QUICK_INDIRECT, QUICK_BY_AR0 };

/* What is remembered about the instruction at one program address. */
struct slot {
  struct decoded instruction;
  uint16_t words[ISA_MAX_WORDS]; /* it holds only while memory has these */
  uint32_t energy_fj;
  void (*execute)(struct machine *machine); /* on the quick way */
  const uint16_t *code;
  const struct slot *next;
  uint16_t pc, next_pc;
  /* The operand's region when it last ran. The figures hold while the operand stays there. */
  uint16_t *cells;
  uint16_t origin, last_offset;
  uint16_t cycles, more_if_taken;  /* no cycles: there are no figures */
  uint16_t constant, operand_mask; /* the operand is the first, or with all ones the word read */
  int16_t ar_step;                 /* for QUICK_BY_AR0, in units of AR0 */
  uint8_t quickness;               /* of enum quickness */
  bool sets_arp;
  bool has_looked_ahead; /* for open corners */
  bool is_listed;        /* in costed_addresses */
};

/* step.c */

/* Runs the instruction at PC, whatever it is, with all its iterations, and shows it to the
 * observers.
 */
void core_step(struct machine *machine);
/* For when the memory map or the wait states change. */
void core_forget_costs(struct machine *machine);

/* `ar` plus or minus `index`, with the carry running from the top bit down. */
uint16_t core_add_reversed(uint16_t ar, uint16_t index, int sign);

/* For a step that accesses no operand, the region of illegal addresses: it is fast, and has them
 * all. */
static inline const struct region *core_operand_region(const struct machine *machine) {
  const struct step *step = &machine->step;
  bool accesses = step->instruction->reads_operand | step->instruction->writes_operand;
  return accesses ? bus_region(&machine->bus, SPACE_DATA, step->address) : machine->bus.regions;
}

/* quick.c */

/* Runs from PC until the deadline, and then returns true; or up to an instruction that needs
 * core_step(). */
bool quick_run(struct machine *machine);
/* Notes the step that has just been made, so that the next like it can be quick. */
void quick_learn(struct machine *machine, struct slot *slot);

/* status.c: the two status bits that reach beyond the core. */
void core_set_cnf(struct machine *machine, bool cnf);
void core_set_xf(struct machine *machine, bool xf);

/* corners.c: each looks at the code after the current instruction, and warns if that matters. */
void corners_after_saturation(struct machine *machine);
void corners_after_norm(struct machine *machine);
void corners_after_lst0(struct machine *machine);
void corners_after_program_write(struct machine *machine, uint16_t address);
void corners_before_cnf_change(struct machine *machine);

/* Whether an update adds or subtracts. */
static inline int core_update_sign(enum isa_update update) {
  static const int8_t signs[ISA_UPDATE_COUNT] = {
      [ISA_UPDATE_DECREMENT] = -1,   [ISA_UPDATE_INCREMENT] = 1, [ISA_UPDATE_SUB_REVERSED] = -1,
      [ISA_UPDATE_ADD_REVERSED] = 1, [ISA_UPDATE_SUB_AR0] = -1,  [ISA_UPDATE_ADD_AR0] = 1,
  };
  return signs[update];
}

/* What an indirect operand does after giving its address. */
static inline void core_update_ar(struct cpu *cpu, const struct decoded *instruction) {
  uint16_t *ar = &cpu->ar[cpu->arp];
  unsigned update = instruction->update;
  if (update <= ISA_UPDATE_INCREMENT)
    *ar += core_update_sign(update);
  else if (update == ISA_UPDATE_ADD_AR0 || update == ISA_UPDATE_SUB_AR0)
    *ar += core_update_sign(update) * cpu->ar[0];
  else
    *ar = core_add_reversed(*ar, cpu->ar[0], core_update_sign(update));
  if (instruction->sets_arp) {
    cpu->arb = cpu->arp;
    cpu->arp = instruction->next_arp;
  }
}

#endif
