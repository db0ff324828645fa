/* The analog-to-digital converter: one 10-bit converter behind two sequencers of eight slots, or
 * behind one of sixteen when they are cascaded.
 *
 * Only the end of a sequence is an event. The conversions in it are made when someone looks, each
 * from the input voltage at its own moment. Calibration and self-test are not modelled. */
#include "peripherals/peripheral.h"

enum { ADCTRL1, ADCTRL2, MAXCONV, CHSELSEQ, AUTO_SEQ_SR = 7, RESULT, CALIBRATION = 0x18 };
enum {
  MODULE_RESET = 1 << 14,
  HALF_CLOCK = 1 << 7,
  CONTINUOUS = 1 << 6,
  LOW_PRIORITY = 1 << 5,
  CASCADED = 1 << 4
};

/* In ADCTRL2, for the second sequencer; those of the first are a byte higher. */
enum {
  RESET = 1 << 6,
  START = 1 << 5,
  BUSY = 1 << 4,
  INTERRUPT_MODE = 3 << 2,
  FLAG = 1 << 1,
  BY_EVENT_MANAGER = 1 << 0
};
enum { CASCADE_BY_EVB = 1 << 15, FIRST_BY_PIN = 1 << 7 };

enum { SEQUENCERS = 2, SLOTS = 16, VECTOR = 0x04, MAX_CODE = 1023, RESULT_SHIFT = 6 };

#define RESULT_ROW(n)                                                                              \
  { {"RESULT" #n}, RESULT + (n), 0, 0, 0 }

static const struct register_row registers[] = {
    {{"ADCTRL1"}, ADCTRL1, 0, 0x7FFF, 0},
    {{"ADCTRL2"}, ADCTRL2, 0, 0xADAD, 0x0202},
    {{"MAXCONV"}, MAXCONV, 0, 0x007F, 0},
    {{"CHSELSEQ1"}, CHSELSEQ, 0, 0xFFFF, 0},
    {{"CHSELSEQ2"}, CHSELSEQ + 1, 0, 0xFFFF, 0},
    {{"CHSELSEQ3"}, CHSELSEQ + 2, 0, 0xFFFF, 0},
    {{"CHSELSEQ4"}, CHSELSEQ + 3, 0, 0xFFFF, 0},
    {{"AUTO_SEQ_SR"}, AUTO_SEQ_SR, 0, 0, 0},
    RESULT_ROW(0),
    RESULT_ROW(1),
    RESULT_ROW(2),
    RESULT_ROW(3),
    RESULT_ROW(4),
    RESULT_ROW(5),
    RESULT_ROW(6),
    RESULT_ROW(7),
    RESULT_ROW(8),
    RESULT_ROW(9),
    RESULT_ROW(10),
    RESULT_ROW(11),
    RESULT_ROW(12),
    RESULT_ROW(13),
    RESULT_ROW(14),
    RESULT_ROW(15),
    {{"CALIBRATION"}, CALIBRATION, 0, 0xFFC0, 0},
    END_OF_REGISTERS,
};

struct adc {
  unsigned next_slot[SEQUENCERS]; /* from each one's first */
  bool flagged_twice[SEQUENCERS]; /* the second interrupt mode asks only then */
  unsigned running;               /* the sequencer that has the converter */
  unsigned conversions_left;
  uint64_t conversion_start;
};

static unsigned bits_of(unsigned sequencer, unsigned bits) {
  return sequencer == 0 ? bits << CHAR_BIT : bits;
}

static bool is_cascaded(const struct peripheral *self) {
  return self->registers[ADCTRL1] & CASCADED;
}

/* 425 ns at 40 MHz with the shortest acquisition time. */
static unsigned conversion_cycles(const struct peripheral *self) {
  enum { CONVERSION_CLOCKS = 15 };
  uint16_t control = self->registers[ADCTRL1];
  unsigned clocks = 2 * (field(control, 8, 4) + 1) + CONVERSION_CLOCKS;
  return control & HALF_CLOCK ? 2 * clocks : clocks;
}

static uint16_t sample(const struct peripheral *self, unsigned channel, uint64_t cycle) {
  const struct attachments *world = &self->board->attachments;
  double volts = world->volts ? world->volts(world->volts_context, channel, cycle) : 0;
  double code = volts / ADC_FULL_SCALE_VOLTS * MAX_CODE + 0.5;
  return (code >= MAX_CODE ? MAX_CODE : code > 0 ? (unsigned)code : 0) << RESULT_SHIFT;
}

static bool asks(const struct peripheral *self, unsigned sequencer) {
  enum { EVERY_FLAG = 1 << 2, SECOND_FLAG = 2 << 2 };
  const struct adc *adc = self->state;
  unsigned control = self->registers[ADCTRL2] >> (sequencer == 0 ? CHAR_BIT : 0);
  unsigned mode = control & INTERRUPT_MODE;
  return control & FLAG &&
         (mode == EVERY_FLAG || (mode == SECOND_FLAG && adc->flagged_twice[sequencer]));
}

static void end_sequence(struct peripheral *self) {
  struct adc *adc = self->state;
  uint16_t *control = &self->registers[ADCTRL2];
  if (asks(self, adc->running))
    interrupt_repeat(self->board, VECTOR);
  adc->flagged_twice[adc->running] = *control & bits_of(adc->running, FLAG);
  *control = (*control & ~bits_of(adc->running, BUSY)) | bits_of(adc->running, FLAG);
  if (self->registers[ADCTRL1] & CONTINUOUS) {
    adc->next_slot[adc->running] = 0;
    *control |= bits_of(adc->running, START);
  }
}

static void convert(struct peripheral *self) {
  enum { CHANNEL_BITS = 4, CHANNELS_A_WORD = ISA_WORD_BITS / CHANNEL_BITS };
  struct adc *adc = self->state;
  unsigned slots = is_cascaded(self) && adc->running == 0 ? SLOTS : SLOTS / SEQUENCERS;
  unsigned *next = &adc->next_slot[adc->running];
  unsigned slot = adc->running * slots + *next % slots;
  unsigned channel = field(self->registers[CHSELSEQ + slot / CHANNELS_A_WORD],
                           slot % CHANNELS_A_WORD * CHANNEL_BITS, CHANNEL_BITS);
  self->registers[RESULT + slot] = sample(self, channel, adc->conversion_start);
  *next = (*next + 1) % slots;
  adc->conversion_start += conversion_cycles(self);
  if (--adc->conversions_left == 0)
    end_sequence(self);
}

static void advance(struct peripheral *self, uint64_t now) {
  struct adc *adc = self->state;
  if (!self->clocked)
    adc->conversion_start = now;
  while (adc->conversions_left && adc->conversion_start + conversion_cycles(self) <= now)
    convert(self);
  unsigned left = adc->conversions_left;
  self->registers[AUTO_SEQ_SR] =
      (left ? left - 1 : 0) << 8 | adc->next_slot[1] << 4 | adc->next_slot[0];
}

static void reset_sequencer(struct peripheral *self, unsigned sequencer) {
  struct adc *adc = self->state;
  adc->next_slot[sequencer] = 0;
  if (adc->running == sequencer)
    adc->conversions_left = 0;
  self->registers[ADCTRL2] &= ~bits_of(sequencer, BUSY);
}

static void was_written(struct peripheral *self, unsigned offset, uint16_t written, uint16_t old) {
  if (offset == ADCTRL1 && written & MODULE_RESET) {
    *(struct adc *)self->state = (struct adc){0};
    for (const struct register_row *row = registers; row->names[0]; row++)
      self->registers[row->offset] = row->reset;
    self->registers[ADCTRL1] = MODULE_RESET;
  }
  for (unsigned i = 0; offset == ADCTRL2 && i < SEQUENCERS; i++) {
    if (written & bits_of(i, RESET))
      reset_sequencer(self, i);
    if (written & old & bits_of(i, FLAG))
      interrupt_request(self->board, VECTOR, 0); /* so that the other sequencer's is a new one */
  }
}

static void pin_changed(struct peripheral *self, enum pin pin, bool level) {
  uint16_t *control = &self->registers[ADCTRL2];
  bool second = pin == PIN_EVB_STARTS_ADC && !is_cascaded(self);
  unsigned enable = pin == PIN_XINT2            ? FIRST_BY_PIN
                    : pin == PIN_EVA_STARTS_ADC ? bits_of(0, BY_EVENT_MANAGER)
                    : second                    ? bits_of(1, BY_EVENT_MANAGER)
                                                : CASCADE_BY_EVB;
  if (level && *control & enable && (pin != PIN_XINT2 || pins_reach_peripheral(self->board, pin)))
    *control |= bits_of(second, START);
}

/* A start waits in its bit until the converter is free; the first sequencer goes first. */
static void start_waiting_sequence(struct peripheral *self, uint64_t now) {
  struct adc *adc = self->state;
  uint16_t *control = &self->registers[ADCTRL2];
  for (unsigned i = 0; i < (is_cascaded(self) ? 1 : SEQUENCERS) && !adc->conversions_left; i++)
    if (*control & bits_of(i, START)) {
      *control = (*control & ~bits_of(i, START)) | bits_of(i, BUSY);
      adc->running = i;
      adc->conversions_left = field(self->registers[MAXCONV], 4 * i, is_cascaded(self) ? 4 : 3) + 1;
      adc->conversion_start = now;
    }
}

static uint64_t settle(struct peripheral *self, uint64_t now) {
  const struct adc *adc = self->state;
  start_waiting_sequence(self, now);
  unsigned level = self->registers[ADCTRL1] & LOW_PRIORITY ? 6 : 1;
  interrupt_request(self->board, VECTOR, asks(self, 0) || asks(self, 1) ? level : 0);
  unsigned left = adc->conversions_left;
  if (!left || !self->clocked)
    return NEVER;
  return MAX(now, adc->conversion_start + (uint64_t)left * conversion_cycles(self));
}

const struct peripheral_type adc_type = {
    .name = "adc",
    .base = 0x70A0,
    .clock_bit = CLOCK_ADC,
    .registers = registers,
    .input_pins = PIN_MASK(PIN_EVA_STARTS_ADC) | PIN_MASK(PIN_EVB_STARTS_ADC) | PIN_MASK(PIN_XINT2),
    .state_bytes = sizeof(struct adc),
    .advance = advance,
    .was_written = was_written,
    .pin_changed = pin_changed,
    .settle = settle,
};
