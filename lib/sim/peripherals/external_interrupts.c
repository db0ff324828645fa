/* The interrupt pins XINT1 and XINT2. */
#include "peripherals/peripheral.h"

enum { FLAG = 1 << 15, ON_RISING_EDGE = 1 << 2, LOW_PRIORITY = 1 << 1, ENABLE = 1 << 0 };

static const struct register_row registers[] = {
    {{"XINT1CR"}, 0, 0, 0x0007, FLAG},
    {{"XINT2CR"}, 1, 0, 0x0007, FLAG},
    END_OF_REGISTERS,
};

static void pin_changed(struct peripheral *self, enum pin pin, bool level) {
  uint16_t *control = &self->registers[pin == PIN_XINT2];
  bool selected = self->board->pins.selected & PIN_MASK(pin);
  if (level == !!(*control & ON_RISING_EDGE) &&
      (*control & ENABLE ? pins_reach_peripheral(self->board, pin) : selected))
    *control |= FLAG;
}

static uint64_t settle(struct peripheral *self, uint64_t now) {
  static const uint8_t vectors[] = {0x01, 0x11};
  (void)now;
  for (unsigned i = 0; i < G_N_ELEMENTS(vectors); i++) {
    uint16_t control = self->registers[i];
    bool asks = control & FLAG && control & ENABLE;
    interrupt_request(self->board, vectors[i], !asks ? 0 : control & LOW_PRIORITY ? 6 : 1);
  }
  return NEVER;
}

const struct peripheral_type external_interrupts_type = {
    .name = "pie",
    .base = 0x7070,
    .registers = registers,
    .input_pins = PIN_MASK(PIN_XINT1) | PIN_MASK(PIN_XINT2),
    .pin_changed = pin_changed,
    .settle = settle,
};
