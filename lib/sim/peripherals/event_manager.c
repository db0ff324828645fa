/* The event managers EVA and EVB: their registers, their interrupts, and drive protection. */
#include "peripherals/event_manager.h"

enum { FLAG_PROTECTION = 1 << 0, COMCON_PROTECTION_PIN = 1 << 8 };

static const struct register_row registers[] = {
    {{"GPTCONA", "GPTCONB"}, GPTCON, 0x6000, 0x07CF, 0},
    {{"T1CNT", "T3CNT"}, TCNT, 0, 0xFFFF, 0},
    {{"T1CMPR", "T3CMPR"}, TCMPR, 0, 0xFFFF, 0},
    {{"T1PR", "T3PR"}, TPR, 0, 0xFFFF, 0},
    {{"T1CON", "T3CON"}, TCON, 0, 0xDF7E, 0},
    {{"T2CNT", "T4CNT"}, TCNT + TIMER_REGISTERS, 0, 0xFFFF, 0},
    {{"T2CMPR", "T4CMPR"}, TCMPR + TIMER_REGISTERS, 0, 0xFFFF, 0},
    {{"T2PR", "T4PR"}, TPR + TIMER_REGISTERS, 0, 0xFFFF, 0},
    {{"T2CON", "T4CON"}, TCON + TIMER_REGISTERS, 0, 0xDFFF, 0},
    {{"COMCONA", "COMCONB"}, COMCON, 0, 0xFE00, 0},
    {{"ACTRA", "ACTRB"}, ACTR, 0, 0xFFFF, 0},
    {{"DBTCONA", "DBTCONB"}, DBTCON, 0, 0x0FFC, 0},
    {{"CMPR1", "CMPR4"}, CMPR, 0, 0xFFFF, 0},
    {{"CMPR2", "CMPR5"}, CMPR + 1, 0, 0xFFFF, 0},
    {{"CMPR3", "CMPR6"}, CMPR + 2, 0, 0xFFFF, 0},
    {{"CAPCONA", "CAPCONB"}, CAPCON, 0, 0x77FC, 0},
    {{"CAPFIFOA", "CAPFIFOB"}, CAPFIFO, 0, 0x3F00, 0},
    {{"CAP1FIFO", "CAP4FIFO"}, CAP_TOP, 0, 0, 0},
    {{"CAP2FIFO", "CAP5FIFO"}, CAP_TOP + 1, 0, 0, 0},
    {{"CAP3FIFO", "CAP6FIFO"}, CAP_TOP + 2, 0, 0, 0},
    {{"CAP1FBOT", "CAP4FBOT"}, CAP_BOTTOM, 0, 0, 0},
    {{"CAP2FBOT", "CAP5FBOT"}, CAP_BOTTOM + 1, 0, 0, 0},
    {{"CAP3FBOT", "CAP6FBOT"}, CAP_BOTTOM + 2, 0, 0, 0},
    {{"EVAIMRA", "EVBIMRA"}, EVIMR + GROUP_A, FLAG_PROTECTION, 0x078F, 0},
    {{"EVAIMRB", "EVBIMRB"}, EVIMR + GROUP_B, 0, 0x000F, 0},
    {{"EVAIMRC", "EVBIMRC"}, EVIMR + GROUP_C, 0, 0x0007, 0},
    {{"EVAIFRA", "EVBIFRA"}, EVIFR + GROUP_A, 0, 0, 0x078F},
    {{"EVAIFRB", "EVBIFRB"}, EVIFR + GROUP_B, 0, 0, 0x000F},
    {{"EVAIFRC", "EVBIFRC"}, EVIFR + GROUP_C, 0, 0, 0x0007},
    END_OF_REGISTERS,
};

/* By unit, group and flag. */
static const uint8_t vectors[2][FLAG_GROUPS][ISA_WORD_BITS] = {
    {{0x20, 0x21, 0x22, 0x23, [7] = 0x27, 0x28, 0x29, 0x2A},
     {0x2B, 0x2C, 0x2D, 0x2E},
     {0x33, 0x34, 0x35}},
    {{0x19, 0x24, 0x25, 0x26, [7] = 0x2F, 0x30, 0x31, 0x32},
     {0x39, 0x3A, 0x3B, 0x3C},
     {0x36, 0x37, 0x38}},
};

static const struct event_manager_pins pins_of_unit[2] = {
    {PIN_CAP1, PIN_PWM1, PIN_T1PWM, PIN_TDIRA, PIN_TCLKINA, PIN_PDPINTA, PIN_EVA_STARTS_ADC},
    {PIN_CAP4, PIN_PWM7, PIN_T3PWM, PIN_TDIRB, PIN_TCLKINB, PIN_PDPINTB, PIN_EVB_STARTS_ADC},
};

static void reset(struct peripheral *self) {
  struct event_manager *ev = self->state;
  ev->pins = &pins_of_unit[self->type->unit];
  ev->late.cycle = ev->protection_due = NEVER;
}

void event_manager_set_flags(struct peripheral *self, unsigned group, unsigned flags) {
  const struct event_manager *ev = self->state;
  for (unsigned again = flags & ev->requests[group]; again; again &= again - 1)
    interrupt_repeat(self->board, vectors[self->type->unit][group][__builtin_ctz(again)]);
  self->registers[EVIFR + group] |= flags;
}

void event_manager_flag_match(struct peripheral *self, unsigned group, unsigned flags,
                              bool starts_adc) {
  struct event_manager *ev = self->state;
  ev->late.cycle = machine_now(self->machine) + 1;
  ev->late.flags[group] |= flags;
  ev->late.starts_adc |= starts_adc;
}

static void set_late_flags(struct peripheral *self, uint64_t now) {
  struct event_manager *ev = self->state;
  if (now >= ev->protection_due) {
    ev->protection_due = NEVER;
    event_manager_set_flags(self, GROUP_A, FLAG_PROTECTION);
  }
  if (now < ev->late.cycle)
    return;
  for (unsigned group = 0; group < FLAG_GROUPS; group++)
    event_manager_set_flags(self, group, ev->late.flags[group]);
  if (ev->late.starts_adc)
    event_manager_start_adc(self);
  ev->late = (typeof(ev->late)){.cycle = NEVER};
}

/* Flags that lead to nothing can wait until someone looks. */
static uint64_t next_late_event(const struct peripheral *self) {
  const struct event_manager *ev = self->state;
  bool matters = ev->late.starts_adc;
  for (unsigned group = 0; group < FLAG_GROUPS; group++)
    matters |= (ev->late.flags[group] & self->registers[EVIMR + group]) != 0;
  return MIN(ev->protection_due, matters ? ev->late.cycle : NEVER);
}

static void advance(struct peripheral *self, uint64_t now) {
  struct event_manager *ev = self->state;
  set_late_flags(self, now);
  for (unsigned i = 0; i < TIMERS && self->clocked; i++)
    timer_advance(self, i, now - ev->advanced_to);
  ev->advanced_to = now;
}

static void was_written(struct peripheral *self, unsigned offset, uint16_t written, uint16_t old) {
  (void)old;
  if (offset == CAPCON)
    capture_control_written(self, written);
}

static void pin_changed(struct peripheral *self, enum pin pin, bool level) {
  struct event_manager *ev = self->state;
  unsigned capture_unit = pin - ev->pins->first_capture;
  if (capture_unit < CAPTURE_UNITS)
    capture_pin_changed(self, capture_unit, level);
  if (pin == ev->pins->protection && !level)
    ev->protection_due = MIN(ev->protection_due, machine_now(self->machine) + PIN_SYNC_CYCLES);
  for (unsigned i = 0; i < TIMERS; i++)
    timer_pin_changed(self, i, pin, level);
}

static void protect_drive(struct peripheral *self) {
  const struct event_manager *ev = self->state;
  bool pin_is_high = board_pin_level(self->board, ev->pins->protection);
  set_bits(&self->registers[COMCON], COMCON_PROTECTION_PIN, pin_is_high);
  if (!pin_is_high && self->registers[EVIMR + GROUP_A] & FLAG_PROTECTION) {
    self->registers[COMCON] &= ~COMCON_OUTPUTS_ON;
    self->registers[GPTCON] &= ~GPTCON_OUTPUTS_ON;
  }
}

static void request_interrupts(struct peripheral *self, unsigned group) {
  enum { PROTECTION_LEVEL = 1, LEVEL_OF_GROUP_A = 2 };
  struct event_manager *ev = self->state;
  unsigned requests = self->registers[EVIFR + group] & self->registers[EVIMR + group];
  for (unsigned changed = requests ^ ev->requests[group]; changed; changed &= changed - 1) {
    unsigned bit = __builtin_ctz(changed);
    unsigned level = group == GROUP_A && bit == 0 ? PROTECTION_LEVEL : LEVEL_OF_GROUP_A + group;
    interrupt_request(self->board, vectors[self->type->unit][group][bit],
                      requests >> bit & 1 ? level : 0);
  }
  ev->requests[group] = requests;
}

static uint64_t settle(struct peripheral *self, uint64_t now) {
  protect_drive(self);
  compare_reload(self);
  uint64_t next = NEVER;
  for (unsigned i = 0; i < TIMERS; i++) {
    uint64_t due = timer_settle(self, i, now);
    next = MIN(next, due);
  }
  uint64_t dead_band_end = compare_settle(self, now);
  for (unsigned group = 0; group < FLAG_GROUPS; group++)
    request_interrupts(self, group);
  uint64_t late = next_late_event(self);
  return self->clocked ? MIN(MIN(next, dead_band_end), late) : late;
}

#define EVENT_MANAGER                                                                              \
  .registers = registers, .state_bytes = sizeof(struct event_manager), .reset = reset,             \
  .advance = advance, .was_read = capture_was_read, .was_written = was_written,                    \
  .pin_changed = pin_changed, .settle = settle

const struct peripheral_type eva_type = {
    .name = "eva",
    .base = 0x7400,
    .clock_bit = CLOCK_EVA,
    .input_pins = PIN_MASK(PIN_CAP1) | PIN_MASK(PIN_CAP2) | PIN_MASK(PIN_CAP3) |
                  PIN_MASK(PIN_TDIRA) | PIN_MASK(PIN_TCLKINA) | PIN_MASK(PIN_PDPINTA),
    EVENT_MANAGER,
};

const struct peripheral_type evb_type = {
    .name = "evb",
    .base = 0x7500,
    .unit = 1,
    .clock_bit = CLOCK_EVB,
    .input_pins = PIN_MASK(PIN_CAP4) | PIN_MASK(PIN_CAP5) | PIN_MASK(PIN_CAP6) |
                  PIN_MASK(PIN_TDIRB) | PIN_MASK(PIN_TCLKINB) | PIN_MASK(PIN_PDPINTB),
    EVENT_MANAGER,
};
