/* The instruction at an address of the running machine, as text. */
#include "core/machine.h"

unsigned machine_disassemble(struct machine *machine, uint16_t address, GString *text) {
  enum { MAX_OPERAND_BYTES = 256 };
  uint16_t first = bus_peek(machine, SPACE_PROGRAM, address);
  uint16_t second = bus_peek(machine, SPACE_PROGRAM, address + 1);
  struct isa_instruction instruction;
  unsigned words = isa_decode(first, second, &instruction);
  if (!words) {
    g_string_append_printf(text, ".word 0%04Xh", first);
    return 1;
  }
  const struct isa_form *form = &isa_forms[instruction.op];
  g_autofree char *target = form->timing == ISA_TIMING_BRANCH
                                ? program_describe(machine->program, SPACE_PROGRAM, second)
                                : NULL;
  char operands[MAX_OPERAND_BYTES];
  isa_print_operands(&instruction, NULL, target, operands, sizeof operands);
  g_string_append_printf(text, *operands ? "%-5s %s" : "%s%s", form->mnemonic, operands);
  return words;
}
