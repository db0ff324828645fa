/* System control: the clocks of the peripherals, and where SARAM appears.
 *
 * The PLL and low-power fields are kept but have no effect. What the PLL makes of a board's crystal
 * is not known here, so the user is told of any setting but the usual one, times 4. The board
 * itself looks at the clock bits. */
#include "peripherals/peripheral.h"

enum { BASE = ADDRESS_SCSR1, SCSR1 = 0, SCSR2 = ADDRESS_SCSR2 - BASE, DINR = 4 };
enum { SCSR2_PON = 1 << 0, SCSR2_DON = 1 << 1, SCSR2_MICROPROCESSOR = 1 << 2 };

static const struct register_row registers[] = {
    {{"SCSR1"}, SCSR1, 0x0E00, 0x7EFC, SCSR1_ILLEGAL_ADDRESS},
    {{"SCSR2"}, SCSR2, 0x002B, 0x005B, SCSR2_WATCHDOG_OVERRIDE},
    {{"DINR"}, DINR, 0x0520, 0, 0},
    END_OF_REGISTERS,
};

bool board_is_gap(const struct board *board, uint16_t address) {
  static const uint16_t frames[][2] = {{0x7010, 0x702F}, {0x7040, 0x705F}, {0x7070, 0x707F},
                                       {0x7090, 0x70BF}, {0x7100, 0x710F}, {0x7200, 0x722F},
                                       {0x7400, 0x743F}, {0x7500, 0x753F}, {0x77F0, 0x77FF}};
  for (unsigned i = 0; i < G_N_ELEMENTS(frames); i++)
    if (address >= frames[i][0] && address <= frames[i][1])
      return false;
  return board->has_system && (unsigned)(address - REGISTERS_ORIGIN) < REGISTERS_WORDS;
}

static unsigned pll_of(uint16_t scsr1) {
  return field(scsr1, 9, 3);
}

/* Setting n multiplies by 4 / (n + 1). */
void system_check_pll(struct board *board) {
  struct machine *m = board->machine;
  double divisor = pll_of(*board_register(board, ADDRESS_SCSR1)) + 1;
  if (divisor > 1 && board->has_system && !m->clock_is_given)
    machine_warn_once(m,
                      "the PLL is set to multiply by %.3g (bits 11-9 of SCSR1), but the simulation "
                      "runs at %g MHz. A board that has that at times 4 would run at %.4g MHz; "
                      "--clock=HZ gives the rate of yours",
                      4 / divisor, m->clock_hz / 1e6, m->clock_hz / 1e6 / divisor);
}

static void reset(struct peripheral *self) {
  const struct device_window *vectors = bus_region(&self->machine->bus, SPACE_PROGRAM, 0)->window;
  uint16_t *scsr2 = &self->registers[SCSR2];
  set_bits(scsr2, SCSR2_MICROPROCESSOR, vectors && vectors->memory->kind == MEMORY_EXTERNAL);
  set_bits(scsr2, SCSR2_PON, self->machine->bus.switches & SWITCH_PON);
  set_bits(scsr2, SCSR2_DON, self->machine->bus.switches & SWITCH_DON);
}

static void was_written(struct peripheral *self, unsigned offset, uint16_t written, uint16_t old) {
  if (offset == SCSR1 && pll_of(written) != pll_of(old))
    system_check_pll(self->board);
  if (offset == SCSR2)
    bus_set_switches(self->machine, SWITCH_PON | SWITCH_DON,
                     (written & SCSR2_PON ? SWITCH_PON : 0) |
                         (written & SCSR2_DON ? SWITCH_DON : 0));
}

const struct peripheral_type system_type = {
    .name = "system",
    .base = BASE,
    .registers = registers,
    .reset = reset,
    .was_written = was_written,
};
