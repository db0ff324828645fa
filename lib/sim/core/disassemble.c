/* The instruction at an address of the running machine, as text. */
#include "core/machine.h"

#include "c2xx/asm.h"

struct names {
  const struct program *program;
  char *last;
};

/* A number that is loaded into an AR need not be an address, so only code gets names. */
static const char *name_code(void *context, unsigned page, uint16_t address) {
  struct names *names = context;
  if (page == COFF_PAGE_PROGRAM)
    names->last = program_describe(names->program, SPACE_PROGRAM, address);
  return names->last;
}

unsigned machine_disassemble(struct machine *machine, uint16_t address, GString *text) {
  uint16_t words[ISA_MAX_WORDS] = {bus_peek(machine, SPACE_PROGRAM, address),
                                   bus_peek(machine, SPACE_PROGRAM, address + 1)};
  struct names names = {.program = machine->program};
  unsigned length =
      asm_disassemble(text, words, ISA_MAX_WORDS, &(struct asm_namer){name_code, &names});
  g_free(names.last);
  return length;
}
