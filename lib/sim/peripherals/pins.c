/* The pins: their names, who drives each, and the digital I/O ports.
 *
 * Most pins serve either a port or a peripheral, as a bit of MCRA, MCRB or MCRC selects. Which
 * peripheral shares which pin is that of the LF2407A. */
#include "peripherals/peripheral.h"

enum { PORT_BITS = 8, PORT_COUNT = 6, PORT_PINS = PORT_BITS * PORT_COUNT };

/* Those that belong to no port are always their peripheral's. */
#define DEDICATED_PINS (PIN_MASK(PIN_COUNT) - PIN_MASK(PORT_PINS))

static const struct {
  const char *port, *function;
} names[PIN_COUNT] = {
    {"IOPA0", "SCITXD"}, {"IOPA1", "SCIRXD"},  {"IOPA2", "XINT1"},   {"IOPA3", "CAP1"},
    {"IOPA4", "CAP2"},   {"IOPA5", "CAP3"},    {"IOPA6", "PWM1"},    {"IOPA7", "PWM2"},
    {"IOPB0", "PWM3"},   {"IOPB1", "PWM4"},    {"IOPB2", "PWM5"},    {"IOPB3", "PWM6"},
    {"IOPB4", "T1PWM"},  {"IOPB5", "T2PWM"},   {"IOPB6", "TDIRA"},   {"IOPB7", "TCLKINA"},
    {"IOPC0", NULL},     {"IOPC1", "BIO"},     {"IOPC2", "SPISIMO"}, {"IOPC3", "SPISOMI"},
    {"IOPC4", NULL},     {"IOPC5", NULL},      {"IOPC6", NULL},      {"IOPC7", NULL},
    {"IOPD0", "XINT2"},  {NULL, NULL},         {NULL, NULL},         {NULL, NULL},
    {NULL, NULL},        {NULL, NULL},         {NULL, NULL},         {NULL, NULL},
    {"IOPE0", NULL},     {"IOPE1", "PWM7"},    {"IOPE2", "PWM8"},    {"IOPE3", "PWM9"},
    {"IOPE4", "PWM10"},  {"IOPE5", "PWM11"},   {"IOPE6", "PWM12"},   {"IOPE7", "CAP4"},
    {"IOPF0", "CAP5"},   {"IOPF1", "CAP6"},    {"IOPF2", "T3PWM"},   {"IOPF3", "T4PWM"},
    {"IOPF4", "TDIRB"},  {"IOPF5", "TCLKINB"}, {"IOPF6", NULL},      {NULL, NULL},
    {NULL, "PDPINTA"},   {NULL, "PDPINTB"},    {NULL, "XF"},
};

/* What else the data sheet calls them. */
static const struct {
  const char *name;
  enum pin pin;
} aliases[] = {{"QEP1", PIN_CAP1},     {"QEP2", PIN_CAP2},     {"QEP3", PIN_CAP4},
               {"QEP4", PIN_CAP5},     {"T1CMP", PIN_T1PWM},   {"T2CMP", PIN_T2PWM},
               {"T3CMP", PIN_T3PWM},   {"T4CMP", PIN_T4PWM},   {"ADCSOC", PIN_XINT2},
               {"SPICLK", PIN_SPICLK}, {"SPISTE", PIN_SPISTE}, {"CANTX", PIN_CANTX},
               {"CANRX", PIN_CANRX},   {"CLKOUT", PIN_CLKOUT}};

const char *pin_port_name(enum pin pin) {
  return names[pin].port;
}

const char *pin_function_name(enum pin pin) {
  return names[pin].function;
}

static bool is_named(const char *name, const char *wanted) {
  return name && g_ascii_strcasecmp(name, wanted) == 0;
}

bool pin_find(const char *name, enum pin *pin) {
  for (*pin = 0; *pin < PIN_COUNT; ++*pin)
    if (is_named(names[*pin].port, name) || is_named(names[*pin].function, name))
      return true;
  for (unsigned i = 0; i < G_N_ELEMENTS(aliases); i++)
    if (is_named(aliases[i].name, name)) {
      *pin = aliases[i].pin;
      return true;
    }
  return false;
}

uint64_t pins_levels(const struct pins *pins) {
  uint64_t by_peripheral = pins->selected & pins->driving;
  uint64_t by_port = ~pins->selected & pins->port_driving;
  return (by_peripheral & pins->driven) | (by_port & pins->port_driven) |
         (pins->outside & ~(by_peripheral | by_port));
}

void pins_reset(struct pins *pins) {
  pins->selected = PIN_MASK(PIN_COUNT) - 1; /* until the ports, if there are any, say otherwise */
  pins->driving = pins->driven = PIN_MASK(PIN_XF);
  pins->port_driving = pins->port_driven = pins->pulses = 0;
}

bool pins_reach_peripheral(struct board *board, enum pin pin) {
  if (board->pins.selected & PIN_MASK(pin))
    return true;
  machine_warn_once(
      board->machine, "pin %s is not connected to its peripheral: bit %u of MCR%c makes it %s",
      names[pin].function, pin % ISA_WORD_BITS, 'A' + pin / ISA_WORD_BITS, names[pin].port);
  return false;
}

/* The ports */

enum {
  MCRA = 0,
  MCRB = 2,
  MCRC = 4,
  PEDATDIR,
  PFDATDIR,
  PADATDIR = 8,
  PBDATDIR = 10,
  PCDATDIR = 12,
  PDDATDIR = 14
};

static const uint8_t port_offsets[PORT_COUNT] = {PADATDIR, PBDATDIR, PCDATDIR,
                                                 PDDATDIR, PEDATDIR, PFDATDIR};

static const struct register_row registers[] = {
    {{"MCRA"}, MCRA, 0, 0xFFFF, 0},         {{"MCRB"}, MCRB, 0xFE03, 0xFFFF, 0},
    {{"MCRC"}, MCRC, 0x0001, 0xFFFF, 0},    {{"PADATDIR"}, PADATDIR, 0, 0xFF00, 0},
    {{"PBDATDIR"}, PBDATDIR, 0, 0xFF00, 0}, {{"PCDATDIR"}, PCDATDIR, 0, 0xFF00, 0},
    {{"PDDATDIR"}, PDDATDIR, 0, 0x0100, 0}, {{"PEDATDIR"}, PEDATDIR, 0, 0xFF00, 0},
    {{"PFDATDIR"}, PFDATDIR, 0, 0x7F00, 0}, END_OF_REGISTERS,
};

static void select_pins(struct peripheral *self) {
  const uint16_t *r = self->registers;
  self->board->pins.selected = DEDICATED_PINS | r[MCRA] | (uint64_t)r[MCRB] << ISA_WORD_BITS |
                               (uint64_t)r[MCRC] << 2 * ISA_WORD_BITS;
}

/* The data bits show the pins, whichever way these point. */
static void advance(struct peripheral *self, uint64_t now) {
  static const uint8_t existing[PORT_COUNT] = {0xFF, 0xFF, 0xFF, 0x01, 0xFF, 0x7F};
  (void)now;
  for (unsigned port = 0; port < PORT_COUNT; port++) {
    uint16_t *word = &self->registers[port_offsets[port]];
    *word = (*word & ~UINT8_MAX) | (self->board->pins.levels >> port * PORT_BITS & existing[port]);
  }
}

static void set_byte(uint64_t *mask, unsigned port, uint8_t byte) {
  unsigned position = port * PORT_BITS;
  *mask = (*mask & ~((uint64_t)UINT8_MAX << position)) | (uint64_t)byte << position;
}

static void was_written(struct peripheral *self, unsigned offset, uint16_t written, uint16_t old) {
  (void)old;
  select_pins(self);
  for (unsigned port = 0; port < PORT_COUNT; port++)
    if (offset == port_offsets[port]) {
      set_byte(&self->board->pins.port_driving, port, self->registers[offset] >> PORT_BITS);
      set_byte(&self->board->pins.port_driven, port, written);
    }
}

const struct peripheral_type gpio_type = {
    .name = "gpio",
    .base = 0x7090,
    .registers = registers,
    .reset = select_pins,
    .advance = advance,
    .was_written = was_written,
};
