/* The serial port.
 *
 * Characters take as long as their frames would. The transmitter also shows each bit on its pin;
 * the receiver takes whole characters from a queue, which waits while the receiver is off. The
 * multiprocessor modes (sleep and wake) are not modelled. */
#include "peripherals/peripheral.h"

enum {
  SCICCR,
  SCICTL1,
  SCIHBAUD,
  SCILBAUD,
  SCICTL2,
  SCIRXST,
  SCIRXEMU,
  SCIRXBUF,
  SCITXBUF = 9,
  SCIPRI = 15
};
enum {
  TWO_STOP_BITS = 1 << 7,
  EVEN_PARITY = 1 << 6,
  HAS_PARITY = 1 << 5,
  LOOPBACK = 1 << 4,
  HAS_ADDRESS_BIT = 1 << 3
};
enum { ERROR_INTERRUPT = 1 << 6, RUN = 1 << 5, TX_ON = 1 << 1, RX_ON = 1 << 0 };
enum { TX_READY = 1 << 7, TX_EMPTY = 1 << 6, RX_INTERRUPT = 1 << 1, TX_INTERRUPT = 1 << 0 };
enum {
  RX_ERROR = 1 << 7,
  RX_READY = 1 << 6,
  BREAK = 1 << 5,
  FRAMING_ERROR = 1 << 4,
  OVERRUN = 1 << 3,
  PARITY_ERROR = 1 << 2
};
enum { TX_LOW_PRIORITY = 1 << 6, RX_LOW_PRIORITY = 1 << 5 };
enum { RX_VECTOR = 0x06, TX_VECTOR = 0x07 };

static const struct register_row registers[] = {
    {{"SCICCR"}, SCICCR, 0, 0x00FF, 0},
    {{"SCICTL1"}, SCICTL1, 0, 0x006F, 0},
    {{"SCIHBAUD"}, SCIHBAUD, 0, 0x00FF, 0},
    {{"SCILBAUD"}, SCILBAUD, 0, 0x00FF, 0},
    {{"SCICTL2"}, SCICTL2, TX_READY | TX_EMPTY, 0x0003, 0},
    {{"SCIRXST"}, SCIRXST, 0, 0, 0},
    {{"SCIRXEMU"}, SCIRXEMU, 0, 0, 0},
    {{"SCIRXBUF"}, SCIRXBUF, 0, 0, 0},
    {{"SCITXBUF"}, SCITXBUF, 0, 0x00FF, 0},
    {{"SCIPRI"}, SCIPRI, 0, 0x0078, 0},
    END_OF_REGISTERS,
};

struct sci {
  uint8_t sent;       /* the character in the shifter */
  unsigned frame;     /* its bits still to go, the one on the pin lowest */
  unsigned bits_left; /* 0: the shifter is empty */
  uint64_t bit_end;
  bool has_sent;  /* since the transmit interrupt was enabled */
  bool receiving; /* the first of the queue */
  uint64_t frame_end;
};

static unsigned bit_cycles(const struct peripheral *self) {
  unsigned divisor = self->registers[SCIHBAUD] << CHAR_BIT | self->registers[SCILBAUD];
  return 8 * (MAX(divisor, 1) + 1);
}

static unsigned data_bits(uint16_t format) {
  return field(format, 0, 3) + 1;
}

static unsigned frame_bits(uint16_t format) {
  return 1 + data_bits(format) + !!(format & HAS_ADDRESS_BIT) + !!(format & HAS_PARITY) + 1 +
         !!(format & TWO_STOP_BITS);
}

static unsigned frame_of(uint16_t format, uint8_t character) {
  unsigned frame = character << 1, length = 1 + data_bits(format) + !!(format & HAS_ADDRESS_BIT);
  if (format & HAS_PARITY)
    frame |= (__builtin_parity(character) ^ !(format & EVEN_PARITY)) << length++;
  return frame | ~0U << length;
}

static bool is_on(const struct peripheral *self, unsigned part) {
  return self->clocked && self->registers[SCICTL1] & RUN && self->registers[SCICTL1] & part;
}

static void receive(struct peripheral *self, unsigned character) {
  uint16_t *r = self->registers;
  unsigned errors = (character & SERIAL_PARITY ? PARITY_ERROR : 0) |
                    (character & (SERIAL_FRAMING | SERIAL_BREAK) ? FRAMING_ERROR : 0) |
                    (character & SERIAL_BREAK ? BREAK : 0) | (r[SCIRXST] & RX_READY ? OVERRUN : 0);
  if (errors & OVERRUN)
    interrupt_repeat(self->board, RX_VECTOR);
  r[SCIRXBUF] = r[SCIRXEMU] = field(character, 0, data_bits(r[SCICCR]));
  r[SCIRXST] |= errors | (errors ? RX_ERROR : 0) | (character & SERIAL_BREAK ? 0 : RX_READY);
}

static void advance(struct peripheral *self, uint64_t now) {
  struct sci *sci = self->state;
  if (sci->bits_left && now >= sci->bit_end) {
    sci->frame >>= 1;
    sci->bit_end = now + bit_cycles(self);
    if (--sci->bits_left == 0 && self->registers[SCICCR] & LOOPBACK && is_on(self, RX_ON))
      receive(self, sci->sent);
  }
  if (sci->receiving && now >= sci->frame_end) {
    sci->receiving = false;
    pins_reach_peripheral(self->board, PIN_SCIRXD);
    receive(self, GPOINTER_TO_UINT(g_queue_pop_head(&self->board->serial_input)));
  }
}

static bool was_read(struct peripheral *self, unsigned offset) {
  if (offset == SCIRXBUF)
    self->registers[SCIRXST] &= ~RX_READY;
  return offset == SCIRXBUF;
}

/* Whether the only cause of the transmit interrupt being served is that it was enabled. */
static bool serves_enabling(const struct peripheral *self) {
  const struct sci *sci = self->state;
  const struct requests *requests = &self->board->requests;
  return !sci->has_sent && requests->level[TX_VECTOR] && !requests->pending[TX_VECTOR] &&
         self->machine->unmasked_at <= requests->served_at[TX_VECTOR];
}

static void was_written(struct peripheral *self, unsigned offset, uint16_t written, uint16_t old) {
  uint16_t *r = self->registers;
  (void)written, (void)old;
  if (offset == SCITXBUF) {
    if (!(r[SCICTL1] & RUN))
      machine_warn(self->machine,
                   "the character is lost: the serial port is held in reset (bit 5 of SCICTL1)");
    else if (!(r[SCICTL2] & TX_READY))
      machine_warn(self->machine,
                   "SCITXBUF is written before TXRDY is set: the character in it is lost");
    else if (serves_enabling(self))
      machine_warn_once(self->machine,
                        "the program counts on a transmit interrupt as soon as it enables one, but "
                        "a chip may ask only when a character leaves SCITXBUF; write the first "
                        "character yourself");
    r[SCICTL2] &= ~TX_READY;
    interrupt_request(self->board, TX_VECTOR, 0);
  }
  if (!(r[SCICTL2] & TX_INTERRUPT))
    ((struct sci *)self->state)->has_sent = false;
  if (!(r[SCICTL1] & RUN)) {
    *(struct sci *)self->state = (struct sci){0};
    r[SCICTL2] |= TX_READY;
    r[SCIRXST] = 0;
  }
}

/* Moves a waiting character into the shifter, which is when the world gets it. */
static void transmit(struct peripheral *self) {
  struct sci *sci = self->state;
  uint16_t *r = self->registers;
  if (r[SCICTL2] & TX_READY || !is_on(self, TX_ON))
    return;
  sci->sent = field(r[SCITXBUF], 0, data_bits(r[SCICCR]));
  sci->has_sent = r[SCICTL2] & TX_INTERRUPT;
  sci->frame = frame_of(r[SCICCR], sci->sent);
  sci->bits_left = frame_bits(r[SCICCR]);
  sci->bit_end = machine_now(self->machine) + bit_cycles(self);
  r[SCICTL2] |= TX_READY;
  if (r[SCICCR] & LOOPBACK)
    return;
  pins_reach_peripheral(self->board, PIN_SCITXD);
  if (self->board->attachments.serial_output)
    putc(sci->sent, self->board->attachments.serial_output);
}

static void request_interrupts(struct peripheral *self) {
  const uint16_t *r = self->registers;
  bool tx = r[SCICTL2] & TX_INTERRUPT && r[SCICTL2] & TX_READY && r[SCICTL1] & RUN;
  bool rx = (r[SCICTL2] & RX_INTERRUPT && r[SCIRXST] & (RX_READY | BREAK)) ||
            (r[SCICTL1] & ERROR_INTERRUPT && r[SCIRXST] & RX_ERROR);
  interrupt_request(self->board, TX_VECTOR, !tx ? 0 : r[SCIPRI] & TX_LOW_PRIORITY ? 5 : 1);
  interrupt_request(self->board, RX_VECTOR, !rx ? 0 : r[SCIPRI] & RX_LOW_PRIORITY ? 5 : 1);
}

static uint64_t settle(struct peripheral *self, uint64_t now) {
  struct sci *sci = self->state;
  uint16_t *r = self->registers;
  if (!sci->bits_left)
    transmit(self);
  set_bits(&r[SCICTL2], TX_EMPTY, !sci->bits_left && r[SCICTL2] & TX_READY);
  pins_drive(&self->board->pins, PIN_SCITXD, true, !sci->bits_left || sci->frame & 1);
  if (!sci->receiving)
    sci->frame_end = now + (uint64_t)frame_bits(r[SCICCR]) * bit_cycles(self);
  sci->receiving =
      is_on(self, RX_ON) && !(r[SCICCR] & LOOPBACK) && self->board->serial_input.length;
  request_interrupts(self);
  return MIN(sci->bits_left ? sci->bit_end : NEVER, sci->receiving ? sci->frame_end : NEVER);
}

const struct peripheral_type sci_type = {
    .name = "sci",
    .base = 0x7050,
    .clock_bit = CLOCK_SCI,
    .registers = registers,
    .state_bytes = sizeof(struct sci),
    .advance = advance,
    .was_read = was_read,
    .was_written = was_written,
    .settle = settle,
    .finish = transmit,
};
