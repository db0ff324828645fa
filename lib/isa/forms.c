/* The table of instruction forms, and the data flow that their operands add to it. */
#include "c2xx/isa.h"

/* isa.def names resources without their prefix. */
enum {
  ACC = ISA_RES_ACC,
  P = ISA_RES_P,
  T = ISA_RES_T,
  C = ISA_RES_C,
  TC = ISA_RES_TC,
  OV = ISA_RES_OV,
  OVM = ISA_RES_OVM,
  SXM = ISA_RES_SXM,
  PM = ISA_RES_PM,
  DP = ISA_RES_DP,
  MEM = ISA_RES_MEM,
  STACK = ISA_RES_STACK,
  PROGRAM = ISA_RES_PROGRAM,
  IO = ISA_RES_IO,
  ARP = ISA_RES_ARP,
  CURRENT_AR = ISA_RES_CURRENT_AR,
  NAMED_AR = ISA_RES_NAMED_AR,
  AR0 = ISA_RES_AR0,
  INTM = ISA_RES_INTM,
  CNF = ISA_RES_CNF,
  XF = ISA_RES_XF,
  PC = ISA_RES_PC,
};

const struct isa_form isa_forms[ISA_OP_COUNT] = {
#define ISA_FORM(name, mnemonic, opcode, format, words, cycles, timing, ...)                       \
  {mnemonic, opcode, ISA_FORMAT_##format, words, cycles, ISA_TIMING_##timing, __VA_ARGS__},
#include "c2xx/isa.def"
#undef ISA_FORM
};

static uint32_t address_reads(const struct isa_instruction *instruction) {
  const struct isa_form *form = &isa_forms[instruction->op];
  bool accesses_memory = (form->reads | form->writes) & MEM;
  if (!instruction->indirect) {
    bool on_page_zero = instruction->op == ISA_SST0 || instruction->op == ISA_SST1;
    return accesses_memory && !on_page_zero ? DP : 0;
  }
  if (instruction->update >= ISA_UPDATE_SUB_REVERSED)
    return ARP | CURRENT_AR | AR0;
  return accesses_memory || instruction->update != ISA_UPDATE_NONE ? ARP | CURRENT_AR : 0;
}

static uint32_t condition_reads(unsigned condition) {
  unsigned test = condition & ISA_COND_GROUP_TEST;
  return (condition & ISA_COND_GROUP_ACC ? ACC : 0) | (condition & ISA_COND_GROUP_C ? C : 0) |
         (condition & ISA_COND_GROUP_OV ? OV : 0) | (test == ISA_COND_BIO ? IO : 0) |
         (test == ISA_COND_TC || test == ISA_COND_NTC ? TC : 0);
}

uint32_t isa_reads(const struct isa_instruction *instruction) {
  uint32_t reads = isa_forms[instruction->op].reads | condition_reads(instruction->condition);
  return isa_layout_of(instruction->op)->has_address ? reads | address_reads(instruction) : reads;
}

uint32_t isa_writes(const struct isa_instruction *instruction) {
  return isa_forms[instruction->op].writes | (instruction->sets_arp ? ARP : 0) |
         (instruction->update != ISA_UPDATE_NONE ? CURRENT_AR : 0) |
         (instruction->condition & ISA_COND_GROUP_OV ? OV : 0); /* a test clears it */
}
