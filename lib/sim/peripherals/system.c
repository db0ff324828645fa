/* System control: the clocks of the peripherals, and where SARAM appears.
 *
 * The PLL and low-power fields are kept but have no effect: the CPU always runs at the device's
 * clock rate. The board itself looks at the clock bits. */
#include "peripherals/peripheral.h"

enum { BASE = ADDRESS_SCSR1, SCSR1 = 0, SCSR2 = ADDRESS_SCSR2 - BASE, DINR = 4 };
enum { SCSR2_PON = 1 << 0, SCSR2_DON = 1 << 1, SCSR2_MICROPROCESSOR = 1 << 2 };

static const struct register_row registers[] = {
    {{"SCSR1"}, SCSR1, 0x0E00, 0x7EFC, SCSR1_ILLEGAL_ADDRESS},
    {{"SCSR2"}, SCSR2, 0x002B, 0x005B, SCSR2_WATCHDOG_OVERRIDE},
    {{"DINR"}, DINR, 0x0520, 0, 0},
    END_OF_REGISTERS,
};

static void reset(struct peripheral *self) {
  const struct device_window *vectors = bus_region(&self->machine->bus, SPACE_PROGRAM, 0)->window;
  uint16_t *scsr2 = &self->registers[SCSR2];
  set_bits(scsr2, SCSR2_MICROPROCESSOR, vectors && vectors->memory->kind == MEMORY_EXTERNAL);
  set_bits(scsr2, SCSR2_PON, self->machine->bus.switches & SWITCH_PON);
  set_bits(scsr2, SCSR2_DON, self->machine->bus.switches & SWITCH_DON);
}

static void was_written(struct peripheral *self, unsigned offset, uint16_t written, uint16_t old) {
  (void)old;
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
