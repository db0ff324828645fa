/* instructions DEVICE COUNT [--print]
 *
 * Runs random instructions on random states, by lib/semantics and on the simulator, and fails if
 * the two differ. With --print it writes each case as a line of JSON, for test/campaign/mame.py. */
#include "core/core.h"

#include "c2xx/semantics.h"

#include <jansson.h>
#include <stdlib.h>

/* An instruction lies at CODE, and a jump leads to TARGET, as test/campaign/mame.py has them. */
enum { CODE = 0x101, TARGET = 0x110, CODE_PAGE = 0x100, CORE_REGISTERS_END = 8, MAX_PASSES = 5 };

struct model {
  struct chip chip;
  struct bits registers[CHIP_REGISTERS];
  uint16_t memory[SPACE_COUNT][ISA_SPACE_WORDS];
  json_t *reads, *writes; /* of [space, address, word] */
  bool is_unfit;          /* it has touched the code, or a register of the core */
};

static const char *const form_names[] = {
#define ISA_FORM(name, ...) #name,
#include "c2xx/isa.def"
#undef ISA_FORM
};

static const enum space spaces[] = {
    [CHIP_DATA] = SPACE_DATA, [CHIP_PROGRAM] = SPACE_PROGRAM, [CHIP_IO] = SPACE_IO};

static uint16_t *cell(struct chip *chip, enum chip_space space, uint16_t address) {
  struct model *m = (struct model *)chip;
  m->is_unfit |= space == CHIP_DATA ? address < CORE_REGISTERS_END
                                    : space == CHIP_PROGRAM && address / CODE_PAGE == 1;
  return &m->memory[spaces[space]][address];
}

static struct bits read_word(struct chip *chip, enum chip_space space, struct bits address) {
  uint16_t word = *cell(chip, space, address.number);
  json_array_append_new(((struct model *)chip)->reads,
                        json_pack("[iii]", space, (uint16_t)address.number, word));
  return bits_number(word | 0xABCD0000); /* the upper half of a word must not matter */
}

static void write_word(struct chip *chip, enum chip_space space, struct bits address,
                       struct bits word) {
  *cell(chip, space, address.number) = word.number;
  json_array_append_new(((struct model *)chip)->writes,
                        json_pack("[iii]", space, (uint16_t)address.number, (uint16_t)word.number));
}

static uint16_t random_word(GRand *random) {
  static const uint16_t borders[] = {0, 0, 1, 0x7FFF, 0x8000, 0xFFFF, 0xFFFF, 0x4000};
  unsigned choice = g_rand_int_range(random, 0, 2 * G_N_ELEMENTS(borders));
  return choice < G_N_ELEMENTS(borders) ? borders[choice] : g_rand_int(random);
}

/* Copies a register into the simulator, or out of it. */
static uint32_t exchange(struct cpu *cpu, unsigned reg, const uint32_t *value) {
#define FIELD(name, field)                                                                         \
  case CHIP_##name:                                                                                \
    return value ? (cpu->field = *value) : cpu->field
  switch (reg) {
    /* clang-format off */
  FIELD(ACC, acc); FIELD(P, p); FIELD(T, t); FIELD(C, c); FIELD(TC, tc); FIELD(OV, ov);
  FIELD(OVM, ovm); FIELD(SXM, sxm); FIELD(PM, pm); FIELD(DP, dp); FIELD(ARP, arp); FIELD(ARB, arb);
  FIELD(INTM, intm); FIELD(CNF, cnf); FIELD(XF, xf);
    /* clang-format on */
  default: {
    uint16_t *word = reg < CHIP_T ? &cpu->ar[reg - CHIP_AR0] : &cpu->stack[reg - CHIP_STACK];
    return value ? (*word = *value) : *word;
  }
  }
#undef FIELD
}

static uint32_t mask_for(unsigned reg) {
  return UINT32_MAX >> (32 - chip_register_bits(reg));
}

static json_t *state_of(struct cpu *cpu) {
  json_t *state = json_pack("{s[] s[]}", "AR", "STACK");
  for (unsigned reg = 0; reg < CHIP_REGISTERS; reg++) {
    json_t *value = json_integer(exchange(cpu, reg, NULL));
    if (reg < CHIP_ACC && reg != CHIP_T)
      json_array_append_new(json_object_get(state, reg < CHIP_T ? "AR" : "STACK"), value);
    else
      json_object_set_new(state, chip_register_name(reg), value);
  }
  return state;
}

static struct isa_instruction random_instruction(GRand *random, enum isa_op op) {
  struct isa_instruction instruction;
  do {
    uint16_t words[ISA_MAX_WORDS];
    instruction = (struct isa_instruction){op,
                                           .indirect = g_rand_boolean(random) ||
                                                       isa_layout_of(op)->only_indirect,
                                           .offset = g_rand_int(random),
                                           .update = g_rand_int_range(random, 0, ISA_UPDATE_COUNT),
                                           .sets_arp = g_rand_boolean(random),
                                           .next_arp = g_rand_int(random),
                                           .ar = g_rand_int(random),
                                           .shift = g_rand_int(random),
                                           .constant = random_word(random)};
    for (const struct isa_condition_name *it = isa_conditions; it->name; it++) {
      if (!g_rand_int_range(random, 0, 8))
        instruction.condition = (instruction.condition & ~it->group) | it->value;
    }
    isa_encode(&instruction, words);
    if (isa_decode(words[0], words[1], &instruction) && instruction.op == op)
      return instruction;
  } while (true);
}

/* Returns the next PC. */
static uint16_t run_model(struct model *m, const struct isa_instruction *instruction,
                          unsigned passes) {
  struct bits constant = bits_number(instruction->constant), taken = {0};
  struct bits next = bits_number(CODE + (passes > 1) + isa_forms[instruction->op].words);
  for (unsigned pass = 0; pass < passes; pass++) {
    /* The manual leaves these open. */
    if (instruction->op == ISA_SUBC)
      m->is_unfit |= (int32_t)m->registers[CHIP_ACC].number < 0;
    taken = chip_execute(&m->chip, instruction, constant, bits_number(pass));
    if (instruction->op == ISA_SUBC && m->registers[CHIP_SXM].number)
      m->is_unfit |=
          json_integer_value(json_array_get(json_array_get(m->reads, pass), 2)) > INT16_MAX;
  }
  bool jumps = isa_forms[instruction->op].writes & ISA_RES_PC && taken.number;
  return (jumps ? chip_jump(&m->chip, instruction->op, constant, next) : next).number;
}

static void run_simulator(struct machine *machine, const struct isa_instruction *instruction,
                          unsigned passes) {
  uint16_t words[1 + ISA_MAX_WORDS] = {0};
  isa_encode(&(struct isa_instruction){ISA_RPT_IMM, .constant = (int)passes - 1}, words);
  isa_encode(instruction, words + (passes > 1));
  for (unsigned i = 0; i < G_N_ELEMENTS(words); i++)
    *bus_cell(&machine->bus, SPACE_PROGRAM, CODE + i) = words[i];
  machine->cpu.pc = CODE;
  machine->repeat_passes = 0;
  for (unsigned i = 0; i <= (passes > 1); i++)
    core_step(machine);
}

/* Gives the simulator what the model has written. Returns whether it had that already. */
static bool copy_writes(struct machine *machine, const struct model *m) {
  bool agree = true;
  for (size_t i = 0; i < json_array_size(m->writes); i++) {
    int space, address, word;
    json_unpack(json_array_get(m->writes, i), "[iii]", &space, &address, &word);
    uint16_t *simulated = bus_cell(&machine->bus, spaces[space], address);
    agree &= *simulated == m->memory[spaces[space]][address];
    *simulated = m->memory[spaces[space]][address];
  }
  return agree;
}

static json_t *describe(const struct isa_instruction *in, unsigned passes) {
  return json_pack("{ss si sb si si sb si si si si si}", "op", form_names[in->op], "passes", passes,
                   "indirect", in->indirect, "offset", in->offset, "update", in->update, "sets_arp",
                   in->sets_arp, "next_arp", in->next_arp, "ar", in->ar, "shift", in->shift,
                   "condition", in->condition, "constant", in->constant);
}

/* Returns whether the two agree. */
static bool run_case(struct machine *machine, struct model *m, GRand *random, enum isa_op op,
                     bool prints) {
  struct isa_instruction instruction = random_instruction(random, op);
  unsigned passes = isa_forms[op].repeatable && !g_rand_int_range(random, 0, 4)
                        ? g_rand_int_range(random, 2, MAX_PASSES)
                        : 1;
  for (unsigned reg = 0; reg < CHIP_REGISTERS; reg++) {
    uint32_t value = ((uint32_t)random_word(random) << ISA_WORD_BITS | random_word(random));
    value = reg >= CHIP_C ? g_rand_int(random) & mask_for(reg) : value;
    m->registers[reg] = bits_number(value);
    exchange(&machine->cpu, reg, &value);
  }
  if (isa_forms[op].writes & ISA_RES_PC) {
    unsigned reg = op == ISA_BACC || op == ISA_CALA ? CHIP_ACC : CHIP_STACK;
    uint32_t target = m->registers[reg].number = (m->registers[reg].number & ~UINT16_MAX) | TARGET;
    exchange(&machine->cpu, reg, &target);
    instruction.constant = isa_forms[op].words == 2 ? TARGET : instruction.constant;
  }
  machine->bio_low = m->chip.bio_is_low = g_rand_boolean(random);
  json_array_clear(m->reads);
  json_array_clear(m->writes);
  m->is_unfit = false;
  struct cpu before = machine->cpu;
  uint16_t pc = run_model(m, &instruction, passes);
  if (m->is_unfit) {
    copy_writes(machine, m);
    return true;
  }
  run_simulator(machine, &instruction, passes);
  const char *difference = !copy_writes(machine, m) ? "memory"
                           : pc != machine->cpu.pc  ? "PC"
                                                    : NULL;
  for (unsigned reg = 0; reg < CHIP_REGISTERS; reg++) {
    if ((m->registers[reg].number & mask_for(reg)) != exchange(&machine->cpu, reg, NULL))
      difference = chip_register_name(reg);
  }
  if (difference || prints) {
    json_t *line = json_pack("{so so so sO sO si}", "instruction", describe(&instruction, passes),
                             "before", state_of(&before), "after", state_of(&machine->cpu), "reads",
                             m->reads, "writes", m->writes, "pc", machine->cpu.pc);
    json_dumpf(line, stdout, JSON_COMPACT);
    json_decref(line);
    putchar('\n');
  }
  if (difference)
    fprintf(stderr, "%s: the semantics and the simulator differ in %s\n", form_names[op],
            difference);
  return !difference;
}

/* Fills both memories alike, or says whether they still are. */
static bool walk_memory(struct machine *machine, struct model *m, GRand *filler) {
  for (unsigned space = 0; space < SPACE_COUNT; space++) {
    for (unsigned address = CORE_REGISTERS_END; address < ISA_SPACE_WORDS; address++) {
      uint16_t *simulated = bus_cell(&machine->bus, space, address);
      if (filler)
        *simulated = m->memory[space][address] = random_word(filler);
      if (*simulated != m->memory[space][address] &&
          (space != SPACE_PROGRAM || address / CODE_PAGE != 1))
        return false;
    }
  }
  for (unsigned address = 0; filler && address < CORE_REGISTERS_END; address++)
    m->memory[SPACE_PROGRAM][address] = *bus_cell(&machine->bus, SPACE_PROGRAM, address),
    m->memory[SPACE_IO][address] = *bus_cell(&machine->bus, SPACE_IO, address);
  return true;
}

static void ignore_pin(G_GNUC_UNUSED void *context, G_GNUC_UNUSED bool level) {}
static void ignore_read(G_GNUC_UNUSED void *context, G_GNUC_UNUSED enum space space,
                        G_GNUC_UNUSED uint16_t address, G_GNUC_UNUSED bool quietly,
                        G_GNUC_UNUSED uint16_t *value) {}
static void ignore_write(G_GNUC_UNUSED void *context, G_GNUC_UNUSED enum space space,
                         G_GNUC_UNUSED uint16_t address, G_GNUC_UNUSED uint16_t value) {}

int main(int argc, char **argv) {
  g_assert_cmpint(argc, >=, 3);
  struct diagnostics diag = {.no_warnings = true};
  struct device *device = device_load(&diag, argv[1]);
  struct program *program = program_new(coff_object_new("cases"));
  struct machine *machine = machine_new(&diag, device, program, 0);
  machine->outside =
      (struct outside){.read = ignore_read, .write = ignore_write, .set_xf = ignore_pin};
  g_autofree struct model *m = g_new0(struct model, 1);
  m->chip = (struct chip){.registers = m->registers, .read = read_word, .write = write_word};
  m->reads = json_array();
  m->writes = json_array();
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  walk_memory(machine, m, random);
  unsigned failures = 0;
  for (long i = 0, count = strtol(argv[2], NULL, 10); i < count && failures < DIAG_MAX_ERRORS; i++)
    failures += !run_case(machine, m, random, i % ISA_OP_COUNT, argc > 3);
  g_assert_true(failures || walk_memory(machine, m, NULL));
  json_decref(m->reads);
  json_decref(m->writes);
  machine_free(machine);
  program_free(program);
  device_free(device);
  return failures > 0;
}
