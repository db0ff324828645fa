/* What start-up costs, found by running the boot table's counters and addresses.
 *
 * The linker merges and splits its fills and copies as the layout changes, so the model can only
 * approximate them. This gives the exact figure for a layout, to predict and to choose by. */
#include "plan.h"

#include "sections.h"

/* Far more than 64K words of each kind of work take. */
enum { MAX_INSTRUCTIONS = 1 << 20 };

struct machine {
  const struct placer *placer;
  const struct input_section *table;
  unsigned pc, arp, passes;
  uint16_t ar[ISA_AR_COUNT], acc;
  uint16_t scratch; /* the word that was stored last */
};

static struct spot spot_in(const struct machine *machine, enum space space, unsigned word) {
  return spot_at(machine->placer, (struct address){space, (uint16_t)word});
}

static struct cost instruction_cost(const struct machine *machine,
                                    const struct isa_instruction *instruction, bool taken) {
  const struct isa_form *form = &isa_forms[instruction->op];
  struct spot spots[PARTY_COUNT] = {
      spot_in(machine, SPACE_PROGRAM, section_run_address(machine->table).word)};
  if (instruction->indirect && (form->reads | form->writes) & ISA_RES_MEM)
    spots[DATA] = spot_in(machine, SPACE_DATA, machine->ar[machine->arp]);
  if ((form->reads | form->writes) & ISA_RES_PROGRAM)
    spots[OTHER] = spot_in(machine, SPACE_PROGRAM,
                           form->words == 1 ? machine->acc : (unsigned)instruction->constant);
  struct use use = {.op = instruction->op, .taken = taken, .passes = machine->passes, .count = 1};
  return cost_of_use(machine->placer, &use, spots);
}

static uint16_t read_cinit(const struct link *link, unsigned address) {
  unsigned offset = link->cinit ? address - section_load_address(link->cinit).word : 0;
  return link->cinit && offset < link->cinit->size_words ? link->cinit->words[offset] : 0;
}

static void move_values(struct machine *machine, const struct isa_instruction *instruction) {
  enum isa_op op = instruction->op;
  if (op == ISA_SAR)
    machine->scratch = machine->ar[instruction->ar];
  if (op == ISA_TBLR)
    machine->scratch = read_cinit(machine->placer->link, machine->acc);
  if (op == ISA_LAR || op == ISA_LAR_IMM || op == ISA_LAR_LONG)
    machine->ar[instruction->ar] = op == ISA_LAR ? machine->scratch : instruction->constant;
  if (op == ISA_LACC_IMM || op == ISA_LACL_IMM || op == ISA_ADD_IMM || op == ISA_ADD_LONG)
    machine->acc = (isa_forms[op].reads & ISA_RES_ACC ? machine->acc : 0) + instruction->constant;
  int step =
      (instruction->update == ISA_UPDATE_INCREMENT) - (instruction->update == ISA_UPDATE_DECREMENT);
  if (op == ISA_ADRK || op == ISA_SBRK)
    step = op == ISA_ADRK ? instruction->constant : -instruction->constant;
  machine->ar[machine->arp] += step * MAX(machine->passes, 1);
  if (instruction->sets_arp)
    machine->arp = instruction->next_arp;
  machine->passes = op == ISA_RPT_IMM ? instruction->constant + 1 : 0;
}

/* Returns false at the end. */
static bool run_instruction(struct machine *machine, struct cost *cost) {
  const struct input_section *table = machine->table;
  struct isa_instruction instruction;
  if (machine->pc + 1 >= table->size_words)
    return false;
  unsigned length =
      isa_decode(table->words[machine->pc], table->words[machine->pc + 1], &instruction);
  if (!length || instruction.op == ISA_RET)
    return false;
  const struct relocation *target = relocation_find(table, machine->pc + 1);
  bool taken = target && (instruction.op == ISA_B ||
                          (instruction.op == ISA_BANZ && machine->ar[machine->arp] != 0));
  cost_add(cost, instruction_cost(machine, &instruction, taken), 1);
  move_values(machine, &instruction);
  machine->pc = taken ? (unsigned)target->addend : machine->pc + length;
  return true;
}

struct cost cost_of_boot(const struct placer *placer) {
  struct machine machine = {
      .placer = placer, .table = placer->link->boot_table, .arp = STACK_POINTER};
  struct cost cost = {0};
  if (placer->stack)
    machine.ar[STACK_POINTER] = section_run_address(placer->stack->section).word;
  for (unsigned count = 0; machine.table && count < MAX_INSTRUCTIONS; count++)
    if (!run_instruction(&machine, &cost))
      break;
  return cost;
}
