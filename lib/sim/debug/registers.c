/* The registers and status bits of the core, by name. */
#include "debug/values.h"

#include <stddef.h>

#define FIELD(name, member, bits)                                                                  \
  { name, offsetof(struct cpu, member), sizeof(((struct cpu *)0)->member), bits }

enum { ST0, ST1 };

const struct cpu_register cpu_registers[] = {
    [ST0] = {"st0", 0, 0, 16},
    [ST1] = {"st1", 0, 0, 16},
    FIELD("pc", pc, 16),
    FIELD("acc", acc, 32),
    FIELD("p", p, 32),
    FIELD("t", t, 16),
    FIELD("ar0", ar[0], 16),
    FIELD("ar1", ar[1], 16),
    FIELD("ar2", ar[2], 16),
    FIELD("ar3", ar[3], 16),
    FIELD("ar4", ar[4], 16),
    FIELD("ar5", ar[5], 16),
    FIELD("ar6", ar[6], 16),
    FIELD("ar7", ar[7], 16),
    FIELD("arp", arp, 3),
    FIELD("arb", arb, 3),
    FIELD("dp", dp, 9),
    FIELD("pm", pm, 2),
    FIELD("c", c, 1),
    FIELD("tc", tc, 1),
    FIELD("ov", ov, 1),
    FIELD("ovm", ovm, 1),
    FIELD("sxm", sxm, 1),
    FIELD("intm", intm, 1),
    FIELD("cnf", cnf, 1),
    FIELD("xf", xf, 1),
    FIELD("imr", imr, 6),
    FIELD("ifr", ifr, 6),
    FIELD("stack0", stack[0], 16),
    FIELD("stack1", stack[1], 16),
    FIELD("stack2", stack[2], 16),
    FIELD("stack3", stack[3], 16),
    FIELD("stack4", stack[4], 16),
    FIELD("stack5", stack[5], 16),
    FIELD("stack6", stack[6], 16),
    FIELD("stack7", stack[7], 16),
    {0},
};

bool register_find(const char *name, struct value *value) {
  name = g_str_equal(name, "sp") ? "ar1" : g_str_equal(name, "fp") ? "ar0" : name;
  for (unsigned i = 0; cpu_registers[i].name; i++)
    if (g_ascii_strcasecmp(cpu_registers[i].name, name) == 0) {
      *value = (struct value){.storage = STORAGE_REGISTER, .address = i};
      value->type = cpu_registers[i].bits > ISA_WORD_BITS ? &type_long : &type_unsigned_int;
      return true;
    }
  return false;
}

uint32_t register_read(const struct machine *machine, unsigned index) {
  const void *field = (const char *)&machine->cpu + cpu_registers[index].offset_bytes;
  switch (cpu_registers[index].size_bytes) {
  case sizeof(uint32_t):
    return *(const uint32_t *)field;
  case sizeof(uint16_t):
    return *(const uint16_t *)field;
  case sizeof(uint8_t):
    return *(const uint8_t *)field;
  default:
    return (index == ST0 ? cpu_st0 : cpu_st1)(&machine->cpu);
  }
}

void register_write(struct machine *machine, unsigned index, uint32_t value) {
  const struct cpu_register *row = &cpu_registers[index];
  struct cpu *cpu = &machine->cpu;
  void *field = (char *)cpu + row->offset_bytes;
  value &= (UINT64_C(1) << row->bits) - 1;
  if (index == ST0)
    cpu_load_st0(cpu, value);
  else if (index == ST1)
    machine_load_st1(machine, value);
  else if (row->size_bytes == sizeof(uint32_t))
    *(uint32_t *)field = value;
  else if (row->size_bytes == sizeof(uint16_t))
    *(uint16_t *)field = value;
  else
    *(uint8_t *)field = value;
  if (field == &cpu->pc)
    machine->asleep = false;
  bus_set_switches(machine, SWITCH_CNF, cpu->cnf ? SWITCH_CNF : 0);
  machine->outside.set_xf(machine->outside.context, cpu->xf);
  machine_notify(machine, &(struct step){.kind = STEP_HOST_REGISTERS});
}
