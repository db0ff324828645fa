/* The serial peripheral interface, a character at a time: its pins do not move.
 *
 * What comes back is the character sent if SPISIMO is wired to SPISOMI, else the next word of the
 * stimulus, else the level of SPISOMI in every bit. As a slave, it is clocked by each such word. */
#include "peripherals/peripheral.h"

enum { SPICCR, SPICTL, SPISTS, SPIBRR = 4, SPIRXEMU = 6, SPIRXBUF, SPITXBUF, SPIDAT, SPIPRI = 15 };
enum { RUN = 1 << 7 };
enum { OVERRUN_INTERRUPT = 1 << 4, MASTER = 1 << 2, DONE_INTERRUPT = 1 << 0 };
enum { OVERRUN = 1 << 7, DONE = 1 << 6, TX_FULL = 1 << 5 };
enum { LOW_PRIORITY = 1 << 6, VECTOR = 0x05 };

static const struct register_row registers[] = {
    {{"SPICCR"}, SPICCR, 0, 0x00CF, 0},     {{"SPICTL"}, SPICTL, 0, 0x001F, 0},
    {{"SPISTS"}, SPISTS, 0, 0, OVERRUN},    {{"SPIBRR"}, SPIBRR, 0, 0x007F, 0},
    {{"SPIRXEMU"}, SPIRXEMU, 0, 0, 0},      {{"SPIRXBUF"}, SPIRXBUF, 0, 0, 0},
    {{"SPITXBUF"}, SPITXBUF, 0, 0xFFFF, 0}, {{"SPIDAT"}, SPIDAT, 0, 0xFFFF, 0},
    {{"SPIPRI"}, SPIPRI, 0, 0x0070, 0},     END_OF_REGISTERS,
};

struct spi {
  bool loaded; /* SPIDAT has a character to send */
  bool shifting;
  uint64_t done_at;
};

static unsigned character_bits(const struct peripheral *self) {
  return field(self->registers[SPICCR], 0, 4) + 1;
}

static uint16_t reply(struct peripheral *self) {
  struct board *board = self->board;
  if (board->pins.wired_to[PIN_SPISIMO] & PIN_MASK(PIN_SPISOMI))
    return self->registers[SPIDAT] >> (ISA_WORD_BITS - character_bits(self));
  if (board->spi_input.length)
    return GPOINTER_TO_UINT(g_queue_pop_head(&board->spi_input));
  return board_pin_level(board, PIN_SPISOMI) ? UINT16_MAX : 0;
}

/* Bits leave SPIDAT at the top and enter at the bottom. */
static void advance(struct peripheral *self, uint64_t now) {
  struct spi *spi = self->state;
  uint16_t *r = self->registers;
  if (!spi->shifting || now < spi->done_at)
    return;
  unsigned bits = character_bits(self);
  r[SPIDAT] = (unsigned)r[SPIDAT] << bits | field(reply(self), 0, bits);
  r[SPIRXBUF] = r[SPIRXEMU] = r[SPIDAT];
  if (r[SPISTS] & DONE)
    interrupt_repeat(self->board, VECTOR);
  r[SPISTS] |= r[SPISTS] & DONE ? OVERRUN : DONE;
  spi->shifting = spi->loaded = false;
}

static bool was_read(struct peripheral *self, unsigned offset) {
  if (offset == SPIRXBUF)
    self->registers[SPISTS] &= ~DONE;
  return offset == SPIRXBUF;
}

static void was_written(struct peripheral *self, unsigned offset, uint16_t written, uint16_t old) {
  struct spi *spi = self->state;
  (void)written, (void)old;
  if (offset == SPITXBUF)
    self->registers[SPISTS] |= TX_FULL;
  spi->loaded |= offset == SPIDAT;
  if (!(self->registers[SPICCR] & RUN)) {
    *spi = (struct spi){0};
    self->registers[SPISTS] = 0;
  }
}

static uint64_t settle(struct peripheral *self, uint64_t now) {
  enum { MIN_BIT_CYCLES = 4 };
  struct spi *spi = self->state;
  uint16_t *r = self->registers;
  if (!spi->loaded && !spi->shifting && r[SPISTS] & TX_FULL) {
    r[SPIDAT] = r[SPITXBUF];
    r[SPISTS] &= ~TX_FULL;
    spi->loaded = true;
  }
  bool is_clocked = r[SPICTL] & MASTER ? spi->loaded : self->board->spi_input.length > 0;
  if (!spi->shifting && is_clocked && r[SPICCR] & RUN && self->clocked) {
    spi->shifting = true;
    spi->done_at = now + (uint64_t)character_bits(self) * MAX(r[SPIBRR] + 1, MIN_BIT_CYCLES);
  }
  bool asks = (r[SPICTL] & DONE_INTERRUPT && r[SPISTS] & DONE) ||
              (r[SPICTL] & OVERRUN_INTERRUPT && r[SPISTS] & OVERRUN);
  interrupt_request(self->board, VECTOR, !asks ? 0 : r[SPIPRI] & LOW_PRIORITY ? 5 : 1);
  return spi->shifting ? spi->done_at : NEVER;
}

const struct peripheral_type spi_type = {
    .name = "spi",
    .base = 0x7040,
    .clock_bit = CLOCK_SPI,
    .registers = registers,
    .state_bytes = sizeof(struct spi),
    .advance = advance,
    .was_read = was_read,
    .was_written = was_written,
    .settle = settle,
};
