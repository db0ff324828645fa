/* The status registers as words:
 *
 *         15-13  12   11   10   9     8-5   4   3-2  1-0
 *   ST0   ARP    OV   OVM  1    INTM  DP (8-0)
 *   ST1   ARB    CNF  TC   SXM  C     1111  XF  11   PM */
#include "core/core.h"

enum { POINTER_SHIFT = 13 }; /* of ARP and ARB */
enum { ST0_OV = 1 << 12, ST0_OVM = 1 << 11, ST0_INTM = 1 << 9, ST0_ONES = 0x0400 };
enum { ST1_CNF = 1 << 12, ST1_SXM = 1 << 10, ST1_XF = 1 << 4, ST1_PM = 3, ST1_ONES = 0x01EC };

uint16_t cpu_st0(const struct cpu *cpu) {
  return ST0_ONES | cpu->arp << POINTER_SHIFT | cpu->ov * ST0_OV | cpu->ovm * ST0_OVM |
         cpu->intm * ST0_INTM | cpu->dp;
}

uint16_t cpu_st1(const struct cpu *cpu) {
  return ST1_ONES | cpu->arb << POINTER_SHIFT | cpu->cnf * ST1_CNF | cpu->tc * ST1_TC |
         cpu->sxm * ST1_SXM | cpu->c * ST1_C | cpu->xf * ST1_XF | cpu->pm;
}

void cpu_load_st0(struct cpu *cpu, uint16_t value) {
  cpu->arp = value >> POINTER_SHIFT;
  cpu->ov = value & ST0_OV;
  cpu->ovm = value & ST0_OVM;
  cpu->dp = value & DP_MASK;
}

void core_set_cnf(struct machine *machine, bool cnf) {
  if (cnf == machine->cpu.cnf)
    return;
  corners_before_cnf_change(machine);
  machine->cpu.cnf = cnf;
  bus_set_switches(machine, SWITCH_CNF, cnf ? SWITCH_CNF : 0);
}

void core_set_xf(struct machine *machine, bool xf) {
  if (xf != machine->cpu.xf)
    machine->outside.set_xf(machine->outside.context, xf);
  machine->cpu.xf = xf;
}

void machine_load_st1(struct machine *machine, uint16_t value) {
  struct cpu *cpu = &machine->cpu;
  cpu->arp = cpu->arb = value >> POINTER_SHIFT;
  cpu->tc = value & ST1_TC;
  cpu->sxm = value & ST1_SXM;
  cpu->c = value & ST1_C;
  cpu->pm = value & ST1_PM;
  core_set_cnf(machine, value & ST1_CNF);
  core_set_xf(machine, value & ST1_XF);
}
