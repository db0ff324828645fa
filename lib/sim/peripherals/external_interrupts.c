/* The interrupt pins XINT1 and XINT2. */
#include "peripherals/peripheral.h"

enum { PINS = 2 };
enum { FLAG = 1 << 15, ON_RISING_EDGE = 1 << 2, LOW_PRIORITY = 1 << 1, ENABLE = 1 << 0 };

static const struct register_row registers[] = {
    {{"XINT1CR"}, 0, 0, 0x0007, FLAG},
    {{"XINT2CR"}, 1, 0, 0x0007, FLAG},
    END_OF_REGISTERS,
};

static const uint8_t vectors[PINS] = {0x01, 0x11};

struct edges {
  uint64_t due[PINS]; /* when the latest sets its flag; 0 if it has */
};

static void advance(struct peripheral *self, uint64_t now) {
  struct edges *edges = self->state;
  for (unsigned i = 0; i < PINS; i++)
    if (edges->due[i] && now >= edges->due[i]) {
      edges->due[i] = 0;
      interrupt_repeat(self->board, vectors[i]);
      self->registers[i] |= FLAG;
    }
}

static void pin_changed(struct peripheral *self, enum pin pin, bool level) {
  uint64_t *due = &((struct edges *)self->state)->due[pin == PIN_XINT2];
  const uint16_t *control = &self->registers[pin == PIN_XINT2];
  bool selected = self->board->pins.selected & PIN_MASK(pin);
  if (!*due && level == !!(*control & ON_RISING_EDGE) &&
      (*control & ENABLE ? pins_reach_peripheral(self->board, pin) : selected))
    *due = machine_now(self->machine) + PIN_SYNC_CYCLES;
}

static uint64_t settle(struct peripheral *self, uint64_t now) {
  const struct edges *edges = self->state;
  uint64_t next = NEVER;
  (void)now;
  for (unsigned i = 0; i < PINS; i++) {
    uint16_t control = self->registers[i];
    bool asks = control & FLAG && control & ENABLE;
    interrupt_request(self->board, vectors[i], !asks ? 0 : control & LOW_PRIORITY ? 6 : 1);
    next = edges->due[i] ? MIN(next, edges->due[i]) : next;
  }
  return next;
}

const struct peripheral_type external_interrupts_type = {
    .name = "pie",
    .base = 0x7070,
    .registers = registers,
    .input_pins = PIN_MASK(PIN_XINT1) | PIN_MASK(PIN_XINT2),
    .state_bytes = sizeof(struct edges),
    .advance = advance,
    .pin_changed = pin_changed,
    .settle = settle,
};
